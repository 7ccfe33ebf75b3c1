//! Changes to an agent's settings that concern no one skill: plugins, trust, roots and our hook.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, Scope};
use crate::os::{command_text, files, own_process};
use crate::survey::Handle;
use std::path::Path;

pub(super) fn switch_plugin(
    builder: &mut PlanBuilder,
    agent: AgentId,
    plugin: &str,
    on: bool,
    scope: Option<Scope>,
) -> Result<Phrase> {
    let name = agent.title();
    let Some(&was_on) = builder.survey.view(agent)?.plugins.get(plugin) else {
        return Err(Error::Refused(msg!("{name} has no plugin {plugin}.", name, plugin)));
    };
    if was_on != on {
        builder.expected.anything = true;
        write_plugin_switch(builder, agent, plugin, on, scope)?;
        let view = builder.survey.view(agent)?;
        let own = view.skills.iter().filter(|skill| view.plugin_of(skill) == Some(plugin));
        super::use_sets::note_switch(builder, agent, &Vec::from_iter(own.map(|skill| &skill.name)), on, scope)?;
        builder.plan.note(msg!(
            "This goes for all that the plugin brings, such as hooks and MCP servers, and not only for its skills."
        ));
    }
    Ok(if on {
        msg!("Switched on the plugin {plugin} in {name}", plugin, name)
    } else {
        msg!("Switched off the plugin {plugin} in {name}", plugin, name)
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
        if builder.scan(agent, None).plugins.get(plugin).copied().unwrap_or(false) == on {
            return Ok(());
        }
    }
    Err(Error::NoEffect(msg!(
        "Higher-priority settings decide whether {name} loads the plugin {plugin}.",
        name = agent.title(),
        plugin
    )))
}

pub(super) fn trust(builder: &mut PlanBuilder, agent: AgentId) -> Result<Phrase> {
    builder.expected.anything = true;
    let cannot = || agent.rules().cannot(msg!("trust a project"));
    agent.rules().abilities.trust.ok_or_else(cannot)?(&mut builder.plan)?;
    let name = agent.title();
    let project = builder.survey.env.show_from_home(&builder.survey.env.project);
    builder.plan.warn(msg!("Trust covers more than skills: {name} will also use this project's settings and run its extensions. It extends to every folder inside.", name));
    Ok(msg!("Trusted {project} in {name}", project, name))
}

pub(super) fn add_root(builder: &mut PlanBuilder, agent: AgentId, root: &Handle) -> Result<Phrase> {
    let added = builder
        .survey
        .env
        .added
        .iter()
        .find(|path| Handle::text_of(path) == root.text());
    let folder = added.cloned().map_or_else(|| builder.survey.root(root), Ok)?;
    let cannot = || agent.rules().cannot(msg!("add a folder to the settings"));
    agent.rules().abilities.add_root.ok_or_else(cannot)?(&mut builder.plan, &folder)?;
    Ok(msg!(
        "Added {path} to {agent}'s settings",
        path = builder.show(&folder),
        agent = agent.title()
    ))
}

/// What an agent's hook runs. `None` for `program` means the command line that was installed beside this program.
fn snapshot_command(program: Option<&Path>) -> Result<String> {
    let program = program.map(Path::to_owned).or_else(own_process::command_line);
    let lasting = program.filter(|program| !own_process::is_transient(program));
    let quoted = lasting.and_then(|program| command_text::quote(&paths::slashed(&program)));
    let missing = || {
        Error::Refused(msg!(
            "That needs the command line, skillscope, installed beside this program in a place where it stays."
        ))
    };
    Ok(format!("{} snapshot", quoted.ok_or_else(missing)?))
}

/// Whether the program that a hook's command names is still there.
pub fn runs_a_program(command: &str) -> bool {
    let words = command_text::split(command).unwrap_or_default();
    words
        .first()
        .map(Path::new)
        .is_some_and(|program| program.is_relative() || files::is_file(program))
}

pub(super) fn start_hook(
    builder: &mut PlanBuilder,
    agent: AgentId,
    on: bool,
    program: Option<&Path>,
) -> Result<Phrase> {
    let name = agent.title();
    let Some(hooks) = agent.rules().start_hooks(builder.plan.env) else {
        return Err(Error::Refused(msg!(
            "Skillscope knows no hook that {name} runs when it starts.",
            name
        )));
    };
    let command = on.then(|| snapshot_command(program)).transpose()?;
    hooks.set(&mut builder.plan, command.as_deref())?;
    if on && hooks.are_all_off(&builder.plan.disk) {
        builder.plan.warn(msg!(
            "It will not run while {path} turns all hooks off.",
            path = builder.show(&hooks.file)
        ));
    }
    Ok(if on {
        msg!("Had {name} record versions when it starts", name)
    } else {
        msg!("Stopped {name} from recording versions when it starts", name)
    })
}
