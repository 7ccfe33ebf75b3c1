//! Which skills a set has.

use crate::base::error::Result;
use crate::model::{Skill, View};
use crate::sources::origins::Origins;
use crate::store::sets::{Sets, SkillSet};
use crate::survey::Survey;
use std::collections::BTreeSet;
use std::path::Path;

/// Tells which sets a skill is in.
pub struct Membership<'a> {
    survey: &'a Survey,
    origins: Origins,
}

impl<'a> Membership<'a> {
    /// Fails if a record of origins cannot be read, since a set of that source would then seem empty.
    pub fn new(survey: &'a Survey) -> Result<Self> {
        let mut origins = Origins::read(survey);
        let has_origins = Sets::on(&survey.disk, &survey.env)?
            .sets
            .values()
            .any(|set| !set.origins.is_empty());
        match origins.errors.pop() {
            Some(error) if has_origins => Err(error),
            _ => Ok(Self { survey, origins }),
        }
    }

    /// Every name that any agent has for a skill in these sets, and the names of members that are not there.
    pub fn names<'s>(&self, sets: impl IntoIterator<Item = &'s SkillSet>) -> BTreeSet<String> {
        let survey = self.survey;
        let mut names = BTreeSet::new();
        for set in sets {
            let folders: Vec<_> = set.folders.iter().map(|folder| survey.disk.real(folder)).collect();
            let mut files: BTreeSet<&Path> = set
                .skills
                .iter()
                .flat_map(|name| survey.named(name))
                .map(|(_, skill)| &*skill.real)
                .collect();
            if !folders.is_empty() || !set.origins.is_empty() {
                let is_from_a_source = |view: &View, skill: &Skill| {
                    folders.iter().any(|folder| skill.real.starts_with(folder))
                        || set.folders.iter().any(|folder| view.root_of(skill).path == **folder)
                        || self
                            .origins
                            .of(skill, view.root_of(skill))
                            .is_some_and(|origin| set.origins.contains(&origin.english()))
                };
                files.extend(
                    survey
                        .all_skills()
                        .filter(|(view, skill)| is_from_a_source(view, skill))
                        .map(|(_, skill)| &*skill.real),
                );
            }
            names.extend(
                files
                    .into_iter()
                    .flat_map(|real| survey.verdicts(real))
                    .map(|(_, skill)| skill.name.clone()),
            );
            names.extend(set.skills.iter().cloned());
        }
        names
    }
}
