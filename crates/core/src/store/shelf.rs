//! The shelf's record. It lies on the shelf, so that all can be put back without our data folder.

use super::records::{self, Record};
use super::sets::{Sets, SkillSet};
use super::{Relocation, StoredPath, migrate};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(super) const FILE_NAME: &str = "skillscope-shelf.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shelf {
    /// The sets that decide what lies here, as lists of names.
    pub sets: BTreeMap<String, SkillSet>,
    /// By name.
    pub skills: BTreeMap<String, Shelved>,
    /// The skills that belong here and cannot be moved, each with the reason.
    pub staying: BTreeMap<String, Phrase>,
    /// Those of them that a path in some file ties to their place.
    pub tied: BTreeSet<String>,
    /// The links to what its skills need, where that is not here itself.
    pub neighbours: Vec<StoredPath>,
    /// The projects that may link here.
    pub projects: Vec<StoredPath>,
    /// Those that were made for the shelf, or for its links.
    pub folders: Vec<StoredPath>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shelved {
    /// Its folder on the shelf, or a link to it if only links led to it.
    pub at: StoredPath,
    /// Where that folder was.
    pub from: Option<StoredPath>,
    /// The links that led to it.
    pub links: Vec<RemovedLink>,
    /// The links that serve, in the meantime, the agents which a project cannot give it to.
    pub kept: Vec<StoredPath>,
    /// What lay beside it and is named in its files. Links to those lie beside it on the shelf, and in projects.
    pub needs: Vec<StoredPath>,
    /// The ids of the agents in which the user has switched it off.
    pub off: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RemovedLink {
    pub at: StoredPath,
    /// As it was written, if that is known.
    pub target: Option<StoredPath>,
}

impl Shelved {
    /// Each place that it had in a root.
    pub fn ways(&self) -> impl Iterator<Item = &StoredPath> {
        self.from.iter().chain(self.links.iter().map(|link| &link.at))
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut StoredPath> {
        let links = self.links.iter_mut().map(|link| &mut link.at);
        std::iter::once(&mut self.at)
            .chain(&mut self.from)
            .chain(links)
            .chain(&mut self.kept)
    }
}

impl Record for Shelf {
    fn relocate(&mut self, relocation: &Relocation) {
        for skill in self.skills.values_mut() {
            skill.paths().for_each(|path| relocation.stored(path));
            skill.needs.iter_mut().for_each(|path| relocation.stored(path));
        }
        self.neighbours
            .iter_mut()
            .chain(&mut self.projects)
            .chain(&mut self.folders)
            .for_each(|path| relocation.stored(path));
    }
}

impl Shelf {
    /// No agent reads it.
    pub fn folder(env: &Environment) -> PathBuf {
        env.home.join(".agents").join("shelved-skills")
    }

    pub fn file(env: &Environment) -> PathBuf {
        Self::folder(env).join(FILE_NAME)
    }

    pub fn stored(disk: &Disk, env: &Environment) -> Result<Option<Shelf>> {
        records::load_on(disk, env, &Self::file(env))
    }

    pub fn on(disk: &Disk, env: &Environment) -> Result<Shelf> {
        match Self::stored(disk, env)? {
            Some(shelf) => Ok(shelf),
            None => Ok(migrate::shelf(Sets::on(disk, env)?)),
        }
    }
}
