//! What a plan does to each agent in each project, by the agents' real rules on the state that it would leave.

use super::builder::PlanBuilder;
use super::machine::Reached;
use super::verify::{self, Violation};
use crate::disk::Disk;
use crate::edit::{Moves, trash};
use crate::model::{AgentId, Skill, View};
use crate::os::environment::Environment;
use crate::versions::ours::{Concerned, Written};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// One agent's view from one project, before a plan and after it.
pub struct Comparison<'a> {
    pub env: &'a Environment,
    pub before: &'a View,
    pub after: &'a View,
    /// As the plan would leave it.
    disk: &'a Disk,
    moves: &'a Moves,
    trash: &'a Path,
    by_file: HashMap<&'a Path, &'a Skill>,
}

/// The names that change, with a renamed skill under its new one.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, ts_rs::TS)]
pub struct NameChanges {
    /// The agent can use them now, and could not afterwards.
    pub lost: BTreeSet<String>,
    pub gained: BTreeSet<String>,
    /// It keeps them, but no longer tells the model.
    pub unlisted: BTreeSet<String>,
    pub relisted: BTreeSet<String>,
    /// Another file comes to stand for them.
    pub replaced: BTreeSet<String>,
}

pub struct Outcome {
    /// An index into the machine's `envs`.
    pub env: usize,
    pub agent: AgentId,
    pub names: NameChanges,
    /// How many more skills the model is told of, if the agent has room for all.
    pub more_listed: isize,
    pub alters_budget: bool,
    /// The plan gives the project something that the agent first asks trust for.
    pub costs_trust: bool,
    pub violations: Vec<Violation>,
}

#[derive(Default)]
pub struct Outcomes {
    pub envs: Vec<Environment>,
    /// Only those in which something changes.
    pub all: Vec<Outcome>,
    pub merged: BTreeSet<PathBuf>,
    /// False if the plan writes nothing that an agent could read.
    pub reaches_agents: bool,
    pub concerned: Concerned,
}

impl Outcomes {
    pub fn of(builder: &PlanBuilder, reached: &Reached) -> Self {
        let PlanBuilder {
            survey,
            machine,
            expected,
            ..
        } = builder;
        let planned = reached.disk.with_plan_of(&builder.plan.disk).for_many_projects();
        let moves = Moves::of(builder.plan.steps());
        let trash = trash::real_folder(&survey.env);
        let written = Written::by(builder.plan.steps());
        let outcome = |(index, agent): (usize, AgentId)| {
            let views = |env| [&reached.disk, &planned].map(|disk| agent.scan(disk, env));
            let env = &machine.envs[index];
            let [before, after] = views(env);
            let comparison = Comparison::new(env, [&before, &after], &planned, &moves, &trash);
            let costs_trust = before.trusted && !after.trusted;
            let mut violations = if costs_trust {
                Vec::new()
            } else {
                verify::violations(expected, &comparison)
            };
            // A switch or a skill that waits for trust must come through the change too.
            if !after.trusted {
                let [before, after] = views(&machine.trusted[index]);
                violations.extend(verify::violations(
                    expected,
                    &Comparison::new(env, [&before, &after], &planned, &moves, &trash),
                ));
            }
            let concerned = Concerned::between(env, [(&reached.disk, &before), (&planned, &after)], &written);
            let outcome = Outcome {
                env: index,
                agent,
                names: comparison.names(&expected.merged),
                more_listed: after.listed() as isize - before.listed() as isize,
                alters_budget: before.budget.is_some()
                    && (before.budget != after.budget || !claims(&before).eq(claims(&after))),
                costs_trust,
                violations,
            };
            (outcome, concerned)
        };
        let pairs = reached
            .envs
            .iter()
            .flat_map(|&index| survey.views.iter().map(move |view| (index, view.agent)));
        let (mut all, concerned): (Vec<_>, Vec<_>) = Vec::from_iter(pairs).into_par_iter().map(outcome).unzip();
        all.retain(|outcome| !outcome.is_empty());
        Self {
            envs: machine.envs.clone(),
            all,
            concerned: Concerned::joined(concerned),
            merged: expected.merged.clone(),
            reaches_agents: !reached.envs.is_empty(),
        }
    }

    pub fn violations(&self) -> impl Iterator<Item = (&Outcome, &Violation)> {
        self.all
            .iter()
            .flat_map(|outcome| outcome.violations.iter().map(move |violation| (outcome, violation)))
    }
}

/// All that decides which skills get room in a listing.
fn claims(view: &View) -> impl Iterator<Item = (&String, &PathBuf, u32)> {
    view.skills
        .iter()
        .filter(|skill| skill.claim > 0)
        .map(|skill| (&skill.name, &skill.path, skill.claim))
}

impl Outcome {
    fn is_empty(&self) -> bool {
        let keeps_figures = self.more_listed == 0 && !self.alters_budget;
        keeps_figures && self.names == NameChanges::default() && !self.costs_trust && self.violations.is_empty()
    }
}

impl<'a> Comparison<'a> {
    pub fn new(
        env: &'a Environment,
        [before, after]: [&'a View; 2],
        disk: &'a Disk,
        moves: &'a Moves,
        trash: &'a Path,
    ) -> Self {
        Self {
            env,
            before,
            after,
            disk,
            moves,
            trash,
            by_file: after.by_file(),
        }
    }

    /// What a skill becomes: the same file wherever it has moved, or else the one that its location then leads to.
    pub fn successor(&self, before: &Skill) -> Option<&'a Skill> {
        let moved = self.moves.destination(&before.real);
        let same_file = self.by_file.get(&*moved).filter(|_| !moved.starts_with(self.trash));
        let in_its_place = || {
            before
                .locations()
                .find_map(|path| self.by_file.get(&*self.disk.real(path)))
        };
        same_file.or_else(in_its_place).copied()
    }

    /// `merged` are the real files that give way to an identical copy.
    pub fn names(&self, merged: &BTreeSet<PathBuf>) -> NameChanges {
        let usable_before = || self.before.skills.iter().filter(|skill| skill.is_usable());
        let mut copies: HashMap<&String, usize> = HashMap::default();
        usable_before().for_each(|skill| *copies.entry(&skill.name).or_default() += 1);
        let mut had = HashSet::default();
        let mut listed_before = HashSet::default();
        let mut kept = HashSet::default();
        for skill in usable_before() {
            let successor = self.successor(skill).filter(|next| next.is_usable());
            let is_one_for_one = |next: &&Skill| copies[&skill.name] == 1 && !copies.contains_key(&next.name);
            // An agent that reaches one file by two links knows it by only one of their names.
            let is_by_another_link =
                |next: &&Skill| next.also_at.contains(&skill.path) || skill.also_at.contains(&next.path);
            let renamed = successor.filter(|next| is_one_for_one(next) && !is_by_another_link(next));
            let name = &renamed.unwrap_or(skill).name;
            had.insert(name);
            listed_before.extend(skill.entry.is_some().then_some(name));
            if merged.contains(&skill.real)
                || successor.is_some_and(|next| next.real == self.moves.destination(&skill.real))
            {
                kept.insert(name);
            }
        }
        let usable = || self.after.skills.iter().filter(|skill| skill.is_usable());
        let has: HashSet<_> = usable().map(|skill| &skill.name).collect();
        let listed: HashSet<_> = usable()
            .filter(|skill| skill.entry.is_some())
            .map(|skill| &skill.name)
            .collect();
        let staying = |only: &HashSet<&String>, but_not: &HashSet<&String>| {
            let names = only
                .difference(but_not)
                .filter(|name| had.contains(**name) && has.contains(**name));
            names.map(|name| (*name).clone()).collect()
        };
        NameChanges {
            lost: had.difference(&has).map(|name| (*name).clone()).collect(),
            gained: has.difference(&had).map(|name| (*name).clone()).collect(),
            unlisted: staying(&listed_before, &listed),
            relisted: staying(&listed, &listed_before),
            replaced: staying(&had, &kept),
        }
    }
}
