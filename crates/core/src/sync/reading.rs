//! Hashes a skill's files, here or in the place, without holding any of them. A folder in which nothing has been
//! written since it was last read is not opened again.

use super::state::{self, FileKey, Files};
use super::there::There;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::limits::TREE_FILES;
use crate::base::mutex::locked;
use crate::base::paths;
use crate::disk::private::{PrivacyRule, Private};
use crate::disk::{Clutter, Disk};
use crate::edit::Blob;
use crate::os::environment::Environment;
use crate::os::files::{self, Kind};
use crate::sources::pinned::Manifest;
use crate::sources::tree::{self, OWN_FILE};
use crate::store::listing::{FileState, PIECE_BYTES, Unopened};
use crate::store::{Record, Relocation, records};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Default)]
pub struct Reading {
    /// The real folder, or the real file of a skill that has none.
    pub top: PathBuf,
    pub files: Files,
    /// What stays on this machine.
    pub private: Vec<Private>,
    /// The real files that are not simply at their path below the top.
    elsewhere: BTreeMap<String, PathBuf>,
    /// The paths of the folders in it, if it was walked.
    folders: Vec<String>,
}

/// By a folder's stamp, what it held.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps {
    folders: BTreeMap<String, Stamped>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stamped {
    /// The `fingerprint` of its files.
    files: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    private: Vec<Private>,
}

impl Record for Stamps {
    const VERSION: i64 = 1;
    const HAS_PATHS: bool = false;

    fn relocate(&mut self, _: &Relocation) {}
}

pub struct Reader<'a> {
    disk: &'a Disk,
    earlier: Stamps,
    stamps: Mutex<Stamps>,
}

/// What a comparison has learnt that would spare the next one work.
#[derive(Default)]
pub struct NewStamps(Option<Stamps>);

fn stamps_file(env: &Environment) -> PathBuf {
    env.data_folder().join("sync-stamps.json")
}

fn fingerprint(files: &Files, with_modes: bool) -> String {
    let mut lines = String::new();
    for (path, key) in files {
        let mode = if with_modes && key.executable { "x" } else { "" };
        lines.extend([path, "\0", &key.hash, mode, "\0"]);
    }
    hash(lines.as_bytes())[..24].to_owned()
}

/// A stranger's place could link to any of the user's folders.
fn is_in_the_place(disk: &Disk, folder: &Path) -> Result<bool> {
    match [paths::parent(folder), folder].map(|path| disk.kind(path)) {
        [Some(Kind::Folder), Some(Kind::Folder)] => Ok(true),
        [None | Some(Kind::Folder), None] => Ok(false),
        _ => Err(Error::Refused(msg!(
            "{path} is in the way: it is not a folder.",
            path = folder.display()
        ))),
    }
}

/// As a `FileKey` has it.
pub fn hash_of(contents: &Blob) -> Result<String> {
    let is_small = match contents {
        Blob::Bytes(_) => true,
        Blob::File(real) => files::metadata(real).map_err(Error::reading(real))?.len() <= PIECE_BYTES as u64,
    };
    if is_small {
        Ok(FileState::of_bytes(&contents.bytes()?).plain_hash())
    } else {
        contents.hash()
    }
}

pub fn key_of(real: &Path) -> Result<FileKey> {
    let metadata = files::metadata(real).map_err(Error::reading(real))?;
    Ok(FileKey {
        hash: hash_of(&Blob::File(real.to_owned()))?,
        executable: tree::Mode::of(files::mode(&metadata)).executable,
        private: false,
    })
}

impl Reading {
    /// A skill's folder in the place, which may not be there.
    pub fn of_the_place(disk: &Disk, folder: &Path) -> Result<Self> {
        if is_in_the_place(disk, folder)? {
            return Self::walked(disk, folder, None);
        }
        let top = folder.to_owned();
        Ok(Self { top, ..Self::default() })
    }

    /// The real file at one of its paths.
    pub fn file(&self, path: &str) -> PathBuf {
        let usual = || paths::native(&self.top.join(path));
        self.elsewhere.get(path).cloned().unwrap_or_else(usual)
    }

    /// The real file that agents read.
    pub fn own_file(&self) -> PathBuf {
        self.file(state::own_path(&self.files))
    }

    /// A real file with these contents. The one at `path` is tried first.
    pub fn find(&self, path: &str, hash: &str) -> Option<PathBuf> {
        let mut files = self.files.get_key_value(path).into_iter().chain(&self.files);
        files.find(|(_, key)| key.hash == hash).map(|(path, _)| self.file(path))
    }

    /// Counts what is at these paths as private too.
    pub fn keep_private(&mut self, names: &BTreeSet<String>) {
        for name in names {
            let count = self.files.len();
            self.files
                .retain(|path, _| !tree::is_within(path, name.trim_end_matches('/')));
            let (name, is_cache) = (name.clone(), false);
            self.private
                .extend((self.files.len() < count).then_some(Private { name, is_cache }));
        }
    }

    pub fn is_private(&self, path: &str) -> bool {
        (self.private.iter()).any(|file| tree::is_within(path, file.name.trim_end_matches('/')))
    }

    /// The paths that links lead out of the skill, each with its real file. The folder of a linked `SKILL.md` is the
    /// skill's own if it bears its name.
    pub fn leading_out(&self) -> impl Iterator<Item = (&String, &PathBuf)> {
        let own = paths::parent(&self.own_file()).to_owned();
        let is_in_own = move |real: &Path| own.file_name() == self.top.file_name() && real.starts_with(&own);
        let is_outside = move |(path, real): &(&String, &PathBuf)| {
            *path != state::own_path(&self.files) && !real.starts_with(&self.top) && !is_in_own(real)
        };
        self.elsewhere.iter().filter(is_outside)
    }

    /// Reads the private files as well, apart from caches.
    pub fn including_private(&self, disk: &Disk) -> Result<Self> {
        let mut all = Self::walked(disk, &self.top, Some(true))?;
        for (path, key) in all.files.iter_mut().filter(|(path, _)| self.is_private(path)) {
            let metadata = files::metadata(&self.top.join(path)).ok();
            key.private = (metadata.as_ref().and_then(files::mode)).is_some_and(files::is_for_its_owner);
        }
        Ok(all)
    }

    /// `with_private` is `None` in the place, where nothing is private and no link is followed.
    fn walked(disk: &Disk, top: &Path, with_private: Option<bool>) -> Result<Self> {
        let mut reading = Self {
            top: top.to_owned(),
            ..Self::default()
        };
        let mut rule = with_private.map(|_| PrivacyRule::new(disk, top));
        // Each real folder to read, with its path in the skill and the folders that links have led through.
        let mut waiting = vec![(top.to_owned(), PathBuf::new(), Vec::new())];
        while let Some((folder, prefix, mut above)) = waiting.pop() {
            above.push(folder.clone());
            let mut walk = disk.walk(&folder, &[Clutter::Litter, Clutter::Git]);
            while let Some(walked) = walk.next() {
                let walked = walked?;
                let name = prefix.join(paths::relative(&walked.path, &folder));
                let private = rule.as_mut().and_then(|rule| rule.judge(&name));
                if let Some(private) = private.filter(|private| private.is_cache || with_private == Some(false)) {
                    walk.skip_folder();
                    reading.private.push(private);
                    continue;
                }
                let is_followed = walked.kind == Kind::Link && rule.is_some();
                let (real, kind) = if is_followed {
                    disk.resolve(&walked.path)
                } else {
                    (walked.path.clone(), Some(walked.kind))
                };
                let is_loop = || walked.path.starts_with(&real) || above.iter().any(|known| known.starts_with(&real));
                match kind {
                    Some(Kind::File) if !crate::os::write::is_staged(&real) => reading.add(&name, real)?,
                    Some(Kind::Folder) if is_followed && !is_loop() => waiting.push((real, name, above.clone())),
                    Some(Kind::Folder) if !is_followed => reading.folders.push(paths::slashed(&name).nfc().collect()),
                    _ if is_followed => {
                        return Err(Error::Refused(msg!(
                            "{name} in {path} is a link to nothing, or to a folder above it.",
                            name = paths::slashed(&name),
                            path = paths::file_name(top)
                        )));
                    }
                    _ => {}
                }
            }
        }
        Ok(reading)
    }

    fn add(&mut self, name: &Path, real: PathBuf) -> Result<()> {
        let path = String::from_iter(paths::slashed(name).nfc());
        if name.to_str().is_none() {
            return Err(Error::Refused(tree::misnamed(&paths::text(&real))));
        } else if !Manifest::allows_path(&path) {
            return Err(Error::Refused(msg!(
                "{path} has a name that not every system allows. Rename it first.",
                path
            )));
        }
        if self.files.len() >= TREE_FILES {
            let path = self.top.display();
            return Err(Error::Refused(msg!("{path} holds more than 20,000 files.", path)));
        }
        self.files.insert(path.clone(), key_of(&real)?);
        if real != self.file(&path) {
            self.elsewhere.insert(path, real);
        }
        Ok(())
    }
}

impl Stamps {
    /// They only save time, so a file that cannot be read counts as empty.
    pub fn load(env: &Environment) -> Self {
        records::load(env, &stamps_file(env)).ok().flatten().unwrap_or_default()
    }
}

/// The lists of files that a folder is likely to hold, by fingerprint.
pub struct Likely<'a>(HashMap<String, &'a Files>);

impl<'a> Likely<'a> {
    pub fn of(lists: impl Iterator<Item = &'a Files>) -> Self {
        Self(lists.map(|files| (fingerprint(files, true), files)).collect())
    }
}

impl<'a> Reader<'a> {
    pub fn new(disk: &'a Disk, earlier: Stamps) -> Self {
        Self {
            disk,
            earlier,
            stamps: Mutex::default(),
        }
    }

    /// A skill on this machine, by its real folder or file.
    pub fn here(&self, top: &Path, is_single_file: bool, likely: &Likely) -> Result<Reading> {
        if is_single_file {
            let mut reading = Reading {
                top: top.to_owned(),
                ..Reading::default()
            };
            return reading.add(OWN_FILE.as_ref(), top.to_owned()).map(|()| reading);
        }
        let stamp = Unopened::at(self.disk, top, Kind::Folder).stamp();
        self.read(top, stamp, Some(false), |stamped| likely.0.get(stamped).copied())
    }

    /// By id, the folders that the place should have. Their run bits say nothing.
    pub fn there<'t>(&self, there: &'t There) -> HashMap<&'t str, std::result::Result<Reading, Phrase>> {
        let store = there.store();
        let has_a_store = self.disk.kind(&store) == Some(Kind::Folder);
        let read = |top: &Path, listed: &Files| {
            // A file that is added changes the stamp of the folder that it is in.
            let stamp = Unopened::only(self.disk, top, listed.keys())
                .stamp()
                .filter(|_| has_a_store && !listed.is_empty());
            self.read(top, stamp, None, |stamped| {
                (stamped == fingerprint(listed, false)).then_some(listed)
            })
        };
        let stored = there.labels.par_iter().filter_map(|(id, label)| {
            let pin = there.pin(id).filter(|pin| pin.stored)?;
            Some((
                &**id,
                read(&store.join(label), &pin.files).map_err(|error| error.phrase()),
            ))
        });
        stored.collect()
    }

    fn read<'f>(
        &self,
        top: &Path,
        stamp: Option<String>,
        with_private: Option<bool>,
        known: impl Fn(&str) -> Option<&'f Files>,
    ) -> Result<Reading> {
        let side = if with_private.is_some() { "here" } else { "there" };
        let stamp = stamp.map(|stamp| format!("{side} {stamp}"));
        let stamped = stamp.as_ref().and_then(|stamp| self.earlier.folders.get(stamp));
        let (reading, stamped) = match stamped.and_then(|stamped| Some((stamped, known(&stamped.files)?))) {
            Some((stamped, files)) => {
                let reading = Reading {
                    top: top.to_owned(),
                    files: files.clone(),
                    private: stamped.private.clone(),
                    ..Reading::default()
                };
                (reading, stamped.clone())
            }
            None => {
                let reading = match with_private {
                    Some(_) => Reading::walked(self.disk, top, with_private)?,
                    None => Reading::of_the_place(self.disk, top)?,
                };
                let files = fingerprint(&reading.files, with_private.is_some());
                let private = reading.private.clone();
                (reading, Stamped { files, private })
            }
        };
        // No stamp covers what links lead to, and the place's does not cover an empty folder.
        let is_covered =
            |folder: &String| with_private.is_some() || tree::below(&reading.files, folder).next().is_some();
        if let Some(stamp) = stamp.filter(|_| reading.elsewhere.is_empty() && reading.folders.iter().all(is_covered)) {
            locked(&self.stamps).folders.insert(stamp, stamped);
        }
        Ok(reading)
    }

    pub fn finish(self) -> NewStamps {
        let stamps = std::mem::take(&mut *locked(&self.stamps));
        NewStamps((stamps != self.earlier).then_some(stamps))
    }
}

impl NewStamps {
    pub fn save(&self, env: &Environment) -> Result<()> {
        (self.0.iter()).try_for_each(|stamps| records::save_under_lock(env, &stamps_file(env), stamps))
    }
}
