//! Codex loads a skill with a shell command, so it must keep its shell. Its sandbox is given nothing to read but the
//! skills and the project's instructions: with no program to start there, each command fails, and shows in the output
//! all the same.

use super::layers::{Layer, Layers};
use crate::agents::kit::headless::{Event, Headless, Invocation, RunSetup, text, words};
use crate::base::language::Phrase;
use crate::base::paths;
use serde_json::Value;
use std::path::Path;
use toml_edit::InlineTable;

pub const HEADLESS: Headless = Headless {
    trusts,
    prepare,
    events,
};

/// Each of these gives the model a tool outside the sandbox, or runs the user's own commands. The last would keep
/// trying a provider that cannot be reached, without a word.
const FEATURES_OFF: [&str; 10] = [
    "apps",
    "browser_use",
    "browser_use_external",
    "computer_use",
    "hooks",
    "image_generation",
    "multi_agent",
    "shell_snapshot",
    "skill_mcp_dependency_install",
    "unbounded_connection_retries",
];

/// Only `exec` takes this key, and prefers it to a sign-in.
const KEY: &str = "CODEX_API_KEY";

fn trusts(setup: &RunSetup) -> bool {
    let user = Layer::of_user(setup.disk, setup.env);
    let level = |folder: &&Path| super::config::at(&user.top, &["projects", folder.to_str()?, "trust_level"])?.as_str();
    match setup.project_folders().iter().find_map(level) {
        Some(level) => level == "trusted",
        None => !setup.project_has_any(&[".codex", ".agents", "AGENTS.md", "AGENTS.override.md"]),
    }
}

fn prepare(setup: &RunSetup) -> Result<Invocation, Phrase> {
    let layers = Layers::load(setup.disk, setup.env);
    let mut settings = vec![
        r#"approval_policy="never""#.to_owned(),
        "notify=[]".to_owned(),
        "agents.enabled=false".to_owned(),
        r#"default_permissions="skillscope""#.to_owned(),
        format!("permissions.skillscope.filesystem={}", readable(setup, &layers)),
        format!(
            "mcp_servers={}",
            all_switched_off(&setup.program.ask(&["mcp", "list", "--json"], &[])?.json()?)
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
    let stated = |key: &str| Some(layers.find(&[key])?.1.as_str()?.to_owned());
    let provider = stated("model_provider").unwrap_or("openai".into());
    let has_sign_in = || {
        setup
            .program
            .ask(&["login", "status"], &[KEY])
            .map(|reply| reply.failure.is_none())
    };
    let prefers_sign_in = provider == "openai" && setup.env.var(KEY).is_some() && has_sign_in()?;
    Ok(Invocation {
        arguments,
        without: if prefers_sign_in { vec![KEY] } else { Vec::new() },
        model: stated("model").or_else(|| default_model(setup)).unwrap_or_default(),
        provider,
    })
}

/// Codex reads the project's instructions under the sandbox's rules too, and does without them in silence. It needs
/// the repository's marker to look above the folder that it starts in.
fn readable(setup: &RunSetup, layers: &Layers) -> InlineTable {
    let listed = |key: &str| {
        layers
            .find(&[key])
            .and_then(|(_, item)| item.as_array())
            .into_iter()
            .flatten()
            .filter_map(|name| name.as_str())
    };
    let mut names = vec!["AGENTS.md", "AGENTS.override.md", ".git"];
    names.extend(listed("project_doc_fallback_filenames").chain(listed("project_root_markers")));
    let instructions = setup
        .env
        .project
        .ancestors()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let skills = setup
        .view
        .roots
        .iter()
        .filter(|root| root.exists)
        .map(|root| root.path.clone());
    let mut readable = InlineTable::new();
    readable.insert(":root", "none".into());
    for path in instructions
        .filter(|path| setup.disk.exists(path))
        .flat_map(|path| [setup.disk.real(&path), path])
        .chain(skills)
    {
        readable.insert(paths::text(&path), "read".into());
    }
    readable
}

/// Its output names no model. Where the settings name none either, it takes the first that its catalogue shows.
fn default_model(setup: &RunSetup) -> Option<String> {
    let catalogue = setup.program.ask(&["debug", "models"], &[]).ok()?.json().ok()?;
    let shown = catalogue["models"]
        .as_array()?
        .iter()
        .filter(|model| model["visibility"] == "list");
    Some(text(&shown.min_by_key(|model| model["priority"].as_i64())?["slug"]))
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
        (Some("item.completed"), Some("command_execution" | "file_change" | "web_search")) => vec![Event::Tool],
        (Some("turn.completed"), _) => vec![Event::Finished],
        (Some("turn.failed"), _) => vec![Event::Failed(text(&line["error"]["message"]))],
        (Some("error"), _) => vec![Event::Failed(text(&line["message"]))],
        _ => Vec::new(),
    }
}
