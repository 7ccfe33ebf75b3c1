//! Changes to the files inside a skill.

use super::Work;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::OPEN_BYTES;
use crate::base::stamp::stamp;
use crate::base::text;
use crate::edit::trash;
use crate::survey::{Handle, Target};
use std::path::PathBuf;

impl Work<'_> {
    pub(super) fn save_file(&mut self, skill: &Handle, file: &str, text: &str, base: &str) -> Result<Phrase> {
        let target = self.subject(skill)?;
        let path = self.survey.contents_of(&target, file)?;
        let before = self
            .plan
            .disk
            .fresh()
            .read(&path)
            .map_err(|_| Error::Changed(path.clone()))?;
        if stamp(&before) != base {
            return Err(Error::Changed(path));
        } else if text.len() as u64 > OPEN_BYTES {
            return Err(self
                .survey
                .place
                .refuse(say!("The editor saves no file larger than 8 MiB.")));
        }
        let after = text::dressed_like(
            str::from_utf8(&before).map_err(|_| Error::Undecodable(path.clone()))?,
            text,
        );
        self.warn_if_owned(&target);
        self.plan.replace(&path, Some(before), after.into_bytes())?;
        Ok(if path == target.real {
            say!("Edited {name}", name = target.name)
        } else {
            say!("Edited {file} in {name}", file, name = target.name)
        })
    }

    /// A file other than the skill's own, which is renamed and removed with the skill.
    fn other_file(&mut self, skill: &Handle, file: &str) -> Result<(Target, PathBuf)> {
        let target = self.survey.target(skill)?;
        self.plan.add_subject(&target.real);
        let path = self.survey.entry_of(&target, file)?;
        if path == target.real && self.plan.disk.exists(&path) && crate::base::paths::file_name(&path) == "SKILL.md" {
            return Err(self.refuse(say!(
                "SKILL.md is the skill itself. Rename the skill, or move it to the trash."
            )));
        }
        self.warn_if_owned(&target);
        Ok((target, path))
    }

    pub(super) fn add_file(&mut self, skill: &Handle, file: &str) -> Result<Phrase> {
        let (target, path) = self.other_file(skill, file)?;
        self.plan.create(&path, Vec::new(), false)?;
        Ok(say!("Added {file} to {name}", file, name = target.name))
    }

    pub(super) fn rename_file(&mut self, skill: &Handle, file: &str, to: &str) -> Result<Phrase> {
        let (target, path) = self.other_file(skill, file)?;
        let new = self.survey.entry_of(&target, to)?;
        self.plan.rename(&path, &new)?;
        self.plan
            .focus_on((path == target.real).then(|| target.path.with_file_name(to)));
        Ok(say!("Renamed {file} to {to} in {name}", file, to, name = target.name))
    }

    pub(super) fn delete_file(&mut self, skill: &Handle, file: &str) -> Result<Phrase> {
        let (target, path) = self.other_file(skill, file)?;
        trash::put(&mut self.plan, &path, &format!("{}/{file}", target.name))?;
        Ok(say!("Moved {file} of {name} to the trash", file, name = target.name))
    }
}
