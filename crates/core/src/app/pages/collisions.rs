//! The names that several skills lay claim to, for one agent.

use crate::agents::Switch;
use crate::base::error::Result;
use crate::model::{AgentId, Scope, Skill, Status};
use crate::survey::{Handle, Survey, likeness};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashMap;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Collisions {
    /// How the agent chooses.
    pub rule: String,
    /// Whether its settings can switch off one copy and leave another.
    pub can_prefer: bool,
    pub names: Vec<Collision>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Collision {
    pub name: String,
    pub copies: Vec<CollidingCopy>,
    /// The winner is hidden, which keeps every copy out of the prompt.
    pub hidden_winner: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CollidingCopy {
    pub id: Handle,
    pub source: String,
    pub path: String,
    pub status: Status,
    /// Of the root that the agent finds it in.
    pub scope: Scope,
    /// The first other copy with the same contents.
    pub identical_to: Option<usize>,
}

pub fn of(survey: &Survey, agent: AgentId) -> Result<Collisions> {
    let view = survey.view(agent)?;
    let disk = survey.disk.fresh();
    let collision = |copies: Vec<&Skill>| {
        let prints: Vec<_> = copies
            .iter()
            .map(|skill| likeness::fingerprint(survey, &disk, &skill.real))
            .collect();
        let mut holders: HashMap<&String, Vec<usize>> = HashMap::new();
        for (index, print) in prints.iter().enumerate() {
            if let Some(print) = print {
                holders.entry(print).or_default().push(index);
            }
        }
        let copy = |(index, skill): (usize, &&Skill)| CollidingCopy {
            id: Handle::of(&skill.path),
            source: survey.env.translate(view.root_of(skill).heading()),
            path: survey.env.show(&survey.skill_path(&skill.path)),
            status: skill.status,
            scope: view.root_of(skill).scope,
            identical_to: prints[index]
                .as_ref()
                .and_then(|print| holders[print].iter().copied().find(|&other| other != index)),
        };
        let hidden_winner =
            copies[0].status == Status::Hidden && copies.iter().all(|skill| skill.status != Status::Listed);
        Collision {
            name: copies[0].name.clone(),
            copies: copies.iter().enumerate().map(copy).collect(),
            hidden_winner,
        }
    };
    let names = view.collisions().into_par_iter().map(collision).collect();
    Ok(Collisions {
        rule: survey.env.language.local(agent.rules().precedence).into(),
        can_prefer: agent.rules().switch_reach() == Switch::OneCopy,
        names,
    })
}
