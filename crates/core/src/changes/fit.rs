//! The smallest change that brings an agent under its budget: least used first, by the gentlest means that it has.

use super::switch::set_switches_or_blame;
use super::{Intent, PlanBuilder};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::model::{AgentId, Budget, RootKind, Skill, View};
use crate::survey::{Handle, Survey};
use crate::usage::{Usage, tally};
use serde::Serialize;
use ts_rs::TS;

/// A proposal for one agent. Sizes are in the units of its budget, which are about characters.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Fitting {
    pub agent: AgentId,
    pub budget: Budget,
    /// The least used first.
    pub skills: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Candidate {
    pub id: Handle,
    pub name: String,
    /// `None` without logs.
    pub uses: Option<usize>,
    /// An ISO 8601 time.
    pub last: Option<String>,
    pub means: Means,
    pub saving: usize,
    pub proposed: bool,
}

/// From the gentlest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Means {
    NameOnly,
    /// Out of the listing, and still a command.
    Unlisted,
    SwitchedOff,
}

pub fn propose(survey: &Survey, agent: AgentId, usage: Option<&Usage>) -> Result<Fitting> {
    let view = survey.view(agent)?;
    let Some(budget) = view.budget else {
        return Err(Error::Refused(say!(
            "{agent} has no budget: it sends every listed skill in full.",
            agent = agent.title()
        )));
    };
    let uses = usage.map(|usage| tally::by_file(survey, usage)).unwrap_or_default();
    let mut skills: Vec<_> = view
        .skills
        .iter()
        .filter(|skill| skill.claim > 0 && can_make_room(view, skill))
        .collect();
    skills.sort_by_cached_key(|skill| {
        let uses = uses.get(&*skill.real).cloned().unwrap_or_default();
        (uses.total(), uses.last, std::cmp::Reverse(skill.claim))
    });
    let candidate = |skill: &&Skill| {
        let remainder = agent.rules().name_only_claim(view, skill);
        Candidate {
            id: Handle::of(&skill.path),
            name: skill.name.clone(),
            uses: uses.get(&*skill.real).map(|uses| uses.total()),
            last: uses.get(&*skill.real).and_then(|uses| uses.last.clone()),
            means: if remainder.is_some() {
                Means::NameOnly
            } else {
                Means::SwitchedOff
            },
            saving: skill.claim.saturating_sub(remainder.unwrap_or(0)) as usize,
            proposed: false,
        }
    };
    let mut candidates: Vec<_> = skills.iter().map(candidate).collect();

    // Where even bare names do not fit, the least used leave the listing.
    let excess = budget.needed.saturating_sub(budget.limit);
    let mut possible: usize = candidates.iter().map(|candidate| candidate.saving).sum();
    for (candidate, skill) in candidates.iter_mut().zip(&skills) {
        if possible < excess && candidate.means == Means::NameOnly {
            possible += skill.claim as usize - candidate.saving;
            candidate.means = Means::Unlisted;
            candidate.saving = skill.claim as usize;
        }
    }
    candidates.retain(|candidate| candidate.saving > 0);
    choose(&mut candidates, excess);
    Ok(Fitting {
        agent,
        budget,
        skills: candidates,
    })
}

/// An agent with one setting for a name cannot set one of a plugin's skills apart.
fn can_make_room(view: &View, skill: &Skill) -> bool {
    let root = view.root_of(skill);
    let by_copy = view.agent.about().switch == crate::agents::Switch::OneCopy;
    !matches!(root.kind, RootKind::BuiltIn | RootKind::Managed) && (by_copy || root.kind != RootKind::Plugin)
}

/// Takes the least used until it is enough, and then spares those that the last ones have made needless.
fn choose(candidates: &mut [Candidate], excess: usize) {
    let mut saved = 0;
    for candidate in candidates.iter_mut() {
        if saved < excess {
            candidate.proposed = true;
            saved += candidate.saving;
        }
    }
    for candidate in candidates.iter_mut().rev() {
        if candidate.proposed && saved - candidate.saving >= excess {
            candidate.proposed = false;
            saved -= candidate.saving;
        }
    }
}

impl Fitting {
    pub fn intent(&self) -> Intent {
        let proposed = self.skills.iter().filter(|skill| skill.proposed);
        let (name_only, unlisted): (Vec<_>, Vec<_>) = proposed.partition(|skill| skill.means == Means::NameOnly);
        let ids = |skills: Vec<&Candidate>| skills.iter().map(|skill| skill.id.clone()).collect();
        Intent::Fit {
            agent: self.agent,
            name_only: ids(name_only),
            unlisted: ids(unlisted),
        }
    }
}

pub(super) fn fit(
    builder: &mut PlanBuilder,
    agent: AgentId,
    name_only: &[Handle],
    unlisted: &[Handle],
) -> Result<Phrase> {
    let view = builder.survey.view(agent)?;
    let known = view.by_file();
    let mut verdicts = |handles| -> Result<Vec<&Skill>> {
        Ok(builder
            .subjects(handles)?
            .iter()
            .filter_map(|target| known.get(&*target.real).copied())
            .collect())
    };
    let name_only = verdicts(name_only)?;
    let unlisted = verdicts(unlisted)?;
    let count = name_only.len() + unlisted.len();
    let (stay_callable, go_off): (Vec<_>, Vec<_>) = unlisted
        .into_iter()
        .partition(|skill| agent.rules().name_only_claim(view, skill).is_some());
    if !name_only.is_empty() || !stay_callable.is_empty() {
        agent.rules().make_room(&mut builder.plan, &name_only, &stay_callable)?;
    }
    set_switches_or_blame(
        builder,
        agent,
        &go_off.iter().map(|skill| skill.real.clone()).collect(),
        false,
        None,
    )?;

    if let (Some(before), Some(after)) = (view.budget, builder.look(agent, None).budget) {
        builder.plan.note(say!(
            "{agent} goes from {before}% of its budget to {after}%.",
            agent = agent.title(),
            before = before.share(),
            after = after.share()
        ));
    }
    let names = Phrase::counted(count, say!("1 skill"), say!("{count} skills", count));
    Ok(say!("Made room in {agent} from {names}", agent = agent.title(), names))
}
