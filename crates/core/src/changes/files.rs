//! Changes to the files inside a skill.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::limits::OPEN_BYTES;
use crate::base::text;
use crate::edit::unsaved;
use crate::survey::{Handle, Target};
use std::path::PathBuf;

pub(super) fn save_file(
    builder: &mut PlanBuilder,
    skill: &Handle,
    file: &str,
    text: &str,
    base: &str,
) -> Result<Phrase> {
    let target = builder.subject(skill)?;
    let path = builder.survey.contents_of(&target, file)?;
    let before = builder
        .plan
        .disk
        .fresh()
        .read(&path)
        .map_err(|_| Error::Changed(path.clone()))?;
    if hash(&before) != base {
        return Err(Error::Changed(path));
    } else if text.len() as u64 > OPEN_BYTES {
        return Err(Error::Refused(msg!("The editor saves no file larger than 8 MiB.")));
    }
    let after = text::with_line_endings_of(
        str::from_utf8(&before).map_err(|_| Error::Undecodable(path.clone()))?,
        text,
    );
    builder.edit(&target);
    builder.plan.replace(&path, Some(before), after.into_bytes())?;
    Ok(if path == target.real {
        msg!("Edited {name}", name = target.name)
    } else {
        msg!("Edited {file} in {name}", file, name = target.name)
    })
}

pub(super) fn save_back(builder: &mut PlanBuilder, id: &str) -> Result<Phrase> {
    let kept = unsaved::with_id(builder.plan.env, id)?;
    let kept = kept.ok_or_else(|| Error::Refused(msg!("That text is no longer kept.")))?;
    builder.plan.create(&kept.path, kept.text.into_bytes(), false)?;
    Ok(msg!("Saved {path} again", path = builder.show(&kept.path)))
}

/// A file other than the skill's own, which is renamed and removed with the skill.
fn other_file(builder: &mut PlanBuilder, skill: &Handle, file: &str) -> Result<(Target, PathBuf)> {
    let target = builder.subject(skill)?;
    let path = builder.survey.entry_of(&target, file)?;
    if path == target.real && builder.plan.disk.exists(&path) && crate::base::paths::file_name(&path) == "SKILL.md" {
        return Err(Error::Refused(msg!(
            "SKILL.md is the skill itself. Rename the skill, or move it to the trash."
        )));
    }
    builder.edit(&target);
    Ok((target, path))
}

pub(super) fn add_file(builder: &mut PlanBuilder, skill: &Handle, file: &str) -> Result<Phrase> {
    if file.ends_with(['/', '\\']) {
        return Err(Error::Refused(msg!(
            "Add the file's name after the folder, as in references/notes.md."
        )));
    }
    let (target, path) = other_file(builder, skill, file)?;
    builder.plan.create(&path, Vec::new(), false)?;
    Ok(msg!("Added {file} to {name}", file, name = target.name))
}

pub(super) fn rename_file(builder: &mut PlanBuilder, skill: &Handle, file: &str, to: &str) -> Result<Phrase> {
    let (target, path) = other_file(builder, skill, file)?;
    let new = builder.survey.entry_of(&target, to)?;
    builder.plan.rename(&path, &new)?;
    builder
        .plan
        .focus_on((path == target.real).then(|| target.path.with_file_name(to)));
    Ok(msg!("Renamed {file} to {to} in {name}", file, to, name = target.name))
}

pub(super) fn delete_file(builder: &mut PlanBuilder, skill: &Handle, file: &str) -> Result<Phrase> {
    let (target, path) = other_file(builder, skill, file)?;
    builder.trash(&path, &format!("{}/{file}", target.name))?;
    Ok(msg!("Moved {file} of {name} to the trash", file, name = target.name))
}
