//! Compares what is on the disk with what the store knows, and gives the rows and events that close the gap.

use super::capture::{self, Capture, Captured, Look};
use super::checkouts::Checkouts;
use super::found::{self, Found, Load};
use super::history::{Cause, Event, Facts, History, Signs, SkillId, State, Tracked, Unreadable};
use super::moves::{self, Arrival};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};

use crate::disk::Disk;
use crate::edit::Moves;
use crate::model::AgentId;
use crate::os::environment::Environment;

use crate::store::{StoredPath, records};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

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
    },
}

pub struct Recorded {
    pub updates: Vec<Update>,
    /// As in `Facts`.
    pub heads: Vec<(String, String)>,
}

pub struct Update {
    skill: Tracked,
    event: Option<Event>,
    /// The user would notice the difference in the window.
    pub is_visible: bool,
}

/// One place to look at. Either the store knows of a skill there, or a scan has found one, or both.
struct Visit<'a> {
    path: PathBuf,
    known: Option<&'a Tracked>,
    found: Option<&'a Found>,
    look: Look,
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
        let mut checkouts = Checkouts::new(self.env, self.disk);
        let now = records::now();
        let updates = visits
            .into_iter()
            .filter_map(|visit| self.update(visit, &mut checkouts, now));
        Ok(Recorded {
            updates: updates.collect(),
            heads: checkouts.heads().collect(),
        })
    }

    /// Also gives the skills that are gone from a place that another has taken.
    fn places<'k>(&'k self, known: &'k [Tracked]) -> (Vec<Visit<'k>>, Vec<&'k Tracked>) {
        let visit = |path: PathBuf, known| Visit {
            found: self.found.get(&path),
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
            let is_another_kind = self
                .found
                .get(&path)
                .is_some_and(|found| found.place.is_lone_file != skill.place.is_lone_file);
            if !is_another_kind && taken.insert(path.clone()) {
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
        let mut new = Vec::from_iter(self.found.keys().filter(|path| !taken.contains(*path)));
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
            (None, Some(known)) if self.disk.resolve_parents(path) == *path => {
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

    fn is_snapshot(&self) -> bool {
        matches!(self.occasion, Occasion::Snapshot { .. })
    }

    fn is_ours(&self) -> bool {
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
    fn is_news(&self, found: &Found, captured: &Captured) -> bool {
        let is_recent = |last| found.place.project.is_none() && captured.changed_at > Some(last);
        let is_in_a_known_root = self.facts.roots.contains(&*found.place.root.to_string_lossy());
        self.facts
            .last_snapshot
            .is_some_and(|last| is_in_a_known_root || is_recent(last))
    }

    /// `None` if nothing differs.
    fn update(&self, visit: Visit, checkouts: &mut Checkouts, now: u64) -> Option<Update> {
        let Visit {
            path,
            known,
            found,
            look,
        } = visit;
        let mut skill = match (known, found, &look) {
            (Some(known), ..) => known.clone(),
            (None, Some(found), Look::Read(_)) => Tracked::before_its_first_version(&path, found),
            _ => return None,
        };
        let head = checkouts.head(&path);
        match &look {
            Look::Unknown(_) if skill.state.is_gone => return None,
            Look::Unknown(why) => skill = with_doubt(&skill, why, now),
            Look::Absent => skill.state.is_gone = true,
            Look::Unchanged => skill.state.path = StoredPath::from(&path),
            Look::Read(captured) => skill.take_in(&path, captured),
        }
        if !matches!(look, Look::Unknown(_)) {
            skill.unreadable = None;
            skill.signs.head.clone_from(&head);
        }
        if matches!(look, Look::Unchanged | Look::Read(_)) {
            let has_switched = known.is_some_and(|known| known.signs.head != head);
            self.note_agents(&mut skill, found, has_switched, now);
        }
        let has_changed = known.is_none_or(|known| known.state != skill.state) && !skill.is_forgotten();
        let event = has_changed.then(|| {
            let captured = if let Look::Read(captured) = &look { Some(captured) } else { None };
            let is_reborn = |known: &Tracked| known.signs.birthmark.is_some() && known.signs.birthmark != skill.signs.birthmark;
            let is_recent = |at: &u64| *at <= now && known.is_none_or(|known| !self.is_snapshot() || (known.state.listing != skill.state.listing && Some(*at) > self.facts.last_snapshot));
            Event {
                id: 0,
                skill: skill.id,
                noticed: now,
                at: captured.and_then(|captured| captured.changed_at).filter(is_recent).unwrap_or(now),
                cause: self.cause(known, &skill, found.zip(captured), checkouts),
                state: skill.state.clone(),
                is_replaced: !skill.place.is_lone_file && known.is_some_and(is_reborn),
 is_delivery: matches!(self.occasion, Occasion::AfterOurChange { delivered, .. } if delivered.contains(&path)),
            }
        });
        let is_visible = event.is_some()
            || known.is_some_and(|known| (&known.lost_by, &known.unreadable) != (&skill.lost_by, &skill.unreadable));
        (known != Some(&skill)).then_some(Update {
            skill,
            event,
            is_visible,
        })
    }

    fn cause(
        &self,
        known: Option<&Tracked>,
        skill: &Tracked,
        read: Option<(&Found, &Captured)>,
        checkouts: &mut Checkouts,
    ) -> Cause {
        if let Occasion::AfterOurChange { summary, .. } = self.occasion {
            return Cause::Ours(summary.clone());
        }
        let is_owned = skill.place.owner.is_some();
        let is_news = match known {
            None => !is_owned && read.is_some_and(|(found, captured)| self.is_news(found, captured)),
            Some(known) if known.is_forgotten() || (self.is_snapshot() && self.facts.last_snapshot.is_none()) => false,
            Some(known) => !is_owned || known.state.listing != skill.state.listing,
        };
        if !is_news {
            return Cause::Found;
        }
        let of_its_repository = checkouts.top(skill.path()).and_then(|top| self.facts.heads.get(&top));
        let earlier = known.map_or(of_its_repository, |known| known.signs.head.as_ref());
        let branch = earlier.and_then(|earlier| checkouts.switch_behind(skill, earlier));
        branch.map_or(Cause::Outside, Cause::Checkout)
    }

    /// Takes down the skill's name and links, and which agents load it.
    fn note_agents(&self, skill: &mut Tracked, found: Option<&Found>, has_switched: bool, now: u64) {
        let sees_it_alike =
            |found: &&Found| self.is_snapshot() || found.place.project.is_some() == skill.place.project.is_some();
        let judged = found.filter(sees_it_alike);
        if let Some(found) = judged {
            skill.name.clone_from(&found.name);
            skill.place.clone_from(&found.place);
        }
        let loads = judged.map_or(&[][..], |found| &found.loads);
        let of = |agent: AgentId| loads.iter().filter(move |(own, _)| *own == agent).map(|(_, load)| load);
        let mut agents = BTreeSet::from_iter(loads.iter().map(|(agent, _)| *agent));
        if let Occasion::Snapshot { steady } = self.occasion {
            agents.extend(steady);
        }
        for agent in agents.into_iter().filter(|agent| agent.is_recorded()) {
            if of(agent).any(|load| matches!(load, Load::Yes)) {
                skill.loaded_by.insert(agent.id().into());
                skill.lost_by.remove(agent.id());
            } else if of(agent).all(|load| matches!(load, Load::No(_)))
                && !matches!(self.occasion, Occasion::BeforeOurChange)
                && skill.loaded_by.remove(agent.id())
            {
                let is_steady = matches!(self.occasion, Occasion::Snapshot { steady } if steady.contains(&agent));
                if is_steady && !has_switched && skill.place.owner.is_none() {
                    let told = of(agent).find_map(|load| if let Load::No(why) = load { why.clone() } else { None });
                    let unseen = || msg!("No folder or link that it reads leads to the skill any more.");
                    skill.lost_by.insert(agent.id().into(), told.unwrap_or_else(unseen));
                    skill.lost_at = now;
                }
            }
        }
        let earlier = std::mem::replace(&mut skill.links, found.map_or(Vec::new(), |found| found.links.clone()));
        let keeps_all = !skill.lost_by.is_empty() || matches!(self.occasion, Occasion::BeforeOurChange);
        for link in earlier {
            if keeps_all || (self.is_ours() && self.disk.link_target(&link.at).as_deref() == Some(&link.target)) {
                found::add_link(&mut skill.links, link);
            }
        }
    }
}

fn with_doubt(skill: &Tracked, why: &Phrase, now: u64) -> Tracked {
    let unreadable = match skill.unreadable.clone() {
        Some(earlier) => Unreadable {
            why: why.clone(),
            ..earlier
        },
        None => Unreadable {
            since: now,
            why: why.clone(),
            is_seen: false,
        },
    };
    Tracked {
        unreadable: Some(unreadable),
        ..skill.clone()
    }
}

impl Tracked {
    fn before_its_first_version(path: &Path, found: &Found) -> Self {
        Self {
            id: 0,
            name: found.name.clone(),
            state: State {
                path: StoredPath::from(&path),
                version: 0,
                listing: String::new(),
                nameless: String::new(),
                is_gone: true,
            },
            place: found.place.clone(),
            links: Vec::new(),
            loaded_by: BTreeSet::new(),
            lost_by: Default::default(),
            lost_at: 0,
            unseen_from: None,
            unreadable: None,
            signs: Signs::default(),
        }
    }

    fn take_in(&mut self, path: &Path, captured: &Captured) {
        self.state = State {
            path: StoredPath::from(&path),
            version: self.state.version + u32::from(self.state.listing != captured.listing),
            listing: captured.listing.clone(),
            nameless: captured.nameless.clone(),
            is_gone: false,
        };
        self.signs = captured.signs.clone();
    }
}

/// For a caller that is inside `changing`.
pub fn save(history: &History, updates: Vec<Update>) -> Result<()> {
    for Update { mut skill, event, .. } in updates {
        let is_stored = skill.id == 0;
        if is_stored {
            history.save(&mut skill)?;
        }
        let earlier = skill.unseen_from;
        if let Some(event) = event {
            let is_outside = event.cause.is_outside();
            let id = history.add_event(&Event {
                skill: skill.id,
                ..event
            })?;
            skill.unseen_from = earlier.or(is_outside.then_some(id));
        }
        if !is_stored || skill.unseen_from != earlier {
            history.save(&mut skill)?;
        }
    }
    Ok(())
}
