//! Where skills came from: a package or plugin, one of our installs, or another installer.

use super::locks::{self, APM_LOCK, Locked, SKILLS_LOCK};
use super::record;
use super::source::without_secrets;
use crate::base::error::Result;
use crate::base::language::Language;
use crate::base::paths;
use crate::model::{Root, Scope, Skill};
use crate::survey::Survey;
use std::collections::HashMap;
use std::path::PathBuf;

pub struct Origins {
    language: Language,
    /// The `skills` installer's, by name.
    user: HashMap<String, Locked>,
    project: HashMap<String, Locked>,
    /// By real folder.
    of_apm: HashMap<PathBuf, Locked>,
    ours: HashMap<PathBuf, String>,
}

impl Origins {
    pub fn read(survey: &Survey) -> Self {
        let Survey { place, disk, .. } = survey;
        // An origin is only a label, so a record that cannot be read hides no skill.
        let readable = |locked: Result<Vec<Locked>>| locked.unwrap_or_default().into_iter();
        let by_name = |locked| readable(locked).map(|one| (one.name.clone(), one)).collect();
        let state = match place.var("XDG_STATE_HOME") {
            Some(state) => place.project.join(state).join("skills"),
            None => place.home.join(".agents"),
        };
        let mut of_apm = HashMap::new();
        for (top, holder) in [
            (&place.home, place.home.join(".apm")),
            (&place.project, place.project.clone()),
        ] {
            for locked in readable(locks::of_apm(disk, &holder.join(APM_LOCK))) {
                of_apm.extend(
                    locked
                        .folders
                        .iter()
                        .map(|folder| (disk.real(&top.join(folder)), locked.clone())),
                );
            }
        }
        let ours = record::by_folder(place).unwrap_or_default().into_iter();
        Self {
            language: place.language,
            user: by_name(locks::of_skills(disk, &state.join(".skill-lock.json"))),
            project: by_name(locks::of_skills(disk, &place.project.join(SKILLS_LOCK))),
            of_apm,
            ours: ours
                .map(|(folder, record)| (folder, record.source.title(place)))
                .collect(),
        }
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

    pub fn of(&self, skill: &Skill, root: &Root) -> Option<String> {
        if root.is_owned() {
            return Some(root.heading().to(self.language));
        }
        match self.ours.get(paths::parent(&skill.real)) {
            Some(title) => Some(title.clone()),
            None => Some(without_secrets(&self.entry(skill, root)?.label)),
        }
    }
}
