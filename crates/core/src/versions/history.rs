//! Reads and writes the rows of the history: the skills that the store knows, and the events that led there.

pub use super::rows::*;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::os::environment::Environment;
use crate::sources::record::InstallRecord;
use crate::store::contents::Contents;
use crate::store::listing::Listing;
use crate::store::{BaseDirs, Relocation};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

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
