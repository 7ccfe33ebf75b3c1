//! Hiding from the model: the frontmatter key, and whatever else an agent that reads the skill needs.

use super::{Work, names};
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::frontmatter::HIDE_KEY;
use crate::frontmatter::edit::New;
use crate::model::Status;
use crate::survey::{Handle, Target};

impl Work<'_> {
    pub(super) fn hide(&mut self, handles: &[Handle], hidden: bool) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        for target in &targets {
            self.attempt(target, |work| work.hide_one(target, hidden))?;
        }
        if !hidden {
            return Ok(say!("Showed {names} to the model again", names = names(&targets)));
        }
        self.note_agents_that_cannot_hide(&targets);
        Ok(say!("Hid {names} from the model", names = names(&targets)))
    }

    pub(super) fn hide_one(&mut self, target: &Target, hidden: bool) -> Result<()> {
        self.warn_if_owned(target);
        self.set_field(
            &target.real,
            HIDE_KEY,
            if hidden { New::Bool(true) } else { New::Nothing },
        )?;
        for (view, skill) in self
            .survey
            .verdicts(&target.real)
            .filter(|(_, skill)| skill.status.is_accepted())
        {
            view.agent.rules().hide(&mut self.plan, skill, hidden)?;
        }
        Ok(())
    }

    fn note_agents_that_cannot_hide(&mut self, targets: &[Target]) {
        let survey = self.survey;
        for agent in survey
            .agents()
            .into_iter()
            .filter(|agent| agent.about().switch != crate::agents::Switch::Nothing && !agent.about().can_hide)
        {
            let is_listed = |target: &&Target| {
                survey
                    .verdicts(&target.real)
                    .any(|(view, skill)| view.agent == agent && skill.is_usable() && skill.status != Status::Hidden)
            };
            let listed: Vec<_> = targets.iter().filter(is_listed).cloned().collect();
            if !listed.is_empty() {
                self.plan.note(say!(
                    "This has no effect in {agent}, which cannot hide a skill and still lists {names}. Only switching off works there.",
                    agent = agent.title(),
                    names = names(&listed)
                ));
            }
        }
    }
}
