//! Gives a home's place what has changed on this machine.
//!
//! The plan may stop after any step. Our bases come first, so a write that never ends is one that the place has lost. The
//! manifest comes after the files that it lists, and before the removal of those that it no longer does.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::sources::pinned::MANIFEST;
use crate::survey::Target;
use crate::sync::{Comparison, Skill};

pub(super) fn give(builder: &mut PlanBuilder, comparison: &Comparison) -> Result<Phrase> {
    let there = &comparison.there;
    let outgoing = comparison.outgoing();
    let count = outgoing.manifest.skills.len();
    let file = there.top.join(MANIFEST);
    outgoing.bases.save(&mut builder.plan)?;
    for skill in &outgoing.recorded {
        keep_originals(builder, skill, [&skill.here, &skill.merged]);
    }
    for (path, contents, mode) in &outgoing.puts {
        builder.plan.put_file(path, contents.clone(), *mode)?;
    }
    outgoing
        .manifest
        .save(&mut builder.plan, &file, there.manifest.as_ref())?;
    for path in &outgoing.deletions {
        builder.plan.delete_within(&there.top, path)?;
    }
    outgoing.bases.drop_old(&mut builder.plan, |key| there.revision(key))?;
    for record in &comparison.wishes.adopted {
        builder.installs.set(&builder.plan, record.clone());
    }
    for (skill, error) in outgoing.failed {
        builder.leave_out(&target_of(comparison, skill), error, None)?;
    }
    for skill in &comparison.skills {
        let target = || target_of(comparison, skill);
        if let Some(why) = skill.withheld.clone() {
            builder.leave_out(&target(), Error::Refused(why), None)?;
        } else if let Some(why) = skill.staying_home() {
            builder.leave_out_part(&target(), why, None);
        }
    }
    Ok(msg!(
        "Pinned {skills} in {path}",
        skills = Phrase::counted(count, msg!("1 skill"), msg!("{count} skills", count)),
        path = builder.show(&file)
    ))
}

/// For a skill that may not be on this machine.
pub(super) fn target_of(comparison: &Comparison, skill: &Skill) -> Target {
    let file = match &skill.copy {
        Some(copy) => copy.own_file(&comparison.survey().disk, &copy.holder),
        None => comparison
            .there
            .store()
            .join(&skill.id)
            .join(crate::sources::tree::OWN_FILE),
    };
    Target::at(file, skill.name())
}

/// Later merges start from the texts of these states.
pub(super) fn keep_originals(builder: &mut PlanBuilder, skill: &Skill, states: [&Option<crate::sync::SkillState>; 2]) {
    let files = states.into_iter().flatten().flat_map(|state| &state.files);
    let files = std::collections::BTreeMap::from_iter(files.map(|(path, file)| (&file.hash, path)));
    for (hash, path) in files {
        if let Some(contents) = skill.contents(builder.plan.env, path, hash) {
            builder.plan.keep_original(contents);
        }
    }
    if let Some(Ok(fetched)) = &skill.fetched {
        builder.plan.keep_staged(&fetched.staging);
    }
}
