//! Erases versions for good, as after a leaked key, and tells what that does not reach.

use super::bounds::{installed_originals, pieces_of};
use super::history::{self, Cause, Event, History, SkillId};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::base::secrets;
use crate::edit::{self, Journal, trash::TrashItem};
use crate::os::environment::Environment;
use crate::os::write;
use crate::store::{contents, notices};
use foldhash::HashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Erases all versions of a skill and of those that lay in its place before it, and the journal's copies of their files.
/// What is on the disk becomes the first version again at the next snapshot.
///
/// Returns a sentence for each place where one of the files stays.
pub fn forget_skill(env: &Environment, skill: SkillId) -> Result<Vec<Phrase>> {
    let (skills, places, with_a_key) = history::if_any(env, |history| {
        let skill = history.skill(skill)?;
        let mut all = history.skills_at(skill.path())?;
        all.retain(|other| other.id == skill.id || other.state.is_gone);
        let mut places = BTreeSet::new();
        for event in history.events(skill.id)? {
            places.insert(env.show(&event.state.path));
        }
        let mut with_a_key = Vec::new();
        for (name, file) in history.listing_of(&skill.state)?.iter().flatten() {
            if !skill.state.is_gone && holds_a_key(history, &file.hash)? {
                with_a_key.push(skill.entry_at(skill.path(), name));
            }
        }
        Ok((Vec::from_iter(all.iter().map(|skill| skill.id)), places, with_a_key))
    })?;
    let mut remarks = Vec::from_iter(with_a_key.iter().map(|file| {
        msg!(
            "{path} still seems to hold a key, and has been recorded again. Remove the key, then erase the versions again.",
            path = env.show_from_home(file)
        )
    }));
    let (more, changes) = forget(env, Some(&skills))?;
    remarks.extend(more);
    changes
        .into_iter()
        .try_for_each(|id| Journal::of(env).mark_as_forgotten(id))?;
    let is_from_there = |item: &TrashItem| places.iter().any(|place| Path::new(&item.from).starts_with(place));
    if TrashItem::all(env)?.iter().any(is_from_there) {
        remarks.push(msg!("The trash has files of it too. Delete them there."));
    }
    Ok(remarks)
}

/// This is about the store alone, and leaves undo as it is.
pub fn forget_all(env: &Environment) -> Result<Vec<Phrase>> {
    Ok(forget(env, None)?.0)
}

/// Forgets the skills at or below these paths that a change of ours has removed. One that lives on there is spared.
/// An undo passes over what has left the trash, so a change that has other skills too can still be undone.
pub fn forget_removed(env: &Environment, origins: &[PathBuf]) -> Result<()> {
    let removed = history::if_any(env, |history| {
        let mut removed = Vec::new();
        for origin in origins {
            for skill in history
                .skills_at(origin)?
                .into_iter()
                .chain(history.skills_below(origin)?)
            {
                let end = history.events(skill.id)?.pop().filter(|last| last.state.is_gone);
                removed.extend(
                    end.filter(|end| matches!(end.cause, Cause::Ours(_)))
                        .map(|end| end.skill),
                );
            }
        }
        Ok(removed)
    })?;
    if removed.is_empty() {
        Ok(())
    } else {
        forget(env, Some(&removed)).map(drop)
    }
}

/// Returns the remarks, and the changes whose copies are erased.
fn forget(env: &Environment, skills: Option<&[SkillId]>) -> Result<(Vec<Phrase>, Vec<u32>)> {
    let mut changes = Vec::new();
    let _alone = write::lock_data_folder(&contents::folder(env))?;
    let mut remarks = edit::exclusively(env, |journal| {
        let is_meant = |event: &Event| skills.is_none_or(|skills| skills.contains(&event.skill));
        history::if_any(env, |history| {
            let (going, staying): (Vec<_>, Vec<_>) = history.all_events()?.into_iter().partition(is_meant);
            if skills.is_some() {
                changes = journal.erase_copies_of(&going.iter().map(|event| &*event.state.path).collect())?;
            }
            history.changing(|_| erase(env, history, &going, &staying))
        })
    })?;
    remarks.extend(notices::set_aside_as(env, &contents::file(env))?.iter().map(|file| {
        msg!(
            "A damaged version history was set aside, and may have those files too. To be sure, delete {path}.",
            path = env.show_from_home(file)
        )
    }));
    Ok((remarks, changes))
}

fn holds_a_key(history: &History, piece: &str) -> Result<bool> {
    let bytes = history.store.piece(piece)?.unwrap_or_default();
    Ok(!secrets::find(&String::from_utf8_lossy(&bytes)).is_empty())
}

fn erase(env: &Environment, history: &History, going: &[Event], staying: &[Event]) -> Result<Vec<Phrase>> {
    let mut of_the_past = HashSet::default();
    for event in going {
        of_the_past.extend(pieces_of(history, &event.state)?);
        history.remove_event(event.id)?;
    }
    // An undo may bring back the record that names one of the others.
    let mut needed = HashSet::from_iter(
        history
            .store
            .originals()?
            .into_iter()
            .filter(|hash| !of_the_past.contains(hash)),
    );
    for original in installed_originals(env)? {
        if !of_the_past.contains(&original) || !holds_a_key(history, &original)? {
            needed.insert(original);
        }
    }
    for id in BTreeSet::from_iter(going.iter().map(|event| event.skill)) {
        let mut skill = history.skill(id)?;
        if skill.state.is_gone {
            history.remove(id)?;
            continue;
        }
        for piece in pieces_of(history, &skill.state)? {
            of_the_past.remove(&piece);
        }
        skill.mark_as_seen();
        skill.state.listing.clear();
        skill.signs.stamp = None;
        history.save(&mut skill)?;
    }
    let keeps_an_original = !needed.is_disjoint(&of_the_past);
    let mut holders = BTreeMap::new();
    for event in staying {
        let pieces = pieces_of(history, &event.state)?;
        if !pieces.is_disjoint(&of_the_past) {
            holders.insert(event.skill, event.state.path.to_path_buf());
        }
        needed.extend(pieces);
    }
    for (hash, _) in history
        .store
        .all_pieces()?
        .iter()
        .filter(|(hash, _)| !needed.contains(hash))
    {
        history.store.erase(hash)?;
    }
    let of_a_holder = |path: &PathBuf| {
        msg!(
            "The versions of {path} have one of those files too.",
            path = env.show_from_home(path)
        )
    };
    let mut remarks = Vec::from_iter(holders.values().map(of_a_holder));
    remarks
        .extend(keeps_an_original.then(|| msg!("The files as they were installed stay, because updates need them.")));
    Ok(remarks)
}
