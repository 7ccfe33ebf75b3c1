//! Applies the checks' fixes, one at a time, since each may bring the next fault to light.

use super::builder::{PlanBuilder, names};
use super::hide::hide_one;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::text;
use crate::checks::{Fix, Subject};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::survey::{Handle, Target};

/// More than any one file needs, so that two fixes cannot undo each other for ever.
const ROUNDS: usize = 50;

pub(super) fn fix(builder: &mut PlanBuilder, handles: &[Handle], code: Option<&str>) -> Result<Phrase> {
    let mut fixed = Vec::new();
    let mut count = 0;
    for target in builder.members(handles)? {
        let applied = builder.attempt(&target, |builder| match fix_one(builder, &target, code) {
            // A check of a whole home always meets some of these.
            Err(Error::ReadOnly(_)) if handles.len() > 1 => {
                builder
                    .plan
                    .note(msg!("{name} is read-only, and is left as it is.", name = target.name));
                Ok(0)
            }
            other => other,
        })?;
        if let Some(applied @ 1..) = applied {
            builder.warn_if_owned(&target);
            builder.expected.fixed.insert(builder.survey.skill_path(&target.real));
            builder.subjects.push(target.real.clone());
            fixed.push(target);
            count += applied;
        }
    }
    let findings = Phrase::counted(count, msg!("1 finding"), msg!("{count} findings", count));
    Ok(msg!("Fixed {findings} in {names}", findings, names = names(&fixed)))
}

fn fix_one(builder: &mut PlanBuilder, target: &Target, code: Option<&str>) -> Result<usize> {
    let mut real = target.real.clone();
    let mut is_hidden = false;
    let mut flagged_at_first = None;
    let is_flagged = |skill: &Subject| skill.field(HIDE_KEY).is_some_and(Node::is_true);
    for applied in 0..ROUNDS {
        let Ok(bytes) = builder.plan.disk.read(&real) else {
            return Ok(applied);
        };
        let subject = Subject::new(builder.survey, &builder.plan.disk, &real, bytes.clone());
        let was_flagged = *flagged_at_first.get_or_insert(is_flagged(&subject));
        let fix = subject
            .hits()
            // A flag that a fix has made true hides the skill from every agent, and not only from those that read it.
            .filter(|(check, hit)| {
                code.is_none_or(|code| code == check.code)
                    || (!was_flagged && matches!(hit.fix, Some((_, Fix::Hide))) && is_flagged(&subject))
            })
            .filter_map(|(_, hit)| {
                hit.fix
                    .map(|(what, fix)| (msg!("{fault} Fix: {what}.", fault = hit.message, what), fix))
            })
            // The verdicts behind that finding are those from before the plan, and do not show its fix.
            .find(|(_, fix)| !(is_hidden && matches!(fix, Fix::Hide)));
        let Some((what, fix)) = fix else {
            return Ok(applied);
        };
        match fix {
            Fix::Text(new) => builder.plan.replace(
                &real,
                Some(bytes.clone()),
                text::with_line_endings_of(&String::from_utf8_lossy(&bytes), &new).into_bytes(),
            )?,
            Fix::Bytes(new) => builder.plan.replace(&real, Some(bytes), new)?,
            Fix::MakeExecutable(script) => builder.plan.make_executable(&script)?,
            Fix::Hide => {
                hide_one(
                    builder,
                    &Target {
                        real: real.clone(),
                        ..target.clone()
                    },
                    true,
                )?;
                is_hidden = true;
            }
            Fix::RenameToSkillMd => {
                builder.plan.rename(&real, &real.with_file_name("SKILL.md"))?;
                real.set_file_name("SKILL.md");
                builder.plan.focus_on(Some(target.path.with_file_name("SKILL.md")));
            }
        }
        builder.details.push((target.name.clone(), what));
    }
    Ok(ROUNDS)
}
