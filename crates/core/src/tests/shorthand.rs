//! Short ways for tests to ask what the programs ask.

use crate::base::error::Result;
use crate::changes::preview::{self, Preview};
use crate::changes::{self, Intent, Options, Proposal};
use crate::edit::Change;
use crate::edit::undo_redo::Direction;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::survey::Survey;
use crate::usage::tally::{self, UsageReport};
use crate::{advice, agents, checks};

pub fn survey_from(env: &Environment) -> Survey {
    Survey::new(env.clone(), &agents::shown(&Default::default(), env))
}

pub fn undo(env: &Environment, id: Option<u32>) -> Result<Change> {
    Ok(changes::undo::apply(env, || survey_from(env), id, Direction::Undo)?.0)
}

pub fn redo(env: &Environment, id: Option<u32>) -> Result<Change> {
    Ok(changes::undo::apply(env, || survey_from(env), id, Direction::Redo)?.0)
}

impl Survey {
    pub fn plan(&self, intent: &Intent) -> Result<Proposal> {
        changes::plan(self, intent, &Options::default())
    }

    pub fn plan_what_fits(&self, intent: &Intent) -> Result<Proposal> {
        changes::plan(self, intent, &Options::keep_going())
    }

    pub fn checkup(&self) -> Result<advice::Checkup> {
        let reviewed = crate::review::installed::outlines(self, &mut Default::default())?;
        advice::checkup(self, &checks::check(self, &checks::checkable(self))?, &reviewed)
    }

    pub fn usage(&self) -> Result<UsageReport> {
        tally::report(self, tally::current(self)?.as_ref())
    }

    pub fn fit(&self, agent: AgentId) -> Result<Intent> {
        Ok(changes::fit::propose(self, agent, tally::unstored(self)?.as_ref())?.intent())
    }
}

impl Proposal {
    pub fn preview(&self, survey: &Survey) -> Preview {
        preview::of(self, survey)
    }

    pub fn is_empty(&self) -> bool {
        self.plan.is_empty()
    }

    pub fn notes(&self) -> Vec<String> {
        self.plan.notes.iter().map(|note| note.phrase.english()).collect()
    }
}

impl crate::edit::Plan {
    /// The steps alone, with no versions recorded.
    pub fn apply(&self, env: &Environment) -> Result<Option<Change>> {
        crate::edit::exclusively(env, |journal| self.apply_in(journal))
    }
}
