//! Changes made from the window. A preview's plan is held, so that what is applied is what was shown.

use super::session::Session;
use crate::base::error::Result;
use crate::base::language::say;
use crate::base::mutex::locked;
use crate::edit::{Change, Plan};
use crate::intents::{Intent, Preview};
use crate::os::place::Place;
use crate::survey::Handle;
use serde::Serialize;
use ts_rs::TS;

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

impl Session {
    pub(super) fn preview(&self, intent: &Intent) -> Result<HeldPlan> {
        /// Previews can finish out of order while the user types.
        const KEPT: usize = 4;
        let survey = self.survey();
        let plan = survey.plan(intent)?;
        let (preview, empty) = (plan.preview(&survey), plan.is_empty());
        let (count, plans) = &mut *locked(&self.held);
        *count += 1;
        plans.insert(*count, plan.detached());
        (plans.len() > KEPT).then(|| plans.pop_first());
        Ok(HeldPlan {
            plan: *count,
            empty,
            preview,
        })
    }

    pub(super) fn apply_held(&self, id: u32) -> Result<Applied> {
        let plan = std::mem::take(&mut locked(&self.held).1).remove(&id);
        self.apply(&plan.ok_or_else(|| {
            self.survey()
                .place
                .refuse(say!("That preview is out of date. Try again."))
        })?)
    }

    pub(super) fn apply(&self, plan: &Plan) -> Result<Applied> {
        let change = self.then_reread(plan.apply(&self.survey().place))?;
        Ok(Applied {
            change,
            notes: plan.notes().to_vec(),
            focus: plan.focus(),
        })
    }

    pub(super) fn turn(
        &self,
        turn: fn(&Place, Option<u32>) -> Result<Change>,
        id: Option<u32>,
    ) -> Result<Option<Change>> {
        self.then_reread(turn(&self.survey().place, id).map(Some))
    }
}
