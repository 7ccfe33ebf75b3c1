//! Our trash: each item is a folder with what was removed, and a record beside it. Only the user empties it.

use super::planner::Planner;
use super::transaction;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::paths;
use crate::os::place::Place;
use crate::os::write;
use crate::store::{Stored, records};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
struct TrashRecord {
    name: String,
    from: Stored,
    at: u64,
}

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
#[non_exhaustive]
pub struct TrashItem {
    pub id: String,
    pub name: String,
    pub from: String,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
}

fn folder(place: &Place) -> PathBuf {
    place.data_folder().join("trash")
}

/// Plans to move what is at `path` to the trash. A link goes itself, and its target stays. Returns the item's id.
pub fn put(plan: &mut Planner, path: &Path, name: &str) -> Result<String> {
    let (from, at) = (plan.disk.locate(path), records::now());
    let id = format!("{at}-{}-{}", std::process::id(), plan.plan.steps.len());
    let holder = folder(plan.place).join(&id);
    let record = TrashRecord {
        name: name.to_owned(),
        from: Stored::from(&from),
        at,
    };
    plan.create(&holder.with_extension("json"), records::encode(&record), false)?;
    plan.rename(&from, &holder.join(from.file_name().unwrap_or_default()))
        .map(|()| id)
}

/// Plans to put an item back. Returns its name and where it goes.
pub fn restore(plan: &mut Planner, id: &str) -> Result<(String, PathBuf)> {
    let gone = || plan.place.refuse(say!("That is no longer in the trash."));
    let holder = folder(plan.place).join(paths::inside(id).ok_or_else(gone)?);
    let record: TrashRecord = records::load(&holder.with_extension("json"))?.ok_or_else(gone)?;
    plan.rename(&holder.join(record.from.file_name().unwrap_or_default()), &record.from)
        .map_err(|error| match error {
            Error::Taken(path) => plan.place.refuse(say!(
                "Something else is now at {path}. Rename or remove it first.",
                path = path.display()
            )),
            other => other,
        })?;
    plan.delete_folder_if_empty(&holder)?;
    plan.delete_file(&holder.with_extension("json"))?;
    Ok((record.name, record.from.to_path_buf()))
}

/// The trash as steps name it, with links resolved.
pub fn real_folder(place: &Place) -> PathBuf {
    crate::disk::Disk::default().real(&folder(place))
}

impl TrashItem {
    /// The latest first.
    pub fn all(place: &Place) -> Result<Vec<TrashItem>> {
        let item = |file: &PathBuf| {
            let id = paths::file_name(&file.with_extension(""));
            Ok(records::load::<TrashRecord>(file)?.map(|record| TrashItem {
                id,
                name: record.name,
                from: place.show(&record.from),
                at: record.at,
            }))
        };
        records::records(&folder(place))
            .iter()
            .rev()
            .filter_map(|file| item(file).transpose())
            .collect()
    }

    /// Deletes these items for good. This cannot be undone.
    pub fn erase(place: &Place, ids: &[String]) -> Result<()> {
        transaction::exclusively(place, |_| {
            for item in Self::all(place)?.iter().filter(|item| ids.contains(&item.id)) {
                let holder = folder(place).join(&item.id);
                write::erase(&holder)?;
                write::erase(&holder.with_extension("json"))?;
            }
            Ok(())
        })
    }
}
