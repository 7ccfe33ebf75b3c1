//! Kimi Code's plugins: those that its list of installed ones names.

use super::{AGENT, TABLE};
use crate::agents::kit::plugins::{self, Plugin};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::Settings;
use crate::agents::kit::table::Table;
use crate::agents::kit::walk::Walk;
use crate::base::{paths, pattern};
use crate::model::{Root, RootKind, Scope};

const IN_A_PLUGIN: Table = Table {
    walk: Walk {
        depths: 0..=9,
        stops_at_skill: false,
        ..TABLE.walk
    },
    ..TABLE
};
const ONE_SKILL: Table = Table {
    walk: Walk {
        depths: 0..=0,
        loose: None,
        ..TABLE.walk
    },
    ..TABLE
};

/// The last in the list wins.
pub fn load(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let list = Settings::or_empty(disk, &AGENT.folder(env).join("plugins").join("installed.json"));
    for entry in list.value["plugins"].as_array().into_iter().flatten().rev() {
        let (Some(id), Some(folder)) = (entry["id"].as_str(), entry["root"].as_str()) else {
            continue;
        };
        let folder = env.resolve(folder, &env.home);
        let manifest = plugins::first_present(disk, &folder, &["kimi.plugin.json", ".kimi-plugin/plugin.json"]).value;
        let has_a_name =
            (manifest["name"].as_str()).is_some_and(|name| pattern!("^[a-z0-9][a-z0-9_-]*$").is_match(name));
        let named = plugins::declared(&manifest["skills"]);
        let path = |written: &str| paths::tidy(&folder.join(written));
        // One bad path, and it loads nothing of the plugin.
        if !has_a_name
            || !named
                .iter()
                .all(|written| written.starts_with("./") && path(written).starts_with(&folder))
        {
            continue;
        }
        let root = |path| Root::new(path, RootKind::Plugin, Scope::User).labelled(id);
        scan.plugin(&Plugin::stated(id, entry["enabled"] == true, &list), |scan| {
            if manifest["skills"].is_null() {
                ONE_SKILL.add(&AGENT, scan, root(folder.clone()));
            }
            for path in named.iter().map(|written| path(written)) {
                let table = if disk.is_file(&path.join("SKILL.md")) {
                    &IN_A_PLUGIN
                } else {
                    &TABLE
                };
                table.add(&AGENT, scan, root(path));
            }
        });
    }
}
