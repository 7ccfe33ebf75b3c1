//! Saves a skill's examples of requests, and a description that was tried on them.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::frontmatter::edit::New;
use crate::library::approval;
use crate::survey::Handle;
use crate::triggers::examples::{self, Example};
use crate::triggers::suggest::description_hash;

pub(super) fn change_examples(
    builder: &mut PlanBuilder,
    skill: &Handle,
    add: &[Example],
    remove: &[String],
) -> Result<Phrase> {
    let target = builder.subject(skill)?;
    let Some(file) = examples::file_of(builder.survey, &target)? else {
        return Err(Error::Refused(msg!(
            "A skill that is a single file has no folder to keep examples in."
        )));
    };
    let before = builder.plan.read_if_present(&file)?;
    let written =
        str::from_utf8(before.as_deref().unwrap_or_default()).map_err(|_| Error::Undecodable(file.clone()))?;
    let after = examples::changed(builder.plan.env, &file, written, add, remove)?;
    builder.edit(&target);
    builder.plan.replace(&file, before, after.into_bytes())?;
    approval::carry_over(builder.survey, &mut builder.plan, &target)?;
    Ok(msg!("Changed the examples of {name}", name = target.name))
}

pub(super) fn describe(builder: &mut PlanBuilder, skill: &Handle, description: &str, base: &str) -> Result<Phrase> {
    let target = builder.subject(skill)?;
    if description_hash(&builder.plan.read(&target.real)?) != base {
        return Err(Error::Changed(target.real));
    }
    builder.edit(&target);
    builder.set_field(&target.real, "description", New::Text(description))?;
    Ok(msg!("Changed the description of {name}", name = target.name))
}
