//! The ways in which a table names its roots.

use crate::agents::kit::scan::Scan;
use crate::disk::Disk;
use crate::model::{Root, Scope};
use crate::os::place::Place;
use std::path::Path;

pub enum Source {
    /// `skills` in the agent's own folder.
    Own,
    /// `~/.agents/skills`.
    Shared,
    /// `skills` in each of these folders, in each project folder within reach, the nearest first.
    Project(Reach, &'static [&'static str]),
    /// Roots that depend on settings or variables.
    Other(fn(&mut Scan) -> Vec<Root>),
}

/// Which of the project folder and those above it count. The home never does.
#[derive(Clone, Copy)]
pub enum Reach {
    Here,
    GitRoot,
    UpToGitRoot,
    AllAbove,
}

impl Source {
    pub(super) fn roots(&self, scan: &mut Scan, own_folder: &Path) -> Vec<Root> {
        match self {
            Source::Own => vec![Root::standard(own_folder.join("skills"), Scope::User)],
            Source::Shared => vec![Root::shared(&scan.place.home)],
            Source::Project(reach, names) => {
                let folders = reach.folders(scan.disk, scan.place);
                let bases = folders
                    .iter()
                    .flat_map(|folder| names.iter().map(|name| folder.join(name)));
                bases
                    .map(|base| Root::standard(base.join("skills"), Scope::Project))
                    .collect()
            }
            Source::Other(roots) => roots(scan),
        }
    }
}

impl Reach {
    pub fn folders<'a>(self, disk: &Disk, place: &'a Place) -> Vec<&'a Path> {
        let mut folders = match self {
            Reach::Here => vec![&*place.project],
            Reach::GitRoot => vec![git_root(disk, place)],
            Reach::UpToGitRoot => {
                let top = git_root(disk, place);
                place
                    .project
                    .ancestors()
                    .take_while(|folder| folder.starts_with(top))
                    .collect()
            }
            Reach::AllAbove => place.project.ancestors().collect(),
        };
        let home = disk.real(&place.home);
        folders.retain(|folder| *folder != home);
        folders
    }
}

/// Outside a repository, the project folder itself.
pub fn git_root<'a>(disk: &Disk, place: &'a Place) -> &'a Path {
    let top = place
        .project
        .ancestors()
        .find(|folder| disk.exists(&folder.join(".git")));
    top.unwrap_or(&place.project)
}
