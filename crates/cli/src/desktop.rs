//! `open`: starts the window, which is a program of its own.

use crate::{Context, Result};
use skillscope_core::os::surroundings;
use std::path::PathBuf;

pub fn open(context: &Context, project: Option<PathBuf>) -> Result {
    let project = project.map_or_else(|| context.env.project.clone(), |project| context.here.join(project));
    surroundings::check_project(&project)?;
    Ok(surroundings::start_window(&project)?)
}
