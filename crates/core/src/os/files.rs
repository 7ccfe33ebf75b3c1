//! Reading from the file system.

use crate::base::{paths, text};
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::time::SystemTime;

pub use std::fs::Metadata;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device. Never opened.
    Other,
    /// We may not look, so we cannot tell what is there, or whether anything is.
    Refused,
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
pub fn metadata(path: &Path) -> io::Result<Metadata> {
    fs::symlink_metadata(path)
}

/// Whether anything is at `path` now, a dead link included.
pub fn is_present(path: &Path) -> bool {
    metadata(path).is_ok()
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
    Ok(paths::native(&fs::read_link(path)?))
}

/// With links resolved and each name as the disk spells it, or as it is if it leads nowhere.
pub fn canonical(path: &Path) -> PathBuf {
    let Ok(resolved) = path.canonicalize() else {
        return paths::native(path);
    };
    let resolved = on_its_drive(path, paths::native(&resolved));
    let mut spelt = PathBuf::new();
    for part in resolved.components() {
        spelt.push(part);
        if may_be_spelt_otherwise(&spelt)
            && let Some(name) = spelt.parent().and_then(|folder| Spellings::of(folder).correct(&spelt))
        {
            spelt.set_file_name(name);
        }
    }
    spelt
}

/// Windows resolves a mapped drive to its share. Agents keep the letter, and their settings must match it.
fn on_its_drive(given: &Path, resolved: PathBuf) -> PathBuf {
    let Some(Component::Prefix(prefix)) = given.components().next() else {
        return resolved;
    };
    let drive = paths::plain_prefix(prefix).join(MAIN_SEPARATOR_STR);
    let Ok(share) = drive.canonicalize() else {
        return resolved;
    };
    paths::moved(&resolved, &paths::native(&share), &drive).unwrap_or(resolved)
}

/// False if the last name of this existing path is certainly the disk's own spelling. That takes no listing to tell.
pub fn may_be_spelt_otherwise(path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(OsStr::to_str) else {
        return false;
    };
    if !name.is_ascii() || (cfg!(windows) && name.contains('~')) {
        return true;
    }
    let has_lower_case = name.contains(|c: char| c.is_ascii_lowercase());
    let other = if has_lower_case {
        name.to_ascii_uppercase()
    } else {
        name.to_ascii_lowercase()
    };
    other != name && is_present(&path.with_file_name(other))
}

/// The names in one folder, for a disk that finds them under other spellings too.
pub struct Spellings(HashMap<String, Vec<OsString>>);

impl Spellings {
    /// In a folder that cannot be listed, every name stays as it is given.
    pub fn of(folder: &Path) -> Self {
        let mut names: HashMap<String, Vec<OsString>> = HashMap::new();
        for entry in entries(folder).unwrap_or_default() {
            names
                .entry(text::folded(&entry.name.to_string_lossy()))
                .or_default()
                .push(entry.name);
        }
        Self(names)
    }

    /// The disk's spelling of the last name of this existing path, if that differs.
    pub fn correct(&self, path: &Path) -> Option<OsString> {
        let given = path.file_name()?;
        match self.0.get(&text::folded(&given.to_string_lossy())) {
            Some(names) if names.iter().any(|name| name == given) => None,
            Some(names) => names.first().cloned(),
            // Windows also knows a file by a short name, such as `PROGRA~1`. It may also be newer than the listing.
            None if cfg!(windows) && !path.is_symlink() => {
                let real = path.canonicalize().ok()?;
                real.file_name().filter(|name| *name != given).map(Into::into)
            }
            None => None,
        }
    }
}

pub use file_id::FileId;

/// The number by which the system knows what `path` leads to. Some network disks have none.
pub fn id(path: &Path) -> Option<FileId> {
    file_id::get_file_id(path)
        .ok()
        .filter(|id| !matches!(id, FileId::Inode { inode_number: 0, .. }))
}

/// Stays the same when the file or folder is moved, and never passes to one that is made in its place.
pub fn birthmark(path: &Path, metadata: &Metadata) -> Option<String> {
    // Windows hands the time of creation on to what soon takes the same name. Unlike an inode, its ids are not used again.
    if cfg!(windows) {
        return Some(format!("{:?}", id(path)?));
    }
    let born = metadata.created().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    Some(format!("{} {}", inode(metadata), born.as_nanos()))
}

#[cfg(unix)]
pub fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
pub fn inode(_: &Metadata) -> u64 {
    0
}

/// The top folder of the disk that this real path is on.
pub fn mount_point(path: &Path) -> &Path {
    let device = |path: &Path| match id(path)? {
        FileId::Inode { device_id, .. } => Some(device_id),
        FileId::LowRes {
            volume_serial_number, ..
        } => Some(volume_serial_number.into()),
        FileId::HighRes {
            volume_serial_number, ..
        } => Some(volume_serial_number),
    };
    let own = device(path);
    path.ancestors()
        .take_while(|above| device(above) == own)
        .last()
        .unwrap_or(path)
}

/// Whether the file has hard links elsewhere.
#[cfg(unix)]
pub fn has_other_names(path: &Path) -> bool {
    metadata(path).is_ok_and(|metadata| metadata.is_file() && std::os::unix::fs::MetadataExt::nlink(&metadata) > 1)
}

#[cfg(windows)]
pub fn has_other_names(path: &Path) -> bool {
    let information = File::open(path).and_then(winapi_util::file::information);
    information.is_ok_and(|information| information.number_of_links() > 1)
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
pub fn mode(metadata: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
pub fn mode(_: &Metadata) -> Option<u32> {
    None
}

/// When its contents, name or permissions last changed. Unlike the time of modification, no program can set it.
#[cfg(unix)]
pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since = std::time::Duration::new(
        metadata.ctime().try_into().ok()?,
        metadata.ctime_nsec().try_into().ok()?,
    );
    SystemTime::UNIX_EPOCH.checked_add(since)
}

#[cfg(not(unix))]
pub fn changed_at(_: &Metadata) -> Option<SystemTime> {
    None
}

/// Whether it is a file that its owner may run.
pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.is_file() && mode(metadata).is_some_and(|mode| mode & 0o100 != 0)
}

pub fn is_for_its_owner(mode: u32) -> bool {
    mode & 0o044 == 0
}

/// Whether only root may change a real file and each folder above it. Windows' lists of rights are not read.
pub fn is_the_administrators_alone(real: &Path) -> bool {
    #[cfg(unix)]
    let is_closed = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        metadata(path).is_ok_and(|own| own.uid() == 0 && own.mode() & 0o022 == 0)
    };
    #[cfg(not(unix))]
    let is_closed = |_: &Path| true;
    real.ancestors().all(is_closed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// To be told that a name is spelt otherwise, as itself, would send a scan round for ever.
    #[test]
    fn a_name_that_is_newer_than_the_listing_needs_no_correcting() {
        let home = crate::tests::tree("");
        let spellings = Spellings::of(&home.path(""));
        home.write("New/file", "");
        assert_eq!(spellings.correct(&home.path("New")), None);
    }
}
