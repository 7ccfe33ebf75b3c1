//! Where skills came from: a package or plugin, one of our installs, or another installer.

use super::locks::{self, APM_LOCK, Locked, SKILLS_LOCK};
use super::pinned::{MANIFEST, ProjectPins};
use super::record;
use super::source::without_secrets;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::paths;
use crate::model::{Root, Scope, Skill};
use crate::survey::Survey;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Origins {
    /// The records that cannot be read. The others still count.
    pub errors: Vec<Error>,
    /// The `skills` installer's, by name.
    user: HashMap<String, Locked>,
    project: HashMap<String, Locked>,
    /// By real folder.
    of_apm: HashMap<PathBuf, Locked>,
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
        let mut of_apm = HashMap::new();
        for (top, holder) in [(&env.home, env.home.join(".apm")), (&env.project, env.project.clone())] {
            for locked in readable(locks::of_apm(disk, &holder.join(APM_LOCK))) {
                of_apm.extend(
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
            of_apm,
            ours,
        }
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
        self.of_apm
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
