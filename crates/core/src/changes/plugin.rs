//! Switching a whole plugin off and on in an agent's own settings.

use super::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::model::{AgentId, Scope};

pub(super) fn switch_plugin(
    builder: &mut PlanBuilder,
    agent: AgentId,
    plugin: &str,
    on: bool,
    scope: Option<Scope>,
) -> Result<Phrase> {
    let name = agent.title();
    let Some(&was_on) = builder.survey.view(agent)?.plugins.get(plugin) else {
        return Err(Error::Refused(say!("{name} has no plugin {plugin}.", name, plugin)));
    };
    if was_on != on {
        write_plugin_switch(builder, agent, plugin, on, scope)?;
        builder.plan.note(say!(
            "This goes for all that the plugin brings, such as hooks and MCP servers, and not only for its skills."
        ));
    }
    Ok(if on {
        say!("Switched on the plugin {plugin} in {name}", plugin, name)
    } else {
        say!("Switched off the plugin {plugin} in {name}", plugin, name)
    })
}

/// With no scope, the project's settings are tried where the user's are overruled.
fn write_plugin_switch(
    builder: &mut PlanBuilder,
    agent: AgentId,
    plugin: &str,
    on: bool,
    scope: Option<Scope>,
) -> Result<()> {
    let untouched = builder.plan.clone();
    for tried in scope.map_or(vec![Scope::User, Scope::Project], |scope| vec![scope]) {
        builder.plan = untouched.clone();
        match agent.rules().switch_plugin(&mut builder.plan, plugin, on, tried) {
            Err(Error::Unsupported { .. }) if scope.is_none() => continue,
            written => written?,
        }
        if builder.look(agent, None).plugins.get(plugin).copied().unwrap_or(false) == on {
            return Ok(());
        }
    }
    Err(Error::NoEffect(say!(
        "Stronger settings decide whether {name} loads the plugin {plugin}.",
        name = agent.title(),
        plugin
    )))
}
