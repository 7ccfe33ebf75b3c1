//! What has happened outside since the user last looked: the net change of each skill, from its events.

use super::edits;
use super::history::{self, Cause, Event, History, SkillId, State, Tracked};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::store::listing::{self, Listing};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use ts_rs::TS;

/// In milliseconds. What is noticed within this time of the last thing is one event, such as one run of an installer.
pub const ONE_EVENT: u64 = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum OutsideKind {
    Gone,
    /// Its files are as they were, but an agent no longer loads it.
    Unloaded,
    Changed,
    New,
    Moved,
    /// We cannot tell whether it is there.
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct OutsideChange {
    pub skill: Tracked,
    pub kind: OutsideKind,
    /// The version that the user saw last, or that the event started from.
    pub before: Option<u32>,
    /// `None` if it is gone.
    pub after: Option<u32>,
    pub path: PathBuf,
    pub moved_from: Option<PathBuf>,
    /// Git has switched to this branch, which explains it.
    pub branch: Option<String>,
    pub lost_by: Vec<(AgentId, Phrase)>,
    /// The version with an edit that it has overwritten.
    pub overwritten: Option<u32>,
    /// Its files are again those that the user saw last.
    pub is_as_seen: bool,
    /// Between `before` and `after`, a change of ours has made a version too.
    pub includes_ours: bool,
    pub at: u64,
    pub noticed: u64,
    /// The last event that it tells of.
    pub event: u32,
}

/// A skill as far as the user has been shown it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct Shown {
    pub skill: SkillId,
    pub event: u32,
}

impl OutsideChange {
    pub fn is_loss(&self) -> bool {
        let is_unloaded = !self.lost_by.is_empty() && self.kind != OutsideKind::Moved;
        (self.kind == OutsideKind::Gone || is_unloaded || self.overwritten.is_some()) && self.branch.is_none()
    }

    /// The version with the lost edit, or else the one before the change.
    pub fn worth_restoring(&self) -> Option<u32> {
        self.overwritten.or(self.before)
    }

    pub fn shown(&self) -> Shown {
        Shown {
            skill: self.skill.id,
            event: self.event,
        }
    }

    fn at_event(skill: &Tracked, event: &Event, kind: OutsideKind) -> Self {
        Self {
            skill: skill.clone(),
            kind,
            before: None,
            after: (!event.state.is_gone).then_some(event.state.version),
            path: event.state.path.to_path_buf(),
            moved_from: None,
            branch: None,
            lost_by: Vec::new(),
            overwritten: None,
            is_as_seen: false,
            includes_ours: false,
            at: event.at,
            noticed: event.noticed,
            event: event.id,
        }
    }

    /// From the state before `events[first]` to the last. `None` if that comes to nothing.
    fn over(skill: &Tracked, events: &[Event], first: usize) -> Option<Self> {
        let last = events.last()?;
        let now = &last.state;
        let outside = || (first..events.len()).filter(|index| events[*index].cause.is_outside());
        let latest = outside().next_back()?;
        let state_before = |index: usize| Some(&events[index.checked_sub(1)?].state);
        let base: Option<&State> = state_before(first).filter(|state| !state.is_gone);
        let has_moved =
            |index: usize| state_before(index).is_some_and(|before| before.path != events[index].state.path);
        let moved_from = base.filter(|base| base.path != now.path && outside().any(has_moved));
        let kind = match base {
            None if now.is_gone
                && state_before(first).is_some()
                && state_before(first).map(|state| state.version) == Some(now.version) =>
            {
                return None;
            }
            _ if now.is_gone && events[latest].state.is_gone => OutsideKind::Gone,
            _ if now.is_gone => return None,
            None => OutsideKind::New,
            Some(base) if base.nameless == now.nameless && moved_from.is_some() => OutsideKind::Moved,
            Some(base) if base.listing == now.listing || (base.nameless == now.nameless && base.path != now.path) => {
                return None;
            }
            Some(_) => OutsideKind::Changed,
        };
        let is_all_gits = outside().all(|index| events[index].cause != Cause::Outside);
        let branch = match &events[latest].cause {
            Cause::Checkout(branch) if is_all_gits || now.is_gone => Some(branch.clone()),
            _ => None,
        };
        if base.is_none() && now.is_gone && is_all_gits {
            return None;
        }
        let is_our_version = |index: usize| {
            let Event { cause, state, .. } = &events[index];
            matches!(cause, Cause::Ours(_)) && state_before(index).is_some_and(|before| before.listing != state.listing)
        };
        Some(Self {
            includes_ours: kind == OutsideKind::Changed && (first..events.len()).any(is_our_version),
            before: base.map(|base| base.version).or(now.is_gone.then_some(now.version)),
            moved_from: moved_from.map(|base| base.path.to_path_buf()),
            branch,
            at: events[latest].at,
            noticed: events[latest].noticed,
            ..Self::at_event(skill, last, kind)
        })
    }
}

/// The index of the first event that counts as unseen. An edit is compared with the branch that it was made on.
pub fn first_unseen(skill: &Tracked, events: &[Event]) -> Option<usize> {
    let first = events
        .iter()
        .position(|event| Some(event.id) >= skill.unseen_from)
        .filter(|_| skill.unseen_from.is_some())?;
    let edit = (first..events.len()).find(|index| events[*index].cause == Cause::Outside);
    Some(edit.unwrap_or(first))
}

pub fn of_skill(history: &History, skill: &Tracked) -> Result<Option<OutsideChange>> {
    let events = history.events(skill.id)?;
    let Some(last) = events.last() else { return Ok(None) };
    let of_state = |kind, since| OutsideChange {
        before: Some(skill.state.version),
        at: since,
        noticed: since,
        ..OutsideChange::at_event(skill, last, kind)
    };
    if let Some(unreadable) = skill.unreadable.as_ref().filter(|unreadable| !unreadable.is_seen) {
        return Ok(Some(of_state(OutsideKind::Unreadable, unreadable.since)));
    }
    let lost = |(agent, why): (&String, &Phrase)| Some((agent.parse().ok()?, why.clone()));
    let lost_by = Vec::from_iter(skill.lost_by.iter().filter_map(lost).filter(|_| !skill.state.is_gone));
    let mut change = first_unseen(skill, &events).and_then(|first| OutsideChange::over(skill, &events, first));
    if let Some(edit) = edits::lost(history, skill, &events)? {
        // Putting the same version back takes an edit away, and ends where the user last looked.
        let taken_back = || OutsideChange {
            before: Some(edit.version),
            is_as_seen: true,
            ..OutsideChange::at_event(skill, last, OutsideKind::Changed)
        };
        change.get_or_insert_with(taken_back).overwritten = Some(edit.version);
    }
    let change = change.or_else(|| (!lost_by.is_empty()).then(|| of_state(OutsideKind::Unloaded, skill.lost_at)));
    Ok(change.map(|change| OutsideChange { lost_by, ..change }))
}

/// Losses first, and then the latest.
pub fn all(history: &History) -> Result<Vec<OutsideChange>> {
    let mut changes = Vec::new();
    for skill in history.skills_with_news()? {
        changes.extend(of_skill(history, &skill)?);
    }
    join_slow_moves(history, &mut changes)?;
    drop_mere_holders(history, &mut changes)?;
    changes.sort_by(|one, other| {
        let key = |change: &OutsideChange| (!change.is_loss(), std::cmp::Reverse(change.noticed));
        key(one).cmp(&key(other)).then_with(|| one.path.cmp(&other.path))
    });
    Ok(changes)
}

/// Nothing while versions are off.
pub fn load(env: &Environment) -> Result<Vec<OutsideChange>> {
    if !super::is_on(env)? {
        return Ok(Vec::new());
    }
    history::if_any(env, |history| all(history))
}

/// A skill is not lost if it was copied before it went, or has made way for a link to the same files.
fn join_slow_moves(history: &History, changes: &mut Vec<OutsideChange>) -> Result<()> {
    let mut copies: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, new) in changes
        .iter()
        .enumerate()
        .filter(|(_, change)| change.kind == OutsideKind::New)
    {
        copies.entry(new.skill.state.listing.clone()).or_default().push(index);
    }
    let disk = Disk::default();
    let mut joined = HashSet::default();
    for index in 0..changes.len() {
        let gone = &changes[index];
        if gone.kind != OutsideKind::Gone || gone.before != Some(gone.skill.state.version) {
            continue;
        }
        let listing = &gone.skill.state.listing;
        let copy = copies.get_mut(listing).and_then(Vec::pop);
        let linked = history.skills_at(&disk.real(&gone.path))?.into_iter();
        let mut linked = linked.filter(|other| !other.state.is_gone && other.state.listing == *listing);
        let linked = linked.next().map(|other| other.path().to_owned());
        if let Some(path) = copy.map(|copy| changes[copy].path.clone()).or(linked) {
            joined.extend(copy);
            let gone = &mut changes[index];
            gone.kind = OutsideKind::Moved;
            gone.after = gone.before;
            gone.moved_from = Some(std::mem::replace(&mut gone.path, path));
        }
    }
    *changes = std::mem::take(changes)
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !joined.contains(index))
        .map(|(_, change)| change)
        .collect();
    Ok(())
}

/// A skill that holds other skills has not changed itself when only they have.
fn drop_mere_holders(history: &History, changes: &mut Vec<OutsideChange>) -> Result<()> {
    let mut paths = Vec::from_iter(
        changes
            .iter()
            .flat_map(|change| change.moved_from.iter().chain([&change.path]))
            .cloned(),
    );
    paths.sort();
    let mut kept = Vec::new();
    for change in std::mem::take(changes) {
        let below = paths[paths.partition_point(|path| *path <= change.path)..].iter();
        let inner = Vec::from_iter(below.map_while(|path| Some(paths::slashed(path.strip_prefix(&change.path).ok()?))));
        let own_files = |version| -> Option<Listing> {
            let mut files = history.listing(&change.skill, version?).ok()?;
            files.retain(|name, _| !inner.iter().any(|inner| listing::is_within(name, inner)));
            Some(files)
        };
        let may_be = change.kind == OutsideKind::Changed && !inner.is_empty() && change.lost_by.is_empty();
        if !may_be || own_files(change.before).is_none_or(|before| Some(before) != own_files(change.after)) {
            kept.push(change);
        }
    }
    *changes = kept;
    Ok(())
}

/// Up to `limit` events from outside that are no news any more, the latest first.
pub fn earlier(history: &History, news: &[OutsideChange], limit: u32) -> Result<Vec<OutsideChange>> {
    let told = HashSet::from_iter(news.iter().map(|change| change.skill.id));
    let mut changes = Vec::new();
    for event in history.outside_events(limit)? {
        let Some(skill) = history.find(event.skill)? else {
            continue;
        };
        if told.contains(&skill.id) && skill.unseen_from.is_some_and(|first| event.id >= first) {
            continue;
        }
        let mut events = history.events(skill.id)?;
        events.retain(|other| other.id <= event.id);
        changes.extend(OutsideChange::over(&skill, &events, events.len().saturating_sub(1)));
    }
    Ok(changes)
}

/// What has happened to these skills since they were shown stays news.
pub fn mark_as_seen(env: &Environment, shown: &[Shown]) -> Result<()> {
    history::if_any(env, |history| {
        history.changing(|_| {
            let told_before = HashSet::from_iter(all(history)?.iter().map(|change| change.skill.id));
            for &Shown { skill, event } in shown {
                let Some(mut skill) = history.find(skill)? else {
                    continue;
                };
                skill.mark_as_seen();
                let mut later = history.events(skill.id)?.into_iter().filter(|later| later.id > event);
                skill.unseen_from = later.find(|later| later.cause.is_outside()).map(|later| later.id);
                history.save(&mut skill)?;
            }
            // What came to nothing is seen too, and so is what was told as a part of one of these changes.
            let waiting = HashSet::from_iter(all(history)?.iter().map(|change| change.skill.id));
            for mut skill in history.skills_with_news()? {
                if !told_before.contains(&skill.id)
                    && (waiting.contains(&skill.id) || waiting.is_disjoint(&told_before))
                {
                    skill.mark_as_seen();
                    history.save(&mut skill)?;
                }
            }
            Ok(())
        })
    })
}
