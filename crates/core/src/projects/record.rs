//! Where a project's record of its sets lives.
//!
//! It lies inside, in a folder that ignores itself, so that it goes wherever the project is moved or copied. A second
//! copy in git's own folder outlasts `git clean`. Neither reaches a clone.

use super::git::{Git, IGNORE_ALL, Repository, Standing};
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::environment::Environment;
use crate::store::project_sets::{FILE_STEM, ProjectSets, mark_of};
use crate::store::records;
use std::path::{Path, PathBuf};

struct Places {
    subfolder: String,
    inside: PathBuf,
    with_git: Option<PathBuf>,
}

fn name_with_git(subfolder: &str) -> String {
    match subfolder {
        "" => format!("{FILE_STEM}.json"),
        path => format!("{FILE_STEM}-{}.json", mark_of(path.as_ref())),
    }
}

impl Places {
    fn of(disk: &Disk, project: &Path) -> Self {
        let repository = Repository::around(disk, project);
        let subfolder = repository
            .as_ref()
            .and_then(|repository| project.strip_prefix(&repository.top).ok());
        let subfolder = subfolder.map(paths::slashed).unwrap_or_default();
        let with_git = repository.filter(|repository| repository.owns_its_folder(disk));
        Self {
            with_git: with_git.map(|repository| repository.own.join(name_with_git(&subfolder))),
            subfolder,
            inside: project.join(".skillscope").join(format!("{FILE_STEM}.json")),
        }
    }

    /// One that came with the repository, or lies behind a link, is a stranger's.
    fn may_use_inside(&self, disk: &Disk, git: &Git) -> bool {
        disk.real(&self.inside) == self.inside
            && (!disk.exists(&self.inside) || git.standing(&self.inside, &self.inside) != Some(Standing::Tracked))
    }
}

pub fn files(disk: &Disk, project: &Path) -> Vec<PathBuf> {
    let places = Places::of(disk, project);
    places.with_git.into_iter().chain([places.inside]).collect()
}

pub fn exists(disk: &Disk, project: &Path) -> bool {
    files(disk, project).iter().any(|file| disk.exists(file))
}

/// Of the environment's project. It can name nothing outside that.
pub fn load(disk: &Disk, env: &Environment, git: &Git) -> Result<Option<ProjectSets>> {
    let places = Places::of(disk, &env.project);
    let inside = places.may_use_inside(disk, git).then_some(&places.inside);
    for file in inside.into_iter().chain(&places.with_git) {
        if let Some(mut record) = records::load_on::<ProjectSets>(disk, env, file)? {
            let is_inside = |path: &Path| env.is_in_project(&disk.resolve_parents(&env.project.join(path)));
            let written = &mut record.written;
            written
                .files
                .retain(|file| env.is_in_project(&disk.real(&env.project.join(&*file.path))));
            written.links.retain(|link| is_inside(&link.path));
            written.folders.retain(|folder| is_inside(folder));
            return Ok(Some(record));
        }
    }
    Ok(None)
}

/// For the planner's project. An empty record is removed.
pub fn save(plan: &mut Planner, git: &Git, record: &ProjectSets) -> Result<()> {
    let places = Places::of(&plan.disk, &plan.env.project);
    let with = |subfolder: &str| ProjectSets {
        subfolder: subfolder.to_owned(),
        ..record.clone()
    };
    if let Some(repository) = Repository::around(&plan.disk, &plan.env.project)
        && paths::inside(&record.subfolder).is_some_and(|earlier| !plan.disk.exists(&repository.top.join(earlier)))
    {
        // It has moved within the checkout.
        put(plan, &repository.own.join(name_with_git(&record.subfolder)), None)?;
    }
    let record = (with("") != ProjectSets::default()).then(|| with(&places.subfolder));
    if let Some(file) = &places.with_git {
        put(plan, file, record.as_ref())?;
    }
    if !places.may_use_inside(&plan.disk, git) {
        let is_stored = record.is_none() || places.with_git.is_some();
        return if is_stored {
            Ok(())
        } else {
            Err(Error::Taken(paths::parent(&places.inside).to_owned()))
        };
    }
    let ignore_file = places.inside.with_file_name(".gitignore");
    let was_there = plan.disk.exists(&places.inside);
    put(plan, &places.inside, record.as_ref())?;
    match (record.is_some(), plan.disk.kind(&ignore_file).is_some()) {
        (true, false) => plan.create(&ignore_file, IGNORE_ALL.to_vec(), false),
        (false, true) if was_there => {
            plan.delete_file(&ignore_file)?;
            plan.delete_folder_if_empty(paths::parent(&ignore_file))
        }
        _ => Ok(()),
    }
}

fn put(plan: &mut Planner, file: &Path, record: Option<&ProjectSets>) -> Result<()> {
    match record {
        Some(record) if records::load_on(&plan.disk, plan.env, file)?.as_ref() != Some(record) => {
            plan.save(file, record)
        }
        None if plan.disk.exists(file) => plan.delete_file(file),
        _ => Ok(()),
    }
}

/// The projects that have a record in this repository, the open one, and the same folders in its other worktrees.
pub(super) fn projects_in(disk: &Disk, env: &Environment, repository: &Repository) -> Vec<PathBuf> {
    let linked = disk.folders_in(&repository.common.join("worktrees"));
    let open = Repository::around(disk, &env.project).filter(|open| open.common == repository.common);
    let mut subfolders = Vec::from_iter(open.map(|_| Places::of(disk, &env.project).subfolder));
    for folder in linked.iter().chain([&repository.common]) {
        let entries = disk.list(&disk.real(folder)).unwrap_or_default();
        for entry in entries
            .iter()
            .filter(|entry| entry.name.to_string_lossy().starts_with(FILE_STEM))
        {
            // Whoever loads the project's record reports what is wrong with it.
            let record = records::load_on::<ProjectSets>(disk, env, &folder.join(&entry.name));
            subfolders.push(record.ok().flatten().unwrap_or_default().subfolder);
        }
    }
    let mut tops = if subfolders.is_empty() {
        Vec::new()
    } else {
        repository.worktrees(disk)
    };
    tops.retain(|top| disk.exists(&top.join(".git")));
    let inside = |top: &PathBuf| {
        let at = |subfolder: &String| paths::inside(subfolder).map_or(top.clone(), |path| top.join(path));
        Vec::from_iter(subfolders.iter().map(at))
    };
    tops.iter().flat_map(inside).collect()
}
