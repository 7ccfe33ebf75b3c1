//! Puts a skill at its merged locations, as one folder and links to it. What a link leads to is never moved or removed.

use super::{Taking, files};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::changes::builder::PlanBuilder;
use crate::copies;
use crate::os::files::Kind;
use crate::store::copies::{KeptCopy, leads_to};
use crate::sync::{Comparison, SkillState, holds_a_skill};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn is_link(builder: &PlanBuilder, at: &Path) -> bool {
    builder.plan.disk.kind(at) == Some(Kind::Link)
}

fn is_kept_copy(builder: &PlanBuilder, at: &Path) -> bool {
    KeptCopy::following(&builder.plan.disk, builder.plan.env, at).is_some()
}

pub(super) fn remove(builder: &mut PlanBuilder, taking: &Taking) -> Result<()> {
    let Some((copy, reading)) = taking.skill.copy.as_ref().zip(taking.skill.reading()) else {
        return Ok(());
    };
    let mut ways = Vec::from_iter(BTreeSet::from_iter(copy.ways.values().map(|way| &way.located)));
    // Links go first, while they still show where they lead.
    let kept = Vec::from_iter(ways.iter().copied().filter(|at| is_kept_copy(builder, at)));
    ways.sort_by_key(|at| !is_link(builder, at) && !kept.contains(at));
    let is_linked_alone = ways.iter().all(|at| is_link(builder, at) || kept.contains(at));
    for at in ways {
        match builder.plan.disk.kind(at) {
            None => {}
            Some(Kind::Folder) if kept.contains(&at) => copies::release(&mut builder.plan, at)?,
            Some(Kind::Link) if !is_linked_alone => builder.plan.delete_file(at)?,
            Some(Kind::Folder) => drop_folder(builder, taking, at, &reading.files)?,
            Some(_) => drop(builder.trash(at, &taking.target.name)?),
        }
    }
    Ok(())
}

fn drop_folder(builder: &mut PlanBuilder, taking: &Taking, folder: &Path, shared: &crate::sync::Files) -> Result<()> {
    let disk = builder.plan.disk.fresh();
    let mut private = crate::disk::private::PrivacyRule::new(&disk, folder).all()?;
    private.retain(|file| !file.is_cache);
    if private.is_empty() || disk.exists(&folder.join(".git")) {
        return builder.trash(folder, &taking.target.name).map(drop);
    }
    builder.plan.note(msg!(
        "{path} keeps its private files: {files}",
        path = builder.show(folder),
        files = crate::changes::private::listed(&private)
    ));
    files::delete_shared(builder, folder, shared)
}

pub(super) fn arrange(
    builder: &mut PlanBuilder,
    comparison: &Comparison,
    taking: &mut Taking,
    merged: &SkillState,
) -> Result<()> {
    let skill = taking.skill;
    if skill.here.as_ref().is_some_and(|here| here.at == merged.at) {
        return Ok(());
    }
    let copies = comparison
        .there
        .pin(&skill.id)
        .map(|pin| pin.copies.clone())
        .unwrap_or_default();
    let has = |location: &String| skill.here.as_ref().is_some_and(|here| here.at.contains(location));
    let mut wanted = Vec::new();
    for location in &merged.at {
        match comparison.locations.path(location) {
            Some(path) => wanted.push((location, builder.plan.disk.resolve_parents(&path))),
            None if has(location) => {}
            None => {
                let why = msg!("No agent reads {location} on this machine.", location);
                builder.leave_out_part(&taking.target, why, None);
                taking
                    .base
                    .iter_mut()
                    .for_each(|base| base.at.retain(|known| known != location));
            }
        }
    }
    // The folder itself goes where the other machine has it, or else into the shared root.
    wanted.sort_by_key(|(location, _)| (!copies.contains(*location), !location.starts_with("~/.agents/")));
    if skill.here.is_none() {
        let nowhere = || {
            Error::Refused(msg!(
                "No agent reads {location} on this machine.",
                location = Vec::from_iter(merged.at.iter().cloned()).join(", ")
            ))
        };
        let first = wanted.first().ok_or_else(nowhere)?;
        let others = wanted.iter().skip(1).filter(|(location, _)| copies.contains(*location));
        for at in BTreeSet::from_iter(std::iter::once(first).chain(others).map(|(_, at)| at)) {
            make_room(builder, at, true)?;
            files::create(builder, skill, at, merged)?;
            taking
                .holders
                .insert(if *at == first.1 { 0 } else { taking.holders.len() }, at.clone());
        }
    } else {
        leave_old_locations(builder, taking, merged, &wanted)?;
    }
    let holder = taking.holders[0].clone();
    for (location, at) in &wanted {
        let is_unknown_here = has(location)
            && skill
                .copy
                .as_ref()
                .is_some_and(|copy| !copy.ways.contains_key(*location));
        if taking
            .holders
            .contains(&leads_to(&builder.plan.disk, builder.plan.env, at))
            || is_unknown_here
        {
            continue;
        }
        make_room(builder, at, false)?;
        if copies::needed_by(&builder.plan.disk, builder.plan.env, at).is_some() {
            copies::keep(&mut builder.plan, at, &holder)?;
        } else if builder.plan.can_link(at, &holder) {
            builder.plan.link_to(at, &holder)?;
        } else {
            builder.plan.note_copy(at);
            files::create(builder, skill, at, merged)?;
            taking.holders.push(at.clone());
        }
    }
    Ok(())
}

/// A link that leads nowhere gives way. With `may_fill`, so does a folder that holds no skill.
fn make_room(builder: &mut PlanBuilder, at: &Path, may_fill: bool) -> Result<()> {
    let disk = &builder.plan.disk;
    match disk.kind(at) {
        None => Ok(()),
        Some(Kind::Link) if !disk.exists(at) => builder.plan.delete_file(at),
        Some(Kind::Folder) if may_fill && !holds_a_skill(disk, at) => Ok(()),
        Some(_) => Err(Error::Refused(msg!(
            "Another skill is at {path} on this machine. Rename one of the two.",
            path = builder.show(at)
        ))),
    }
}

fn leave_old_locations(
    builder: &mut PlanBuilder,
    taking: &mut Taking,
    merged: &SkillState,
    wanted: &[(&String, PathBuf)],
) -> Result<()> {
    let skill = taking.skill;
    let Some((copy, reading)) = skill.copy.as_ref().zip(skill.reading()) else {
        return Ok(());
    };
    let mut old = Vec::from_iter(copy.ways.iter().filter(|(location, _)| !merged.at.contains(*location)));
    old.sort_by_cached_key(|(_, way)| !is_link(builder, &way.located) && !is_kept_copy(builder, &way.located));
    for (location, way) in old {
        let at = &way.located;
        let is_the_last = taking.holders == [at.clone()];
        let is_its_link = |other: &Path| {
            (is_link(builder, other) || is_kept_copy(builder, other))
                && leads_to(&builder.plan.disk, builder.plan.env, other) == *at
        };
        let is_free = |other: &&PathBuf| builder.plan.disk.kind(other).is_none() || is_its_link(other);
        let free = || wanted.iter().map(|(_, other)| other).filter(is_free);
        let beside = free().find(|other| paths::parent(other) == paths::parent(at));
        let new = beside.or(free().next().filter(|_| way.is_ours)).cloned();
        let is_needed = wanted.iter().any(|(_, other)| other == at);
        match (builder.plan.disk.kind(at), new) {
            (None, _) => {}
            (Some(Kind::Folder), _) if !is_needed && is_kept_copy(builder, at) => {
                copies::release(&mut builder.plan, at)?
            }
            (Some(Kind::Link), _) if !is_needed => builder.plan.delete_file(at)?,
            (Some(_), Some(new))
                if !is_needed && (is_the_last || new.file_name() != at.file_name()) && taking.holders.contains(at) =>
            {
                if is_link(builder, &new) {
                    builder.plan.delete_file(&new)?;
                } else {
                    copies::release(&mut builder.plan, &new)?;
                }
                builder.expected.removed.insert(at.clone());
                builder.plan.rename(at, &new)?;
                taking.holders.retain(|holder| holder != at);
                taking.holders.insert(0, new);
            }
            (Some(kind), _) if !is_needed && !is_the_last && way.is_ours => {
                match kind {
                    Kind::Folder => drop_folder(builder, taking, at, &reading.files)?,
                    _ => drop(builder.trash(at, &taking.target.name)?),
                }
                taking.holders.retain(|holder| holder != at);
            }
            (Some(_), None) if is_the_last && way.is_ours && !is_needed => {
                return Err(Error::Taken(wanted.first().map_or(at, |(_, other)| other).clone()));
            }
            _ => {
                let why = msg!(
                    "It stays in {path}, which other agents read too, or which Skillscope does not manage.",
                    path = builder.show(paths::parent(&way.path))
                );
                builder.leave_out_part(&taking.target, why, None);
                taking
                    .base
                    .iter_mut()
                    .for_each(|base| base.at.extend([location.clone()]));
            }
        }
    }
    Ok(())
}
