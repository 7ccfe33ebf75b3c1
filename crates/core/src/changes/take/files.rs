//! Gives a skill's files their merged state. A private file is never deleted, and never overwritten once it is edited.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::changes::builder::PlanBuilder;
use crate::edit::Blob;
use crate::os::files::{self, Kind};
use crate::sources::tree;
use crate::sync::{self, FileKey, Files, Skill, SkillState};
use std::path::{Path, PathBuf};

fn path_in(holder: &Path, path: &str, state: &SkillState) -> PathBuf {
    if state.is_single_file {
        holder.to_owned()
    } else {
        paths::native(&holder.join(path))
    }
}

fn contents(builder: &PlanBuilder, skill: &Skill, path: &str, file: &FileKey) -> Result<Blob> {
    let lacking = || Error::Refused(msg!("One of its files is on neither side any more."));
    skill.contents(builder.plan.env, path, &file.hash).ok_or_else(lacking)
}

/// Whether the planned disk has these contents at a real path.
fn holds(builder: &PlanBuilder, real: &Path, file: &FileKey) -> bool {
    builder
        .plan
        .blob_at(real)
        .is_some_and(|blob| sync::hash_of(&blob).is_ok_and(|hash| hash == file.hash))
}

/// For a skill that is new at the located path `holder`. Private files that an earlier one left there stay.
pub(super) fn create(builder: &mut PlanBuilder, skill: &Skill, holder: &Path, state: &SkillState) -> Result<()> {
    builder.expected.edited.insert(holder.to_owned());
    let fetched = skill
        .fetched
        .iter()
        .flatten()
        .find(|fetched| fetched.files == state.files);
    let as_it_came = fetched.iter().flat_map(|fetched| &fetched.record.files);
    let links = Vec::from_iter(as_it_came.filter_map(|(path, file)| Some((path, file.target()?))));
    for (path, file) in &state.files {
        let at = path_in(holder, path, state);
        if links.iter().any(|(link, _)| tree::is_within(path, link)) || holds(builder, &at, file) {
            continue;
        }
        if builder.plan.disk.kind(&at).is_some() || builder.plan.disk.resolve_parents(&at) != at {
            return Err(Error::Taken(at));
        }
        builder
            .plan
            .put_file(&at, contents(builder, skill, path, file)?, file.mode())?;
    }
    for (path, target) in links {
        builder.plan.link(&holder.join(path), target.as_ref())?;
    }
    Ok(())
}

/// Returns the private files that it has left as they are.
pub(super) fn change(
    builder: &mut PlanBuilder,
    skill: &Skill,
    holder: &Path,
    merged: &SkillState,
) -> Result<Vec<String>> {
    let mut spared = Vec::new();
    let Some((here, reading)) = skill.here.as_ref().zip(skill.reading()) else {
        return Ok(spared);
    };
    builder.expected.edited.insert(holder.to_owned());
    let gone = here
        .files
        .keys()
        .filter(|path| !merged.files.contains_key(*path) && !reading.is_private(path));
    for path in gone {
        delete(builder, holder, &path_in(holder, path, here))?;
    }
    let is_direct = |builder: &PlanBuilder, path: &str| {
        let at = path_in(holder, path, merged);
        builder.plan.disk.real(&at) == at
    };
    // A link may lead to a file that changes too, and then needs nothing more.
    let mut files = Vec::from_iter(&merged.files);
    files.sort_by_cached_key(|(path, _)| !is_direct(builder, path));
    for (path, file) in files {
        let old = here.files.get(path);
        let at = path_in(holder, path, merged);
        let real = builder.plan.disk.real(&at);
        if old == Some(file) && (real == at || !real.starts_with(holder)) {
            continue;
        }
        let exists = builder.plan.disk.kind(&real) == Some(Kind::File);
        if reading.is_private(path) && exists && !old.is_some_and(|old| holds(builder, &real, old)) {
            spared.extend((!holds(builder, &real, file)).then(|| path.clone()));
            continue;
        }
        let has_same_mode = old.is_some_and(|old| old.mode() == file.mode());
        if holds(builder, &real, file) && (has_same_mode || real != at) {
            continue;
        }
        // A link within the skill becomes a file, since the two now differ. One that leads out stands for its file.
        let stands_for_its_file = exists && (path == sync::own_path(&merged.files) || !real.starts_with(holder));
        let to = if stands_for_its_file {
            real
        } else {
            builder.plan.disk.resolve_parents(&at)
        };
        if !stands_for_its_file && !to.starts_with(holder) {
            return Err(Error::OutsideSkill(path.clone()));
        }
        let mode = if has_same_mode && builder.plan.disk.kind(&to) == Some(Kind::File) {
            None
        } else {
            mode_for(builder, &to, file)
        };
        builder
            .plan
            .put_file(&to, contents(builder, skill, path, file)?, mode)?;
    }
    Ok(spared)
}

/// A file that is there keeps who may read it.
fn mode_for(builder: &PlanBuilder, real: &Path, file: &FileKey) -> Option<u32> {
    let metadata = builder.plan.disk.metadata(real).filter(files::Metadata::is_file);
    match metadata.as_ref().and_then(files::mode).filter(|_| !file.private) {
        Some(mode) if file.executable => Some(mode | (mode & 0o444) >> 2),
        Some(mode) => Some(mode & !0o111),
        None => file.mode(),
    }
}

/// Of a file behind a linked folder, only that link goes.
fn delete(builder: &mut PlanBuilder, holder: &Path, at: &Path) -> Result<()> {
    let disk = &builder.plan.disk;
    let ways = Vec::from_iter(at.ancestors().take_while(|above| *above != holder));
    let link = ways.into_iter().rev().find(|way| disk.link_target(way).is_some());
    match link {
        Some(link) if link != at && disk.list(&disk.real(link)).is_ok_and(|entries| entries.len() > 1) => {
            Err(Error::OutsideSkill(paths::slashed(&paths::relative(at, holder))))
        }
        _ if disk.kind(at).is_none() && link.is_none() => Ok(()),
        _ => builder.plan.delete_within(holder, link.unwrap_or(at)),
    }
}

/// For a skill that goes, and leaves its private files where they are.
pub(super) fn delete_shared(builder: &mut PlanBuilder, holder: &Path, files: &Files) -> Result<()> {
    builder.expected.removed.insert(holder.to_owned());
    for path in files.keys() {
        let at = paths::native(&holder.join(path));
        let disk = &builder.plan.disk;
        let ways = Vec::from_iter(at.ancestors().take_while(|above| *above != holder));
        let link = ways.into_iter().rev().find(|way| disk.link_target(way).is_some());
        if let Some(path) = link.or(disk.kind(&at).map(|_| &*at)) {
            builder.plan.delete_within(holder, path)?;
        }
    }
    Ok(())
}
