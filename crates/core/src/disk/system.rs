//! The two calls that a scan spends most of its time in: listing a folder, and reading the start of a file.

use super::{Entry, Kind};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Half the calls and none of the allocations that the standard library makes for each folder.
#[cfg(target_os = "linux")]
pub fn entries(path: &Path) -> io::Result<Vec<Entry>> {
    use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir};
    use std::os::unix::ffi::OsStrExt;
    let folder = rustix::fs::open(path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let (mut buffer, mut entries) = ([std::mem::MaybeUninit::uninit(); 16 << 10], Vec::new());
    let (mut listing, mut is_last) = (RawDir::new(&folder, &mut buffer), false);
    while !is_last && let Some(entry) = listing.next().transpose()? {
        // With this, ext4 says that there is no more, which saves asking.
        is_last = entry.next_entry_cookie() == i64::MAX as u64;
        let name = entry.file_name();
        let kind = match entry.file_type() {
            _ if matches!(name.to_bytes(), b"." | b"..") => continue,
            FileType::Unknown => rustix::fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)
                .map_or(FileType::Unknown, |about| FileType::from_raw_mode(about.st_mode)),
            known => known,
        };
        let kind = match kind {
            FileType::RegularFile => Kind::File,
            FileType::Directory => Kind::Folder,
            FileType::Symlink => Kind::Link,
            _ => Kind::Other,
        };
        entries.push(Entry { name: std::ffi::OsStr::from_bytes(name.to_bytes()).to_owned(), kind });
    }
    Ok(entries)
}

#[cfg(not(target_os = "linux"))]
pub fn entries(path: &Path) -> io::Result<Vec<Entry>> {
    let entry =
        |entry: std::fs::DirEntry| Some(Entry { kind: Kind::from(entry.file_type().ok()?), name: entry.file_name() });
    Ok(std::fs::read_dir(path)?.flatten().filter_map(entry).collect())
}

/// A file's size and up to `limit` of its bytes. Of a longer file, `partly` asks for the start.
pub fn read_start(path: &Path, limit: u64, partly: bool) -> io::Result<(Vec<u8>, u64)> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let (mut bytes, mut filled) = (vec![0; if size <= limit || partly { size.min(limit) as usize } else { 0 }], 0);
    while filled < bytes.len() {
        match file.read(&mut bytes[filled..]) {
            Ok(0) => bytes.truncate(filled),
            Ok(length) => filled += length,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok((bytes, size))
}
