//! Reads what earlier releases stored.

use super::{BaseDirs, Relocation, StoredPath, records};
use crate::base::error::Result;
use crate::base::language::{Language, Phrase};
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::{files, write};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl BaseDirs {
    /// Records of version 1 name no anchors. These are the ones that we took down for them, or else infer.
    pub fn of_version_1(env: &Environment) -> Self {
        let noted = files::read(&note_file(env))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        noted.unwrap_or_else(|| Self::of(env).inferred())
    }

    /// Takes them down while the journal can still tell.
    pub fn note_those_of_version_1(env: &Environment) -> Result<()> {
        if files::is_present(&note_file(env)) {
            return Ok(());
        }
        write::save(&note_file(env), &records::to_json(&Self::of_version_1(env)))
    }

    fn inferred(&self) -> Self {
        let Ok(data_in_home) = self.data.strip_prefix(&*self.home) else {
            return self.clone();
        };
        let with_home = |home: &Path| Self {
            home: StoredPath::from(&home),
            data: StoredPath::from(&home.join(data_in_home)),
        };
        let mut vanished = None;
        for path in changed_by_version_1(&self.data) {
            if path.starts_with(&*self.home) {
                return self.clone();
            }
            for above in path.ancestors().skip(1) {
                let data = above.join(data_in_home);
                if path.starts_with(&data) || files::is_folder(&data.join(super::JOURNAL_FOLDER)) {
                    return with_home(above);
                }
                let rest = paths::relative(&path, above);
                let is_agents_folder = rest.to_string_lossy().starts_with('.');
                if is_agents_folder && !files::is_present(above) && files::is_present(&self.home.join(rest)) {
                    vanished = Some(with_home(above));
                }
            }
        }
        vanished.unwrap_or_else(|| self.clone())
    }
}

fn note_file(env: &Environment) -> PathBuf {
    env.data_folder().join("first-home.json")
}

/// The paths in the steps of the journal's entries of version 1.
fn changed_by_version_1(data: &Path) -> impl Iterator<Item = PathBuf> {
    let journal = data.join(super::JOURNAL_FOLDER);
    let mut folders: Vec<_> = files::entries(&journal)
        .unwrap_or_default()
        .into_iter()
        .map(|entry| entry.name)
        .collect();
    folders.sort();
    let read = move |folder| {
        serde_json::from_slice::<Value>(&files::read(&journal.join(folder).join("change.json")).ok()?).ok()
    };
    let paths_in = |entry: Value| {
        let steps = entry["steps"].as_array().into_iter().flatten();
        let paths = steps.flat_map(|step| ["path", "from", "to"].map(|key| step[key].as_str()));
        paths.flatten().map(PathBuf::from).collect::<Vec<_>>()
    };
    folders
        .into_iter()
        .filter_map(read)
        .take_while(|entry| entry["version"] == 1)
        .flat_map(paths_in)
}

/// Version 1 kept no list. An agent's folder in its journal shows the project that holds it.
pub fn projects_of_version_1(env: &Environment) -> Vec<StoredPath> {
    let is_hidden = |folder: &&Path| paths::file_name(folder).starts_with('.');
    let holder = |path: PathBuf| Some(path.ancestors().skip(1).find(is_hidden)?.parent()?.to_owned());
    let projects: BTreeSet<_> = changed_by_version_1(&env.data_folder()).filter_map(holder).collect();
    let relocation = Relocation::between(BaseDirs::of_version_1(env), BaseDirs::of(env));
    let today = |project: PathBuf| {
        relocation
            .as_ref()
            .map_or(project.clone(), |relocation| relocation.path(&project))
    };
    projects
        .into_iter()
        .map(|project| StoredPath::from(&today(project)))
        .collect()
}

/// A set of a package or a plugin used to name it in the language of the window.
pub fn origin_in_english(origin: String) -> String {
    let in_english = |kind: &'static str| {
        let heading = Phrase::fixed("{kind} {label}")
            .with("kind", &Phrase::fixed(kind))
            .with("label", "");
        let with_label = origin
            .strip_prefix(&heading.to(Language::Chinese))
            .map(|label| heading.english() + label);
        with_label.or_else(|| (origin == Language::Chinese.local(kind)).then(|| kind.to_owned()))
    };
    let is_english = origin.is_ascii();
    ["Package", "Plugin", "Managed", "Built in"]
        .into_iter()
        .filter(|_| !is_english)
        .find_map(in_english)
        .unwrap_or(origin)
}
