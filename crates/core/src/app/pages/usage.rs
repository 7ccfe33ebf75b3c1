//! How often skills were loaded, as the agents' logs tell it.

use crate::base::error::Result;
use crate::model::{AgentId, Skill, Status, View};
use crate::survey::{Handle, Survey};
use crate::usage::tally::UsageReport;
use crate::usage::{Usage, Uses};
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct AgentUses {
    agent: AgentId,
    status: Status,
    /// `None` means no data.
    uses: Option<Uses>,
}

pub fn of_skill(survey: &Survey, record: &Usage, skill: &Handle) -> Result<Vec<AgentUses>> {
    let real = survey.target(skill)?.real;
    let uses = |(view, skill): (&View, &Skill)| {
        Ok(AgentUses {
            agent: view.agent,
            status: skill.status,
            uses: record.of(survey, view)?(skill),
        })
    };
    survey.verdicts(&real).map(uses).collect()
}

/// How many names of listed skills no log shows being loaded. `None` without logs.
pub fn unused_count(report: &UsageReport) -> Option<usize> {
    let unused = report
        .skills
        .iter()
        .filter(|skill| skill.uses == 0 && !skill.tokens.is_empty());
    let names: HashSet<_> = unused.map(|skill| &skill.name).collect();
    (!report.logs.is_empty()).then_some(names.len())
}
