//! `open`: starts the window, which is a program of its own.

use crate::{Context, Result};
use skillscope_core::Error;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

pub fn open(context: &Context, project: Option<PathBuf>) -> Result {
    let project = project.map_or_else(|| context.place.project.clone(), |project| context.here.join(project));
    if !project.is_dir() {
        return Err(Error::Refused(format!("There is no project folder at {}.", project.display())).into());
    }
    let name = format!("skillscope-desktop{}", std::env::consts::EXE_SUFFIX);
    let beside = Some(std::env::current_exe()?.with_file_name(&name)).filter(|path| path.is_file());
    let mut command = Command::new(beside.unwrap_or_else(|| name.clone().into()));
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
        .map_err(|error| Error::Refused(format!("Cannot start {name}: {error}. Is it installed?")))?;
    // Without a display it ends at once.
    std::thread::sleep(Duration::from_millis(300));
    match window.try_wait()? {
        Some(status) if !status.success() => {
            Err(Error::Refused(format!("The window did not open. Run {name} to see why.")).into())
        }
        _ => Ok(()),
    }
}
