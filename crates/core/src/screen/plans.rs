//! The plans behind the previews that the window shows, held so that what is applied is what was shown.

use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::mutex::locked;
use crate::changes::{self, Intent, Misfits, Preview};
use crate::edit::{Change, Plan};
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Mutex;
use ts_rs::TS;

/// Previews can finish out of order while the user types.
const KEPT: usize = 4;

#[derive(Default)]
pub struct HeldPlans(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    last_id: u32,
    plans: BTreeMap<u32, Plan>,
}

#[derive(Serialize, TS)]
pub struct HeldPlan {
    plan: u32,
    empty: bool,
    preview: Preview,
}

#[derive(Serialize, TS)]
pub struct Applied {
    /// `None` if there was nothing to do.
    change: Option<Change>,
    notes: Vec<String>,
    focus: Option<Handle>,
}

impl Applied {
    pub fn new(plan: &Plan, change: Option<Change>) -> Self {
        Self {
            change,
            notes: plan.notes().to_vec(),
            focus: plan.focus.as_deref().map(Handle::of),
        }
    }
}

impl HeldPlans {
    pub fn preview(&self, survey: &Survey, intent: &Intent) -> Result<HeldPlan> {
        let plan = changes::plan(survey, intent, Misfits::LeaveOut)?;
        let there = match intent {
            Intent::UseSets { .. } => changes::survey_for(survey, intent)?,
            _ => None,
        };
        Ok(HeldPlan {
            preview: changes::preview(&plan, there.as_ref().unwrap_or(survey)),
            empty: plan.is_empty(),
            plan: self.hold(plan.detached()),
        })
    }

    fn hold(&self, plan: Plan) -> u32 {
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
            .ok_or_else(|| Error::Refused(say!("That preview is out of date. Try again.")))
    }
}
