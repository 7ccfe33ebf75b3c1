//! The only module that writes. Clippy bans these calls everywhere else.

use super::files::mode;
use crate::base::error::{Error, Result};
use crate::base::paths::parent;
use crate::base::stamp::stamp;
use crate::edit::step::{Content, Step};
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Pi takes over a lock that is older than this.
const LOCK_LIFE: Duration = Duration::from_secs(10);
const LOCK_WAIT: Duration = Duration::from_secs(2);

/// Pi locks a file by making this folder.
pub fn lock_folder(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

pub fn is_stale(lock: &Metadata) -> bool {
    lock.modified()
        .ok()
        .and_then(|made| made.elapsed().ok())
        .is_some_and(|age| age > LOCK_LIFE)
}

fn set_mode(path: &Path, mode: Option<u32>) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(mode) = mode {
        return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
    let _ = (path, mode);
    Ok(())
}

/// Tests make the disk fail, or the process die, at each of these points in turn.
fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    return crate::tests::faults::strike();
    #[cfg(not(test))]
    Ok(())
}

/// Gives a step's file contents by their stamp.
pub type Contents<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// Whether `path` is as `content` says. Permissions are not compared.
fn holds(path: &Path, content: Option<&Content>) -> bool {
    match (fs::symlink_metadata(path), content) {
        (Err(error), None) => matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory),
        (Ok(about), Some(Content::Folder { .. })) => about.is_dir(),
        (Ok(_), Some(Content::Link { target })) => {
            fs::read_link(path).is_ok_and(|found| dunce::simplified(&found) == &**target)
        }
        (Ok(about), Some(Content::File { stamp: wanted, .. })) => {
            about.is_file() && fs::read(path).is_ok_and(|bytes| stamp(&bytes) == *wanted)
        }
        _ => false,
    }
}

/// Whether the disk is as the step expects to find it.
pub fn is_ready(step: &Step) -> bool {
    match step {
        Step::Move { from, to } => !holds(from, None) && holds(to, None),
        Step::Put { path, before, .. } => holds(path, before.as_ref()) && parent(path).is_dir(),
    }
}

/// Runs one step, if the disk is as the step expects.
pub fn run(step: &Step, contents: Contents) -> Result<()> {
    let (path, before, after, lock) = match step {
        Step::Move { from, to } if holds(from, None) => return Err(Error::Changed(from.to_path_buf())),
        Step::Move { to, .. } if !holds(to, None) => return Err(Error::Changed(to.to_path_buf())),
        Step::Move { from, to } => {
            return checkpoint()
                .and_then(|()| fs::rename(&**from, &**to))
                .map_err(Error::writing(from));
        }
        Step::Put {
            path,
            before,
            after,
            lock,
        } => (&**path, before.as_ref(), after.as_ref(), lock.as_deref()),
    };
    let checked = |write: &dyn Fn() -> io::Result<()>| {
        with_lock(lock, || {
            if holds(path, before) {
                checkpoint().and_then(|()| write()).map_err(Error::writing(path))
            } else {
                Err(Error::Changed(path.to_owned()))
            }
        })
    };
    match (before, after) {
        (None, Some(Content::Folder { .. })) if path.is_dir() => Ok(()),
        (None, Some(Content::Folder { mode })) => {
            checked(&|| fs::create_dir(path).and_then(|()| set_mode(path, mode.map(|mode| mode | 0o700))))
        }
        // What someone has put into the folder since is theirs, and keeps it alive.
        (Some(Content::Folder { .. }), None)
            if !holds(path, before) || fs::read_dir(path).is_ok_and(|mut inside| inside.next().is_some()) =>
        {
            Ok(())
        }
        (Some(Content::Folder { .. }), None) => checked(&|| fs::remove_dir(path)),
        (_, Some(Content::Link { target })) => checked(&|| make_link(target, path)),
        (_, Some(Content::File { stamp, mode })) => {
            let bytes = contents(stamp)?;
            if has_other_names(path) {
                return checked(&|| overwrite(path, &bytes).and_then(|()| set_mode(path, *mode)));
            }
            // The slow part comes before the lock.
            let staged = stage(path, &bytes, *mode).map_err(Error::writing(path));
            staged
                .and_then(|staged| checked(&|| fs::rename(&staged, path)))
                .inspect_err(|_| discard_staged(path))
        }
        _ => checked(&|| {
            fs::remove_file(path).or_else(|error| {
                if cfg!(windows) {
                    fs::remove_dir(path)
                } else {
                    Err(error)
                }
            })
        }),
    }
}

/// Clears what a step leaves behind when it fails halfway, or its process is `killed` there.
pub fn clear_debris(step: &Step, contents: Contents, killed: bool) -> Result<()> {
    let Step::Put {
        path,
        before,
        after,
        lock,
    } = step
    else {
        return Ok(());
    };
    discard_staged(path);
    if let Some(lock) = lock.as_deref().filter(|lock| killed && lock.exists()) {
        // An agent holds its lock for a moment only, so one that stays this long is the dead process's.
        std::thread::sleep(LOCK_WAIT / 8);
        let _ = fs::remove_dir(lock);
    }
    if let (Some(Content::File { stamp: old, .. }), Some(Content::File { stamp: new, .. })) = (before, after)
        && has_other_names(path)
        && let (Ok(found), Ok(old), Ok(new)) = (fs::read(&**path), contents(old), contents(new))
        && found != old
        && found != new
        && (new.starts_with(&found) || old.starts_with(&found))
    {
        overwrite(path, &old).map_err(Error::writing(path))?;
    }
    Ok(())
}

fn staged_name(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".skillscope-{}.tmp",
        &stamp(path.as_os_str().as_encoded_bytes())[..12]
    ))
}

/// Whether this is one of our own temporary files.
pub fn is_staged(path: &Path) -> bool {
    let name = crate::base::paths::file_name(path);
    name.starts_with(".skillscope-") && name.ends_with(".tmp")
}

pub fn has_staged(path: &Path) -> bool {
    staged_name(path).exists()
}

/// For a folder of our own.
pub fn discard_all_staged(folder: &Path) {
    let inside = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    inside
        .filter(|path| path.extension().is_some_and(|end| end == "tmp"))
        .for_each(|path| drop(fs::remove_file(path)));
}

pub fn discard_staged(path: &Path) {
    let _ = fs::remove_file(staged_name(path));
}

/// Writes the new contents beside `path`, with the owner and permissions of the file they replace.
fn stage(path: &Path, bytes: &[u8], wanted: Option<u32>) -> io::Result<PathBuf> {
    let (staged, old) = (staged_name(path), fs::metadata(path).ok());
    discard_staged(path);
    checkpoint()?;
    let mut file = File::create_new(&staged)?;
    #[cfg(unix)]
    if let Some(old) = &old {
        use std::os::unix::fs::MetadataExt;
        // Only root can give a file away, and only root needs to.
        let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
    }
    set_mode(&staged, wanted.or(old.as_ref().and_then(mode)))?;
    checkpoint()?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(staged)
}

/// A file with hard links is rewritten in place, since a rename would part it from the others.
fn has_other_names(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::symlink_metadata(path)
        .is_ok_and(|about| about.is_file() && std::os::unix::fs::MetadataExt::nlink(&about) > 1);
    #[cfg(not(unix))]
    return path.as_os_str().is_empty();
}

fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    checkpoint()?;
    file.write_all(bytes)?;
    file.sync_all()
}

#[cfg(unix)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// A junction needs no special rights, but can only lead to a folder by its full path.
#[cfg(windows)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    match parent(path).join(target).is_file() {
        true => std::os::windows::fs::symlink_file(target, path),
        false if target.is_absolute() => junction::create(target, path),
        false => std::os::windows::fs::symlink_dir(target, path),
    }
}

fn with_lock(lock: Option<&Path>, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some(lock) = lock else { return write() };
    let started = Instant::now();
    while let Err(error) = fs::create_dir(lock) {
        if error.kind() != io::ErrorKind::AlreadyExists {
            return Err(Error::writing(lock)(error));
        } else if started.elapsed() > LOCK_WAIT {
            return Err(Error::Locked(lock.to_owned()));
        } else if !(fs::metadata(lock).is_ok_and(|about| is_stale(&about)) && fs::remove_dir(lock).is_ok()) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    let result = write();
    let _ = fs::remove_dir(lock);
    result
}

/// Replaces one of our own files, all at once.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(parent(path))?;
        let staged = stage(path, bytes, None)?;
        checkpoint()?;
        fs::rename(staged, path)
    };
    write()
        .inspect_err(|_| discard_staged(path))
        .map_err(Error::writing(path))
}

/// Streams a new file into a staging folder, and returns its size.
pub fn unpack(path: &Path, mut contents: impl io::Read, executable: bool) -> io::Result<u64> {
    fs::create_dir_all(parent(path))?;
    let size = io::copy(&mut contents, &mut File::create_new(path)?)?;
    set_mode(path, executable.then_some(0o755)).map(|()| size)
}

/// Makes a link in a folder of our own.
pub fn link(path: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(parent(path))
        .and_then(|()| make_link(target, path))
        .map_err(Error::writing(path))
}

/// Removes one of our own files or folders for good. A link is not followed.
pub fn erase(path: &Path) -> Result<()> {
    let Ok(about) = fs::symlink_metadata(path) else {
        return Ok(());
    };
    checkpoint()
        .and_then(|()| {
            if about.is_dir() {
                fs::remove_dir_all(path)
            } else {
                fs::remove_file(path)
            }
        })
        .map_err(Error::writing(path))
}

/// Waits until no other Skillscope is writing. The lock ends with the file, or with the process.
pub fn lock_data_folder(folder: &Path) -> Result<File> {
    let lock = || {
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            // The journal keeps copies of settings files, which may hold keys.
            set_mode(folder, Some(0o700))?;
        }
        let file = OpenOptions::new().create(true).append(true).open(folder.join("lock"))?;
        file.lock().map(|()| file)
    };
    lock().map_err(Error::writing(folder))
}
