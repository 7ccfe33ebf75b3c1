//! Brings an agent under its budget, with some room to spare: least used first, by the gentlest means that it has.

use super::builder::PlanBuilder;
use super::{Intent, switch};
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::model::{AgentId, Budget, RootKind, Scope, Skill, View};
use crate::survey::{Handle, Survey};
use crate::usage::{Usage, tally};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// What to free of a budget that is exceeded. That is a tenth of it too, so that the next skill does not fill it again,
/// but never more than half of the `room` that the skills which can be set have.
fn to_free(budget: Budget, room: usize) -> usize {
    match budget.needed.saturating_sub(budget.limit) {
        0 => 0,
        excess => excess + budget.limit.div_ceil(10).min(room / 2),
    }
}

/// A proposal for one agent. Sizes are in the units of its budget, which are about characters.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Fitting {
    pub agent: AgentId,
    pub budget: Budget,
    /// The least used first.
    pub skills: Vec<Candidate>,
    /// Why no choice of them is enough, in which case none is proposed.
    pub obstacle: Option<String>,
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
        return Err(Error::Refused(msg!(
            "{agent} has no budget: it sends every listed skill in full.",
            agent = agent.title()
        )));
    };
    let uses = usage
        .map(|usage| tally::by_file(survey, usage))
        .transpose()?
        .unwrap_or_default();
    let reach = Settable::of(survey, view)?;
    let mut skills: Vec<_> = view
        .skills
        .iter()
        .filter(|skill| reach.scope_for(skill).is_some())
        .collect();
    skills.sort_by_cached_key(|skill| {
        let uses = uses.get(&*skill.real).cloned().unwrap_or_default();
        (
            view.root_of(skill).scope == Scope::Project,
            uses.total(),
            uses.last,
            std::cmp::Reverse(skill.claim),
        )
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

    let movable: usize = skills.iter().map(|skill| skill.claim as usize).sum();
    let obstacle = obstacle(view, budget, &reach).map(|obstacle| survey.env.translate(obstacle));
    let room = budget.limit.saturating_sub(budget.needed.saturating_sub(movable));
    let excess = budget.needed.saturating_sub(budget.limit);
    let wanted = if obstacle.is_some() { 0 } else { to_free(budget, room) };
    // Where even bare names do not fit, the least used leave the listing.
    let mut possible: usize = candidates.iter().map(|candidate| candidate.saving).sum();
    let must_unlist = possible < excess;
    for (candidate, skill) in candidates.iter_mut().zip(&skills) {
        if must_unlist && possible < wanted && candidate.means == Means::NameOnly {
            possible += skill.claim as usize - candidate.saving;
            candidate.means = Means::Unlisted;
            candidate.saving = skill.claim as usize;
        }
    }
    candidates.retain(|candidate| candidate.saving > 0);
    choose(&mut candidates, wanted);
    Ok(Fitting {
        agent,
        budget,
        skills: candidates,
        obstacle,
    })
}

/// Which skills can be set to make room without costing another project anything that it has room for.
struct Settable<'a> {
    view: &'a View,
    /// What the user's own skills must give up to fit in any other project. `None` outside a project.
    to_free_everywhere: Option<usize>,
    /// The names of projects' own skills, which a setting by name would also hit.
    of_projects: HashSet<String>,
}

impl<'a> Settable<'a> {
    fn of(survey: &Survey, view: &'a View) -> Result<Self> {
        let env = &survey.env;
        let at_home = view
            .agent
            .scan(&survey.disk.aside(), &env.in_project(&survey.disk.real(&env.home)));
        let mut of_projects = HashSet::new();
        if view.agent.rules().switch_reach() != Switch::OneCopy {
            let elsewhere = own_skills_elsewhere(survey, view.agent)?;
            of_projects.extend(elsewhere.into_iter().flatten().map(|skill| skill.name));
        }
        let budget = at_home.budget.filter(|_| env.is_in_project(&env.project));
        Ok(Self {
            view,
            to_free_everywhere: budget.map(|budget| to_free(budget, budget.limit)),
            of_projects,
        })
    }

    /// For the real files of these skills, each given with what it saves. Other projects give up no more than they must.
    fn scopes<'s>(&self, skills: impl Iterator<Item = (&'s Skill, u32)>) -> HashMap<&'s Path, Scope> {
        let mut left = self
            .to_free_everywhere
            .filter(|_| self.view.agent.rules().switches_per_project());
        let mut scopes = HashMap::new();
        for (skill, saving) in skills {
            let Some(scope) = self.scope_for(skill) else { continue };
            scopes.insert(&*skill.real, if left == Some(0) { Scope::Project } else { scope });
            if scope == Scope::User {
                left = left.map(|left| left.saturating_sub(saving as usize));
            }
        }
        scopes
    }

    /// Whose settings take its entry, if it can have one.
    fn scope_for(&self, skill: &Skill) -> Option<Scope> {
        let root = self.view.root_of(skill);
        let agent = self.view.agent;
        let by_copy = agent.rules().switch_reach() == Switch::OneCopy;
        // An agent with one setting for a name cannot set one of a plugin's skills apart.
        if skill.claim == 0
            || matches!(root.kind, RootKind::BuiltIn | RootKind::Managed)
            || (!by_copy && root.kind == RootKind::Plugin)
        {
            return None;
        }
        let is_the_projects = root.scope == Scope::Project
            && self
                .view
                .roots
                .iter()
                .all(|other| other.scope == Scope::Project || other.path != root.path);
        if !is_the_projects && self.to_free_everywhere != Some(0) && !self.of_projects.contains(&skill.name) {
            Some(Scope::User)
        } else if agent.rules().switches_per_project() {
            Some(Scope::Project)
        } else {
            (is_the_projects && by_copy).then_some(Scope::User)
        }
    }
}

/// For each project but the open one, the agent's verdicts on the skills that lie in it.
pub fn own_skills_elsewhere(survey: &Survey, agent: AgentId) -> Result<Vec<Vec<Skill>>> {
    let disk = survey.disk_with_only(&Default::default());
    let own = |project: &PathBuf| {
        let mut skills = agent.scan(&disk, &survey.env.in_project(project).as_trusted()).skills;
        skills.retain(|skill| skill.real.starts_with(project));
        skills
    };
    let projects = crate::projects::all(&survey.env)?;
    Ok(projects
        .iter()
        .filter(|project| **project != survey.env.project)
        .map(own)
        .collect())
}

/// Why the agent cannot be brought within its budget, if it cannot.
pub fn obstacle_in(survey: &Survey, view: &View) -> Result<Option<Phrase>> {
    let settable = Settable::of(survey, view)?;
    Ok(view.budget.and_then(|budget| obstacle(view, budget, &settable)))
}

/// What fills the budget, if the skills that cannot be set do so alone.
fn obstacle(view: &View, budget: Budget, settable: &Settable) -> Option<Phrase> {
    let (fixed, movable): (Vec<&Skill>, Vec<_>) = view
        .skills
        .iter()
        .partition(|skill| settable.scope_for(skill).is_none());
    let needed = budget
        .needed
        .saturating_sub(movable.iter().map(|skill| skill.claim as usize).sum());
    let mut by_root: BTreeMap<usize, usize> = BTreeMap::new();
    fixed
        .iter()
        .for_each(|skill| *by_root.entry(skill.root).or_default() += skill.claim as usize);
    let share = |needed| Budget { needed, ..budget }.share();
    let largest = match by_root
        .into_iter()
        .max_by_key(|(_, claim)| *claim)
        .filter(|(_, claim)| *claim > budget.bundled)
    {
        Some((root, claim)) if view.roots[root].scope == Scope::Project && !view.roots[root].is_owned() => {
            msg!(
                "The largest part is the project's own skills, with {share}%.",
                share = share(claim)
            )
        }
        Some((root, claim)) => msg!(
            "The largest part is {source}, with {share}%.",
            source = view.roots[root].heading(),
            share = share(claim)
        ),
        None => msg!("The largest part is the agent's own skills."),
    };
    (needed > budget.limit).then(|| msg!(
        "{agent} cannot be brought within its budget. Skills that have no switch, or none for this project alone, take {share}% of it. {largest}",
        agent = view.agent.title(), share = share(needed), largest
    ))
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
    let settable = Settable::of(builder.survey, view)?;
    let known = view.by_file();
    let mut verdicts = |handles| -> Result<Vec<&Skill>> {
        Ok(builder
            .members(handles)?
            .iter()
            .filter_map(|target| known.get(&*target.real).copied())
            .collect())
    };
    let (name_only, unlisted) = (verdicts(name_only)?, verdicts(unlisted)?);
    let remainder = |skill: &Skill| agent.rules().name_only_claim(view, skill).unwrap_or(0);
    let savings = unlisted.iter().map(|skill| (*skill, skill.claim));
    let savings = savings.chain(
        name_only
            .iter()
            .map(|skill| (*skill, skill.claim.saturating_sub(remainder(skill)))),
    );
    let scopes = settable.scopes(savings);
    let mut set: Vec<&Skill> = Vec::new();
    for scope in [Scope::User, Scope::Project] {
        let is_here = |skill: &&Skill| scopes.get(&*skill.real) == Some(&scope);
        let name_only = Vec::from_iter(name_only.iter().copied().filter(is_here));
        let unlisted = unlisted.iter().copied().filter(is_here);
        let (stay_callable, go_off): (Vec<_>, Vec<_>) =
            unlisted.partition(|skill| agent.rules().name_only_claim(view, skill).is_some());
        if !name_only.is_empty() || !stay_callable.is_empty() {
            agent
                .rules()
                .make_room(&mut builder.plan, scope, &name_only, &stay_callable)?;
        }
        if !go_off.is_empty() {
            switch::switch_or_leave_out(
                builder,
                agent,
                &go_off.iter().map(|skill| skill.real.clone()).collect(),
                false,
                Some(scope),
            )?;
        }
        set.extend([name_only, stay_callable, go_off].concat());
    }
    builder.subjects.extend(set.iter().map(|skill| skill.real.clone()));
    let for_user = scopes.values().filter(|scope| **scope == Scope::User).count();
    if for_user > 0 && for_user < scopes.len() {
        builder.plan.note(msg!(
            "Set for every project: {everywhere}. Set for this one alone: {here}.",
            everywhere = for_user,
            here = scopes.len() - for_user
        ));
    }
    if settable.to_free_everywhere > Some(0) && !agent.rules().switches_per_project() && !set.is_empty() {
        builder.plan.note(msg!(
            "Your own skills alone take {agent} over its budget, and it has no switch for one project, so this applies to all.",
            agent = agent.title()
        ));
    }
    if let Some(obstacle) = view.budget.and_then(|budget| obstacle(view, budget, &settable)) {
        builder.plan.warn(obstacle);
    }
    let names = Phrase::skills(set.iter().map(|skill| &skill.name));
    Ok(
        if set
            .iter()
            .any(|skill| agent.rules().name_only_claim(view, skill).is_some())
        {
            msg!("Made room in {agent} from {names}", agent = agent.title(), names)
        } else {
            msg!(
                "Made room in {agent} by switching off {names}",
                agent = agent.title(),
                names
            )
        },
    )
}
