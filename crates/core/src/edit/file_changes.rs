//! A change's steps as a person would tell them.

use super::step::{Content, Step};
use super::trash;
use crate::base::diff::{self, DiffRow};
use crate::os::place::Place;
use crate::os::write::Contents;
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FileChangeKind {
    Create,
    Edit,
    Delete,
    Move,
    Link,
    Unlink,
    Trash,
    Restore,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct FileChange {
    pub kind: FileChangeKind,
    pub path: String,
    /// Where it moves, or where the link leads.
    pub to: Option<String>,
    pub rows: Vec<DiffRow>,
}

/// The steps as a person would tell them: without new folders, and without our own bookkeeping.
pub fn files(place: &Place, steps: &[Step], contents: Contents) -> Vec<FileChange> {
    use FileChangeKind::*;
    let trash: PathBuf = trash::real_folder(place);
    let data = crate::base::paths::parent(&trash);
    let library = data.join(crate::store::LIBRARY_FOLDER);
    let bytes = |content: &Option<Content>| match content {
        Some(Content::File { stamp, .. }) => contents(stamp).unwrap_or_default(),
        _ => Vec::new(),
    };
    let told = |step: &Step| {
        let change = |kind, path: &Path, to: Option<String>| FileChange {
            kind,
            path: place.show(path),
            to,
            rows: Vec::new(),
        };
        Some(match step {
            Step::Move { from, to } if to.starts_with(&trash) => change(Trash, from, None),
            Step::Move { from, to } if from.starts_with(&trash) => change(Restore, to, None),
            Step::Move { from, to } => change(Move, from, Some(place.show(to))),
            Step::Put { path, .. } if path.starts_with(data) && !path.starts_with(&library) => return None,
            Step::Put {
                path, before, after, ..
            } => {
                let kind = match (before, after) {
                    (_, Some(Content::Link { target })) => return Some(change(Link, path, Some(place.show(target)))),
                    (Some(Content::Link { .. }), _) => return Some(change(Unlink, path, None)),
                    (Some(Content::Folder { .. }), _) | (_, Some(Content::Folder { .. })) => return None,
                    (None, _) => Create,
                    (_, None) => Delete,
                    _ => Edit,
                };
                FileChange {
                    rows: diff::of_bytes(&bytes(before), &bytes(after)).unwrap_or_default(),
                    ..change(kind, path, None)
                }
            }
        })
    };
    steps.iter().filter_map(told).collect()
}
