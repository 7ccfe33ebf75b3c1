//! What the store holds of each skill, of each event, and of itself. Their JSON is a stored format.

use crate::base::language::Phrase;
use crate::base::paths;
use crate::store::listing::OWN_FILE;
use crate::store::{BaseDirs, Relocation, StoredPath};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub type SkillId = u32;

/// One skill through its moves, its renames and its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracked {
    /// 0 until it is stored.
    #[serde(skip)]
    pub id: SkillId,
    pub name: String,
    pub state: State,
    pub place: Place,
    /// Kept while it is gone or an agent has lost it, so that a restore can make them again.
    pub links: Vec<Link>,
    /// The ids of the agents.
    pub loaded_by: BTreeSet<String>,
    /// Each agent that has stopped loading it since the user last looked, and why.
    pub lost_by: BTreeMap<String, Phrase>,
    pub lost_at: u64,
    /// The first event that the user has not seen.
    pub unseen_from: Option<u32>,
    pub answered: Option<Answered>,
    pub unreadable: Option<Unreadable>,
    pub signs: Signs,
}

/// The news that a restore or a merge has ended. It is news again if that is undone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub unseen_from: u32,
    /// As the change from outside had left it. `None` if it was gone.
    pub listing: Option<String>,
}

/// A skill's files, and where they lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Its real folder, or its file if it has no folder of its own.
    pub path: StoredPath,
    /// Counted from 1 for each skill. A skill that is gone has the version that it had last.
    pub version: u32,
    /// The hash of the listing, which is a piece in the store. Empty once its versions are forgotten.
    pub listing: String,
    /// The same for all but the skill's name.
    pub nameless: String,
    pub is_gone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub is_lone_file: bool,
    /// As agents name it.
    pub root: StoredPath,
    /// For one that agents reach only from a project.
    pub project: Option<StoredPath>,
    /// The plugin or package that it belongs to. The contents of such a skill are not kept.
    pub owner: Option<Phrase>,
}

/// What is known of it beside its files. It tells whether it has changed, moved or been unplugged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signs {
    pub stamp: Option<String>,
    pub birthmark: Option<String>,
    /// When any of its files was last written, in milliseconds since 1970.
    pub written: Option<u64>,
    /// Its text is long enough not to be another's by chance.
    pub is_distinctive: bool,
    /// What is checked out in the repository around it.
    pub head: Option<String>,
    /// The top of its disk, if that is not the home's.
    pub mount: Option<StoredPath>,
    /// The permission bits of each folder that others may not enter, by its name in the listing.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub closed_folders: BTreeMap<String, u32>,
    /// What it has that no version keeps, such as `.git`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    /// The full name of the branch, or else the commit.
    pub name: String,
    pub commit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub at: StoredPath,
    pub target: StoredPath,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unreadable {
    pub since: u64,
    pub why: Phrase,
    pub is_seen: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    #[serde(skip)]
    pub id: u32,
    #[serde(skip)]
    pub skill: SkillId,
    /// When it was recorded, and when the files say that it happened. Both in milliseconds since 1970.
    pub noticed: u64,
    pub at: u64,
    pub cause: Cause,
    pub state: State,
    /// The whole folder was made anew, as installers do.
    pub is_replaced: bool,
    /// We installed or updated it from its source.
    pub is_delivery: bool,
    /// We merged an edit into the version before, which later edits therefore start from.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_merge: bool,
    /// As in `Signs`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub closed_folders: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It was so when we began to look there.
    Found,
    Outside,
    /// Git switched to this branch or commit.
    Checkout(String),
    /// A change of ours, by its summary.
    Ours(Phrase),
}

/// What holds for the whole store.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Grows with each write that a snapshot under way must not overwrite.
    pub generation: u64,
    /// When the last snapshot that found a difference began. `None` before the baseline.
    pub last_snapshot: Option<u64>,
    /// Those that have been looked at, whether or not they were there.
    pub roots: BTreeSet<String>,
    /// Each agent that has been asked, by its id, with its own folder at the time.
    pub agents: BTreeMap<String, String>,
    /// What each repository with skills has checked out, by its top.
    pub heads: BTreeMap<String, Head>,
    pub(super) base_dirs: Option<BaseDirs>,
}

impl Place {
    /// Whether agents that run in this folder can come across the skill.
    pub fn is_reached_from(&self, folder: &Path) -> bool {
        self.project
            .as_deref()
            .is_none_or(|project| folder.starts_with(project))
    }
}

impl Cause {
    pub fn is_outside(&self) -> bool {
        matches!(self, Cause::Outside | Cause::Checkout(_))
    }
}

impl Tracked {
    pub fn path(&self) -> &Path {
        &self.state.path
    }

    /// Its `SKILL.md`, or its one file, when it lies at `path`.
    pub fn file_at(&self, path: &Path) -> PathBuf {
        self.entry_at(path, OWN_FILE)
    }

    /// Where a name in its listing is on the disk.
    pub fn entry_at(&self, path: &Path, name: &str) -> PathBuf {
        if self.place.is_lone_file {
            path.to_owned()
        } else {
            paths::tidy(&path.join(name))
        }
    }

    pub fn is_forgotten(&self) -> bool {
        self.state.listing.is_empty()
    }

    pub fn has_news(&self) -> bool {
        let is_newly_unreadable = self.unreadable.as_ref().is_some_and(|unreadable| !unreadable.is_seen);
        self.unseen_from.is_some() || !self.lost_by.is_empty() || is_newly_unreadable
    }

    pub fn mark_as_seen(&mut self) {
        self.unseen_from = None;
        self.answered = None;
        self.lost_by.clear();
        if let Some(unreadable) = &mut self.unreadable {
            unreadable.is_seen = true;
        }
    }

    pub(super) fn relocate(&mut self, relocation: &Relocation) {
        let paths = [&mut self.state.path, &mut self.place.root].into_iter();
        let paths = paths.chain(&mut self.place.project);
        for path in paths.chain(self.links.iter_mut().flat_map(|link| [&mut link.at, &mut link.target])) {
            relocation.stored(path);
        }
    }
}
