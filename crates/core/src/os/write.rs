//! Writing to the file system. When one of these calls returns, its effect would survive a power cut.
//!
//! Only `edit` may use them on users' files.

use super::files::{self, is_absence, mode};
use super::links;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::paths::{self, parent};
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long to wait for another program to let go of a file.
const PATIENCE: Duration = Duration::from_secs(3);

/// Comes before each write, where tests put their faults.
pub fn checkpoint() -> io::Result<()> {
    #[cfg(test)]
    super::faults::strike()?;
    Ok(())
}

fn set_mode(path: &Path, mode: Option<u32>) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(mode) = mode {
        return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    }
    let _ = (path, mode);
    Ok(())
}

/// Makes the folder's list of names last. Windows has no call for that, and journals them by itself.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Some network disks cannot, and a folder may be writable but not readable.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported | io::ErrorKind::PermissionDenied
            ) =>
        {
            Ok(())
        }
        synced => synced,
    }
}

/// Makes one change to the entry at `path` in its folder.
fn change_entry(path: &Path, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    checkpoint()?;
    change()?;
    sync_folder(parent(path))
}

/// Windows will not rename or remove what another program has open, and a virus scanner opens every new file.
fn patiently(mut change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let started = Instant::now();
    let mut pause = Duration::from_millis(5);
    loop {
        let Err(error) = change() else {
            return Ok(());
        };
        let why = match error.raw_os_error() {
            _ if !cfg!(windows) => return Err(error),
            Some(SHARING_VIOLATION | LOCK_VIOLATION) => msg!("another program has it open"),
            // All that Windows says of a folder with an open file in it.
            Some(ACCESS_DENIED) => msg!("another program has it open, or permission is denied"),
            _ => return Err(error),
        };
        if started.elapsed() > PATIENCE {
            return Err(why.into_io(error.kind()));
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(PATIENCE / 10);
    }
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    change_entry(to, || patiently(|| fs::rename(from, to)))?;
    if parent(from) == parent(to) {
        Ok(())
    } else {
        sync_folder(parent(from))
    }
}

/// Its owner can always use it, whatever `mode` says.
pub fn create_folder(path: &Path, mode: Option<u32>) -> io::Result<()> {
    change_entry(path, || {
        fs::create_dir(path)?;
        set_mode(path, mode.map(|mode| mode | 0o700))
    })
}

pub fn create_folders(path: &Path) -> io::Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|folder| !folder.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        match create_folder(folder, None) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && folder.is_dir() => {}
            created => created?,
        }
    }
    Ok(())
}

/// Makes the folder if it is missing, for its owner alone. So are the folders above it that have to be made.
fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    change_entry(path, || builder.recursive(true).create(path))
}

/// Makes an empty file of our own that only its owner can read, unless it is there.
pub fn create_private(path: &Path) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    create_private_folder(parent(path))
        .and_then(|()| change_entry(path, || options.append(true).create(true).open(path).map(drop)))
        .map_err(Error::writing(path))
}

pub fn remove_empty_folder(path: &Path) -> io::Result<()> {
    change_entry(path, || patiently(|| fs::remove_dir(path)))
}

/// Removes a file or a link.
pub fn remove_file(path: &Path) -> io::Result<()> {
    // On Windows, a link to a folder is itself a folder.
    let remove = || match fs::remove_file(path) {
        Err(_) if cfg!(windows) && path.is_symlink() => fs::remove_dir(path),
        removed => removed,
    };
    change_entry(path, || patiently(remove))
}

pub fn create_link(path: &Path, target: &Path) -> io::Result<()> {
    change_entry(path, || links::make(path, target))
}

fn staged_name(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".skillscope-{}.tmp",
        &hash(path.as_os_str().as_encoded_bytes())[..12]
    ))
}

/// Whether this is one of our own temporary files.
pub fn is_staged(path: &Path) -> bool {
    let name = paths::file_name(path);
    name.starts_with(".skillscope-") && name.ends_with(".tmp")
}

pub fn has_staged(path: &Path) -> bool {
    staged_name(path).exists()
}

/// Removes what `stage` left beside `path`, if it left anything.
pub fn discard_staged(path: &Path) {
    match fs::remove_file(staged_name(path)) {
        Err(error) if !is_absence(&error) => tracing::warn!(%error, "a temporary file was not removed"),
        _ => {}
    }
}

/// Writes the new contents beside `path`, with the owner and permissions of the file that they are to replace.
pub fn stage(path: &Path, mut contents: impl io::Read, wanted_mode: Option<u32>) -> io::Result<PathBuf> {
    let staged = staged_name(path);
    let old = fs::metadata(path).ok();
    discard_staged(path);
    let mut file = File::create_new(&staged)?;
    #[cfg(unix)]
    if let Some(old) = &old {
        use std::os::unix::fs::MetadataExt;
        // Only root can give a file away, and only root needs to.
        let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
    }
    set_mode(&staged, wanted_mode.or(old.as_ref().and_then(mode)))?;
    checkpoint()?;
    io::copy(&mut contents, &mut file)?;
    file.sync_all()?;
    Ok(staged)
}

/// Replaces one of our own files, all at once.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let saved = create_folders(parent(path)).and_then(|()| rename(&stage(path, bytes, None)?, path));
    if saved.is_err() {
        discard_staged(path);
    }
    saved.map_err(Error::writing(path))
}

/// Sets the length of one of our own files, which is made if need be. That is atomic, and works on a full disk.
pub fn set_length(path: &Path, length: u64) -> Result<()> {
    let set = || {
        checkpoint()?;
        let is_new = !files::is_present(path);
        create_folders(parent(path))?;
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
        file.set_len(length)?;
        file.sync_all()?;
        if is_new { sync_folder(parent(path)) } else { Ok(()) }
    };
    set().map_err(Error::writing(path))
}

/// Streams a new file into a staging folder, and returns its size. It need not last, and is not synced.
pub fn unpack(path: &Path, mut contents: impl io::Read, executable: bool) -> io::Result<u64> {
    fs::create_dir_all(parent(path))?;
    let size = io::copy(&mut contents, &mut File::create_new(path)?)?;
    set_mode(path, executable.then_some(0o755)).map(|()| size)
}

/// Makes a link in a folder of our own.
pub fn link(path: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(parent(path))
        .and_then(|()| links::make(path, target))
        .map_err(Error::writing(path))
}

/// Removes one of our own files or folders for good. A link is not followed.
pub fn erase(path: &Path) -> Result<()> {
    let erased = match files::metadata(path) {
        Err(error) if is_absence(&error) => Ok(()),
        Err(error) => Err(error),
        Ok(metadata) if metadata.is_dir() => change_entry(path, || patiently(|| fs::remove_dir_all(path))),
        Ok(_) => remove_file(path),
    };
    erased.map_err(Error::writing(path))
}

/// While this lives, no other Skillscope writes. It ends with the process too.
pub struct LockGuard(#[expect(dead_code, reason = "closing it ends the lock")] File);

/// Waits until no other Skillscope is writing.
pub fn lock_data_folder(folder: &Path) -> Result<LockGuard> {
    let lock = || {
        if !folder.is_dir() {
            // The journal keeps copies of settings files, which may hold keys.
            create_private_folder(folder)?;
        }
        // Windows cannot lock a file that is open for appending only.
        let file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(folder.join("lock"))?;
        file.lock()?;
        Ok(LockGuard(file))
    };
    lock().map_err(Error::writing(folder))
}

/// A staging folder, which goes when it is dropped.
pub fn scratch(env: &super::environment::Environment) -> Result<tempfile::TempDir> {
    let temporary = env.var("TMPDIR").map_or_else(std::env::temp_dir, PathBuf::from);
    tempfile::TempDir::with_prefix_in("skillscope-staging-", &temporary).map_err(Error::writing(&temporary))
}
