//! Changes to sets and notes.

use super::builder::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::sets::Membership;
use crate::store::StoredPath;
use crate::store::sets::{ProjectSets, SkillSet};
use crate::survey::Handle;
use serde::Deserialize;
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

pub(super) fn change_set(builder: &mut PlanBuilder, name: &str, change: &SetChange) -> Result<Phrase> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > NAME_LIMIT || name.contains(char::is_control) {
        return Err(Error::Refused(msg!(
            "A set needs a name, on one line and of at most 60 characters."
        )));
    }
    let mut set = match change {
        SetChange::Add(_) | SetChange::AddFolder(_) | SetChange::AddOrigin(_) => {
            builder.sets()?.sets.remove(name).unwrap_or_default()
        }
        _ => set_named(builder, name)?,
    };
    let summary = match change {
        SetChange::Add(handles) => {
            let targets = builder.members(handles)?;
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
            if *always_on {
                msg!("Made the set {name} always on", name)
            } else {
                msg!("Made the set {name} a choice for each project", name)
            }
        }
        SetChange::Delete => return delete_set(builder, name, &set),
    };
    builder.change_sets(|sets| sets.sets.insert(name.to_owned(), set))?;
    Ok(summary)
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

fn delete_set(builder: &mut PlanBuilder, name: &str, set: &SkillSet) -> Result<Phrase> {
    if builder.sets()?.shelved.keys().any(|skill| set.skills.contains(skill)) {
        return Err(Error::Refused(msg!(
            "Some skills of {name} load only in its projects. Make them load everywhere again first.",
            name
        )));
    }
    for (_, project) in ProjectSets::all(&builder.plan.disk, builder.plan.env)? {
        if project.sets.contains(name) {
            builder.plan.warn(msg!(
                "{project} uses this set, and is out of step until its sets are chosen again.",
                project = builder.survey.env.show_from_home(&project.project)
            ));
        }
    }
    builder.change_sets(|sets| sets.sets.remove(name))?;
    Ok(msg!("Removed the set {name}", name))
}

pub(super) fn note_on(builder: &mut PlanBuilder, skill: &Handle, text: &str) -> Result<Phrase> {
    let name = builder.survey.target(skill)?.name;
    builder.change_sets(|sets| match text.trim() {
        "" => sets.notes.remove(&name),
        text => sets.notes.insert(name.clone(), text.to_owned()),
    })?;
    Ok(msg!("Changed the note on {name}", name))
}
