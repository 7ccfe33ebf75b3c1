//! A plan: its steps, what it tells the user, and the state that it would leave.

use super::blob::{Blob, Blobs};
use super::step::Step;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::disk::Disk;
use crate::os::staging::Staging;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// From the most to the least pressing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum NoteSeverity {
    /// Something may be lost, leak or stop working.
    Warning,
    Info,
}

/// What the user should know before they agree.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub severity: NoteSeverity,
    pub phrase: Phrase,
}

/// A change that has been worked out but not made.
#[derive(Clone, Default)]
pub struct Plan {
    /// What history will say of it.
    pub summary: Phrase,
    pub notes: Vec<Note>,
    pub steps: Vec<Step>,
    pub blobs: Blobs,
    /// The files that its records name. The store of versions keeps the texts among them, to merge from.
    pub originals: Vec<Blob>,
    /// Where its blobs were fetched to. They must last as long as it does.
    pub staging: Vec<Arc<Staging>>,
    /// What it moves or relies on, each with its digest. It is refused once one of them has changed.
    pub relied_on: Vec<(PathBuf, String)>,
    /// The projects that use sets. They join our list, whoever else has named them.
    pub projects: Vec<PathBuf>,
    /// The paths that it writes to keep those in step. An undo does without them where they have changed since.
    pub upkeep: BTreeSet<PathBuf>,
    /// The skill to show afterwards.
    pub focus: Option<PathBuf>,
    /// The state that it would leave.
    pub disk: Disk,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(super) fn blob(&self, hash: &str) -> Result<Blob> {
        let missing = || Error::reading(Path::new(hash))(std::io::ErrorKind::NotFound.into());
        self.blobs.get(hash).cloned().ok_or_else(missing)
    }

    pub fn contents(&self, hash: &str) -> Result<Vec<u8>> {
        self.blob(hash)?.bytes()
    }

    pub fn has_warnings(&self) -> bool {
        self.notes.iter().any(|note| note.severity == NoteSeverity::Warning)
    }
}
