//! Gemini CLI's extensions, which are its plugins. Each is on unless a rule for the project's folder says otherwise.

use super::AGENT;
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::extensions::{as_rule, folder_of, in_project};
use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::error::Result;
use crate::base::paths;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use std::path::PathBuf;

fn rules_file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("extensions").join("extension-enablement.json")
}

pub fn load(scan: &mut Scan) {
    let disk = scan.disk;
    let rules = Settings::or_empty(disk, &rules_file(scan.env));
    for installed in disk.folders_in(paths::parent(&rules.path)).into_iter().rev() {
        let install = Settings::or_empty(disk, &installed.join(".gemini-extension-install.json")).value;
        let folder = folder_of(&installed, &install);
        let manifest = Settings::or_empty(disk, &folder.join("gemini-extension.json")).value;
        let name = manifest["name"]
            .as_str()
            .map_or_else(|| paths::file_name(&installed), str::to_owned);
        let plugin = in_project(&rules, &name, scan.env);
        if manifest["name"].is_string() {
            let root = Root::new(folder.join("skills"), RootKind::Plugin, Scope::User).labelled(&name);
            scan.plugin(&plugin, |scan| super::add(scan, root));
        } else if !install.is_null() {
            scan.missing_plugin(&plugin);
        }
    }
}

/// As with its own command, the user's scope is the home and what is below it.
pub fn switch(edits: &mut SettingsEdits, name: &str, on: bool, scope: Scope) -> Result<()> {
    let folder = edits.plan.disk.real(&super::base(edits.env, scope));
    let rule = format!("{}*", as_rule(&folder));
    edits.edit(&rules_file(edits.env), Dialect::Strict, |root| {
        let rules = edits::make_list(root, &[name, "overrides"])?;
        rules.retain(|known| known.as_str().is_none_or(|known| known.trim_start_matches('!') != rule));
        rules.push(if on { rule } else { format!("!{rule}") }.into());
        Some(())
    })
}
