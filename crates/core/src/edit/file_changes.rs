//! A change's steps as a person would tell them.

use super::journal::{Change, Journal};
use super::step::{Content, Contents, Step};
use super::trash;
use crate::base::diff::{self, DiffRow};
use crate::base::error::Result;
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::files;
use crate::store::OwnFiles;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// What happens to a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FileChangeKind {
    Create,
    Edit,
    /// It is removed, and only the journal keeps it.
    Delete,
    Move,
    Link,
    /// A link is removed, and its target stays.
    Unlink,
    Trash,
    Restore,
}

/// One line of a preview's list of files.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FileChange {
    pub kind: FileChangeKind,
    /// As people read it.
    pub path: String,
    /// Where it moves, or where the link leads.
    pub to: Option<String>,
    /// The lines that change. Empty for what is not text, for a whole file that only its owner may read, and late in a large change.
    pub rows: Vec<DiffRow>,
}

/// Later files are listed without their lines, so that a preview of a large copy stays small.
const ROW_BUDGET: usize = 4_000;

/// Without new folders, and without our own bookkeeping.
pub fn of_steps(env: &Environment, steps: &[Step], contents: Contents) -> Vec<FileChange> {
    use FileChangeKind::*;
    let trash = trash::real_folder(env);
    let ours = OwnFiles::of(env);
    let change = |kind, path: &Path, to: Option<&Path>| FileChange {
        kind,
        path: env.show(path),
        to: to.map(|to| env.show(to)),
        rows: Vec::new(),
    };
    let mut changes = Vec::new();
    let mut rows_left = ROW_BUDGET;
    for step in steps {
        changes.push(match step {
            Step::Move { from, to, .. } if to.starts_with(&trash) => change(Trash, from, None),
            Step::Move { from, to, .. } if from.starts_with(&trash) => change(Restore, to, None),
            Step::Move { from, to, .. } => change(Move, from, Some(to)),
            Step::Put { path, .. } if ours.hold(path) => continue,
            Step::Put {
                path,
                after: Some(Content::Link { target }),
                ..
            } => FileChange {
                // From the project, it would read as a relative link.
                to: Some(env.show_from_home(target)),
                ..change(Link, path, None)
            },
            Step::Put {
                path,
                before: Some(Content::Link { .. }),
                ..
            } => change(Unlink, path, None),
            Step::Put {
                before: Some(Content::Folder { .. }),
                ..
            }
            | Step::Put {
                after: Some(Content::Folder { .. }),
                ..
            } => continue,
            Step::Put {
                path, before, after, ..
            } => {
                let kind = match (before, after) {
                    (None, _) => Create,
                    (_, None) => Delete,
                    _ => Edit,
                };
                let mode = match before.as_ref().xor(after.as_ref()) {
                    Some(Content::File { mode, .. }) => *mode,
                    _ => None,
                };
                let is_private = mode.is_some_and(files::is_for_its_owner) && !paths::is_skill_md(path);
                let rows = if rows_left > 0 && !is_private {
                    lines(path, before, after, contents).unwrap_or_default()
                } else {
                    Vec::new()
                };
                rows_left = rows_left.saturating_sub(rows.len());
                FileChange {
                    rows,
                    ..change(kind, path, None)
                }
            }
        });
    }
    changes
}

/// `None` for what is not text, or cannot be read any more.
fn lines(path: &Path, before: &Option<Content>, after: &Option<Content>, contents: Contents) -> Option<Vec<DiffRow>> {
    let read = |side: &Option<Content>| {
        side.as_ref()
            .and_then(Content::hash)
            .map_or(Ok(Vec::new()), contents)
            .ok()
    };
    diff::of_file(path, &read(before)?, &read(after)?)
}

impl Change {
    /// What the change with this id did to each file.
    pub fn files(env: &Environment, id: u32) -> Result<Vec<FileChange>> {
        let journal = Journal::of(env);
        Ok(of_steps(env, &journal.entry(id)?.steps, &|hash| {
            journal.contents(id, hash)
        }))
    }
}
