//! Advice on skills that some agents, or all, do not see.

use super::tidying::{by_name, has_code, is_the_users, names_of};
use super::{AdviceKind, Adviser, NextStep};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::base::reason::Code;
use crate::changes::{fit, folder_in};
use crate::disk::PlannedEntry;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::survey::{Handle, Survey};
use std::collections::BTreeMap;

/// In percent. Sharing that would take a budget beyond this is not offered, so the room that Fit makes stays free.
const FULLEST_BUDGET: usize = 90;
/// How many a remark names.
const NAMED_AGENTS: usize = 4;

/// What can be shared, as far as the agents' budgets allow.
struct Offer {
    /// Empty if sharing would do nothing.
    agents: Vec<AgentId>,
    names: Vec<String>,
    step: NextStep,
    /// The agents that have no room for what they lack.
    full: Vec<AgentId>,
}

impl Adviser<'_> {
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
            let offer = self.offer(&skills, scope);
            let (gain, step) = if offer.agents.is_empty() {
                let skill = Handle::of(&first.path);
                let cause = survey
                    .verdicts(&first.real)
                    .find_map(|(view, skill)| Some(view.agent.explain(skill.reason.as_ref()?, &survey.env)));
                let gain = cause
                    .filter(|_| names.len() == 1)
                    .unwrap_or(msg!("Each skill's page says why."));
                let fix = NextStep::Fix {
                    skills: skills.iter().map(|skill| Handle::of(&skill.path)).collect(),
                };
                let step = if self.does_something(&fix) {
                    fix
                } else {
                    NextStep::ShowSkill { skill }
                };
                (gain, step)
            } else {
                (gain_of_a_link(), offer.step)
            };
            let title = msg!("No agent reads {names}", names = Phrase::skills(&names));
            self.advise(AdviceKind::Unread, title, gain, step).skills = names;
        }
    }

    pub(super) fn unshared(&mut self) {
        let survey = self.survey;
        let shown = survey.targets_in(Scope::User);
        let usable = |belongs: &dyn Fn(&View, &Skill) -> bool| {
            let counts =
                |view: &View, skill: &Skill| shown.contains(&view.agent) && skill.is_usable() && belongs(view, skill);
            Vec::from_iter(by_name(survey, counts).into_values().map(|copies| copies[0].1))
        };
        // What needs review is not spread before the user has accepted it.
        let mut own = usable(&is_the_users);
        own.retain(|skill| !self.tells_of(AdviceKind::Look, &skill.name));
        let of_project = usable(&|view, skill| {
            let root = view.root_of(skill);
            root.scope == Scope::Project && !root.is_owned() && survey.env.is_in_project(&skill.real)
        });
        let offer = self.offer(&own, Scope::User);

        let lacking = |skills: &[&Skill], counts: &dyn Fn(&AgentId) -> bool| {
            let one = |agent: &AgentId| {
                let names = names_of(lacked_by(survey, *agent, skills));
                (!names.is_empty()).then(|| {
                    msg!(
                        "{agent} ({skills})",
                        agent = agent.title(),
                        skills = Phrase::skills(&names)
                    )
                })
            };
            let mut each = Vec::from_iter(shown.iter().filter(|agent| counts(agent)).filter_map(one));
            if each.len() > NAMED_AGENTS + 1 {
                let count = each.split_off(NAMED_AGENTS).len();
                each.push(msg!("and {count} more agents", count));
            }
            each.into_iter()
                .reduce(|first, second| msg!("{first}, {second}", first, second))
        };
        let is_passed_over = |agent: &AgentId| !offer.agents.contains(agent) && !offer.full.contains(agent);
        let reads_it = |agent: &AgentId| {
            agent.rules().has_root(&survey.env, Scope::Project) && survey.view(*agent).is_ok_and(|view| view.trusted)
        };
        let remarks = [
            lacking(&own, &|agent| offer.full.contains(agent))
                .map(|agents| msg!("Not shared, since they would fill the budget: {agents}.", agents)),
            lacking(&own, &is_passed_over).map(|agents| {
                msg!(
                    "Not shared, since a link would not load, or would harm another agent or a project: {agents}.",
                    agents
                )
            }),
            lacking(&of_project, &reads_it).map(|agents| {
                msg!(
                    "Some agents do not see all of this project's own skills: {agents}.",
                    agents
                )
            }),
        ];
        self.remarks.extend(remarks.into_iter().flatten());

        let names = Phrase::skills(&offer.names);
        let (title, agent) = match offer.agents[..] {
            [] => return,
            [only] => (
                msg!("{agent} cannot see {names}", agent = only.title(), names),
                Some(only),
            ),
            _ => (msg!("Only some of your agents see {names}", names), None),
        };
        let advice = self.advise(AdviceKind::Unshared, title, gain_of_a_link(), offer.step);
        advice.skills = offer.names;
        advice.agent = agent;
    }

    fn offer(&self, skills: &[&Skill], scope: Scope) -> Offer {
        let survey = self.survey;
        let shown = survey.targets_in(scope).into_iter();
        let (mut agents, full): (Vec<_>, Vec<_>) = shown.partition(|&agent| has_room(survey, agent, skills, scope));
        // A link in one agent's folder reaches every other that reads it.
        let spills = |agent: AgentId, skill: &Skill| {
            let root = paths::native(&agent.rules().own_root(&survey.env, scope));
            full.iter()
                .any(|other| lacks(survey, *other, skill) && survey.view(*other).is_ok_and(|view| view.reads(&root)))
        };
        let wanted_by = |agents: &[AgentId]| {
            let is_wanted = |skill: &&Skill| {
                let mut lacking = agents.iter().filter(|agent| lacks(survey, **agent, skill)).peekable();
                lacking.peek().is_some() && !lacking.any(|agent| spills(*agent, skill))
            };
            Vec::from_iter(skills.iter().copied().filter(is_wanted))
        };
        if wanted_by(&agents).is_empty() {
            agents.retain(|agent| {
                !lacked_by(survey, *agent, skills)
                    .iter()
                    .any(|skill| spills(*agent, skill))
            });
        }
        let skills = wanted_by(&agents);
        agents.retain(|agent| !lacked_by(survey, *agent, &skills).is_empty());
        let handles = Vec::from_iter(skills.iter().map(|skill| Handle::of(&skill.path)));
        let step = |skills| NextStep::Share {
            agents: agents.clone(),
            skills,
            scope,
        };
        let works = self.works_on_some(&handles, step);
        Offer {
            step: step(handles),
            agents: if works { agents } else { Vec::new() },
            names: names_of(skills),
            full,
        }
    }
}

fn gain_of_a_link() -> Phrase {
    msg!("Sharing gives each agent a link, or a copy where it needs one.")
}

/// An agent that has switched a skill off, has another of its name, or gets it in its set's projects, does not lack it.
fn lacks(survey: &Survey, agent: AgentId, skill: &Skill) -> bool {
    let mut known = survey.named(&skill.name).chain(survey.verdicts(&skill.real));
    !known
        .any(|(view, other)| view.agent == agent && (other.status != Status::Skipped || other.has_code(Code::Shelved)))
}

fn lacked_by<'s>(survey: &Survey, agent: AgentId, skills: &[&'s Skill]) -> Vec<&'s Skill> {
    skills
        .iter()
        .copied()
        .filter(|skill| lacks(survey, agent, skill))
        .collect()
}

/// In every project, by the agent's own rules on a disk that pretends links to all that it lacks.
fn has_room(survey: &Survey, agent: AgentId, skills: &[&Skill], scope: Scope) -> bool {
    let fits = |view: &View| view.budget.is_none_or(|budget| budget.share() <= FULLEST_BUDGET);
    let lacking = lacked_by(survey, agent, skills);
    match survey.view(agent) {
        Ok(view) if view.budget.is_none() || lacking.is_empty() => return true,
        Ok(view) if fits(view) => {}
        _ => return false,
    }
    let mut disk = survey.disk.aside();
    let root = disk.real(&agent.rules().own_root(&survey.env, scope));
    let missing = Vec::from_iter(root.ancestors().take_while(|folder| !disk.exists(folder)));
    for folder in missing.into_iter().rev() {
        disk.pretend(folder, Some(PlannedEntry::Folder));
    }
    for skill in lacking {
        let target = survey.skill_path(&skill.real);
        let is_loose = target == skill.real;
        let mut link = folder_in(&root, &target, is_loose);
        if is_loose {
            disk.pretend(&link, Some(PlannedEntry::Folder));
            link.push("SKILL.md");
        }
        disk.pretend(&link, Some(PlannedEntry::Link(target)));
    }
    let after = agent.scan(&disk, &survey.env);
    if scope == Scope::Project {
        return fits(&after);
    }
    // The open project may switch skills off, so what every other has is read off the home.
    let home = survey.env.in_project(&disk.real(&survey.env.home));
    let at_home = agent.scan(&disk, &home);
    let fits_elsewhere = |projects: Vec<Vec<Skill>>| {
        let has_room_for = |own| {
            at_home
                .budget
                .is_none_or(|budget| budget.needed + claimed(own) <= budget.limit)
        };
        projects.iter().all(has_room_for)
    };
    // The checkup has already failed if the projects cannot be listed.
    fits(&after) && fits(&at_home) && fit::own_skills_elsewhere(survey, agent).is_ok_and(fits_elsewhere)
}

fn claimed<'s>(skills: impl IntoIterator<Item = &'s Skill>) -> usize {
    skills.into_iter().map(|skill| skill.claim as usize).sum()
}
