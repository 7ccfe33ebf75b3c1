//! Switching a skill, which for them is a permission rule.

use super::Family;
use crate::agents::kit::Renaming;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::frontmatter::{self, fence};
use crate::model::{Scope, Skill};
use crate::os::environment::Environment;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const PERMISSIONS: [&str; 2] = ["permission", "skill"];

fn rule_for<'a>(holder: &'a Value, name: &str) -> &'a Value {
    &holder[PERMISSIONS[0]][PERMISSIONS[1]][name]
}

/// OpenCode 2's list of rules, which beats the older form. Version 1 does not start with one, so we never add it.
const LIST: &str = "permissions";

fn is_for(rule: &Value, name: &str) -> bool {
    rule["action"] == "skill" && rule["resource"] == name
}

fn is_named_in(holder: &Value, name: &str) -> bool {
    rule_for(holder, name).is_string()
        || holder[LIST]
            .as_array()
            .is_some_and(|rules| rules.iter().any(|rule| is_for(rule, name)))
}

impl Family {
    pub fn deny(&self, edits: &mut SettingsEdits, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let file = self.writable_file(edits, scope.unwrap_or(Scope::User));
        self.permit(edits, &file, &skill.name, "deny")
    }

    pub fn allow(&self, edits: &mut SettingsEdits, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        let Some(Reason {
            code: Code::Denied,
            path: Some(file),
            detail,
            ..
        }) = &skill.reason
        else {
            return Err(self.agent.cannot(msg!("switch this skill on by itself")));
        };
        let settings = Settings::read(&edits.plan.disk, file, Dialect::Commented).unwrap_or_default();
        let denies_too = |holder: &Value| rule_for(holder, &skill.name) == "deny";
        let by_an_agent = settings.value["agent"]
            .as_object()
            .is_some_and(|all| all.values().any(denies_too));
        if by_an_agent && !denies_too(&settings.value) {
            let what = msg!("switch on a skill that is denied to one of its own agents; change that rule by hand");
            return Err(self.agent.cannot(what));
        }
        if scope == Some(Scope::Project) && file.starts_with(self.agent.folder(edits.env)) {
            return self.permit(edits, &self.writable_file(edits, Scope::Project), &skill.name, "allow");
        }
        if detail.as_ref() != Some(&skill.name) {
            return self.permit(edits, file, &skill.name, "allow");
        }
        let earlier = edits.earlier_word(file, &[PERMISSIONS[0], PERMISSIONS[1], &skill.name], "deny");
        edits.edit(file, Dialect::Commented, |root| {
            if let Some(rules) = edits::list_at(root, &[LIST]) {
                rules.retain(|rule| !is_for(rule, &skill.name) || rule["effect"] != "deny");
            }
            edits::set(root, &PERMISSIONS, &skill.name, earlier.map(Into::into))
        })
    }

    /// The real files of those skills that have a rule of their own in the project's settings.
    pub fn named_here(&self, disk: &Disk, env: &Environment, skills: &[&Skill]) -> Vec<PathBuf> {
        let files: Vec<_> = (self.config_files)(disk, env)
            .iter()
            .filter(|file| env.is_in_project(file))
            .flat_map(|file| Settings::read(disk, file, Dialect::Commented))
            .collect();
        let is_named = |skill: &&&Skill| files.iter().any(|file| is_named_in(&file.value, &skill.name));
        skills.iter().filter(is_named).map(|skill| skill.real.clone()).collect()
    }

    pub fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        let Some((old, _)) = renaming.names else { return Ok(()) };
        let env = plan.env;
        for (folder, _) in (self.own_folders)(&plan.disk, env) {
            for file in markdown_agents_naming(&plan.disk, &folder, old) {
                plan.warn(msg!(
                    "{path} has a permission for {old}. Change it there by hand.",
                    old,
                    path = env.show(&file)
                ));
            }
        }
        edits::editing(plan, |edits| {
            for file in (self.config_files)(&edits.plan.disk, env) {
                edits.edit_if_usable(&file, Dialect::Commented, |root| {
                    edits::rename_key(root, &PERMISSIONS, renaming);
                    rename_in_list(root, renaming);
                    let agents = edits::object_at(root, &["agent"])
                        .into_iter()
                        .flat_map(|agents| agents.values_mut());
                    for agent in agents.filter_map(Value::as_object_mut) {
                        edits::rename_key(agent, &PERMISSIONS, renaming);
                    }
                })?;
            }
            Ok(())
        })
    }

    /// Each beats the one before it. `own_folder` is the name of the agent's folder in a project.
    pub fn project_settings(&self, disk: &Disk, env: &Environment, own_folder: &str) -> Vec<PathBuf> {
        let folders = [env.project.clone(), env.project.join(own_folder)];
        folders
            .iter()
            .flat_map(|folder| self.files_from_the_strongest(disk, folder))
            .collect()
    }

    /// The strongest that exists, or else the plainest, and then those that would beat it.
    fn files_from_the_strongest(&self, disk: &Disk, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.config_names.iter().map(|name| folder.join(name)));
        files.split_off(files.iter().rposition(|file| disk.exists(file)).unwrap_or(0))
    }

    fn writable_file(&self, edits: &SettingsEdits, scope: Scope) -> PathBuf {
        let folder = match (scope, &edits.plan.project_settings) {
            (Scope::User, _) => self.agent.folder(edits.env),
            (Scope::Project, Some(chosen)) => return chosen.clone(),
            (Scope::Project, None) => edits.env.project.clone(),
        };
        self.files_from_the_strongest(&edits.plan.disk, &folder).remove(0)
    }

    /// Puts a rule for one name last, where it beats the others.
    fn permit(&self, edits: &mut SettingsEdits, file: &Path, name: &str, action: &str) -> Result<()> {
        if name.contains(['*', '?']) {
            return Err(self.agent.cannot(msg!(
                "switch a skill whose name has * or ?, which it reads as a pattern; rename the skill first"
            )));
        }
        edits.edit(file, Dialect::Commented, |root| {
            if let Some(rules) = edits::list_at(root, &[LIST]) {
                rules.retain(|rule| !is_for(rule, name));
                rules.push(json!({ "action": "skill", "resource": name, "effect": action }));
                return Some(());
            }
            let mut rules = root;
            for key in PERMISSIONS {
                let slot = rules.entry(key).or_insert_with(|| json!({}));
                // A single word stands for the rule `*`.
                if slot.is_string() {
                    *slot = json!({ "*": slot.take() });
                }
                rules = slot.as_object_mut()?;
            }
            rules.shift_remove(name);
            rules.insert(name.to_owned(), action.into());
            Some(())
        })
    }
}

fn rename_in_list(root: &mut edits::Object, renaming: &Renaming) {
    let (Some((old, new)), Some(rules)) = (renaming.names, edits::list_at(root, &[LIST])) else {
        return;
    };
    for rule in std::mem::take(rules) {
        let renamed = is_for(&rule, old).then(|| {
            let mut renamed = rule.clone();
            renamed["resource"] = new.into();
            renamed
        });
        rules.extend((renamed.is_none() || renaming.name_shared).then_some(rule));
        rules.extend(renamed);
    }
}

/// The agents that a user has written as Markdown files, and whose frontmatter has a rule for this skill.
fn markdown_agents_naming(disk: &Disk, folder: &Path, name: &str) -> Vec<PathBuf> {
    let has_rule = |file: &PathBuf| {
        let text = disk.read_text(file).unwrap_or_default();
        let fields = fence::LOOSE
            .find(&text)
            .and_then(|block| frontmatter::parse(&text, block.yaml));
        fields.is_ok_and(|yaml| !rule_for(&yaml.root.to_json(), name).is_null())
    };
    let folders = ["agent", "agents"].map(|name| disk.real(&folder.join(name)));
    let files = folders
        .iter()
        .flat_map(|folder| disk.walk(folder, &[]).flatten())
        .map(|walked| walked.path);
    files
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .filter(has_rule)
        .collect()
}
