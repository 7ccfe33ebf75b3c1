//! Generates the window's TypeScript types, and holds the copy in `ui` to them.

use super::collisions::Collisions;
use super::detail::{Detail, Page};
use super::editor::{OpenFile, UnsavedFile};
use super::prompt::Prompt;
use super::request::{Choices, Failure, Request};
use super::rows::RowsUpdate;
use super::session::{Applied, HeldPlan, Overview};
use crate::contents::FileDifference;
use crate::{Change, DiffRow, FileChange, TrashItem};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

/// The answer to each request.
#[derive(TS)]
#[ts(rename_all = "camelCase")]
#[expect(dead_code)]
struct Answers {
    overview: Overview,
    rows: RowsUpdate,
    detail: Detail,
    collisions: Collisions,
    compare: Vec<FileDifference>,
    prompt: Prompt,
    expand: String,
    choices: Choices,
    preview: HeldPlan,
    apply: Applied,
    perform: Applied,
    undo: Change,
    redo: Change,
    history: Vec<Change>,
    changed_files: Vec<FileChange>,
    trash: Vec<TrashItem>,
    erase_from_trash: (),
    open_file: OpenFile,
    read_page: Page,
    set_field: String,
    diff_texts: Vec<DiffRow>,
    keep_unsaved: (),
    unsaved_files: Vec<UnsavedFile>,
    discard_unsaved: (),
    set: (),
    rescan: (),
}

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
fn the_window_has_the_current_types() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Answers>();
    declarations.visit::<Failure>();
    let exports: String = declarations.0.values().map(|declaration| format!("\nexport {declaration}\n")).collect();
    let generated = format!(
        "// Generated from the core. Refresh with: UPDATE_TYPES=1 cargo test -p skillscope-core types\n{exports}"
    );
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/src/backend/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        crate::change::store::save(&path, generated.as_bytes()).unwrap();
    }
    assert!(
        crate::text::with_lf(&std::fs::read_to_string(&path).unwrap()) == generated,
        "stale: see the first line of {}",
        path.display()
    );
}
