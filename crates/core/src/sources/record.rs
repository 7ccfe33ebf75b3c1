//! What we remember of an install: its source, its commit and the files as they came.
//!
//! Records are written by the same plans as the skills, so undo takes them back too.

use super::source::Source;
use super::tree::{Item, Tree};
use crate::base::error::Result;
use crate::base::stamp::stamp;
use crate::edit::{Planner, destination};
use crate::os::place::Place;
use crate::store::{Stored, records};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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

/// Each record with the file that it is in.
pub fn all(place: &Place) -> Result<Vec<(PathBuf, InstallRecord)>> {
    records::records(&folder(place))
        .into_iter()
        .filter_map(|file| records::load(&file).map(|record| Some((file, record?))).transpose())
        .collect()
}

impl InstallRecord {
    pub fn save(&self, plan: &mut Planner) -> Result<()> {
        let path = records::record_of(&folder(plan.place), &self.folder);
        // One from a newer release is not ours to replace.
        records::load::<InstallRecord>(&path)?;
        let before = plan.read_if_present(&path)?;
        plan.replace(&path, before, records::encode(self))
    }
}

/// Keeps each record with its skill when a plan renames, moves, trashes or restores it.
pub fn follow(plan: &mut Planner) -> Result<()> {
    let steps = plan.unfollowed_moves();
    for (path, record) in if steps.is_empty() {
        Vec::new()
    } else {
        all(plan.place).unwrap_or_default()
    } {
        let now = destination(&steps, &record.folder);
        if now != *record.folder {
            plan.delete_file(&path)?;
            InstallRecord {
                folder: Stored::from(&now),
                ..record
            }
            .save(plan)?;
        }
    }
    Ok(())
}
