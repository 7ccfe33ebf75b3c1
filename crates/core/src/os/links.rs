//! Which links this system lets us make, and making them.
//!
//! Windows allows symbolic links only to administrators and in Developer Mode. Anyone may make a junction, which leads
//! to a folder by its full path, from one local disk to another.

use std::io;
use std::path::Path;

/// What can be made at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Means {
    pub symbolic: bool,
    pub junction: bool,
}

/// For a link at `path` that leads to `aim`. Neither need exist yet.
pub fn means(path: &Path, aim: &Path) -> Means {
    #[cfg(test)]
    if let Some(means) = PRETENDED.get() {
        return means;
    }
    system::means(path, aim)
}

pub(super) fn make(path: &Path, target: &Path) -> io::Result<()> {
    system::make(path, target)
}

/// Whether Windows keeps this process from following a link on the way to `path`. Its Redirection Guard does that, over
/// SSH and in some terminals, with every link that no administrator made.
pub fn is_guarded(path: &Path) -> bool {
    const ERROR_UNTRUSTED_MOUNT_POINT: i32 = 448;
    #[cfg(test)]
    if PRETENDED_GUARD.get() {
        return true;
    }
    cfg!(windows)
        && std::fs::metadata(path).is_err_and(|error| error.raw_os_error() == Some(ERROR_UNTRUSTED_MOUNT_POINT))
}

#[cfg(test)]
thread_local! {
    pub static PRETENDED_GUARD: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
    /// Lets a test plan as on another system.
    pub static PRETENDED: std::cell::Cell<Option<Means>> = const { std::cell::Cell::new(None) };
}

#[cfg(unix)]
mod system {
    use super::*;

    pub fn means(_: &Path, _: &Path) -> Means {
        Means {
            symbolic: true,
            junction: false,
        }
    }

    pub fn make(path: &Path, target: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, path)
    }
}

#[cfg(windows)]
mod system {
    use super::*;
    use crate::base::paths;
    use std::os::windows::fs::{symlink_dir, symlink_file};
    use std::sync::LazyLock;
    use winsafe::co::{DRIVE, FILE_VOL};

    static MAY_MAKE_SYMBOLIC: LazyLock<bool> = LazyLock::new(|| {
        tempfile::tempdir().is_ok_and(|scratch| {
            let link = scratch.path().join("link");
            symlink_file("target", &link).is_ok() && link.is_symlink()
        })
    });

    fn volume(path: &Path) -> Option<String> {
        let existing = path.ancestors().find(|folder| folder.is_dir())?;
        winsafe::GetVolumePathName(&paths::text(existing)).ok()
    }

    /// FAT and exFAT, as on most memory sticks, cannot.
    fn can_hold_links(volume: &str) -> bool {
        let mut flags = FILE_VOL::default();
        winsafe::GetVolumeInformation(Some(volume), None, None, None, Some(&mut flags), None).is_ok()
            && flags.has(FILE_VOL::SUPPORTS_REPARSE_POINTS)
    }

    fn is_local(path: &Path) -> bool {
        volume(path).is_some_and(|volume| winsafe::GetDriveType(Some(&volume)) != DRIVE::REMOTE)
    }

    pub fn means(path: &Path, aim: &Path) -> Means {
        let folder = paths::parent(path);
        let can_hold = volume(folder).is_some_and(|volume| can_hold_links(&volume));
        Means {
            symbolic: can_hold && *MAY_MAKE_SYMBOLIC,
            junction: can_hold && is_local(folder) && is_local(aim),
        }
    }

    pub fn make(path: &Path, target: &Path) -> io::Result<()> {
        // Windows does not follow a target that is written with `/`.
        let target = paths::native(target);
        let aim = paths::parent(path).join(&target);
        let means = means(path, &aim);
        // A link is for a file or for a folder, and its target may be made after it.
        let is_for_file = aim.is_file() || (!aim.exists() && aim.extension().is_some());
        if target.is_absolute() && means.junction && !aim.is_file() {
            make_junction(path, &target)
        } else if !means.symbolic {
            Err(io::ErrorKind::Unsupported.into())
        } else if is_for_file {
            symlink_file(target, path)
        } else {
            symlink_dir(target, path)
        }
    }

    /// A junction starts as an empty folder, which must not stay behind.
    fn make_junction(path: &Path, target: &Path) -> io::Result<()> {
        let was_free = std::fs::symlink_metadata(path).is_err();
        let made = junction::create(target, path);
        if made.is_err() && was_free {
            let _ = std::fs::remove_dir(path);
        }
        made
    }
}
