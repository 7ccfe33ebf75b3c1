//! Loads in Pi's conversation logs: a `read` of the skill's file, or the message that `/skill:` became.

use crate::agents::kit::logs::{self, Load, Logs, Store};
use crate::agents::kit::settings::Settings;
use crate::base::pattern;
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::environment::Environment;
use serde_json::Value;

pub fn logs(env: &Environment) -> Logs {
    let base = super::base(env, Scope::User);
    let settings = Settings::or_empty(&Disk::default(), &super::settings::file(env, Scope::User));
    let moved = env
        .var("PI_CODING_AGENT_SESSION_DIR")
        .or(settings.value["sessionDir"].as_str());
    let folders = std::iter::once(base.join("sessions")).chain(moved.map(|folder| env.resolve(folder, &env.project)));
    let store = Store::Lines {
        folders: folders.collect(),
        marks: &[".md"],
    };
    Logs { store, loads }
}

fn loads(entry: &Value) -> Vec<Load> {
    let message = &entry["message"];
    if message["role"] == "user" {
        let called = logs::texts(&message["content"])
            .filter_map(|text| pattern!(r#"^<skill name=".*?" location="(.*?)">\n"#).captures(text));
        return called.map(|found| Load::by_command(&found[1])).collect();
    }
    let parts = message["content"].as_array().into_iter().flatten();
    // What a `codemode` script calls is told in its result.
    let nested = message["nestedCalls"]["calls"].as_array().into_iter().flatten();
    parts
        .filter(|part| part["type"] == "toolCall")
        .chain(nested)
        .flat_map(read_by)
        .collect()
}

fn read_by(call: &Value) -> Vec<Load> {
    let arguments = &call["arguments"];
    let is_first_page = arguments["offset"].as_u64().is_none_or(|line| line <= 1);
    // A loose file can be a skill too, but only in a folder of skills.
    let is_skill = |path: &&str| path.ends_with("SKILL.md") || (path.ends_with(".md") && path.contains("skills"));
    match call["name"].as_str() {
        Some("read") if is_first_page => {
            Vec::from_iter(arguments["path"].as_str().filter(is_skill).map(Load::by_model))
        }
        Some("bash") => logs::read_by_command(arguments["command"].as_str().unwrap_or_default(), None),
        _ => Vec::new(),
    }
}
