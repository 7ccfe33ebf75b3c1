//! A project uses some sets: the user's other skills are switched off in its own settings, for every agent that can.
//!
//! Each settings file is recorded without our switches and with them, so that exactly those can be taken back.

use super::builder::PlanBuilder;
use super::sets::set_named;
use super::shelf::link_shelved;
use super::switch::switch_off;
use super::trash::warn_of_calls;
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{json_text, paths};
use crate::disk::Disk;
use crate::edit;
use crate::edit::step::{Content, Step};
use crate::model::{AgentId, RootKind, Scope, Skill, View};
use crate::os::environment::Environment;
use crate::sets::Membership;
use crate::store::StoredPath;
use crate::store::sets::{ProjectSets, Sets, WrittenFile};
use crate::survey::Survey;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

/// The user's skills that are on in this view, and that these names leave out.
fn unwanted<'v>(
    view: &'v View,
    disk: &Disk,
    env: &Environment,
    wanted: &BTreeSet<String>,
    record: &ProjectSets,
) -> Vec<&'v Skill> {
    let is_the_projects = |skill: &Skill| {
        let mut ways = skill.locations().chain([&skill.real]);
        view.root_of(skill).scope == Scope::Project || ways.any(|path| env.is_in_project(path))
    };
    let mut spared: HashSet<_> = record
        .kept_on
        .get(view.agent.id())
        .into_iter()
        .flatten()
        .chain(wanted)
        .collect();
    if view.agent.info().switch == Switch::EveryCopyOfTheName {
        spared.extend(
            view.skills
                .iter()
                .filter(|skill| is_the_projects(skill))
                .map(|skill| &skill.name),
        );
    }
    let mut skills: Vec<_> = view
        .skills
        .iter()
        .filter(|skill| skill.status.claims_name() && !skill.is_off())
        .collect();
    skills.retain(|skill| {
        let is_the_users = !matches!(
            view.root_of(skill).kind,
            RootKind::BuiltIn | RootKind::Managed | RootKind::Added
        );
        is_the_users && !is_the_projects(skill) && !spared.contains(&skill.name)
    });
    let by_hand = view.agent.rules().switched_on_here(disk, env, &skills);
    skills.retain(|skill| !by_hand.contains(&skill.real));
    skills
}

/// The names that using its sets again would switch, link or unlink. `survey` is of the project, taken as trusted.
pub fn out_of_step(survey: &Survey, sets: &Sets, record: &ProjectSets) -> Result<BTreeSet<String>> {
    if record.sets.is_empty() {
        return Ok(BTreeSet::new());
    }
    let wanted = Membership::new(survey)?.names(sets.in_force(&record.sets));
    let mut names = BTreeSet::new();
    for view in survey
        .views
        .iter()
        .filter(|view| view.agent.rules().switches_per_project())
    {
        let ours = record.off.get(view.agent.id()).cloned().unwrap_or_default();
        let mut on = unwanted(view, &survey.disk, &survey.env, &wanted, record);
        // One that we switched off and that is on again is the user's choice. A plugin's may be beyond any switch.
        on.retain(|skill| {
            !ours.contains(&skill.name) && (view.root_of(skill).kind != RootKind::Plugin || !skill.name.contains(':'))
        });
        names.extend(on.iter().map(|skill| skill.name.clone()));
        names.extend(ours.intersection(&wanted).cloned());
    }
    for (name, shelved) in &sets.shelved {
        let is_linked = survey
            .all_skills()
            .any(|(_, skill)| skill.real.starts_with(&*shelved.at));
        if is_linked != wanted.contains(name) && survey.disk.exists(&shelved.at) {
            names.insert(name.clone());
        }
    }
    Ok(names)
}

pub(super) fn use_sets(builder: &mut PlanBuilder, names: &[String]) -> Result<Phrase> {
    let env = builder.plan.env;
    let project = paths::file_name(&env.project);
    if !env.is_in_project(&env.project) {
        return Err(Error::Refused(msg!(
            "Sets are for a project, and this is your home. Open a project first."
        )));
    }
    for name in names {
        set_named(builder, name)?;
    }
    let (file, mut record) = ProjectSets::of(&builder.plan.disk, env)?;
    notice_switches_by_hand(builder, &mut record);
    let made = take_back_switches(builder, &mut record)?;
    record.sets = names.iter().cloned().collect();
    let wanted = Membership::new(builder.survey)?.names(builder.sets()?.in_force(&record.sets));
    link_shelved(builder, &wanted)?;

    if names.is_empty() {
        remove_if_empty(builder, &made)?;
        if builder.plan.disk.exists(&file) {
            builder.plan.delete_file(&file)?;
        }
        return Ok(msg!("{project} no longer uses sets", project));
    }

    let going = switch_off_unwanted(builder, &mut record, &made, &wanted)?;
    builder.plan.save(&file, &record)?;
    warn_of_agents(builder, &wanted, &record);
    warn_of_calls(builder, &going);
    Ok(msg!(
        "{project} now uses {sets}",
        project,
        sets = Vec::from_iter(record.sets).join(", ")
    ))
}

/// What we switched off and is on again was switched on by hand.
fn notice_switches_by_hand(builder: &PlanBuilder, record: &mut ProjectSets) {
    for agent in AgentId::all() {
        let Some(ours) = record.off.get(agent.id()) else {
            continue;
        };
        let view = builder.scan(agent, Some(Scope::Project));
        let on = view
            .skills
            .iter()
            .filter(|skill| skill.is_usable() && ours.contains(&skill.name));
        let off: HashSet<_> = view
            .skills
            .iter()
            .filter(|skill| skill.is_off())
            .map(|skill| &skill.name)
            .collect();
        let kept_on = record.kept_on.entry(agent.id().to_owned()).or_default();
        kept_on.extend(on.map(|skill| skill.name.clone()));
        kept_on.retain(|name| !off.contains(name));
    }
    record.kept_on.retain(|_, names| !names.is_empty());
}

/// Returns the files that we had made. They stay, perhaps empty, in case they are needed again.
fn take_back_switches(builder: &mut PlanBuilder, record: &mut ProjectSets) -> Result<BTreeSet<PathBuf>> {
    let mut made = BTreeSet::new();
    for WrittenFile { path, without, with } in std::mem::take(&mut record.files) {
        let Some(now) = builder.plan.read_if_present(&path)? else {
            continue;
        };
        let taken_back = str::from_utf8(&now)
            .ok()
            .and_then(|now| edit::take_back(without.as_deref().unwrap_or("{}\n"), &with, now));
        let Some(taken_back) = taken_back else {
            return Err(Error::Refused(msg!(
                "{path} does not parse, so the switches in it cannot be taken back. Mend it first.",
                path = builder.show(&path)
            )));
        };
        builder.plan.replace(&path, Some(now), taken_back.into_bytes())?;
        if without.is_none() {
            made.insert(path.to_path_buf());
        }
    }
    builder
        .expected
        .on
        .extend(std::mem::take(&mut record.off).into_values().flatten());
    Ok(made)
}

fn remove_if_empty(builder: &mut PlanBuilder, files: &BTreeSet<PathBuf>) -> Result<()> {
    for file in files {
        if json_text::parse(&String::from_utf8_lossy(&builder.plan.read(file)?))
            .is_some_and(|value| value == serde_json::json!({}))
        {
            builder.plan.delete_file(file)?;
            if paths::parent(file) != builder.plan.env.project {
                builder.plan.delete_folder_if_empty(paths::parent(file))?;
            }
        }
    }
    Ok(())
}

/// Switches off the user's other skills in each agent, and records it. Returns the names that went off.
fn switch_off_unwanted(
    builder: &mut PlanBuilder,
    record: &mut ProjectSets,
    made: &BTreeSet<PathBuf>,
    wanted: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let before = builder.plan.disk.clone();
    for agent in builder
        .real_agents()
        .into_iter()
        .filter(|agent| agent.rules().switches_per_project())
    {
        let view = builder.scan(agent, Some(Scope::Project));
        let skills = unwanted(&view, &builder.plan.disk, builder.plan.env, wanted, record);
        builder
            .expected
            .off
            .extend(skills.iter().map(|skill| skill.name.clone()));
        let files = skills.iter().map(|skill| skill.real.clone()).collect();
        let refusals = switch_off(builder, &view, &files, Some(Scope::Project))?;
        if let Some(first) = refusals.first() {
            let names = Phrase::skills(refusals.iter().map(|refusal| &refusal.name));
            builder.plan.warn(msg!(
                "In {agent}, {names} will stay on. {why}",
                agent = agent.title(),
                names,
                why = first.error.phrase()
            ));
        }
        let refused: HashSet<_> = refusals.iter().map(|refusal| &refusal.real).collect();
        let off: BTreeSet<_> = skills
            .iter()
            .filter(|skill| !refused.contains(&skill.real))
            .map(|skill| skill.name.clone())
            .collect();
        if !off.is_empty() {
            record.off.insert(agent.id().to_owned(), off);
        }
    }
    record.files = settings_changed_since(builder, &before, made);
    let unneeded = made
        .iter()
        .filter(|file| !record.files.iter().any(|written| *written.path == ***file));
    remove_if_empty(builder, &unneeded.cloned().collect())?;
    Ok(record.off.values().flatten().cloned().collect())
}

/// The plan has read or written each of these as text already.
fn settings_changed_since(builder: &PlanBuilder, before: &Disk, made: &BTreeSet<PathBuf>) -> Vec<WrittenFile> {
    let mut files = BTreeMap::new();
    for step in builder.plan.steps() {
        let Step::Put {
            path,
            after: Some(Content::File { .. }),
            ..
        } = step
        else {
            continue;
        };
        let without = before.read_text(path).ok();
        if let Ok(with) = builder.plan.disk.read_text(path)
            && without.as_ref() != Some(&with)
        {
            let is_ours = made.contains(&**path) && without.as_deref().is_some_and(|text| text.trim() == "{}");
            files.insert(
                path.to_path_buf(),
                WrittenFile {
                    path: StoredPath::clone(path),
                    without: if is_ours { None } else { without },
                    with,
                },
            );
        }
    }
    files.into_values().collect()
}

fn warn_of_agents(builder: &mut PlanBuilder, wanted: &BTreeSet<String>, record: &ProjectSets) {
    let env = builder.plan.env;
    for view in Survey::of(builder.plan.disk.clone(), env.clone(), &builder.real_agents()).views {
        let agent = view.agent;
        if agent.rules().switches_per_project() {
            if !view.trusted && record.off.contains_key(agent.id()) {
                builder.plan.warn(msg!(
                    "{agent} ignores this project's settings until you trust it.",
                    agent = agent.title()
                ));
            }
        } else if let count @ 1.. = unwanted(&view, &builder.plan.disk, env, wanted, record).len() {
            builder.plan.warn(msg!("{agent} has no switch for one project, so {skills} outside these sets will stay on in it. To get round that, make their sets load only in the projects that use them.",
                agent = agent.title(),
                skills = Phrase::counted(count, msg!("1 skill"), msg!("{count} skills", count))
            ));
        }
    }
}
