//! What the user wishes for one project, and all that we have written there to bring it about. The record lives with
//! the project, and its paths start there.

use super::records::Record;
use super::sets::SkillSet;
use super::{Relocation, StoredPath};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// What the name of each such file starts with.
pub const FILE_STEM: &str = "skillscope-sets";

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
    pub links: Vec<StoredPath>,
    /// Those that we made, the outer ones first.
    pub folders: Vec<StoredPath>,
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
    fn relocate(&mut self, _: &Relocation) {}
}
