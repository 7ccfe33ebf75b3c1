//! Short ways for tests to ask a survey what the programs ask.

use crate::base::error::Result;
use crate::changes::{self, Intent, Misfits, Preview};
use crate::edit::Plan;
use crate::survey::Survey;
use crate::usage::tally::{self, UsageReport};
use crate::{advice, checks};

impl Survey {
    pub fn plan(&self, intent: &Intent) -> Result<Plan> {
        changes::plan(self, intent, Misfits::RefuseAll)
    }

    pub fn plan_what_fits(&self, intent: &Intent) -> Result<Plan> {
        changes::plan(self, intent, Misfits::LeaveOut)
    }

    pub fn checkup(&self) -> Result<advice::Checkup> {
        advice::checkup(self, &checks::check(self, &checks::checkable(self))?)
    }

    pub fn usage(&self) -> Result<UsageReport> {
        Ok(tally::report(self, tally::current(self)?.as_ref()))
    }

    pub fn fit(&self, agent: crate::model::AgentId) -> Result<Intent> {
        Ok(changes::fit::propose(self, agent, tally::unstored(self)?.as_ref())?.intent())
    }
}

impl Plan {
    pub fn preview(&self, survey: &Survey) -> Preview {
        changes::preview(self, survey)
    }
}
