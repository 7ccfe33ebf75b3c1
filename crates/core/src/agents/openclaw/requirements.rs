//! What a skill's `metadata.openclaw` asks for, and the key that its entry in the settings has.

use super::READING;
use super::config::Config;
use crate::agents::kit::program::on_path;
use crate::agents::kit::settings::{Dialect, Settings, strings};
use crate::base::text;
use crate::disk::Disk;
use crate::model::Skill;
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;

/// Null if it has none.
pub fn metadata(disk: &Disk, skill: &Skill) -> Value {
    let json5 = |text: &str| Settings::parse_any(&skill.real, text, Dialect::Loose).ok();
    let whole = || {
        let document = disk
            .document(&skill.real)
            .ok()
            .filter(|document| document.head.contains("claw"))?;
        let own_line = text::lines(&document.head).find_map(|(_, line)| line.strip_prefix("metadata:"));
        let node = READING.frontmatter(disk, skill)?.get("metadata")?.clone();
        match (node.text(), own_line) {
            (Some(quoted), _) => json5(quoted),
            // It reads such a line alone, and as JSON5.
            (None, Some(line)) if line.contains(':') => json5(line),
            _ => Some(node.to_json()),
        }
    };
    let mut all = whole().unwrap_or_default();
    // `clawdbot` is its earlier name.
    let mut parts = ["openclaw", "clawdbot"]
        .into_iter()
        .filter_map(|key| Some(all.get_mut(key)?.take()));
    parts.find(Value::is_object).unwrap_or_default()
}

pub fn key_of(disk: &Disk, skill: &Skill, metadata: &Value) -> String {
    let text = |value: &Value| value.as_str().filter(|key| !key.is_empty()).map(str::to_owned);
    let from_its_source = || {
        let folder = Some(crate::base::paths::parent(&skill.real)).filter(|folder| disk.holds(folder, ".openclaw"))?;
        text(&Settings::or_empty(disk, &folder.join(".openclaw").join("source-origin.json")).value["slug"])
    };
    text(&metadata["skillKey"])
        .or_else(from_its_source)
        .unwrap_or_else(|| skill.name.clone())
}

/// A list, or one text with commas.
fn items(value: &Value) -> Vec<&str> {
    let all = value
        .as_str()
        .map_or_else(|| strings(value), |one| one.split(',').collect());
    all.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect()
}

pub struct Unmet {
    pub what: String,
    pub is_a_variable: bool,
}

/// `entry` is the skill's own part of the settings, which can supply variables.
pub fn first_unmet(asked: &Value, entry: &Value, config: &Config, disk: &Disk, env: &Environment) -> Option<Unmet> {
    let unmet = |what: String| Unmet {
        what,
        is_a_variable: false,
    };
    let systems = items(&asked["os"]);
    let own = platform::pick("linux", "darwin", "win32");
    if !systems.is_empty() && !systems.iter().any(|system| system.eq_ignore_ascii_case(own)) {
        return Some(unmet(systems.join(" / ")));
    }
    if asked["always"] == true {
        return None;
    }
    let needs = |key: &str| items(&asked["requires"][key]);
    let is_installed = |name: &str| on_path(disk, &env.search_path(), name).is_some();
    let is_given = |value: &Value| value.is_object() || value.as_str().is_some_and(|text| !text.trim().is_empty());
    let is_set = |name: &str| {
        config.variable(env, name).is_some()
            || is_given(&entry["env"][name])
            || (asked["primaryEnv"] == name && is_given(&entry["apiKey"]))
    };
    let is_configured = |path: &str| match path.split('.').fold(&config.value, |value, key| &value[key]) {
        Value::Null => ["browser.enabled", "browser.evaluateEnabled"].contains(&path),
        value => *value != false && *value != "" && *value != 0,
    };
    let any_of = needs("anyBins");
    if !any_of.is_empty() && !any_of.iter().any(|name| is_installed(name)) {
        return Some(unmet(any_of.join(" / ")));
    }
    let lacking =
        |key, is_there: &dyn Fn(&str) -> bool| needs(key).into_iter().find(|name| !is_there(name)).map(str::to_owned);
    let variable = || {
        lacking("env", &is_set).map(|what| Unmet {
            what,
            is_a_variable: true,
        })
    };
    (lacking("bins", &is_installed)
        .or_else(|| lacking("config", &is_configured))
        .map(unmet))
    .or_else(variable)
}
