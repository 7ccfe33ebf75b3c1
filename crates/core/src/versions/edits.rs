//! Finds an edit that a later version from outside has overwritten, and merges it into that version.

use super::history::{Cause, Event, History, State, Tracked};
use super::news;
use crate::base::error::Result;

use crate::sources::merge::{self, Merged};
use crate::sources::record;
use crate::sources::tree::{Item, Mode, Tree};
use crate::store::contents::Contents;
use crate::store::listing::{FileState, Listing, Shape};
use std::collections::BTreeSet;

/// Of the edits in place that the user has not seen, only the last so many are searched for one that was overwritten.
const SEARCHED: usize = 5;

pub struct OverwrittenEdit {
    /// The version that has the edit.
    pub version: u32,
    /// What the edit started from.
    pub base: Listing,
    /// Of the edited and the present version, only the files that the edit concerns.
    pub mine: Tree,
    pub theirs: Tree,
    /// It was not just edited further: a new folder has taken its place, or one file has nothing of it left.
    pub is_lost: bool,
}

/// `None` for what is not kept, and for a folder.
pub fn item(store: &Contents, file: &FileState) -> Result<Option<Item>> {
    let mode = Mode {
        executable: file.executable == Some(true),
        private: file.private,
    };
    Ok(match &file.shape {
        Shape::Link(target) => Some(Item::Link(target.clone())),
        _ => store.bytes(file)?.map(|bytes| Item::File { bytes, mode }),
    })
}

/// Whether the event came with a new version of the files, and not by editing them.
fn is_an_arrival(events: &[Event], index: usize) -> bool {
    let Some(before) = index.checked_sub(1).map(|before| &events[before]) else {
        return true;
    };
    let event = &events[index];
    match event.cause {
        Cause::Checkout(_) | Cause::Found => true,
        _ => (event.is_replaced || before.state.is_gone) && event.state.version != before.state.version,
    }
}

/// The index of the event that brought the version which `events[index]` replaced.
fn replaced_version(events: &[Event], index: usize) -> Option<usize> {
    let before = events[index.checked_sub(1)?].state.version;
    let is_new = events[index].state.version != before && events[index].cause == Cause::Outside;
    events
        .iter()
        .position(|event| event.state.version == before)
        .filter(|_| is_new)
}

/// `None` unless the present version lacks something of an edit that a version from outside has followed.
pub fn overwritten(history: &History, skill: &Tracked) -> Result<Option<OverwrittenEdit>> {
    let events = history.events(skill.id)?;
    let present = events
        .iter()
        .position(|event| event.state.version == skill.state.version);
    match (lost(history, skill, &events)?, present) {
        (None, Some(present)) if !skill.state.is_gone => edit_before(history, skill, &events, present, &skill.state),
        (lost, _) => Ok(lost),
    }
}

/// The latest edit that was lost since the user last looked, and is not back.
pub fn lost(history: &History, skill: &Tracked, events: &[Event]) -> Result<Option<OverwrittenEdit>> {
    let first = news::first_unseen(skill, events).filter(|_| !skill.state.is_gone);
    for index in (first.unwrap_or(events.len())..events.len()).rev() {
        let is_an_edit = |edited| !is_an_arrival(events, edited) && !events[edited].is_delivery;
        let is_searched = index + SEARCHED >= events.len() || is_an_arrival(events, index);
        if !is_searched || !replaced_version(events, index).is_some_and(is_an_edit) {
            continue;
        }
        let lost_in =
            |state| edit_before(history, skill, events, index, state).map(|edit| edit.filter(|edit| edit.is_lost));
        let mut edit = lost_in(&events[index].state)?;
        if edit.is_some() && events[index].state.listing != skill.state.listing {
            edit = lost_in(&skill.state)?;
        }
        if edit.is_some() {
            return Ok(edit);
        }
    }
    Ok(None)
}

/// What `later` lacks of the edits in the version that `events[overwriting]` replaced.
fn edit_before(
    history: &History,
    skill: &Tracked,
    events: &[Event],
    overwriting: usize,
    later: &State,
) -> Result<Option<OverwrittenEdit>> {
    let Some(edited) = replaced_version(events, overwriting).filter(|_| skill.place.owner.is_none()) else {
        return Ok(None);
    };
    let arrival = (0..=edited)
        .rfind(|index| is_an_arrival(events, *index) || events[*index].is_delivery || events[index + 1].is_merge)
        .unwrap_or(0);
    // Our record of an install knows the files as they came, also where an edit was there before any version.
    let knows_better = events[arrival].is_delivery || events[arrival].cause == Cause::Found;
    let installed = if knows_better {
        if history.installs.get().is_none() {
            history.installs.set(record::by_folder(history.env)?).ok();
        }
        history.installs.get().and_then(|installs| installs.get(skill.path()))
    } else {
        None
    };
    let is_installed = installed.is_some();
    let base = match installed {
        Some(record) => Some(record.files.clone()),
        None => history.listing_of(&events[arrival].state)?,
    };
    let sides = (history.listing_of(&events[edited].state)?, history.listing_of(later)?);
    let (Some(mut base), (Some(mine), Some(theirs))) = (base, sides) else {
        return Ok(None);
    };
    let hash_in = |files: &Listing, name: &String| {
        files
            .get(name)
            .filter(|file| file.shape != Shape::EmptyFolder)
            .map(|file| file.hash.clone())
    };
    let mut names = Vec::from_iter(base.keys().chain(mine.keys()).cloned());
    names.retain(|name| hash_in(&base, name) != hash_in(&mine, name) && hash_in(&mine, name) != hash_in(&theirs, name));
    let mut trees = [Tree::new(), Tree::new()];
    let mut mergeable = Vec::new();
    for name in names {
        let read = |files: &Listing| files.get(&name).map(|file| item(history.store, file)).transpose();
        let items = [read(&mine)?, read(&theirs)?];
        if items.iter().all(|item| !matches!(item, Some(None))) {
            for (tree, item) in trees.iter_mut().zip(items) {
                tree.extend(item.flatten().map(|item| (name.clone(), item)));
            }
            mergeable.push(name);
        }
    }
    base.retain(|name, _| mergeable.contains(name));
    for file in base.values_mut().filter(|file| file.text.is_none()) {
        let bytes = history.store.piece(&file.hash)?;
        file.text = bytes.and_then(|bytes| String::from_utf8(bytes).ok()).map(Into::into);
    }
    let [mine, theirs] = trees;
    let mut edit = OverwrittenEdit {
        version: events[edited].state.version,
        base,
        mine,
        theirs,
        is_lost: false,
    };
    let merged = edit.merged();
    let is_wiped =
        |(name, merged): &(String, Merged)| matches!(merged, Merged::Clean(_)) && edit.has_left_no_trace(name);
    edit.is_lost = is_an_arrival(events, overwriting) || merged.iter().any(is_wiped);
    // Someone who goes on editing changes their own lines too, and has overwritten nothing.
    let is_by_another = is_an_arrival(events, overwriting) || matches!(events[edited].cause, Cause::Ours(_));
    let has_a_clean_part = merged.iter().any(|(_, merged)| matches!(merged, Merged::Clean(_)));
    Ok((has_a_clean_part || (!merged.is_empty() && (is_by_another || is_installed))).then_some(edit))
}

impl OverwrittenEdit {
    /// Whether a text that was edited has none of the added lines, and all of the removed ones.
    fn has_left_no_trace(&self, name: &str) -> bool {
        fn lines(text: Option<&str>) -> Option<BTreeSet<&str>> {
            Some(text?.lines().filter(|line| !line.trim().is_empty()).collect())
        }
        let [mine, theirs] = [&self.mine, &self.theirs].map(|tree| lines(str::from_utf8(tree.get(name)?.bytes()).ok()));
        let base = self.base.get(name).and_then(|file| lines(file.text.as_deref()));
        let (Some(base), Some(mine), Some(theirs)) = (base, mine, theirs) else {
            return false;
        };
        base != mine && (&mine - &base).is_disjoint(&theirs) && (&base - &mine).is_subset(&theirs)
    }

    /// What must happen to each file of the present version.
    pub fn merged(&self) -> Vec<(String, Merged)> {
        let mut all = merge::with_known_texts(&self.base, &self.mine, &self.theirs);
        let is_untold = |name: &&String| all.iter().all(|(told, _)| told != *name);
        let names = BTreeSet::from_iter(self.base.keys().chain(self.mine.keys()));
        let as_edited = names
            .into_iter()
            .filter(is_untold)
            .map(|name| (name.clone(), Merged::Clean(self.mine.get(name).cloned())));
        all.extend(Vec::from_iter(as_edited));
        all.retain(|(name, merged)| !matches!(merged, Merged::Clean(item) if item.as_ref() == self.theirs.get(name)));
        all
    }
}
