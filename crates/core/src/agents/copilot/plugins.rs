//! Copilot CLI's plugins. Their skills keep their own names, and a marketplace's entry has no say in which there are.

use super::{AGENT, COMMANDS, SKILLS};
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::plugins::{self, Catalogues, ENABLED, Plugin, declared};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::base::error::Result;
use crate::base::paths;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use serde_json::Value;
use std::path::{Path, PathBuf};

const INSTALLED: &str = "installedPlugins";
const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];
const CATALOGUES: [&str; 4] = [
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];

/// What Copilot CLI keeps for itself, as against the user's settings.
fn state_file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("config.json")
}

/// One that came from no marketplace goes by its bare name.
fn id_of(install: &Value) -> Option<String> {
    let name = install["name"].as_str()?;
    Some(match install["marketplace"].as_str().unwrap_or_default() {
        "" => name.to_owned(),
        marketplace => format!("{name}@{marketplace}"),
    })
}

pub fn load(scan: &mut Scan, user: &Settings) {
    let disk = scan.disk;
    let env = scan.env;
    let state = Settings::read(disk, &state_file(env), Dialect::Commented).unwrap_or_default();
    let project = of_trusted_project(scan, &state);
    let layers = [&project, user];
    let stated = |id: &str| {
        let on_in = |file: &&Settings| Some(Plugin::stated(id, file.value[ENABLED][id].as_bool()?, file));
        layers.iter().find_map(on_in)
    };
    for install in state.value[INSTALLED].as_array().into_iter().flatten() {
        let Some(id) = id_of(install) else { continue };
        let plugin = stated(&id).unwrap_or_else(|| Plugin::stated(&id, install["enabled"] != false, &state));
        add(scan, &plugin, install["cache_path"].as_str().map(Path::new));
    }
    // A marketplace that is a local folder serves its plugins from there, with no record of an install.
    let mut catalogues = Catalogues::at(&CATALOGUES);
    let named = layers.iter().filter_map(|file| file.value[ENABLED].as_object());
    for plugin in named.flat_map(|list| list.keys()).filter_map(|id| stated(id)) {
        let mut sources = layers
            .iter()
            .map(|file| &file.value["extraKnownMarketplaces"][plugin.marketplace()]["source"]);
        let top = sources
            .find(|source| source["source"] == "directory")
            .and_then(|source| source["path"].as_str());
        if let Some(top) = top.filter(|_| !scan.view.plugins.contains_key(&plugin.id)) {
            let entry = catalogues.entry(disk, &env.resolve(top, &env.project), plugin.name());
            add(scan, &plugin, entry.and_then(|entry| entry.folder).as_deref());
        }
    }
}

fn of_trusted_project(scan: &mut Scan, state: &Settings) -> Settings {
    let project = &scan.env.project;
    let is_trusted = scan.env.var("COPILOT_ALLOW_ALL") == Some("true")
        || strings(&state.value["trustedFolders"])
            .iter()
            .any(|folder| project.starts_with(folder));
    let top = scan
        .up_to_git_root()
        .pop()
        .filter(|top| scan.disk.exists(&top.join(".git")));
    let file = paths::tidy(&top.as_ref().unwrap_or(project).join(".github/copilot/settings.json"));
    if is_trusted && scan.env.trusted != Some(false) {
        scan.settings(&file, Dialect::Commented)
    } else {
        Settings::empty(&file)
    }
}

fn add(scan: &mut Scan, plugin: &Plugin, folder: Option<&Path>) {
    let disk = scan.disk;
    let Some(folder) = folder.filter(|folder| disk.is_folder(folder)) else {
        return scan.missing_plugin(plugin);
    };
    let manifest = plugins::first_present(disk, folder, &MANIFESTS).value;
    let is_one_skill = !disk.is_folder(&folder.join("skills")) && disk.is_file(&folder.join("SKILL.md"));
    let usual_skills = if is_one_skill { "." } else { "skills" };
    scan.plugin(plugin, |scan| {
        for (key, usual, walk) in [("skills", usual_skills, &SKILLS), ("commands", "commands", &COMMANDS)] {
            let stated = declared(&manifest[key]);
            for path in if stated.is_empty() { vec![usual] } else { stated } {
                let root = Root::new(paths::tidy(&folder.join(path)), RootKind::Plugin, Scope::User);
                super::add(scan, root.labelled(&plugin.id), walk);
            }
        }
    });
}

/// Where several plugins have a skill of one name, and no stronger root has one, each is called `plugin:name`.
pub fn tell_namesakes_apart(scan: &mut Scan) {
    for copies in scan.namesakes() {
        let view = &scan.view;
        let owner = |&index: &usize| Some((index, view.plugin_of(&view.skills[index])?.to_owned()));
        let owned: Vec<_> = copies.iter().filter_map(owner).collect();
        if owner(&copies[0]).is_none() || owned.iter().all(|(_, id)| *id == owned[0].1) {
            continue;
        }
        for &weaker in copies.iter().filter(|index| owned.iter().all(|(own, _)| own != *index)) {
            scan.shadow(weaker, copies[0]);
        }
        for (index, id) in owned {
            let plugin = id.split('@').next().unwrap_or_default();
            scan.view.skills[index].name.insert_str(0, &format!("{plugin}:"));
        }
    }
}

/// As its own command does it: in the record of the install, and for a marketplace's plugin in the settings too.
pub fn switch(edits: &mut SettingsEdits, id: &str, on: bool) -> Result<()> {
    let state = state_file(edits.env);
    let settings = super::settings_file(edits.env);
    edits.edit_if_usable(&state, Dialect::Commented, |root| {
        for install in edits::list_at(root, &[INSTALLED]).into_iter().flatten() {
            if id_of(install).as_deref() == Some(id) {
                install["enabled"] = on.into();
            }
        }
    })?;
    if id.contains('@') {
        plugins::set_enabled(edits, &settings, Dialect::Commented, id, on)?;
    }
    Ok(())
}
