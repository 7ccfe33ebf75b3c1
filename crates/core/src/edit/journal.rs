//! The record of changes: one folder for each, with its steps and every version of the files it touched.

use super::file_changes::{self, FileChange};
use super::step::{self, Blobs, Content, Step};
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::place::Place;
use crate::os::write;
use crate::store::records;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// One entry of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[non_exhaustive]
pub struct Change {
    pub id: u32,
    pub summary: String,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
    pub undone: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JournalEntry {
    #[serde(flatten)]
    pub change: Change,
    pub steps: Vec<Step>,
}

impl JournalEntry {
    /// The steps that lead to the state that this entry records.
    pub fn course(&self) -> Vec<Step> {
        if self.change.undone {
            step::reversed(&self.steps)
        } else {
            self.steps.clone()
        }
    }
}

pub struct Journal {
    pub folder: PathBuf,
}

impl Journal {
    pub fn of(place: &Place) -> Self {
        Self {
            folder: place.data_folder().join("journal"),
        }
    }

    pub fn folder_of(&self, id: u32) -> PathBuf {
        self.folder.join(format!("{id:06}"))
    }

    pub fn file_of(&self, id: u32) -> PathBuf {
        self.folder_of(id).join("change.json")
    }

    /// Holds the entry as it will be, from before the first step until after the last.
    pub fn pending_file(&self) -> PathBuf {
        self.folder.join("pending.json")
    }

    /// The latest first.
    pub fn ids(&self) -> Vec<u32> {
        let disk = Disk::default();
        let entries = disk.list(&disk.real(&self.folder)).unwrap_or_default();
        let mut ids: Vec<u32> = entries
            .iter()
            .filter_map(|entry| entry.name.to_str()?.parse().ok())
            .collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids
    }

    /// The latest first.
    pub fn entries(&self) -> impl Iterator<Item = Result<JournalEntry>> {
        self.ids()
            .into_iter()
            .filter_map(|id| records::load(&self.file_of(id)).transpose())
    }

    pub fn entry(&self, id: u32) -> Result<JournalEntry> {
        records::load(&self.file_of(id))?
            .ok_or_else(|| Error::Refused(say!("The history has no change {id}.", id).english()))
    }

    pub fn keep(&self, id: u32, blobs: &Blobs, steps: &[Step]) -> Result<()> {
        let used = steps.iter().flat_map(|step| match step {
            Step::Put { before, after, .. } => [before.as_ref(), after.as_ref()],
            Step::Move { .. } => [None, None],
        });
        for content in used.flatten() {
            if let Content::File { stamp, .. } = content
                && let (Some(bytes), path) = (blobs.get(stamp), self.folder_of(id).join(stamp))
                && !path.exists()
            {
                write::save(&path, bytes)?;
            }
        }
        Ok(())
    }

    pub fn contents(&self, id: u32, stamp: &str) -> Result<Vec<u8>> {
        let path = self.folder_of(id).join(paths::inside(stamp).unwrap_or(Path::new("")));
        let bytes = std::fs::read(&path).map_err(Error::reading(&path))?;
        if crate::base::stamp::stamp(&bytes) == stamp {
            Ok(bytes)
        } else {
            Err(Error::reading(&path)(
                say!("the copy is damaged").into_io(std::io::ErrorKind::InvalidData),
            ))
        }
    }
}

/// For a real file and the stamp that a recent change gave it: that change, and the stamp before.
pub type Rewrites = HashMap<(PathBuf, String), (u32, String)>;

pub fn rewrites(journal: &Journal) -> Rewrites {
    const RECENT: usize = 200;
    let mut rewrites = Rewrites::new();
    for entry in journal.entries().take(RECENT).flatten() {
        for step in entry.steps {
            if let Step::Put {
                path,
                before: Some(Content::File { stamp: old, .. }),
                after: Some(Content::File { stamp: new, .. }),
                ..
            } = step
            {
                rewrites
                    .entry((path.to_path_buf(), new))
                    .or_insert((entry.change.id, old));
            }
        }
    }
    rewrites
}

/// Up to `limit` changes, the latest first.
pub fn history(place: &Place, limit: usize) -> Result<Vec<Change>> {
    Journal::of(place)
        .entries()
        .take(limit)
        .map(|entry| Ok(entry?.change))
        .collect()
}

/// The change that redo would make again, or else the one that undo would take back.
pub fn in_reach(place: &Place) -> Result<Option<Change>> {
    let mut next_to_redo = None;
    for entry in Journal::of(place).entries() {
        match entry?.change {
            change if change.undone => next_to_redo = Some(change),
            change => return Ok(next_to_redo.or(Some(change))),
        }
    }
    Ok(next_to_redo)
}

impl Change {
    /// The real paths that it wrote, moved or removed.
    pub(crate) fn paths(&self, place: &Place) -> Result<Vec<PathBuf>> {
        let ends = |step: &Step| match step {
            Step::Put { path, .. } => vec![path.to_path_buf()],
            Step::Move { from, to } => vec![from.to_path_buf(), to.to_path_buf()],
        };
        Ok(Journal::of(place).entry(self.id)?.steps.iter().flat_map(ends).collect())
    }

    /// What the change with this id did to each file.
    pub fn files(place: &Place, id: u32) -> Result<Vec<FileChange>> {
        let journal = Journal::of(place);
        Ok(file_changes::files(place, &journal.entry(id)?.steps, &|stamp| {
            journal.contents(id, stamp)
        }))
    }
}
