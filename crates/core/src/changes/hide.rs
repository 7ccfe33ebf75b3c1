//! Hiding from the model: the frontmatter key, and whatever else an agent that reads the skill needs.

use super::builder::{PlanBuilder, names};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::frontmatter::HIDE_KEY;
use crate::frontmatter::edit::New;
use crate::model::Status;
use crate::survey::{Handle, Target};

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
    for agent in survey.agents().into_iter().filter(|agent| !agent.rules().can_hide) {
        let is_listed = |target: &&Target| {
            survey
                .verdicts(&target.real)
                .any(|(view, skill)| view.agent == agent && skill.is_usable() && skill.status != Status::Hidden)
        };
        let listed: Vec<_> = targets.iter().filter(is_listed).cloned().collect();
        if listed.is_empty() {
            continue;
        }
        if agent.rules().switch_reach() == crate::agents::Switch::Nothing {
            builder.plan.warn(msg!(
                "{agent} is not known to obey this, and may still list {names}.",
                agent = agent.title(),
                names = names(&listed)
            ));
        } else {
            builder.plan.warn(msg!("This has no effect in {agent}, which cannot hide a skill and still lists {names}. Only switching off works there.",
                agent = agent.title(),
                names = names(&listed)
            ));
        }
    }
}
