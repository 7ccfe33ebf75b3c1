//! Folder listings and skill files, read once and shared by all agents.
//!
//! A `Disk` can also show the state that a plan would leave, so that a preview runs the real
//! rules and not a second set. It notes what it looked at, which is what the window watches.

pub mod built_in;
mod clutter;
mod document;
mod identity;
mod ignored;
mod memo;
mod planned;
pub mod private;
mod remembered;
mod walk;

pub use clutter::Clutter;
pub use document::Document;
pub use identity::Identity;
pub use ignored::IgnoreFiles;
pub use planned::PlannedEntry;

use crate::base::language::{Phrase, msg};
use crate::base::limits::OPEN_BYTES;
use crate::base::paths::plain_prefix;
use crate::os::files::{self, FileId, FolderEntry, Kind, Spellings};
use memo::Memo;
use planned::Planned;
use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Linux gives up after this many links in one path.
const LINK_LIMIT: u32 = 40;

/// A folder's entries in byte order, or why it cannot be read.
pub type Entries = Result<Arc<[FolderEntry]>, Phrase>;
/// A skill file, or why it cannot be read.
pub type Reading = Result<Arc<Document>, Phrase>;

/// What is at a path.
#[derive(Clone)]
struct Probe {
    kind: Kind,
    /// Where it leads, if it is a link.
    target: Option<PathBuf>,
    /// Its name as the disk spells it, if it was asked for by another.
    spelling: Option<OsString>,
}

impl From<Kind> for Probe {
    fn from(kind: Kind) -> Self {
        Self {
            kind,
            target: None,
            spelling: None,
        }
    }
}

#[derive(Clone, Default)]
struct Cache {
    listings: Memo<Entries>,
    documents: Memo<Reading>,
    /// `None` for a file that could not be read.
    settings: Memo<Option<Arc<[u8]>>>,
    probes: Memo<Option<Probe>>,
    spellings: Memo<Arc<Spellings>>,
    ids: Memo<Option<FileId>>,
}

#[derive(Clone, Default)]
pub struct Disk {
    cache: Arc<Cache>,
    planned: Arc<Planned>,
    /// What scans have made of each root, on a disk that is to be scanned from many projects.
    roots: Option<Arc<Memo<Arc<dyn Any + Send + Sync>>>>,
}

impl Disk {
    /// The parents of `at` must hold no links.
    fn probe(&self, at: &Path) -> Option<Probe> {
        let source = match self.planned.at(at)? {
            PlannedEntry::File(_) => return Some(Kind::File.into()),
            PlannedEntry::Folder => return Some(Kind::Folder.into()),
            PlannedEntry::Link(target) => {
                return Some(Probe {
                    target: Some(target),
                    ..Kind::Link.into()
                });
            }
            PlannedEntry::Real(source) => source,
        };
        let found = match self.cache.probes.known(&source) {
            Some(known) => known,
            None => match self.kind_as_read(&source) {
                Some(kind) => Some(kind.into()),
                None => self.cache.probes.get(&source, || self.probe_the_disk(&source)),
            },
        }?;
        match found.spelling {
            // A plan knows the entry by the disk's spelling, and may have changed or removed it.
            Some(name) => Some(Probe {
                spelling: Some(name.clone()),
                ..self.probe(&at.with_file_name(name))?
            }),
            None => Some(found),
        }
    }

    /// What a walk has found in a folder and has read needs no probe, and is watched with that folder.
    fn kind_as_read(&self, at: &Path) -> Option<Kind> {
        let entries = self.cache.listings.known(at.parent()?)?.ok()?;
        let kind = entry_named(&entries, at.file_name()?)?.kind;
        let was_read = match kind {
            Kind::Folder => self.cache.listings.known(at)?.is_ok(),
            Kind::File => self.cache.documents.known(at)?.is_ok(),
            _ => false,
        };
        was_read.then_some(kind)
    }

    fn probe_the_disk(&self, at: &Path) -> Option<Probe> {
        let kind = match files::metadata(at) {
            Ok(metadata) => Kind::from(metadata.file_type()),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Some(Kind::Refused.into()),
            Err(_) => return None,
        };
        let mut probe = Probe::from(kind);
        if kind == Kind::Link {
            probe.target = files::link_target(at).ok();
        }
        if let Some(folder) = at.parent()
            && files::may_be_spelt_otherwise(at)
        {
            probe.spelling = self
                .cache
                .spellings
                .get(folder, || Spellings::of(folder).into())
                .correct(at);
        }
        Some(probe)
    }

    /// What is at `path`, not following a link in its last part.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        Some(self.probe(&self.resolve_parents(path))?.kind)
    }

    pub fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.probe(&self.resolve_parents(path))?.target
    }

    /// Follows `rest` from the real folder `base`. The kind is `None` where nothing is there.
    pub fn follow(&self, base: &Path, rest: &Path) -> (PathBuf, Option<Kind>) {
        self.follow_counting(base.to_owned(), rest, &mut 0)
    }

    fn follow_counting(&self, mut real: PathBuf, rest: &Path, links: &mut u32) -> (PathBuf, Option<Kind>) {
        let mut kind = Some(Kind::Folder);
        for part in rest.components() {
            if kind != Some(Kind::Folder) && kind != Some(Kind::Refused) {
                kind = None;
            }
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(real.pop()),
                Component::Prefix(prefix) => real.push(plain_prefix(prefix)),
                Component::RootDir => real.push(part),
                Component::Normal(name) if kind != Some(Kind::Folder) => real.push(name),
                Component::Normal(name) => {
                    real.push(name);
                    match self.probe(&real) {
                        Some(Probe {
                            target: Some(target), ..
                        }) if *links < LINK_LIMIT => {
                            *links += 1;
                            real.pop();
                            (real, kind) = self.follow_counting(real, &target, links);
                        }
                        Some(Probe { kind: Kind::Link, .. }) | None => kind = None,
                        Some(found) => {
                            kind = Some(found.kind);
                            if let Some(spelling) = found.spelling {
                                real.set_file_name(spelling);
                            }
                        }
                    }
                }
            }
        }
        (real, kind)
    }

    /// The absolute `path` with every link resolved and each name as the disk spells it, and what is there.
    pub fn resolve(&self, path: &Path) -> (PathBuf, Option<Kind>) {
        self.follow(Path::new(""), path)
    }

    pub fn real(&self, path: &Path) -> PathBuf {
        self.resolve(path).0
    }

    /// `path` with its parents resolved, so that a link names the link.
    pub fn resolve_parents(&self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => {
                let mut at = self.real(parent).join(name);
                if let Some(spelling) = self.probe(&at).and_then(|found| found.spelling) {
                    at.set_file_name(spelling);
                }
                at
            }
            _ => self.real(path),
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.resolve(path).1.is_some()
    }

    /// Whether the real folder has an entry of this name. Quicker than `exists` once it has been listed.
    pub fn holds(&self, real: &Path, name: &str) -> bool {
        match self
            .cache
            .listings
            .known(real)
            .filter(|_| self.planned.leaves_alone(real))
        {
            Some(Ok(entries)) => entry_named(&entries, name.as_ref()).is_some(),
            _ => self.probe(&real.join(name)).is_some(),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.resolve(path).1 == Some(Kind::File)
    }

    /// The same for a real path, which spares looking at each folder above it.
    pub fn is_real_file(&self, real: &Path) -> bool {
        self.probe(real).is_some_and(|found| found.kind == Kind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.resolve(path).1 == Some(Kind::Folder)
    }

    /// The entries of the real folder `real`.
    pub fn list(&self, real: &Path) -> Entries {
        let list = |path: &Path| self.cache.listings.get(path, || read_folder(path));
        if self.planned.leaves_alone(real) {
            return list(real);
        }
        let base = match self.planned.at(real) {
            Some(PlannedEntry::Real(source)) => list(&source)?,
            Some(PlannedEntry::Folder) => Arc::default(),
            _ => return Err(msg!("it is not a folder")),
        };
        let changed = self.planned.children(real);
        if changed.is_empty() {
            return Ok(base);
        }
        let mut entries: BTreeMap<_, _> = base.iter().map(|entry| (entry.name.clone(), entry.kind)).collect();
        for name in changed {
            match self.probe(&real.join(&name)) {
                Some(probe) if probe.spelling.is_none() => entries.insert(name, probe.kind),
                _ => entries.remove(&name),
            };
        }
        Ok(entries
            .into_iter()
            .map(|(name, kind)| FolderEntry { name, kind })
            .collect())
    }

    /// The folders directly in `path`, linked ones too.
    pub fn folders_in(&self, path: &Path) -> Vec<PathBuf> {
        let entries = self.list(&self.real(path)).unwrap_or_default();
        entries
            .iter()
            .map(|entry| path.join(&entry.name))
            .filter(|path| self.is_folder(path))
            .collect()
    }

    /// A regular file's bytes as they are now, never from the cache.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(path, OPEN_BYTES)
    }

    pub fn read_up_to(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.resolve(path) {
            (real, Some(Kind::File)) => self.read_in_real(&real, limit),
            (_, Some(Kind::Refused)) => Err(io::ErrorKind::PermissionDenied.into()),
            (_, Some(_)) => Err(msg!("it is not a regular file").into_io(io::ErrorKind::Other)),
            (_, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// The same for a real path, which spares looking at each folder above it.
    pub fn read_real(&self, real: &Path) -> io::Result<Vec<u8>> {
        match self.metadata(real) {
            Some(metadata) if metadata.is_file() => self.read_in_real(real, OPEN_BYTES),
            _ => self.read(real),
        }
    }

    /// For a real path that the caller has seen to be a regular file.
    pub fn read_in_real(&self, real: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.planned.at(real) {
            Some(PlannedEntry::File(bytes)) => Ok(bytes.to_vec()),
            Some(PlannedEntry::Real(source)) => match files::read_start(&source, limit)? {
                (bytes, size) if size <= limit => Ok(bytes),
                _ => {
                    Err(msg!("it is larger than {limit} MiB", limit = limit >> 20).into_io(io::ErrorKind::FileTooLarge))
                }
            },
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// The file on the disk, or the planned bytes, that a real path would hold.
    pub fn source_of(&self, real: &Path) -> Option<PlannedEntry> {
        self.planned.at(real)
    }

    /// A regular file at a real path, to be read bit by bit.
    pub fn open_real(&self, real: &Path) -> io::Result<Box<dyn io::Read>> {
        match self.planned.at(real) {
            Some(PlannedEntry::File(bytes)) => Ok(Box::new(io::Cursor::new(bytes))),
            Some(PlannedEntry::Real(source)) => Ok(Box::new(files::open(&source)?)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    pub fn read_text(&self, path: &Path) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.read(path)?).into_owned())
    }

    /// A settings file or a record of ours, as this disk first read it.
    ///
    /// A plan compares the verdicts before it with those after. If it saw someone else's change in between, it would
    /// take that for its own doing and reverse it. Such changes are merged or refused when the plan is applied.
    pub fn read_once(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if let Some(PlannedEntry::Real(source)) = self.planned.at(&self.real(path))
            && let Some(bytes) = self.cache.settings.get(&source, || self.read(path).ok().map(Arc::from))
        {
            return Ok(bytes);
        }
        self.read(path).map(Arc::from)
    }

    pub fn read_settings(&self, path: &Path) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.read_once(path)?).into_owned())
    }

    /// The bytes that `read_once` found at `path`, if it has been there and no plan has changed them.
    pub fn known_settings(&self, path: &Path) -> Option<Arc<[u8]>> {
        match self.planned.at(&self.real(path))? {
            PlannedEntry::Real(source) => self.cache.settings.known(&source)?,
            _ => None,
        }
    }

    /// Size and permissions, where the real path is on the disk and not just planned.
    pub fn metadata(&self, real: &Path) -> Option<files::Metadata> {
        match self.planned.at(real)? {
            PlannedEntry::Real(source) => files::metadata(&source).ok(),
            _ => None,
        }
    }

    /// Whether the real file is on the disk, and has hard links elsewhere.
    pub fn has_other_names(&self, real: &Path) -> bool {
        matches!(self.planned.at(real), Some(PlannedEntry::Real(source)) if files::has_other_names(&source))
    }

    /// The skill file at `real`, which the caller has seen to be a regular file.
    pub fn document(&self, real: &Path) -> Reading {
        match self.planned.at(real) {
            Some(PlannedEntry::File(bytes)) => Ok(Arc::new(Document::new(&bytes, bytes.len() as u64))),
            Some(PlannedEntry::Real(source)) => self.cache.documents.get(&source, || {
                let (bytes, size) =
                    files::read_start(&source, document::READ_LIMIT).map_err(|error| Phrase::of_io(&error))?;
                Ok(Arc::new(Document::new(&bytes, size)))
            }),
            _ => Err(msg!("it is not a file")),
        }
    }

    /// Pretends that `node`, or nothing, is at the located path `at`.
    pub fn pretend(&mut self, at: &Path, node: Option<PlannedEntry>) {
        self.roots = None;
        Arc::make_mut(&mut self.planned).put(at, node);
    }

    pub fn pretend_moved(&mut self, from: &Path, to: &Path) {
        self.roots = None;
        Arc::make_mut(&mut self.planned).rename(from, to);
    }
}

fn entry_named<'a>(entries: &'a [FolderEntry], name: &OsStr) -> Option<&'a FolderEntry> {
    let index = entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name));
    Some(&entries[index.ok()?])
}

fn read_folder(path: &Path) -> Entries {
    let mut entries = files::entries(path).map_err(|error| Phrase::of_io(&error))?;
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries.into())
}
