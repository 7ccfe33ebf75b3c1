//! The lock that agents written for Node take on a settings file: a folder beside it.

use crate::base::error::{Error, Result};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// An agent takes over a lock that is older than this.
const LIFE: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(2);
/// Pi tries for this long before it does without the file.
const AGENTS_PATIENCE: Duration = Duration::from_millis(180);
const PAUSE: Duration = Duration::from_millis(10);

pub fn of(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

/// Whether an agent would give up on it. Every reader and writer holds it for a moment, which is waited out.
pub fn stays_held(lock: &Path) -> bool {
    let started = Instant::now();
    while fs::symlink_metadata(lock).is_ok_and(|metadata| !is_stale(&metadata)) {
        if started.elapsed() > AGENTS_PATIENCE {
            return true;
        }
        std::thread::sleep(PAUSE);
    }
    false
}

fn is_stale(lock: &Metadata) -> bool {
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
        let was_stale = fs::metadata(lock).is_ok_and(|metadata| is_stale(&metadata)) && fs::remove_dir(lock).is_ok();
        if !was_stale {
            std::thread::sleep(PAUSE);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_counts_only_once_it_has_outlasted_an_agents_patience() {
        let scratch = tempfile::tempdir().unwrap();
        let lock = of(&scratch.path().join("settings.json"));
        assert!(!stays_held(&lock));
        fs::create_dir(&lock).unwrap();
        assert!(stays_held(&lock));

        let started = Instant::now();
        let (is_held, released_after) = std::thread::scope(|scope| {
            let holder = scope.spawn(|| {
                std::thread::sleep(PAUSE);
                release(&lock);
                started.elapsed()
            });
            (stays_held(&lock), holder.join().unwrap())
        });
        // A busy machine may let go too late.
        assert!(!is_held || released_after > AGENTS_PATIENCE - 2 * PAUSE);
    }
}
