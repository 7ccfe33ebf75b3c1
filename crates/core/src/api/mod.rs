//! The released methods that cross layers, as forwards. Nothing inside the core calls them.

use crate::advice::projects::SetSummary;
use crate::advice::{self, Checkup};
use crate::base::error::Result;
use crate::base::reason::Reason;
use crate::checks::safety::{self, Point};
use crate::checks::{self, Report};
use crate::edit::Plan;
use crate::edit::trash::TrashItem;
use crate::edit::turn::Direction;
use crate::intents::Misfits;
use crate::intents::drift::{self, SetupStatus};
use crate::intents::why::{self, Verdict};
use crate::intents::{self, Intent, Preview};
use crate::library::{Approval, approval};
use crate::model::{AgentId, Root, Scope};
use crate::os::place::Place;
use crate::sources::pinned::Setup;
use crate::sources::{self, Progress, Upstream};
use crate::store::config::Config;
use crate::survey::{Handle, Survey};
use crate::triggers::results::Suite;
use crate::triggers::stage::Stage;
use crate::triggers::{ExampleResult, Tally, Trial};
use crate::usage::tally::{self, UsageReport};
use std::path::Path;

impl Survey {
    /// One verdict for each agent of the survey.
    pub fn why(&self, skill: &Handle) -> Result<Vec<Verdict>> {
        why::verdicts(self, skill)
    }

    /// Works out a change without making it. One skill that does not fit refuses all of it.
    pub fn plan(&self, intent: &Intent) -> Result<Plan> {
        intents::plan(self, intent, Misfits::RefuseAll)
    }

    /// The same, but a change of several skills does what it can. [`Plan::left_out`] has the rest.
    pub fn plan_what_fits(&self, intent: &Intent) -> Result<Plan> {
        intents::plan(self, intent, Misfits::LeaveOut)
    }

    /// Every skill that some agent comes across, apart from built-in ones and legacy commands.
    pub fn checkable(&self) -> Vec<Handle> {
        checks::checkable(self)
    }

    /// The skills in a folder at any depth, or the one that a file is, whether or not any agent reads them.
    pub fn skills_at(&self, path: &Path) -> Result<Vec<Handle>> {
        checks::skills_at(self, path)
    }

    /// One report for each skill, in the order given.
    pub fn check(&self, skills: &[Handle]) -> Result<Vec<Report>> {
        checks::check(self, skills)
    }

    /// What is most worth doing, and each agent's count and cost. This runs every check.
    pub fn checkup(&self) -> Result<Checkup> {
        advice::checkup(self, &checks::check(self, &checks::checkable(self))?)
    }

    /// The user's sets.
    pub fn sets(&self) -> Result<Vec<SetSummary>> {
        advice::projects::sets(self)
    }

    /// How often each skill was loaded. This reads on in the agents' logs, and stores how far it got.
    pub fn usage(&self) -> Result<UsageReport> {
        Ok(tally::report(self, tally::current(self)?.as_ref()))
    }

    /// The smallest change that brings the agent under its budget. It changes nothing if the agent is under it.
    pub fn fit(&self, agent: AgentId) -> Result<Intent> {
        Ok(intents::fit::propose(self, agent, tally::unstored(self)?.as_ref())?.intent())
    }

    /// Asks which of the agent's skills this request calls for.
    pub fn try_request(&self, agent: AgentId, request: &str, trial: &Trial) -> Result<Tally> {
        Ok(trial.ask(&Stage::of(self, agent), &[request])?.remove(0))
    }

    /// Runs these skills' examples, or with no skills those of all that the agent loads.
    pub fn test_examples(&self, agent: AgentId, skills: &[Handle], trial: &Trial) -> Result<Vec<ExampleResult>> {
        Suite::of(self, agent, skills)?.run(trial)
    }

    /// What the skill could make an agent do.
    pub fn safety(&self, skill: &Handle) -> Result<Vec<Point>> {
        safety::of_skill(self, skill)
    }

    /// What an approval of the skill's scripts would cover, and whether it has one.
    pub fn approval(&self, skill: &Handle) -> Result<Approval> {
        approval::of_skill(self, skill)
    }

    /// Asks the sources of these skills, or with none given of all that have one, what they hold now.
    pub fn upstreams(&self, only: &[Handle], progress: &Progress) -> Result<Vec<Upstream>> {
        sources::upstreams(self, only, progress)
    }

    /// The same for one skill and a source that it is to have from now on. A relative path starts at `here`.
    pub fn upstream_from(&self, skill: &Handle, source: &str, here: &Path, progress: &Progress) -> Result<Upstream> {
        sources::upstream_from(self, skill, source, here, progress)
    }

    /// The same for the skills of this scope that only other installers have a record of, so that they can be pinned.
    pub fn adoptable(&self, scope: Scope, progress: &Progress) -> Result<Vec<Upstream>> {
        sources::adoptable(self, scope, progress)
    }

    /// How this machine differs from a set-up. It fetches nothing and writes nothing.
    pub fn setup_status(&self, setup: &Setup) -> Result<SetupStatus> {
        drift::status(self, setup)
    }
}

impl Plan {
    /// What it would do to files and verdicts. `survey` is the one that it was made from.
    pub fn preview(&self, survey: &Survey) -> Preview {
        intents::preview(self, survey)
    }

    /// The skill to show once the plan is applied.
    pub fn focus(&self) -> Option<Handle> {
        self.focus.as_deref().map(Handle::of)
    }
}

impl Preview {
    /// What `undo` would do, or `redo` if `undoing` is false.
    pub fn of_turn(place: &Place, id: Option<u32>, undoing: bool) -> Result<Preview> {
        intents::preview_of_turn(place, id, if undoing { Direction::Undo } else { Direction::Redo })
    }
}

impl TrashItem {
    /// Deletes these items for good. This cannot be undone.
    pub fn erase(place: &Place, ids: &[String]) -> Result<()> {
        intents::empty_trash(place, ids)
    }
}

impl Config {
    /// The agents to show: those found, unless the settings say otherwise, and Pi if that leaves none.
    pub fn agents(&self, place: &Place) -> Vec<AgentId> {
        crate::agents::shown(self, place)
    }
}

impl Reason {
    /// The cause in a plain sentence, with paths as `place` shows them.
    pub fn message(&self, agent: AgentId, place: &Place) -> String {
        place.word(agent.explain(self, place))
    }
}

impl Root {
    /// What a list calls this source, in English.
    pub fn title(&self) -> String {
        self.heading().english()
    }
}
