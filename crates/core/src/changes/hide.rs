//! Hiding from the model: the frontmatter key, and whatever else an agent that reads the skill needs.

use super::builder::{PlanBuilder, names};
use crate::agents::Switch;
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::frontmatter::HIDE_KEY;
use crate::frontmatter::edit::New;
use crate::model::{AgentId, Status};
use crate::survey::{Handle, Target};
use std::collections::BTreeSet;

pub(super) fn hide(builder: &mut PlanBuilder, handles: &[Handle], hidden: bool) -> Result<Phrase> {
    let targets = builder.members(handles)?;
    let mut changed = Vec::new();
    for target in &targets {
        let steps = builder.plan.steps().len();
        builder.attempt(target, |builder| hide_one(builder, target, hidden))?;
        if builder.plan.steps().len() > steps {
            builder.subjects.push(target.real.clone());
            changed.push(target);
        }
    }
    if !hidden {
        return Ok(msg!("Showed {names} to the model again", names = names(changed)));
    }
    note_agents_that_cannot_hide(builder, &targets);
    Ok(msg!("Hid {names} from the model", names = names(changed)))
}

pub(super) fn hide_one(builder: &mut PlanBuilder, target: &Target, hidden: bool) -> Result<()> {
    builder.warn_if_owned(target);
    builder.set_field(
        &target.real,
        HIDE_KEY,
        if hidden { New::Bool(true) } else { New::Nothing },
    )?;
    for (view, skill) in builder
        .survey
        .verdicts(&target.real)
        .filter(|(_, skill)| skill.status.is_accepted())
    {
        if let Some(hide) = view.agent.rules().abilities.hide {
            hide(&mut builder.plan, skill, hidden)?;
        }
    }
    Ok(())
}

fn note_agents_that_cannot_hide(builder: &mut PlanBuilder, targets: &[Target]) {
    let survey = builder.survey;
    let mut still_listed = Vec::new();
    for target in targets {
        let verdicts = survey.verdicts(&target.real);
        let listing = verdicts.filter(|(view, skill)| {
            !view.agent.rules().can_hide && skill.is_usable() && skill.status != Status::Hidden
        });
        still_listed.extend(listing.map(|(view, _)| (view.agent, &target.name)));
    }
    let (without_switch, with_switch): (Vec<_>, Vec<_>) =
        (still_listed.into_iter()).partition(|(agent, _)| agent.rules().switch_reach() == Switch::Nothing);
    let told = |listed: &[(AgentId, &String)]| {
        let agents = BTreeSet::from_iter(listed.iter().map(|(agent, _)| *agent))
            .into_iter()
            .map(AgentId::title);
        let agents = agents.reduce(|first, second| msg!("{first}, {second}", first, second))?;
        Some((agents, Phrase::skills(listed.iter().map(|(_, name)| *name))))
    };
    if let Some((agents, names)) = told(&with_switch) {
        builder.plan.warn(msg!(
            "This has no effect in {agents}, which will still list {names}. Only switching off works there.",
            agents,
            names
        ));
    }
    if let Some((agents, names)) = told(&without_switch) {
        builder.plan.warn(msg!(
            "This is not known to work in {agents}, so count on {names} being listed there.",
            agents,
            names
        ));
    }
}
