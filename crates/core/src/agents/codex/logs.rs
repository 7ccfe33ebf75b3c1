//! Loads in Codex's conversation logs: a command that reads the skill's file, or the message that `$name` became.

use super::AGENT;

use crate::agents::kit::logs::{self, Load, Logs, Store};
use crate::base::pattern;
use crate::os::environment::Environment;
use serde_json::Value;

pub fn logs(env: &Environment) -> Logs {
    let store = Store::Lines {
        folders: ["sessions", "archived_sessions"]
            .map(|name| AGENT.folder(env).join(name))
            .into(),
        marks: &["SKILL.md"],
    };
    Logs { store, loads }
}

fn loads(entry: &Value) -> Vec<Load> {
    // Events repeat what these items already tell.
    let item = if entry["type"] == "response_item" {
        &entry["payload"]
    } else {
        &Value::Null
    };
    if item["role"] == "user" {
        let called = logs::texts(&item["content"])
            .filter_map(|text| pattern!(r"^<skill>\n<name>.*</name>\n<path>(.*)</path>").captures(text));
        return called.map(|found| Load::by_command(&found[1])).collect();
    }
    // The default model calls its tools from a script, which may hold several commands, and patches too.
    let script = item["arguments"]
        .as_str()
        .or(item["input"].as_str())
        .unwrap_or_default();
    let script = pattern!(r"(?s)\*\*\* Begin Patch.*?(?:\*\*\* End Patch|$)").replace_all(script, "");
    let read = |call: &str| {
        let folder = pattern!(r#"workdir["']?\s*:\s*["'`]([^"'`]+)"#).captures(call);
        logs::read_by_command(call, folder.as_ref().map(|found| &found[1]))
    };
    script.split("exec_command").flat_map(read).collect()
}
