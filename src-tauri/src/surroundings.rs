//! Reads the home, the variables and the first project, which the core is told and never looks up.

use skillscope_core::{Config, Place};
use std::path::{Path, PathBuf};

/// With the home as its project.
pub fn home() -> Result<Place, String> {
    let home = dirs::home_dir().ok_or("Cannot tell where your home folder is.")?;
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    Ok(Place::new(home.clone(), home, variables.collect()))
}

/// The project that was named, else the last one opened, else the current folder, else the home.
pub fn first_place(home: Place, named: Option<PathBuf>) -> Result<Place, String> {
    let project = match named {
        Some(named) if named.is_dir() => named,
        Some(missing) => return Err(format!("There is no project folder at {}.", missing.display())),
        None => last_project(&home)
            .or_else(current_project)
            .unwrap_or_else(|| home.home.clone()),
    };
    Ok(Place::new(home.home, project, home.env))
}

fn last_project(home: &Place) -> Option<PathBuf> {
    // The window tells of a configuration that cannot be read.
    let config = Config::load(home).ok()?;
    config.recent_projects.into_iter().find(|project| project.is_dir())
}

fn current_project() -> Option<PathBuf> {
    let current = std::env::current_dir().ok()?;
    let program = std::env::current_exe().ok();
    let windows = std::env::var_os("SystemRoot").map(PathBuf::from);
    if is_launchers_choice(&current, program.as_deref(), windows.as_deref()) {
        return None;
    }
    Some(current)
}

/// A dock starts programs at the top of the disk, and the Start menu in their own folder or in the system's.
fn is_launchers_choice(folder: &Path, program: Option<&Path>, windows: Option<&Path>) -> bool {
    folder.parent().is_none()
        || program.and_then(Path::parent) == Some(folder)
        || windows.is_some_and(|windows| folder.starts_with(windows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_the_user_chose_is_a_project() {
        let program = Some(Path::new("/apps/skillscope/skillscope-desktop"));
        let windows = Some(Path::new("/Windows"));
        for folder in ["/", "/apps/skillscope", "/Windows/System32"] {
            assert!(is_launchers_choice(Path::new(folder), program, windows), "{folder}");
        }
        assert!(!is_launchers_choice(Path::new("/code/shop"), program, windows));
    }
}
