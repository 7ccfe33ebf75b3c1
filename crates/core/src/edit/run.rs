//! Runs one step on the disk, and only if the disk is as the step expects.

use super::blob::{self, Blob};
use super::step::{Content, Step};
use crate::base::error::{Error, Result};

use crate::base::paths::parent;
use crate::disk::Clutter;
use crate::os::files::{self, Kind};
use crate::os::{folder_lock, write};
use std::io;
use std::path::Path;

/// Whether `path` is as `content` says. Permissions are not compared.
fn holds(path: &Path, content: Option<&Content>) -> Result<bool> {
    let compare = || match (files::metadata(path), content) {
        (Err(error), _) if files::is_absence(&error) => Ok(content.is_none()),
        (Err(error), _) => Err(error),
        (Ok(_), None) => Ok(false),
        (Ok(metadata), Some(Content::Folder { .. })) => Ok(metadata.is_dir()),
        (Ok(metadata), Some(Content::Link { target })) => {
            Ok(metadata.is_symlink() && files::link_target(path)? == **target)
        }
        (Ok(metadata), Some(Content::File { hash: wanted, .. })) => {
            Ok(metadata.is_file() && blob::hash_of_file(path)? == *wanted)
        }
    };
    compare().map_err(Error::reading(path))
}

/// Fails with `Error::Changed` unless the disk is as the step expects to find it.
pub fn check(step: &Step) -> Result<()> {
    let expect = |path: &Path, is_so: bool| {
        if is_so {
            Ok(())
        } else {
            Err(Error::Changed(path.to_owned()))
        }
    };
    match step {
        Step::Move { from, to, .. } => {
            expect(from, !holds(from, None)?)?;
            expect(to, holds(to, None)? && files::is_folder(parent(to)))
        }
        // A folder that is already there, or already gone, is as good as one that we make or remove.
        Step::Put {
            path,
            before: None,
            after: Some(Content::Folder { .. }),
            ..
        } if files::is_folder(path) => Ok(()),
        Step::Put {
            before: Some(Content::Folder { .. }),
            after: None,
            ..
        } => Ok(()),
        Step::Put { path, before, .. } => expect(path, holds(path, before.as_ref())? && files::is_folder(parent(path))),
    }
}

pub fn is_ready(step: &Step) -> Result<bool> {
    match check(step) {
        Err(Error::Changed(_)) => Ok(false),
        checked => checked.map(|()| true),
    }
}

/// For a step that `check` has just passed.
pub fn perform(step: &Step, contents: &dyn Fn(&str) -> Result<Blob>) -> Result<()> {
    match step {
        Step::Move { from, to, .. } => write::rename(from, to).map_err(Error::writing(from)),
        Step::Put {
            path,
            after: Some(Content::File { hash, mode }),
            ..
        } => {
            // The new file takes the old one's name, so that a hard link to the old one keeps its contents.
            let written = contents(hash)?
                .stage(hash, path, *mode)
                .and_then(|staged| checked_again(step, || write::rename(&staged, path).map_err(Error::writing(path))));
            if written.is_err() {
                write::discard_staged(path);
            }
            written
        }
        Step::Put {
            path,
            after: Some(Content::Link { target }),
            ..
        } => write::create_link(path, target).map_err(Error::writing(path)),
        Step::Put {
            path,
            after: Some(Content::Folder { .. }),
            ..
        } if files::is_folder(path) => Ok(()),
        Step::Put {
            path,
            after: Some(Content::Folder { mode }),
            ..
        } => write::create_folder(path, *mode).map_err(Error::writing(path)),
        Step::Put {
            path,
            before: Some(Content::Folder { .. }),
            after: None,
            ..
        } => remove_if_empty(path).map_err(Error::writing(path)),
        Step::Put { path, after: None, .. } => {
            checked_again(step, || write::remove_file(path).map_err(Error::writing(path)))
        }
    }
}

/// Syncing takes long enough for someone else to write. An agent's lock is held only from here on.
fn checked_again(step: &Step, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let work = || check(step).and_then(|()| write());
    match step {
        Step::Put { lock: Some(lock), .. } => folder_lock::holding(lock, work),
        _ => work(),
    }
}

/// What someone has put into the folder since is theirs, and keeps it alive. A file manager's litter does not.
fn remove_if_empty(folder: &Path) -> io::Result<()> {
    if !files::metadata(folder).is_ok_and(|metadata| metadata.is_dir()) {
        return Ok(());
    }
    let entries = files::entries(folder)?;
    if !entries
        .iter()
        .all(|entry| entry.kind == Kind::File && Clutter::is_litter(&entry.name))
    {
        return Ok(());
    }
    for entry in entries {
        write::remove_file(&folder.join(entry.name))?;
    }
    write::remove_empty_folder(folder)
}

/// Clears what a step leaves behind when its process is killed halfway.
pub fn clear_debris(step: &Step) {
    if let Step::Put { path, lock, .. } = step {
        write::discard_staged(path);
        if let Some(lock) = lock {
            folder_lock::release_if_abandoned(lock);
        }
    }
}
