//! What we could not use is set aside, never deleted, with a notice that stays until the user has seen it.

use super::records;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::{files, own_process, write};
use std::path::{Path, PathBuf};

const NOTICE: &str = "notice.json";

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("set-aside")
}

/// Moves those of our own files and folders that exist into a new folder, with a notice that says `what` happened.
pub fn set_aside(env: &Environment, paths: &[&Path], what: Phrase) -> Result<()> {
    let start = format!("{}-{}", records::now(), own_process::id());
    let mut holders = (1..).map(|number| folder(env).join(format!("{start}-{number}")));
    let holder = holders.find(|holder| !files::is_present(holder)).unwrap_or_default();
    tracing::warn!(folder = %env.show_from_home(&holder), "set aside a record");
    write::save(&holder.join(NOTICE), &records::to_json(&what))?;
    for path in paths {
        match write::rename(path, &holder.join(paths::file_name(path))) {
            // Another Skillscope may have come across it at the same time.
            Err(error) if files::is_absence(&error) => {}
            moved => moved.map_err(Error::writing(path))?,
        }
    }
    Ok(())
}

/// Each earlier file of this name that has been set aside.
pub fn set_aside_as(env: &Environment, file: &Path) -> Result<Vec<PathBuf>> {
    let holders = records::inside(&folder(env))?;
    let all = holders.iter().map(|holder| holder.join(paths::file_name(file)));
    Ok(all.filter(|file| files::is_present(file)).collect())
}

/// What has been set aside since the user last dismissed these notices, the earliest first.
pub fn notices(env: &Environment) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    for holder in records::inside(&folder(env))? {
        let file = holder.join(NOTICE);
        let what = match files::read(&file) {
            Err(error) if files::is_absence(&error) => continue,
            json => serde_json::from_slice(&json.map_err(Error::reading(&file))?),
        };
        let what = what.unwrap_or_else(|_| msg!("One of Skillscope's records could not be used."));
        notices.push(env.translate(msg!(
            "{what} What it held is kept in {path}.",
            what,
            path = env.show_from_home(&holder)
        )));
    }
    Ok(notices)
}

/// Ends the notices. What was set aside stays.
pub fn dismiss_notices(env: &Environment) -> Result<()> {
    for holder in records::inside(&folder(env))? {
        write::erase(&holder.join(NOTICE))?;
    }
    Ok(())
}
