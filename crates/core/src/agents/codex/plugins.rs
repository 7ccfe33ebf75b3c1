//! Codex's installed plugins. A manifest at the top, in the Agent Plugins format, beats the others.

use super::config::CodexConfig;
use super::{AGENT, read};
use crate::agents::kit::plugins::{declared, portable_manifest};
use crate::agents::kit::scan::{self, Scan};
use crate::agents::kit::settings::{Dialect, Settings};
use crate::agents::kit::walk::Walk;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope, Skill, Status};
use crate::os::files::Kind;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Plugins are read from the cache: the version named `local`, else the highest.
pub fn load(scan: &mut Scan, config: &CodexConfig) {
    for plugin in config.plugins.iter().filter(|plugin| !plugin.marketplace().is_empty()) {
        let versions = scan.disk.folders_in(
            &AGENT
                .folder(scan.env)
                .join("plugins")
                .join("cache")
                .join(plugin.marketplace())
                .join(plugin.name()),
        );
        let rank = |folder: &PathBuf| {
            let version = paths::file_name(folder);
            (
                version == "local",
                version.parse::<node_semver::Version>().ok(),
                version,
            )
        };
        let Some(folder) = versions.into_iter().max_by_key(rank) else {
            scan.missing_plugin(plugin);
            continue;
        };
        scan.plugin(plugin, |scan| {
            let first = scan.view.skills.len();
            let root = |path: &str| {
                Root::new(paths::tidy(&folder.join(path)), RootKind::Plugin, Scope::User).labelled(&plugin.id)
            };
            let off = || config.plugins_off.clone();
            let top = Settings::or_empty(scan.disk, &folder.join("plugin.json"));
            let is_portable = top.value["$schema"]
                .as_str()
                .is_some_and(|schema| schema.starts_with("https://agent-plugins.org/schemas/"));
            let usual = read::plugin_manifest(scan.disk, &folder);
            let is_refused = scan.disk.kind(&top.path).is_some_and(|kind| kind != Kind::File)
                || if is_portable {
                    !is_well_formed(scan.disk, &folder)
                } else {
                    usual.is_none()
                };
            if is_portable {
                add_portable(
                    scan,
                    root("skills"),
                    top.value["name"].as_str().unwrap_or_default(),
                    off(),
                );
            } else {
                let manifest = usual.unwrap_or_default().value;
                let mut named = declared(&manifest["skills"]);
                named.extend(named.is_empty().then_some("skills"));
                // Its commands were turned into skills when it was installed.
                named.extend(
                    Some(".codex-plugin/migrated-command-skills")
                        .filter(|path| scan.disk.is_folder(&folder.join(path))),
                );
                named.into_iter().for_each(|path| super::add(scan, root(path), off()));
            }
            if is_refused {
                scan::overrule(
                    &mut scan.view.skills[first..],
                    Status::Skipped,
                    &Reason::at(Code::ManifestRefused, &folder),
                );
            }
        });
    }
}

/// By the schema of Agent Plugins 1.0.0.
fn is_well_formed(disk: &Disk, folder: &Path) -> bool {
    let Some(Settings { value, .. }) = portable_manifest(disk, folder) else {
        return false;
    };
    let is_a_name = |name: &str| {
        pattern!("^[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?$").is_match(name) && !name.contains("--") && !name.contains("..")
    };
    let is_an_author = |author: &Value| {
        author.as_object().is_some_and(|all| {
            all.iter()
                .all(|(key, part)| ["name", "email", "url"].contains(&&**key) && part.is_string())
        })
    };
    let beside = folder.join(".codex-plugin").join("plugin.json");
    value["name"].as_str().is_some_and(is_a_name)
        && ["version", "description", "homepage", "repository", "license"]
            .iter()
            .all(|key| value.get(key).is_none_or(Value::is_string))
        && value.get("author").is_none_or(is_an_author)
        && value
            .get("keywords")
            .is_none_or(|words| words.as_array().is_some_and(|words| words.iter().all(Value::is_string)))
        && (value["extensions"]["com.openai"].is_object() || Settings::read(disk, &beside, Dialect::Strict).is_ok())
}

/// Only the folders directly in `skills` count, and no link may leave the plugin.
fn add_portable(scan: &mut Scan, root: Root, name: &str, off: Option<Reason>) {
    let disk = scan.disk;
    let top = disk.real(paths::parent(&root.path));
    let mut found = Walk {
        depths: 1..=1,
        ..super::WALK
    }
    .through(disk, &root.path);
    for found in found.iter_mut().filter(|found| !found.real.starts_with(&top)) {
        found.skip.get_or_insert_with(|| Reason::at(Code::LinkLeavesRoot, &top));
    }
    let enclosure = read::Enclosure::of_plugin(top, name);
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        read::read(disk, Some(&enclosure), document, skill)
    });
    if let Some(off) = off {
        scan::overrule(skills, Status::Disabled, &off);
    }
}
