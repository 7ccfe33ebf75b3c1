//! Their settings files, into whose text variables and other files are put, and the agents that users write as Markdown.

use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::base::reason::Code;
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::frontmatter::{self, fence};
use crate::os::environment::Environment;
use serde_json::json;
use std::path::Path;

/// `None` if it has nothing to put in, or does not parse then.
pub fn with_values(disk: &Disk, env: &Environment, path: &Path) -> Option<Settings> {
    let written = disk.read_settings(path).ok()?;
    let text = filled(disk, env, &written, paths::parent(path));
    (text != written).then(|| Settings::parse(path, text, Dialect::Commented).ok())?
}

/// Puts in each `{env:NAME}` and `{file:PATH}`.
pub fn filled(disk: &Disk, env: &Environment, text: &str, folder: &Path) -> String {
    let value = |found: &regex::Captures| match &found[1] {
        "env" => env.var(&found[2]).unwrap_or_default().to_owned(),
        _ => {
            let quoted = json!(
                disk.read_settings(&env.resolve(&found[2], folder))
                    .unwrap_or_default()
                    .trim()
            )
            .to_string();
            quoted[1..quoted.len() - 1].to_owned()
        }
    };
    pattern!(r"\{(env|file):([^}]+)\}")
        .replace_all(text, value)
        .into_owned()
}

/// Each as the settings that would say the same.
pub fn markdown_agents(disk: &Disk, folder: &Path) -> Vec<Settings> {
    let mut agents = Vec::new();
    for holder in ["agent", "agents"].map(|name| disk.real(&folder.join(name))) {
        let entries = disk.is_folder(&holder).then(|| disk.list(&holder).ok()).flatten();
        for path in entries.unwrap_or_default().iter().map(|entry| holder.join(&entry.name)) {
            let text = disk.read_settings(&path).unwrap_or_default();
            let fields = fence::LOOSE
                .find(&text)
                .and_then(|block| frontmatter::parse(&text, block.yaml));
            if let (Ok(yaml), Some(name)) = (fields, paths::file_name(&path).strip_suffix(".md")) {
                let mut settings = Settings::empty(&path);
                settings.value = json!({ "agent": { name: yaml.root.to_json() } });
                agents.push(settings);
            }
        }
    }
    agents
}

/// What is downloaded at each start depends on the server, and not on the cache.
pub fn note_downloads<'a>(scan: &mut Scan, files: impl Iterator<Item = &'a Settings>) {
    for file in files {
        let named = [strings(&file.value["skills"]), strings(&file.value["skills"]["urls"])].concat();
        let addresses = named.into_iter().filter(|entry| entry.contains("://"));
        scan.view
            .problems
            .extend(addresses.map(|address| file.reason_at(Code::SkillsFromServer, address)));
    }
}
