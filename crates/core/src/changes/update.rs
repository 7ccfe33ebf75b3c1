//! Applying updates, merged with the user's edits.

use super::arrivals::IfItNeedsALook;
use super::builder::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::sources::Upstream;
use crate::sources::merge::{self, Merged, Resolution};
use crate::sources::tree::{self, Item, Links, Tree};
use crate::store::listing::Listing;
use crate::survey::Target;

use std::collections::BTreeMap;
use std::path::Path;

/// The three states of one skill's files.
pub(super) struct ThreeWays<'a> {
    pub name: &'a str,
    /// The real folder.
    pub folder: &'a Path,
    pub base: &'a Listing,
    pub mine: &'a Tree,
    pub theirs: &'a Tree,
}

/// `resolved` is keyed by the skill's handle, and then by file.
pub(super) fn update(
    builder: &mut PlanBuilder,
    upstreams: &[Upstream],
    resolved: &BTreeMap<String, BTreeMap<String, Resolution>>,
) -> Result<Phrase> {
    let unresolved = BTreeMap::new();
    let mut updated = Vec::new();
    for upstream in upstreams {
        let resolved = resolved.get(upstream.skill.text()).unwrap_or(&unresolved);
        for target in builder.members(std::slice::from_ref(&upstream.skill))? {
            if builder.attempt(&target, |builder| update_one(builder, &target, upstream, resolved))? == Some(true) {
                builder.subjects.push(target.real.clone());
                updated.push(target);
            }
        }
    }
    Ok(match upstreams {
        [only] if only.adopts && only.files.is_empty() => {
            msg!(
                "Recorded {source} as the source of {name}",
                source = only.source,
                name = only.name
            )
        }
        _ => msg!("Updated {names}", names = names(&updated)),
    })
}

/// Returns whether there was anything to do.
fn update_one(
    builder: &mut PlanBuilder,
    target: &Target,
    upstream: &Upstream,
    resolved: &BTreeMap<String, Resolution>,
) -> Result<bool> {
    let Some(update) = upstream.update.as_deref() else {
        return Ok(false);
    };
    let name = &upstream.name;
    // The skill may have been edited since the check.
    let mine = tree::read(&update.record.folder, Links::Kept)?;
    for (file, resolution) in resolved {
        let has_changed = mine.get(file).map(Item::bytes) != update.mine.get(file).map(Item::bytes);
        if has_changed && matches!(resolution, Resolution::Text(_)) {
            return Err(Error::Refused(msg!(
                "{file} in {name} has changed since the check, and your merge would overwrite that. Check for updates again.",
                file,
                name
            )));
        }
    }
    let ways = ThreeWays {
        name,
        folder: &update.record.folder,
        base: &update.record.files,
        mine: &mine,
        theirs: &update.theirs,
    };
    if !merge(builder, &ways, |file| resolved.get(file))? && !upstream.adopts {
        return Ok(false);
    }
    let merged = tree::read_on(&builder.plan.disk, &update.record.folder, Links::Kept)?;
    if merged == mine && !upstream.files.is_empty() {
        builder.plan.note(msg!(
            "The files of {name} stay as they are, and this update is not offered again.",
            name
        ));
    }
    builder.review_arrival(target, &mine, &merged, IfItNeedsALook::Hold)?;
    builder.installs.set(&builder.plan, update.next.clone());
    Ok(true)
}

/// Returns whether upstream had anything to bring.
pub(super) fn merge<'s>(
    builder: &mut PlanBuilder,
    ways: &ThreeWays,
    resolution: impl Fn(&str) -> Option<&'s Resolution>,
) -> Result<bool> {
    let mut changes = Vec::new();
    for (file, merged) in merge::files(builder.plan.env, ways.base, ways.mine, ways.theirs) {
        let new = resolve(ways, &file, merged, resolution(&file))?;
        changes.push((file, new));
    }
    let has_changes = !changes.is_empty();
    change_items(builder, ways.folder, ways.mine, changes)?;
    Ok(has_changes)
}

pub(super) fn resolve(
    ways: &ThreeWays,
    file: &str,
    merged: Merged,
    resolution: Option<&Resolution>,
) -> Result<Option<Item>> {
    match (merged, resolution) {
        (Merged::Clean(new), _) => Ok(new),
        (merged, Some(resolution)) => merged.resolved(file, [ways.mine.get(file), ways.theirs.get(file)], resolution),
        (_, None) => Err(Error::Refused(msg!(
            "You and the source both changed {file} in {name}. Choose between the two first; the skill is untouched.",
            file,
            name = ways.name
        ))),
    }
}

/// Gives files of the real `folder`, which holds `old`, their new states.
pub(super) fn change_items(
    builder: &mut PlanBuilder,
    folder: &Path,
    old: &Tree,
    mut changes: Vec<(String, Option<Item>)>,
) -> Result<()> {
    builder.expected.edited.insert(folder.to_owned());
    // A file may take the place of a folder, so removals come first.
    changes.sort_by_key(|(_, new)| new.is_some());
    for (file, new) in changes {
        change_item(builder, folder, &file, old.get(&file), new)?;
    }
    Ok(())
}

fn change_item(
    builder: &mut PlanBuilder,
    folder: &Path,
    file: &str,
    old: Option<&Item>,
    new: Option<Item>,
) -> Result<()> {
    let path = paths::tidy(&folder.join(file));
    if !path.starts_with(folder) || builder.plan.disk.resolve_parents(&path) != path {
        return Err(Error::OutsideSkill(file.to_owned()));
    }
    if old == new.as_ref() {
        return Ok(());
    }
    if let (Some(old @ Item::File { .. }), Some(Item::File { bytes, mode })) = (old, &new)
        && old.mode() == *mode
    {
        return builder.plan.replace(&path, Some(old.bytes().to_vec()), bytes.clone());
    }
    if old.is_some() {
        builder.plan.delete_file(&path)?;
    }
    if let Some(new) = new {
        return new.plan_at(&mut builder.plan, &path);
    }
    for above in path.ancestors().skip(1).take_while(|above| *above != folder) {
        builder.plan.delete_folder_if_empty(above)?;
    }
    Ok(())
}
