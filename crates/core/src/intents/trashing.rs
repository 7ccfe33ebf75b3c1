//! Moving skills to the trash, restoring them, and emptying it.

use super::{Work, names};
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::edit::{self, trash};
use crate::os::place::Place;
use crate::os::write;
use crate::sources::record;
use crate::survey::{Handle, Target};
use std::path::Path;

impl Work<'_> {
    pub(super) fn trash(&mut self, handles: &[Handle]) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        let disk = &self.survey.disk;
        let mut doomed: Vec<_> = targets
            .iter()
            .map(|target| (disk.locate(&self.survey.extent(&target.path)), target))
            .collect();
        // Links go first, while they can still be told from what they lead to.
        doomed.sort_by_cached_key(|(at, _)| disk.link_target(at).is_none());
        for (at, target) in doomed {
            if self.plan.disk.kind(&at).is_some() {
                self.attempt(target, |work| work.trash_one(target, &at))?;
            }
        }
        targets.iter().for_each(|target| self.warn_of_dead_links(target));
        Ok(say!("Moved {names} to the trash", names = names(&targets)))
    }

    fn trash_one(&mut self, target: &Target, at: &Path) -> Result<()> {
        let disk = &self.survey.disk;
        if disk.link_target(at).is_none() {
            self.warn_if_owned(target);
            self.warn_of_other_mounts(target);
        } else if disk.exists(at) {
            self.plan.note(say!(
                "{path} is a link. Only the link goes; {target} stays.",
                path = self.show(at),
                target = self.show(&disk.real(at))
            ));
        }
        trash::put(&mut self.plan, at, &target.name).map(drop)
    }

    /// A folder that is mounted in two places is two rows to an agent, and the preview cannot show both going.
    fn warn_of_other_mounts(&mut self, target: &Target) {
        const COMPARED: usize = 32;
        let disk = &self.survey.disk;
        for (_, other) in self
            .survey
            .named(&target.name)
            .filter(|(_, other)| other.real != target.real)
            .take(COMPARED)
        {
            if disk.identity(&other.real) == disk.identity(&target.real) {
                self.plan.note(say!(
                    "{path} is the same folder, and goes too.",
                    path = self.show(other.folder())
                ));
            }
        }
    }

    fn warn_of_dead_links(&mut self, target: &Target) {
        for (view, skill) in self.survey.verdicts(&target.real) {
            for path in skill.locations() {
                let link = self.survey.extent(path);
                if !self.plan.disk.exists(path) && self.plan.disk.kind(&link).is_some() {
                    self.plan.note(say!(
                        "{agent} loses it too: {link} links to it, and will lead nowhere.",
                        link = self.show(&link),
                        agent = view.agent.title()
                    ));
                }
            }
        }
    }

    pub(super) fn restore(&mut self, item: &str) -> Result<Phrase> {
        let (name, path) = trash::restore(&mut self.plan, item)?;
        let file = if self.plan.disk.is_folder(&path) {
            path.join("SKILL.md")
        } else {
            path
        };
        self.plan.focus_on(Some(file));
        Ok(say!("Restored {name} from the trash", name))
    }
}

/// Deletes these items for good, with the records of where they were installed from.
pub fn empty_trash(place: &Place, ids: &[String]) -> Result<()> {
    edit::exclusively(place, |_| {
        let installs = record::all(place)?;
        for holder in ids.iter().filter_map(|id| trash::holder(place, id)) {
            trash::erase(place, &holder)?;
            for (file, _) in installs.iter().filter(|(_, record)| record.folder.starts_with(&holder)) {
                write::erase(file)?;
            }
        }
        Ok(())
    })
}
