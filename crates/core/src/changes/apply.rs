//! Makes a change that has been worked out, between two recordings of the skills that it concerns.

use super::Proposal;
use super::outcome::Outcomes;
use crate::base::error::Result;
use crate::copies;
use crate::edit::{self, Change, Journal, Plan};
use crate::library::values;
use crate::os::environment::Environment;
use crate::os::log;
use crate::store::variable_owners::Owners;
use crate::triggers::results::KeptRuns;
use crate::versions::ours;

impl Proposal {
    /// `None` means that there was nothing to do.
    pub fn apply(&self, env: &Environment) -> Result<Option<Change>> {
        if self.plan.is_empty() && self.plan.projects.is_empty() {
            return Ok(None);
        }
        edit::exclusively(env, |journal| self.apply_in(journal))
    }

    /// For a caller that is inside `exclusively`.
    pub fn apply_in(&self, journal: &Journal) -> Result<Option<Change>> {
        let Self { plan, concerned, .. } = self;
        if let Err(error) = values::settle_owners(journal.env) {
            tracing::warn!(
                cause = log::failure(&error),
                "stored values were not given their owners"
            );
        }
        let change = ours::around(journal.env, plan, &plan.summary, concerned, || plan.apply_in(journal))?;
        KeptRuns::follow(journal.env, &plan.steps);
        if let Err(error) = Owners::follow(journal.env, |owners| {
            self.made.iter().for_each(|folder| owners.made(folder))
        }) {
            tracing::warn!(
                cause = log::failure(&error),
                "an earlier skill's values were not let go"
            );
        }
        // The change stands, whatever becomes of copies that it is not about.
        if let Err(error) = copies::refresh_in(journal) {
            tracing::warn!(cause = log::failure(&error), "kept copies were not refreshed");
        }
        Ok(change)
    }

    /// Its pictures of the disk are large, and applying does not need them.
    pub fn without_preview(self) -> Self {
        Self {
            plan: Plan {
                disk: Default::default(),
                ..self.plan
            },
            outcomes: Outcomes::default(),
            elsewhere: None,
            ..self
        }
    }
}
