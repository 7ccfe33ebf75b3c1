//! Reading from the file system.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device. Never opened.
    Other,
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_symlink() => Kind::Link,
            _ if kind.is_dir() => Kind::Folder,
            _ if kind.is_file() => Kind::File,
            _ => Kind::Other,
        }
    }
}

#[derive(Clone, Debug)]
pub struct FolderEntry {
    pub name: OsString,
    pub kind: Kind,
}

/// In no particular order.
pub fn entries(path: &Path) -> io::Result<Vec<FolderEntry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        match entry.file_type() {
            Ok(kind) => entries.push(FolderEntry {
                name: entry.file_name(),
                kind: kind.into(),
            }),
            Err(error) if is_absence(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(entries)
}

/// Whether the error says that nothing is there, and not that we could not look.
pub fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::InvalidFilename
    )
}

/// What is at `path` now. A link in its last part is not followed.
pub fn about(path: &Path) -> io::Result<Metadata> {
    fs::symlink_metadata(path)
}

/// Whether anything is at `path` now, a dead link included.
pub fn is_present(path: &Path) -> bool {
    about(path).is_ok()
}

/// Whether `path` leads to a folder now.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether `path` leads to a regular file now.
pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// A link's target as it is written.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    Ok(dunce::simplified(&fs::read_link(path)?).to_owned())
}

/// With links resolved by the system, or as it is if that fails.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// For a file of our own, whose size needs no limit.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

/// A file's size, and up to `limit` of its first bytes.
pub fn read_start(path: &Path, limit: u64) -> io::Result<(Vec<u8>, u64)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    file.take(size.min(limit)).read_to_end(&mut bytes)?;
    Ok((bytes, size))
}

#[cfg(unix)]
pub fn mode(about: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(about) & 0o7777)
}

#[cfg(not(unix))]
pub fn mode(_: &Metadata) -> Option<u32> {
    None
}

/// Whether it is a file that its owner may run.
pub fn is_executable(about: &Metadata) -> bool {
    about.is_file() && mode(about).is_some_and(|mode| mode & 0o100 != 0)
}
