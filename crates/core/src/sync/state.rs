//! One side's state of an entry, in a form that is the same on every machine.

use crate::base::pattern;
use crate::sources::pinned::Origin;
pub use crate::sources::pinned::{FileKey, Files};
use crate::sources::{record, tree};
use crate::store::listing::{FileState, Listing};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use unicode_normalization::UnicodeNormalization;

/// Names an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// By its id, which is the name that it had first.
    Skill(String),
    Set(String),
    Note(String),
    Plugin {
        agent: String,
        id: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    Skill(Box<SkillState>),
    Set(SetState),
    /// A note, or where a plugin comes from.
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SkillState {
    /// Of its folder, or of its file without the ending.
    pub name: String,
    pub is_single_file: bool,
    /// As `Locations` spells them.
    pub at: BTreeSet<String>,
    pub origin: Option<Origin>,
    /// By the agent's id. One that has it on is not among them.
    pub switches: BTreeMap<String, Switch>,
    pub files: Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    Off,
    NameOnly,
    Unlisted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetState {
    pub skills: BTreeSet<String>,
    pub always_on: bool,
    pub shelved: bool,
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Skill(id) => write!(out, "skills/{id}"),
            Key::Set(name) => write!(out, "sets/{name}"),
            Key::Note(name) => write!(out, "notes/{name}"),
            Key::Plugin { agent, id } => write!(out, "plugins/{agent}/{id}"),
        }
    }
}

impl Key {
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once('/')? {
            ("skills", id) => Key::Skill(id.into()),
            ("sets", name) => Key::Set(name.into()),
            ("notes", name) => Key::Note(name.into()),
            ("plugins", rest) => {
                let (agent, id) = rest.split_once('/')?;
                let (agent, id) = (agent.into(), id.into());
                Key::Plugin { agent, id }
            }
            _ => return None,
        })
    }
}

impl Value {
    pub fn skill(&self) -> Option<&SkillState> {
        match self {
            Value::Skill(skill) => Some(skill),
            _ => None,
        }
    }
}

impl From<SkillState> for Value {
    fn from(skill: SkillState) -> Self {
        Value::Skill(skill.into())
    }
}

pub fn files_of(listing: &Listing) -> Files {
    let key = |file: &FileState| FileKey {
        hash: file.plain_hash(),
        executable: file.executable == Some(true),
        private: false,
    };
    let flat = tree::without_links(listing, FileState::target);
    let files = flat.iter().filter(|(_, file)| file.shape.is_file());
    files.map(|(path, file)| (path.nfc().collect(), key(file))).collect()
}

/// As a manifest's `digest` has it.
pub fn digest(files: &Files) -> String {
    let state = |key: &FileKey| FileState {
        hash: key.hash.clone(),
        ..FileState::default()
    };
    record::digest(&files.iter().map(|(path, key)| (path.clone(), state(key))).collect())
}

pub fn short_digest(files: &Files) -> String {
    digest(files)["sha256:".len()..][..12].to_owned()
}

pub fn has_same_contents(one: &Files, other: &Files) -> bool {
    let is_same =
        |((one, ones), (other, others)): ((_, &FileKey), (_, &FileKey))| one == other && ones.hash == others.hash;
    one.len() == other.len() && one.iter().zip(other).all(is_same)
}

/// The path of the file that agents read. Some take it in any letter case.
pub fn own_path(files: &Files) -> &str {
    let is_own = |path: &&String| path.eq_ignore_ascii_case(tree::OWN_FILE);
    files.keys().find(is_own).map_or(tree::OWN_FILE, String::as_str)
}

pub fn own_key(files: &Files) -> Option<&FileKey> {
    files.get(own_path(files))
}

/// The name of the skill at a location.
pub fn name_at(location: &str, is_single_file: bool) -> &str {
    let last = location.rsplit(['/', ':']).next().unwrap_or(location);
    match pattern!(r"(?i)^(.+)\.md$").captures(last).filter(|_| is_single_file) {
        Some(found) => found.get(1).map_or(last, |name| name.as_str()),
        None => last,
    }
}

impl SkillState {
    /// Its locations as they would be under another name.
    pub fn at_as(&self, name: &str) -> BTreeSet<String> {
        let renamed = |location: &String| {
            if name_at(location, self.is_single_file) != self.name {
                return location.clone();
            }
            let start = location.rfind(['/', ':']).map_or(0, |before| before + 1);
            let ending = &location[start + self.name.len()..];
            format!("{}{name}{ending}", &location[..start])
        };
        self.at.iter().map(renamed).collect()
    }
}
