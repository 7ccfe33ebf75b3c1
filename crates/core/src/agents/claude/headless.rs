//! Claude Code with tools that only read. Its Skill tool is offered but needs a permission that nobody gives, so a call
//! shows in the output, loads nothing, and is not counted as a use.

use super::{layers, plugins, state_file};
use crate::agents::kit::headless::{Event, Headless, Invocation, RunSetup, text, words};
use crate::agents::kit::settings::{Settings, strings};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use serde_json::{Value, json};

pub const HEADLESS: Headless = Headless {
    trusts,
    prepare,
    events,
};

const ARGUMENTS: &[&str] = &[
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--no-session-persistence",
    "--tools",
    "Skill,Read,Glob,Grep",
    "--permission-mode",
    "dontAsk",
];
const KEY: &str = "ANTHROPIC_API_KEY";

/// With `--print` it asks nobody, and takes the project's settings, which can name another server.
fn trusts(setup: &RunSetup) -> bool {
    let its_files = [".claude", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".mcp.json"];
    plugins::is_trusted(setup.disk, setup.env) || !setup.project_has_any(&its_files)
}

fn prepare(setup: &RunSetup) -> Result<Invocation, Phrase> {
    let mut arguments = words(ARGUMENTS);
    let mut settings = json!({
        "disableAllHooks": true,
        "disableSkillShellExecution": true,
        "permissions": { "ask": ["Skill"], "deny": ["mcp__*"] },
    });
    // Beside an administrator's list of servers, it refuses the flag that leaves all of them out.
    let managed = layers::managed_folder(setup.env).join("managed-mcp.json");
    if setup.disk.exists(&managed) {
        let servers = Settings::or_empty(setup.disk, &managed).value;
        let names = servers["mcpServers"]
            .as_object()
            .into_iter()
            .flat_map(|servers| servers.keys());
        settings["deniedMcpServers"] = names.map(|name| json!({ "serverName": name })).collect();
    } else {
        arguments.push("--strict-mcp-config".into());
    }
    // On Windows it starts through a batch file, which JSON does not survive as an argument.
    let file = setup.program.file(&settings.to_string())?;
    arguments.extend(["--settings".into(), paths::text(&file).into_owned()]);
    let without = if must_do_without_key(setup)? {
        vec![KEY]
    } else {
        Vec::new()
    };
    Ok(Invocation {
        arguments,
        without,
        ..Invocation::default()
    })
}

/// In a terminal it uses a key from the environment only once the user has agreed. With `--print` the key always wins.
fn must_do_without_key(setup: &RunSetup) -> Result<bool, Phrase> {
    let state = Settings::or_empty(setup.disk, &state_file(setup.env)).value;
    // It remembers a key by its last 20 characters.
    let was = |answer: &str, key: &str| {
        let end = key
            .trim()
            .char_indices()
            .rev()
            .nth(19)
            .map_or(key, |(at, _)| &key.trim()[at..]);
        strings(&state["customApiKeyResponses"][answer]).contains(&end)
    };
    let mut files = layers::own_files(setup.disk, setup.env).into_iter();
    let stated = files.find_map(|file| {
        Some((
            Settings::or_empty(setup.disk, &file).value["env"][KEY]
                .as_str()?
                .to_owned(),
            file,
        ))
    });
    if let Some((_, file)) = stated.filter(|(key, _)| was("rejected", key)) {
        return Err(msg!(
            "{path} has a key that you told Claude Code not to use, and that a test would be billed to. Nothing was sent.",
            path = setup.env.show_from_home(&file)
        ));
    }
    let Some(key) = setup.env.var(KEY).filter(|key| !was("approved", key)) else {
        return Ok(false);
    };
    let has_account = setup.program.ask(&["auth", "status"], &[KEY])?.json()?["loggedIn"] == true;
    if !has_account && was("rejected", key) {
        return Err(msg!(
            "You have told Claude Code not to use the key in ANTHROPIC_API_KEY, and it is not signed in. Nothing was sent."
        ));
    }
    Ok(has_account)
}

fn events(line: &Value) -> Vec<Event> {
    match (line["type"].as_str(), line["subtype"].as_str()) {
        (Some("system"), Some("init")) => {
            let provider = line["apiKeySource"].as_str().filter(|source| *source != "none");
            let loaded = [&line["skills"], &line["slash_commands"]].into_iter().flat_map(strings);
            vec![
                Event::Respondent {
                    model: text(&line["model"]),
                    provider: provider.unwrap_or_default().to_owned(),
                },
                Event::Loaded(loaded.map(str::to_owned).collect()),
            ]
        }
        (Some("system"), Some("api_retry")) => vec![Event::Failed(text(&line["error"]))],
        // It words a failure as an answer of the model's.
        (Some("assistant"), _) if line["error"].is_null() => {
            let blocks = line["message"]["content"].as_array().into_iter().flatten();
            blocks
                .filter_map(tool_use)
                .chain([Event::Turn(text(&line["message"]["id"]))])
                .collect()
        }
        (Some("result"), _) if line["is_error"] == true => vec![Event::Failed(text(&line["result"]))],
        (Some("result"), _) => vec![Event::Finished],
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
