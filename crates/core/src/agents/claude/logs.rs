//! Loads in Claude Code's conversation logs, which it deletes after 30 days, and its own counts, which it keeps.

use super::AGENT;
use crate::agents::kit::logs::{self, Load, Logs, OwnCount, Store};
use crate::agents::kit::settings::Settings;
use crate::base::pattern;
use crate::disk::Disk;
use crate::os::environment::Environment;
use serde_json::Value;

const OPENING: &str = "Base directory for this skill: ";

pub fn logs(env: &Environment) -> Logs {
    let store = Store::Lines {
        folders: vec![AGENT.folder(env).join("projects")],
        marks: &[OPENING, r#""status":"forked""#, r#""content":"/"#],
    };
    Logs { store, loads }
}

fn loads(entry: &Value) -> Vec<Load> {
    if entry["type"] != "user" {
        return Vec::new();
    }
    forked(entry).map_or_else(|| in_place(entry), |load| vec![load])
}

/// A skill with `context: fork` runs in a log of its own, which does not say who asked. The main one does.
fn forked(entry: &Value) -> Option<Load> {
    let result = &entry["toolUseResult"];
    if result["status"] == "forked" {
        return result["commandName"].as_str().map(Load::by_model);
    }
    let typed = entry["message"]["content"]
        .as_str()
        .filter(|_| entry["rowSource"] == "local")?;
    Some(Load::by_command(&pattern!(r"^/([\w:.-]+)(?:\s|$)").captures(typed)?[1]))
}

/// Any other load ends in one message that names the skill's folder.
fn in_place(entry: &Value) -> Vec<Load> {
    let in_subagent = entry["isSidechain"] == true;
    let opens_a_fork = in_subagent && entry["parentUuid"].is_null() && entry["message"]["content"].is_string();
    let texts = logs::texts(&entry["message"]["content"]).filter(|_| entry["isMeta"] == true && !opens_a_fork);
    let folders = texts.filter_map(|text| text.strip_prefix(OPENING)?.lines().next());
    let load = |folder| Load {
        skill: format!("{folder}/SKILL.md"),
        by_command: entry["sourceToolUseID"].is_null() && !in_subagent,
    };
    folders.map(load).collect()
}

/// By name, and for legacy commands too.
pub fn own_counts(disk: &Disk, env: &Environment) -> Vec<OwnCount> {
    let state = Settings::or_empty(disk, &super::state_file(env));
    let count = |(name, used): (&String, &Value)| {
        Some(OwnCount {
            name: name.clone(),
            uses: used["usageCount"].as_u64()?.try_into().ok()?,
            last: used["lastUsedAt"].as_i64(),
        })
    };
    state.value["skillUsage"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(count)
        .collect()
}
