//! What we remember of an install: its source, its commit and the files as they came. The store of
//! versions has their texts.
//!
//! Records are written by the same plans as the skills, so undo takes them back too.

use super::source::Source;
use super::tree::{self, Item, Tree};
use crate::base::error::Result;
use crate::base::hash::hash;

use crate::disk::Disk;
use crate::edit::{Journal, Moves, Planner};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::store::contents::Contents;
use crate::store::listing::{FileState, Listing, PIECE_BYTES, Shape};
use crate::store::{Record, Relocation, StoredPath, records};

use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstallRecord {
    /// The real folder of the installed skill.
    pub folder: StoredPath,
    pub source: Source,
    pub subpath: String,
    /// Its name in the source.
    pub name: String,
    pub commit: Option<String>,
    pub files: Listing,
    /// The `skills` installer's hash of this version, if it was restored by that. The installed files may have another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked_hash: Option<String>,
    /// The last few states that the source had before and after the user added the skill to it, the latest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handed_over: Vec<Listing>,
}

/// With each text that could be merged, for the store to keep.
pub fn originals(tree: &Tree) -> Listing {
    let original = |item: &Item| {
        let text = str::from_utf8(item.bytes()).ok();
        FileState {
            text: text
                .filter(|text| item.target().is_none() && text.len() <= PIECE_BYTES)
                .map(Into::into),
            ..item.state()
        }
    };
    tree.iter().map(|(path, item)| (path.clone(), original(item))).collect()
}

/// Stands for a skill's files on every system: line ends and run bits do not count, and a link counts as its copy.
pub fn digest(files: &Listing) -> String {
    let mut listing = String::new();
    for (path, file) in tree::without_links(files, FileState::target) {
        if file.shape == Shape::EmptyFolder {
            continue;
        }
        listing += &format!("{} {}\0", file.plain_hash(), path.nfc());
    }
    format!("sha256:{}", hash(listing.as_bytes()))
}

pub fn digest_of(tree: &Tree) -> String {
    digest(&tree.iter().map(|(path, item)| (path.clone(), item.state())).collect())
}

/// With the text of each file that `is_needed` picks. Where the store has lost one, the change that wrote it may have it.
pub fn with_texts(env: &Environment, files: &Listing, is_needed: impl Fn(&str, &FileState) -> bool) -> Listing {
    let mut files = files.clone();
    for (name, file) in &mut files {
        if file.text.is_none() && file.shape.is_file() && is_needed(name, file) {
            let stored = Contents::if_any(env, |store| store.piece(&file.hash)).unwrap_or_default();
            let bytes = stored.or_else(|| Journal::of(env).any_copy_of(&file.hash));
            let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
            file.text = text.filter(|text| text.len() <= PIECE_BYTES).map(Into::into);
        }
    }
    files
}

impl InstallRecord {
    /// `None` if the file was no text, or is lost.
    pub fn original_text(&self, env: &Environment, file: &str) -> Option<String> {
        let mut files = with_texts(env, &self.files, |name, _| name == file);
        Some(files.remove(file)?.text?.to_string())
    }
}

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("installs")
}

impl Record for InstallRecord {
    const VERSION: i64 = 3;

    fn originals(&self) -> Vec<&Listing> {
        [&self.files].into_iter().chain(&self.handed_over).collect()
    }

    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.folder);
        match &mut self.source {
            Source::Local { path } => *path = relocation.path(path),
            // A repository on this machine has a path for its address.
            Source::Git { url, .. } if Path::new(url).is_absolute() => {
                *url = relocation.path(url.as_ref()).to_string_lossy().into()
            }
            _ => {}
        }
    }
}

/// Each record with the file that it is in, or why it cannot be read.
pub fn each(env: &Environment) -> Vec<Result<(PathBuf, InstallRecord)>> {
    let disk = Disk::default();
    let mut all = records::each::<InstallRecord>(env, &folder(env));
    // The skill, or a folder above it, may have moved since and left a link in its place.
    for (_, record) in all.iter_mut().flatten() {
        record.folder = StoredPath::from(&disk.resolve_parents(&record.folder));
    }
    let mut taken = HashSet::<PathBuf>::from_iter(all.iter().flatten().map(|(_, record)| record.folder.to_path_buf()));
    for (_, record) in all.iter_mut().flatten() {
        if disk.link_target(&record.folder).is_some()
            && let (real, Some(Kind::Folder)) = disk.resolve(&record.folder)
            && super::whereabouts::could_be_recorded(env, &real, record)
            && taken.insert(real.clone())
        {
            record.folder = StoredPath::from(&real);
        }
    }
    all
}

pub fn all(env: &Environment) -> Result<Vec<(PathBuf, InstallRecord)>> {
    each(env).into_iter().collect()
}

/// By real folder.
pub fn by_folder(env: &Environment) -> Result<HashMap<PathBuf, InstallRecord>> {
    let records = all(env)?.into_iter();
    Ok(records
        .map(|(_, record)| (record.folder.to_path_buf(), record))
        .collect())
}

/// What one plan does to the records: they follow their skills through its moves, and it may set some.
#[derive(Default)]
pub struct RecordChanges {
    /// Each with the number of steps that the plan had when it was set.
    set: Vec<(usize, InstallRecord)>,
    /// The real folders of copies that give way, with the one that takes over their record if it has none.
    heirs: HashMap<PathBuf, PathBuf>,
}

impl RecordChanges {
    /// For the skill that is in `record.folder` at this point of the plan.
    pub fn set(&mut self, plan: &Planner, record: InstallRecord) {
        self.set.push((plan.steps().len(), record));
    }

    pub fn hand_over(&mut self, from: &Path, to: &Path) {
        self.heirs.insert(from.to_owned(), to.to_owned());
    }

    /// The records as the plan so far would leave them, by real folder.
    pub fn outcome(&self, plan: &Planner) -> Result<HashMap<PathBuf, InstallRecord>> {
        let moves = Moves::of(plan.steps());
        let stored = all(plan.env)?.into_iter().map(|(_, record)| (0, record));
        let mut outcome = HashMap::new();
        for (step, record) in stored.chain(self.set.iter().cloned()) {
            outcome.insert(moves.destination_from(step, &record.folder), record);
        }
        Ok(outcome)
    }

    /// The real folders whose records the plan sets.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.set.iter().map(|(_, record)| &*record.folder)
    }

    /// Plans the writes, once all other steps are planned.
    pub fn plan(self, plan: &mut Planner) -> Result<()> {
        let moves = Moves::of(plan.steps());
        if moves.is_empty() && self.set.is_empty() {
            return Ok(());
        }
        let stored = all(plan.env)?;
        let mut wanted = HashMap::new();
        for (step, record) in self.set {
            wanted.insert(moves.destination_from(step, &record.folder), record);
        }
        let mut known: HashSet<_> = stored.iter().map(|(_, record)| record.folder.to_path_buf()).collect();
        // A record that outlived its skill must not pass to one that moves into its place.
        let arrivals: HashSet<_> = known
            .iter()
            .map(|folder| (folder, moves.destination(folder)))
            .filter(|(old, new)| *old != new)
            .map(|(_, new)| new)
            .collect();
        for (file, record) in stored {
            let now = match self.heirs.get(&*record.folder) {
                Some(heir) if known.insert(heir.clone()) => heir.clone(),
                _ => moves.destination(&record.folder),
            };
            match wanted.remove(&now) {
                Some(new) => write(plan, &file, new, &now)?,
                None if now != *record.folder => write(plan, &file, record, &now)?,
                None if arrivals.contains(&now) => plan.delete_file(&file)?,
                None => {}
            }
        }
        for (now, record) in wanted {
            let file = records::new_file(&folder(plan.env), &now, |file| plan.disk.exists(file));
            write(plan, &file, record, &now)?;
        }
        Ok(())
    }
}

fn write(plan: &mut Planner, file: &Path, record: InstallRecord, folder: &Path) -> Result<()> {
    let folder = StoredPath::from(&folder);
    plan.save(file, &InstallRecord { folder, ..record })
}
