//! Applies the checks' fixes, one at a time, since each may bring the next fault to light.

use super::{Work, names};
use crate::base::error::Error;
use crate::base::error::Result;
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::text;
use crate::checks::{Fix, Subject};
use crate::survey::{Handle, Target};

/// More than any one file needs, so that two fixes cannot undo each other for ever.
const ROUNDS: usize = 50;

impl Work<'_> {
    pub(super) fn fix(&mut self, handles: &[Handle], code: Option<&str>) -> Result<Phrase> {
        let mut fixed = Vec::new();
        let mut count = 0;
        for target in self.members(handles)? {
            let applied = self.attempt(&target, |work| match work.fix_one(&target, code) {
                // A check of a whole home always meets some of these.
                Err(Error::ReadOnly(_)) if handles.len() > 1 => {
                    work.plan
                        .note(say!("{name} is read-only, and is left as it is.", name = target.name));
                    Ok(0)
                }
                other => other,
            })?;
            if let Some(applied @ 1..) = applied {
                self.warn_if_owned(&target);
                self.plan.add_subject(&target.real);
                fixed.push(target);
                count += applied;
            }
        }
        let findings = Phrase::counted(count, say!("1 finding"), say!("{count} findings", count));
        Ok(say!("Fixed {findings} in {names}", findings, names = names(&fixed)))
    }

    fn fix_one(&mut self, target: &Target, code: Option<&str>) -> Result<usize> {
        let mut real = target.real.clone();
        let mut is_hidden = false;
        for applied in 0..ROUNDS {
            let Ok(bytes) = self.plan.disk.read(&real) else {
                return Ok(applied);
            };
            let subject = Subject::new(self.survey, &self.plan.disk, &real, bytes.clone());
            let fixes = subject
                .hits()
                .filter(|(check, _)| code.is_none_or(|code| code == check.code))
                .filter_map(|(_, hit)| hit.fix);
            // The verdicts behind that finding are those from before the plan, and do not show its fix.
            let Some(fix) = fixes
                .map(|(_, fix)| fix)
                .find(|fix| !(is_hidden && matches!(fix, Fix::Hide)))
            else {
                return Ok(applied);
            };
            match fix {
                Fix::Text(new) => self.plan.replace(
                    &real,
                    Some(bytes.clone()),
                    text::dressed_like(&String::from_utf8_lossy(&bytes), &new).into_bytes(),
                )?,
                Fix::Bytes(new) => self.plan.replace(&real, Some(bytes), new)?,
                Fix::MakeExecutable(script) => self.plan.make_executable(&script)?,
                Fix::Hide => {
                    self.hide_one(
                        &Target {
                            real: real.clone(),
                            ..target.clone()
                        },
                        true,
                    )?;
                    is_hidden = true;
                }
                Fix::RenameToSkillMd => {
                    self.plan.rename(&real, &real.with_file_name("SKILL.md"))?;
                    real.set_file_name("SKILL.md");
                    self.plan.focus_on(Some(target.path.with_file_name("SKILL.md")));
                }
            }
        }
        Ok(ROUNDS)
    }
}
