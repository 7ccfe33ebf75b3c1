//! Looks at each place where the store knows of a skill or a scan has found one, and tells which skill is there now.

use super::capture::{self, Capture, Captured, Look};
use super::checkouts::Checkouts;
use super::found::Found;
use super::history::{Facts, Head, History, SkillId, Tracked};
use super::moves::{self, Arrival};
use super::updates::{Update, with_doubt};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::disk::Disk;
use crate::edit::Moves;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::store::records;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::path::PathBuf;

pub struct Recording<'a> {
    pub env: &'a Environment,
    pub disk: &'a Disk,
    pub facts: &'a Facts,
    pub found: &'a HashMap<PathBuf, Found>,
    pub occasion: Occasion<'a>,
    /// The most that the store may hold.
    pub limit: u64,
}

#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    /// `found` is all that these agents come across. The others see other folders than last time.
    Snapshot {
        steady: &'a [AgentId],
    },
    BeforeOurChange,
    /// `delivered` are the folders whose files came from their sources.
    AfterOurChange {
        summary: &'a Phrase,
        moves: &'a Moves,
        delivered: &'a [PathBuf],
        /// Each takes its place back from any skill that has come to lie there.
        restored: &'a [SkillId],
        merged: Option<SkillId>,
        is_undo_or_redo: bool,
    },
}

pub struct Recorded {
    pub updates: Vec<Update>,
    /// As in `Facts`.
    pub heads: Vec<(String, Head)>,
}

/// One place to look at. Either the store knows of a skill there, or a scan has found one, or both.
pub struct Visit<'a> {
    pub path: PathBuf,
    pub known: Option<&'a Tracked>,
    pub found: Option<&'a Found>,
    pub look: Look,
}

impl Recording<'_> {
    /// Stores the contents. The rows are for `save`.
    pub fn run(&self, history: &mut History, known: &[Tracked]) -> Result<Recorded> {
        let (mut visits, displaced) = self.places(known);
        let capture = Capture::new(self.env, self.disk, history.store, self.limit)?;
        visits
            .par_iter_mut()
            .for_each(|visit| visit.look = self.look(&capture, visit));
        capture.finish()?;
        self.follow_moves(&mut visits, &displaced);
        let mut checkouts = Checkouts::new(self.env, self.disk, history, &self.facts.heads);
        let now = records::now();
        let mut owners = Vec::from_iter(known.iter().filter_map(|skill| skill.place.owner.as_ref()));
        owners.dedup();
        let updates = visits
            .into_iter()
            .filter_map(|visit| self.update(visit, &owners, &mut checkouts, now));
        Ok(Recorded {
            updates: updates.collect(),
            heads: checkouts.heads().collect(),
        })
    }

    /// Also gives the skills that are gone from a place that another has taken.
    fn places<'k>(&'k self, known: &'k [Tracked]) -> (Vec<Visit<'k>>, Vec<&'k Tracked>) {
        // A scan takes a folder that it cannot read for a file.
        let visit = |path: PathBuf, known: Option<&'k Tracked>| Visit {
            found: (self.found.get(&path))
                .filter(|found| known.is_none_or(|known| known.place.is_lone_file == found.place.is_lone_file)),
            path,
            known,
            look: Look::Unchanged,
        };
        let restored = match self.occasion {
            Occasion::AfterOurChange { restored, .. } => HashSet::from_iter(restored),
            _ => HashSet::default(),
        };
        let mut placed = Vec::from_iter(known.iter().map(|skill| (self.destination(skill), skill)));
        // One that we have moved has the place before one that lay there, and that before those that are gone.
        placed.sort_by_key(|(path, skill)| {
            (
                !restored.contains(&skill.id),
                skill.state.is_gone,
                path == skill.path(),
                std::cmp::Reverse(skill.id),
            )
        });
        let mut visits = Vec::new();
        let mut displaced = Vec::new();
        let mut taken = HashSet::default();
        for (path, skill) in placed {
            if taken.insert((path.clone(), skill.place.is_lone_file)) {
                visits.push(visit(path, Some(skill)));
            } else if skill.state.is_gone {
                displaced.push(skill);
            } else {
                visits.push(Visit {
                    found: None,
                    look: Look::Absent,
                    ..visit(path, Some(skill))
                });
            }
        }
        let is_new =
            |(path, found): &(&PathBuf, &Found)| !taken.contains(&(path.to_path_buf(), found.place.is_lone_file));
        let mut new = Vec::from_iter(self.found.iter().filter(is_new).map(|(path, _)| path));
        new.sort_unstable_by_key(|path| path.as_os_str());
        visits.extend(new.into_iter().map(|path| visit(path.clone(), None)));
        (visits, displaced)
    }

    /// One that goes to the trash stays at its place, and is gone from there or has been replaced.
    fn destination(&self, skill: &Tracked) -> PathBuf {
        match self.occasion {
            Occasion::AfterOurChange { moves, .. } if !skill.state.is_gone => Some(moves.destination(skill.path()))
                .filter(|moved| moved == skill.path() || !moved.starts_with(crate::edit::trash::real_folder(self.env)))
                .unwrap_or_else(|| skill.path().to_owned()),
            _ => skill.path().to_owned(),
        }
    }

    fn look(&self, capture: &Capture, visit: &Visit) -> Look {
        let Visit {
            path,
            known,
            found,
            look,
        } = visit;
        let look = match (found, known) {
            _ if matches!(look, Look::Absent) => return Look::Absent,
            (Some(found), _) => capture.look(path, &found.place, *known),
            // A plugin's old versions stay on the disk.
            (None, Some(known)) if known.place.owner.is_some() && self.is_snapshot() => return Look::Absent,
            (None, Some(known)) if self.disk.resolve_parents(path) == *path && !self.only_leads_to_another(known) => {
                capture.look(path, &known.place, Some(known))
            }
            (None, _) => Look::Absent,
        };
        match (look, known) {
            (Look::Absent, Some(known)) if !known.state.is_gone && !self.is_ours() => {
                capture::doubt(self.env, self.disk, known).map_or(Look::Absent, Look::Unknown)
            }
            (look, _) => look,
        }
    }

    /// Its `SKILL.md` has made way for a link to a skill that was found elsewhere.
    fn only_leads_to_another(&self, skill: &Tracked) -> bool {
        let real = self.disk.real(&skill.file_at(skill.path()));
        !real.starts_with(skill.path()) && real.ancestors().take(2).any(|place| self.found.contains_key(place))
    }

    pub(super) fn is_snapshot(&self) -> bool {
        matches!(self.occasion, Occasion::Snapshot { .. })
    }

    pub(super) fn is_ours(&self) -> bool {
        matches!(self.occasion, Occasion::AfterOurChange { .. })
    }

    /// Gives each arrival the history of the skill that it was.
    fn follow_moves<'k>(&self, visits: &mut Vec<Visit<'k>>, displaced: &[&'k Tracked]) {
        let mut arrived = Vec::new();
        let mut arrivals = Vec::new();
        let mut left = Vec::new();
        let mut doubted = Vec::new();
        for (index, visit) in visits.iter().enumerate() {
            match (visit.known, visit.found, &visit.look) {
                (known, Some(found), Look::Read(captured))
                    if known.is_none_or(|known| known.state.is_gone && known.state.listing != captured.listing) =>
                {
                    arrived.push(index);
                    let is_news = self.is_ours() || self.is_news(found, captured);
                    arrivals.push(Arrival {
                        found,
                        captured,
                        is_news,
                    });
                }
                (Some(known), _, Look::Absent) => left.push(known),
                (Some(known), _, Look::Unknown(why)) => doubted.push((known, with_doubt(known, why, 0))),
                _ => {}
            }
        }
        left.extend(displaced);
        left.sort_by_key(|skill| skill.state.is_gone);
        let compared = Vec::from_iter(left.iter().copied().chain(doubted.iter().map(|(_, doubted)| doubted)));
        let pairs = moves::pair(&compared, &arrivals);
        left.extend(doubted.iter().map(|(known, _)| *known));
        let mut moved = HashSet::default();
        for (index, pair) in arrived.into_iter().zip(pairs) {
            if let Some(skill) = pair.map(|pair| left[pair]) {
                visits[index].known = Some(skill);
                moved.insert(skill.id);
            }
        }
        visits.retain(|visit| {
            matches!(visit.look, Look::Read(_)) || visit.known.is_none_or(|known| !moved.contains(&known.id))
        });
    }

    /// A skill in a project or a folder that we have only now come to know is not new on the disk.
    pub(super) fn is_news(&self, found: &Found, captured: &Captured) -> bool {
        let is_recent = |last| found.place.project.is_none() && captured.signs.written > Some(last);
        let is_in_a_known_root = self.facts.roots.contains(&*found.place.root.to_string_lossy());
        self.facts
            .last_snapshot
            .is_some_and(|last| is_in_a_known_root || is_recent(last))
    }
}
