//! A skill's files at one moment, by their hashes. Versions, install records and plans all tell a skill's state by it.

use super::migrate::StoredFileState;
use crate::base::hash::hash;
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::{paths, text};
use crate::disk::{Clutter, Disk};
use crate::os::files::{self, Kind, Metadata};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub const OWN_FILE: &str = "SKILL.md";
/// Stands in a listing for the entries of the skill's own folder that are past the limit.
pub const THE_REST: &str = ".";
/// The largest file that is read. It is the largest that GitHub takes, too.
pub const FILE_BYTES: u64 = 100 << 20;
/// A file is read and stored in pieces of this size. Only a text of one piece can be merged.
pub const PIECE_BYTES: usize = 1 << 20;

/// What a new file gets, under either common umask or as a private one.
const USUAL_MODES: [u32; 6] = [0o644, 0o664, 0o755, 0o775, 0o600, 0o700];

/// By the path inside the skill, with slashes. A skill of one file has that as `SKILL.md`, whatever its name.
pub type Listing = BTreeMap<String, FileState>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredFileState")]
pub struct FileState {
    #[serde(rename = "stamp")]
    pub hash: String,
    /// The hash without a BOM and with LF, where that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain: Option<String>,
    /// The hashes of its pieces, if it has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<String>,
    /// Older records do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub executable: Option<bool>,
    /// Only its owner may read it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// Its permission bits, where those two do not tell them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    #[serde(skip_serializing_if = "Shape::is_file")]
    pub shape: Shape,
    /// The text itself, until the store has it.
    #[serde(skip)]
    pub text: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    #[default]
    File,
    Link(String),
    EmptyFolder,
    /// A file or a folder that is past a limit, or cannot be read.
    Unread,
}

impl Shape {
    pub fn is_file(&self) -> bool {
        *self == Shape::File
    }
}

impl FileState {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let is_unusual = memchr::memchr(b'\r', bytes).is_some() || bytes.starts_with("\u{feff}".as_bytes());
        let text = (is_unusual && bytes.len() <= PIECE_BYTES).then(|| str::from_utf8(bytes).ok());
        Self {
            hash: hash(bytes),
            plain: text
                .flatten()
                .map(|text| hash(text::with_lf(text::without_bom(text)).as_bytes())),
            ..Self::default()
        }
    }

    pub fn link(target: String) -> Self {
        Self {
            hash: hash(target.as_bytes()),
            shape: Shape::Link(target),
            ..Self::default()
        }
    }

    fn without_contents(shape: Shape, hash: String) -> Self {
        Self {
            hash,
            shape,
            ..Self::default()
        }
    }

    pub fn target(&self) -> Option<String> {
        match &self.shape {
            Shape::Link(target) => Some(target.clone()),
            _ => None,
        }
    }

    /// The same whatever line ends and BOM a checkout has given a text.
    pub fn plain_hash(&self) -> String {
        self.plain.as_ref().unwrap_or(&self.hash).clone()
    }

    /// What the store must have to give its bytes.
    pub fn needed_pieces(&self) -> &[String] {
        match self.shape {
            Shape::File if self.pieces.is_empty() => std::slice::from_ref(&self.hash),
            _ => &self.pieces,
        }
    }
}

struct Entry {
    name: String,
    path: PathBuf,
    kind: Kind,
    metadata: Option<Metadata>,
}

/// What lies at a skill's place, before any file is opened. Clutter is left out, and links are not followed.
pub struct Unopened {
    entries: Vec<Entry>,
    /// The folders that cannot be listed.
    refused: Vec<String>,
    /// The clutter that is not made again by itself.
    pub left_out: Vec<String>,
    started: SystemTime,
}

pub struct Opened {
    pub listing: Listing,
    /// The files and folders that could not be read this time.
    pub refused: Vec<String>,
}

impl Unopened {
    /// `at` is a located path.
    pub fn at(disk: &Disk, at: &Path, kind: Kind) -> Self {
        let mut found = Self::empty();
        if kind != Kind::Folder {
            found.add(disk, OWN_FILE.into(), at.to_owned(), kind);
            return found;
        }
        // The shallow files come first, so that it is the deep ones that a limit leaves out.
        let mut waiting = VecDeque::from([(String::new(), at.to_owned())]);
        while let Some((prefix, folder)) = waiting.pop_front() {
            let own_name = || prefix.strip_suffix('/').unwrap_or(THE_REST).to_owned();
            let Ok(listed) = disk.list(&folder) else {
                found.refused.push(own_name());
                continue;
            };
            let mut inside = Vec::new();
            for entry in listed.iter().filter(|entry| entry.kind != Kind::Other) {
                match Clutter::of(&entry.name) {
                    None => inside.push(entry),
                    Some(Clutter::Litter | Clutter::Cache) => {}
                    Some(_) => found.left_out.push(format!("{prefix}{}", entry.name.to_string_lossy())),
                }
            }
            inside.sort_by_key(|entry| !paths::is_skill_md(entry.name.as_ref()));
            let room = TREE_FILES.saturating_sub(found.entries.len() + waiting.len());
            if inside.len() > room {
                inside.truncate(if prefix.is_empty() { room } else { 0 });
                found.add(disk, own_name(), folder.clone(), Kind::Other);
            } else if inside.is_empty() && !prefix.is_empty() {
                found.add(disk, own_name(), folder.clone(), Kind::Folder);
            }
            for entry in inside {
                let name = format!("{prefix}{}", entry.name.to_string_lossy());
                let path = paths::child(&folder, &entry.name);
                match entry.kind {
                    _ if entry.name.to_str().is_none() => found.add(disk, name, path, Kind::Other),
                    Kind::Folder => waiting.push_back((name + "/", path)),
                    kind => found.add(disk, name, path, kind),
                }
            }
        }
        found
    }

    /// These files below the real folder `top`, and the folders above them. Nothing is listed.
    pub fn only<'a>(disk: &Disk, top: &Path, files: impl Iterator<Item = &'a String>) -> Self {
        let mut found = Self::empty();
        let mut folders = BTreeSet::from([""]);
        for file in files {
            folders.extend(file.match_indices('/').map(|(end, _)| &file[..end]));
            found.add(disk, file.clone(), paths::native(&top.join(file)), Kind::File);
        }
        for folder in folders {
            let path = if folder.is_empty() {
                top.to_owned()
            } else {
                paths::native(&top.join(folder))
            };
            found.add(disk, folder.to_owned(), path, Kind::Folder);
        }
        found
    }

    fn empty() -> Self {
        Self {
            entries: Vec::new(),
            refused: Vec::new(),
            left_out: Vec::new(),
            started: SystemTime::now(),
        }
    }

    fn add(&mut self, disk: &Disk, name: String, path: PathBuf, kind: Kind) {
        let metadata = disk.metadata(&path);
        self.entries.push(Entry {
            name,
            path,
            kind,
            metadata,
        });
    }

    /// When any of it was last written, in milliseconds since 1970.
    pub fn last_written(&self) -> Option<u64> {
        let last = self.entries.iter().filter_map(Entry::changed_at).max()?;
        Some(last.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_millis() as u64)
    }

    /// Equal at two times only if nothing was written in between. `None` while that cannot be told: a file that has just
    /// been written can be written again within the same tick of the disk's clock.
    pub fn stamp(&self) -> Option<String> {
        let mut stamp = Sha256::new();
        for entry in &self.entries {
            let metadata = entry.metadata.as_ref()?;
            let since_1970 = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let changed = since_1970(entry.changed_at()?);
            let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2_000 } else { 50 });
            if changed.abs_diff(since_1970(self.started)) < tick {
                return None;
            }
            stamp.update(entry.name.as_bytes());
            stamp.update(changed.as_nanos().to_le_bytes());
            stamp.update(since_1970(metadata.modified().ok()?).as_nanos().to_le_bytes());
            stamp.update(metadata.len().to_le_bytes());
            stamp.update(files::inode(metadata).to_le_bytes());
        }
        self.left_out.iter().for_each(|name| stamp.update(name));
        self.refused.is_empty().then(|| hex::encode(&stamp.finalize()[..12]))
    }

    /// Reads each file once. `keep` gets each piece with its hash.
    pub fn open(self, disk: &Disk, mut keep: impl FnMut(&str, &[u8])) -> Opened {
        let mut listing = Listing::new();
        let mut refused = self.refused;
        let mut room = TREE_BYTES;
        for entry in self.entries {
            let size = entry.metadata.as_ref().map_or(0, Metadata::len);
            let state = match entry.kind {
                Kind::Folder => Ok(FileState::without_contents(Shape::EmptyFolder, String::new())),
                Kind::Link => match disk.link_target(&entry.path) {
                    Some(target) if target.to_str().is_some() => Ok(FileState::link(paths::slashed(&target))),
                    Some(target) => Ok(FileState::without_contents(
                        Shape::Unread,
                        hash(target.as_os_str().as_encoded_bytes()),
                    )),
                    None => Err(io::ErrorKind::NotFound.into()),
                },
                Kind::File if size <= FILE_BYTES.min(room) => {
                    room -= size;
                    entry.read(disk, &mut keep)
                }
                _ => {
                    let modified = entry.metadata.as_ref().and_then(|metadata| metadata.modified().ok());
                    let sign = hash(format!("{size} {modified:?}").as_bytes());
                    Ok(FileState::without_contents(Shape::Unread, sign))
                }
            };
            match state {
                Ok(state) => drop(listing.insert(entry.name, state)),
                Err(error) if files::is_absence(&error) => {}
                Err(_) => refused.push(entry.name),
            }
        }
        for name in &refused {
            listing.insert(name.clone(), FileState::without_contents(Shape::Unread, String::new()));
        }
        Opened { listing, refused }
    }
}

impl Entry {
    fn changed_at(&self) -> Option<SystemTime> {
        let metadata = self.metadata.as_ref()?;
        files::changed_at(metadata).or_else(|| metadata.modified().ok())
    }

    fn read(&self, disk: &Disk, keep: &mut impl FnMut(&str, &[u8])) -> io::Result<FileState> {
        let mut file = disk.open_real(&self.path)?.take(FILE_BYTES);
        let size = self.metadata.as_ref().map_or(0, Metadata::len);
        let mut piece = Vec::with_capacity(PIECE_BYTES.min(size as usize) + 1);
        let mut next = |piece: &mut Vec<u8>| {
            piece.clear();
            (&mut file).take(PIECE_BYTES as u64).read_to_end(piece)
        };
        next(&mut piece)?;
        let mut state = FileState::of_bytes(&piece);
        keep(&state.hash, &piece);
        if piece.len() == PIECE_BYTES {
            let mut whole = Sha256::new_with_prefix(&piece);
            let mut pieces = vec![state.hash.clone()];
            while next(&mut piece)? > 0 {
                whole.update(&piece);
                keep(pieces.push_mut(hash(&piece)), &piece);
            }
            if pieces.len() > 1 {
                state = FileState::without_contents(Shape::File, hex::encode(whole.finalize()));
                state.pieces = pieces;
            }
        }
        let mode = self.metadata.as_ref().and_then(files::mode).unwrap_or(0o644);
        state.executable = Some(mode & 0o100 != 0);
        state.private = files::is_for_its_owner(mode);
        state.mode = Some(mode & 0o777).filter(|mode| !USUAL_MODES.contains(mode));
        Ok(state)
    }
}

/// The listing of what is at a located path, with none of its contents kept.
pub fn read(disk: &Disk, at: &Path) -> Listing {
    let found = disk.kind(at).map(|kind| Unopened::at(disk, at, kind));
    found.map_or_else(Listing::new, |found| found.open(disk, |_, _| ()).listing)
}

/// Whether `name` is `folder` or lies below it, in one listing.
pub fn is_within(name: &str, folder: &str) -> bool {
    let rest = name.strip_prefix(folder);
    folder == THE_REST || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
