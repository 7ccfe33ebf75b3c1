//! Runs an undo or a redo on a pretended disk first, so that one that cannot finish never starts.

use super::step::{Content, Contents, Step};
use super::trash;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::limits::TREE_BYTES;
use crate::base::paths;
use crate::disk::{Clutter, Disk, PlannedEntry};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::store::{OwnFiles, listing};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A digest in the journal that starts otherwise is from an earlier release, and cannot be compared.
const DIGEST: &str = "listing:";

pub struct Rules {
    /// A step on one of these is dropped if it no longer fits.
    pub upkeep: HashSet<PathBuf>,
    pub is_redo: bool,
    /// A step on one of our own records is dropped if the record has changed, and not only if it is gone.
    pub forgives_records: bool,
}

/// Returns the steps to run: without those on records that are gone, and with the digest of what leaves the trash.
/// The disk is as they would leave it.
pub fn rehearse(env: &Environment, steps: Vec<Step>, contents: Contents, rules: Rules) -> Result<(Vec<Step>, Disk)> {
    let mut disk = Disk::default();
    let ours = OwnFiles::of(env);
    let trash = trash::real_folder(env);
    let mut fitting = Vec::new();
    for mut step in steps {
        match &mut step {
            Step::Put {
                path, before, after, ..
            } if rules.upkeep.contains(&**path) && !fits(&disk, path, before, after) => continue,
            Step::Move { from, to, digest } => {
                if disk.kind(from).is_none() {
                    return Err(Error::Changed(from.to_path_buf()));
                }
                if disk.kind(to).is_some() {
                    return Err(Error::Changed(to.to_path_buf()));
                }
                if from.starts_with(&trash) {
                    *digest = Some(digest_of(&disk, from));
                } else if rules.is_redo
                    && to.starts_with(&trash)
                    && digest
                        .as_ref()
                        .is_some_and(|known| known.starts_with(DIGEST) && *known != digest_of(&disk, from))
                {
                    return Err(Error::Changed(from.to_path_buf()));
                }
                disk.pretend_moved(from, to);
            }
            Step::Put {
                path,
                before: Some(Content::Folder { .. }),
                ..
            } => {
                if disk
                    .list(path)
                    .is_ok_and(|entries| entries.iter().all(|entry| Clutter::is_litter(&entry.name)))
                {
                    disk.pretend(path, None);
                }
            }
            Step::Put {
                path,
                after: Some(Content::Folder { .. }),
                ..
            } if disk.is_folder(path) => {}
            Step::Put {
                path, before, after, ..
            } => {
                if !holds(&disk, path, before.as_ref()) {
                    let is_record = ours.hold(path);
                    let is_item = path.starts_with(&trash) && paths::parent(path) != trash;
                    if is_record && !is_item && (rules.forgives_records || disk.kind(path).is_none()) {
                        continue;
                    }
                    return Err(Error::Changed(as_it_lies_now(path, &fitting)));
                }
                let node = match after {
                    None => None,
                    Some(Content::File { hash, .. }) => Some(PlannedEntry::File(contents(hash)?.into())),
                    Some(Content::Link { target }) => Some(PlannedEntry::Link(target.to_path_buf())),
                    Some(Content::Folder { .. }) => Some(PlannedEntry::Folder),
                };
                disk.pretend(path, node);
            }
        }
        fitting.push(step);
    }
    Ok((fitting, disk))
}

/// The user must find the file, and the moves before it are only pretended.
fn as_it_lies_now(path: &Path, earlier: &[Step]) -> PathBuf {
    let mut path = path.to_path_buf();
    for step in earlier.iter().rev() {
        if let Step::Move { from, to, .. } = step
            && let Ok(inside) = path.strip_prefix(&**to)
        {
            path = from.components().chain(inside.components()).collect();
        }
    }
    path
}

fn fits(disk: &Disk, path: &Path, before: &Option<Content>, after: &Option<Content>) -> bool {
    let is_a_folders = matches!(before.as_ref().or(after.as_ref()), Some(Content::Folder { .. }));
    disk.is_folder(paths::parent(path))
        && (holds(disk, path, before.as_ref()) || (is_a_folders && disk.is_folder(path)))
}

fn holds(disk: &Disk, path: &Path, content: Option<&Content>) -> bool {
    match (disk.kind(path), content) {
        (None, None) => true,
        (Some(Kind::Link), Some(Content::Link { target })) => disk.link_target(path).as_deref() == Some(target),
        (Some(Kind::File), Some(Content::File { hash: wanted, .. })) => disk
            .read_up_to(path, TREE_BYTES)
            .is_ok_and(|bytes| hash(&bytes) == *wanted),
        _ => false,
    }
}

/// Tells a skill from another that has been put in its place. Permissions do not count, since a planned file has none.
pub(super) fn digest_of(disk: &Disk, at: &Path) -> String {
    let files = listing::read(disk, at);
    let lines = String::from_iter(files.iter().map(|(name, file)| format!("{name:?} {}\n", file.hash)));
    format!("{DIGEST}{}", hash(lines.as_bytes()))
}
