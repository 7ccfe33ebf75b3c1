//! Switching a whole plugin off and on in an agent's own settings.

use super::Work;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::model::{AgentId, Scope};

impl Work<'_> {
    pub(super) fn switch_plugin(
        &mut self,
        agent: AgentId,
        plugin: &str,
        on: bool,
        scope: Option<Scope>,
    ) -> Result<Phrase> {
        let name = agent.title();
        let Some(&was_on) = self.survey.view(agent)?.plugins.get(plugin) else {
            return Err(self.refuse(say!("{name} has no plugin {plugin}.", name, plugin)));
        };
        if was_on != on {
            self.write_plugin_switch(agent, plugin, on, scope)?;
            self.plan.note(say!(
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
    fn write_plugin_switch(&mut self, agent: AgentId, plugin: &str, on: bool, scope: Option<Scope>) -> Result<()> {
        let untouched = self.plan.clone();
        for tried in scope.map_or(vec![Scope::User, Scope::Project], |scope| vec![scope]) {
            self.plan = untouched.clone();
            match agent.rules().switch_plugin(&mut self.plan, plugin, on, tried) {
                Err(Error::Unsupported { .. }) if scope.is_none() => continue,
                written => written?,
            }
            if self.look(agent, None).plugins.get(plugin).copied().unwrap_or(false) == on {
                return Ok(());
            }
        }
        Err(self.no_effect(say!(
            "Stronger settings decide whether {name} loads the plugin {plugin}.",
            name = agent.title(),
            plugin
        )))
    }
}
