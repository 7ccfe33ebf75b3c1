//! Plans steps on files of any size, which are not held in memory.

use super::blob::Blob;
use super::planner::Planner;
use super::step::Content;
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::disk::PlannedEntry;
use crate::os::files::{self, Kind};
use crate::os::staging::Staging;
use std::path::Path;
use std::sync::Arc;

impl Planner<'_> {
    /// Gives the file at `path` these contents. With no `mode` it keeps its own, or gets the usual one.
    pub fn put_file(&mut self, path: &Path, contents: Blob, mode: Option<u32>) -> Result<()> {
        let mut at = self.disk.resolve_parents(path);
        if self.disk.kind(&at) == Some(Kind::Link) {
            self.delete_file(&at)?;
        }
        let mut before = None;
        if self.disk.kind(&at) == Some(Kind::File) {
            self.writable(&at)?;
            self.writable(paths::parent(&at))?;
            self.note_hard_links(&at);
            before = Some(self.file_at(&at, mode.is_some())?);
        } else {
            at = self.make_room(&at)?;
        }
        let hash = contents.hash()?;
        self.plan.blobs.insert(hash.clone(), contents);
        self.put(&at, before, Some(Content::File { hash, mode }));
        Ok(())
    }

    /// Removes a file or a link, and then the folders below `top` that this leaves empty.
    pub fn delete_within(&mut self, top: &Path, path: &Path) -> Result<()> {
        let at = self.disk.resolve_parents(path);
        if self.disk.kind(&at) == Some(Kind::File) {
            let before = self.file_at(&at, true)?;
            self.put(&at, Some(before), None);
        } else {
            self.delete_file(&at)?;
        }
        let mut above = path
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(top) && *above != top);
        above.try_for_each(|folder| self.delete_folder_if_empty(folder))
    }

    /// The store of versions gets it before the plan runs, if it is a text.
    pub fn keep_original(&mut self, contents: Blob) {
        self.plan.originals.push(contents);
    }

    pub fn keep_staged(&mut self, staging: &Arc<Staging>) {
        self.plan.staging.push(staging.clone());
    }

    /// What a real path holds once the steps so far have run, if that is a file.
    pub fn blob_at(&self, real: &Path) -> Option<Blob> {
        match self.disk.source_of(real).filter(|_| self.disk.is_real_file(real))? {
            PlannedEntry::File(bytes) => Some(Blob::Bytes(bytes)),
            PlannedEntry::Real(source) => Some(Blob::File(source)),
            _ => None,
        }
    }

    fn file_at(&mut self, real: &Path, with_mode: bool) -> Result<Content> {
        let mode = self.disk.metadata(real).as_ref().and_then(files::mode);
        let contents = self.blob_at(real).ok_or_else(|| Error::Changed(real.to_owned()))?;
        let mode = mode.filter(|_| with_mode);
        let hash = contents.hash()?;
        // This file is about to go, so any other source of its contents is the better one.
        self.plan.blobs.entry(hash.clone()).or_insert(contents);
        Ok(Content::File { hash, mode })
    }
}
