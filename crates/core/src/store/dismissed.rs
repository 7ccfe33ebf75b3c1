//! The items of the overview that the user has dismissed.

use super::Rebase;
use super::records::{self, Record};
use crate::base::error::Result;
use crate::os::place::Place;
use crate::os::write;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
struct Dismissed {
    keys: BTreeSet<String>,
}

impl Record for Dismissed {
    fn rebase(&mut self, _: &Rebase) {}
}

fn file(place: &Place) -> PathBuf {
    place.data_folder().join("dismissed.json")
}

pub fn keys(place: &Place) -> Result<BTreeSet<String>> {
    Ok(records::load::<Dismissed>(place, &file(place))?
        .unwrap_or_default()
        .keys)
}

pub fn add(place: &Place, more: impl IntoIterator<Item = String>) -> Result<()> {
    change(place, |keys| keys.extend(more))
}

pub fn clear(place: &Place) -> Result<()> {
    change(place, BTreeSet::clear)
}

fn change(place: &Place, change: impl FnOnce(&mut BTreeSet<String>)) -> Result<()> {
    let _turn = write::lock_data_folder(&place.data_folder())?;
    let mut keys = keys(place)?;
    change(&mut keys);
    records::save(place, &file(place), &Dismissed { keys })
}
