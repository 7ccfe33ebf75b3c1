//! What a project's manifest held, and what this machine had, when the two last met.

use super::{Kept, Pin};
use crate::base::error::Result;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::sources::record::{self, InstallRecord};
use crate::store::listing::Listing;
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct Synced {
    /// The manifest's real folder.
    top: StoredPath,
    /// Up to version 3, and for homes too: the skills that were synced, each with its files in the store if it had any.
    pub skills: BTreeMap<String, Listing>,
    #[serde(default)]
    pub pins: BTreeMap<String, SyncedSkill>,
    /// By the name in the manifest.
    #[serde(default)]
    pub sets: BTreeMap<String, SyncedSet>,
    #[serde(skip)]
    file: PathBuf,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SyncedSkill {
    pub pin: Pin,
    /// Of the project's copy. `None` for a skill that a set got from the user's home.
    pub digest: Option<String>,
    /// The digest of its install record.
    pub installed: Option<String>,
    pub agents: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SyncedSet {
    /// Its name among the user's sets.
    pub local: String,
    /// `None` if the project did not use it.
    pub skills: Option<BTreeSet<String>>,
}

impl SyncedSkill {
    pub fn of(pin: &Pin, kept: &Kept, record: Option<&InstallRecord>) -> Self {
        Self {
            pin: pin.clone(),
            digest: Some(kept.digest.clone()),
            installed: record.map(|record| record::digest(&record.files)),
            agents: kept.held.agents.iter().map(|agent| agent.id().to_owned()).collect(),
        }
    }
}

impl Record for Synced {
    const VERSION: i64 = 4;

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
            pins: BTreeMap::new(),
            sets: BTreeMap::new(),
            file: records::new_file(&folder, top, |file| disk.exists(file)),
        })
    }

    pub fn all(env: &Environment) -> Result<Vec<Self>> {
        Ok(records::all(env, &folder(env))?
            .into_iter()
            .map(|(_, synced)| synced)
            .collect())
    }

    pub fn set(&mut self, name: &str, skill: SyncedSkill) {
        self.skills.remove(name);
        self.pins.insert(name.to_owned(), skill);
    }

    pub fn remove(&mut self, name: &str) {
        self.skills.remove(name);
        self.pins.remove(name);
    }

    /// For a manifest that starts anew. A set stays the one that it was.
    pub fn clear(&mut self) {
        self.skills.clear();
        self.pins.clear();
        self.sets.values_mut().for_each(|set| set.skills = None);
    }

    /// Whether the project had a copy of the skill, at the version that `pin` still has.
    pub fn was_here_as(&self, name: &str, pin: &Pin) -> bool {
        let is_as_then = |base: &SyncedSkill| base.digest.is_some() && base.pin.origin() == pin.origin();
        self.pins.get(name).map_or(self.skills.contains_key(name), is_as_then)
    }

    /// Whether the manifest had the skill with a source, and the project a copy of it.
    pub fn had_from_a_source(&self, name: &str) -> bool {
        self.pins
            .get(name)
            .is_some_and(|base| base.digest.is_some() && base.pin.source.is_some())
    }

    pub fn save(&self, plan: &mut Planner) -> Result<()> {
        plan.save(&self.file, self)
    }
}
