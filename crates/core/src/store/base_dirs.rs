//! Lets records follow a home that was moved or copied: each says where the home was when it was written.

use super::StoredPath;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::files;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The real home and data folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseDirs {
    pub(super) home: StoredPath,
    pub(super) data: StoredPath,
}

/// From the anchors that a record was written under to today's.
pub struct Relocation {
    then: BaseDirs,
    now: BaseDirs,
}

impl BaseDirs {
    pub fn of(env: &Environment) -> Self {
        Self::on(&Disk::default(), env)
    }

    /// With what `disk` knows already, which counts where a scan reads many records.
    pub fn on(disk: &Disk, env: &Environment) -> Self {
        Self {
            home: StoredPath::from(&disk.real(&env.home)),
            data: StoredPath::from(&disk.real(&env.data_folder())),
        }
    }
}

impl Relocation {
    /// `None` if nothing has moved. Two homes that share one data folder keep each its own paths.
    pub fn between(then: BaseDirs, now: BaseDirs) -> Option<Self> {
        let has_moved = then.data != now.data || (then.home != now.home && !files::is_folder(&then.home));
        has_moved.then_some(Self { then, now })
    }

    pub fn path(&self, path: &Path) -> PathBuf {
        paths::moved(path, &self.then.data, &self.now.data)
            .or_else(|| paths::moved(path, &self.then.home, &self.now.home))
            .unwrap_or_else(|| path.to_owned())
    }

    pub fn stored(&self, path: &mut StoredPath) {
        *path = StoredPath::from(&self.path(path));
    }
}
