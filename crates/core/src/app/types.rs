//! Generates the window's TypeScript types, and holds the copy in `ui` to them.
#![cfg(test)]

use super::request::{Answers, Request};
use super::{Failure, MenuCommand};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::default();
        if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_generated_types_are_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Answers>();
    declarations.visit::<Failure>();
    declarations.visit::<MenuCommand>();
    let exports: String = declarations
        .0
        .values()
        .map(|declaration| format!("\nexport {declaration}\n"))
        .collect();
    let generated = format!(
        "// Generated from the core. Refresh with: UPDATE=1 cargo test -p skillscope-core generated\n{exports}"
    );
    crate::tests::assert_generated("ui/src/backend/types.ts", &generated);
}
