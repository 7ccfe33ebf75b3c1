//! Moving skills to the trash, restoring them, and emptying it.

use super::{PlanBuilder, names};
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::edit::{self, trash};
use crate::os::place::Place;
use crate::os::write;
use crate::sources::record;
use crate::survey::{Handle, Target};
use std::path::Path;

pub(super) fn trash(builder: &mut PlanBuilder, handles: &[Handle]) -> Result<Phrase> {
    let targets = builder.subjects(handles)?;
    let disk = &builder.survey.disk;
    let mut doomed: Vec<_> = targets
        .iter()
        .map(|target| (disk.locate(&builder.survey.extent(&target.path)), target))
        .collect();
    // Links go first, while they can still be told from what they lead to.
    doomed.sort_by_cached_key(|(at, _)| disk.link_target(at).is_none());
    for (at, target) in doomed {
        if builder.plan.disk.kind(&at).is_some() {
            builder.attempt(target, |builder| trash_one(builder, target, &at))?;
        }
    }
    targets.iter().for_each(|target| warn_of_dead_links(builder, target));
    Ok(say!("Moved {names} to the trash", names = names(&targets)))
}

fn trash_one(builder: &mut PlanBuilder, target: &Target, at: &Path) -> Result<()> {
    let disk = &builder.survey.disk;
    if disk.link_target(at).is_none() {
        builder.warn_if_owned(target);
        warn_of_other_mounts(builder, target);
    } else if disk.exists(at) {
        builder.plan.note(say!(
            "{path} is a link. Only the link goes; {target} stays.",
            path = builder.show(at),
            target = builder.show(&disk.real(at))
        ));
    }
    trash::put(&mut builder.plan, at, &target.name).map(drop)
}

/// A folder that is mounted in two places is two rows to an agent, and the preview cannot show both going.
fn warn_of_other_mounts(builder: &mut PlanBuilder, target: &Target) {
    const COMPARED: usize = 32;
    let disk = &builder.survey.disk;
    for (_, other) in builder
        .survey
        .named(&target.name)
        .filter(|(_, other)| other.real != target.real)
        .take(COMPARED)
    {
        if disk.identity(&other.real) == disk.identity(&target.real) {
            builder.plan.note(say!(
                "{path} is the same folder, and goes too.",
                path = builder.show(other.folder())
            ));
        }
    }
}

fn warn_of_dead_links(builder: &mut PlanBuilder, target: &Target) {
    for (view, skill) in builder.survey.verdicts(&target.real) {
        for path in skill.locations() {
            let link = builder.survey.extent(path);
            if !builder.plan.disk.exists(path) && builder.plan.disk.kind(&link).is_some() {
                builder.plan.note(say!(
                    "{agent} loses it too: {link} links to it, and will lead nowhere.",
                    link = builder.show(&link),
                    agent = view.agent.title()
                ));
            }
        }
    }
}

pub(super) fn restore(builder: &mut PlanBuilder, item: &str) -> Result<Phrase> {
    let (name, path) = trash::restore(&mut builder.plan, item)?;
    let file = if builder.plan.disk.is_folder(&path) {
        path.join("SKILL.md")
    } else {
        path
    };
    builder.plan.focus_on(Some(file));
    Ok(say!("Restored {name} from the trash", name))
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
