//! The figures for the sidebar, the footer and the banners.

use crate::agents::AgentId;
use crate::survey::Survey;
use crate::verdict::{Budget, Skill, View};
use crate::why::Message;
use serde::Serialize;
use std::collections::HashSet;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub id: AgentId,
    pub name: String,
    /// The version that its rules were checked against; `None` if they never were.
    pub version: Option<String>,
    pub total: usize,
    pub listed: usize,
    pub tokens: u32,
    pub budget: Option<Budget>,
    /// The names of the skills that it would load if it trusted the project; `None` if it does.
    pub if_trusted: Option<Vec<String>>,
    pub collisions: Vec<String>,
    pub problems: Vec<Message>,
}

impl Survey {
    pub(super) fn summary(&self, view: &View) -> AgentSummary {
        let agent = view.agent;
        AgentSummary {
            id: agent,
            name: agent.name().into(),
            version: agent.about().version.map(Into::into),
            total: view.skills.len(),
            listed: view.skills.iter().filter(|skill| skill.entry.is_some()).count(),
            tokens: view.skills.iter().map(Skill::tokens).sum(),
            budget: view.budget,
            if_trusted: (!view.trusted).then(|| self.gained_by_trust(view)),
            collisions: view.collisions().iter().map(|copies| copies[0].name.clone()).collect(),
            problems: view.problems.iter().map(|problem| self.message(agent, problem)).collect(),
        }
    }

    fn gained_by_trust(&self, view: &View) -> Vec<String> {
        let mut place = self.place.clone();
        place.trusted = Some(true);
        let loaded: HashSet<_> =
            view.skills.iter().filter(|skill| skill.status.is_loaded()).map(|skill| &skill.real).collect();
        let trusted = view.agent.look(&self.disk, &place);
        trusted
            .skills
            .into_iter()
            .filter(|skill| skill.status.is_loaded() && !loaded.contains(&skill.real))
            .map(|skill| skill.name)
            .collect()
    }

    /// How many different skill files all the agents come across.
    pub(super) fn skill_count(&self) -> usize {
        self.all_skills().map(|(_, skill)| skill.real.as_os_str()).collect::<HashSet<_>>().len()
    }
}
