//! Which skills a set has.

use crate::agents::skill_files;
use crate::base::error::Result;
use crate::base::paths;
use crate::model::{Skill, View};
use crate::sources::origins::Origins;
use crate::store::sets::{Sets, SkillSet};
use crate::store::shelf::Shelf;
use crate::survey::Survey;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub struct Membership<'a> {
    survey: &'a Survey,
    origins: Origins,
    pub shelf: Shelf,
}

impl<'a> Membership<'a> {
    /// Fails if a record of origins cannot be read, since a set of that source would then seem empty.
    pub fn new(survey: &'a Survey) -> Result<Self> {
        let mut origins = Origins::read(survey);
        let sets = Sets::on(&survey.disk, &survey.env)?.sets;
        if let Some(error) = origins.errors.pop()
            && sets.values().any(|set| !set.origins.is_empty())
        {
            return Err(error);
        }
        Ok(Self {
            survey,
            origins,
            shelf: Shelf::on(&survey.disk, &survey.env)?,
        })
    }

    /// For a survey of a plan. `installs` has the title of each source, by real folder.
    pub fn with_installs(self, installs: HashMap<PathBuf, String>) -> Self {
        Self {
            origins: self.origins.with_installs(installs),
            ..self
        }
    }

    /// Every name that any agent has for a skill in these sets, and the names of members that are not there.
    pub fn names<'s>(&self, sets: impl IntoIterator<Item = &'s SkillSet>) -> BTreeSet<String> {
        let survey = self.survey;
        let mut names = BTreeSet::new();
        for set in sets {
            let folders: Vec<_> = set.folders.iter().map(|folder| survey.disk.real(folder)).collect();
            let listed = Vec::from_iter(set.skills.iter().cloned().chain(self.out_of_sight(&folders)));
            let named = listed.iter().flat_map(|name| survey.named(name));
            let mut files: BTreeSet<&Path> = named.map(|(_, skill)| &*skill.real).collect();
            if !folders.is_empty() || !set.origins.is_empty() {
                let is_from_a_source = |view: &View, skill: &Skill| {
                    let root = view.root_of(skill);
                    folders.iter().any(|folder| skill.real.starts_with(folder))
                        || set.folders.iter().any(|folder| root.path == **folder)
                        || self
                            .origins
                            .of(skill, root)
                            .is_some_and(|origin| set.origins.contains(&origin.english()))
                };
                let members = survey
                    .all_skills()
                    .filter(|(view, skill)| is_from_a_source(view, skill));
                files.extend(members.map(|(_, skill)| &*skill.real));
            }
            names.extend(files.into_iter().flat_map(|real| survey.names_of(real)).cloned());
            names.extend(listed);
        }
        names
    }

    /// The skills of these real folders that are on the shelf for now, and those in another project's.
    fn out_of_sight(&self, folders: &[PathBuf]) -> Vec<String> {
        let Survey { disk, views, .. } = self.survey;
        let mut names = Vec::new();
        for folder in folders {
            let shelved = self.shelf.skills.iter();
            let shelved = shelved.filter(|(_, skill)| skill.ways().any(|way| way.starts_with(folder)));
            names.extend(
                shelved
                    .filter(|(_, skill)| disk.exists(&skill.at))
                    .map(|(name, _)| name.clone()),
            );
            if !views
                .iter()
                .flat_map(|view| &view.roots)
                .any(|root| disk.real(&root.path) == *folder)
            {
                let own = skill_files(disk, folder)
                    .into_iter()
                    .filter(|file| disk.real(file).starts_with(folder));
                names.extend(own.map(|file| paths::folder_name(&file)));
            }
        }
        names
    }
}
