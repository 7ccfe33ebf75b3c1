//! Qwen Code's extensions. Their skills bear the extension's name, and have switches of their own.

use super::settings::Layers;
use super::{AGENT, TABLE};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::Settings;
use crate::agents::kit::{extensions, plugins};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::{Root, RootKind, Scope, Skill, Status};

pub fn load(scan: &mut Scan, layers: &Layers) {
    let Scan { disk, env, .. } = *scan;
    let top = AGENT.folder(env).join("extensions");
    let rules = Settings::or_empty(disk, &top.join("extension-enablement.json"));
    let store = Settings::or_empty(disk, &AGENT.folder(env).join("extension-store").join("state.json"));
    let enabled = layers.list("enabled");
    for installed in disk.folders_in(&top) {
        let install = Settings::or_empty(disk, &installed.join(".qwen-extension-install.json"));
        let folder = extensions::folder_of(&installed, &install.value);
        let portable = plugins::portable_manifest(disk, &folder);
        let is_portable = portable.is_some();
        let manifest = portable.unwrap_or_else(|| Settings::or_empty(disk, &folder.join("qwen-extension.json")));
        let Some(name) = manifest.value["name"].as_str() else {
            continue;
        };
        let mut stored = store.value["extensions"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, entry)| entry);
        let stored = stored.find(|entry| entry["name"] == name).unwrap_or_default();
        let here = &stored["skillWorkspaceOverrides"][&*paths::text(&env.project)];
        scan.plugin(&extensions::in_project(&rules, name, env), |scan| {
            let root = Root::new(folder.join("skills"), RootKind::Plugin, Scope::User).labelled(name);
            for skill in TABLE.add(&AGENT, scan, root) {
                if is_portable {
                    plugins::hold_to_the_standard(skill);
                }
                let own = skill.name.to_lowercase();
                let state = match here[&own].as_bool() {
                    Some(is_on) => (is_on, &store),
                    None => (manifest.value["skillStates"][&skill.name] != false, &manifest),
                };
                skill.name = format!("{name}:{}", skill.name);
                if !state.0 && !enabled.iter().any(|(_, entry)| entry.eq_ignore_ascii_case(&skill.name)) {
                    switch_off(skill, state.1.reason_at(Code::OffInPlugin, &own));
                }
            }
        });
    }
}

fn switch_off(skill: &mut Skill, reason: Reason) {
    if skill.status.is_loaded() {
        skill.judge(Status::Disabled, reason);
    }
}
