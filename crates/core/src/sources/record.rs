//! What we remember of an install: its source, its commit and the files as they came.
//!
//! Records are written by the same plans as the skills, so undo takes them back too.

use super::source::Source;
use super::tree::{Item, Tree};
use crate::base::error::Result;
use crate::base::stamp::stamp;
use crate::edit::{Moves, Planner};
use crate::os::place::Place;
use crate::store::{Rebase, Record};
use crate::store::{Stored, records};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::path::PathBuf;

/// Only text up to this size can be merged, so only that is kept whole.
const KEPT_LIMIT: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstallRecord {
    /// The real folder of the installed skill.
    pub folder: Stored,
    pub source: Source,
    pub subpath: String,
    /// Its name in the source.
    pub name: String,
    pub commit: Option<String>,
    pub files: BTreeMap<String, Original>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    pub stamp: String,
    base64: Option<String>,
}

impl Original {
    pub fn text(&self) -> Option<String> {
        String::from_utf8(STANDARD.decode(self.base64.as_ref()?).ok()?).ok()
    }
}

pub fn originals(tree: &Tree) -> BTreeMap<String, Original> {
    let original = |item: &Item| {
        let is_kept = item.bytes().len() <= KEPT_LIMIT && str::from_utf8(item.bytes()).is_ok();
        Original {
            stamp: stamp(item.bytes()),
            base64: is_kept.then(|| STANDARD.encode(item.bytes())),
        }
    };
    tree.iter().map(|(path, item)| (path.clone(), original(item))).collect()
}

fn folder(place: &Place) -> PathBuf {
    place.data_folder().join("installs")
}

impl Record for InstallRecord {
    fn rebase(&mut self, rebase: &Rebase) {
        rebase.stored(&mut self.folder);
        match &mut self.source {
            Source::Local { path } => *path = rebase.path(path),
            // A repository on this machine has a path for its address.
            Source::Git { url, .. } if Path::new(url).is_absolute() => {
                *url = rebase.path(url.as_ref()).to_string_lossy().into()
            }
            _ => {}
        }
    }
}

/// Each record with the file that it is in.
pub fn all(place: &Place) -> Result<Vec<(PathBuf, InstallRecord)>> {
    records::all(place, &folder(place))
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

    /// Plans the writes, once all other steps are planned.
    pub fn plan(self, plan: &mut Planner) -> Result<()> {
        let moves = Moves::of(plan.steps());
        if moves.is_empty() && self.set.is_empty() {
            return Ok(());
        }
        let stored = all(plan.place)?;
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
            let file = records::new_file(&folder(plan.place), &now, |file| plan.disk.exists(file));
            write(plan, &file, record, &now)?;
        }
        Ok(())
    }
}

fn write(plan: &mut Planner, file: &Path, record: InstallRecord, folder: &Path) -> Result<()> {
    let before = plan.read_if_present(file)?;
    plan.replace(
        file,
        before,
        records::encode(
            plan.place,
            &InstallRecord {
                folder: Stored::from(&folder),
                ..record
            },
        ),
    )
}
