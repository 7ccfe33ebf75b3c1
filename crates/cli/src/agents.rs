//! `agents` and `plugin`: which agents there are, and their plugins.

use crate::arguments::PluginCommand;
use crate::changes::Request;
use crate::print::{self, DIM, safe};
use crate::{Context, Result};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use serde::Serialize;
use serde_json::json;
use skillscope_core::agents::{Evidence, Rule};
use skillscope_core::changes::Intent;
use skillscope_core::model::AgentId;
use skillscope_core::os::surroundings;
use skillscope_core::store::config::Config;
use std::ffi::OsStr;
use std::io::Write;

/// Programs rely on these fields: add, but never change or remove.
#[derive(Serialize)]
struct AgentEntry {
    id: AgentId,
    name: &'static str,
    shown: bool,
    checked: Option<&'static str>,
    installed: Option<String>,
    evidence: Evidence,
    unknown: &'static [Rule],
}

/// Takes an agent's id, and offers those of the built-in ones to a shell's completion.
#[derive(Clone)]
pub struct IdParser;

impl TypedValueParser for IdParser {
    type Value = AgentId;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> std::result::Result<AgentId, clap::Error> {
        by_id.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            AgentId::built_in().map(|agent| PossibleValue::new(agent.id())),
        ))
    }
}

/// Arguments are parsed before the settings are read, and those name the user's own tools.
pub fn by_id(id: &str) -> std::result::Result<AgentId, String> {
    let users_own = || {
        let mut env = surroundings::home().ok()?;
        Config::load(&env).ok()?.apply(&mut env);
        AgentId::all(&env).find(|agent| agent.id() == id)
    };
    id.parse().or_else(|unknown| users_own().ok_or(unknown))
}

/// Programs rely on these fields: add, but never change or remove.
#[derive(Serialize)]
struct PluginEntry<'a> {
    agent: AgentId,
    id: &'a str,
    on: bool,
}

pub fn list(context: &Context, json: bool) -> Result {
    let shown = skillscope_core::agents::shown(&Default::default(), &context.env);
    let entry = |id: AgentId| AgentEntry {
        id,
        name: id.name(),
        shown: shown.contains(&id),
        checked: id.checked_version(),
        installed: id.installed_version(&context.env),
        evidence: id.rules().evidence,
        unknown: id.rules().unknown,
    };
    let is_asked = |id: &AgentId| context.options.agent.is_none_or(|asked| asked == *id);
    let agents: Vec<_> = AgentId::all(&context.env).filter(is_asked).map(entry).collect();
    if json {
        return Ok(print::json(&json!({ "schema": 1, "agents": agents }))?);
    }
    let mut out = print::out();
    for agent in agents {
        let state = if agent.shown { "shown" } else { "not shown" };
        let checked = agent.checked.map_or_else(
            || agent.evidence.words().english().to_lowercase(),
            |version| format!("checked against {version}"),
        );
        let installed = agent.installed.map(|version| format!(", {} installed", safe(&version)));
        let id = agent.id.id();
        let name = safe(agent.name);
        let installed = installed.unwrap_or_default();
        writeln!(out, "{id:12} {name:18} {state:9}  {DIM}{checked}{installed}{DIM:#}")?;
    }
    Ok(out.flush()?)
}

pub fn plugin(context: &Context, command: PluginCommand) -> Result {
    let (given, on) = match command {
        PluginCommand::List { json } => return list_plugins(context, json),
        PluginCommand::Enable(given) => (given, true),
        PluginCommand::Disable(given) => (given, false),
    };
    let mut request = Request::new(context);
    let mut views = request.survey.views.iter();
    let owner = views
        .find(|view| view.plugins.contains_key(&given.plugin))
        .map(|view| view.agent);
    let intent = Intent::SwitchPlugin {
        agent: context.options.agent.or(owner).unwrap_or_else(|| context.agent()),
        plugin: given.plugin,
        on,
        scope: given.scoped.scope,
    };
    request.make(&intent, given.scoped.write.dry_run)
}

fn list_plugins(context: &Context, json: bool) -> Result {
    let survey = context.survey();
    let mut plugins = Vec::new();
    for view in &survey.views {
        let agent = view.agent;
        plugins.extend(view.plugins.iter().map(|(id, &on)| PluginEntry { agent, id, on }));
    }
    if json {
        return Ok(print::json(&json!({ "schema": 1, "plugins": plugins }))?);
    }
    let mut out = print::out();
    for PluginEntry { agent, id, on } in &plugins {
        writeln!(
            out,
            "{:12} {:3} {}",
            agent.name(),
            if *on { "on" } else { "off" },
            safe(id)
        )?;
    }
    if plugins.is_empty() {
        writeln!(out, "No plugins were found.")?;
    }
    Ok(out.flush()?)
}
