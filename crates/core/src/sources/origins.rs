//! Where skills came from: a package or plugin, one of our installs, or another installer.

use super::locks::{self, APM_LOCK, Locked, SKILLS_LOCK};
use super::pinned::{MANIFEST, ProjectPins};
use super::record;
use super::source::without_secrets;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::paths;
use crate::edit::step::Step;
use crate::edit::{Journal, Moves};
use crate::model::{Root, Scope, Skill};
use crate::survey::Survey;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Origins {
    /// The records that cannot be read. The others still count.
    pub errors: Vec<Error>,
    /// The `skills` installer's, by name.
    user: HashMap<String, Locked>,
    project: HashMap<String, Locked>,
    /// By real folder: `apm`'s, and those of skills that were renamed.
    by_folder: HashMap<PathBuf, Locked>,
    ours: HashMap<PathBuf, String>,
}

impl Origins {
    pub fn read(survey: &Survey) -> Self {
        let Survey { env, disk, .. } = survey;
        let mut errors = Vec::new();
        let mut readable =
            |locked: Result<Vec<Locked>>| locked.map_err(|error| errors.push(error)).into_iter().flatten();
        let state = match env.var("XDG_STATE_HOME") {
            Some(state) => env.project.join(state).join("skills"),
            None => env.home.join(".agents"),
        };
        let mut by_folder = HashMap::new();
        for (top, holder) in [(&env.home, env.home.join(".apm")), (&env.project, env.project.clone())] {
            for locked in readable(locks::of_apm(disk, &holder.join(APM_LOCK))) {
                by_folder.extend(
                    locked
                        .folders
                        .iter()
                        .map(|folder| (disk.real(&top.join(folder)), locked.clone())),
                );
            }
        }
        let mut by_name = |file: &Path| {
            readable(locks::of_skills(disk, file))
                .map(|one| (one.name.clone(), one))
                .collect()
        };
        let user = by_name(&state.join(".skill-lock.json"));
        let project = by_name(&env.project.join(SKILLS_LOCK));
        let mut ours = HashMap::new();
        // A clone has no records, and knows its skills' sources from the manifest.
        if env.is_in_project(&env.project) && disk.exists(&env.project.join(MANIFEST)) {
            let mut pins = ProjectPins::default();
            for folder in survey
                .all_skills()
                .map(|(_, skill)| paths::parent(&skill.real))
                .filter(|folder| env.is_in_project(folder))
            {
                let source = pins
                    .of(env, folder)
                    .and_then(|(pin, project)| pin.origin()?.source(env, project).ok());
                ours.extend(source.map(|source| (folder.to_owned(), source.title(env))));
            }
        }
        let records = record::each(env)
            .into_iter()
            .filter_map(|record| record.map_err(|error| errors.push(error)).ok());
        for (folder, located) in super::whereabouts::locate(survey, records.collect()) {
            ours.insert(folder, located.record.source.title(env));
        }
        Self {
            errors,
            user,
            project,
            by_folder,
            ours,
        }
    }

    /// A lock file knows a skill by the name that it was installed with, and the journal tells what we have renamed.
    /// It takes long to read, so this is for where sources matter.
    pub fn following_renames(mut self, survey: &Survey) -> Self {
        let taken = HashSet::<_>::from_iter(
            survey
                .all_skills()
                .filter_map(|(view, skill)| self.entry(skill, view.root_of(skill)))
                .map(std::ptr::from_ref),
        );
        let [user, project] = [&self.user, &self.project].map(|lock| {
            let free = lock
                .values()
                .filter(|locked| !taken.contains(&std::ptr::from_ref(*locked)));
            HashMap::<_, _>::from_iter(free.map(|locked| (locked.folder_name(), locked.clone())))
        });
        if user.is_empty() && project.is_empty() {
            return self;
        }
        let journal = Journal::of(&survey.env);
        let entries = Vec::from_iter(journal.entries().into_iter().flatten().flatten());
        let done = entries.into_iter().rev().filter(|entry| !entry.change.undone);
        let steps = Vec::from_iter(done.flat_map(|entry| entry.steps));
        let moves = Moves::of(&steps);
        for (index, step) in steps.iter().enumerate() {
            let Step::Move { from, .. } = step else { continue };
            let lock = if survey.env.is_in_project(from) {
                &project
            } else {
                &user
            };
            if let Some(locked) = lock.get(&paths::file_name(from)) {
                self.by_folder
                    .insert(moves.destination_from(index, from), locked.clone());
            }
        }
        self
    }

    /// For a plan that installs or moves skills. `ours` has the title of each source, by real folder.
    pub fn with_installs(self, ours: HashMap<PathBuf, String>) -> Self {
        Self { ours, ..self }
    }

    pub fn is_ours(&self, folder: &Path) -> bool {
        self.ours.contains_key(folder)
    }

    /// The skill's entry in another installer's lock file.
    pub fn entry(&self, skill: &Skill, root: &Root) -> Option<&Locked> {
        if root.is_owned() {
            return None;
        }
        let lock = if root.scope == Scope::User {
            &self.user
        } else {
            &self.project
        };
        self.by_folder
            .get(paths::parent(&skill.real))
            .or_else(|| lock.get(&paths::folder_name(&skill.real)))
            .or_else(|| lock.get(&skill.name))
    }

    /// In English, it is also the key by which a set names the source.
    pub fn of(&self, skill: &Skill, root: &Root) -> Option<Phrase> {
        if root.is_owned() {
            return Some(root.heading());
        }
        let ours = self.ours.get(paths::parent(&skill.real)).cloned();
        ours.or_else(|| Some(without_secrets(&self.entry(skill, root)?.label)))
            .map(Phrase::verbatim)
    }
}
