//! Text typed into the editor and not yet saved, kept so that a crash does not lose it.

use super::step::{self, Step, Stored, stamp};
use super::store;
use crate::error::Result;
use crate::place::Place;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// The real file.
    pub path: Stored,
    /// The stamp of the file that the editing started from.
    pub base: String,
    pub text: String,
}

fn folder(place: &Place) -> PathBuf {
    place.data_folder().join("unsaved")
}

pub fn id(real: &Path) -> String {
    stamp(real.as_os_str().as_encoded_bytes())[..32].to_owned()
}

fn file(place: &Place, real: &Path) -> PathBuf {
    folder(place).join(id(real)).with_extension("json")
}

pub fn load(place: &Place, real: &Path) -> Result<Option<Record>> {
    store::load(&file(place, real))
}

pub fn keep(place: &Place, real: &Path, base: String, text: String) -> Result<()> {
    // A record that we cannot read is not ours to replace.
    load(place, real)?;
    let _lock = super::write::lock_data_folder(&place.data_folder())?;
    store::save(&file(place, real), &store::encode(&Record { path: Stored::from(&real), base, text }))
}

pub fn discard(place: &Place, real: &Path) -> Result<()> {
    load(place, real)?.map_or(Ok(()), |_| store::erase(&file(place, real)))
}

pub fn all(place: &Place) -> Vec<Record> {
    store::records(&folder(place)).iter().filter_map(|file| store::load(file).ok().flatten()).collect()
}

/// Keeps unsaved text with its file when that is renamed or moved. On any failure it stays where it was.
pub fn follow(place: &Place, steps: &[Step]) {
    for record in all(place) {
        let now = step::destination(steps, &record.path);
        let moved = Record { path: Stored::from(&now), ..record.clone() };
        if !file(place, &now).exists() && store::save(&file(place, &now), &store::encode(&moved)).is_ok() {
            let _ = store::erase(&file(place, &record.path));
        }
    }
}
