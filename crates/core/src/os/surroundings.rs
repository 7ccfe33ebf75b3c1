//! What a program finds around it when it starts. Both programs ask here, so that they agree; the core never does.

use super::environment::Environment;
use super::platform::{IS_MACOS, IS_WINDOWS};
use super::{files, login_shell, own_process};
use crate::base::error::{Error, Result};
use crate::base::paths;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// The user's home and this process's variables, with the home as the project.
pub fn home() -> Result<Environment> {
    // `HOME`, or `USERPROFILE` on Windows, comes first, as it does for the agents.
    let home = std::env::home_dir()
        .and_then(|home| std::path::absolute(home).ok())
        .ok_or_else(|| {
            let variable = if IS_WINDOWS { "USERPROFILE" } else { "HOME" };
            Error::refused(format!("Cannot tell where your home folder is. Set {variable}."))
        })?;
    let mut variables = BTreeMap::new();
    for (name, value) in std::env::vars_os() {
        if let (Ok(name), Ok(value)) = (name.into_string(), value.into_string()) {
            variables.insert(name, value);
        }
    }
    if IS_WINDOWS {
        name_application_folders(&home, &mut variables);
    }
    Ok(Environment::new(home.clone(), home, variables))
}

/// Windows may keep these two outside the home. They belong to the account's own home, and never to another.
fn name_application_folders(home: &Path, variables: &mut BTreeMap<String, String>) {
    let is_the_accounts = dirs::home_dir().is_some_and(|own| files::canonical(&own) == files::canonical(home));
    for (variable, known) in [
        ("APPDATA", dirs::config_dir()),
        ("LOCALAPPDATA", dirs::data_local_dir()),
    ] {
        variables.retain(|name, _| !name.eq_ignore_ascii_case(variable));
        if is_the_accounts && let Some(folder) = known {
            variables.insert(variable.to_owned(), paths::text(&folder).into_owned());
        }
    }
}

/// Gives a program that no terminal started the variables of the user's login shell.
pub fn add_login_variables(env: &mut Environment) -> io::Result<()> {
    // A desktop that was started from a console hands that console's name on.
    let is_from_terminal = env.var("TERM").is_some_and(|name| !matches!(name, "linux" | "dumb"));
    if !is_from_terminal && (IS_MACOS || (cfg!(unix) && env.var("SHELL").is_some())) {
        env.variables = login_shell::variables(&env.home, &env.variables, login_shell::PATIENCE)?;
    }
    Ok(())
}

/// The folder that this process was started in.
pub fn current_folder() -> io::Result<PathBuf> {
    Ok(paths::tidy(&std::env::current_dir()?))
}

/// The same, unless a launcher chose it and not the user.
pub fn chosen_folder(env: &Environment) -> Option<PathBuf> {
    let current = current_folder().ok()?;
    let windows = env.var("SystemRoot").map(Path::new);
    if is_launchers_choice(&current, program().ok().as_deref(), windows) {
        return None;
    }
    Some(current)
}

/// A dock starts programs at the top of the disk, and the Start menu in their own folder or in the system's.
fn is_launchers_choice(folder: &Path, program: Option<&Path>, windows: Option<&Path>) -> bool {
    let folded = |path: &Path| PathBuf::from(paths::text(path).to_lowercase());
    folder.parent().is_none()
        || program.and_then(Path::parent) == Some(folder)
        || windows.is_some_and(|windows| folded(folder).starts_with(folded(windows)))
}

/// Fails unless `path` leads to a folder, and tells a missing one from one that we may not look at.
pub fn check_project(path: &Path) -> Result<()> {
    match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        Err(error) if !files::is_absence(&error) => Err(Error::reading(path)(error)),
        _ => Err(Error::refused(format!(
            "There is no project folder at {}.",
            path.display()
        ))),
    }
}

/// This program's own file.
pub fn program() -> io::Result<PathBuf> {
    own_process::program()
}

/// Whether a path that the user typed leads to a file or a folder.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// The nearest folder above `path` that exists.
pub fn folder_around(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|folder| folder.is_dir())
}

/// What `path` leads to, which must exist.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    Ok(paths::tidy(&path.canonicalize().map_err(Error::reading(path))?))
}

/// Starts the window on a project, and leaves it running.
pub fn start_window(project: &Path) -> Result<()> {
    const NAME: &str = "skillscope-desktop";
    let mut command = Command::new(own_process::beside(NAME).unwrap_or_else(|| NAME.into()));
    command
        .arg(project)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // So that a later Ctrl+C in this terminal does not reach it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut window = command
        .spawn()
        .map_err(|error| Error::refused(format!("Cannot start {NAME}: {error}. Is it installed?")))?;
    // Without a display it ends at once.
    std::thread::sleep(Duration::from_millis(300));
    match window.try_wait() {
        Ok(Some(status)) if !status.success() => Err(Error::refused(format!(
            "The window did not open. Run {NAME} to see why."
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_the_user_chose_is_a_project() {
        let program = Some(Path::new("/apps/skillscope/skillscope-desktop"));
        let windows = Some(Path::new("/WINDOWS"));
        for folder in ["/", "/apps/skillscope", "/Windows/System32"] {
            assert!(is_launchers_choice(Path::new(folder), program, windows), "{folder}");
        }
        assert!(!is_launchers_choice(Path::new("/code/shop"), program, windows));
    }
}
