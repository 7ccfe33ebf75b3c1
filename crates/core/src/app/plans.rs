//! The plans behind the previews that the window shows, held so that what is applied is what was shown.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::mutex::locked;
use crate::changes::preview::{self, Preview, ShownNote};
use crate::changes::{self, Intent, Options, Proposal};
use crate::edit::step::Step;
use crate::edit::{Change, Note};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use ts_rs::TS;

/// Previews can finish out of order while the user types.
const KEPT: usize = 4;

#[derive(Default)]
pub struct PendingPlans(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    last_id: u32,
    plans: BTreeMap<u32, Shown>,
}

struct Shown {
    proposal: Proposal,
    /// What was asked for, if the plan moves something.
    request: Option<(Intent, Options)>,
}

#[derive(Serialize, TS)]
pub struct PendingPlan {
    plan: u32,
    empty: bool,
    preview: Preview,
}

#[derive(Serialize, TS)]
pub struct Applied {
    /// `None` if there was nothing to do.
    pub(super) change: Option<Change>,
    notes: Vec<ShownNote>,
    focus: Option<Handle>,
}

impl Applied {
    pub fn new(env: &Environment, change: Option<Change>, notes: &[Note], focus: Option<&std::path::Path>) -> Self {
        Self {
            change,
            notes: ShownNote::all(env, notes),
            focus: focus.map(Handle::of),
        }
    }
}

impl PendingPlans {
    /// `include` has the ids of the choices that are ticked.
    pub fn preview(&self, survey: &Survey, intent: &Intent, include: Vec<String>) -> Result<PendingPlan> {
        let options = Options {
            include: include.into_iter().collect(),
            shows_ticks: true,
            ..Options::keep_going()
        };
        let proposal = changes::plan(survey, intent, &options)?;
        let preview = preview::of(&proposal, survey);
        let plan = &proposal.plan;
        let moves = plan.steps.iter().any(|step| matches!(step, Step::Move { .. }));
        let request = moves.then(|| (intent.clone(), options));
        Ok(PendingPlan {
            preview,
            empty: plan.is_empty(),
            plan: self.keep(Shown {
                proposal: proposal.without_preview(),
                request,
            }),
        })
    }

    fn keep(&self, shown: Shown) -> u32 {
        let mut kept = locked(&self.0);
        kept.last_id += 1;
        let id = kept.last_id;
        kept.plans.insert(id, shown);
        if kept.plans.len() > KEPT {
            kept.plans.pop_first();
        }
        id
    }

    /// Drops the others, which were made for the disk as it is before this one.
    pub fn take(&self, id: u32, survey: impl FnOnce() -> Arc<Survey>) -> Result<Proposal> {
        let mut plans = std::mem::take(&mut locked(&self.0).plans);
        let Some(Shown { proposal, request }) = plans.remove(&id) else {
            return Err(Error::Refused(msg!("That preview is out of date. Try again.")));
        };
        if let Some((intent, options)) = request {
            changes::refuse_if_outdated(&proposal.plan, &survey(), &intent, &options)?;
        }
        Ok(proposal)
    }
}
