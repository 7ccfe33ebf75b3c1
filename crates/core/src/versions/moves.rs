//! Tells which skill that has left its place is which that has turned up elsewhere.

use super::capture::Captured;
use super::found::Found;
use super::history::{Place, Signs, Tracked};
use foldhash::HashMap;

pub struct Arrival<'a> {
    pub found: &'a Found,
    pub captured: &'a Captured,
    /// If not, it may have been there all along, where we did not look.
    pub is_news: bool,
}

struct Looks<'a> {
    name: &'a str,
    place: &'a Place,
    signs: &'a Signs,
    listing: &'a str,
    nameless: &'a str,
}

/// What the two have in common.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Folder,
    Files,
    AllButTheName,
    Name,
}

impl Looks<'_> {
    fn key(&self, evidence: Evidence) -> Option<String> {
        let Place {
            is_lone_file,
            project,
            owner,
            ..
        } = self.place;
        let key = match evidence {
            Evidence::Folder => self.signs.birthmark.clone()?,
            Evidence::Files => self.listing.to_owned(),
            Evidence::AllButTheName => self.signs.is_distinctive.then(|| self.nameless.to_owned())?,
            Evidence::Name => format!("{:?} {project:?}", self.name),
        };
        Some(format!("{is_lone_file} {owner:?} {key}"))
    }
}

/// For each arrival, the index of the skill in `left` that it is. The surest evidence is used first.
pub fn pair(left: &[&Tracked], arrivals: &[Arrival]) -> Vec<Option<usize>> {
    use Evidence::*;
    let mut pairs = vec![None; arrivals.len()];
    let mut is_taken = vec![false; left.len()];
    for evidence in [Folder, Files, AllButTheName, Name] {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, skill) in left.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            let looks = Looks {
                name: &skill.name,
                place: &skill.place,
                signs: &skill.signs,
                listing: &skill.state.listing,
                nameless: &skill.state.nameless,
            };
            if let Some(key) = looks.key(evidence) {
                by_key.entry(key).or_default().push(index);
            }
        }
        if by_key.is_empty() {
            continue;
        }
        for (arrival, pair) in arrivals.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let Arrival {
                found,
                captured,
                is_news,
            } = arrival;
            let looks = Looks {
                name: &found.name,
                place: &found.place,
                signs: &captured.signs,
                listing: &captured.listing,
                nameless: &captured.nameless,
            };
            let may_be = |index: &&usize| {
                let skill = left[**index];
                let has_just_left = !skill.state.is_gone || skill.unseen_from.is_some() || skill.place.owner.is_some();
                // What cannot be read may still be where it was, unless its whole project has moved.
                let fits = match (&skill.unreadable, &skill.place.project) {
                    (None, project) => *is_news || *project == found.place.project,
                    (Some(_), project) => project.is_some() && found.place.project.is_some(),
                };
                !is_taken[**index] && (evidence == Folder || (has_just_left && fits))
            };
            let candidates = looks.key(evidence).and_then(|key| by_key.get(&key));
            *pair = candidates
                .and_then(|candidates| candidates.iter().find(may_be))
                .copied();
            if let Some(index) = *pair {
                is_taken[index] = true;
            }
        }
    }
    pairs
}
