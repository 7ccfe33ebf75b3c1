//! Pi with one tool, `read`, which is also how its model loads a skill. Extensions are left out, since they are code.
//! Its MCP support is one of them.

use super::settings;
use crate::agents::kit::headless::{Event, Headless, Invocation, RunSetup, text, words};
use crate::agents::kit::settings::{Settings, strings};
use crate::base::language::{Phrase, msg};
use crate::base::pattern;
use crate::disk::Clutter;
use crate::model::Scope;
use serde_json::Value;

pub const HEADLESS: Headless = Headless {
    trusts: |setup| setup.view.trusted,
    prepare,
    events,
};

/// Without `--offline` it would install missing packages.
const BARE: [&str; 2] = ["--no-extensions", "--offline"];
const ARGUMENTS: &[&str] = &[
    "--print",
    "--mode",
    "json",
    "--no-session",
    "--no-prompt-templates",
    "--tools",
    "read",
];

fn prepare(setup: &RunSetup) -> Result<Invocation, Phrase> {
    let mut arguments = words(&[&BARE, ARGUMENTS].concat());
    if setup.env.trusted == Some(true) {
        arguments.push("--approve".into());
    }
    // Left to itself, Pi turns to any provider that has a key if the user's is not there.
    if let Some((provider, model)) = chosen_model(setup)? {
        let listed = setup.program.ask(&[&BARE[..], &["--list-models"]].concat(), &[])?;
        listed.failure.map_or(Ok(()), Err)?;
        let is_there = listed
            .output
            .lines()
            .any(|line| line.split_whitespace().next() == Some(&provider));
        if !is_there || is_redirected(setup, &provider) {
            return Err(msg!(
                "Your provider in Pi is {provider}, which needs an extension or a sign-in. A test runs no extensions, so nothing was sent. Ask a model instead.",
                provider
            ));
        }
        arguments.extend(["--provider".into(), provider, "--model".into(), model]);
    }
    Ok(Invocation {
        arguments,
        ..Invocation::default()
    })
}

/// `None` if the user has left the choice to Pi.
fn chosen_model(setup: &RunSetup) -> Result<Option<(String, String)>, Phrase> {
    let layers = [Scope::Project, Scope::User]
        .map(|scope| Settings::or_empty(setup.disk, &settings::file(setup.env, scope)).value);
    let get = |key: &str| {
        layers
            .iter()
            .map(|layer| &layer[key])
            .find(|value| !value.is_null())
            .unwrap_or(&Value::Null)
    };
    let (provider, model) = (get("defaultProvider").as_str(), get("defaultModel").as_str());
    let first_enabled = strings(get("enabledModels")).first().copied();
    let spelt_out = first_enabled
        .filter(|first| !first.contains(['*', '?']))
        .and_then(|first| first.split_once('/'));
    match provider.zip(model).or(spelt_out) {
        Some((provider, model)) => Ok(Some((provider.to_owned(), model.to_owned()))),
        None if provider.is_none() && first_enabled.is_none() => Ok(None),
        None => Err(msg!(
            "Pi's settings do not name one model, so nothing was sent. Save a default model in Pi first."
        )),
    }
}

/// An extension can send a provider that Pi knows through a proxy, or to another account.
fn is_redirected(setup: &RunSetup, provider: &str) -> bool {
    let registers = |code: String| {
        let mut calls = pattern!(r#"registerProvider\(\s*["'`]([^"'`]+)"#).captures_iter(&code);
        calls.any(|call| &call[1] == provider)
    };
    [Scope::User, Scope::Project].into_iter().any(|scope| {
        let folder = setup.disk.real(&super::base(setup.env, scope).join("extensions"));
        let mut files = setup
            .disk
            .walk(&folder, &[Clutter::Git, Clutter::Dependencies])
            .flatten();
        files.any(|file| setup.disk.read_text(&file.path).is_ok_and(registers))
    })
}

fn events(line: &Value) -> Vec<Event> {
    let message = &line["message"];
    if line["type"] != "message_end" || message["role"] != "assistant" {
        return Vec::new();
    }
    let mut events = vec![Event::Respondent {
        model: text(&message["model"]),
        provider: text(&message["provider"]),
    }];
    let blocks = message["content"].as_array().into_iter().flatten();
    let reads = blocks.filter(|block| block["type"] == "toolCall" && block["name"] == "read");
    events.extend(reads.map(|block| Event::Reached(text(&block["arguments"]["path"]))));
    events.push(match message["stopReason"].as_str() {
        Some("toolUse") => Event::TurnEnded,
        Some("stop") => Event::Finished,
        _ if message["errorMessage"].is_string() => Event::Failed(text(&message["errorMessage"])),
        _ => Event::Failed(text(&message["stopReason"])),
    });
    events
}
