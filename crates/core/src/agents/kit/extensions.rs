//! Extensions and folder trust in the form that Gemini CLI and Qwen Code, which is built on it, share.

use super::plugins::Plugin;
use super::settings::{Settings, strings};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// With a slash at both ends, even before a drive's letter.
pub fn as_rule(folder: &Path) -> String {
    format!("/{}/", paths::slashed(folder).trim_matches('/')).replace("//", "/")
}

/// `rules` is `extension-enablement.json`. The last rule for this folder decides: a `!` switches off, and a final `*`
/// takes in subfolders.
pub fn in_project(rules: &Settings, name: &str, env: &Environment) -> Plugin {
    let project = as_rule(&env.project);
    let applies = |rule: &&str| {
        let path = rule.trim_start_matches('!');
        (path.strip_suffix('*')).map_or(project == path, |above| project.starts_with(above))
    };
    let rule = strings(&rules.value[name]["overrides"]).into_iter().rfind(applies);
    Plugin::stated(name, rule.is_none_or(|rule| !rule.starts_with('!')), rules)
}

/// Where its files are, given its folder among the extensions and the record of its install.
pub fn folder_of(installed: &Path, install: &Value) -> PathBuf {
    let linked = install["source"].as_str().filter(|_| install["type"] == "link");
    linked.map_or(installed.to_owned(), |source| installed.join(source))
}

/// The rules of `trustedFolders.json` that cover the project, each with the folder that it stands for.
pub fn trust_rules<'a>(disk: &Disk, env: &Environment, rules: &'a Value) -> Vec<(&'a String, PathBuf, bool)> {
    let rule = |(written, word): (&'a String, &Value)| {
        let path = paths::tidy(&env.project.join(written));
        let folder = disk.real(if *word == "TRUST_PARENT" {
            paths::parent(&path)
        } else {
            &path
        });
        let trusts = *word == "TRUST_FOLDER" || *word == "TRUST_PARENT";
        env.project.starts_with(&folder).then_some((written, folder, trusts))
    };
    rules.as_object().into_iter().flatten().filter_map(rule).collect()
}
