//! Looks at one skill's place, and stores what the store lacks of it. Memory holds one piece for each thread, and one
//! batch of packed pieces.

use super::history::{self, History, Place, Signs, Tracked};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::mutex::locked;
use crate::base::{paths, pattern};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::files::{self, Kind};
use crate::store::StoredPath;
use crate::store::contents::{Contents, Packed};
use crate::store::listing::{self, Listing, OWN_FILE, Opened, PIECE_BYTES, Shape, Unopened};
use foldhash::{HashMap, HashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const BATCH_BYTES: usize = 4 << 20;
/// A `SKILL.md` shorter than this, as from a template, can equal another's by chance.
const DISTINCTIVE_BYTES: usize = 200;

pub enum Look {
    Unchanged,
    Read(Captured),
    Absent,
    Unknown(Phrase),
}

pub struct Captured {
    pub listing: String,
    pub nameless: String,

    /// Without the head.
    pub signs: Signs,
}

pub struct Capture<'a> {
    env: &'a Environment,
    disk: &'a Disk,
    store: Mutex<&'a mut Contents>,
    /// Nothing needs to be looked up in it.
    was_empty: bool,
    batch: Mutex<Batch>,
    home_mount: PathBuf,
    /// By the folder that holds a skill.
    mounts: Mutex<HashMap<PathBuf, Option<StoredPath>>>,
}

#[derive(Default)]
struct Batch {
    pieces: Vec<Packed>,
    bytes: usize,
    /// What the store can still take.
    room: u64,
    met: HashSet<Box<str>>,
    failure: Option<Error>,
}

impl<'a> Capture<'a> {
    pub fn new(env: &'a Environment, disk: &'a Disk, store: &'a mut Contents, limit: u64) -> Result<Self> {
        Ok(Self {
            env,
            disk,
            was_empty: store.is_empty()?,
            batch: Mutex::new(Batch {
                room: limit.saturating_sub(store.size()?),
                ..Batch::default()
            }),
            store: Mutex::new(store),
            home_mount: files::mount_point(&env.real_home).to_owned(),
            mounts: Mutex::default(),
        })
    }

    /// `path` must have no link above it. `known` is what lay there last.
    pub fn look(&self, path: &Path, place: &Place, known: Option<&Tracked>) -> Look {
        let unknown = |cause| {
            Look::Unknown(msg!(
                "Cannot read {path}: {cause}.",
                path = self.env.show_from_home(path),
                cause
            ))
        };
        let metadata = match files::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if files::is_absence(&error) => return Look::Absent,
            Err(error) => return unknown(Phrase::of_io(&error)),
        };
        let kind = if place.is_lone_file { Kind::File } else { Kind::Folder };
        if Kind::from(metadata.file_type()) != kind {
            return Look::Absent;
        }
        if kind == Kind::Folder {
            match self.disk.list(path) {
                Ok(entries) if entries.iter().any(|entry| paths::is_skill_md(entry.name.as_ref())) => {}
                Ok(_) => return Look::Absent,
                Err(cause) => return unknown(cause),
            }
        }
        let unopened = Unopened::at(self.disk, path, kind);
        let mut stamp = (unopened.stamp()).map(|stamp| format!("{stamp} {:o}", files::mode(&metadata).unwrap_or(0)));
        if stamp.is_some() && known.is_some_and(|known| known.signs.stamp == stamp && !known.state.is_gone) {
            return Look::Unchanged;
        }
        let written = unopened.last_written();
        let left_out = unopened.left_out.clone();
        let mut is_whole = true;
        let Opened { mut listing, refused } = unopened.open(self.disk, |hash, bytes| {
            is_whole &= place.owner.is_some() || self.keep(hash, bytes, false);
        });
        if !is_whole || !refused.is_empty() {
            stamp = None;
        }
        if let Some(known) = known.filter(|_| !refused.is_empty()) {
            self.fill_in(&mut listing, &refused, known);
        }
        let json = history::to_json(&listing);
        let listing_hash = hash(json.as_bytes());
        self.keep(&listing_hash, json.as_bytes(), true);
        let own = if place.is_lone_file {
            path.to_owned()
        } else {
            path.join(OWN_FILE)
        };
        let text = match listing.get_mut(OWN_FILE).filter(|file| file.shape == Shape::File) {
            Some(file) => self
                .disk
                .read_in_real(&own, PIECE_BYTES as u64)
                .map_or(Vec::new(), |text| {
                    file.plain = None;
                    file.hash = hash(
                        pattern!(r"(?m)^name:.*")
                            .replace(&String::from_utf8_lossy(&text), "")
                            .as_bytes(),
                    );
                    text
                }),
            None => Vec::new(),
        };
        Look::Read(Captured {
            listing: listing_hash,
            nameless: hash(history::to_json(&listing).as_bytes())[..24].to_owned(),
            signs: Signs {
                stamp,
                birthmark: files::birthmark(path, &metadata),
                written,
                is_distinctive: text.len() >= DISTINCTIVE_BYTES,
                head: None,
                mount: self.mount_of(paths::parent(path)),
                closed_folders: closed_folders(path, &listing),
                left_out,
            },
        })
    }

    fn last_listing(&self, known: &Tracked) -> Listing {
        let listing = History::new(self.env, &mut locked(&self.store)).listing_of(&known.state);
        listing.unwrap_or_else(|error| self.fail(error)).unwrap_or_default()
    }

    /// What cannot be read is unknown, so it counts as it last was.
    fn fill_in(&self, listing: &mut Listing, refused: &[String], known: &Tracked) {
        let earlier = self.last_listing(known);
        for name in refused {
            let files = Vec::from_iter(earlier.iter().filter(|(file, _)| listing::is_within(file, name)));
            if !files.is_empty() {
                listing.remove(name);
                listing.extend(files.into_iter().map(|(file, state)| (file.clone(), state.clone())));
            }
        }
    }

    fn mount_of(&self, folder: &Path) -> Option<StoredPath> {
        let find = || {
            Some(files::mount_point(folder))
                .filter(|mount| *mount != self.home_mount)
                .map(|mount| StoredPath::from(&mount))
        };
        locked(&self.mounts)
            .entry(folder.to_owned())
            .or_insert_with(find)
            .clone()
    }

    /// Returns false if there is no room for it. What `is_needed` always has room.
    fn keep(&self, hash: &str, bytes: &[u8], is_needed: bool) -> bool {
        // Reading it back finds a damaged copy while the file is at hand.
        let is_stored = || locked(&self.store).piece(hash).map(|piece| piece.is_some());
        if !self.was_empty && is_stored().unwrap_or_else(|error| self.fail(error)) {
            return true;
        }
        {
            let mut batch = locked(&self.batch);
            if batch.met.contains(hash) {
                return true;
            } else if batch.failure.is_some() || (batch.room < bytes.len() as u64 && !is_needed) {
                return false;
            }
            batch.met.insert(hash.into());
        }
        let piece = Packed::new(hash, bytes);
        let mut batch = locked(&self.batch);
        batch.room = batch.room.saturating_sub(piece.deflated.len() as u64);
        batch.bytes += piece.deflated.len();
        batch.pieces.push(piece);
        if batch.bytes >= BATCH_BYTES {
            drop(batch);
            self.flush();
        }
        true
    }

    fn flush(&self) {
        let store = locked(&self.store);
        let pieces = {
            let mut batch = locked(&self.batch);
            batch.bytes = 0;
            std::mem::take(&mut batch.pieces)
        };
        if !pieces.is_empty() {
            let written = store.writing(|| pieces.iter().try_for_each(|piece| store.put(piece)));
            written.unwrap_or_else(|error| self.fail(error));
        }
    }

    fn fail<T: Default>(&self, error: Error) -> T {
        locked(&self.batch).failure.get_or_insert(error);
        T::default()
    }

    /// Once this succeeds, the store has all that the looks have named.
    pub fn finish(self) -> Result<()> {
        self.flush();
        locked(&self.batch).failure.take().map_or(Ok(()), Err)
    }
}

fn closed_folders(skill: &Path, files: &Listing) -> BTreeMap<String, u32> {
    let above_files = files
        .keys()
        .flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
    let empty = files.iter().filter(|(_, file)| file.shape == Shape::EmptyFolder);
    let names = above_files
        .chain(empty.map(|(name, _)| &**name))
        .chain([listing::THE_REST]);
    let closed = |name: &str| {
        let folder = files::metadata(&skill.join(name))
            .ok()
            .filter(files::Metadata::is_dir)?;
        Some((name.to_owned(), files::mode(&folder).filter(|mode| mode & 0o001 == 0)?))
    };
    BTreeSet::from_iter(names).into_iter().filter_map(closed).collect()
}

/// Why a skill that is not at its place may still be there.
pub fn doubt(env: &Environment, disk: &Disk, skill: &Tracked) -> Option<Phrase> {
    let Place { root, project, .. } = &skill.place;
    let is_unplugged = |mount: &&StoredPath| !files::is_folder(mount) || files::mount_point(mount) != &***mount;
    if let Some(mount) = skill.signs.mount.as_ref().filter(is_unplugged) {
        return Some(msg!(
            "The disk at {path} is not connected.",
            path = env.show_from_home(mount)
        ));
    }
    let has_left = |project: &&StoredPath| skill.path().starts_with(&***project) && !disk.exists(project);
    if let Some(project) = project.as_ref().filter(has_left) {
        return Some(msg!(
            "The project {path} is not there. If it has moved, open it in its new place.",
            path = env.show_from_home(project)
        ));
    }
    let is_the_skill = disk.real(root) == skill.path();
    let is_in_the_way = disk.kind(root).is_some() && !is_the_skill && disk.list(&disk.real(root)).is_err();
    is_in_the_way.then(|| msg!("The folder {path} cannot be read.", path = env.show_from_home(root)))
}
