//! How often skills were loaded, as the agents' logs tell it.

use crate::base::error::Result;
use crate::model::{AgentId, RootKind, Status};
use crate::survey::{Handle, Survey};
use crate::usage::{Usage, Uses};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct Unused {
    /// The agents whose logs were found and read.
    read: Vec<AgentId>,
    /// The costliest first.
    skills: Vec<UnusedSkill>,
}

#[derive(Serialize, TS)]
pub struct UnusedSkill {
    id: Handle,
    name: String,
    path: String,
    tokens: u32,
}

#[derive(Serialize, TS)]
pub struct AgentUses {
    agent: AgentId,
    status: Status,
    /// `None` means no data.
    uses: Option<Uses>,
}

impl Unused {
    /// `None` without data.
    pub fn count(&self) -> Option<usize> {
        if self.read.is_empty() {
            None
        } else {
            Some(self.skills.len())
        }
    }
}

pub fn of_skill(survey: &Survey, record: &Usage, skill: &Handle) -> Result<Vec<AgentUses>> {
    let real = survey.target(skill)?.real;
    let uses = survey.verdicts(&real).map(|(view, skill)| AgentUses {
        agent: view.agent,
        status: skill.status,
        uses: record.of(survey, view)(skill),
    });
    Ok(uses.collect())
}

/// The skills that are listed by an agent with logs, and that no agent's logs show being loaded.
pub fn unused(survey: &Survey, record: &Usage, agent: Option<AgentId>) -> Unused {
    let mut read = Vec::new();
    let mut used = HashSet::new();
    let mut unused = BTreeMap::new();
    for view in &survey.views {
        let uses_of = record.of(survey, view);
        let is_meant = agent.is_none_or(|agent| view.agent == agent);
        if is_meant && record.has_data(view.agent) {
            read.push(view.agent);
        }
        for skill in &view.skills {
            let Some(uses) = uses_of(skill) else {
                continue;
            };
            if uses.last.is_some() {
                used.insert(&skill.real);
            } else if is_meant && skill.status == Status::Listed && view.root_of(skill).kind != RootKind::BuiltIn {
                let known = unused.entry(&skill.real).or_insert_with(|| UnusedSkill {
                    id: Handle::of(&skill.path),
                    name: skill.name.clone(),
                    path: survey.place.show(skill.folder()),
                    tokens: 0,
                });
                known.tokens = known.tokens.max(skill.tokens());
            }
        }
    }
    unused.retain(|real, _| !used.contains(real));
    let mut skills = Vec::from_iter(unused.into_values());
    skills.sort_by_key(|skill| std::cmp::Reverse(skill.tokens));
    Unused { read, skills }
}
