//! Takes the merged sets and notes. The shelf and the projects follow, as after any change to sets.

use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::changes::give::keep_originals;
use crate::store::sets::Sets;
use crate::sync::{Comparison, Item, Key, Local, NewBases, Value};
use std::collections::BTreeSet;

pub(super) fn take(builder: &mut PlanBuilder, comparison: &Comparison, bases: &mut NewBases) -> Result<()> {
    let items = Vec::from_iter(comparison.items.iter().filter(|item| item.has_to_take()));
    if items.is_empty() {
        return Ok(());
    }
    let staying = comparison
        .skills
        .iter()
        .filter_map(|skill| Some(&skill.merged.as_ref()?.name));
    let staying = BTreeSet::from_iter(staying);
    builder.change_sets(|sets| items.iter().for_each(|item| put(sets, item, &staying)))?;
    let mut sets = builder.sets()?;
    builder.projects()?.agree_with(&mut sets);
    for item in items {
        bases.took(
            &item.key,
            comparison.there.revision(&item.key),
            item.there.clone(),
            Local::default(),
        );
    }
    Ok(())
}

fn put(sets: &mut Sets, item: &Item, staying: &BTreeSet<&String>) {
    match (&item.key, &item.merged) {
        (Key::Set(name), Some(Value::Set(merged))) => {
            sets.removed.remove(name);
            let set = sets.sets.entry(name.clone()).or_default();
            (set.always_on, set.shelved) = (merged.always_on, merged.shelved);
            // A set that follows a folder or a source cannot leave out one of its skills, and becomes a list.
            if item
                .by_rule
                .difference(&merged.skills)
                .any(|name| staying.contains(name))
            {
                set.folders.clear();
                set.origins.clear();
                set.skills.clone_from(&merged.skills);
            } else {
                set.skills = &merged.skills - &(&item.by_rule - &set.skills);
            }
        }
        (Key::Set(name), _) => {
            sets.sets.remove(name);
            sets.removed.insert(name.clone());
        }
        (Key::Note(name), Some(Value::Text(note))) => drop(sets.notes.insert(name.clone(), note.clone())),
        (Key::Note(name), _) => drop(sets.notes.remove(name)),
        _ => {}
    }
}

/// Where both sides have come to the same state by themselves, that is the base from now on.
pub(super) fn note_agreement(builder: &mut PlanBuilder, comparison: &Comparison, bases: &mut NewBases) {
    let there = &comparison.there;
    for skill in comparison
        .skills
        .iter()
        .filter(|skill| !skill.has_to_take() && skill.obstacle.is_none())
    {
        if skill.here == skill.there && comparison.recorded(skill) != skill.there.as_ref() {
            let local = skill.local_with(there.labels.get(&skill.id).filter(|_| skill.stored.is_some()));
            bases.took(
                &skill.key(),
                there.revision(&skill.key()),
                skill.there.clone().map(Value::from),
                local,
            );
            keep_originals(builder, skill, [&skill.there, &None]);
        }
    }
    for item in (comparison.items.iter())
        .filter(|item| !item.has_to_take() && item.here == item.there && item.base != item.there)
    {
        bases.took(
            &item.key,
            there.revision(&item.key),
            item.there.clone(),
            Local::default(),
        );
    }
}
