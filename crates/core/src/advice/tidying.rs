//! Advice on links, copies, and skills that some agents do not see.

use super::{AdviceKind, Adviser, NextStep};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::base::reason::Code;
use crate::model::{AgentId, RootKind, Scope, Skill, Status, View};
use crate::survey::{Handle, Survey, likeness};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

/// So many skills are tried first, to tell whether a change of many does anything.
const SAMPLE: usize = 10;
/// More than any agent adds to an entry in its listing, besides the name, the description and the path.
const ENTRY_MARKUP: usize = 100;

type ByName<'a> = BTreeMap<&'a String, Vec<(&'a View, &'a Skill)>>;

fn by_name<'a>(survey: &'a Survey, counts: impl Fn(&View, &Skill) -> bool) -> ByName<'a> {
    let mut skills = ByName::new();
    for (view, skill) in survey.all_skills().filter(|(view, skill)| counts(view, skill)) {
        skills.entry(&skill.name).or_default().push((view, skill));
    }
    skills
}

/// Neither a project's nor a package's.
fn is_the_users(view: &View, skill: &Skill) -> bool {
    let root = view.root_of(skill);
    root.scope == Scope::User && matches!(root.kind, RootKind::Standard | RootKind::Shared | RootKind::Settings)
}

fn has_code(skill: &Skill, codes: &[Code]) -> bool {
    skill.reason.as_ref().is_some_and(|reason| codes.contains(&reason.code))
}

fn names_of<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(skills.into_iter().map(|skill| skill.name.clone())))
}

impl<'a> Adviser<'a> {
    fn works_on_some<T: Clone>(&self, items: &[T], step: impl Fn(Vec<T>) -> NextStep) -> bool {
        let (sample, rest) = items.split_at(items.len().min(SAMPLE));
        [sample, rest]
            .iter()
            .any(|part| !part.is_empty() && self.does_something(&step(part.to_vec())))
    }

    pub(super) fn dead_links(&mut self) {
        let dead = self
            .survey
            .all_skills()
            .filter(|(view, skill)| has_code(skill, &[Code::DeadLink]) && !view.root_of(skill).is_owned());
        let links: BTreeMap<_, _> = dead.map(|(_, skill)| (&skill.real, skill)).collect();
        let skills = Vec::from_iter(links.values().map(|link| Handle::of(&link.path)));
        let names = names_of(links.into_values());
        if self.works_on_some(&skills, |skills| NextStep::Trash { skills }) {
            let title = Phrase::counted(
                skills.len(),
                msg!("The link {name} leads nowhere", name = names[0]),
                msg!("{count} links lead nowhere", count = skills.len()),
            );
            let gain = msg!("Their targets are gone, or on a disk that is not there. Only the links go to the trash.");
            self.advise(AdviceKind::DeadLinks, title, gain, NextStep::Trash { skills })
                .skills = names;
        } else if !names.is_empty() {
            self.remarks.push(msg!(
                "Links that lead nowhere are not ours to remove: {names}.",
                names = Phrase::skills(&names)
            ));
        }
    }

    pub(super) fn copies(&mut self) {
        let survey = self.survey;
        let disk = survey.disk.fresh();
        let all = by_name(survey, |view, skill| {
            skill.status.is_accepted() && view.root_of(skill).kind != RootKind::BuiltIn
        });
        // Whether the user has two that are identical, and whether two that are in use differ.
        let compare = |(name, copies): (&&'a String, &Vec<(&View, &Skill)>)| {
            let files: HashSet<&Path> = copies.iter().map(|(_, skill)| &*skill.real).collect();
            let prints: BTreeMap<_, _> = files
                .iter()
                .filter(|_| files.len() > 1)
                .map(|real| (*real, likeness::fingerprint(survey, &disk, real)))
                .collect();
            let kinds = |counts: fn(&View, &Skill) -> bool| {
                let files: HashSet<&Path> = copies
                    .iter()
                    .filter(|(view, skill)| counts(view, skill))
                    .map(|(_, skill)| &*skill.real)
                    .collect();
                let kinds: HashSet<_> = files
                    .iter()
                    .map(|real| prints.get(real).cloned().flatten().ok_or(real))
                    .collect();
                (files.len(), kinds.len())
            };
            let (own_files, own_kinds) = kinds(is_the_users);
            (*name, own_files > own_kinds, kinds(|_, skill| !skill.is_off()).1 > 1)
        };
        let compared: Vec<_> = all.par_iter().map(compare).collect();

        let twins = Vec::from_iter(
            compared
                .iter()
                .filter(|(_, has_twins, _)| *has_twins)
                .map(|(name, ..)| (*name).clone()),
        );
        if self.works_on_some(&twins, |names| NextStep::Merge { names }) {
            let title = msg!("There are identical copies of {names}", names = Phrase::skills(&twins));
            let step = NextStep::Merge { names: twins.clone() };
            self.advise(
                AdviceKind::Copies,
                title,
                msg!("With one copy, an edit reaches every agent."),
                step,
            )
            .skills = twins;
        } else if !twins.is_empty() {
            self.remarks.push(msg!(
                "The identical copies of {names} cannot be merged safely.",
                names = Phrase::skills(&twins)
            ));
        }

        let collides = |name: &&String| {
            let mut agents = HashSet::new();
            all[name]
                .iter()
                .any(|(view, skill)| skill.status.claims_name() && !agents.insert(view.agent))
        };
        let differing = compared.iter().filter(|(.., differ)| *differ).map(|(name, ..)| *name);
        let (colliding, apart): (Vec<_>, Vec<_>) = differing.partition(collides);
        if !colliding.is_empty() {
            let title = msg!(
                "Copies of {names} differ and collide",
                names = Phrase::skills(colliding.iter().copied())
            );
            let gain = msg!("An agent has several under one name. Choose one, or rename the others.");
            self.advise(AdviceKind::Namesakes, title, gain, NextStep::ShowCollisions)
                .skills = colliding.into_iter().cloned().collect();
        }
        if let Some(first) = apart.first() {
            let title = msg!(
                "Your agents have different versions of {names}",
                names = Phrase::skills(apart.iter().copied())
            );
            let step = NextStep::ShowSkill {
                skill: Handle::of(&all[first][0].1.path),
            };
            self.advise(
                AdviceKind::Namesakes,
                title,
                msg!("Compare them, and keep one for every agent if they should not differ."),
                step,
            )
            .skills = apart.into_iter().cloned().collect();
        }
    }

    /// Skills that are misplaced, and not left out on purpose or kept inside another as an example.
    pub(super) fn unread(&mut self) {
        use Code::*;
        let survey = self.survey;
        let is_unread = |(view, skill): &(&View, &Skill)| {
            let root = view.root_of(skill);
            let inside = || {
                skill
                    .folder()
                    .ancestors()
                    .skip(1)
                    .take_while(|above| above.starts_with(&root.path) && *above != root.path)
            };
            has_code(
                skill,
                &[
                    NobodyReads,
                    TooDeep,
                    WrongFileName,
                    LooseFile,
                    NotInFolder,
                    FileInRoot,
                    LinkedFile,
                    LinkAsText,
                    LinkLeavesRoot,
                ],
            ) && !root.is_owned()
                && survey
                    .verdicts(&skill.real)
                    .all(|(_, other)| other.status == Status::Skipped && !has_code(other, &[Untrusted, AwaitsFile]))
                && !survey.named(&skill.name).any(|(_, other)| other.status.is_accepted())
                && !inside().any(|above| survey.disk.is_file(&above.join("SKILL.md")))
        };
        for scope in [Scope::User, Scope::Project] {
            let is_in_scope = |skill: &Skill| survey.env.is_in_project(&skill.path) == (scope == Scope::Project);
            let unread = survey
                .all_skills()
                .filter(|(_, skill)| is_in_scope(skill))
                .filter(is_unread);
            let skills =
                Vec::from_iter(BTreeMap::from_iter(unread.map(|(_, skill)| (&skill.real, skill))).into_values());
            let Some(first) = skills.first() else { continue };
            let names = names_of(skills.iter().copied());
            let (gain, step) = match self.sharing(&skills, scope) {
                Some((step, _)) => (
                    msg!("A link gives an agent what lies in a folder that it does not read."),
                    step,
                ),
                None => (
                    msg!("Each skill's page says why."),
                    NextStep::ShowSkill {
                        skill: Handle::of(&first.path),
                    },
                ),
            };
            let title = msg!("No agent reads {names}", names = Phrase::skills(&names));
            self.advise(AdviceKind::Unread, title, gain, step).skills = names;
        }
    }

    pub(super) fn unshared(&mut self) {
        let survey = self.survey;
        let agents = Vec::from_iter(AgentId::recorded().filter(|agent| survey.view(*agent).is_ok()));
        let is_lacking = |skill: &&Skill| agents.iter().any(|agent| lacks(survey, *agent, skill));
        let usable = |scope| {
            by_name(survey, |view, skill| {
                let is_the_projects = view.root_of(skill).scope == Scope::Project
                    && !view.root_of(skill).is_owned()
                    && survey.env.is_in_project(&skill.real);
                agents.contains(&view.agent)
                    && skill.is_usable()
                    && if scope == Scope::User {
                        is_the_users(view, skill)
                    } else {
                        is_the_projects
                    }
            })
        };
        let [own, of_project] = [Scope::User, Scope::Project]
            .map(|scope| Vec::from_iter(usable(scope).into_values().map(|copies| copies[0].1).filter(is_lacking)));
        let (offered, names) = match self.sharing(&own, Scope::User) {
            Some((step @ NextStep::Share { .. }, names)) => (Some(step), names),
            _ => (None, Vec::new()),
        };
        let offered_to = if let Some(NextStep::Share { agents, .. }) = &offered {
            agents.clone()
        } else {
            Vec::new()
        };
        for &agent in agents.iter().filter(|agent| !offered_to.contains(agent)) {
            let lacking = Vec::from_iter(own.iter().filter(|skill| lacks(survey, agent, skill)).copied());
            let (agent_name, skills) = (agent.title(), Phrase::skills(lacking.iter().map(|skill| &skill.name)));
            if !lacking.is_empty() {
                self.remarks.push(match has_room(survey, agent, &lacking) {
                    true => msg!(
                        "{agent} does not see {skills}, and a link would not help.",
                        agent = agent_name,
                        skills
                    ),
                    false => msg!(
                        "{agent} does not see {skills}, and has no room for more in its budget.",
                        agent = agent_name,
                        skills
                    ),
                });
            }
        }
        for &agent in agents
            .iter()
            .filter(|agent| agent.rules().reads_projects() && survey.view(**agent).is_ok_and(|view| view.trusted))
        {
            let lacking = names_of(of_project.iter().copied().filter(|skill| lacks(survey, agent, skill)));
            if !lacking.is_empty() {
                self.remarks.push(msg!(
                    "{agent} does not see {skills} of this project.",
                    agent = agent.title(),
                    skills = Phrase::skills(&lacking)
                ));
            }
        }
        let Some(step) = offered else { return };
        let (title, agent) = match offered_to[..] {
            [only] => (
                msg!(
                    "{agent} cannot see {names}",
                    agent = only.title(),
                    names = Phrase::skills(&names)
                ),
                Some(only),
            ),
            _ => (
                msg!("Only some of your agents see {names}", names = Phrase::skills(&names)),
                None,
            ),
        };
        let advice = self.advise(
            AdviceKind::Unshared,
            title,
            msg!("A link gives an agent what lies in a folder that it does not read."),
            step,
        );
        advice.skills = names;
        advice.agent = agent;
    }

    /// The step that shares these skills as far as the agents' budgets allow, with the names that it is about.
    fn sharing(&self, skills: &[&Skill], scope: Scope) -> Option<(NextStep, Vec<String>)> {
        let survey = self.survey;
        let shown = AgentId::recorded()
            .filter(|agent| survey.view(*agent).is_ok() && (scope == Scope::User || agent.rules().reads_projects()));
        let lacked_by = |agent, skills: &[&'_ Skill]| skills.iter().any(|skill| lacks(survey, agent, skill));
        let (mut agents, full): (Vec<_>, Vec<_>) = shown.partition(|&agent| {
            has_room(
                survey,
                agent,
                &Vec::from_iter(skills.iter().copied().filter(|skill| lacks(survey, agent, skill))),
            )
        });
        // A link in one agent's folder reaches every other that reads it.
        let spills = |skill: &Skill| {
            let roots = agents
                .iter()
                .filter(|agent| lacks(survey, **agent, skill))
                .map(|agent| paths::native(&agent.rules().own_root(&survey.env, scope)));
            roots.into_iter().any(|root| {
                full.iter().any(|other| {
                    lacks(survey, *other, skill) && survey.view(*other).is_ok_and(|view| view.reads(&root))
                })
            })
        };
        let is_wanted = |skill: &&Skill| agents.iter().any(|agent| lacks(survey, *agent, skill)) && !spills(skill);
        let skills = Vec::from_iter(skills.iter().copied().filter(is_wanted));
        agents.retain(|agent| lacked_by(*agent, &skills));
        let handles = Vec::from_iter(skills.iter().map(|skill| Handle::of(&skill.path)));
        let step = |skills| NextStep::Share {
            agents: agents.clone(),
            skills,
            scope,
        };
        self.works_on_some(&handles, step)
            .then(|| (step(handles.clone()), names_of(skills)))
    }
}

/// An agent that has switched a skill off, or has another of its name, does not lack it.
fn lacks(survey: &Survey, agent: AgentId, skill: &Skill) -> bool {
    let mut known = survey.named(&skill.name).chain(survey.verdicts(&skill.real));
    !known.any(|(view, other)| view.agent == agent && other.status != Status::Skipped)
}

/// It errs on the side of no.
fn has_room(survey: &Survey, agent: AgentId, skills: &[&Skill]) -> bool {
    let size =
        |skill: &&Skill| skill.name.len() + skill.described().len() + skill.path.as_os_str().len() + ENTRY_MARKUP;
    let budget = survey.view(agent).ok().and_then(|view| view.budget);
    skills.is_empty()
        || budget.is_none_or(|budget| budget.needed + skills.iter().map(size).sum::<usize>() <= budget.limit)
}
