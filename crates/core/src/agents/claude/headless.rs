//! Claude Code with tools that only read. Its Skill tool is offered but needs a permission that nobody gives, so a call
//! shows in the output, loads nothing, and is not counted as a use.

use crate::agents::kit::headless::{Event, Headless, text, words};
use serde_json::Value;

pub const HEADLESS: Headless = Headless {
    arguments: |_| Ok(words(ARGUMENTS)),
    events,
};

const ARGUMENTS: &[&str] = &[
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--no-session-persistence",
    "--strict-mcp-config",
    "--tools",
    "Skill,Read,Glob,Grep",
    "--permission-mode",
    "dontAsk",
    "--settings",
    r#"{"disableAllHooks":true,"disableSkillShellExecution":true,"permissions":{"ask":["Skill"]}}"#,
];

fn events(line: &Value) -> Vec<Event> {
    match line["type"].as_str() {
        Some("assistant") => {
            let blocks = line["message"]["content"].as_array().into_iter().flatten();
            blocks.filter_map(tool_use).collect()
        }
        Some("user") => vec![Event::Step],
        Some("result") if line["is_error"] == true => vec![Event::Failed(text(&line["result"]))],
        Some("result") => vec![Event::Finished],
        _ => Vec::new(),
    }
}

fn tool_use(block: &Value) -> Option<Event> {
    match block["name"].as_str()? {
        "Skill" => Some(Event::Called(
            block["input"]["skill"].as_str()?.trim_start_matches('/').to_owned(),
        )),
        "Read" => Some(Event::Reached(text(&block["input"]["file_path"]))),
        _ => None,
    }
}
