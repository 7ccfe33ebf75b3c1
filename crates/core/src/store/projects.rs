//! Our own record of projects. The crate's `projects` joins it with what the agents know.

use super::Stored;
use super::anchors::{Anchors, Rebase};
use super::config::Config;
use super::migrate;
use super::records::{self, Record};
use crate::base::error::Result;
use crate::os::files;
use crate::os::place::Place;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Those in which we have changed something.
#[derive(Serialize, Deserialize)]
struct ChangedProjects {
    projects: Vec<Stored>,
}

impl Record for ChangedProjects {
    fn rebase(&mut self, rebase: &Rebase) {
        self.projects.iter_mut().for_each(|project| rebase.stored(project));
    }
}

fn file(place: &Place) -> PathBuf {
    place.data_folder().join("projects.json")
}

fn changed(place: &Place) -> Result<ChangedProjects> {
    if let Some(stored) = records::load(place, &file(place))? {
        return Ok(stored);
    }
    Ok(ChangedProjects {
        projects: migrate::projects_of_version_1(place),
    })
}

/// Notes the place's project. The caller holds the lock on the data folder.
pub fn remember(place: &Place) -> Result<()> {
    let mut changed = changed(place)?;
    let project = Stored::from(&place.project);
    if changed.projects.contains(&project) && files::is_present(&file(place)) {
        return Ok(());
    }
    changed.projects.retain(|known| *known != project);
    changed.projects.push(project);
    records::save(place, &file(place), &changed)
}

/// The real folders of those that we have changed, or opened lately.
pub fn opened_or_changed(place: &Place) -> Result<BTreeSet<PathBuf>> {
    // Settings that cannot be read are reported wherever they are shown, and must not stop a rename.
    let mut opened = Config::load(place)
        .map(|config| config.recent_projects)
        .unwrap_or_default();
    if let Some(rebase) = Rebase::between(Anchors::of_version_1(place), Anchors::of(place)) {
        opened = opened.iter().map(|project| rebase.path(project)).collect();
    }
    let changed = changed(place)?.projects;
    let known = changed.iter().map(|project| project.to_path_buf()).chain(opened);
    Ok(known.map(|path| files::canonical(&path)).collect())
}
