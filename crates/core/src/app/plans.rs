//! The plans behind the previews that the window shows, held so that what is applied is what was shown.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::mutex::locked;
use crate::changes::preview::{self, Preview, ShownNote};
use crate::changes::{self, Intent, Options};
use crate::edit::{Change, Note, Plan};
use crate::os::environment::Environment;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Mutex;
use ts_rs::TS;

/// Previews can finish out of order while the user types.
const KEPT: usize = 4;

#[derive(Default)]
pub struct PendingPlans(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    last_id: u32,
    plans: BTreeMap<u32, Plan>,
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
    change: Option<Change>,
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
            ..Options::keep_going()
        };
        let proposal = changes::plan(survey, intent, &options)?;
        let preview = preview::of(&proposal, survey);
        // Its picture of the disk is large, and applying does not need it.
        let plan = Plan {
            disk: Default::default(),
            ..proposal.plan
        };
        Ok(PendingPlan {
            preview,
            empty: plan.is_empty(),
            plan: self.keep(plan),
        })
    }

    fn keep(&self, plan: Plan) -> u32 {
        let mut shelf = locked(&self.0);
        shelf.last_id += 1;
        let id = shelf.last_id;
        shelf.plans.insert(id, plan);
        if shelf.plans.len() > KEPT {
            shelf.plans.pop_first();
        }
        id
    }

    /// Drops the others, which were made for the disk as it is before this one.
    pub fn take(&self, id: u32) -> Result<Plan> {
        let mut plans = std::mem::take(&mut locked(&self.0).plans);
        plans
            .remove(&id)
            .ok_or_else(|| Error::Refused(msg!("That preview is out of date. Try again.")))
    }
}
