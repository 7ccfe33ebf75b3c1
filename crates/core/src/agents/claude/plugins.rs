//! Which plugins Claude Code has, and whether each is on.

use super::plugin_contents::{Contents, MANIFEST};
use super::{AGENT, Layers};
use crate::agents::kit::plugins::{Catalogues, ENABLED, Plugin};
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::Settings;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{Root, RootKind, Scope, Status};
use crate::os::files::Kind;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub fn load(scan: &mut Scan, layers: &Layers) {
    from_marketplaces(scan, layers);
    from_variable(scan, layers);
    in_skill_roots(scan, layers);
}

/// `by_default` holds where no settings name it.
fn switched(scan: &Scan, layers: &Layers, id: &str, by_default: bool) -> Plugin {
    match layers.get(&[ENABLED, id]) {
        Some((file, value)) => Plugin::stated(id, *value != false, file),
        None => {
            let file = Settings::empty(&super::personal_file(scan.env, Scope::User));
            Plugin::stated(id, by_default, &file)
        }
    }
}

fn from_marketplaces(scan: &mut Scan, layers: &Layers) {
    let disk = scan.disk;
    let env = scan.env;
    let folder = match layers.variable(env, "CLAUDE_CODE_PLUGIN_CACHE_DIR") {
        Some(moved) => env.resolve(moved, &env.project),
        None => AGENT.folder(env).join("plugins"),
    };
    let installed = Settings::or_empty(disk, &folder.join("installed_plugins.json")).value;
    let markets = Settings::or_empty(disk, &folder.join("known_marketplaces.json")).value;
    let mut catalogues = Catalogues::at(&[".claude-plugin/marketplace.json"]);
    for id in ids(&installed["plugins"], layers) {
        let plugin = switched(scan, layers, id, false);
        let market = &markets[plugin.marketplace()];
        let installs = installed["plugins"][id].as_array().map_or(&[][..], Vec::as_slice);
        let here = installs.iter().find(|install| {
            let project = install["projectPath"].as_str();
            project.is_none_or(|project| env.project.starts_with(project))
        });
        // Claude Code has marketplaces of its own, such as `inline`, which are in no record.
        if (market.is_null() && installs.is_empty()) || (here.is_none() && !plugin.is_on) {
            continue;
        }
        let install = here.or(installs.first()).unwrap_or(&Value::Null);
        let top = market["installLocation"].as_str().or(market["source"]["path"].as_str());
        let top = top.map(|top| paths::tidy(&env.project.join(top)));
        let entry = top.as_ref().and_then(|top| catalogues.entry(disk, top, plugin.name()));
        // A marketplace that is a local folder serves its plugins from there, installed or not.
        let live = entry.as_ref().and_then(|entry| entry.folder.clone());
        let live = live.filter(|_| market["source"]["source"] == "directory");
        let cached = install["installPath"].as_str().map(|path| env.project.join(path));
        let (Some(entry), Some(folder)) = (entry, live.or(cached).filter(|folder| disk.is_folder(folder))) else {
            scan.missing_plugin(&plugin);
            continue;
        };
        let scope = if install["projectPath"].is_string() {
            Scope::Project
        } else {
            Scope::User
        };
        let contents = Contents {
            is_whole_marketplace: entry.folder == top,
            entry: entry.value,
            ..Contents::of(disk, &plugin, &folder, scope)
        };
        let conflict = contents
            .has_conflict()
            .then(|| Reason::at(Code::PluginConflict, &entry.catalogue).detail(id));
        scan.plugin(&plugin, |scan| contents.load(scan, conflict.as_ref()));
        scan.view.problems.extend(conflict.filter(|_| plugin.is_on));
    }
}

/// Those that are installed, and then those that only the settings name.
fn ids<'a>(installed: &'a Value, layers: &'a Layers) -> Vec<&'a str> {
    let lists = std::iter::once(installed).chain(layers.files.iter().map(|file| &file.value[ENABLED]));
    let mut ids = Vec::new();
    for id in lists.filter_map(Value::as_object).flat_map(|list| list.keys()) {
        if !ids.contains(&id.as_str()) {
            ids.push(id.as_str());
        }
    }
    ids
}

fn from_variable(scan: &mut Scan, layers: &Layers) {
    let disk = scan.disk;
    let env = scan.env;
    let list = layers.variable(env, "CLAUDE_CODE_PLUGIN_DIRS").unwrap_or_default();
    let folders = std::env::split_paths(list).map(|folder| env.expand(&paths::text(&folder)));
    for folder in folders.filter(|folder| folder.is_absolute() && disk.is_folder(folder)) {
        let name = stated_name(scan, &folder).unwrap_or_else(|| paths::file_name(&folder));
        let plugin = switched(scan, layers, &format!("{name}@inline"), true);
        scan.plugin(&plugin, |scan| {
            Contents::of(disk, &plugin, &folder, Scope::User).load(scan, None)
        });
    }
}

fn stated_name(scan: &Scan, folder: &Path) -> Option<String> {
    let manifest = Settings::or_empty(scan.disk, &folder.join(MANIFEST));
    Some(manifest.value["name"].as_str()?.to_owned())
}

/// A folder with a manifest in a skills root is a plugin too, and on unless switched off.
fn in_skill_roots(scan: &mut Scan, layers: &Layers) {
    let mut roots = scan.view.roots.clone();
    roots.retain(|root| root.kind == RootKind::Standard);
    for root in roots {
        for folder in with_manifest_folder(scan, &root) {
            let Some(name) = stated_name(scan, &folder) else {
                continue;
            };
            let plugin = switched(scan, layers, &format!("{name}@skills-dir"), true);
            if !plugin.is_on {
                for skill in scan.view.skills.iter_mut().filter(|skill| skill.folder() == folder) {
                    skill.judge(Status::Disabled, plugin.entry.clone());
                }
            }
            let contents = Contents {
                is_in_skill_root: true,
                ..Contents::of(scan.disk, &plugin, &folder, root.scope)
            };
            let first = scan.view.skills.len();
            scan.plugin(&plugin, |scan| contents.load(scan, None));
            if root.scope == Scope::Project && !is_trusted(scan.disk, scan.env) {
                let reason = Reason::at(Code::Untrusted, &super::state_file(scan.env));
                scan::overrule(&mut scan.view.skills[first..], Status::Skipped, &reason);
            }
        }
    }
}

/// It goes by the lists that the walk has already made, and so asks nothing more of the disk.
fn with_manifest_folder(scan: &Scan, root: &Root) -> Vec<PathBuf> {
    let disk = scan.disk;
    let real = disk.real(&root.path);
    let mut folders = Vec::new();
    for entry in disk.list(&real).unwrap_or_default().iter() {
        let inside = match entry.kind {
            Kind::Link => disk.list(&disk.follow(&real, entry.name.as_ref()).0),
            _ => disk.list(&real.join(&entry.name)),
        };
        if inside.is_ok_and(|inside| inside.iter().any(|entry| entry.name == ".claude-plugin")) {
            folders.push(root.path.join(&entry.name));
        }
    }
    folders
}

pub(super) fn is_trusted(disk: &crate::disk::Disk, env: &crate::os::environment::Environment) -> bool {
    env.trusted.unwrap_or_else(|| {
        let state = Settings::or_empty(disk, &super::state_file(env));
        env.project
            .ancestors()
            .any(|folder| state.value["projects"][paths::slashed(folder)]["hasTrustDialogAccepted"] == true)
    })
}
