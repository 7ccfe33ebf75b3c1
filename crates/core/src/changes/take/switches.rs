//! Gives each agent's settings the merged switches, and reads off its verdicts which have taken effect.

use super::Taking;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::changes::builder::PlanBuilder;
use crate::changes::switch;
use crate::model::{AgentId, Scope};
use crate::store::StoredPath;
use crate::sync::{self, Comparison, Reported, SkillState, Switch};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

fn switch_in(state: &Option<SkillState>, agent: AgentId) -> Option<Switch> {
    state.as_ref()?.switches.get(agent.id()).copied()
}

/// An entry for a skill's old name or path would stay behind, and meet the next skill there.
pub(super) fn lift(builder: &mut PlanBuilder, takings: &[Taking]) -> Result<()> {
    for agent in AgentId::built_in() {
        let moving = takings
            .iter()
            .filter(|taking| taking.moves() && switch_in(&taking.skill.here, agent).is_some());
        let files = HashSet::from_iter(moving.flat_map(|taking| taking.own_files(builder)));
        if !files.is_empty() {
            write(builder, agent, &files, None);
        }
    }
    Ok(())
}

/// An agent that refuses holds up nothing else. Its verdicts tell afterwards.
fn write(builder: &mut PlanBuilder, agent: AgentId, files: &HashSet<PathBuf>, switch: Option<Switch>) {
    let before = builder.plan.clone();
    let written = match switch {
        None | Some(Switch::Off) => {
            switch::write_switches(builder, agent, files, switch.is_none(), Some(Scope::User)).map(drop)
        }
        Some(switch) => {
            let view = builder.scan(agent, None);
            let skills = Vec::from_iter(view.skills.iter().filter(|skill| files.contains(&skill.real)));
            let (name_only, unlisted) = if switch == Switch::NameOnly {
                (&skills[..], &[][..])
            } else {
                (&[][..], &skills[..])
            };
            agent
                .rules()
                .make_room(&mut builder.plan, Scope::User, name_only, unlisted)
        }
    };
    if let Err(error) = written {
        builder.plan = before;
        builder.plan.warn(error.phrase());
    }
}

pub(super) fn set(builder: &mut PlanBuilder, comparison: &Comparison, takings: &mut [Taking]) -> Result<()> {
    let states = takings
        .iter()
        .flat_map(|taking| [&taking.skill.here, &taking.skill.merged])
        .flatten();
    let named = BTreeSet::from_iter(
        states
            .flat_map(|state| state.switches.keys())
            .filter_map(|id| id.parse::<AgentId>().ok()),
    );
    // An entry that was left in the settings may meet a skill that arrives.
    let arrives = takings
        .iter()
        .any(|taking| taking.skill.here.is_none() || taking.moves());
    let shown = builder.survey.targets().into_iter().filter(|_| arrives);
    for agent in named.into_iter().chain(shown).collect::<BTreeSet<_>>() {
        // A switch by name reaches the namesakes too, so all skills are held to their states.
        let mut wanted = HashMap::new();
        for skill in &comparison.skills {
            let files = skill
                .copy
                .iter()
                .flat_map(|copy| copy.holders().map(|holder| copy.own_file(&builder.survey.disk, holder)));
            wanted.extend(
                files
                    .filter(|_| skill.here.is_some())
                    .map(|file| (file, switch_in(&skill.here, agent))),
            );
        }
        for taking in takings.iter().filter(|taking| taking.skill.merged.is_some()) {
            let switch = switch_in(&taking.skill.merged, agent);
            wanted.extend(taking.own_files(builder).into_iter().map(|file| (file, switch)));
        }
        let mut view = builder.scan(agent, None);
        for switch in [None, Some(Switch::NameOnly), Some(Switch::Unlisted), Some(Switch::Off)] {
            let is_wrong = |skill: &&crate::model::Skill| match (sync::switch_of(agent, skill), wanted.get(&skill.real))
            {
                (Reported::Is(now), Some(wanted)) if now != *wanted => {
                    if switch.is_none() {
                        now.is_some()
                    } else {
                        *wanted == switch
                    }
                }
                _ => false,
            };
            let wrong = Vec::from_iter(view.skills.iter().filter(is_wrong));
            if wrong.is_empty() {
                continue;
            }
            builder.expected.on.extend(wrong.iter().map(|skill| skill.name.clone()));
            write(
                builder,
                agent,
                &wrong.iter().map(|skill| skill.real.clone()).collect(),
                switch,
            );
            view = builder.scan(agent, None);
        }
        let verdicts = view.by_file();
        for taking in takings.iter_mut().filter(|taking| taking.skill.merged.is_some()) {
            let files = taking.own_files(builder);
            let reported =
                files.iter().filter_map(|file| verdicts.get(&**file)).find_map(|skill| {
                    match sync::switch_of(agent, skill) {
                        Reported::Is(switch) => Some((switch, *skill)),
                        Reported::Nothing => None,
                    }
                });
            let now = reported.map_or(switch_in(&taking.skill.here, agent), |(switch, _)| switch);
            let id = agent.id().to_owned();
            if let Some((Some(_), skill)) = reported {
                let file = skill.reason.iter().flat_map(|reason| &reason.path).next();
                taking
                    .local
                    .settings
                    .extend(file.map(|file| (id.clone(), StoredPath::from(file))));
            }
            if now == switch_in(&taking.skill.merged, agent) {
                continue;
            }
            if let Some(base) = &mut taking.base {
                base.switches.remove(&id);
                base.switches.extend(now.map(|now| (id, now)));
            }
            if reported.is_some() {
                let why = msg!(
                    "{agent} cannot be given the switch that it has on another machine.",
                    agent = agent.title()
                );
                builder.leave_out_part(&taking.target, why, None);
            }
        }
    }
    Ok(())
}
