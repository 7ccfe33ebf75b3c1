//! Claude Code's plugins. Their skills are named `plugin:folder`, so they clash with no others.

use super::{Claude, Layers};
use crate::agents::kit::Agent;

use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::{Settings, strings};
use crate::agents::kit::walk::Found;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{Root, RootKind, Scope, Status};
use std::path::{Path, PathBuf};

const MANIFEST: &str = ".claude-plugin/plugin.json";

pub fn load(scan: &mut Scan, layers: &Layers) {
    let folder = Claude.folder(scan.place).join("plugins");
    let installed = Settings::or_empty(scan.disk, &folder.join("installed_plugins.json"));
    let markets = Settings::or_empty(scan.disk, &folder.join("known_marketplaces.json"));
    for (id, installs) in installed.value["plugins"].as_object().into_iter().flatten() {
        let applies = |install: &&serde_json::Value| {
            install["projectPath"]
                .as_str()
                .is_none_or(|path| scan.place.project.starts_with(path))
        };
        let Some(install) = installs.as_array().into_iter().flatten().find(applies) else {
            continue;
        };
        let Some(path) = live_folder(scan, &markets, id).or_else(|| install["installPath"].as_str().map(PathBuf::from))
        else {
            continue;
        };
        let off = match layers.get(&["enabledPlugins", id]) {
            Some((_, value)) if *value != false => None,
            Some((file, _)) => Some(file.blame(Code::PluginOff, id)),
            None => Some(Reason::at(Code::PluginOff, &super::personal_file(scan.place, Scope::User)).detail(id)),
        };
        let scope = if install["projectPath"].is_string() {
            Scope::Project
        } else {
            Scope::User
        };
        add(
            scan,
            id,
            &scan.place.project.join(path),
            scope,
            off.map(|off| (Status::Disabled, off)),
        );
    }
    in_skill_roots(scan, layers);
}

/// A marketplace that is a local folder serves its plugins from there, not from the cache.
fn live_folder(scan: &Scan, markets: &Settings, id: &str) -> Option<PathBuf> {
    let (name, market) = id.rsplit_once('@')?;
    let source = &markets.value[market]["source"];
    let top = Path::new(source["path"].as_str().filter(|_| source["source"] == "directory")?);
    let catalogue = Settings::or_empty(scan.disk, &top.join(".claude-plugin/marketplace.json"));
    let plugin = catalogue.value["plugins"]
        .as_array()?
        .iter()
        .find(|plugin| plugin["name"] == name)?;
    Some(paths::tidy(&top.join(plugin["source"].as_str()?)))
}

/// A folder with a manifest in a skills root is a plugin too, and on unless switched off.
fn in_skill_roots(scan: &mut Scan, layers: &Layers) {
    let disk = scan.disk;
    for root in scan
        .view
        .roots
        .clone()
        .iter()
        .filter(|root| root.kind == RootKind::Standard)
    {
        let real = disk.real(&root.path);
        for entry in disk.list(&real).unwrap_or_default().iter() {
            let inside = disk.list(&if entry.kind == crate::os::files::Kind::Link {
                disk.follow(&real, entry.name.as_ref()).0
            } else {
                real.join(&entry.name)
            });
            let folder = root.path.join(&entry.name);
            if !inside.is_ok_and(|inside| inside.iter().any(|entry| entry.name == ".claude-plugin")) {
                continue;
            }
            let manifest = Settings::or_empty(disk, &folder.join(MANIFEST));
            let Some(id) = manifest.value["name"].as_str().map(|name| format!("{name}@skills-dir")) else {
                continue;
            };
            let off = layers
                .get(&["enabledPlugins", &id])
                .filter(|(_, value)| **value == false)
                .map(|(file, _)| file.blame(Code::PluginOff, &id));
            for skill in scan.view.skills.iter_mut().filter(|skill| skill.folder() == folder) {
                off.iter().for_each(|off| skill.judge(Status::Disabled, off.clone()));
            }
            let untrusted = (root.scope == Scope::Project && !is_trusted(scan))
                .then(|| Reason::at(Code::Untrusted, &super::state_file(scan.place)));
            add(
                scan,
                &id,
                &folder,
                root.scope,
                untrusted
                    .map(|reason| (Status::Skipped, reason))
                    .or(off.map(|off| (Status::Disabled, off))),
            );
        }
    }
}

fn is_trusted(scan: &Scan) -> bool {
    scan.place.trusted.unwrap_or_else(|| {
        let state = Settings::or_empty(scan.disk, &super::state_file(scan.place));
        scan.place
            .project
            .ancestors()
            .any(|folder| state.value["projects"][paths::slashed(folder)]["hasTrustDialogAccepted"] == true)
    })
}

fn add(scan: &mut Scan, id: &str, folder: &Path, scope: Scope, held_back: Option<(Status, Reason)>) {
    let manifest = Settings::or_empty(scan.disk, &folder.join(MANIFEST)).value;
    let prefix = format!(
        "{}:",
        manifest["name"]
            .as_str()
            .unwrap_or_else(|| id.split('@').next().unwrap_or(id))
    );
    let root = |path: &str| Root::new(paths::tidy(&folder.join(path)), RootKind::Plugin, scope).labelled(id);
    let first = scan.view.skills.len();
    super::commands_in(scan, root("commands"), &prefix);
    super::skills_in(scan, root("skills"), &prefix);
    for extra in strings(&manifest["skills"])
        .into_iter()
        .chain(manifest["skills"].as_str())
        .map(root)
    {
        let single = extra.path.join("SKILL.md");
        if scan.disk.exists(&single) {
            let found = vec![Found::file(scan.disk, &single)];
            super::add(scan, extra, found, &prefix, paths::folder_name);
        } else {
            super::skills_in(scan, extra, &prefix);
        }
    }
    if let Some((status, reason)) = held_back {
        scan::overrule(&mut scan.view.skills[first..], status, &reason);
    }
}
