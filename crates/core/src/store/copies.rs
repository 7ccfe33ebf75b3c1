//! The records of kept copies. Such a copy stands where a link would, for a tool that is not known to follow links.
//!
//! Each has two records. The wish is a step of the change that asked for it, so undo takes it back. The list of what we
//! wrote changes with every refresh, which is in no history. Both are found by the copy's place, so a scan reads only
//! those of the root at hand.

use super::listing::{self, FileState, Listing, OWN_FILE, Shape};
use super::records::{self, Record};
use super::{Relocation, StoredPath};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::files::Kind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptCopy {
    /// Its located folder.
    pub at: StoredPath,
    /// The real folder of the original, or its file if it has none.
    pub of: StoredPath,
}

/// What we last wrote into a copy.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WrittenCopy {
    pub at: StoredPath,
    /// The hash of each file, by its name in the copy.
    pub files: BTreeMap<String, String>,
    /// The digest of the original at that time.
    pub original: String,
    /// The folder was the user's own before it was kept, so it stays when the wish is taken back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_there: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// We have not made it yet, or have taken it away.
    Unmade,
    /// Someone else has taken it away.
    Removed,
    Current,
    /// The original has changed since.
    Behind,
    /// It holds something that is neither ours nor the original's. It is then a skill of its own, and never touched.
    Edited,
    /// The original is gone, so it is a skill of its own too.
    Orphaned,
}

impl Standing {
    /// Whether it is one more way to the original, as a link would be.
    pub fn follows(self) -> bool {
        matches!(self, Standing::Current | Standing::Behind)
    }
}

impl Record for KeptCopy {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.at);
        relocation.stored(&mut self.of);
    }
}

impl Record for WrittenCopy {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.at);
    }
}

fn folder(env: &Environment, kind: &str) -> PathBuf {
    env.data_folder().join("copies").join(kind)
}

/// Spelt from the home, so that the records are still found when that has moved.
fn folder_for_root(env: &Environment, kind: &str, root: &Path) -> PathBuf {
    let spelt = root.strip_prefix(&env.real_home).unwrap_or(root);
    folder(env, kind).join(&hash(spelt.as_os_str().as_encoded_bytes())[..16])
}

fn file(env: &Environment, kind: &str, at: &Path) -> PathBuf {
    let name = &hash(at.file_name().unwrap_or_default().as_encoded_bytes())[..16];
    folder_for_root(env, kind, paths::parent(at))
        .join(name)
        .with_extension("json")
}

fn all_in<T: Record>(disk: &Disk, env: &Environment, folder: &Path) -> Result<Vec<T>> {
    Ok(Vec::from_iter(
        records::all_on(disk, env, folder)?
            .into_iter()
            .map(|(_, record)| record),
    ))
}

/// The original's files. Its `SKILL.md` counts by its contents, also where it is a link.
pub fn original_listing(disk: &Disk, of: &Path) -> Listing {
    let mut files = listing::read(disk, of);
    if let Some(own) = files.get_mut(OWN_FILE).filter(|own| own.target().is_some()) {
        *own = FileState::of_bytes(&disk.read(&of.join(OWN_FILE)).unwrap_or_default());
    }
    files.retain(|_, file| file.shape != Shape::EmptyFolder);
    files
}

pub fn digest(files: &Listing) -> String {
    hash(String::from_iter(files.iter().map(|(name, file)| format!("{name:?} {}\n", file.hash))).as_bytes())
}

impl WrittenCopy {
    /// Whether these are the very files that we wrote.
    pub fn matches(&self, files: &Listing) -> bool {
        files.iter().map(|(name, file)| (name, &file.hash)).eq(&self.files)
    }

    pub fn file(env: &Environment, at: &Path) -> PathBuf {
        file(env, "written", at)
    }

    pub fn at(disk: &Disk, env: &Environment, at: &Path) -> Result<Option<Self>> {
        records::load_on(disk, env, &Self::file(env, at))
    }

    pub fn all(disk: &Disk, env: &Environment) -> Result<Vec<Self>> {
        all_in(disk, env, &folder(env, "written"))
    }
}

impl KeptCopy {
    pub fn file(env: &Environment, at: &Path) -> PathBuf {
        file(env, "wanted", at)
    }

    /// Whether a step on this path makes, changes or ends a wish.
    pub fn is_a_wish(disk: &Disk, env: &Environment, path: &Path) -> bool {
        path.extension().is_some()
            && path
                .parent()
                .and_then(Path::parent)
                .is_some_and(|above| above.ends_with("wanted") && above == disk.real(&folder(env, "wanted")))
    }

    pub fn are_any(disk: &Disk, env: &Environment) -> bool {
        disk.is_folder(paths::parent(&folder(env, "wanted")))
    }

    pub fn all(disk: &Disk, env: &Environment) -> Result<Vec<Self>> {
        all_in(disk, env, &folder(env, "wanted"))
    }

    pub fn are_any_in(disk: &Disk, env: &Environment, root: &Path) -> bool {
        Self::are_any(disk, env) && disk.is_folder(&folder_for_root(env, "wanted", &disk.real(root)))
    }

    /// The wish for a copy at this folder. One that cannot be read leaves an ordinary skill there.
    pub fn at(disk: &Disk, env: &Environment, folder: &Path) -> Option<Self> {
        let file = Self::are_any(disk, env).then(|| Self::file(env, &disk.resolve_parents(folder)))?;
        records::load_on(disk, env, &file).ok()?
    }

    /// The same, only while the copy follows its original.
    pub fn following(disk: &Disk, env: &Environment, folder: &Path) -> Option<Self> {
        Self::at(disk, env, folder).filter(|copy| copy.standing(disk, env).follows())
    }

    /// The real file that agents read in the original, if it is there.
    pub fn original_file(&self, disk: &Disk) -> Option<PathBuf> {
        let files = [self.of.join(OWN_FILE), self.of.to_path_buf()].map(|file| disk.real(&file));
        let is_another = |file: &PathBuf| disk.is_file(file) && !file.starts_with(&*self.at);
        files.into_iter().find(is_another)
    }

    pub fn standing(&self, disk: &Disk, env: &Environment) -> Standing {
        let written = WrittenCopy::at(disk, env, &self.at).ok().flatten();
        let mut files = match disk.kind(&self.at) {
            None => Listing::new(),
            Some(Kind::Folder) => listing::read(disk, &self.at),
            Some(_) => return Standing::Removed,
        };
        files.retain(|_, file| file.shape != Shape::EmptyFolder);
        if files.is_empty() {
            return written.map_or(Standing::Unmade, |_| Standing::Removed);
        } else if self.original_file(disk).is_none() {
            return Standing::Orphaned;
        }
        let original = original_listing(disk, &disk.real(&self.of));
        let is_known = |(name, file): (&String, &FileState)| {
            written
                .as_ref()
                .is_some_and(|written| written.files.get(name) == Some(&file.hash))
                || original.get(name).is_some_and(|other| other.hash == file.hash)
        };
        let is_as_written = |written: &WrittenCopy| written.original == digest(&original) && written.matches(&files);
        if !files.iter().all(is_known) {
            Standing::Edited
        } else if written.as_ref().is_some_and(is_as_written) {
            Standing::Current
        } else {
            Standing::Behind
        }
    }
}

/// What is really at a skill's folder: for a link its target, and for a kept copy its original.
pub fn leads_to(disk: &Disk, env: &Environment, folder: &Path) -> PathBuf {
    let copy = KeptCopy::following(disk, env, folder);
    disk.real(copy.as_ref().map_or(folder, |copy| &copy.of))
}
