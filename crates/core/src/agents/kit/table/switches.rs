//! How a table's agent switches a skill off.

use super::Table;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::agents::kit::{Agent, Renaming};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::frontmatter::edit::{self, New};
use crate::model::{Scope, Skill, Status};
use crate::os::environment::Environment;
use serde_json::Value;
use std::collections::HashMap;
use std::path::PathBuf;

pub enum Switches {
    None,
    /// This key of the skill's own frontmatter is set to true.
    InSkill(&'static str),
    InSettings(SwitchFiles),
}

pub struct SwitchFiles {
    pub form: Form,
    pub dialect: Dialect,
    pub user: fn(&Environment) -> PathBuf,
    /// Those that count in this project, the one to write to first. `None` if projects have no say.
    pub project: Option<fn(&Disk, &Environment) -> Vec<PathBuf>>,
    pub admin: Option<fn(&Environment) -> PathBuf>,
}

pub enum Form {
    /// The list at these keys holds names, in any letter case. The lists of all files add up.
    List(&'static [&'static str]),
    /// The object at these keys has an entry for a name, with `enabled: false`.
    Entries(&'static [&'static str]),
}

impl Form {
    fn key(&self, name: &str) -> String {
        match self {
            Form::List(_) => name.to_lowercase(),
            Form::Entries(_) => name.to_owned(),
        }
    }

    fn names_off<'a>(&self, file: &'a Settings) -> Vec<&'a str> {
        let at = |keys: &[&str]| keys.iter().fold(&file.value, |value: &'a Value, key| &value[key]);
        match self {
            Form::List(keys) => strings(at(keys)),
            Form::Entries(keys) => {
                let entries = at(keys).as_object().into_iter().flatten();
                entries
                    .filter(|(_, entry)| entry["enabled"] == false)
                    .map(|(name, _)| &**name)
                    .collect()
            }
        }
    }

    fn set(&self, root: &mut edits::Object, name: &str, on: bool) -> Option<()> {
        match self {
            Form::List(keys) if on => edits::remove(root, keys, |known| self.key(known) == self.key(name)),
            Form::List(keys) => edits::add(root, keys, name),
            Form::Entries(keys) => edits::set(
                root,
                &[keys, &[name][..]].concat(),
                "enabled",
                (!on).then(|| false.into()),
            ),
        }
    }
}

impl SwitchFiles {
    /// Those that are the user's to change.
    fn own(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        let mut files = self.project.map_or(Vec::new(), |files| files(disk, env));
        files.push((self.user)(env));
        files
    }

    /// Every file that counts, strongest first.
    pub fn all(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        let admin = self.admin.map(|folder| folder(env).join("settings.json"));
        admin.into_iter().chain(self.own(disk, env)).collect()
    }
}

impl Switches {
    fn files(&self) -> Option<&SwitchFiles> {
        match self {
            Switches::InSettings(files) => Some(files),
            _ => None,
        }
    }

    pub(super) fn admin_folder(&self, env: &Environment) -> Option<PathBuf> {
        Some(self.files()?.admin?(env))
    }

    pub(super) fn is_per_project(&self) -> bool {
        self.files().is_some_and(|files| files.project.is_some())
    }

    pub(super) fn apply(&self, scan: &mut Scan) {
        let Some(files) = self.files() else { return };
        let mut off = HashMap::new();
        for path in files.all(scan.disk, scan.env) {
            let file = scan.settings(&path, files.dialect);
            for name in files.form.names_off(&file) {
                off.entry(files.form.key(name))
                    .or_insert_with(|| file.reason_at(Code::SwitchedOff, name));
            }
        }
        for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
            if let Some(reason) = off.get(&files.form.key(&skill.name)) {
                skill.judge(Status::Disabled, reason.clone());
            }
        }
    }

    pub(super) fn off(&self, agent: &Table, edits: &mut SettingsEdits, skill: &Skill, scope: Scope) -> Result<()> {
        let env = edits.env;
        let not_for_one_project = || agent.cannot(msg!("switch a skill off for one project"));
        match (self, scope) {
            (Switches::None, _) => Err(agent.cannot(msg!("switch a skill off"))),
            (Switches::InSkill(key), Scope::User) => {
                let agent = crate::base::language::Phrase::fixed(agent.info.name);
                edits
                    .plan
                    .note(msg!("{agent} keeps this switch in the skill's own file.", agent));
                set_in_skill(edits.plan, skill, key, New::Bool(true))
            }
            (Switches::InSkill(_), Scope::Project) => Err(not_for_one_project()),
            (Switches::InSettings(files), _) => {
                let file = match scope {
                    Scope::User => Some((files.user)(env)),
                    Scope::Project => files
                        .project
                        .and_then(|all| all(&edits.plan.disk, env).into_iter().next()),
                };
                let file = file.ok_or_else(not_for_one_project)?;
                edits.edit(&file, files.dialect, |root| files.form.set(root, &skill.name, false))
            }
        }
    }

    pub(super) fn on(
        &self,
        agent: &Table,
        edits: &mut SettingsEdits,
        skill: &Skill,
        scope: Option<Scope>,
    ) -> Result<()> {
        let env = edits.env;
        let Some(Reason {
            code: Code::SwitchedOff,
            path: Some(file),
            detail: Some(entry),
            ..
        }) = &skill.reason
        else {
            return Err(agent.cannot(msg!("switch this skill on by itself")));
        };
        if scope == Some(Scope::Project) && !env.is_in_project(file) {
            return Err(agent.cannot(msg!("switch on for one project a skill that is off for the user")));
        }
        match self.files().filter(|_| *file != skill.path) {
            Some(files) => edits.edit(file, files.dialect, |root| files.form.set(root, &skill.name, true)),
            None => set_in_skill(edits.plan, skill, entry, New::Nothing),
        }
    }

    pub(super) fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let (Some(files), Some((old, new))) = (self.files(), renaming.names) else {
            return Ok(());
        };
        let renamed = |name: &str| (files.form.key(name) == files.form.key(old)).then(|| new.to_owned());
        edits::editing(plan, |edits| {
            for file in files.own(&edits.plan.disk, edits.env) {
                edits.edit_if_usable(&file, files.dialect, |root| match files.form {
                    Form::List(keys) => edits::rename_entries(root, keys, renaming, renamed),
                    Form::Entries(keys) => edits::rename_key(root, keys, renaming),
                })?;
            }
            Ok(())
        })
    }
}

fn set_in_skill(plan: &mut Planner, skill: &Skill, key: &str, new: New) -> Result<()> {
    let before = plan.read(&skill.real)?;
    let after = edit::in_skill(&before, key, new).map_err(|reason| Error::Uneditable {
        path: skill.real.clone(),
        reason,
    })?;
    plan.replace(&skill.real, Some(before), after)
}
