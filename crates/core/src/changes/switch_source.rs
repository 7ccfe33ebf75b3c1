//! One switch for all the skills of a source. Those that were off before stay off when it is switched on again.

use super::builder::PlanBuilder;
use super::{Copies, switch};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::reason::Code;
use crate::model::{AgentId, Scope};
use crate::store::{Record, Relocation, records};
use crate::survey::{Handle, Target};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What was off already when a source was switched off: each agent's id with a skill's name.
#[derive(Default, Serialize, Deserialize)]
struct OffBefore {
    skills: BTreeSet<(String, String)>,
}

impl Record for OffBefore {
    const VERSION: i64 = 1;
    const HAS_PATHS: bool = false;

    fn relocate(&mut self, _: &Relocation) {}
}

pub(super) fn switch_source(
    builder: &mut PlanBuilder,
    source: &str,
    skills: &[Handle],
    on: bool,
    scope: Option<Scope>,
) -> Result<Phrase> {
    let survey = builder.survey;
    let file = records::new_file(&survey.env.data_folder().join("sources-off"), source.as_ref(), |_| {
        false
    });
    let mut before: OffBefore = records::load_on(&builder.plan.disk, &survey.env, &file)?.unwrap_or_default();
    if !on {
        let targets = Vec::from_iter(skills.iter().filter_map(|skill| survey.target(skill).ok()));
        let verdicts = targets
            .iter()
            .flat_map(|target| survey.verdicts(&target.real).map(move |verdict| (target, verdict)));
        let off = verdicts.filter(|(_, (_, skill))| skill.is_off());
        before.skills = off
            .map(|(target, (view, _))| (view.agent.id().to_owned(), target.name.clone()))
            .collect();
    }
    // An agent that never had a skill has nothing to switch, and that is no failure.
    let counts = |agent: AgentId, target: &Target| {
        let mut own = survey.verdicts(&target.real).filter(|(view, _)| view.agent == agent);
        let can_turn = own.any(|(_, skill)| {
            skill.has_code(Code::Shelved) || (skill.is_off() == on && (on || skill.status.claims_name()))
        });
        can_turn && !(on && before.skills.contains(&(agent.id().to_owned(), target.name.clone())))
    };
    let agents = survey.agents();
    let summary = switch::switch_where(builder, skills, Copies::TheOneGiven, &agents, on, scope, counts)?;
    if !on && !before.skills.is_empty() {
        builder.plan.save(&file, &before)?;
    } else if builder.plan.disk.exists(&file) {
        let file = builder.plan.disk.real(&file);
        builder.plan.delete_file(&file)?;
    }
    Ok(summary)
}
