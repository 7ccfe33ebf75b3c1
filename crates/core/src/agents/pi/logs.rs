//! Loads in Pi's conversation logs: a `read` of the skill's file, or the message that `/skill:` became.

use crate::agents::kit::logs::{self, Load, Logs};
use crate::agents::kit::settings::Settings;
use crate::base::pattern;
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::place::Place;
use serde_json::Value;

pub fn logs(place: &Place) -> Logs {
    let (base, settings) = (
        super::base(place, Scope::User),
        Settings::or_empty(&Disk::default(), &super::settings::file(place, Scope::User)),
    );
    let moved = place
        .var("PI_CODING_AGENT_SESSION_DIR")
        .or(settings.value["sessionDir"].as_str());
    let folders =
        std::iter::once(base.join("sessions")).chain(moved.map(|folder| place.resolve(folder, &place.project)));
    Logs {
        folders: folders.collect(),
        mark: ".md",
        loads,
    }
}

fn loads(entry: &Value) -> Vec<Load> {
    let message = &entry["message"];
    if message["role"] == "user" {
        let called = logs::texts(&message["content"])
            .filter_map(|text| pattern!(r#"^<skill name=".*?" location="(.*?)">\n"#).captures(text));
        return called
            .map(|found| Load {
                skill: found[1].to_owned(),
                by_command: true,
            })
            .collect();
    }
    let calls = message["content"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|part| part["type"] == "toolCall");
    let read = |call: &Value| match call["name"].as_str() {
        // A loose file can be a skill too, but only in a folder of skills.
        Some("read") => call["arguments"]["path"]
            .as_str()
            .filter(|path| path.ends_with("SKILL.md") || (path.ends_with(".md") && path.contains("skills")))
            .map(str::to_owned)
            .into_iter()
            .collect(),
        Some("bash") => logs::read_by_command(call["arguments"]["command"].as_str().unwrap_or_default()),
        _ => Vec::new(),
    };
    calls
        .flat_map(read)
        .map(|skill| Load {
            skill,
            by_command: false,
        })
        .collect()
}
