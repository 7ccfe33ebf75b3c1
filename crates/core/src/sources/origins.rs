//! Where skills came from: a package or plugin, one of our installs, or the `skills` installer, whose lock files we only read.

use super::record;
use crate::base::language::Language;
use crate::base::{paths, text};
use crate::model::{Root, Scope, Skill};
use crate::survey::Survey;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Origins {
    language: Language,
    user: Value,
    project: Value,
    /// By real folder.
    ours: HashMap<PathBuf, String>,
}

impl Origins {
    pub fn read(survey: &Survey) -> Self {
        let place = &survey.place;
        let read = |path: &Path| {
            survey
                .disk
                .read_text(path)
                .ok()
                .and_then(|json| serde_json::from_str(text::without_bom(&json)).ok())
                .unwrap_or_default()
        };
        let folder = place.var("XDG_STATE_HOME").map_or_else(
            || place.home.join(".agents"),
            |state| place.project.join(state).join("skills"),
        );
        let ours = record::all(place)
            .unwrap_or_default()
            .into_iter()
            .map(|(_, record)| (record.folder.to_path_buf(), record.source.title(place)));
        Self {
            user: read(&folder.join(".skill-lock.json")),
            project: read(&place.project.join("skills-lock.json")),
            language: place.language,
            ours: ours.collect(),
        }
    }

    /// The skill's entry in the installer's lock file.
    pub fn entry(&self, skill: &Skill, root: &Root) -> Option<&Value> {
        let lock = if root.scope == Scope::User {
            &self.user
        } else {
            &self.project
        }["skills"]
            .as_object()
            .filter(|_| !root.is_owned())?;
        lock.get(&paths::folder_name(&skill.real)).or(lock.get(&skill.name))
    }

    pub fn of(&self, skill: &Skill, root: &Root) -> Option<String> {
        let ours = || self.ours.get(paths::parent(&skill.real)).cloned();
        root.is_owned()
            .then(|| root.heading().to(self.language))
            .or_else(ours)
            .or_else(|| self.entry(skill, root)?["source"].as_str().map(str::to_owned))
    }
}
