//! Merges an edit that a later version from outside has overwritten into that version.

use super::Resolution;
use super::builder::PlanBuilder;
use super::update::{self, ThreeWays, change_items};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::sources::tree::Tree;
use crate::store::listing;
use crate::versions::edits;
use crate::versions::history::{self, SkillId};
use std::collections::BTreeMap;

/// `resolved` is by file. In it, "mine" is the edit and "theirs" the present version.
pub(super) fn merge_edit(
    builder: &mut PlanBuilder,
    skill: SkillId,
    resolved: &BTreeMap<String, Resolution>,
) -> Result<Phrase> {
    let env = builder.plan.env;
    let found = history::if_any(env, |history| {
        let skill = history.skill(skill)?;
        Ok(Some((edits::overwritten(history, &skill)?, skill)))
    })?;
    let (edit, skill) = found.ok_or_else(history::nothing_kept)?;
    let name = &skill.name;
    let edit = edit.ok_or_else(|| Error::Refused(msg!("{name} has no overwritten edit to merge.", name)))?;
    let folder = if skill.place.is_lone_file {
        paths::parent(skill.path())
    } else {
        skill.path()
    };
    let ways = ThreeWays {
        name,
        folder,
        base: &edit.base,
        mine: &edit.mine,
        theirs: &edit.theirs,
    };
    let present = listing::read(&builder.plan.disk, skill.path());
    let mut old = Tree::new();
    let mut changes = Vec::new();
    for (file, merged) in edit.merged() {
        let at = skill.entry_at(skill.path(), &file);
        let theirs = edit.theirs.get(&file);
        if present.get(&file).map(|file| file.hash.clone()) != theirs.map(|item| item.state().hash) {
            return Err(Error::Changed(at));
        }
        let on_the_disk = paths::slashed(&paths::relative(&at, folder));
        old.extend(theirs.map(|item| (on_the_disk.clone(), item.clone())));
        changes.push((on_the_disk, update::resolve(&ways, &file, merged, resolved.get(&file))?));
    }
    change_items(builder, folder, &old, changes)?;
    builder.subjects.push(skill.file_at(skill.path()));
    builder.settled.push(skill.id);
    builder.merged = Some(skill.id);
    Ok(msg!(
        "Merged the edit from version {version} into {name}",
        version = edit.version,
        name
    ))
}
