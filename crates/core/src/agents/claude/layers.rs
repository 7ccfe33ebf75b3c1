//! Claude Code's settings files, from the administrator's down to the user's. They merge key by key.

use super::{OVERRIDES, base, personal_file};
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::reason::Code;
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Layers {
    /// Those that count, strongest first.
    pub files: Vec<Settings>,
    managed: PathBuf,
}

impl Layers {
    pub fn load(scan: &mut Scan) -> Self {
        let managed = managed_folder(scan.env);
        let mut paths = managed_files(scan.disk, &managed);
        paths.extend(own_files(scan.disk, scan.env));
        let files = paths.iter().filter_map(|path| usable(scan, path)).collect();
        Self { files, managed }
    }

    pub fn managed(&self) -> impl Iterator<Item = &Settings> {
        self.files.iter().filter(|file| file.path.starts_with(&self.managed))
    }

    pub fn get(&self, keys: &[&str]) -> Option<(&Settings, &Value)> {
        self.files
            .iter()
            .map(|file| (file, keys.iter().fold(&file.value, |value, key| &value[key])))
            .find(|(_, value)| !value.is_null())
    }

    /// The settings' `env` beats the environment.
    pub fn variable<'a>(&'a self, env: &'a Environment, name: &str) -> Option<&'a str> {
        let stated = self.get(&["env", name]).and_then(|(_, value)| value.as_str());
        stated.or_else(|| env.var(name))
    }
}

pub fn managed_folder(env: &Environment) -> PathBuf {
    env.system_path(platform::pick(
        "/etc/claude-code",
        "/Library/Application Support/ClaudeCode",
        r"C:\Program Files\ClaudeCode",
    ))
}

/// Strongest first: of the parts, the last by name.
fn managed_files(disk: &Disk, managed: &Path) -> Vec<PathBuf> {
    let parts = managed.join("managed-settings.d");
    let entries = disk.list(&disk.real(&parts)).unwrap_or_default();
    let names = entries.iter().rev().filter_map(|entry| entry.name.to_str());
    names
        .filter(|name| name.ends_with(".json") && !name.starts_with('.'))
        .map(|name| parts.join(name))
        .chain([managed.join("managed-settings.json")])
        .collect()
}

/// The files that are the user's to change, strongest first.
pub fn own_files(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(repository_file(disk, env));
    files.push(personal_file(env, Scope::Project));
    files.push(base(env, Scope::Project).join("settings.json"));
    files.push(personal_file(env, Scope::User));
    files.dedup();
    files
}

/// The local settings at the top of a repository count in all its subfolders and worktrees, unless it is the home.
pub fn repository_file(disk: &Disk, env: &Environment) -> Option<PathBuf> {
    let top = env
        .project
        .ancestors()
        .find(|folder| disk.exists(&folder.join(".git")))?;
    let top = scan::main_checkout(disk, top).unwrap_or_else(|| top.to_owned());
    (top != disk.real(&env.home)).then(|| top.join(".claude").join("settings.local.json"))
}

/// One override that Claude Code does not know voids the whole file.
fn usable(scan: &mut Scan, path: &Path) -> Option<Settings> {
    let file = scan.settings(path, Dialect::Strict);
    let is_known = |value: &Value| matches!(value.as_str(), Some("on" | "off" | "name-only" | "user-invocable-only"));
    let bad = match &file.value[OVERRIDES] {
        Value::Null => None,
        Value::Object(overrides) => overrides
            .iter()
            .find(|(_, value)| !is_known(value))
            .map(|(key, _)| key.as_str()),
        _ => Some(OVERRIDES),
    };
    let Some(key) = bad else { return Some(file) };
    scan.view.problems.push(file.reason_at(Code::SettingsVoided, key));
    None
}
