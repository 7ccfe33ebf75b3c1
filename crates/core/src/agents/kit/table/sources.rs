//! The ways in which a table names its roots.

use crate::agents::kit::scan::Scan;
use crate::agents::kit::{Agent, Place};
use crate::disk::Disk;
use crate::model::{Root, RootKind, Scope};
use crate::os::environment::Environment;
use std::path::Path;

pub enum RootSource {
    /// The agent's own root for the user's skills.
    Own,
    /// The same for a project's, in the working folder.
    OwnInProject,
    /// Another root of the user's.
    User(Place),
    Managed(Place),
    /// `~/.agents/skills`.
    Shared,
    /// `skills` in each of these folders, in each project folder within reach, the nearest first.
    Project(Reach, &'static [&'static str]),
    /// Roots that depend on settings or variables.
    Other(fn(&mut Scan) -> Vec<Root>),
    /// Adds roots by itself, with `Table::add`.
    Load(fn(&mut Scan)),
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
    pub(super) fn roots(&self, agent: &Agent, scan: &mut Scan) -> Vec<Root> {
        let env = scan.env;
        let own = |scope| {
            Vec::from_iter(
                agent
                    .has_root(env, scope)
                    .then(|| Root::standard(agent.own_root(env, scope), scope)),
            )
        };
        match self {
            RootSource::Own => own(Scope::User),
            RootSource::OwnInProject if Reach::Here.folders(scan.disk, env).is_empty() => Vec::new(),
            RootSource::OwnInProject => own(Scope::Project),
            RootSource::User(place) => vec![Root::standard(place.path(env), Scope::User)],
            RootSource::Managed(place) => vec![Root::new(place.path(env), RootKind::Managed, Scope::User)],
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
            RootSource::Load(_) => Vec::new(),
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
