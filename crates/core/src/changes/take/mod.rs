//! Gives this machine what has changed in its home's place.
//!
//! The place's state becomes the base. What could not be done here is taken out of that base again, so that it stays a
//! change of the other side's, and is never read as one that the user has taken back.

mod files;
mod items;
mod places;
mod switches;

use super::Arrival;
use super::builder::PlanBuilder;
use super::give::{keep_originals, target_of};
use crate::base::error::Result;
use crate::base::language::{Phrase, msg};
use crate::disk::private::IGNORE_FILES;
use crate::review::accepted::Accepted;
use crate::sets::shelf;
use crate::sources::record::InstallRecord;
use crate::store::{StoredPath, listing};
use crate::survey::Target;
use crate::sync::{Comparison, Local, Skill, SkillState, Value, own_path};
use std::collections::HashMap;
use std::path::PathBuf;

/// One skill on its way to the merged state.
struct Taking<'a> {
    skill: &'a Skill,
    target: Target,
    /// Its real folders, or files, as the plan so far leaves them.
    holders: Vec<PathBuf>,
    base: Option<SkillState>,
    local: Local,
}

impl Taking<'_> {
    /// The real files that agents read.
    fn own_files(&self, builder: &PlanBuilder) -> Vec<PathBuf> {
        let own = |holder: &PathBuf| match self.skill.merged.as_ref().or(self.skill.here.as_ref()) {
            Some(state) if !state.is_single_file => builder.plan.disk.real(&holder.join(own_path(&state.files))),
            _ => holder.clone(),
        };
        self.holders.iter().map(own).collect()
    }

    /// Whether it leaves a location or its name, and stays on this machine.
    fn moves(&self) -> bool {
        let sides = self.skill.here.as_ref().zip(self.skill.merged.as_ref());
        sides.is_some_and(|(here, merged)| here.name != merged.name || !here.at.is_subset(&merged.at))
    }
}

pub(super) fn take(builder: &mut PlanBuilder, comparison: &Comparison) -> Result<Phrase> {
    // The other machine's user has chosen what agents gain and lose.
    builder.expected.anything = true;
    for skill in comparison.skills.iter().filter(|skill| skill.is_held()) {
        tell_what_is_new(builder, skill, &target_of(comparison, skill));
    }
    let mut takings = Vec::new();
    for skill in comparison.skills.iter().filter(|skill| skill.has_to_take()) {
        let mut taking = Taking {
            skill,
            target: target_of(comparison, skill),
            holders: skill.copy.iter().flat_map(|copy| copy.holders().cloned()).collect(),
            base: skill.there.clone(),
            local: skill.local_with(
                comparison
                    .there
                    .labels
                    .get(&skill.id)
                    .filter(|_| skill.stored.is_some()),
            ),
        };
        let target = taking.target.clone();
        if builder.batch.admit(&target)
            && builder
                .attempt(&target, |builder| off_the_shelf(builder, &mut taking))?
                .is_some()
        {
            takings.push(taking);
        }
    }
    // What goes makes room for what moves, and that for what is new.
    let held = takings.iter().flat_map(|taking| {
        taking
            .skill
            .here
            .iter()
            .flat_map(|here| &here.at)
            .map(|at| (at, &taking.skill.id))
    });
    let held = HashMap::<_, _>::from_iter(held);
    takings.sort_by_key(|Taking { skill, .. }| {
        let waits = (skill.merged.iter().flat_map(|merged| &merged.at))
            .any(|at| held.get(at).is_some_and(|id| **id != skill.id));
        (skill.merged.is_some(), skill.here.is_none(), waits)
    });
    switches::lift(builder, &takings)?;
    for taking in &mut takings {
        builder.attempt(&taking.target.clone(), |builder| take_one(builder, comparison, taking))?;
    }
    switches::set(builder, comparison, &mut takings)?;

    let mut bases = comparison.bases.extend(builder.plan.env, true);
    for Taking { skill, base, local, .. } in &takings {
        if base.as_ref() != comparison.recorded(skill) || local.private != skill.local.private {
            let revision = comparison.there.revision(&skill.key());
            bases.took(&skill.key(), revision, base.clone().map(Value::from), local.clone());
            keep_originals(builder, skill, [base, &None]);
        }
    }
    items::take(builder, comparison, &mut bases)?;
    items::note_agreement(builder, comparison, &mut bases);
    bases.save(&mut builder.plan)?;
    Ok(summary(&takings, &comparison.place))
}

fn summary(takings: &[Taking], place: &str) -> Phrase {
    let (mut changed, mut gone) = (Vec::new(), Vec::new());
    for Taking { skill, target, .. } in takings.iter().filter(|taking| taking.skill.is_behind()) {
        match &skill.merged {
            Some(merged) => changed.push(&merged.name),
            None => gone.push(&target.name),
        }
    }
    let [skills, gone] = [changed, gone].map(|names| (!names.is_empty()).then(|| Phrase::skills(names)));
    match (skills, gone) {
        (None, None) => msg!("Synced with {path}", path = place),
        (Some(skills), None) => msg!("Synced {skills} from {place}", skills, place),
        (None, Some(gone)) => msg!("Synced with {place}, which removed {gone}", place, gone),
        (Some(skills), Some(gone)) => msg!(
            "Synced {skills} from {place}, which removed {gone}",
            skills,
            place,
            gone
        ),
    }
}

/// The shelf remembers a skill's locations and switches, so it gives the skill back before those change.
fn off_the_shelf(builder: &mut PlanBuilder, taking: &mut Taking) -> Result<()> {
    let Skill { copy, here, merged, .. } = taking.skill;
    let placing = |state: &Option<SkillState>| state.clone().map(|state| (state.name, state.at, state.switches));
    if let Some(name) = copy.as_ref().and_then(|copy| copy.shelved_as.as_ref())
        && placing(here) != placing(merged)
    {
        let file = shelf::take_off(&mut builder.plan, builder.survey, name)?;
        taking.holders = vec![crate::base::paths::parent(&file).to_owned()];
    }
    Ok(())
}

fn ignore_files(state: &Option<SkillState>) -> Vec<(&String, &String)> {
    let files = state
        .iter()
        .flat_map(|state| &state.files)
        .map(|(path, file)| (path, &file.hash));
    files
        .filter(|(path, _)| IGNORE_FILES.iter().any(|name| path.ends_with(name)))
        .collect()
}

fn take_one(builder: &mut PlanBuilder, comparison: &Comparison, taking: &mut Taking) -> Result<()> {
    let skill = taking.skill;
    builder
        .subjects
        .extend(skill.copy.as_ref().map(|_| taking.target.real.clone()));
    if let Some(reading) = skill
        .reading()
        .filter(|_| ignore_files(&skill.here) != ignore_files(&skill.merged))
    {
        let private = reading.private.iter().filter(|file| !file.is_cache);
        taking.local.private.extend(private.map(|file| file.name.clone()));
    }
    let Some(merged) = &skill.merged else {
        return places::remove(builder, taking);
    };
    for holder in &taking.holders {
        for path in files::change(builder, skill, holder, merged)? {
            let why = msg!(
                "{path} is private and has your edits, so another machine's do not reach it. Include it to merge them.",
                path
            );
            builder.leave_out_part(&taking.target, why, None);
            if let Some((base, here)) = taking.base.as_mut().zip(skill.here.as_ref()) {
                base.files.remove(&path);
                base.files
                    .extend(here.files.get(&path).map(|file| (path, file.clone())));
            }
        }
    }
    places::arrange(builder, comparison, taking, merged)?;
    if skill.is_accepted {
        Accepted::add(&mut builder.plan, &merged.name, skill.new.keys())?;
    }
    tell_what_is_new(builder, skill, &taking.target);
    if let Some(old) = skill.here.as_ref().filter(|here| here.name != merged.name) {
        super::follow::note_new_name(builder, &old.name, &merged.name)?;
    }
    taking.local.holder = taking.holders.first().map(StoredPath::from);
    record_origin(builder, taking)
}

fn tell_what_is_new(builder: &mut PlanBuilder, skill: &Skill, target: &Target) {
    if !skill.new.is_empty() {
        let arrival = Arrival {
            name: skill.name().to_owned(),
            is_first: skill.here.is_none(),
            choice: None,
            is_held: skill.is_held(),
            new: skill.new.clone(),
        };
        builder.batch.arrivals.insert(target.path.clone(), arrival);
    }
}

fn record_origin(builder: &mut PlanBuilder, taking: &mut Taking) -> Result<()> {
    let skill = taking.skill;
    let Some(origin) = skill.lacking_origin() else {
        return Ok(());
    };
    let env = builder.plan.env;
    let record = match (&skill.fetched, skill.reading().zip(skill.untouched_files())) {
        (Some(Ok(fetched)), _)
            if skill
                .there
                .as_ref()
                .is_some_and(|there| there.origin.as_ref() == Some(origin)) =>
        {
            (fetched.contents.values())
                .for_each(|file| builder.plan.keep_original(crate::edit::Blob::File(file.clone())));
            builder.plan.keep_staged(&fetched.staging);
            fetched.record.clone()
        }
        (_, Some((reading, files))) => {
            let mut listed = listing::read(&builder.survey.disk, &reading.top);
            listed.retain(|path, file| files.contains_key(path) || file.target().is_some());
            InstallRecord {
                folder: StoredPath::from(&reading.top),
                source: origin.source(env, &env.home)?,
                subpath: origin.path.clone(),
                name: skill.name().to_owned(),
                commit: origin.commit.clone(),
                files: listed,
                locked_hash: None,
                handed_over: Vec::new(),
            }
        }
        _ => {
            let own = skill.here.as_ref().and_then(|here| here.origin.clone());
            taking.base.iter_mut().for_each(|base| base.origin.clone_from(&own));
            return Ok(());
        }
    };
    for holder in &taking.holders {
        let folder = StoredPath::from(holder);
        builder.installs.set(
            &builder.plan,
            InstallRecord {
                folder,
                ..record.clone()
            },
        );
    }
    Ok(())
}
