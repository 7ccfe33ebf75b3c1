//! How what an agent has in a project differs from what is wanted there. It is read off the agent's own rules, and the
//! work that was done only supplies the reasons.

use super::links::{Reach, source_of};
use super::work::Work;
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::disk::Disk;
use crate::model::{AgentId, Scope, Skill, View};
use crate::survey::Handle;
use serde::Serialize;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use ts_rs::TS;

/// Something that an agent cannot be made to do in a project.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Unmet {
    /// As people read it.
    pub project: String,
    /// `None` where it holds for all.
    pub agent: Option<AgentId>,
    pub gap: Gap,
    pub skills: BTreeSet<String>,
    pub reason: String,
    pub step: Option<UnmetStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// Something could not be read or written.
    Fault,
    /// The skills are as wanted once the agent trusts the project.
    Untrusted,
    Missing,
    StaysOn,
}

/// What the user can do about it.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "to", rename_all = "kebab-case")]
pub enum UnmetStep {
    Trust,
    /// The preview of the project's sets has a tick for it.
    ChooseSets,
    PutInASet {
        skills: Vec<Handle>,
    },
    TakeOutOf {
        set: String,
    },
    ShowSkill {
        skill: Handle,
    },
    Share {
        skills: Vec<Handle>,
    },
}

#[derive(Clone)]
pub(super) struct Cause {
    pub why: Phrase,
    pub step: Option<UnmetStep>,
}

struct Gaps<'a> {
    work: &'a Work<'a>,
    all: Vec<Unmet>,
}

pub(super) fn usable(view: &View) -> BTreeSet<&String> {
    view.skills
        .iter()
        .filter(|skill| skill.is_usable())
        .map(|skill| &skill.name)
        .collect()
}

/// `views` are of the project as trusted, and `untrusted` those of the agents that do not trust it yet.
pub(super) fn of(work: &Work, disk: &Disk, ours: &HashSet<PathBuf>, views: &[View], untrusted: &[View]) -> Vec<Unmet> {
    let mut gaps = Gaps { work, all: Vec::new() };
    for why in &work.faults {
        gaps.add(
            None,
            Gap::Fault,
            None,
            Cause {
                why: why.clone(),
                step: None,
            },
        );
    }
    if work.has_sets && work.context.tells_unmet {
        gaps.missing(views);
        for view in views {
            for skill in work
                .unwanted(disk, ours, view)
                .into_iter()
                .filter(|skill| skill.is_usable())
            {
                gaps.add(
                    Some(view.agent),
                    Gap::StaysOn,
                    Some(&skill.name),
                    gaps.why_on(view, skill),
                );
            }
            for now in untrusted.iter().filter(|now| now.agent == view.agent) {
                let why = msg!(
                    "{agent} ignores this project's skills and settings until you trust it.",
                    agent = view.agent.title()
                );
                for name in usable(now).symmetric_difference(&usable(view)) {
                    let cause = Cause {
                        why: why.clone(),
                        step: Some(UnmetStep::Trust),
                    };
                    gaps.add(Some(view.agent), Gap::Untrusted, Some(name), cause);
                }
            }
        }
    }
    gaps.all.sort_by_key(|unmet| (unmet.agent, unmet.gap));
    gaps.all
}

impl Gaps<'_> {
    fn add(&mut self, agent: Option<AgentId>, gap: Gap, name: Option<&String>, cause: Cause) {
        use UnmetStep::{PutInASet, Share};
        let env = &self.work.env;
        let reason = env.translate(cause.why);
        let is_alike = |known: &&mut Unmet| (known.agent, known.gap, &known.reason) == (agent, gap, &reason);
        match self.all.iter_mut().rev().find(is_alike) {
            Some(known) => {
                known.skills.extend(name.cloned());
                if let (
                    Some(Share { skills } | PutInASet { skills }),
                    Some(Share { skills: more } | PutInASet { skills: more }),
                ) = (&mut known.step, cause.step)
                {
                    skills.extend(more);
                }
            }
            None => self.all.push(Unmet {
                project: env.show_from_home(&env.project),
                agent,
                gap,
                skills: name.into_iter().cloned().collect(),
                reason,
                step: cause.step,
            }),
        }
    }

    fn missing(&mut self, views: &[View]) {
        let work = self.work;
        let reaches = Vec::from_iter(views.iter().map(Reach::of));
        let mut seen = HashSet::new();
        for name in work.names() {
            let source = source_of(work, name);
            if source.as_ref().is_some_and(|source| !seen.insert(source.real.clone())) {
                continue;
            }
            let copies = |reach: &Reach| reach.copies(name, source.as_ref()).count();
            if source.is_none() && reaches.iter().all(|reach| copies(reach) == 0) {
                let set = work.context.catalog.sets_with(name).next().map(|(set, _)| set.clone());
                let why = match &set {
                    Some(set) => msg!(
                        "No skill of that name was found. Install it, or take it out of the set {set}.",
                        set
                    ),
                    None => msg!("No skill of that name was found."),
                };
                self.add(
                    None,
                    Gap::Missing,
                    Some(name),
                    Cause {
                        why,
                        step: set.map(|set| UnmetStep::TakeOutOf { set }),
                    },
                );
                continue;
            }
            for (view, reach) in views
                .iter()
                .zip(&reaches)
                .filter(|(view, _)| work.wants_name(view.agent, name))
            {
                let best = reach
                    .copies(name, source.as_ref())
                    .min_by_key(|skill| (!skill.is_usable(), skill.status));
                if !best.is_some_and(|skill| skill.is_usable() && !skill.has_code(Code::UserOnly)) {
                    let is_off = source
                        .as_ref()
                        .is_some_and(|source| work.context.catalog.is_off_by_path(view.agent, &source.real));
                    let cause = self.why_missing(view.agent, name, best, is_off);
                    self.add(Some(view.agent), Gap::Missing, Some(name), cause);
                }
            }
        }
    }

    fn why_missing(&self, agent: AgentId, name: &str, found: Option<&Skill>, is_off: bool) -> Cause {
        let step = found.map(|skill| UnmetStep::ShowSkill {
            skill: Handle::of(&skill.real),
        });
        let known = self.work.causes.get(&(agent, name.to_owned()));
        let reason = found.and_then(|skill| skill.reason.as_ref());
        let why = match (known, reason) {
            (Some(cause), _) if found.is_none_or(|skill| !skill.is_reached()) => return cause.clone(),
            _ if is_off || found.is_some_and(Skill::is_off) => msg!(
                "It is switched off in {agent}, and not by these sets.",
                agent = agent.title()
            ),
            (_, Some(reason)) => agent.explain(reason, &self.work.env),
            _ if source_of(self.work, name).is_none() => {
                msg!("It is part of another agent's plugin or commands, and cannot be linked.")
            }
            _ => msg!("{agent} does not find the link to it here.", agent = agent.title()),
        };
        Cause { why, step }
    }

    fn why_on(&self, view: &View, skill: &Skill) -> Cause {
        let catalog = self.work.context.catalog;
        let rules = view.agent.rules();
        let agent = view.agent.title();
        let root = view.root_of(skill);
        let (why, step) = match self.work.causes.get(&(view.agent, skill.name.clone())) {
            Some(cause) => return cause.clone(),
            None if rules.switches_per_project() => {
                (msg!("Higher-priority settings keep it on in {agent}.", agent), None)
            }
            None if !rules.has_root(&self.work.env, Scope::Project) => {
                (msg!("{agent} has the same skills in every project.", agent), None)
            }
            None if root.is_owned() => (
                msg!(
                    "{agent} cannot switch a plugin or a package off for one project.",
                    agent
                ),
                None,
            ),
            None if catalog.sets_with(&skill.name).next().is_none() => (
                msg!(
                    "{agent} has no switch for one project. To keep these out, put them in another set and make it load only in its projects. They then leave every project that does not use that set.",
                    agent
                ),
                Some(UnmetStep::PutInASet {
                    skills: vec![Handle::of(&skill.path)],
                }),
            ),
            None => match catalog.shelf.staying.get(&skill.name) {
                Some(cause) => (
                    msg!(
                        "{agent} has no switch for one project, and the skill cannot be moved. {cause}",
                        agent,
                        cause = cause.clone()
                    ),
                    Some(UnmetStep::ShowSkill {
                        skill: Handle::of(&skill.path),
                    }),
                ),
                None if catalog.belongs_on_shelf(&skill.name) => (
                    msg!(
                        "{agent} has no switch for one project, and finds it in {path}.",
                        agent,
                        path = self.work.env.show_from_home(&root.path)
                    ),
                    Some(UnmetStep::ShowSkill {
                        skill: Handle::of(&skill.path),
                    }),
                ),
                None => (
                    msg!(
                        "{agent} has no switch for one project. Their sets can be made to load only in the projects that use them.",
                        agent
                    ),
                    Some(UnmetStep::ChooseSets),
                ),
            },
        };
        Cause { why, step }
    }
}
