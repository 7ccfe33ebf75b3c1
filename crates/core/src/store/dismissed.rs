//! The items of the overview that the user has dismissed.

use super::Relocation;
use super::records::{self, Record};
use crate::base::error::Result;
use crate::os::environment::Environment;
use crate::os::write;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
struct Dismissed {
    keys: BTreeSet<String>,
}

impl Record for Dismissed {
    fn relocate(&mut self, _: &Relocation) {}
}

fn file(env: &Environment) -> PathBuf {
    env.data_folder().join("dismissed.json")
}

pub fn keys(env: &Environment) -> Result<BTreeSet<String>> {
    Ok(records::load::<Dismissed>(env, &file(env))?.unwrap_or_default().keys)
}

pub fn add(env: &Environment, more: impl IntoIterator<Item = String>) -> Result<()> {
    change(env, |keys| keys.extend(more))
}

pub fn clear(env: &Environment) -> Result<()> {
    change(env, BTreeSet::clear)
}

fn change(env: &Environment, change: impl FnOnce(&mut BTreeSet<String>)) -> Result<()> {
    let _lock = write::lock_data_folder(&env.data_folder())?;
    let mut keys = keys(env)?;
    change(&mut keys);
    records::save(env, &file(env), &Dismissed { keys })
}
