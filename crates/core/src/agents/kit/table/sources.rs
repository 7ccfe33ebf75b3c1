//! The ways in which a table names its roots.

use crate::agents::kit::scan::Scan;
use crate::disk::Disk;
use crate::model::{Root, Scope};
use crate::os::environment::Environment;
use std::path::Path;

pub enum RootSource {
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

impl RootSource {
    pub(super) fn roots(&self, scan: &mut Scan, own_folder: &Path) -> Vec<Root> {
        match self {
            RootSource::Own => vec![Root::standard(own_folder.join("skills"), Scope::User)],
            RootSource::Shared => vec![Root::shared(&scan.env.home)],
            RootSource::Project(reach, names) => {
                let folders = reach.folders(scan.disk, scan.env);
                let bases = folders
                    .iter()
                    .flat_map(|folder| names.iter().map(|name| folder.join(name)));
                bases
                    .map(|base| Root::standard(base.join("skills"), Scope::Project))
                    .collect()
            }
            RootSource::Other(roots) => roots(scan),
        }
    }
}

impl Reach {
    pub fn folders<'a>(self, disk: &Disk, env: &'a Environment) -> Vec<&'a Path> {
        let mut folders = match self {
            Reach::Here => vec![&*env.project],
            Reach::GitRoot => vec![git_root(disk, env)],
            Reach::UpToGitRoot => {
                let top = git_root(disk, env);
                env.project
                    .ancestors()
                    .take_while(|folder| folder.starts_with(top))
                    .collect()
            }
            Reach::AllAbove => env.project.ancestors().collect(),
        };
        let home = disk.real(&env.home);
        folders.retain(|folder| *folder != home);
        folders
    }
}

/// Outside a repository, the project folder itself.
pub fn git_root<'a>(disk: &Disk, env: &'a Environment) -> &'a Path {
    let top = env.project.ancestors().find(|folder| disk.exists(&folder.join(".git")));
    top.unwrap_or(&env.project)
}
