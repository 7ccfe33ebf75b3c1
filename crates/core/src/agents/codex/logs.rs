//! Loads in Codex's conversation logs: a command that reads the skill's file, or the message that `$name` became.

use super::Codex;
use crate::agents::kit::Agent;

use crate::agents::kit::logs::{self, Load, Logs};
use crate::base::pattern;
use crate::os::place::Place;
use serde_json::Value;

pub fn logs(place: &Place) -> Logs {
    Logs {
        folders: ["sessions", "archived_sessions"]
            .map(|name| Codex.folder(place).join(name))
            .into(),
        mark: "SKILL.md",
        loads,
    }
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
        return called
            .map(|found| Load {
                skill: found[1].to_owned(),
                by_command: true,
            })
            .collect();
    }
    let command = item["arguments"]
        .as_str()
        .or(item["input"].as_str())
        .filter(|_| item["name"] != "apply_patch");
    logs::read_by_command(command.unwrap_or_default())
        .into_iter()
        .map(|skill| Load {
            skill,
            by_command: false,
        })
        .collect()
}
