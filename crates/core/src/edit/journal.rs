//! The record of changes: one folder for each, with its steps and every version of the files that it touched.

use super::blob::{Blob, Blobs};
use super::step::{self, Content, Step};
use super::trash;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::{files, write};
use crate::store::{JOURNAL_FOLDER, Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The journal keeps at most this many changes, besides those whose skills are still in the trash.
const CHANGE_LIMIT: usize = 500;
const BYTE_LIMIT: u64 = 256 << 20;
/// These latest changes stay whatever their size. Pruning also waits for this many new ones, or for a large one.
const ALWAYS_KEPT: usize = 20;
const LARGE_CHANGE: u64 = 8 << 20;
/// How many changes count as recent.
const RECENT: usize = 200;
/// An empty file that marks a change whose copies of files were erased.
const FORGOTTEN: &str = "forgotten";

/// One entry of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct Change {
    /// Its number, counted from 1.
    pub id: u32,
    /// What it did, in a few words.
    pub summary: String,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
    /// Whether it has been taken back.
    pub undone: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JournalEntry {
    /// With its summary in English.
    #[serde(flatten)]
    pub change: Change,
    /// The summary, to be worded when it is shown. Version 1 had none.
    #[serde(default)]
    pub phrase: Option<Phrase>,
    pub steps: Vec<Step>,
    /// The paths that it wrote only to keep projects in step with their sets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub upkeep: Vec<StoredPath>,
}

impl Record for JournalEntry {
    fn relocate(&mut self, relocation: &Relocation) {
        self.steps.iter_mut().for_each(|step| step.relocate(relocation));
        self.upkeep.iter_mut().for_each(|path| relocation.stored(path));
    }
}

impl JournalEntry {
    /// The steps that lead to the state that this entry records.
    pub fn steps_to_run(&self) -> Vec<Step> {
        if self.change.undone {
            step::reversed(&self.steps)
        } else {
            self.steps.clone()
        }
    }

    pub fn set_steps_to_run(&mut self, steps: &[Step]) {
        self.steps = if self.change.undone {
            step::reversed(steps)
        } else {
            steps.to_vec()
        };
    }

    pub fn summary(&self) -> Phrase {
        self.phrase
            .clone()
            .unwrap_or_else(|| Phrase::verbatim(&self.change.summary))
    }

    /// In the user's language.
    pub fn shown(&self, env: &Environment) -> Change {
        Change {
            summary: env.translate(self.summary()),
            ..self.change.clone()
        }
    }
}

/// The changes that redo can make again, the one that was undone last at the end.
#[derive(Serialize, Deserialize)]
struct RedoStack {
    ids: Vec<u32>,
}

impl Record for RedoStack {
    fn relocate(&mut self, _: &Relocation) {}
}

pub struct Journal<'a> {
    pub env: &'a Environment,
    pub folder: PathBuf,
}

impl<'a> Journal<'a> {
    pub fn of(env: &'a Environment) -> Self {
        Self {
            env,
            folder: env.data_folder().join(JOURNAL_FOLDER),
        }
    }

    pub fn folder_of(&self, id: u32) -> PathBuf {
        self.folder.join(format!("{id:06}"))
    }

    pub fn file_of(&self, id: u32) -> PathBuf {
        self.folder_of(id).join("change.json")
    }

    /// The latest first.
    pub fn ids(&self) -> Result<Vec<u32>> {
        let folders = records::inside(&self.folder)?;
        let mut ids: Vec<u32> = folders
            .iter()
            .filter_map(|folder| paths::file_name(folder).parse().ok())
            .collect();
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(ids)
    }

    /// The latest first.
    pub fn entries(&self) -> Result<impl Iterator<Item = Result<JournalEntry>>> {
        Ok(self.ids()?.into_iter().filter_map(|id| self.load(id).transpose()))
    }

    pub fn load(&self, id: u32) -> Result<Option<JournalEntry>> {
        records::load(self.env, &self.file_of(id))
    }

    pub fn entry(&self, id: u32) -> Result<JournalEntry> {
        self.load(id)?
            .ok_or_else(|| Error::Refused(msg!("The history has no change {id}.", id)))
    }

    /// Stores the contents that these steps need.
    pub fn keep(&self, id: u32, blobs: &Blobs, steps: &[Step]) -> Result<()> {
        for hash in steps.iter().flat_map(Step::hashes) {
            let path = self.folder_of(id).join(hash);
            if let Some(blob) = blobs.get(hash)
                && !files::is_present(&path)
            {
                write::create_folders(paths::parent(&path)).map_err(Error::writing(&path))?;
                write::rename(&blob.stage(hash, &path, None)?, &path).map_err(Error::writing(&path))?;
            }
        }
        Ok(())
    }

    fn copy_of(&self, id: u32, hash: &str) -> PathBuf {
        self.folder_of(id).join(paths::inside(hash).unwrap_or(Path::new("")))
    }

    pub(super) fn blob(&self, id: u32, hash: &str) -> Blob {
        Blob::File(self.copy_of(id, hash))
    }

    pub fn contents(&self, id: u32, wanted: &str) -> Result<Vec<u8>> {
        let path = self.copy_of(id, wanted);
        let bytes = match files::read(&path) {
            Err(error) if files::is_absence(&error) => {
                return Err(Error::Refused(msg!(
                    "The history no longer has the files of that change."
                )));
            }
            bytes => bytes.map_err(Error::reading(&path))?,
        };
        if hash(&bytes) != wanted {
            return Err(Error::reading(&path)(
                msg!("the copy is damaged").into_io(std::io::ErrorKind::InvalidData),
            ));
        }
        Ok(bytes)
    }

    /// The file with this hash, if any change has a copy of it.
    pub fn any_copy_of(&self, hash: &str) -> Option<Vec<u8>> {
        self.ids().ok()?.into_iter().find_map(|id| self.contents(id, hash).ok())
    }

    /// Erases its copies of the files at or below these real paths. Returns the changes that had any.
    pub fn erase_copies_of(&self, tops: &HashSet<&Path>) -> Result<Vec<u32>> {
        let mut ids = Vec::new();
        for entry in self.entries()? {
            let JournalEntry { change, steps, .. } = entry?;
            let is_inside = |step: &&Step| step.paths().flat_map(Path::ancestors).any(|above| tops.contains(above));
            let names = Vec::from_iter(
                steps
                    .iter()
                    .filter(is_inside)
                    .flat_map(Step::hashes)
                    .filter_map(paths::inside),
            );
            for name in &names {
                write::erase(&self.folder_of(change.id).join(name))?;
            }
            ids.extend((!names.is_empty()).then_some(change.id));
        }
        Ok(ids)
    }

    /// It can no longer be undone or redone.
    pub fn mark_as_forgotten(&self, id: u32) -> Result<()> {
        write::save(&self.folder_of(id).join(FORGOTTEN), b"")
    }

    pub fn is_forgotten(&self, id: u32) -> bool {
        files::is_present(&self.folder_of(id).join(FORGOTTEN))
    }

    fn redo_file(&self) -> PathBuf {
        self.folder.join("redo.json")
    }

    pub fn redo_stack(&self) -> Result<Vec<u32>> {
        if let Some(RedoStack { ids }) = records::load(self.env, &self.redo_file())? {
            return Ok(ids);
        }
        // Version 1 kept no order, and redid the undone changes at the end of the history.
        let mut ids = Vec::new();
        for entry in self.entries()? {
            match entry?.change {
                change if change.undone => ids.push(change.id),
                _ => break,
            }
        }
        Ok(ids)
    }

    /// Brings the order of redo in line with a change that has just been made, undone or redone.
    pub fn note_for_redo(&self, change: &Change) -> Result<()> {
        let before = self.redo_stack()?;
        let mut ids: Vec<_> = before.iter().copied().filter(|id| *id != change.id).collect();
        if change.undone {
            ids.push(change.id);
        } else if ids == before {
            // A new change ends the run of undos, as in any editor.
            ids.clear();
        }
        if ids == before && files::is_present(&self.redo_file()) {
            return Ok(());
        }
        records::save(self.env, &self.redo_file(), &RedoStack { ids })
    }

    /// Drops the oldest changes past the limits. Install records and trash items need nothing of them.
    pub fn prune_after(&self, latest: u32) -> Result<()> {
        if !(latest as usize).is_multiple_of(ALWAYS_KEPT) && self.size_of(latest)? < LARGE_CHANGE {
            return Ok(());
        }
        let mut bytes = 0;
        for (later_ones, id) in self.ids()?.into_iter().enumerate() {
            bytes += self.size_of(id)?;
            let fits = later_ones < ALWAYS_KEPT || (later_ones < CHANGE_LIMIT - ALWAYS_KEPT && bytes <= BYTE_LIMIT);
            if !fits
                && !self
                    .load(id)?
                    .is_some_and(|entry| trash::holds_any_of(self.env, &entry.steps))
            {
                // Without its entry, what a kill leaves of the folder is no longer history.
                write::erase(&self.file_of(id))?;
                write::erase(&self.folder_of(id))?;
            }
        }
        Ok(())
    }

    fn size_of(&self, id: u32) -> Result<u64> {
        Ok(records::inside(&self.folder_of(id))?
            .iter()
            .flat_map(|file| files::metadata(file))
            .map(|metadata| metadata.len())
            .sum())
    }

    /// The real paths that one of our recent changes or undos removed, and that none has made again.
    pub fn recently_removed(&self) -> Result<HashSet<PathBuf>> {
        let mut is_removed: HashMap<PathBuf, bool> = HashMap::new();
        for entry in self.entries()?.take(RECENT) {
            for step in entry?.steps_to_run().iter().rev() {
                let removes = !matches!(step, Step::Put { after: Some(_), .. });
                for (path, goes) in step.paths().zip([removes, false]) {
                    is_removed.entry(path.to_owned()).or_insert(goes);
                }
            }
        }
        is_removed.retain(|_, is_removed| *is_removed);
        Ok(is_removed.into_keys().collect())
    }

    /// For each real file, our recent edits of it, the latest first.
    pub fn recent_edits(&self) -> Result<HashMap<PathBuf, Vec<PastEdit>>> {
        let mut edits: HashMap<PathBuf, Vec<PastEdit>> = HashMap::new();
        for entry in self.entries()?.take(RECENT) {
            let entry = entry?;
            for step in entry.steps.into_iter().rev() {
                if let Step::Put {
                    path,
                    before: Some(Content::File { hash: before, .. }),
                    after: Some(Content::File { hash: after, .. }),
                    ..
                } = step
                {
                    edits.entry(path.to_path_buf()).or_default().push(PastEdit {
                        change: entry.change.id,
                        before,
                        after,
                    });
                }
            }
        }
        Ok(edits)
    }
}

#[derive(Clone)]
pub struct PastEdit {
    pub change: u32,
    /// The hashes of the file.
    pub before: String,
    pub after: String,
}

/// Up to `limit` changes, the latest first.
pub fn history(env: &Environment, limit: usize) -> Result<Vec<Change>> {
    Journal::of(env)
        .entries()?
        .take(limit)
        .map(|entry| Ok(entry?.shown(env)))
        .collect()
}

impl Change {
    /// The real paths that it wrote, moved or removed.
    pub fn paths(&self, env: &Environment) -> Result<Vec<PathBuf>> {
        Ok(Journal::of(env)
            .entry(self.id)?
            .steps
            .iter()
            .flat_map(Step::paths)
            .map(Path::to_owned)
            .collect())
    }
}
