//! Sets of skills, private notes on skills, and what we have written into each project that uses sets.

use super::records::{self, Record};
use super::{Relocation, StoredPath};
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
    /// The skills that are out of the folders that agents always read, by name.
    pub shelved: BTreeMap<String, Shelved>,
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
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shelved {
    /// Its real folder now.
    pub at: StoredPath,
    /// Where it was, unless only links led to it.
    pub from: Option<StoredPath>,
    /// Where the links to it were.
    pub links: Vec<StoredPath>,
}

/// One project's choice of sets, and all that carries it out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ProjectSets {
    pub project: StoredPath,
    pub sets: BTreeSet<String>,
    /// The names that we have switched off, by the agent's id.
    pub off: BTreeMap<String, BTreeSet<String>>,
    /// Those of them that the user has switched on again by hand.
    pub kept_on: BTreeMap<String, BTreeSet<String>>,
    pub files: Vec<WrittenFile>,
}

/// A settings file without our switches, and with them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WrittenFile {
    pub path: StoredPath,
    /// `None` if we made the file.
    pub without: Option<String>,
    pub with: String,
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
        let shelved = self.shelved.values_mut();
        let shelved = shelved.flat_map(|skill| {
            std::iter::once(&mut skill.at)
                .chain(&mut skill.from)
                .chain(&mut skill.links)
        });
        folders.chain(shelved).for_each(|path| relocation.stored(path));
    }
}

impl Record for ProjectSets {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.project);
        self.files.iter_mut().for_each(|file| relocation.stored(&mut file.path));
    }
}

impl Record for Renamed {
    fn relocate(&mut self, _: &Relocation) {}
}

impl Sets {
    pub fn file(env: &Environment) -> PathBuf {
        env.data_folder().join("sets.json")
    }

    pub fn on(disk: &Disk, env: &Environment) -> Result<Sets> {
        let mut stored: Sets = records::load_on(disk, env, &Self::file(env))?.unwrap_or_default();
        for set in stored.sets.values_mut() {
            set.origins = std::mem::take(&mut set.origins)
                .into_iter()
                .map(super::migrate::origin_in_english)
                .collect();
        }
        Ok(stored)
    }

    /// The sets that are on in a project that has chosen these.
    pub fn in_force<'a>(&'a self, chosen: &'a BTreeSet<String>) -> impl Iterator<Item = &'a SkillSet> {
        let is_on = |name: &String, set: &SkillSet| chosen.contains(name) || (set.always_on && !chosen.is_empty());
        self.sets
            .iter()
            .filter(move |(name, set)| is_on(name, set))
            .map(|(_, set)| set)
    }

    /// No agent reads this folder.
    pub fn shelf(env: &Environment) -> PathBuf {
        env.home.join(".agents").join("shelved-skills")
    }
}

impl ProjectSets {
    fn folder(env: &Environment) -> PathBuf {
        env.data_folder().join("project-sets")
    }

    /// Each with the file that it is in.
    pub fn all(disk: &Disk, env: &Environment) -> Result<Vec<(PathBuf, ProjectSets)>> {
        records::all_on(disk, env, &Self::folder(env))
    }

    /// Of the environment's project, with the file that it is in or would go into.
    pub fn of(disk: &Disk, env: &Environment) -> Result<(PathBuf, ProjectSets)> {
        if let Some(found) = Self::all(disk, env)?
            .into_iter()
            .find(|(_, record)| *record.project == env.project)
        {
            return Ok(found);
        }
        let file = records::new_file(&Self::folder(env), &env.project, |file| disk.exists(file));
        let project = StoredPath::from(&env.project);
        Ok((
            file,
            Self {
                project,
                sets: BTreeSet::new(),
                off: BTreeMap::new(),
                kept_on: BTreeMap::new(),
                files: Vec::new(),
            },
        ))
    }
}

impl Renamed {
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
