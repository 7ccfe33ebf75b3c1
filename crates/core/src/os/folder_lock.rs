//! The lock that agents written for Node take on a settings file: a folder beside it.

use crate::base::error::{Error, Result};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// An agent takes over a lock that is older than this.
const LIFE: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(2);

pub fn of(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

pub fn is_stale(lock: &Metadata) -> bool {
    let age = lock.modified().ok().and_then(|made| made.elapsed().ok());
    age.is_some_and(|age| age > LIFE)
}

pub fn holding(lock: &Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    while let Err(error) = fs::create_dir(lock) {
        // Windows refuses the name of a folder that is still being deleted.
        let is_going = cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied;
        if error.kind() != io::ErrorKind::AlreadyExists && !is_going {
            return Err(Error::writing(lock)(error));
        }
        if started.elapsed() > PATIENCE {
            return Err(Error::Locked(lock.to_owned()));
        }
        let was_stale = fs::metadata(lock).is_ok_and(|about| is_stale(&about)) && fs::remove_dir(lock).is_ok();
        if !was_stale {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    let result = work();
    release(lock);
    result
}

/// For a lock that a killed Skillscope may have held. An agent holds its own for a moment only.
pub fn release_if_abandoned(lock: &Path) {
    if lock.exists() {
        std::thread::sleep(PATIENCE / 8);
        release(lock);
    }
}

/// One that stays goes stale by itself.
fn release(lock: &Path) {
    if let Err(error) = fs::remove_dir(lock) {
        tracing::debug!(%error, "a settings lock was not released");
    }
}
