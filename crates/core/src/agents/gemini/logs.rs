//! Loads in Gemini CLI's conversation logs. A message is written again as its calls go on, with the same time.

use super::AGENT;
use crate::agents::kit::logs::{Load, Logs, Store};
use crate::os::environment::Environment;
use serde_json::Value;

const TOOL: &str = "activate_skill";

pub fn logs(env: &Environment) -> Logs {
    let store = Store::Lines {
        folders: vec![AGENT.folder(env).join("tmp")],
        marks: &[TOOL],
    };
    Logs { store, loads }
}

fn loads(entry: &Value) -> Vec<Load> {
    let calls = entry["toolCalls"].as_array().into_iter().flatten();
    calls
        .filter(|call| call["name"] == TOOL && call["status"] == "success")
        .filter_map(|call| call["args"]["name"].as_str().map(Load::by_model))
        .collect()
}
