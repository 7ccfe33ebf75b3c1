//! Each agent's skills and budget before and after a plan, in each project where they change.

use crate::base::language::{Phrase, msg};
use crate::changes::Proposal;
use crate::changes::builder::agent_names;
use crate::changes::outcome::{Comparison, NameChanges, Outcome};
use crate::model::{AgentId, Budget, Skill, View};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeSet;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentChange {
    pub agent: AgentId,
    /// Its real folder.
    pub project: Handle,
    /// The same as people read it.
    pub project_path: String,
    /// It is the project that the preview is about.
    pub is_shown: bool,
    pub before: Load,
    pub after: Load,
    #[serde(flatten)]
    pub names: NameChanges,
}

/// What an agent sends with every request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Load {
    /// How many skills the model is told of.
    pub listed: usize,
    /// In percent, if the agent has a budget.
    pub budget_share: Option<usize>,
}

impl Load {
    pub fn of(view: &View) -> Self {
        Self {
            listed: view.listed(),
            budget_share: view.budget.map(Budget::share),
        }
    }
}

impl AgentChange {
    /// `None` if nothing changes.
    fn new(
        agent: AgentId,
        env: &Environment,
        is_shown: bool,
        [before, after]: [Load; 2],
        names: NameChanges,
    ) -> Option<Self> {
        (before != after || names != NameChanges::default()).then(|| Self {
            agent,
            project: Handle::of(&env.project),
            project_path: env.show_from_home(&env.project),
            is_shown,
            before,
            after,
            names,
        })
    }

    /// It ends over its budget, and further than it began.
    pub fn strains_budget(&self) -> bool {
        self.after.budget_share > self.before.budget_share.max(Some(100))
    }

    pub fn comes_within_budget(&self) -> bool {
        self.before.budget_share > Some(100) && self.after.budget_share <= Some(100)
    }
}

/// `here` compares each agent's whole view of the survey's project.
pub fn changes(proposal: &Proposal, survey: &Survey, here: &[Comparison]) -> Vec<AgentChange> {
    let shown = |one: &Comparison| {
        AgentChange::new(
            one.before.agent,
            one.env,
            true,
            [one.before, one.after].map(Load::of),
            one.names(&proposal.outcomes.merged),
        )
    };
    let before = survey.disk.aside().for_many_projects();
    let after = before.with_plan_of(&proposal.plan.disk).for_many_projects();
    let elsewhere = |outcome: &Outcome| {
        let env = &proposal.outcomes.envs[outcome.env];
        let is_another_project = env.project != survey.env.project && env.is_in_project(&env.project);
        if !is_another_project || survey.view(outcome.agent).is_err() {
            return None;
        }
        let old = Load::of(&outcome.agent.scan(&before, env));
        // Only a budget makes the listing of one skill depend on the others.
        let new = match old.budget_share {
            Some(_) => Load::of(&outcome.agent.scan(&after, env)),
            None => Load {
                listed: old.listed.saturating_add_signed(outcome.more_listed),
                ..old
            },
        };
        AgentChange::new(outcome.agent, env, false, [old, new], outcome.names.clone())
    };
    let mut changes: Vec<_> = here.par_iter().filter_map(shown).collect();
    changes.par_extend(proposal.outcomes.all.par_iter().filter_map(elsewhere));
    changes
}

/// What the rows of the projects do not show.
pub fn warnings(proposal: &Proposal, survey: &Survey, changes: &[AgentChange]) -> Vec<Phrase> {
    let mut warnings = Vec::new();
    let mut lost_outside = Vec::new();
    let mut has_untold = false;
    for outcome in proposal
        .outcomes
        .all
        .iter()
        .filter(|outcome| survey.view(outcome.agent).is_ok())
    {
        let env = &proposal.outcomes.envs[outcome.env];
        if outcome.costs_trust {
            warnings.push(msg!(
                "After this, {agent} asks you to trust {project}, and ignores its skills and settings until you do.",
                agent = outcome.agent.title(),
                project = env.show_from_home(&env.project)
            ));
        }
        if !env.is_in_project(&env.project) {
            let here = changes
                .iter()
                .find(|change| change.is_shown && change.agent == outcome.agent);
            let is_told = |name| here.is_some_and(|here| here.names.lost.contains(name));
            has_untold |= !outcome.names.lost.iter().all(is_told);
            lost_outside.extend(outcome.names.lost.iter().map(|name| (outcome.agent, name)));
        }
    }
    if has_untold {
        warnings.push(msg!(
            "In your home and in new projects, {skills} will no longer load in {agents}.",
            skills = Phrase::skills(lost_outside.iter().map(|(_, name)| *name)),
            agents = agent_names(lost_outside.iter().map(|(agent, _)| *agent))
        ));
    }
    warnings
}

/// Of the names that an agent comes to have twice, with no rule for which copy wins.
pub fn new_collisions(here: &[Comparison]) -> Option<Phrase> {
    fn doubled(view: &View) -> BTreeSet<&String> {
        let namesakes = view.namesakes(Skill::is_usable).into_iter();
        namesakes.map(|copies| &view.skills[copies[0]].name).collect()
    }
    let mut new = Vec::new();
    for one in here {
        let (before, after) = (doubled(one.before), doubled(one.after));
        // A collision that is only renamed is not new.
        if after.len() > before.len() {
            new.extend(after.difference(&before).map(|name| (one.after.agent, *name)));
        }
    }
    (!new.is_empty()).then(|| {
        msg!(
            "After this, several copies of {skills} load in {agents}. A call by name may reach either, or none.",
            skills = Phrase::skills(new.iter().map(|(_, name)| *name)),
            agents = agent_names(new.iter().map(|(agent, _)| *agent))
        )
    })
}
