//! Our own records follow the skills that they are about.

use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::disk::Disk;
use crate::edit::step::Step;
use crate::edit::{Moves, Planner};
use crate::library::drafts;
use crate::store::sets::Renamed;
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
        builder.change_sets(|sets| {
            for skill in sets.shelved.values_mut() {
                skill.at = StoredPath::from(&moves.destination(&skill.at));
            }
        })?;
    }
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
            if !is_shared && let Some(shelved) = sets.shelved.remove(old) {
                sets.shelved.insert(new.to_owned(), shelved);
            }
        })?;
        if !is_shared {
            let file = records::new_file(&Renamed::folder(&survey.env), old.as_ref(), |file| {
                builder.plan.disk.exists(file)
            });
            builder.plan.save(
                &file,
                &Renamed {
                    from: old.clone(),
                    to: new.to_owned(),
                    at: records::now(),
                },
            )?;
        }
    }
    Ok(())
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
