//! Hiding from the model: the frontmatter key, and whatever else an agent that reads the skill needs.

use super::{Work, names};
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::frontmatter::HIDE_KEY;
use crate::frontmatter::edit::New;
use crate::model::{Skill, Status};
use crate::survey::{Handle, Target};
use std::collections::HashMap;
use std::path::Path;

impl Work<'_, '_> {
    pub(super) fn hide(&mut self, handles: &[Handle], hidden: bool) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        self.hide_targets(&targets, hidden)?;
        Ok(if hidden {
            say!("Hid {names} from the model", names = names(&targets))
        } else {
            say!("Showed {names} to the model again", names = names(&targets))
        })
    }

    pub(super) fn hide_targets(&mut self, targets: &[Target], hidden: bool) -> Result<()> {
        for target in targets {
            self.warn_if_owned(target);
            self.set_field(
                &target.real,
                HIDE_KEY,
                if hidden { New::Bool(true) } else { New::Nothing },
            )?;
        }
        for view in &self.survey.views {
            let reads = |skill: &&Skill| !matches!(skill.status, Status::Skipped | Status::Rejected | Status::Unknown);
            let read: HashMap<&Path, _> = view
                .skills
                .iter()
                .filter(reads)
                .map(|skill| (&*skill.real, skill))
                .collect();
            for skill in targets.iter().filter_map(|target| read.get(&*target.real)) {
                view.agent.rules().hide(self.plan, skill, hidden)?;
            }
        }
        Ok(())
    }
}
