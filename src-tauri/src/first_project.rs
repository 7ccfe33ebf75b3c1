//! The project that the window opens on.

use skillscope_core::os::environment::Environment;
use skillscope_core::os::surroundings;
use skillscope_core::store::config::Config;
use std::path::PathBuf;

/// The project that was named, else the last one opened, else the current folder, else the home.
pub fn env(home: Environment, named: Option<PathBuf>) -> Environment {
    let project = named
        .or_else(|| last_project(&home))
        .or_else(|| surroundings::chosen_folder(&home))
        .unwrap_or_else(|| home.home.clone());
    Environment::new(home.home, project, home.variables)
}

fn last_project(home: &Environment) -> Option<PathBuf> {
    // The window tells of a configuration that cannot be read.
    let config = Config::load(home).ok()?;
    let mut recent = config.recent_projects.into_iter();
    recent.find(|project| surroundings::check_project(project).is_ok())
}
