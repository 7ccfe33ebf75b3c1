//! Changes to sets and notes.

use super::builder::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::sets::Membership;
use crate::store::StoredPath;
use crate::store::sets::SkillSet;
use crate::survey::{Handle, Target};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::Path;
use ts_rs::TS;

const NAME_LIMIT: usize = 60;

/// What to do to a set.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SetChange {
    /// Adds these skills, by their names.
    Add(Vec<Handle>),
    /// Adds all that is in this root, now and later.
    AddFolder(Handle),
    /// Adds all that came from this package, plugin or repository, now and later.
    AddOrigin(String),
    /// Takes out the skills of these names.
    Remove(Vec<String>),
    /// Whether it is on in every project that uses any set.
    AlwaysOn(bool),
    /// Removes the set itself. Its skills stay.
    Delete,
}

pub(super) fn set_named(builder: &PlanBuilder, name: &str) -> Result<SkillSet> {
    builder
        .sets()?
        .sets
        .remove(name)
        .ok_or_else(|| Error::Refused(msg!("There is no set {name}.", name)))
}

fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > NAME_LIMIT || name.contains(char::is_control) {
        return Err(Error::Refused(msg!(
            "A set needs a name, on one line and of at most 60 characters."
        )));
    }
    Ok(name)
}

fn save_set(builder: &mut PlanBuilder, name: &str, set: SkillSet) -> Result<()> {
    builder.change_sets(|sets| {
        sets.removed.remove(name);
        sets.sets.insert(name.to_owned(), set);
    })
}

pub(super) fn change_set(builder: &mut PlanBuilder, name: &str, change: &SetChange) -> Result<Phrase> {
    let name = checked_name(name)?;
    builder.projects()?;
    let mut set = match change {
        SetChange::Add(_) | SetChange::AddFolder(_) | SetChange::AddOrigin(_) => {
            builder.sets()?.sets.remove(name).unwrap_or_default()
        }
        _ => set_named(builder, name)?,
    };
    let summary = match change {
        SetChange::Add(handles) => {
            let targets = builder.members(handles)?;
            // The skill may be a project's own, and must be found from the others.
            let env = &builder.survey.env;
            if targets.iter().any(|target| env.is_in_project(&target.real)) {
                builder.plan.remember(&env.project);
            }
            warn_of_namesakes(builder, &targets)?;
            set.skills.extend(targets.iter().map(|target| target.name.clone()));
            msg!("Added {names} to the set {name}", name, names = names(&targets))
        }
        SetChange::AddFolder(handle) => {
            let mut roots = builder.survey.views.iter().flat_map(|view| &view.roots);
            let root = roots.find(|root| Handle::text_of(&root.path) == handle.text());
            let folder =
                StoredPath::from(&root.map_or_else(|| builder.survey.root(handle), |root| Ok(root.path.clone()))?);
            let summary = msg!(
                "Added all of {source} to the set {name}",
                name,
                source = builder.show(&folder)
            );
            if !set.folders.contains(&folder) {
                set.folders.push(folder);
            }
            summary
        }
        SetChange::AddOrigin(source) => {
            set.origins.insert(source.clone());
            msg!("Added all of {source} to the set {name}", name, source)
        }
        SetChange::Remove(skills) => take_out(builder, name, &mut set, skills)?,
        SetChange::AlwaysOn(always_on) => {
            set.always_on = *always_on;
            set.shelved &= !always_on;
            if *always_on {
                msg!("Made the set {name} always on", name)
            } else {
                msg!("Made the set {name} a choice for each project", name)
            }
        }
        SetChange::Delete => return delete_set(builder, name),
    };
    save_set(builder, name, set)?;
    Ok(summary)
}

/// A set holds names, and for a name the user's own skill comes before a project's.
fn warn_of_namesakes(builder: &mut PlanBuilder, targets: &[Target]) -> Result<()> {
    let survey = builder.survey;
    let has_namesake = |target: &&Target| {
        survey.env.is_in_project(&target.real) && survey.named(&target.name).any(|(_, other)| other.real != target.real)
    };
    let doubled = Vec::from_iter(targets.iter().filter(has_namesake));
    if doubled.is_empty() {
        return Ok(());
    }
    let catalog = builder.catalog(&None)?;
    for target in doubled {
        if let Some(source) = catalog.source(&target.name).filter(|source| source.real != target.real) {
            builder.plan.warn(msg!(
                "Other projects will get your own {name}, from {path}. To give them this project's copy, rename it first.",
                name = target.name,
                path = builder.show(&source.content)
            ));
        }
    }
    Ok(())
}

/// A set of a whole source becomes a list of what that has now, since it can make no exceptions.
fn take_out(builder: &mut PlanBuilder, name: &str, set: &mut SkillSet, skills: &[String]) -> Result<Phrase> {
    let membership = Membership::new(builder.survey)?;
    let members = membership.names([&*set]);
    if let Some(stranger) = skills.iter().find(|skill| !members.contains(*skill)) {
        return Err(Error::Refused(msg!(
            "The set {name} has no skill {stranger}.",
            name,
            stranger
        )));
    }
    let going = membership.names([&SkillSet {
        skills: skills.iter().cloned().collect(),
        ..SkillSet::default()
    }]);
    set.skills.retain(|skill| !going.contains(skill));
    if !membership.names([&*set]).is_disjoint(&going) {
        *set = SkillSet {
            skills: &members - &going,
            always_on: set.always_on,
            shelved: set.shelved,
            ..SkillSet::default()
        };
        builder.plan.note(msg!(
            "{name} is now a list of skills, and no longer follows its source.",
            name
        ));
    }
    let names = Phrase::skills(skills);
    Ok(msg!("Took {names} out of the set {name}", name, names))
}

fn delete_set(builder: &mut PlanBuilder, name: &str) -> Result<Phrase> {
    builder.change_sets(|sets| {
        sets.sets.remove(name);
        sets.removed.insert(name.to_owned());
    })?;
    let mut sets = builder.sets()?;
    builder.projects()?.agree_with(&mut sets);
    Ok(msg!("Removed the set {name}", name))
}

pub(super) fn shelve(builder: &mut PlanBuilder, name: &str, shelved: bool) -> Result<Phrase> {
    builder.projects()?;
    let set = set_named(builder, name)?;
    if shelved && set.always_on {
        return Err(Error::Refused(msg!(
            "{name} is always on, so its skills stay where they are.",
            name
        )));
    }
    builder.shelving.extend(Membership::new(builder.survey)?.names([&set]));
    save_set(builder, name, SkillSet { shelved, ..set })?;
    Ok(if shelved {
        msg!("Made the set {name} load only in its projects", name)
    } else {
        msg!("Made the set {name} load everywhere again", name)
    })
}

/// The kind of tick by which new skills join a set, which is made if need be.
pub const JOIN: &str = "set";

/// Asks which sets the skills of these names join, which are new in `root`.
pub(super) fn offer_to_join(
    builder: &mut PlanBuilder,
    names: &[String],
    root: &Path,
    origin: Option<&str>,
) -> Result<()> {
    builder.projects()?;
    let sets = builder.sets()?.sets;
    let mut offered = BTreeSet::from_iter(builder.batch.options().ticked(JOIN).map(str::to_owned));
    if !builder.survey.env.is_in_project(root) {
        offered.extend(sets.keys().cloned());
    }
    for name in offered.iter().filter(|_| !names.is_empty()) {
        let name = checked_name(name)?;
        let mut set = sets.get(name).cloned().unwrap_or_default();
        let question = msg!("Add to a set? A project that uses sets gets only the skills in those.");
        if set.folders.iter().any(|folder| **folder == *root)
            || origin.is_some_and(|origin| set.origins.contains(origin))
        {
            builder
                .plan
                .note(msg!("The set {name} has all of this source, and so this too.", name));
        } else if builder.offer(JOIN, name, question, Phrase::verbatim(name), false) {
            set.skills.extend(names.iter().cloned());
            save_set(builder, name, set)?;
        }
    }
    Ok(())
}

pub(super) fn note_on(builder: &mut PlanBuilder, skill: &Handle, text: &str) -> Result<Phrase> {
    let name = builder.survey.target(skill)?.name;
    builder.change_sets(|sets| match text.trim() {
        "" => sets.notes.remove(&name),
        text => sets.notes.insert(name.clone(), text.to_owned()),
    })?;
    Ok(msg!("Changed the note on {name}", name))
}
