//! The one list of projects, and what git says of a path.

pub mod git;

use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::store::sets::ProjectSets;
use crate::usage::Usage;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The real folder of every project that is open, that we have opened or changed, or that an agent's records or logs
/// name. It is read afresh.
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
    folders.extend(crate::store::projects::opened_or_changed(env)?);
    folders.extend(
        ProjectSets::all(&disk, env)?
            .iter()
            .map(|(_, record)| record.project.to_path_buf()),
    );
    folders.insert(env.project.clone());
    folders.retain(|folder| disk.is_folder(folder) && !home.starts_with(folder));
    Ok(folders)
}
