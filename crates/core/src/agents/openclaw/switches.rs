//! OpenClaw's switches: an entry under a skill's key, and lists of the only names that are allowed.

use super::config::Config;
use super::roots::{self, Persona};
use super::{AGENT, requirements};
use crate::agents::kit::Renaming;
use crate::agents::kit::edits::{self, Object, SettingsEdits};
use crate::agents::kit::settings::Dialect;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::reason::Code;
use crate::edit::Planner;
use crate::model::{Scope, Skill, View};
use serde_json::Value;

/// The list in force, if there is one, with where it is in the settings.
pub fn allow_list<'a>(config: &'a Config, persona: &Persona<'a>) -> Option<(Vec<String>, &'a Value)> {
    let own = (persona.keys.clone(), &persona.entry["skills"]);
    let default = (
        vec!["agents".into(), "defaults".into()],
        &config.value["agents"]["defaults"]["skills"],
    );
    let (mut keys, list) = [own, default].into_iter().find(|(_, list)| list.is_array())?;
    keys.push("skills".into());
    Some((keys, list))
}

/// A number among the keys may stand for a place in a list.
fn list_at<'o>(root: &'o mut Object, keys: &[&str]) -> Option<&'o mut Vec<Value>> {
    let (first, rest) = keys.split_first()?;
    let inner = |value: &'o mut Value, key: &&str| match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        other => other.get_mut(*key),
    };
    rest.iter().try_fold(root.get_mut(*first)?, inner)?.as_array_mut()
}

fn read(edits: &SettingsEdits, scope: Option<Scope>) -> Result<Config> {
    match scope {
        Some(Scope::Project) => Err(AGENT.cannot(msg!("switch a skill off for one project"))),
        _ => Ok(Config::read(&edits.plan.disk, edits.env)),
    }
}

fn set_enabled(edits: &mut SettingsEdits, config: &Config, skill: &Skill, on: bool) -> Result<()> {
    let disk = &edits.plan.disk;
    let key = requirements::key_of(disk, skill, &requirements::metadata(disk, skill));
    let keys = ["skills", "entries", &key];
    let (file, keys) = config.place_of(&keys);
    edits.edit(&file, Dialect::Loose, |root| {
        let is_written_here =
            edits::object_at(root, keys).is_some_and(|entry| entry.get("enabled") == Some(&false.into()));
        // A key beside an include beats what is included.
        edits::set(root, keys, "enabled", (!on || !is_written_here).then(|| on.into()))
    })
}

pub fn off(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    set_enabled(edits, &read(edits, scope)?, skill, false)
}

pub fn on(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let config = read(edits, scope)?;
    let by_itself = || AGENT.cannot(msg!("switch this skill on by itself"));
    if skill.has_code(Code::SwitchedOff) {
        return set_enabled(edits, &config, skill, true);
    }
    let persona = roots::persona(&config, &edits.plan.disk, edits.env);
    let (keys, _) = allow_list(&config, &persona)
        .filter(|_| skill.has_code(Code::NotAllowed))
        .ok_or_else(by_itself)?;
    let keys = Vec::from_iter(keys.iter().map(String::as_str));
    let (file, keys) = Some(config.place_of(&keys))
        .filter(|(_, keys)| !keys.is_empty())
        .ok_or_else(by_itself)?;
    edits.edit(&file, Dialect::Loose, |root| match list_at(root, keys) {
        Some(list) => {
            list.push(skill.name.as_str().into());
            Some(())
        }
        None => edits::add(root, keys, &skill.name),
    })
}

/// An entry under a key of the skill's own stays where it is.
pub fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let Some((old, new)) = renaming.names else {
        return Ok(());
    };
    let config = Config::read(&plan.disk, plan.env);
    let holders = roots::personas(&config, plan.env)
        .into_iter()
        .map(|persona| persona.keys);
    let holders = Vec::from_iter(holders.chain([vec!["agents".into(), "defaults".into()]]));
    edits::editing(plan, |edits| {
        let (file, keys) = config.place_of(&["skills", "entries"]);
        edits.edit_if_usable(&file, Dialect::Loose, |root| edits::rename_key(root, keys, renaming))?;
        for holder in &holders {
            let keys = Vec::from_iter(holder.iter().map(String::as_str).chain(["skills"]));
            let (file, keys) = config.place_of(&keys);
            edits.edit_if_usable(&file, Dialect::Loose, |root| {
                if let Some(list) = list_at(root, keys) {
                    edits::rename_in(list, renaming, |name| (name.trim() == old).then(|| new.to_owned()));
                }
            })?;
        }
        Ok(())
    })
}
