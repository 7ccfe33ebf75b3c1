//! Pi with one tool, `read`, which is also how its model loads a skill. Extensions are left out, since they are code.
//! Its MCP support is one of them.

use super::settings;
use crate::agents::kit::glob::Glob;
use crate::agents::kit::headless::{Event, Headless, Invocation, RunSetup, text, words};
use crate::agents::kit::settings::{Settings, strings};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern};
use crate::disk::Clutter;
use crate::model::Scope;
use serde_json::Value;
use std::collections::HashSet;
use std::path::PathBuf;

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
    let chosen = chosen_model(setup)?;
    if let Some(file) = redirecting_extension(setup, chosen.as_ref().map(|(provider, _)| &**provider))? {
        return Err(msg!(
            "The extension {path} may decide where Pi sends a request. A test runs no extensions, so nothing was sent. Ask a model instead.",
            path = setup.env.show_from_home(&file)
        ));
    }
    // Left to itself, Pi turns to any provider that has a key if the user's is not there, and to any model of a like name.
    if let Some((provider, model)) = chosen {
        let listed = setup.program.ask(&[&BARE[..], &["--list-models"]].concat(), &[])?;
        listed.failure.map_or(Ok(()), Err)?;
        if !listed
            .output
            .lines()
            .any(|line| line.split_whitespace().take(2).eq([&*provider, &*model]))
        {
            return Err(msg!(
                "Without its extensions, Pi does not offer your model {model} of {provider}, so nothing was sent. Check your sign-in, or ask a model instead.",
                model,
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
    let enabled = strings(get("enabledModels"));
    let is_enabled = |(provider, model): &(&str, &str)| {
        let names = [format!("{provider}/{model}"), (*model).to_owned()];
        let fits = |pattern: &&str| {
            names
                .iter()
                .any(|name| Glob::new(without_thinking(pattern)).matches(name))
        };
        enabled.is_empty() || enabled.iter().any(fits)
    };
    let first = enabled.first().filter(|first| !first.contains(['*', '?']));
    match provider
        .zip(model)
        .filter(is_enabled)
        .or(first.and_then(|first| without_thinking(first).split_once('/')))
    {
        Some((provider, model)) => Ok(Some((provider.to_owned(), model.to_owned()))),
        None if provider.is_none() && enabled.is_empty() => Ok(None),
        None => Err(msg!(
            "Pi's settings do not name one model, so nothing was sent. Save a default model in Pi first."
        )),
    }
}

fn without_thinking(pattern: &str) -> &str {
    let level = pattern!(r":(?:off|minimal|low|medium|high|xhigh|max)$").find(pattern);
    &pattern[..level.map_or(pattern.len(), |level| level.start())]
}

/// An extension can send a provider that Pi knows through a proxy, or to another account. One counts unless it plainly
/// names another provider than the user's.
fn redirecting_extension(setup: &RunSetup, provider: Option<&str>) -> Result<Option<PathBuf>, Phrase> {
    let may_redirect = |code: String| {
        let mut calls = pattern!(r#"registerProvider\s*\(\s*(?:["'`]([^"'`$]+)["'`]\s*,)?"#).captures_iter(&code);
        calls.any(|call| {
            call.get(1)
                .zip(provider)
                .is_none_or(|(named, provider)| named.as_str() == provider)
        })
    };
    let mut waiting = Vec::new();
    let mut has_packages = false;
    for scope in [Scope::User, Scope::Project] {
        let base = super::base(setup.env, scope);
        let stated = Settings::or_empty(setup.disk, &settings::file(setup.env, scope)).value;
        // A pattern stands for the folder that it starts in.
        let entries = strings(&stated["extensions"])
            .into_iter()
            .filter(|entry| !entry.starts_with(['-', '!']));
        let fixed = entries.filter_map(|entry| entry.trim_start_matches('+').split('*').next());
        waiting.extend(
            fixed
                .filter(|entry| !entry.is_empty())
                .map(|entry| settings::resolve(setup.env, entry, &base)),
        );
        waiting.push(base.join("extensions"));
        has_packages |= stated["packages"].is_array();
    }
    if has_packages {
        let listed = setup.program.ask(&["list"], &[])?;
        listed.failure.map_or(Ok(()), Err)?;
        waiting.extend(
            listed
                .output
                .lines()
                .map(|line| PathBuf::from(line.trim()))
                .filter(|path| path.is_absolute()),
        );
    }
    let mut seen = HashSet::new();
    while let Some(path) = waiting.pop() {
        let real = setup.disk.real(&path);
        if !seen.insert(real.clone()) {
            continue;
        } else if let Ok(entries) = setup.disk.list(&real) {
            let own = entries.iter().filter(|entry| Clutter::of(&entry.name).is_none());
            waiting.extend(own.map(|entry| real.join(&entry.name)));
        } else if pattern!(r"\.[cm]?[jt]s$").is_match(&paths::text(&path))
            && setup.disk.read_text(&real).is_ok_and(may_redirect)
        {
            return Ok(Some(path));
        }
    }
    Ok(None)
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
