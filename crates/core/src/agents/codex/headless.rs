//! Codex loads a skill with a shell command, so it must keep its shell. Its sandbox is given nothing but the skills'
//! folders to read: with no program to start there, each command fails, and shows in the output all the same.

use crate::agents::kit::headless::{Event, Headless, RunSetup, text, words};
use crate::base::language::Phrase;
use crate::base::paths;
use serde_json::Value;
use toml_edit::InlineTable;

pub const HEADLESS: Headless = Headless { arguments, events };

/// Each of these gives the model a tool outside the sandbox, or runs the user's own commands.
const FEATURES_OFF: [&str; 9] = [
    "apps",
    "browser_use",
    "browser_use_external",
    "computer_use",
    "hooks",
    "image_generation",
    "multi_agent",
    "shell_snapshot",
    "skill_mcp_dependency_install",
];

fn arguments(setup: &RunSetup) -> Result<Vec<String>, Phrase> {
    let mut readable = InlineTable::new();
    readable.insert(":root", "none".into());
    for root in setup.view.roots.iter().filter(|root| root.exists) {
        readable.insert(paths::text(&root.path), "read".into());
    }
    let mut settings = vec![
        r#"approval_policy="never""#.to_owned(),
        "notify=[]".to_owned(),
        r#"default_permissions="skillscope""#.to_owned(),
        format!("permissions.skillscope.filesystem={readable}"),
        format!(
            "mcp_servers={}",
            all_switched_off(&(setup.query)(&["mcp", "list", "--json"])?)
        ),
    ];
    settings.extend(FEATURES_OFF.map(|feature| format!("features.{feature}=false")));

    let mut arguments = words(&[
        "exec",
        "--json",
        "--ephemeral",
        "--skip-git-repo-check",
        "--ignore-rules",
    ]);
    for setting in settings {
        arguments.extend(["--config".to_owned(), setting]);
    }
    arguments.push("-".to_owned());
    Ok(arguments)
}

/// Codex has no switch for all servers. An entry for a plugin's server is valid only with a transport of its own.
fn all_switched_off(servers: &Value) -> InlineTable {
    let mut table = InlineTable::new();
    for server in servers.as_array().into_iter().flatten() {
        let mut entry = InlineTable::new();
        entry.insert("enabled", false.into());
        match server["transport"]["type"].as_str() {
            Some("stdio") => entry.insert("command", "none".into()),
            _ => entry.insert("url", "http://localhost".into()),
        };
        table.insert(text(&server["name"]), entry.into());
    }
    table
}

fn events(line: &Value) -> Vec<Event> {
    let item = &line["item"];
    match (line["type"].as_str(), item["type"].as_str()) {
        (Some("item.started"), Some("command_execution")) => vec![Event::Reached(text(&item["command"]))],
        (Some("item.completed"), Some("command_execution" | "file_change" | "web_search")) => vec![Event::Step],
        (Some("turn.completed"), _) => vec![Event::Finished],
        (Some("turn.failed"), _) => vec![Event::Failed(text(&line["error"]["message"]))],
        _ => Vec::new(),
    }
}
