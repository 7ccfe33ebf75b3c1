//! Sets of skills, private notes on skills, and the names that skills once had.

use super::records::{self, Record};
use super::shelf::Shelf;
use super::{Relocation, StoredPath, migrate};
use crate::base::error::Result;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sets {
    pub sets: BTreeMap<String, SkillSet>,
    /// By the skill's name.
    pub notes: BTreeMap<String, String>,
    /// Tells a set that the user removed from one that was lost with this file, for a project that still names it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub removed: BTreeSet<String>,
    /// False in a file of 0.1.0, whose sets do not say whether they are shelved.
    pub has_marks: bool,
    /// Stays until the shelf has a record of its own.
    #[serde(rename = "shelved", skip_serializing_if = "BTreeMap::is_empty")]
    pub unmigrated_shelf: BTreeMap<String, migrate::OldShelved>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SkillSet {
    /// By name.
    pub skills: BTreeSet<String>,
    /// Roots, all of whose skills are in it.
    pub folders: Vec<StoredPath>,
    /// Packages, plugins and repositories, likewise.
    pub origins: BTreeSet<String>,
    /// It is on in every project that uses any set.
    pub always_on: bool,
    /// It is to load only in the projects that use it.
    pub shelved: bool,
}

/// Lets usage count what a skill was loaded as before.
#[derive(Serialize, Deserialize)]
pub struct Renamed {
    pub from: String,
    pub to: String,
    /// Milliseconds since 1970.
    pub at: u64,
}

impl Record for Sets {
    fn relocate(&mut self, relocation: &Relocation) {
        let folders = self.sets.values_mut().flat_map(|set| &mut set.folders);
        let shelved = self.unmigrated_shelf.values_mut().flat_map(migrate::OldShelved::paths);
        folders.chain(shelved).for_each(|path| relocation.stored(path));
    }
}

impl Record for Renamed {
    fn relocate(&mut self, _: &Relocation) {}
}

impl Sets {
    pub fn file(env: &Environment) -> PathBuf {
        env.data_folder().join("sets.json")
    }

    /// Where that file is gone, the shelf still knows the sets that it serves.
    pub fn on(disk: &Disk, env: &Environment) -> Result<Sets> {
        match records::load_on(disk, env, &Self::file(env))? {
            Some(stored) => Ok(migrate::sets(stored)),
            None => Ok(Sets {
                sets: Shelf::stored(disk, env)?.unwrap_or_default().sets,
                ..Sets::default()
            }),
        }
    }

    /// The sets that are on in a project that has chosen these.
    pub fn in_force<'a>(&'a self, chosen: &'a BTreeSet<String>) -> impl Iterator<Item = (&'a String, &'a SkillSet)> {
        let is_on = |name: &String, set: &SkillSet| chosen.contains(name) || (set.always_on && !chosen.is_empty());
        self.sets.iter().filter(move |(name, set)| is_on(name, set))
    }

    /// For a list of shelved skills that does not say which sets put them there. A set that is on the shelf as a whole
    /// did, and failing that the first that has the skill.
    pub fn shelve_those_of(&mut self, shelved: &BTreeSet<&String>) {
        for set in self.sets.values_mut().filter(|set| !set.always_on) {
            set.shelved |= !set.skills.is_empty() && set.skills.iter().all(|name| shelved.contains(name));
        }
        for name in shelved {
            let holders = self
                .sets
                .values_mut()
                .filter(|set| !set.always_on && set.skills.contains(*name));
            if let Some(set) = holders.min_by_key(|set| !set.shelved) {
                set.shelved = true;
            }
        }
    }
}

impl Renamed {
    pub fn name_today(name: String, renames: &[Renamed]) -> String {
        renames.iter().fold(
            name,
            |name, renamed| if renamed.from == name { renamed.to.clone() } else { name },
        )
    }

    pub fn folder(env: &Environment) -> PathBuf {
        env.data_folder().join("renames")
    }

    /// The earliest first.
    pub fn all(env: &Environment) -> Result<Vec<Renamed>> {
        let mut all: Vec<Renamed> = records::all(env, &Self::folder(env))?
            .into_iter()
            .map(|(_, renamed)| renamed)
            .collect();
        all.sort_by_key(|renamed| renamed.at);
        Ok(all)
    }
}
