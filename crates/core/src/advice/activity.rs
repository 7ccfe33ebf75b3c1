//! Changes from outside as a person would tell them: many from one event are one item, and a loss leads the overview.

use super::{AdviceKind, Adviser, NextStep};
use crate::base::language::{Phrase, msg};
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::versions::news::{self, ONE_EVENT, OutsideChange, OutsideKind};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// So many changes of one event in one root are one item.
const MANY_IN_A_ROOT: usize = 4;
/// Past this, so are those that the event leaves over in all other roots.
const MOST_SINGLES: usize = 10;

pub struct Group(pub Vec<OutsideChange>);

/// Losses first if `losses_first`, and then the latest.
pub fn grouped(mut changes: Vec<OutsideChange>, losses_first: bool) -> Vec<Group> {
    changes.sort_by_key(|change| change.noticed);
    let mut groups = Vec::new();
    for event in events(&changes) {
        let mut by_cause: BTreeMap<_, Vec<OutsideChange>> = BTreeMap::new();
        for change in event {
            let place = &change.skill.place;
            let is_unknown = change.kind == OutsideKind::Unreadable;
            let folder = match &change.branch {
                Some(_) => place.project.as_deref().unwrap_or(&place.root),
                None => &place.root,
            };
            let key = (change.branch.clone(), is_unknown, PathBuf::from(folder));
            by_cause.entry(key).or_default().push(change.clone());
        }
        let mut many = Vec::new();
        let mut singles = Vec::new();
        for ((branch, is_unknown, _), changes) in by_cause {
            if branch.is_some() || is_unknown {
                groups.push(Group(changes));
            } else if changes.len() >= MANY_IN_A_ROOT {
                many.extend(changes);
            } else {
                singles.extend(changes);
            }
        }
        if singles.len() > MOST_SINGLES {
            many.append(&mut singles);
        }
        groups.extend((!many.is_empty()).then_some(Group(many)));
        groups.extend(singles.into_iter().map(|single| Group(vec![single])));
    }
    for Group(changes) in &mut groups {
        changes.sort_by(|one, other| (one.kind, &one.skill.name).cmp(&(other.kind, &other.skill.name)));
    }
    groups.sort_by_cached_key(|group| (losses_first && !group.is_loss(), std::cmp::Reverse(group.at())));
    groups
}

/// What is noticed close together is one event, until a skill changes a second time.
fn events(changes: &[OutsideChange]) -> Vec<Vec<&OutsideChange>> {
    let mut events: Vec<Vec<&OutsideChange>> = Vec::new();
    let mut skills = BTreeSet::new();
    for at_once in changes.chunk_by(|one, next| one.noticed == next.noticed) {
        let is_close = |event: &Vec<&OutsideChange>| {
            event
                .last()
                .is_some_and(|last| at_once[0].noticed - last.noticed <= ONE_EVENT)
        };
        let repeats = at_once.iter().any(|change| skills.contains(&change.skill.id));
        match events.last_mut() {
            Some(event) if is_close(event) && !repeats => event.extend(at_once),
            _ => {
                events.push(at_once.iter().collect());
                skills.clear();
            }
        }
        skills.extend(at_once.iter().map(|change| change.skill.id));
    }
    events
}

impl Group {
    pub fn is_loss(&self) -> bool {
        self.0.iter().any(OutsideChange::is_loss)
    }

    pub fn at(&self) -> u64 {
        self.0.iter().map(|change| change.at).max().unwrap_or_default()
    }

    pub fn title(&self, env: &Environment) -> Phrase {
        let first = &self.0[0];
        let place = &first.skill.place;
        if let Some(branch) = &first.branch {
            let path = env.show_from_home(place.project.as_deref().unwrap_or(&place.root));
            return msg!("{path} switched to {branch}", path, branch);
        }
        let count = self.0.len();
        let roots = BTreeSet::from_iter(self.0.iter().map(|change| &*change.skill.place.root));
        let owners = BTreeSet::from_iter(
            self.0
                .iter()
                .map(|change| change.skill.place.owner.as_ref().map(Phrase::english)),
        );
        match (&place.owner, roots.len()) {
            _ if count == 1 => Phrase::name(&first.skill.name),
            (Some(owner), _) if owners.len() == 1 => msg!("{count} skills in {path}", count, path = *owner),
            (_, 1) => msg!(
                "{count} skills in {path}",
                count,
                path = env.show_from_home(&place.root)
            ),
            (_, folders) => msg!("{count} skills in {folders} folders", count, folders),
        }
    }

    /// How many there are of each kind.
    pub fn tally(&self) -> Phrase {
        let is_a_switch = self.0[0].branch.is_some();
        let told = self.0.chunk_by(|one, other| one.kind == other.kind).map(|same| {
            let count = same.len();
            match same[0].kind {
                OutsideKind::Gone if is_a_switch => msg!("{count} not on this branch", count),
                OutsideKind::Gone => msg!("{count} gone", count),
                OutsideKind::Unloaded => msg!("{count} no longer loaded", count),
                OutsideKind::Changed => msg!("{count} changed", count),
                OutsideKind::New => msg!("{count} new", count),
                OutsideKind::Moved => msg!("{count} moved", count),
                OutsideKind::Unreadable => msg!("{count} unknown", count),
            }
        });
        told.reduce(|first, second| msg!("{first}, {second}", first, second))
            .unwrap_or_default()
    }
}

/// The agents that have lost it, or that had it when it went.
pub fn losers(change: &OutsideChange) -> Vec<AgentId> {
    let mut agents = Vec::from_iter(change.lost_by.iter().map(|(agent, _)| *agent));
    if change.kind == OutsideKind::Gone {
        let had_it = change.skill.loaded_by.iter().chain(change.skill.lost_by.keys());
        agents.extend(had_it.filter_map(|agent| agent.parse::<AgentId>().ok()));
    }
    agents.sort();
    agents
}

impl Adviser<'_> {
    pub(super) fn losses(&mut self) {
        let mut losses = news::load(&self.survey.env).unwrap_or_else(|error| {
            self.remarks.push(error.phrase());
            Vec::new()
        });
        losses.retain(OutsideChange::is_loss);
        if losses.is_empty() {
            return;
        }
        let all = |is_so: fn(&OutsideChange) -> bool| losses.iter().all(is_so);
        let names = BTreeSet::from_iter(losses.iter().map(|change| change.skill.name.clone()));
        let skills = Phrase::skills(&names);
        let title = if all(|change| change.kind == OutsideKind::Gone) {
            Phrase::counted(
                names.len(),
                msg!("{skills} is gone", skills),
                msg!("{skills} are gone", skills),
            )
        } else if all(|change| change.overwritten.is_some()) {
            msg!("An edit of {skills} was overwritten", skills)
        } else if all(|change| !change.lost_by.is_empty()) {
            let agents = crate::changes::agent_names(losses.iter().flat_map(losers));
            msg!("{agents} stopped loading {skills}", agents, skills)
        } else {
            msg!("{skills} disappeared, stopped loading or lost an edit", skills)
        };
        let gain = msg!("That happened outside Skillscope. Activity shows what changed, and has the earlier versions.");
        self.advise(AdviceKind::Lost, title, gain, NextStep::ShowActivity)
            .skills = names.into_iter().collect();
    }
}

/// To dismiss a loss is to have seen it, so that the next one shows again.
pub(super) fn dismiss_losses(env: &Environment, names: &[String]) -> crate::base::error::Result<()> {
    let losses = news::load(env)?
        .into_iter()
        .filter(|change| change.is_loss() && names.contains(&change.skill.name));
    news::mark_as_seen(env, &Vec::from_iter(losses.map(|change| change.shown())))
}
