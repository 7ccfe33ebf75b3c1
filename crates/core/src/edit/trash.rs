//! Our trash: each item is a folder with what was removed, and a record beside it. Only the user empties it.

use super::journal::Journal;
use super::planner::Planner;
use super::step::{Content, Contents, Step};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::{Clutter, Disk};
use crate::os::environment::Environment;
use crate::os::{files, own_process, write};
use crate::store::{Record, Relocation, StoredPath, records};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
struct TrashRecord {
    name: String,
    from: StoredPath,
    at: u64,
}

impl Record for TrashRecord {
    fn relocate(&mut self, relocation: &Relocation) {
        relocation.stored(&mut self.from);
    }
}

/// A skill or file in Skillscope's trash.
#[derive(Clone, Debug, Serialize, ts_rs::TS)]
pub struct TrashItem {
    /// What `Intent::Restore` takes.
    pub id: String,
    pub name: String,
    /// Where it was, as people read it.
    pub from: String,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
}

fn folder(env: &Environment) -> PathBuf {
    env.data_folder().join("trash")
}

/// The trash as steps name it, with links resolved.
pub fn real_folder(env: &Environment) -> PathBuf {
    Disk::default().real(&folder(env))
}

/// The folder that holds an item, if `id` can be one.
pub fn item_folder(env: &Environment, id: &str) -> Option<PathBuf> {
    Some(real_folder(env).join(paths::inside(id)?))
}

/// Plans to move what is at `path` to the trash. A link goes itself, and its target stays. Returns the item's id.
pub fn put(plan: &mut Planner, path: &Path, name: &str) -> Result<String> {
    let from = plan.disk.resolve_parents(path);
    let at = records::now();
    let id = format!("{at}-{}-{}", own_process::id(), plan.steps().len());
    let item_folder = folder(plan.env).join(&id);
    let record = TrashRecord {
        name: name.to_owned(),
        from: StoredPath::from(&from),
        at,
    };
    plan.create(
        &item_folder.with_extension("json"),
        records::encode(plan.env, &record),
        false,
    )?;
    plan.rename(&from, &item_folder.join(from.file_name().unwrap_or_default()))?;
    Ok(id)
}

/// Plans to put an item back. Returns its name and where it goes.
pub fn restore(plan: &mut Planner, id: &str) -> Result<(String, PathBuf)> {
    let env = plan.env;
    let gone = || Error::Refused(msg!("That is no longer in the trash."));
    let item_folder = item_folder(env, id).ok_or_else(gone)?;
    let record = record_of(env, &item_folder)?.ok_or_else(gone)?;
    if plan.disk.kind(&record.from).is_some() {
        return Err(Error::Refused(msg!(
            "Something else is now at {path}. Rename or remove it first.",
            path = env.show(&record.from)
        )));
    }
    let item = item_folder.join(record.from.file_name().unwrap_or_default());
    plan.rename(&item, &record.from)?;
    restore_links(plan, &item)?;
    plan.delete_folder_if_empty(&item_folder)?;
    if plan.disk.exists(&item_folder.with_extension("json")) {
        plan.delete_file(&item_folder.with_extension("json"))?;
    }
    Ok((record.name, record.from.to_path_buf()))
}

/// The change that put an item into the trash. The journal keeps it for as long as the item is there.
fn steps_that_trashed(env: &Environment, item: &Path) -> Result<Vec<Step>> {
    for entry in Journal::of(env).entries()? {
        let steps = entry?.steps;
        if steps
            .iter()
            .any(|step| matches!(step, Step::Move { to, .. } if **to == *item))
        {
            return Ok(steps);
        }
    }
    Ok(Vec::new())
}

/// Brings back the links that went with an item, where their places are still free.
fn restore_links(plan: &mut Planner, item: &Path) -> Result<()> {
    let steps = steps_that_trashed(plan.env, item)?;
    let before = Disk::default();
    let next = |disk: &Disk| {
        steps.iter().find_map(|step| {
            let Step::Put {
                path,
                before: Some(Content::Link { target }),
                after: None,
                ..
            } = step
            else {
                return None;
            };
            let folder = paths::parent(path);
            let aim = paths::tidy(&folder.join(&**target));
            let has_room = disk.kind(path).is_none() && disk.is_folder(paths::parent(folder));
            (has_room && disk.exists(&aim) && !before.exists(&aim)).then_some((path, target))
        })
    };
    let mut restored = HashSet::new();
    // One link may lead through another.
    while let Some((path, target)) = next(&plan.disk).filter(|(path, _)| restored.insert(path.to_path_buf())) {
        plan.link(path, target)?;
    }
    Ok(())
}

fn contents_of(item_folder: &Path) -> Option<PathBuf> {
    let entries = files::entries(item_folder).ok()?;
    entries
        .into_iter()
        .find(|entry| !Clutter::is_litter(&entry.name))
        .map(|entry| item_folder.join(entry.name))
}

/// `None` if the holder is empty. An item whose record was damaged is still the user's, and the journal may know it.
fn record_of(env: &Environment, item_folder: &Path) -> Result<Option<TrashRecord>> {
    let record = records::load(env, &item_folder.with_extension("json"))?;
    let Some(item) = contents_of(item_folder) else {
        return Ok(None);
    };
    if record.is_some() {
        return Ok(record);
    }
    let name = paths::file_name(&item);
    let into_item_folder = |step: Step| match step {
        Step::Move { from, to, .. } if *to == *item => Some(from.to_path_buf()),
        _ => None,
    };
    let from = steps_that_trashed(env, &item)?.into_iter().find_map(into_item_folder);
    let from = from.unwrap_or_else(|| env.home.join(".agents").join("skills").join(&name));
    let at = paths::file_name(item_folder)
        .split('-')
        .next()
        .and_then(|at| at.parse().ok())
        .unwrap_or(0);
    Ok(Some(TrashRecord {
        name,
        from: StoredPath::from(&from),
        at,
    }))
}

impl TrashItem {
    /// The latest first.
    pub fn all(env: &Environment) -> Result<Vec<TrashItem>> {
        let mut items = Vec::new();
        for item_folder in records::inside(&real_folder(env))?
            .iter()
            .rev()
            .filter(|path| files::is_folder(path))
        {
            if let Some(TrashRecord { name, from, at }) = record_of(env, item_folder)? {
                items.push(TrashItem {
                    id: paths::file_name(item_folder),
                    name,
                    from: env.show(&from),
                    at,
                });
            }
        }
        Ok(items)
    }
}

/// Deletes an item for good. The caller holds the lock on the data folder.
pub fn erase(env: &Environment, item_folder: &Path) -> Result<()> {
    // One from a newer release is not ours to delete.
    records::load::<TrashRecord>(env, &item_folder.with_extension("json"))?;
    write::erase(item_folder)?;
    write::erase(&item_folder.with_extension("json"))
}

/// The ids of the items that these steps put into the trash.
pub fn items_of(env: &Environment, steps: &[Step]) -> HashSet<String> {
    let trash = real_folder(env);
    let id = |step: &Step| match step {
        Step::Put {
            path,
            after: Some(Content::Folder { .. }),
            ..
        } if path.parent() == Some(&trash) => Some(paths::file_name(path)),
        _ => None,
    };
    steps.iter().filter_map(id).collect()
}

/// Where an item was before it went to the trash.
pub fn origin_of(env: &Environment, item_folder: &Path) -> Result<Option<PathBuf>> {
    Ok(record_of(env, item_folder)?.map(|record| record.from.to_path_buf()))
}

/// Whether anything that these steps put into the trash is still there.
pub fn holds_any_of(env: &Environment, steps: &[Step]) -> bool {
    let trash = real_folder(env);
    steps
        .iter()
        .flat_map(Step::paths)
        .any(|path| path.parent() == Some(&trash) && contents_of(path).is_some())
}

/// The items that some steps would take out of the trash.
#[derive(Default)]
pub struct Needed {
    pub present: usize,
    pub missing: Vec<MissingItem>,
}

/// An item that has been restored or deleted for good.
pub struct MissingItem {
    pub name: String,
    pub item_folder: PathBuf,
    pub record: PathBuf,
    pub origin: PathBuf,
}

pub fn needed_by(env: &Environment, steps: &[Step], contents: Contents) -> Result<Needed> {
    let trash = real_folder(env);
    let mut needed = Needed::default();
    for step in steps {
        // An item's record goes when the item leaves.
        let Step::Put {
            path,
            before: Some(Content::File { hash, .. }),
            after: None,
            ..
        } = step
        else {
            continue;
        };
        if path.parent() != Some(&trash) {
            continue;
        }
        let item_folder = path.with_extension("");
        if contents_of(&item_folder).is_some() {
            needed.present += 1;
        } else {
            let TrashRecord { name, from, .. } = records::decode(env, path, &contents(hash)?)?;
            needed.missing.push(MissingItem {
                name,
                item_folder,
                record: path.to_path_buf(),
                origin: from.to_path_buf(),
            });
        }
    }
    Ok(needed)
}
