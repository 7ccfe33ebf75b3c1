//! A plan: its steps, what it tells the user, and the state that it would leave.

use super::step::{Blobs, Step};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::disk::Disk;
use crate::os::place::Place;
use std::path::{Path, PathBuf};

/// A skill that a bulk change passes over.
#[derive(Clone, Debug, PartialEq, serde::Serialize, ts_rs::TS)]
pub struct LeftOut {
    pub name: String,
    /// As people read it.
    pub path: String,
    /// The error that it alone would have got.
    pub why: String,
}

/// A change that has been worked out but not made.
#[derive(Clone, Default)]
pub struct Plan {
    /// What history will say of it.
    pub summary: String,
    pub phrase: Option<Phrase>,
    /// What it does, where the summary does not say that in the present tense.
    pub lead: Option<Phrase>,
    /// It is about what a project's settings say, so its preview takes the project as trusted.
    pub assumes_trust: bool,
    pub notes: Vec<String>,
    pub has_warnings: bool,
    pub left_out: Vec<LeftOut>,
    pub steps: Vec<Step>,
    pub blobs: Blobs,
    /// The real files of the skills that it is about, as they are before it.
    pub subjects: Vec<PathBuf>,
    /// The skill to show afterwards.
    pub focus: Option<PathBuf>,
    /// The state that it would leave.
    pub disk: Disk,
}

impl Plan {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// What history will say of it.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The skills that it passes over, and why.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    pub fn judged_from(&self, place: &Place) -> Place {
        Place {
            trusted: if self.assumes_trust { Some(true) } else { place.trusted },
            ..place.clone()
        }
    }

    pub fn contents(&self, stamp: &str) -> Result<Vec<u8>> {
        let missing = || Error::reading(Path::new(stamp))(std::io::ErrorKind::NotFound.into());
        self.blobs.get(stamp).map(|bytes| bytes.to_vec()).ok_or_else(missing)
    }

    /// What the user should know before they agree.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether a note tells of something that may do harm, such as a secret that would leave this machine.
    pub fn has_warnings(&self) -> bool {
        self.has_warnings
    }

    /// The plan without its picture of the disk, for holding on to.
    pub fn detached(self) -> Plan {
        Plan {
            disk: Default::default(),
            ..self
        }
    }
}
