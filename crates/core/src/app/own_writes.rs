//! What our last change left on the disk, so that the watcher's report of it costs no second scan.

use crate::os::watch::Stale;
use crate::os::{files, write};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` where the change left nothing.
#[derive(Default)]
pub struct OwnWrites(HashMap<PathBuf, Option<FileState>>);

#[derive(PartialEq)]
struct FileState {
    is_folder: bool,
    size: u64,
    modified: Option<SystemTime>,
    mode: Option<u32>,
}

impl FileState {
    fn of(path: &Path) -> Option<FileState> {
        let metadata = files::metadata(path).ok()?;
        Some(FileState {
            is_folder: metadata.is_dir(),
            size: metadata.len(),
            modified: metadata.modified().ok(),
            mode: files::mode(&metadata),
        })
    }
}

impl OwnWrites {
    /// Call it before the scan that reads them.
    pub fn of(touched: &Stale) -> Self {
        match touched {
            Stale::Paths(paths) => Self(paths.iter().map(|path| (path.clone(), FileState::of(path))).collect()),
            Stale::Everything => Self::default(),
        }
    }

    pub fn explain(&self, reported: &Stale) -> bool {
        matches!(reported, Stale::Paths(paths) if paths.iter().all(|path| self.left(path)))
    }

    /// Whether `path` is as we left it, with all that is in it.
    fn left(&self, path: &Path) -> bool {
        let Some(state) = self.0.get(path) else {
            return write::is_staged(path);
        };
        let holds_only_ours =
            || files::entries(path).is_ok_and(|entries| entries.iter().all(|entry| self.left(&path.join(&entry.name))));
        FileState::of(path) == *state && (state.as_ref().is_none_or(|state| !state.is_folder) || holds_only_ours())
    }
}
