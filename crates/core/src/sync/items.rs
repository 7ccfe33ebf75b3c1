//! The entries that are no skills: sets, notes on skills, and the list of plugins.

use super::bases::Bases;
use super::here::{self, Here};
use super::merge::{self, Renames};
use super::state::{Key, SetState, Value};
use super::status::Remarks;
use super::there::There;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::secrets;
use crate::model::{AgentId, RootKind, Scope};
use crate::sets::Membership;
use crate::store::sets::{Sets, SkillSet};
use crate::survey::Survey;
use std::collections::{BTreeMap, BTreeSet};

pub struct Item {
    pub key: Key,
    pub base: Option<Value>,
    pub here: Option<Value>,
    pub there: Option<Value>,
    /// What both sides should have.
    pub merged: Option<Value>,
    /// For a set, the members that it has here by a folder or a source.
    pub by_rule: BTreeSet<String>,
}

type Side = BTreeMap<Key, Value>;

pub(super) fn compare(
    survey: &Survey,
    facts: &Here,
    there: &There,
    bases: &Bases,
    renames: &Renames,
    remarks: &mut Remarks,
) -> Result<Vec<Item>> {
    let is_an_item = |key: &&Key| !matches!(key, Key::Skill(_));
    let base_of = |key: &Key| {
        Some((
            key.clone(),
            bases.base(key, &there.revision(key), there.values.get(key))?.clone(),
        ))
    };
    let mut base = Side::from_iter(bases.keys().filter(is_an_item).filter_map(base_of));
    let theirs = there.values.iter().filter(|(key, _)| is_an_item(key));
    let theirs = Side::from_iter(theirs.map(|(key, value)| (key.clone(), value.clone())));
    let sets = Sets::on(&survey.disk, &survey.env)?;
    if facts.has_vanished(&Sets::file(&survey.env)) {
        base.retain(|key, _| matches!(key, Key::Plugin { .. }));
    }

    let mut here = plugins(survey, &base);
    let mut by_rule = BTreeMap::new();
    let has_rules = |set: &SkillSet| !set.folders.is_empty() || !set.origins.is_empty();
    let membership = (sets.sets.values().any(has_rules))
        .then(|| Membership::new(survey))
        .transpose()?;
    for (name, set) in &sets.sets {
        let rules = SkillSet {
            skills: BTreeSet::new(),
            ..set.clone()
        };
        let covered = BTreeSet::from_iter(membership.iter().flat_map(|membership| membership.names([&rules])));
        let state = SetState {
            skills: &set.skills | &covered,
            always_on: set.always_on,
            shelved: set.shelved,
        };
        here.insert(Key::Set(name.clone()), Value::Set(state));
        by_rule.insert(Key::Set(name.clone()), covered);
    }
    let mut private_notes = BTreeSet::new();
    for (name, note) in &sets.notes {
        let (key, value) = (Key::Note(name.clone()), Value::Text(note.clone()));
        if !secrets::find(note).is_empty() && theirs.get(&key) != Some(&value) {
            remarks.add(
                name,
                msg!("Its note looks like it holds a key or token, and stays on this machine."),
            );
            private_notes.insert(key.clone());
        }
        here.insert(key, value);
    }

    let renamed = [&base, &here, &theirs].map(|side| with_renames(side, renames));
    let keys = [&base, &here, &theirs]
        .into_iter()
        .chain(&renamed)
        .flat_map(|side| side.keys());
    let item = |key: &Key| Item {
        key: key.clone(),
        base: base.get(key).cloned(),
        here: here.get(key).cloned(),
        there: theirs.get(key).cloned(),
        merged: merge::item(renamed[0].get(key), renamed[1].get(key), renamed[2].get(key)),
        by_rule: by_rule.get(key).cloned().unwrap_or_default(),
    };
    let is_private = |key: &Key| {
        let follows = |(old, new): (&String, &String)| {
            *key == Key::Note(new.clone()) && private_notes.contains(&Key::Note(old.clone()))
        };
        private_notes.contains(key) || renames.iter().any(follows)
    };
    Ok(BTreeSet::from_iter(keys)
        .into_iter()
        .filter(|key| !is_private(key))
        .map(item)
        .collect())
}

/// What one machine has done to a skill under its old name holds for the new one.
fn with_renames(side: &Side, renames: &Renames) -> Side {
    let now = |name: &String| renames.get(name).unwrap_or(name).clone();
    let follow = |(key, value): (&Key, &Value)| match (key, value) {
        (Key::Note(name), _) if !side.contains_key(&Key::Note(now(name))) => (Key::Note(now(name)), value.clone()),
        (_, Value::Set(set)) => {
            let skills = set.skills.iter().map(now).collect();
            (key.clone(), Value::Set(SetState { skills, ..*set }))
        }
        _ => (key.clone(), value.clone()),
    };
    side.iter().map(follow).collect()
}

/// Those that bring skills. An agent that cannot tell keeps those of the base.
fn plugins(survey: &Survey, base: &Side) -> Side {
    let Survey { disk, env, views, .. } = survey;
    let can_tell = |agent: AgentId| {
        survey
            .view(agent)
            .is_ok_and(|view| agent.rules().is_installed(disk, env) && !here::has_unreadable_settings(view))
    };
    let mut plugins = base.clone();
    plugins.retain(|key, _| matches!(key, Key::Plugin { agent, .. } if !agent.parse().is_ok_and(can_tell)));
    for view in views.iter().filter(|view| can_tell(view.agent)) {
        for root in BTreeSet::from_iter(view.skills.iter().map(|skill| skill.root)) {
            let root = &view.roots[root];
            if let Some(id) = &root.label
                && root.scope == Scope::User
                && (root.kind == RootKind::Package || view.plugins.contains_key(id))
                && !std::path::Path::new(id).is_absolute()
            {
                let key = Key::Plugin {
                    agent: view.agent.id().to_owned(),
                    id: crate::sources::source::without_secrets(id),
                };
                // Two machines may have one plugin from two sources, and neither is a change.
                let source = || (view.agent.rules().plugins.source)(disk, env, root).unwrap_or_default();
                let source = base
                    .get(&key)
                    .cloned()
                    .unwrap_or_else(|| Value::Text(crate::sources::source::without_secrets(&source())));
                plugins.insert(key, source);
            }
        }
    }
    plugins
}

impl Item {
    /// We install no plugins.
    pub fn has_to_take(&self) -> bool {
        self.merged != self.here && !matches!(self.key, Key::Plugin { .. })
    }
}
