//! Our own records follow the skills that they are about.

use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::disk::Disk;
use crate::edit::step::Step;
use crate::edit::{Moves, Planner};
use crate::library::drafts;
use crate::review::accepted::Accepted;
use crate::store::sets::Renamed;
use crate::store::shelf::Shelved;
use crate::store::{StoredPath, records};
use crate::survey::Target;
use std::collections::BTreeSet;

pub(super) fn follow(builder: &mut PlanBuilder) -> Result<()> {
    if let Some(moved_skill) = builder.moved_skill.take()
        && let Some(name) = &moved_skill.name
    {
        follow_name(builder, &moved_skill.target, name)?;
    }
    let moves = Moves::of(builder.plan.steps());
    if !moves.is_empty() {
        follow_in_drafts(&mut builder.plan, &moves)?;
    }
    builder.delivered = builder.installs.folders().map(Into::into).collect();
    std::mem::take(&mut builder.installs).plan(&mut builder.plan)
}

/// Sets, the note and the count of uses follow a skill to its new name. Another copy keeps the old one in its sets.
fn follow_name(builder: &mut PlanBuilder, target: &Target, new: &str) -> Result<()> {
    let survey = builder.survey;
    let old_names = BTreeSet::from_iter(survey.names_of(&target.real).chain([&target.name]));
    for old in old_names.into_iter().filter(|old| *old != new) {
        let is_shared = survey.named(old).any(|(_, other)| other.real != target.real);
        builder.change_sets(|sets| {
            for set in sets.sets.values_mut().filter(|set| set.skills.contains(old)) {
                set.skills.insert(new.to_owned());
                set.skills.retain(|skill| is_shared || skill != old);
            }
            let note = if is_shared {
                sets.notes.get(old).cloned()
            } else {
                sets.notes.remove(old)
            };
            sets.notes.extend(note.map(|note| (new.to_owned(), note)));
        })?;
        builder.projects()?.follow_rename(old, new, is_shared);
        follow_on_shelf(builder, target, old, new)?;
        Accepted::follow_rename(&mut builder.plan, old, new)?;
        if !is_shared {
            remember_rename(builder, old, new)?;
        }
    }
    Ok(())
}

/// For a rename whose sets and notes come with it from another machine.
pub fn note_new_name(builder: &mut PlanBuilder, old: &str, new: &str) -> Result<()> {
    builder.projects()?.follow_rename(old, new, false);
    Accepted::follow_rename(&mut builder.plan, old, new)?;
    remember_rename(builder, old, new)
}

fn remember_rename(builder: &mut PlanBuilder, old: &str, new: &str) -> Result<()> {
    let is_taken = |file: &std::path::Path| builder.plan.disk.exists(file);
    let file = records::new_file(&Renamed::folder(builder.plan.env), old.as_ref(), is_taken);
    let renamed = Renamed {
        from: old.to_owned(),
        to: new.to_owned(),
        at: records::now(),
    };
    builder.plan.save(&file, &renamed)
}

/// Its folder and its links have taken the new name, and so will those that it gets back.
fn follow_on_shelf(builder: &mut PlanBuilder, target: &Target, old: &str, new: &str) -> Result<()> {
    let (before, after) = (&builder.survey.disk, builder.plan.disk.clone());
    builder.change_shelf(|shelf| {
        for set in shelf.sets.values_mut().filter(|set| set.skills.contains(old)) {
            set.skills.insert(new.to_owned());
            set.skills.remove(old);
        }
        let is_it = |skill: &Shelved| before.real(&skill.at.join("SKILL.md")) == target.real;
        if shelf.skills.get(old).is_some_and(is_it)
            && let Some(mut skill) = shelf.skills.remove(old)
        {
            if after.kind(&skill.at).is_none() {
                let targets = skill.links.iter_mut().flat_map(|link| &mut link.target);
                for target in targets.filter(|target| target.file_name() == skill.at.file_name()) {
                    *target = StoredPath::from(&target.with_file_name(new));
                }
                skill
                    .paths()
                    .for_each(|path| *path = StoredPath::from(&path.with_file_name(new)));
            }
            shelf.skills.insert(new.to_owned(), skill);
        }
    })
}

/// Keeps each installed draft's record with its folder, unless the plan has already rewritten that record.
fn follow_in_drafts(plan: &mut Planner, moves: &Moves) -> Result<()> {
    let disk = Disk::default();
    for (id, mut draft) in drafts::all(plan.env)? {
        let Some(installed) = &mut draft.installed else {
            continue;
        };
        let file = plan.disk.real(&drafts::file(plan.env, &id));
        let folder = disk.resolve_parents(&installed.folder);
        let now = moves.destination(&folder);
        if now != folder && !plan.steps().iter().flat_map(Step::paths).any(|path| path == file) {
            installed.folder = StoredPath::from(&now);
            plan.save(&file, &draft)?;
        }
    }
    Ok(())
}
