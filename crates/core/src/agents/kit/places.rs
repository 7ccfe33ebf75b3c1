//! Where an agent keeps its things, and what shows that it is installed.

use super::Agent;
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::model::Scope;
use crate::os::environment::Environment;
use std::path::PathBuf;

/// A folder or file of the user's, or of the machine's administrator.
#[derive(Clone, Copy)]
pub enum Place {
    /// Written as `~/x`, as `${VARIABLE:-~/x}/y`, or from the top of the disk.
    At(&'static str),
    By(fn(&Environment) -> PathBuf),
}

impl Place {
    pub fn path(self, env: &Environment) -> PathBuf {
        let written = match self {
            Place::At(written) => written,
            Place::By(find) => return find(env),
        };
        match pattern!(r"^\$\{(\w+):-~/?([^}]*)\}/?(.*)$").captures(written) {
            Some(parts) => paths::tidy(&env.folder(&parts[1], &parts[2]).join(&parts[3])),
            None if written.starts_with('~') => env.resolve(written, &env.home),
            None => env.system_path(written),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum InProjects {
    Nothing,
    /// No link may lead out of the project.
    WhatLiesThere,
    Everything,
}

pub struct Places {
    /// Its own folder. It counts as installed where that exists.
    pub folder: Place,
    /// For an agent whose folder does not tell.
    pub is_installed: Option<fn(&Disk, &Environment) -> bool>,
    /// Where the user's skills for it go, if not into `skills` in its folder.
    pub user_root: Option<Place>,
    /// Where a project's skills for it go.
    pub project_root: &'static str,
    /// Where installs for it go, if that is not the user's root.
    pub install_root: Option<Place>,
    /// The folder of the settings that only the machine's administrator may change.
    pub admin: Option<Place>,
    /// Whether it reads `~/.agents/skills`.
    pub reads_shared: bool,
    pub in_projects: InProjects,
}

pub const SHARED_ROOT: &str = ".agents/skills";

impl Places {
    pub const USUAL: Places = Places {
        folder: Place::At("~/.agents"),
        is_installed: None,
        user_root: None,
        project_root: SHARED_ROOT,
        install_root: None,
        admin: None,
        reads_shared: true,
        in_projects: InProjects::Everything,
    };

    /// For an agent that has `skills` in its own folder, and reads the shared one too.
    pub const fn at(folder: &'static str, project_root: &'static str) -> Places {
        Places {
            folder: Place::At(folder),
            project_root,
            ..Places::USUAL
        }
    }
}

impl Agent {
    pub fn folder(&self, env: &Environment) -> PathBuf {
        match self.given_root(env, Scope::User) {
            Some(root) => root,
            None => self.places.folder.path(env),
        }
    }

    pub fn is_installed(&self, disk: &Disk, env: &Environment) -> bool {
        match self.places.is_installed {
            Some(is_installed) => is_installed(disk, env),
            None => disk.is_folder(&self.folder(env)) || self.given_folders(env).next().is_some(),
        }
    }

    /// Where a skill meant for it goes. Without `has_root`, that is the shared folder, which it does not read either.
    pub fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf {
        let usual = || match (scope, self.places.user_root) {
            (Scope::User, Some(root)) => root.path(env),
            (Scope::User, None) => self.places.folder.path(env).join("skills"),
            (Scope::Project, _) => paths::native(&env.project.join(self.places.project_root)),
        };
        self.given_root(env, scope).unwrap_or_else(usual)
    }

    pub fn has_root(&self, env: &Environment, scope: Scope) -> bool {
        if self.is_the_users_own() {
            return self.given_root(env, scope).is_some();
        }
        scope == Scope::User || self.places.in_projects != InProjects::Nothing
    }

    pub fn install_root(&self, env: &Environment) -> Option<PathBuf> {
        Some(self.places.install_root?.path(env))
    }

    pub fn admin_folder(&self, env: &Environment) -> Option<PathBuf> {
        Some(self.places.admin?.path(env))
    }

    /// A tool that the user has added has only the folders that they gave.
    fn given_root(&self, env: &Environment, scope: Scope) -> Option<PathBuf> {
        let mut given = self.is_the_users_own().then(|| self.given_folders(env))?;
        given.find(|(_, own)| *own == scope).map(|(root, _)| root)
    }
}
