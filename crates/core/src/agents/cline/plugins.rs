//! What Cline reads beside its usual roots: an organisation's folders, and two kinds of plugin.

use super::{AGENT, TABLE, settings};
use crate::agents::kit::plugins::{self, Plugin};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Settings, strings};
use crate::agents::kit::table::{self, Table};
use crate::agents::kit::walk::Walk;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::frontmatter::standard;
use crate::model::{Root, RootKind, Scope, Status};
use std::path::{Path, PathBuf};

/// No plugin lies deeper among the folders that hold them.
const DEPTH: usize = 6;

pub fn managed(scan: &mut Scan) -> Vec<Root> {
    let folders = scan
        .disk
        .folders_in(&table::git_root(scan.disk, scan.env).join(".cline"));
    let is_managed = |folder: &PathBuf| {
        Settings::or_empty(scan.disk, &folder.join("managed.json"))
            .value
            .is_object()
    };
    let root = |folder: PathBuf| Root::new(folder.join("skills"), RootKind::Managed, Scope::Project);
    folders.into_iter().rev().filter(is_managed).map(root).collect()
}

/// The files that packages at or below `folder` name as plugins, each with its package's folder.
fn entry_files(disk: &Disk, folder: &Path, depth: usize, found: &mut Vec<(PathBuf, PathBuf)>) {
    let package = Settings::or_empty(disk, &folder.join("package.json")).value;
    let named = package["cline"]["plugins"].as_array().into_iter().flatten();
    let files = named
        .flat_map(|plugin| strings(&plugin["paths"]))
        .map(|file| paths::tidy(&folder.join(file)));
    let count = found.len();
    found.extend(
        files
            .filter(|file| disk.is_file(file))
            .map(|file| (file, folder.to_owned())),
    );
    if found.len() > count || depth == DEPTH || disk.exists(&folder.join("plugin.json")) {
        return;
    }
    for inner in disk.folders_in(folder) {
        let name = paths::file_name(&inner);
        if !name.starts_with('.') && name != "node_modules" {
            entry_files(disk, &inner, depth + 1, found);
        }
    }
}

pub fn with_code(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let settings = settings(disk, env);
    let off = strings(&settings.value["disabledPlugins"]);
    let holders = [
        (env.home.join("Documents/Cline/Plugins"), Scope::User),
        (AGENT.folder(env).join("plugins"), Scope::User),
        (table::git_root(disk, env).join(".cline/plugins"), Scope::Project),
    ];
    for (holder, scope) in holders.into_iter().filter(|(holder, _)| disk.is_folder(holder)) {
        let mut found = Vec::new();
        entry_files(disk, &holder, 0, &mut found);
        for (file, folder) in found.into_iter().rev() {
            let installed = folder.join("package");
            let top = if file.starts_with(&installed) {
                installed
            } else {
                folder.clone()
            };
            let id = paths::file_name(&folder);
            let plugin = Plugin::stated(&id, !off.iter().any(|entry| Path::new(entry) == file), &settings);
            let root = Root::new(top.join("skills"), RootKind::Plugin, scope).labelled(&id);
            scan.plugin(&plugin, |scan| _ = TABLE.add(&AGENT, scan, root));
        }
    }
}

/// Those of the Agent Plugins format, whose skills bear the plugin's name and may have only the standard's keys.
pub fn portable(scan: &mut Scan) {
    const IN_A_PLUGIN: Table = Table {
        walk: Walk {
            depths: 1..=1,
            ..TABLE.walk
        },
        ..TABLE
    };
    let Scan { disk, env, .. } = *scan;
    let settings = settings(disk, env);
    for folder in disk.folders_in(&env.home.join(".agents").join("plugins")) {
        let manifest = plugins::portable_manifest(disk, &folder).unwrap_or_default().value;
        let Some(name) = manifest["name"].as_str() else {
            continue;
        };
        let is_on = !strings(&settings.value["disabledAgentPlugins"]).contains(&name);
        scan.plugin(&Plugin::stated(name, is_on, &settings), |scan| {
            let root = Root::new(folder.join("skills"), RootKind::Plugin, Scope::User).labelled(name);
            for skill in IN_A_PLUGIN.add(&AGENT, scan, root) {
                plugins::hold_to_the_standard(skill);
                let fields = TABLE
                    .reading
                    .frontmatter(disk, skill)
                    .filter(|_| skill.status.is_accepted());
                let mut keys = fields.iter().flat_map(|fields| fields.entries()).map(|(key, _)| key);
                if let Some(key) = keys.find(|key| !standard::KEYS.contains(&&*key.key())) {
                    skill.judge(
                        Status::Rejected,
                        Reason::from(Code::UnknownKey).line(key.line).detail(key.key()),
                    );
                }
                skill.name = format!("{name}:{}", skill.name);
            }
        });
    }
}
