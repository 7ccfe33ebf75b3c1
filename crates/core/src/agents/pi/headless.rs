//! Pi with one tool, `read`, which is also how its model loads a skill. Extensions are left out, since they are code.

use crate::agents::kit::headless::{Event, Headless, text, words};
use serde_json::Value;

pub const HEADLESS: Headless = Headless {
    arguments: |_| Ok(words(ARGUMENTS)),
    events,
};

const ARGUMENTS: &[&str] = &[
    "--print",
    "--mode",
    "json",
    "--no-session",
    "--no-extensions",
    "--no-mcp",
    "--no-prompt-templates",
    // It would install missing packages otherwise.
    "--offline",
    "--tools",
    "read",
];

fn events(line: &Value) -> Vec<Event> {
    let message = &line["message"];
    if line["type"] != "message_end" || message["role"] != "assistant" {
        return Vec::new();
    }
    let blocks = message["content"].as_array().into_iter().flatten();
    let mut events: Vec<_> = blocks
        .filter(|block| block["type"] == "toolCall" && block["name"] == "read")
        .map(|block| Event::Reached(text(&block["arguments"]["path"])))
        .collect();
    events.push(match message["stopReason"].as_str() {
        Some("toolUse") => Event::Step,
        Some("stop") => Event::Finished,
        _ if message["errorMessage"].is_string() => Event::Failed(text(&message["errorMessage"])),
        _ => Event::Failed(text(&message["stopReason"])),
    });
    events
}
