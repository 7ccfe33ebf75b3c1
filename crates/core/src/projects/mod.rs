//! The one list of projects, and what git says of a path.

pub mod excludes;
pub mod git;
pub mod record;

use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::store::migrate::OldProjectSets;
use crate::store::shelf::Shelf;
use crate::usage::Usage;
use git::Repository;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The real folder of every project that is open, that we have opened or changed, or that an agent's records or logs
/// name, and of the worktrees of those that use sets. It is read afresh.
pub fn all(env: &Environment) -> Result<BTreeSet<PathBuf>> {
    let disk = Disk::default();
    let home = disk.real(&env.home);
    let data = paths::relative(&env.data_folder(), &env.home);
    // The agents' records in a copied home still name the projects of the first.
    let is_in_another_home = |project: &Path| {
        let is_a_home = |above: &Path| disk.is_folder(&above.join(&data)) && !home.starts_with(above);
        !project.starts_with(&home) && project.ancestors().any(is_a_home)
    };
    let mut folders = BTreeSet::from_iter(crate::agents::recorded_projects(&disk, env));
    let usage = Usage::stored(env)?;
    folders.extend(
        usage
            .projects()
            .into_iter()
            .filter(|folder| folder.is_absolute())
            .map(|folder| disk.real(folder)),
    );
    folders.retain(|folder| !is_in_another_home(folder));
    let mut ours = crate::store::projects::opened_or_changed(env)?;
    let of_shelf = Shelf::stored(&disk, env)?.unwrap_or_default().projects;
    ours.extend(of_shelf.iter().map(|folder| disk.real(folder)));
    // One that has gone may only have been renamed.
    let gone = ours.iter().filter(|folder| !disk.exists(folder));
    for holder in BTreeSet::from_iter(gone.map(|folder| paths::parent(folder))) {
        let beside = disk.folders_in(holder).into_iter().map(|folder| disk.real(&folder));
        folders.extend(beside.filter(|folder| record::exists(&disk, folder)));
    }
    folders.extend(ours);
    folders.extend(
        OldProjectSets::all(&disk, env)?
            .iter()
            .map(|(_, old)| old.project.to_path_buf()),
    );
    folders.insert(env.project.clone());
    let mut repositories = Vec::from_iter(folders.iter().filter_map(|folder| Repository::around(&disk, folder)));
    repositories.sort_by(|one, other| one.common.cmp(&other.common));
    repositories.dedup_by(|one, other| one.common == other.common);
    folders.extend(
        repositories
            .iter()
            .flat_map(|repository| record::projects_in(&disk, env, repository)),
    );
    folders.retain(|folder| disk.is_folder(folder) && !home.starts_with(folder));
    Ok(folders)
}

/// Whether what is written in the one can count in the other: they are nested, or in one repository.
pub fn are_related(disk: &Disk, one: &Path, other: &Path) -> bool {
    let git_folder = |project| Repository::around(disk, project).map(|repository| repository.common);
    one.starts_with(other)
        || other.starts_with(one)
        || git_folder(one).is_some_and(|own| Some(own) == git_folder(other))
}
