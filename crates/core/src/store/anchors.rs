//! Lets records follow a home that was moved or copied: each says where the home was when it was written.

use super::Stored;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::files;
use crate::os::place::Place;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The real home and data folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    pub(super) home: Stored,
    pub(super) data: Stored,
}

/// From the anchors that a record was written under to today's.
pub struct Rebase {
    then: Anchors,
    now: Anchors,
}

impl Anchors {
    pub fn of(place: &Place) -> Self {
        let disk = Disk::default();
        Self {
            home: Stored::from(&disk.real(&place.home)),
            data: Stored::from(&disk.real(&place.data_folder())),
        }
    }
}

impl Rebase {
    /// `None` if nothing has moved. Two homes that share one data folder keep each its own paths.
    pub fn between(then: Anchors, now: Anchors) -> Option<Self> {
        let has_moved = then.data != now.data || (then.home != now.home && !files::is_folder(&then.home));
        has_moved.then_some(Self { then, now })
    }

    pub fn path(&self, path: &Path) -> PathBuf {
        paths::moved(path, &self.then.data, &self.now.data)
            .or_else(|| paths::moved(path, &self.then.home, &self.now.home))
            .unwrap_or_else(|| path.to_owned())
    }

    pub fn stored(&self, path: &mut Stored) {
        *path = Stored::from(&self.path(path));
    }
}
