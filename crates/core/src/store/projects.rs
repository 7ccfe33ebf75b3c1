//! The projects that we know of, so that a change made from one can follow into the others.

use super::Stored;
use super::anchors::{self, Anchors, Rebase};
use super::config::Config;
use super::records::{self, Record};
use crate::base::error::Result;
use crate::os::files;
use crate::os::place::Place;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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
    // Version 1 kept no list. An agent's folder in its journal shows the project that holds it.
    let holder = |path: PathBuf| {
        let is_hidden = |folder: &&Path| {
            folder
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        Some(path.ancestors().skip(1).find(is_hidden)?.parent()?.to_owned())
    };
    let projects: BTreeSet<_> = anchors::changed_by_version_1(&place.data_folder())
        .filter_map(holder)
        .collect();
    let mut inferred = ChangedProjects {
        projects: projects.iter().map(Stored::from).collect(),
    };
    if let Some(rebase) = Rebase::between(Anchors::of_version_1(place), Anchors::of(place)) {
        inferred.rebase(&rebase);
    }
    Ok(inferred)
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

/// The real folders of those that we have changed or opened lately, apart from the place's own.
pub fn others(place: &Place) -> Result<BTreeSet<PathBuf>> {
    // Settings that cannot be read are reported wherever they are shown, and must not stop a rename.
    let mut opened = Config::load(place)
        .map(|config| config.recent_projects)
        .unwrap_or_default();
    if let Some(rebase) = Rebase::between(Anchors::of_version_1(place), Anchors::of(place)) {
        opened = opened.iter().map(|project| rebase.path(project)).collect();
    }
    let changed = changed(place)?.projects;
    let known = changed.iter().map(|project| project.to_path_buf()).chain(opened);
    let mut projects: BTreeSet<_> = known
        .filter(|path| files::is_folder(path))
        .map(|path| files::canonical(&path))
        .collect();
    projects.remove(&place.project);
    projects.remove(&files::canonical(&place.home));
    Ok(projects)
}
