//! The place's side: its manifest, as entries.

use super::copies::{LocalCopy, holds_a_skill};
use super::state::{self, Key, SetState, SkillState, Switch, Value};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::sources::pinned::{MANIFEST, Manifest, Pin, PinnedSet, Revision, STORE};
use crate::store::sets::{Sets, SkillSet};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// The folder for contents that cannot lie at their own path, because something unknown does. Each is named by its hash.
pub const SPARES: &str = "skillscope-spares";

pub struct There {
    /// The real folder.
    pub top: PathBuf,
    /// `None` in a place that nothing was given to yet.
    pub manifest: Option<Manifest>,
    /// A skill of version 1 has neither its files nor its locations here.
    pub values: BTreeMap<Key, Value>,
    /// By a skill's id, its key in the manifest, which is its folder's name in the store too.
    pub labels: BTreeMap<String, String>,
}

/// The keys that are taken in a manifest. A new one differs from them all on every disk.
pub struct Labels(HashSet<String>);

impl Labels {
    pub fn of<'a>(taken: impl Iterator<Item = &'a String>) -> Self {
        Self(taken.map(|label| text::folded(label)).collect())
    }

    /// The first that is free for a skill of this name, where `own` counts as free.
    pub fn free_for(&self, name: &str, own: Option<&String>) -> String {
        let is_free = |folded: String| !self.0.contains(&folded) || own.is_some_and(|own| text::folded(own) == folded);
        let mut labels = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}~{number}")));
        labels.find(|label| is_free(text::folded(label))).unwrap_or_default()
    }

    pub fn take(&mut self, label: &str) {
        self.0.insert(text::folded(label));
    }

    pub fn release(&mut self, label: &str) {
        self.0.remove(&text::folded(label));
    }
}

impl There {
    pub fn read(disk: &Disk, env: &Environment, top: &Path) -> Result<Self> {
        let file = top.join(MANIFEST);
        let manifest = Manifest::read(disk, &file)?;
        let mut there = Self {
            top: top.to_owned(),
            manifest: None,
            values: BTreeMap::new(),
            labels: BTreeMap::new(),
        };
        let Some(manifest) = manifest else {
            return Ok(there);
        };
        let has_project_skills = || project_skills(disk, env, top).any(|name| manifest.skills.contains_key(&name));
        if manifest
            .scope()
            .map_or_else(has_project_skills, |scope| scope == Scope::Project)
        {
            return Err(Error::Refused(msg!(
                "{path} is a project's manifest, and not a home's. Choose another folder.",
                path = env.show_from_home(&file)
            )));
        }
        for (label, pin) in &manifest.skills {
            let id = pin.id.as_ref().unwrap_or(label);
            if there.labels.insert(id.clone(), label.clone()).is_some() {
                return Err(Error::BadSettings {
                    path: file,
                    line: None,
                    cause: msg!("two skills have the id {id}", id),
                });
            }
            there.values.insert(Key::Skill(id.clone()), state_of(label, pin).into());
        }
        there.values.extend(sets_of(&manifest));
        for (name, note) in &manifest.notes {
            there.values.insert(Key::Note(name.clone()), Value::Text(note.clone()));
        }
        for (agent, plugins) in &manifest.plugins {
            for (id, source) in plugins {
                let (agent, id) = (agent.clone(), id.clone());
                there
                    .values
                    .insert(Key::Plugin { agent, id }, Value::Text(source.clone()));
            }
        }
        there.manifest = Some(manifest);
        Ok(there)
    }

    /// A home's skills must not land among a team's files. A repository of dotfiles looks like a project too, but its
    /// skills are the home's.
    pub(super) fn refuse_a_project(
        &self,
        disk: &Disk,
        env: &Environment,
        place: &str,
        own: &[LocalCopy],
    ) -> Result<()> {
        let is_foreign = |name: String| own.iter().all(|copy| !copy.has_name(&name));
        if self.manifest.is_none() && project_skills(disk, env, &self.top).any(is_foreign) {
            return Err(Error::Refused(msg!(
                "{place} is a project with skills of its own. Choose another place for your home's.",
                place
            )));
        }
        Ok(())
    }

    pub fn revision(&self, key: &Key) -> Revision {
        let revision = (self.manifest.as_ref()).and_then(|manifest| manifest.revisions.get(&key.to_string()));
        revision.cloned().unwrap_or_default()
    }

    pub fn pin(&self, id: &str) -> Option<&Pin> {
        self.manifest.as_ref()?.skills.get(self.labels.get(id)?)
    }

    pub fn store(&self) -> PathBuf {
        self.top.join(STORE)
    }

    /// The entry for a skill, without what only informs a reader.
    pub fn pin_for(id: &str, label: &str, skill: &SkillState, is_stored: bool) -> Pin {
        let with = |wanted| {
            let switches = skill.switches.iter().filter(move |(_, switch)| **switch == wanted);
            switches.map(|(agent, _)| agent.clone()).collect()
        };

        let pin = Pin {
            id: (id != label).then(|| id.to_owned()),
            folder: (skill.name != label).then(|| skill.name.clone()),
            stored: is_stored,
            off: with(Switch::Off),
            name_only: with(Switch::NameOnly),
            unlisted: with(Switch::Unlisted),
            at: skill.at.clone(),
            single_file: skill.is_single_file,
            files: skill.files.clone(),
            ..Pin::default()
        };
        pin.with_origin(skill.origin.as_ref())
    }

    /// Writes an entry that is no skill.
    pub fn put(manifest: &mut Manifest, key: &Key, value: Option<&Value>) {
        match (key, value.cloned()) {
            (Key::Set(name), Some(Value::Set(set))) => {
                let pinned = PinnedSet {
                    skills: set.skills,
                    always_on: set.always_on,
                    shelved: set.shelved,
                };
                manifest.sets.insert(name.clone(), pinned);
            }
            (Key::Set(name), _) => drop(manifest.sets.remove(name)),
            (Key::Note(name), Some(Value::Text(note))) => drop(manifest.notes.insert(name.clone(), note)),
            (Key::Note(name), _) => drop(manifest.notes.remove(name)),
            (Key::Plugin { agent, id }, value) => {
                let plugins = manifest.plugins.entry(agent.clone()).or_default();
                match value {
                    Some(Value::Text(source)) => plugins.insert(id.clone(), source),
                    _ => plugins.remove(id),
                };
                manifest.plugins.retain(|_, plugins| !plugins.is_empty());
            }
            (Key::Skill(_), _) => {}
        }
    }
}

/// The names of the skills that agents would find in the folder if it were a project.
fn project_skills(disk: &Disk, env: &Environment, top: &Path) -> impl Iterator<Item = String> {
    let project = env.in_project(top);
    let roots = AgentId::recorded().map(|agent| agent.rules().own_root(&project, Scope::Project));
    let roots = BTreeSet::from_iter(
        roots.filter(|root| project.is_in_project(top) && root.starts_with(top) && *root != top.join(STORE)),
    );
    let folders = roots.into_iter().flat_map(|root| disk.folders_in(&root));
    folders
        .filter(|folder| holds_a_skill(disk, folder))
        .map(|folder| paths::file_name(&folder))
}

fn state_of(label: &str, pin: &Pin) -> SkillState {
    let lists = [
        (&pin.name_only, Switch::NameOnly),
        (&pin.unlisted, Switch::Unlisted),
        (&pin.off, Switch::Off),
    ];
    let switches = (lists.into_iter()).flat_map(|(agents, switch)| agents.iter().map(move |id| (id.clone(), switch)));
    let mut at = pin.at.clone();
    // A single file is Markdown, so that a manifest cannot put any other kind into a root.
    at.retain(|location| !pin.single_file || state::name_at(location, true) != state::name_at(location, false));
    SkillState {
        name: pin.folder.as_deref().unwrap_or(label).to_owned(),
        is_single_file: pin.single_file,
        at,
        origin: pin.origin(),
        switches: switches.collect(),
        files: pin.files.clone(),
    }
}

/// Version 1 says which skills are shelved, and not which sets.
fn sets_of(manifest: &Manifest) -> impl Iterator<Item = (Key, Value)> + use<> {
    let mut sets = Sets::default();
    for (name, pinned) in &manifest.sets {
        let set = SkillSet {
            skills: pinned.skills.clone(),
            always_on: pinned.always_on,
            shelved: pinned.shelved,
            ..SkillSet::default()
        };
        sets.sets.insert(name.clone(), set);
    }
    if manifest.is_version_1() {
        let shelved = manifest.skills.iter().filter(|(_, pin)| pin.shelved);
        sets.shelve_those_of(&shelved.map(|(name, _)| name).collect());
    }
    sets.sets.into_iter().map(|(name, set)| {
        let state = SetState {
            skills: set.skills,
            always_on: set.always_on,
            shelved: set.shelved,
        };
        (Key::Set(name), Value::Set(state))
    })
}
