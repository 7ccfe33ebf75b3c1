//! Loads in Copilot CLI's conversation logs, which have an event for just that.

use super::AGENT;
use crate::agents::kit::logs::{Load, Logs, Store};
use crate::os::environment::Environment;
use serde_json::Value;

const EVENT: &str = "skill.invoked";

/// A second load in one conversation.
const AGAIN: &str = "skill.invoked_ref";

pub fn logs(env: &Environment) -> Logs {
    let store = Store::Lines {
        folders: vec![AGENT.folder(env).join("session-state")],
        marks: &[EVENT],
    };
    Logs { store, loads }
}

fn loads(entry: &Value) -> Vec<Load> {
    let data = &entry["data"];
    let load = |file: &str| Load {
        skill: file.to_owned(),
        by_command: data["trigger"] == "user-invoked",
    };
    Vec::from_iter(
        data["path"]
            .as_str()
            .filter(|_| entry["type"] == EVENT || entry["type"] == AGAIN)
            .map(load),
    )
}
