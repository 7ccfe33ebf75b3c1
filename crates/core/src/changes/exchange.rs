//! Syncs a home with its place in both directions: take, give, and again if another machine came in between.
//!
//! Only taking is a change in the history. Giving alters nothing of the user's, and Undo must stay with what they did last.

use super::{Arrival, Intent, LeftOut, Options, Proposal, plan};
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::edit::{Change, Note};
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::sources::Progress;
use crate::store::config::Config;
use crate::sync::{Bases, Comparison, DifferenceKind, Fetched, OpenPlace, Place, SyncStatus};
use std::sync::Arc;

/// Each round that fails has lost to another machine, which has then made progress.
const ROUNDS: usize = 8;

pub struct Exchange<'a> {
    pub env: &'a Environment,
    /// The agents that the user sees.
    pub shown: &'a [AgentId],
    pub progress: &'a Progress,
    /// Nobody has asked for this one, so it does not bring back what the user has just undone.
    pub is_unattended: bool,
    /// Makes a change to this machine.
    pub apply: &'a dyn Fn(&Proposal) -> Result<Option<Change>>,
}

#[derive(Default)]
pub struct Exchanged {
    /// What it changed on this machine.
    pub changes: Vec<Change>,
    /// The names of the skills that the place got or lost.
    pub given: Vec<String>,
    pub notes: Vec<Note>,
    /// What the versions that it took can do that the last could not.
    pub arrivals: Vec<Arrival>,
    pub left_out: Vec<LeftOut>,
    /// What its conflicts and the versions held back need in order to be shown without the network.
    pub fetched: Fetched,
}

/// A place that has lost its manifest is far more often out of reach than emptied.
pub fn refuse_if_gone(comparison: &Comparison, place: &Place) -> Result<()> {
    let env = &comparison.survey().env;
    if comparison.there.manifest.is_some() || Config::load(env)?.sync_with != Some(place.text(env)) {
        return Ok(());
    }
    Err(Error::Refused(msg!(
        "{place} no longer has its skillscope.toml, so nothing was synced. If you have emptied it yourself, fill it again: in the window, choose it anew, and on the command line, pin to it.",
        place = comparison.place
    )))
}

impl Exchange<'_> {
    /// `comparison` is of the place as it has just been opened. Returns also how the two compare afterwards.
    pub fn run(&self, place: &mut OpenPlace, mut comparison: Comparison) -> Result<(Exchanged, SyncStatus)> {
        crate::copies::refresh(self.env)?;
        let mut done = Exchanged::default();
        let may_take = !self.is_unattended || !Bases::has_an_undone_take(self.env)?;
        for _ in 0..ROUNDS {
            comparison = comparison.fetch(self.shown, place, !may_take, self.progress)?;
            let current = Arc::new(comparison);
            let has_acted = match self.step(place, &current, may_take, &mut done) {
                Err(Error::Changed(_)) => place.refresh(self.progress).map(|()| true),
                other => other,
            };
            if !has_acted? {
                current.remember_stamps()?;
                let status = done.explain(self.env, current.status());
                if status.has(DifferenceKind::Conflict) || status.has(DifferenceKind::Held) {
                    done.fetched = current.fetched.clone();
                }
                // Freeing it would take a tenth of a sync with nothing to do. What was fetched must go before the program ends.
                if current.fetched.is_empty() {
                    rayon::spawn(move || drop(current));
                }
                return Ok((done, status));
            }
            comparison = current.again(self.shown, place)?;
        }
        Err(Error::Refused(msg!(
            "{place} or this machine keeps changing, so the sync has not ended. Try again.",
            place = comparison.place
        )))
    }

    /// Returns whether it has changed either side.
    fn step(
        &self,
        place: &mut OpenPlace,
        comparison: &Arc<Comparison>,
        may_take: bool,
        done: &mut Exchanged,
    ) -> Result<bool> {
        let plan = |intent| plan(comparison.survey(), &intent, &Options::keep_going());
        done.left_out.clear();
        if may_take && comparison.has_to_take() {
            let proposal = plan(Intent::Take(comparison.clone()))?;
            done.left_out.clone_from(&proposal.left_out);
            if let Some(change) = (self.apply)(&proposal)? {
                done.changes.push(change);
                done.arrivals
                    .extend(proposal.arrivals.into_iter().filter(|arrival| !arrival.is_held));
                done.notes.extend(proposal.plan.notes);
                return Ok(true);
            }
        }
        let outgoing = comparison.outgoing();
        if outgoing.leaves_the_place() && outgoing.bases.is_empty() && outgoing.failed.is_empty() {
            return Ok(false);
        }
        let proposal = plan(Intent::Give(comparison.clone()))?;
        done.left_out
            .extend(proposal.left_out.iter().filter(|one| !one.is_partial).cloned());
        let write = || {
            // What nobody has a copy of must not go without one.
            if comparison.skills.iter().any(|skill| skill.replaces_strays) {
                return (self.apply)(&proposal).map(drop);
            }
            proposal.plan.apply_without_history(self.env)
        };
        if outgoing.leaves_the_place() {
            return write().map(|()| false);
        }
        if place.write(self.progress, write)? {
            done.given
                .extend(outgoing.given.iter().map(|skill| skill.name().to_owned()));
        } else {
            place.refresh(self.progress)?;
        }
        Ok(true)
    }
}

impl Exchanged {
    /// What is still to come or to go after a sync waits for the cause that the plan gave.
    pub fn explain(&self, env: &Environment, mut status: SyncStatus) -> SyncStatus {
        use DifferenceKind::*;
        for difference in (status.differences.iter_mut()).filter(|one| matches!(one.kind, Incoming | Outgoing)) {
            if let Some(cause) = self.left_out.iter().find(|one| one.name == difference.name) {
                (difference.kind, difference.text) = (Waiting, env.translate(cause.why.clone()));
            }
        }
        status.differences.sort_by_key(|difference| difference.kind);
        status
    }
}
