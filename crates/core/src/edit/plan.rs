//! A plan: its steps, what it tells the user, and the state that it would leave.

use super::step::{Blobs, Step};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::disk::Disk;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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
    /// The texts that its records name, for the store of versions.
    pub originals: Vec<std::sync::Arc<str>>,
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

    pub fn contents(&self, hash: &str) -> Result<Vec<u8>> {
        let missing = || Error::reading(Path::new(hash))(std::io::ErrorKind::NotFound.into());
        self.blobs.get(hash).map(|bytes| bytes.to_vec()).ok_or_else(missing)
    }

    pub fn has_warnings(&self) -> bool {
        self.notes.iter().any(|note| note.severity == NoteSeverity::Warning)
    }
}
