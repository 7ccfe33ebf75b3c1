//! What a manifest held when this machine last wrote it or was made to match it.

use crate::base::error::Result;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::sources::record::Originals;
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct Synced {
    /// The manifest's real folder.
    top: StoredPath,
    /// Each with its files in the store, if it had any.
    pub skills: BTreeMap<String, Originals>,
    #[serde(skip)]
    file: PathBuf,
}

impl Record for Synced {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.top);
    }
}

impl Synced {
    pub fn of(disk: &Disk, env: &Environment, top: &Path) -> Result<Self> {
        let folder = env.data_folder().join("synced");
        let mut all: Vec<(PathBuf, Synced)> = records::all_on(disk, env, &folder)?;
        if let Some(index) = all.iter().position(|(_, synced)| *synced.top == *top) {
            let (file, synced) = all.swap_remove(index);
            return Ok(Self { file, ..synced });
        }
        Ok(Self {
            top: StoredPath::from(&top),
            skills: BTreeMap::new(),
            file: records::new_file(&folder, top, |file| disk.exists(file)),
        })
    }

    pub fn stored(&self, name: &str) -> Option<&Originals> {
        self.skills.get(name).filter(|files| !files.is_empty())
    }

    pub fn save(&self, plan: &mut Planner) -> Result<()> {
        plan.save(&self.file, self)
    }
}
