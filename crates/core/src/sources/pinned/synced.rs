//! What a manifest held when this machine last wrote it or was made to match it.

use crate::base::error::Result;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::store::listing::Listing;
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct Synced {
    /// The manifest's real folder.
    top: StoredPath,
    /// Each with its files in the store, if it had any.
    pub skills: BTreeMap<String, Listing>,
    #[serde(skip)]
    file: PathBuf,
}

impl Record for Synced {
    const VERSION: i64 = 3;

    fn originals(&self) -> Vec<&Listing> {
        self.skills.values().collect()
    }

    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.top);
    }
}

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("synced")
}

impl Synced {
    pub fn of(disk: &Disk, env: &Environment, top: &Path) -> Result<Self> {
        let folder = folder(env);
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

    pub fn all(env: &Environment) -> Result<Vec<Self>> {
        Ok(records::all(env, &folder(env))?
            .into_iter()
            .map(|(_, synced)| synced)
            .collect())
    }

    pub fn stored(&self, name: &str) -> Option<&Listing> {
        self.skills.get(name).filter(|files| !files.is_empty())
    }

    pub fn save(&self, plan: &mut Planner) -> Result<()> {
        plan.save(&self.file, self)
    }
}
