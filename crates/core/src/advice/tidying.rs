//! Advice on dead links and on copies.

use super::{AdviceKind, Adviser, NextStep};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::model::{RootKind, Scope, Skill, View};
use crate::survey::{Handle, Survey, likeness};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

/// So many skills are tried first, to tell whether a change of many does anything.
const SAMPLE: usize = 10;

type ByName<'a> = BTreeMap<&'a String, Vec<(&'a View, &'a Skill)>>;

pub(super) fn by_name<'a>(survey: &'a Survey, counts: impl Fn(&View, &Skill) -> bool) -> ByName<'a> {
    let mut skills = ByName::new();
    for (view, skill) in survey.all_skills().filter(|(view, skill)| counts(view, skill)) {
        skills.entry(&skill.name).or_default().push((view, skill));
    }
    skills
}

/// Neither a project's nor a package's.
pub(super) fn is_the_users(view: &View, skill: &Skill) -> bool {
    let root = view.root_of(skill);
    root.scope == Scope::User && matches!(root.kind, RootKind::Standard | RootKind::Shared | RootKind::Settings)
}

pub(super) fn has_code(skill: &Skill, codes: &[Code]) -> bool {
    skill.reason.as_ref().is_some_and(|reason| codes.contains(&reason.code))
}

pub(super) fn names_of<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(skills.into_iter().map(|skill| skill.name.clone())))
}

impl<'a> Adviser<'a> {
    pub(super) fn works_on_some<T: Clone>(&self, items: &[T], step: impl Fn(Vec<T>) -> NextStep) -> bool {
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
                msg!("The link {name} is broken", name = names[0]),
                msg!("{count} links are broken", count = skills.len()),
            );
            let gain = Phrase::counted(
                skills.len(),
                msg!("Its target is gone, or on a disk that is not there. Only the link goes to the trash."),
                msg!("Their targets are gone, or on a disk that is not there. Only the links go to the trash."),
            );
            self.advise(AdviceKind::DeadLinks, title, gain, NextStep::Trash { skills })
                .skills = names;
        } else if !names.is_empty() {
            self.remarks.push(msg!(
                "Skillscope does not manage these broken links, so it leaves them: {names}.",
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
}
