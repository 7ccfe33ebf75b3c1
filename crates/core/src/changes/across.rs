//! Changes to a skill as a name, across its copies and across several agents.

use super::merge::merge_into;
use super::share::share_targets;
use super::switch::check_switchable;
use super::switch::set_switches_or_blame;
use super::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::model::{AgentId, Scope, Skill};
use crate::survey::{Handle, Survey, Target, likeness};
use std::collections::HashSet;

/// Each agent's verdict on each file that goes by one of this file's names.
pub fn copies_of<'s>(survey: &'s Survey, target: &'s Target) -> Vec<(AgentId, &'s Skill)> {
    let mut names: Vec<_> = survey
        .verdicts(&target.real)
        .map(|(_, skill)| &skill.name)
        .chain([&target.name])
        .collect();
    names.sort();
    names.dedup();
    names
        .into_iter()
        .flat_map(|name| survey.named(name))
        .map(|(view, skill)| (view.agent, skill))
        .collect()
}

fn agent_names(agents: &[AgentId]) -> Phrase {
    match agents {
        [only] => only.title(),
        _ => say!("{count} agents", count = agents.len()),
    }
}

pub(super) fn switch_in(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    agents: &[AgentId],
    on: bool,
    scope: Option<Scope>,
) -> Result<Phrase> {
    let targets = builder.members(handles)?;
    for &agent in agents {
        builder.batch.agent = Some(agent);
        let mut files = HashSet::new();
        for target in &targets {
            let mut copies = copies_of(builder.survey, target);
            copies.retain(|(own, skill)| *own == agent && skill.status.is_accepted());
            // One copy that is on is enough, and waking the rest would undo a choice between them.
            if on
                && copies
                    .iter()
                    .any(|(_, skill)| skill.is_usable() && skill.reason.is_none())
            {
                continue;
            }
            for copy in copies.iter().map(|(_, skill)| Target::of(skill)) {
                if builder.batch.admit(&copy)
                    && builder
                        .attempt(&copy, |builder| check_switchable(builder, agent, &copy, on))?
                        .is_some()
                {
                    builder.plan.add_subject(&copy.real);
                    files.insert(copy.real);
                }
            }
        }
        set_switches_or_blame(builder, agent, &files, on, scope)?;
    }
    builder.batch.agent = None;
    let names = names(&targets);
    let agent = agent_names(agents);
    Ok(if on {
        say!("Switched on {names} in {agent}", names, agent)
    } else {
        say!("Switched off {names} in {agent}", names, agent)
    })
}

pub(super) fn share_with(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    agents: &[AgentId],
    scope: Option<Scope>,
    copy: bool,
) -> Result<Phrase> {
    let targets = builder.subjects(handles)?;
    share_where_lacking(builder, &targets, agents, scope, copy)?;
    Ok(say!(
        "Shared {names} with {agent}",
        names = names(&targets),
        agent = agent_names(agents)
    ))
}

/// One agent's new link may serve the next, so each is looked at in the state that the last has left.
fn share_where_lacking(
    builder: &mut PlanBuilder,
    targets: &[Target],
    agents: &[AgentId],
    scope: Option<Scope>,
    copy: bool,
) -> Result<()> {
    for &agent in agents {
        builder.batch.agent = Some(agent);
        let view = builder.look(agent, scope);
        let has: HashSet<_> = view
            .skills
            .iter()
            .filter(|skill| skill.is_usable())
            .map(|skill| &skill.name)
            .collect();
        let lacking: Vec<_> = targets
            .iter()
            .filter(|target| !has.contains(&target.name) && builder.batch.admit(target))
            .cloned()
            .collect();
        if !lacking.is_empty() {
            share_targets(builder, &lacking, &view, scope, copy)?;
        }
    }
    builder.batch.agent = None;
    Ok(())
}

pub(super) fn keep_one(builder: &mut PlanBuilder, handles: &[Handle], replace_differing: bool) -> Result<Phrase> {
    let survey = builder.survey;
    let disk = survey.disk.fresh();
    let kept = builder.subjects(handles)?;
    let mut seen: HashSet<_> = kept.iter().map(|keep| keep.real.clone()).collect();
    for keep in &kept {
        let others = copies_of(survey, keep)
            .into_iter()
            .filter(|(_, skill)| seen.insert(skill.real.clone()));
        for copy in others.map(|(_, skill)| Target::of(skill)).collect::<Vec<_>>() {
            if survey.owner(&copy.real).is_some() || !builder.batch.admit(&copy) {
                continue;
            }
            let [print, kept_print] = [&copy, keep].map(|one| likeness::fingerprint(survey, &disk, &one.real));
            let path = builder.show(&survey.extent(&copy.real));
            if print.is_some() && print == kept_print {
                builder.attempt(&copy, |builder| merge_into(builder, &copy, keep))?;
            } else if !replace_differing {
                builder.misfit(
                    &copy,
                    Error::Refused(say!(
                        "{path} differs. Open the skill to compare the two, and choose there.",
                        path
                    )),
                )?;
            } else if builder
                .attempt(&copy, |builder| merge_into(builder, &copy, keep))?
                .is_some()
            {
                builder.plan.note(say!(
                    "{path} differs, and no agent will read it any more. Undo brings it back.",
                    path
                ));
            }
        }
    }
    share_where_lacking(builder, &kept, &builder.real_agents(), None, false)?;
    Ok(say!("Kept one copy of {names} for every agent", names = names(&kept)))
}
