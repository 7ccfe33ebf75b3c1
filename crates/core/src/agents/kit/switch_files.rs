//! Settings that have a list of the names that are off. The lists of all files add up.

use super::edits::{self, SettingsEdits};

use super::scan::Scan;
use super::settings::{Dialect, strings};
use super::{Agent, Renaming};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::reason::Code;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{Scope, Skill, Status};
use crate::os::environment::Environment;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct SwitchFiles {
    /// Where the list is in a file.
    pub keys: &'static [&'static str],
    pub dialect: Dialect,
    /// Two names are the same where this gives the same.
    pub key_of: fn(&str) -> String,
    pub user: fn(&Disk, &Environment) -> PathBuf,
    /// Those that count in this project, the one to write to first. `None` if projects have no say.
    pub project: Option<fn(&Disk, &Environment) -> Vec<PathBuf>>,
    /// The administrator's.
    pub admin: fn(&Disk, &Environment) -> Vec<PathBuf>,
}

impl SwitchFiles {
    /// Those that are the user's to change.
    fn own(&self, disk: &Disk, env: &Environment) -> Vec<PathBuf> {
        let mut files = self.project.map_or(Vec::new(), |files| files(disk, env));
        files.push((self.user)(disk, env));
        files
    }

    pub(super) fn apply(&self, scan: &mut Scan) {
        let mut off = HashMap::new();
        for path in [(self.admin)(scan.disk, scan.env), self.own(scan.disk, scan.env)].concat() {
            let file = scan.settings(&path, self.dialect);
            for name in strings(self.keys.iter().fold(&file.value, |value, key| &value[key])) {
                off.entry((self.key_of)(name))
                    .or_insert_with(|| file.reason_at(Code::SwitchedOff, name));
            }
        }
        let loaded = scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded());
        for skill in loaded.filter(|_| !off.is_empty()) {
            if let Some(reason) = off.get(&(self.key_of)(&skill.name)) {
                skill.judge(Status::Disabled, reason.clone());
            }
        }
    }

    pub(super) fn off(&self, agent: &Agent, edits: &mut SettingsEdits, skill: &Skill, scope: Scope) -> Result<()> {
        let file = match scope {
            Scope::User => Some((self.user)(&edits.plan.disk, edits.env)),
            Scope::Project => (self.project).and_then(|all| all(&edits.plan.disk, edits.env).into_iter().next()),
        };
        let file = file.ok_or_else(|| agent.cannot(msg!("switch a skill off for one project")))?;
        edits.edit(&file, self.dialect, |root| edits::add(root, self.keys, &skill.name))
    }

    pub(super) fn on(&self, edits: &mut SettingsEdits, file: &Path, skill: &Skill) -> Result<()> {
        let name = (self.key_of)(&skill.name);
        edits.edit(file, self.dialect, |root| {
            edits::remove(root, self.keys, |known| (self.key_of)(known) == name)
        })
    }

    pub(super) fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let Some((old, new)) = renaming.names else {
            return Ok(());
        };
        let renamed = |name: &str| ((self.key_of)(name) == (self.key_of)(old)).then(|| new.to_owned());
        edits::editing(plan, |edits| {
            for file in self.own(&edits.plan.disk, edits.env) {
                edits.edit_if_usable(&file, self.dialect, |root| {
                    edits::rename_entries(root, self.keys, renaming, renamed);
                })?;
            }
            Ok(())
        })
    }
}
