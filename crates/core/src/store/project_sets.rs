//! What the user wishes for one project, and all that we have written there to bring it about. The record lives with
//! the project, its paths start there, and it names none of this machine.

use super::copies::{KeptCopy, Standing};
use super::records::Record;
use super::sets::SkillSet;
use super::{Relocation, StoredPath};
use crate::base::hash::hash;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What the name of each such file starts with.
pub const FILE_STEM: &str = "skillscope-sets";

pub fn is_record(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(FILE_STEM.as_bytes()) && name.ends_with(b".json")
}

/// Tells a path from others, and does not give it away.
pub fn mark_of(path: &Path) -> String {
    hash(path.as_os_str().as_encoded_bytes())[..16].to_owned()
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectSets {
    /// `None` where the user has not chosen. A worktree then has those of its main checkout.
    pub sets: Option<BTreeSet<String>>,
    /// The skills that stay on beside the sets, each with the ids of the agents concerned. No id means all.
    pub kept_on: BTreeMap<String, BTreeSet<String>>,
    /// The settings that the user lets us write, though git would commit them.
    pub shared_files: BTreeSet<String>,
    /// The sets in force as lists of names, from which they come back if our data folder is lost.
    pub members: BTreeMap<String, SkillSet>,
    pub written: Written,
    /// The project's path within its checkout.
    pub subfolder: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Written {
    /// The names that we have switched off, by the agent's id.
    pub off: BTreeMap<String, BTreeSet<String>>,
    pub files: Vec<WrittenFile>,
    pub links: Vec<WrittenLink>,
    /// Those that we made, the outer ones first.
    pub folders: Vec<StoredPath>,
    /// The mark of the project's folder, while there are links. It tells that the project has been copied.
    pub place: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WrittenLink {
    pub path: StoredPath,
    /// The mark of its target. A link that the user has pointed elsewhere is theirs.
    target: String,
}

/// The end of a target tells it well enough, and is the same however a system spells its start.
fn mark_of_target(target: &Path) -> String {
    let end = Vec::from_iter(target.iter().rev().take(3).map(|name| name.to_string_lossy()));
    mark_of(end.join(" ").as_ref())
}

impl WrittenLink {
    pub fn new(path: &Path, target: &Path) -> Self {
        Self {
            path: StoredPath::from(&path),
            target: mark_of_target(target),
        }
    }

    /// `at` is its located path.
    pub fn is_at(&self, disk: &Disk, env: &Environment, at: &Path) -> bool {
        let is_ours = |copy: KeptCopy| !matches!(copy.standing(disk, env), Standing::Edited | Standing::Orphaned);
        match disk.link_target(at) {
            Some(target) => mark_of_target(&target) == self.target,
            None => self.is_a_copy() && KeptCopy::at(disk, env, at).is_some_and(is_ours),
        }
    }

    /// A kept copy has no target.
    pub fn is_a_copy(&self) -> bool {
        self.target == mark_of_target("".as_ref())
    }
}

/// Our entries in one settings file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WrittenFile {
    pub path: StoredPath,
    /// We made the file.
    pub is_new: bool,
    /// The parts that we changed, before and after.
    pub without: Value,
    pub with: Value,
    /// Only where taking our entries out would not give the same bytes.
    pub original: Option<Original>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Original {
    pub text: String,
    /// The hash of what we made of it.
    pub became: String,
}

impl Record for ProjectSets {
    const HAS_PATHS: bool = false;

    fn relocate(&mut self, _: &Relocation) {}
}
