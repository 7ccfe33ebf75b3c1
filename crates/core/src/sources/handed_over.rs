//! Which of the states that the user added to a checkout its files grew from.
//!
//! A checkout can go back to before an edit was added to it, by a switch of branch or a reset. That must not pass for
//! somebody taking the edit out, or an update would take it from its author too. Git's history tells the two apart.

use super::record::{InstallRecord, with_texts};
use super::tree::{Item, OWN_FILE, Tree};
use crate::base::text;
use crate::disk::Disk;
use crate::frontmatter;
use crate::os::environment::Environment;
use crate::os::git;
use crate::store::Record;
use crate::store::listing::{FileState, Listing};
use sha1::{Digest, Sha1};
use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// One file in each of the states, the latest first. `None` where a state lacks it.
type Versions<'a> = [Option<&'a FileState>];

impl InstallRecord {
    /// The base for a merge with `theirs`, which are the skill's files in the checkout at `top`.
    pub fn base_of(&self, env: &Environment, top: &Path, theirs: &Tree) -> Listing {
        if self.handed_over.is_empty() {
            return self.files.clone();
        }
        let states = self.states(env);
        let history = LazyCell::new(|| self.history(env, top));
        let base = |name: &String| {
            let versions = Vec::from_iter(states.iter().map(|state| state.get(name)));
            let now = theirs.get(name);
            let base = if is_exactly(versions[0], now) {
                versions[0]
            } else {
                by_history(&versions, now, &history).unwrap_or_else(|| closest(&versions, now))
            };
            Some((name.clone(), base?.clone()))
        };
        BTreeSet::from_iter(states.iter().flat_map(Listing::keys))
            .into_iter()
            .filter_map(base)
            .collect()
    }

    /// Whether this checkout has or has had the skill as the user added it, if only by way of another checkout.
    pub fn has_been_in(&self, env: &Environment, top: &Path) -> bool {
        if self.handed_over.is_empty() {
            return false;
        }
        let history = self.history(env, top);
        let now = Disk::default()
            .read(&top.join(&self.subpath).join(OWN_FILE))
            .ok()
            .map(Item::plain);
        let states = self.states(env);
        let mut versions = states.iter().filter_map(|state| state.get(OWN_FILE));
        versions.any(|version| is_exactly(Some(version), now.as_ref()) || arrival(Some(version), &history).is_some())
    }

    /// Those that it has had there, the latest first.
    pub fn names(&self, env: &Environment) -> Vec<String> {
        let name = |state: Listing| frontmatter::field(state.get(OWN_FILE)?.text.as_ref()?.as_bytes(), "name");
        let mut names = vec![self.name.clone()];
        names.extend(self.states(env).into_iter().filter_map(name));
        names.dedup();
        names
    }

    fn states(&self, env: &Environment) -> Vec<Listing> {
        self.originals()
            .into_iter()
            .map(|state| with_texts(env, state, |_, _| true))
            .collect()
    }

    /// Of all the skills beside it too, since its folder may have had another name.
    fn history(&self, env: &Environment, top: &Path) -> Vec<String> {
        git::contents_in_history(env, top, self.subpath.split('/').next().unwrap_or_default())
    }
}

/// When the branch first had a version, counted from 1. Before that it had no such file.
fn arrival(version: Option<&FileState>, history: &[String]) -> Option<usize> {
    let Some(version) = version else { return Some(0) };
    let text = version.text.as_deref()?;
    let ids = [object_id(text), object_id(&text::with_lf(text))];
    history.iter().position(|id| ids.contains(id)).map(|index| index + 1)
}

/// The latest version that this branch has had, unless the file is exactly one that came after that.
fn by_history<'a>(versions: &Versions<'a>, now: Option<&Item>, history: &[String]) -> Option<Option<&'a FileState>> {
    // Git cannot be asked about a file that is no text, since we do not have its bytes.
    if history.is_empty() || versions.iter().flatten().any(|version| version.text.is_none()) {
        return None;
    }
    let arrival = |version: &Option<&FileState>| arrival(*version, history);
    let exact = versions.iter().find(|version| is_exactly(**version, now));
    let had = versions.iter().find(|version| arrival(version).is_some());
    match (exact, had) {
        (Some(exact), Some(had)) if arrival(exact).is_some() && arrival(exact) < arrival(had) => Some(*had),
        _ => exact.or(had).copied(),
    }
}

fn closest<'a>(versions: &Versions<'a>, now: Option<&Item>) -> Option<&'a FileState> {
    let distance = |version: &Option<&FileState>| match (version.and_then(|version| version.text.as_deref()), now) {
        _ if is_exactly(*version, now) => 0,
        (Some(old), Some(now)) => {
            let now = String::from_utf8_lossy(now.bytes());
            1 + neighbouring_lines(old)
                .symmetric_difference(&neighbouring_lines(&now))
                .count()
        }
        _ => usize::MAX,
    };
    versions.iter().copied().min_by_key(distance)?
}

/// Unlike the lines alone, these change with their order.
fn neighbouring_lines(text: &str) -> HashSet<(&str, &str)> {
    [""].into_iter().chain(text.lines()).zip(text.lines()).collect()
}

fn is_exactly(version: Option<&FileState>, now: Option<&Item>) -> bool {
    version.map(FileState::plain_hash) == now.map(Item::state).as_ref().map(FileState::plain_hash)
}

/// As git names a file's contents.
fn object_id(text: &str) -> String {
    let digest = Sha1::new()
        .chain_update(format!("blob {}\0", text.len()))
        .chain_update(text)
        .finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
