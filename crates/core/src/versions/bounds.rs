//! Keeps the store within its limit.

use super::history::{self, Event, History, State};
use super::news;
use crate::base::error::Result;
use crate::edit;
use crate::os::environment::Environment;
use crate::sources::pinned::Synced;
use crate::sources::record;
use crate::store::listing::Listing;
use foldhash::{HashMap, HashSet};

pub const STORE_BYTES: u64 = 2 << 30;
const DAY: u64 = 24 * 60 * 60 * 1000;

/// The listing's own piece, and those of its files.
pub(super) fn pieces_of(history: &History, state: &State) -> Result<HashSet<String>> {
    let mut pieces = named_by(history.listing_of(state)?.as_ref());
    pieces.insert(state.listing.clone());
    Ok(pieces)
}

fn named_by<'a>(listings: impl IntoIterator<Item = &'a Listing>) -> HashSet<String> {
    let files = listings.into_iter().flat_map(|files| files.values());
    files.flat_map(|file| file.needed_pieces()).cloned().collect()
}

pub(super) fn installed_originals(env: &Environment) -> Result<HashSet<String>> {
    Ok(named_by(record::all(env)?.iter().map(|(_, record)| &record.files)))
}

/// Once the store is three quarters full, drops old versions until it is half full, so that a snapshot finds room.
/// The caller holds the store's lock.
pub(super) fn thin(env: &Environment, limit: u64) -> Result<()> {
    if history::with(env, |history| history.store.size())? <= limit / 4 * 3 {
        return Ok(());
    }
    edit::exclusively(env, |_| {
        let mut needed = installed_originals(env)?;
        needed.extend(named_by(
            Synced::all(env)?.iter().flat_map(|synced| synced.skills.values()),
        ));
        needed.extend(crate::sync::Bases::hashes(env)?);
        history::with(env, |history| {
            history.changing(|_| thin_to(history, &needed, limit / 2))
        })
    })
}

/// A version that another replaced on the same day goes before any that ended its day, and the oldest first. A skill's
/// last version always stays, and so does the one that the user saw last.
fn thin_to(history: &History, originals: &HashSet<String>, wanted: u64) -> Result<()> {
    let mut users: HashMap<String, usize> = originals.iter().map(|hash| (hash.clone(), 1)).collect();
    let mut spare: Vec<(bool, Vec<Event>)> = Vec::new();
    for skill in history.skills()? {
        let events = history.events(skill.id)?;
        let seen = news::first_unseen(&skill, &events).and_then(|first| first.checked_sub(1));
        let seen = seen.map(|seen| events[seen].state.version);
        let versions = Vec::from_iter(events.chunk_by(|one, other| one.state.version == other.state.version));
        for (index, version) in versions.iter().enumerate() {
            for piece in pieces_of(history, &version[0].state)? {
                *users.entry(piece).or_default() += 1;
            }
            if let Some(next) = versions
                .get(index + 1)
                .filter(|_| Some(version[0].state.version) != seen)
            {
                spare.push((version[0].noticed / DAY != next[0].noticed / DAY, version.to_vec()));
            }
        }
    }
    spare.sort_by_key(|(ends_its_day, events)| (*ends_its_day, events[0].id));
    let sizes = HashMap::from_iter(history.store.all_pieces()?);
    let mut size: u64 = users.keys().filter_map(|hash| sizes.get(hash)).sum();
    for (_, events) in spare {
        if size <= wanted {
            break;
        }
        for piece in pieces_of(history, &events[0].state)? {
            let count = users.entry(piece.clone()).or_insert(1);
            *count -= 1;
            if *count == 0 {
                size = size.saturating_sub(sizes.get(&piece).copied().unwrap_or(0));
            }
        }
        events.iter().try_for_each(|event| history.remove_event(event.id))?;
    }
    let mut unused = sizes
        .keys()
        .filter(|hash| users.get(*hash).is_none_or(|count| *count == 0));
    unused.try_for_each(|hash| history.store.erase(hash))
}
