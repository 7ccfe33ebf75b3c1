//! Turns what a recording has seen of a skill into its new row and, if it has changed, an event.

use super::capture::{Captured, Look};
use super::checkouts::Checkouts;
use super::found::{self, Found, Load};
use super::history::{Answered, Cause, Event, History, Signs, State, Tracked, Unreadable};
use super::recording::{Occasion, Recording, Visit};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::model::AgentId;
use crate::store::StoredPath;
use std::collections::BTreeSet;
use std::path::Path;

pub struct Update {
    skill: Tracked,
    event: Option<Event>,
    /// The user would notice the difference in the window.
    pub is_visible: bool,
}

impl Recording<'_> {
    /// `None` if nothing differs. `owners` are the plugins and packages that were known before.
    pub(super) fn update(
        &self,
        visit: Visit,
        owners: &[&Phrase],
        checkouts: &mut Checkouts,
        now: u64,
    ) -> Option<Update> {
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
        let captured = if let Look::Read(captured) = &look {
            Some(captured)
        } else {
            None
        };
        let event = has_changed.then(|| {
            let cause = self.cause(known, &skill, found.zip(captured), owners, checkouts);
            self.event(known, &skill, captured, cause, now)
        });
        if let Some(known) = known.filter(|_| has_changed) {
            self.note_answer(known, &mut skill);
        }
        let is_visible = event.is_some()
            || known.is_some_and(|known| (&known.lost_by, &known.unreadable) != (&skill.lost_by, &skill.unreadable));
        (known != Some(&skill)).then_some(Update {
            skill,
            event,
            is_visible,
        })
    }

    fn event(
        &self,
        known: Option<&Tracked>,
        skill: &Tracked,
        read: Option<&Captured>,
        cause: Cause,
        now: u64,
    ) -> Event {
        let is_reborn =
            |known: &Tracked| known.signs.birthmark.is_some() && known.signs.birthmark != skill.signs.birthmark;
        // A move or a removed file leaves the times of the other files as they were.
        let earliest = known
            .and_then(|known| known.signs.written)
            .max(self.facts.last_snapshot);
        let is_its_time = |at: &u64| {
            *at <= now && !self.is_ours() && (Some(*at) > earliest || skill.state.version == 1 && cause == Cause::Found)
        };
        let delivered = match self.occasion {
            Occasion::AfterOurChange { delivered, .. } => delivered,
            _ => &[],
        };
        Event {
            id: 0,
            skill: skill.id,
            noticed: now,
            at: read
                .and_then(|captured| captured.signs.written)
                .filter(is_its_time)
                .unwrap_or(now),
            cause,
            state: skill.state.clone(),
            is_replaced: !skill.place.is_lone_file && known.is_some_and(is_reborn),
            closed_folders: skill.signs.closed_folders.clone(),
            is_merge: matches!(self.occasion, Occasion::AfterOurChange { merged, .. } if merged == Some(skill.id)),
            is_delivery: delivered.iter().any(|folder| folder == skill.path()),
        }
    }

    fn cause(
        &self,
        known: Option<&Tracked>,
        skill: &Tracked,
        read: Option<(&Found, &Captured)>,
        owners: &[&Phrase],
        checkouts: &mut Checkouts,
    ) -> Cause {
        if let Occasion::AfterOurChange { summary, .. } = self.occasion {
            return Cause::Ours(summary.clone());
        }
        let is_owned = skill.place.owner.is_some();
        let is_news = match known {
            // The user has asked for what a plugin starts with, but not for what it gains.
            None if is_owned => {
                self.is_snapshot()
                    && self.facts.last_snapshot.is_some()
                    && owners.iter().any(|known| Some(*known) == skill.place.owner.as_ref())
            }
            None => read.is_some_and(|(found, captured)| self.is_news(found, captured)),
            Some(known) if known.is_forgotten() => false,
            Some(_) if self.is_snapshot() && self.facts.last_snapshot.is_none() && !skill.state.is_gone => false,
            Some(known) => !is_owned || known.state.listing != skill.state.listing,
        };
        if !is_news {
            return Cause::Found;
        }
        checkouts
            .switch_behind(known, skill)
            .map_or(Cause::Outside, Cause::Checkout)
    }

    /// For a skill that has changed.
    fn note_answer(&self, known: &Tracked, skill: &mut Tracked) {
        let listing = |state: &State| (!state.is_gone).then(|| state.listing.clone());
        match self.occasion {
            Occasion::AfterOurChange { restored, .. } if restored.contains(&skill.id) => {
                skill.answered = known.unseen_from.map(|unseen_from| Answered {
                    unseen_from,
                    listing: listing(&known.state),
                });
            }
            Occasion::AfterOurChange {
                is_undo_or_redo: true, ..
            } => {
                if let Some(answered) = &known.answered {
                    skill.unseen_from = (answered.listing == listing(&skill.state)).then_some(answered.unseen_from);
                }
            }
            _ => skill.answered = None,
        }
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
        for agent in agents.into_iter().filter(|agent| *agent != AgentId::LIBRARY) {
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

pub fn with_doubt(skill: &Tracked, why: &Phrase, now: u64) -> Tracked {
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
            answered: None,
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
