//! Our own record of projects. The crate's `projects` joins it with what the agents know.

use super::base_dirs::{BaseDirs, Relocation};
use super::config::Config;
use super::records::{self, Record};
use super::{StoredPath, migrate};
use crate::base::error::Result;
use crate::os::environment::Environment;
use crate::os::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Those in which we have changed something.
#[derive(Serialize, Deserialize)]
struct ChangedProjects {
    projects: Vec<StoredPath>,
}

impl Record for ChangedProjects {
    fn relocate(&mut self, relocation: &Relocation) {
        self.projects.iter_mut().for_each(|project| relocation.stored(project));
    }
}

fn file(env: &Environment) -> PathBuf {
    env.data_folder().join("projects.json")
}

fn changed(env: &Environment) -> Result<ChangedProjects> {
    if let Some(stored) = records::load(env, &file(env))? {
        return Ok(stored);
    }
    Ok(ChangedProjects {
        projects: migrate::projects_of_version_1(env),
    })
}

/// The caller holds the lock on the data folder.
pub fn remember(env: &Environment, projects: &[PathBuf]) -> Result<()> {
    if projects.is_empty() {
        return Ok(());
    }
    let mut changed = changed(env)?;
    let new = Vec::from_iter(
        projects
            .iter()
            .map(StoredPath::from)
            .filter(|project| !changed.projects.contains(project)),
    );
    if new.is_empty() && files::is_present(&file(env)) {
        return Ok(());
    }
    changed.projects.extend(new);
    records::save(env, &file(env), &changed)
}

/// The real folders of those that we have changed, or opened lately.
pub fn opened_or_changed(env: &Environment) -> Result<BTreeSet<PathBuf>> {
    // Settings that cannot be read are reported wherever they are shown, and must not stop a rename.
    let mut opened = Config::load(env)
        .map(|config| config.recent_projects)
        .unwrap_or_default();
    if let Some(relocation) = Relocation::between(BaseDirs::of_version_1(env), BaseDirs::of(env)) {
        opened = opened.iter().map(|project| relocation.path(project)).collect();
    }
    let changed = changed(env)?.projects;
    let known = changed.iter().map(|project| project.to_path_buf()).chain(opened);
    Ok(known.map(|path| files::canonical(&path)).collect())
}
