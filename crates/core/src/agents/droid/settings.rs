//! Droid's settings, and the plugins that they switch on.

use super::{AGENT, TABLE};
use crate::agents::kit::plugins::{ENABLED, Plugin};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings};
use crate::agents::kit::table::{self, Reach};
use crate::agents::kit::{Place, SwitchFiles};
use crate::base::language::msg;
use crate::base::pattern;
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;
use std::path::{Path, PathBuf};

const DISABLED: &str = "disabledSkills";

pub const ADMIN_FOLDER: Place = Place::At(platform::pick(
    "/etc/factory",
    "/Library/Application Support/Factory",
    r"C:\Program Files\Factory",
));

pub const FILES: SwitchFiles = SwitchFiles {
    keys: &[DISABLED],
    dialect: Dialect::Commented,
    key_of: |name| {
        (pattern!("[^a-z0-9]+")
            .replace_all(&name.to_lowercase(), "-")
            .trim_matches('-'))
        .to_owned()
    },
    user: |disk, env| deciding(disk, &AGENT.folder(env), DISABLED).path,
    project: Some(|disk, env| {
        let folders = Reach::UpToGitRoot.folders(disk, env).into_iter();
        Vec::from_iter(folders.map(|folder| deciding(disk, &folder.join(".factory"), DISABLED).path))
    }),
    admin: |disk, env| {
        let for_one_run = env
            .var("FACTORY_RUNTIME_SETTINGS_PATH")
            .map(|path| env.resolve(path, &env.project));
        [organisation_file(disk, env)].into_iter().chain(for_one_run).collect()
    },
};

fn read(disk: &Disk, file: &Path) -> Settings {
    Settings::read(disk, file, FILES.dialect).unwrap_or_else(|_| Settings::empty(file))
}

/// In each folder, a key in the local settings replaces the one that the team shares.
fn deciding(disk: &Disk, folder: &Path, key: &str) -> Settings {
    let local = read(disk, &folder.join("settings.local.json"));
    match local.value[key] {
        Value::Null => read(disk, &folder.join("settings.json")),
        _ => local,
    }
}

fn organisation_file(disk: &Disk, env: &Environment) -> PathBuf {
    let usual = ADMIN_FOLDER.path(env).join("settings.json");
    let moved = env
        .var("FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH")
        .filter(|_| !disk.exists(&usual));
    moved.map_or(usual, |path| env.resolve(path, &env.project))
}

/// The files that decide one key: the organisation's, the project's and the user's.
pub fn levels(disk: &Disk, env: &Environment, key: &str) -> [Settings; 3] {
    let top = table::git_root(disk, env).join(".factory");
    let user = deciding(disk, &AGENT.folder(env), key);
    let project = if top == disk.real(&AGENT.folder(env)) {
        Settings::default()
    } else {
        deciding(disk, &top, key)
    };
    [read(disk, &organisation_file(disk, env)), project, user]
}

/// Each plugin's id and folder, in the order in which Droid takes them.
fn installed(disk: &Disk, env: &Environment) -> Vec<(String, PathBuf)> {
    let top = AGENT.folder(env).join("plugins");
    let mut entries = Vec::new();
    let older = Settings::or_empty(disk, &top.join("installed_plugins.json")).value;
    for (id, list) in older["plugins"].as_object().into_iter().flatten() {
        entries.extend(
            list.as_array()
                .into_iter()
                .flatten()
                .map(|entry| (id.clone(), entry.clone())),
        );
    }
    let folder = disk.real(&top.join("installed_plugins"));
    for file in disk.list(&folder).unwrap_or_default().iter() {
        let record = Settings::or_empty(disk, &folder.join(&file.name)).value;
        entries.extend(
            record["pluginId"]
                .as_str()
                .map(|id| (id.to_owned(), record["entry"].clone())),
        );
    }
    let rank = |entry: &Value| {
        ["org", "project", "user"]
            .iter()
            .position(|scope| entry["scope"] == *scope)
    };
    let mut plugins: Vec<(String, PathBuf)> = Vec::new();
    for (id, _) in &entries {
        let own = entries.iter().filter(|(other, _)| other == id);
        let folder = own
            .min_by_key(|(_, entry)| rank(entry))
            .and_then(|(_, entry)| entry["installPath"].as_str());
        if let Some(folder) = folder.filter(|_| plugins.iter().all(|(known, _)| known != id)) {
            plugins.push((id.clone(), env.resolve(folder, &top)));
        }
    }
    plugins
}

/// A plugin ranks with the level that switches it on, which is an index into `levels`. Those that are off come last.
pub fn add_plugins(scan: &mut Scan, level: usize) {
    let Scan { disk, env, .. } = *scan;
    let plugins = installed(disk, env);
    if plugins.is_empty() {
        return;
    }
    let files = levels(disk, env, ENABLED);
    let strictness = levels(disk, env, "strictEnabledPlugins");
    let strict = (strictness.iter().zip(1..))
        .find_map(|(file, count)| Some((file.value["strictEnabledPlugins"].as_bool()?, count)));
    let heeded = &files[..strict.filter(|(is_strict, _)| *is_strict).map_or(3, |(_, count)| count)];
    for (id, folder) in plugins {
        let naming = heeded.iter().position(|file| file.value[ENABLED][&id].is_boolean());
        let file = &files[naming.unwrap_or(heeded.len() - 1)];
        let plugin = Plugin::stated(&id, file.value[ENABLED][&id] == true, file);
        if naming.filter(|_| plugin.is_on).unwrap_or(2) == level {
            let scope = if level == 1 { Scope::Project } else { Scope::User };
            let root = Root::new(folder.join("skills"), RootKind::Plugin, scope).labelled(&id);
            scan.plugin(&plugin, |scan| _ = TABLE.add(&AGENT, scan, root));
        }
    }
}

/// Without a file of the administrator's, an organisation's settings come from its account.
pub fn doubt_for_an_account(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let cached = ["cache/org-managed-settings.json", "org-managed-settings.cache.json"];
    let has_one = cached.iter().any(|name| disk.exists(&AGENT.folder(env).join(name)))
        || env.var("FACTORY_ORG_MANAGED_SETTINGS_URL").is_some();
    if has_one && !disk.exists(&organisation_file(disk, env)) {
        scan.doubt(|_, _| true, msg!("an organisation's account may switch it off"));
    }
}
