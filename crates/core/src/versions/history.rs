//! What the store knows of each skill, and the events that led there.

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::os::environment::Environment;
use crate::sources::record::InstallRecord;
use crate::store::contents::Contents;
use crate::store::listing::{Listing, OWN_FILE};
use crate::store::{BaseDirs, Relocation, StoredPath};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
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
    base_dirs: Option<BaseDirs>,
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

    fn relocate(&mut self, relocation: &Relocation) {
        let paths = [&mut self.state.path, &mut self.place.root].into_iter();
        let paths = paths.chain(&mut self.place.project);
        for path in paths.chain(self.links.iter_mut().flat_map(|link| [&mut link.at, &mut link.target])) {
            relocation.stored(path);
        }
    }
}

pub struct History<'a> {
    pub env: &'a Environment,
    pub store: &'a mut Contents,
    /// The records of installs by their folders, once they are needed.
    pub(super) installs: OnceCell<HashMap<PathBuf, InstallRecord>>,
}

/// Runs `work` on the history, which is begun if need be.
pub fn with<T>(env: &Environment, mut work: impl FnMut(&mut History) -> Result<T>) -> Result<T> {
    Contents::with(env, |store| work(&mut History::of(env, store)?))
}

/// Gives the default where nothing has been recorded yet.
pub fn if_any<T: Default>(env: &Environment, mut work: impl FnMut(&mut History) -> Result<T>) -> Result<T> {
    Contents::if_any(env, |store| work(&mut History::of(env, store)?))
}

pub fn nothing_kept() -> Error {
    Error::Refused(msg!("That version is no longer kept."))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our records have text for keys")
}

fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| Error::Store(io::Error::new(io::ErrorKind::InvalidData, error)))
}

fn key(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

impl<'a> History<'a> {
    pub(super) fn new(env: &'a Environment, store: &'a mut Contents) -> Self {
        Self {
            env,
            store,
            installs: OnceCell::new(),
        }
    }

    /// Follows a home that has moved since the store was last opened.
    fn of(env: &'a Environment, store: &'a mut Contents) -> Result<Self> {
        let history = Self::new(env, store);
        let now = BaseDirs::of(env);
        let has_moved = |facts: &Facts| Relocation::between(facts.base_dirs.clone()?, now.clone());
        let facts = history.facts()?;
        if facts.base_dirs.is_none() || has_moved(&facts).is_some() {
            history.changing(|facts| {
                if let Some(relocation) = has_moved(facts) {
                    history.relocate(facts, &relocation)?;
                }
                facts.base_dirs = Some(now.clone());
                Ok(())
            })?;
        }
        Ok(history)
    }

    fn relocate(&self, facts: &mut Facts, relocation: &Relocation) -> Result<()> {
        let moved = |path: &String| relocation.path(path.as_ref()).to_string_lossy().into_owned();
        facts.roots = facts.roots.iter().map(moved).collect();
        facts.heads = facts
            .heads
            .iter()
            .map(|(top, head)| (moved(top), head.clone()))
            .collect();
        facts.agents.values_mut().for_each(|folder| *folder = moved(folder));
        for mut skill in self.skills()? {
            skill.relocate(relocation);
            // A copy of a folder is no sign of an installer.
            skill.signs.birthmark = None;

            self.save(&mut skill)?;
        }
        let mut update = self
            .store
            .connection
            .prepare("UPDATE events SET json = ? WHERE id = ?")?;
        for mut event in self.all_events()? {
            relocation.stored(&mut event.state.path);
            update.execute((to_json(&event), event.id))?;
        }
        Ok(())
    }

    /// One transaction, which makes any snapshot that is under way start again.
    pub fn changing<T>(&self, work: impl FnOnce(&mut Facts) -> Result<T>) -> Result<T> {
        self.store.writing(|| {
            let mut facts = self.facts()?;
            let done = work(&mut facts)?;
            facts.generation += 1;
            let replace = "INSERT OR REPLACE INTO facts VALUES (1, ?)";
            self.store.connection.execute(replace, [to_json(&facts)])?;
            Ok(done)
        })
    }

    /// The query gives an id, a skill's id and JSON.
    fn rows<T: DeserializeOwned>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        with_ids: impl Fn(T, u32, SkillId) -> T,
    ) -> Result<Vec<T>> {
        let mut statement = self.store.connection.prepare_cached(query)?;
        let mut rows = statement.query(values)?;
        let mut all = Vec::new();
        while let Some(row) = rows.next()? {
            let json = row.get_ref(2)?.as_bytes().unwrap_or_default();
            all.push(with_ids(from_json(json)?, row.get(0)?, row.get(1)?));
        }
        Ok(all)
    }

    pub fn facts(&self) -> Result<Facts> {
        let mut all = self.rows("SELECT id, id, json FROM facts", [], |facts, _, _| facts)?;
        Ok(all.pop().unwrap_or_default())
    }

    fn skills_where(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Tracked>> {
        let query = format!("SELECT id, id, json FROM skills WHERE {condition}");
        self.rows(&query, values, |skill, id, _| Tracked { id, ..skill })
    }

    pub fn skills(&self) -> Result<Vec<Tracked>> {
        self.skills_where("1", [])
    }

    pub fn skills_with_news(&self) -> Result<Vec<Tracked>> {
        self.skills_where("has_news", [])
    }

    pub fn find(&self, id: SkillId) -> Result<Option<Tracked>> {
        Ok(self.skills_where("id = ?", [id])?.pop())
    }

    pub fn skill(&self, id: SkillId) -> Result<Tracked> {
        self.find(id)?.ok_or_else(nothing_kept)
    }

    /// There can be several, of which all but one are gone.
    pub fn skills_at(&self, path: &Path) -> Result<Vec<Tracked>> {
        self.skills_where("path = ?", [key(path)])
    }

    pub fn skills_below(&self, folder: &Path) -> Result<Vec<Tracked>> {
        let separator = std::path::MAIN_SEPARATOR as u8;
        let bounds = [separator, separator + 1].map(|next| [key(folder), &[next]].concat());
        self.skills_where("path >= ? AND path < ?", bounds)
    }

    /// The one whose `SKILL.md`, or only file, is at this real path now.
    pub fn skill_with_file(&self, real: &Path) -> Result<Option<Tracked>> {
        let mut candidates = self.skills_at(real)?;
        if paths::is_skill_md(real) {
            candidates.extend(self.skills_at(paths::parent(real))?);
        }
        Ok(candidates.into_iter().find(|skill| !skill.state.is_gone))
    }

    pub fn save(&self, skill: &mut Tracked) -> Result<()> {
        let connection = &self.store.connection;
        let mut replace = connection.prepare_cached("INSERT OR REPLACE INTO skills VALUES (?, ?, ?, ?)")?;
        let id = (skill.id != 0).then_some(skill.id);
        replace.execute((id, key(skill.path()), skill.has_news(), to_json(skill)))?;
        skill.id = connection.last_insert_rowid() as SkillId;
        Ok(())
    }

    pub fn remove(&self, skill: SkillId) -> Result<()> {
        Ok(self
            .store
            .connection
            .execute("DELETE FROM skills WHERE id = ?", [skill])
            .map(drop)?)
    }

    fn events_where(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Event>> {
        let query = format!("SELECT id, skill, json FROM events WHERE {condition}");
        self.rows(&query, values, |event, id, skill| Event { id, skill, ..event })
    }

    /// The earliest first.
    pub fn events(&self, skill: SkillId) -> Result<Vec<Event>> {
        self.events_where("skill = ? ORDER BY id", [skill])
    }

    pub fn all_events(&self) -> Result<Vec<Event>> {
        self.events_where("1 ORDER BY id", [])
    }

    /// The latest first.
    pub fn outside_events(&self, limit: u32) -> Result<Vec<Event>> {
        self.events_where("is_outside ORDER BY id DESC LIMIT ?", [limit])
    }

    /// Differs once there is something else to show of changes from outside, whichever Skillscope recorded it.
    pub fn fingerprint(&self) -> Result<String> {
        let query = "SELECT count(*) || ' ' || total(id) FROM events WHERE is_outside";
        let mut all: String = self.store.connection.query_row(query, [], |row| row.get(0))?;
        for skill in self.skills_with_news()? {
            all += &to_json(&(skill.id, skill.unseen_from, skill.lost_by, skill.unreadable));
        }
        Ok(crate::base::hash::hash(all.as_bytes()))
    }

    /// Returns its id.
    pub fn add_event(&self, event: &Event) -> Result<u32> {
        let mut insert = (self.store.connection).prepare_cached("INSERT INTO events VALUES (NULL, ?, ?, ?)")?;
        Ok(insert.insert((event.skill, event.cause.is_outside(), to_json(event)))? as u32)
    }

    pub fn remove_event(&self, id: u32) -> Result<()> {
        let mut delete = self
            .store
            .connection
            .prepare_cached("DELETE FROM events WHERE id = ?")?;
        Ok(delete.execute([id]).map(drop)?)
    }

    /// The event that brought each version, the earliest first.
    pub fn versions(&self, skill: SkillId) -> Result<Vec<Event>> {
        let mut events = self.events(skill)?;
        events.dedup_by_key(|event| event.state.version);
        Ok(events)
    }

    pub fn listing_of(&self, state: &State) -> Result<Option<Listing>> {
        self.store
            .piece(&state.listing)?
            .map(|json| from_json(&json))
            .transpose()
    }

    pub fn listing(&self, skill: &Tracked, version: u32) -> Result<Listing> {
        let versions = self.versions(skill.id)?;
        let Some(event) = versions.iter().find(|event| event.state.version == version) else {
            return Err(Error::Refused(msg!(
                "{name} has no version {version}.",
                name = skill.name,
                version
            )));
        };
        self.listing_of(&event.state)?.ok_or_else(nothing_kept)
    }
}
