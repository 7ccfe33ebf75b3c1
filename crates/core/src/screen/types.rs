//! Generates the window's TypeScript types, and holds the copy in `ui` to them.
#![cfg(test)]

use super::attention::{AgentUses, Attention, CheckChoice, FindingGroup, Review, Unused};
use super::collisions::Collisions;
use super::detail::{Detail, Inspection, Page};
use super::editor::{OpenFile, UnsavedFile};
use super::fetching::Fetched;
use super::library::{DraftRow, DraftTrial, LibraryPage, Scripts};
use super::overview::Overview;
use super::plans::{Applied, HeldPlan};
use super::prompt::Prompt;
use super::request::{Choices, Failure, Request};
use super::rows::RowsUpdate;
use crate::survey::likeness::FileDifference;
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
    painted: (),
    detail: Detail,
    collisions: Collisions,
    compare: Vec<FileDifference>,
    prompt: Prompt,
    expand: String,
    choices: Choices,
    fetch: Fetched,
    progress: u32,
    cancel: (),
    offer: Inspection,
    offer_file: OpenFile,
    check_updates: Vec<crate::Upstream>,
    search: Vec<crate::Listing>,
    library: LibraryPage,
    scripts: Scripts,
    approve: (),
    revoke: (),
    store_variable: (),
    drafts: Vec<DraftRow>,
    trial: DraftTrial,
    draft_file: OpenFile,
    try_draft: crate::library::run::Ran,
    attention: Attention,
    findings: Vec<FindingGroup>,
    review: Review,
    checks: Vec<CheckChoice>,
    uses: Vec<AgentUses>,
    unused: Unused,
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
fn the_generated_types_are_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Answers>();
    declarations.visit::<Failure>();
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
