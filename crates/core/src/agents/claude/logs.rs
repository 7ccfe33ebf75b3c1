//! Loads in Claude Code's conversation logs. Both kinds end in one message that names the skill's folder.

use super::Claude;
use crate::agents::kit::Agent;

use crate::agents::kit::logs::{self, Load, Logs};
use crate::os::place::Place;
use serde_json::Value;

const MARK: &str = "Base directory for this skill: ";

pub fn logs(place: &Place) -> Logs {
    Logs {
        folders: vec![Claude.folder(place).join("projects")],
        mark: MARK,
        loads,
    }
}

fn loads(entry: &Value) -> Vec<Load> {
    let texts =
        logs::texts(&entry["message"]["content"]).filter(|_| entry["type"] == "user" && entry["isMeta"] == true);
    let folders = texts.filter_map(|text| text.strip_prefix(MARK)?.lines().next());
    folders
        .map(|folder| Load {
            skill: format!("{folder}/SKILL.md"),
            by_command: entry["sourceToolUseID"].is_null(),
        })
        .collect()
}
