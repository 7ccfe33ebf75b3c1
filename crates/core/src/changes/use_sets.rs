//! A project's wishes: its sets, and the skills that stay on beside them. `upkeep` brings them about.

use super::builder::PlanBuilder;
use super::sets::set_named;
use super::trash::warn_of_calls;
use super::upkeep::SHARED_FILE;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, RootKind, Scope, Skill, View};
use crate::sets::{Gap, Membership, Report};
use crate::sources::pinned::MANIFEST;
use crate::store::sets::SkillSet;
use crate::usage::tally;
use std::collections::{BTreeMap, BTreeSet};

/// A skill that was loaded this often is offered as always on, and at most so many are.
const MUCH_USED: usize = 5;
const OFFERED: usize = 5;
const SHELVE: &str = "shelve";

/// Makes the planner's project the one that the change is about. Returns its name.
fn about_this_project(builder: &mut PlanBuilder) -> Result<String> {
    let env = builder.plan.env;
    if !env.is_in_project(&env.project) {
        return Err(Error::Refused(msg!(
            "Sets are for a project, and this is your home. Open a project first."
        )));
    }
    builder.projects()?;
    builder.about_project = Some(env.project.clone());
    Ok(paths::file_name(&env.project))
}

pub(super) fn use_sets(builder: &mut PlanBuilder, names: &[String]) -> Result<Phrase> {
    let project = about_this_project(builder)?;
    let folder = &builder.survey.env.project;
    for name in names {
        set_named(builder, name)?;
    }
    let names = BTreeSet::from_iter(names.iter().cloned());
    let earlier = builder.projects()?.chosen(folder).clone();
    builder.projects()?.choose(folder, names.clone());
    let mut sets = builder.sets()?;
    builder.projects()?.agree_with(&mut sets);
    offer_always_on(builder, &names)?;
    let besides = offer_shelving(builder, &earlier, &names)?;
    if earlier != names && builder.plan.disk.exists(&folder.join(MANIFEST)) {
        builder.plan.note(msg!(
            "skillscope.toml stays as it is. To give these sets to your team, pin the project."
        ));
    }
    let sets = Vec::from_iter(names.iter().cloned()).join(", ");
    let summary = match (names.is_empty(), earlier == names) {
        (true, _) => msg!("{project} no longer uses sets", project),
        (false, true) => msg!("Reapplied the sets of {project}", project),
        (false, false) => msg!("{project} now uses {sets}", project, sets),
    };
    Ok(besides
        .into_iter()
        .fold(summary, |first, second| msg!("{first}. {second}", first, second)))
}

pub(super) fn keep_on(builder: &mut PlanBuilder, name: &str, kept: bool) -> Result<Phrase> {
    let project = about_this_project(builder)?;
    let folder = &builder.survey.env.project;
    if builder.projects()?.chosen(folder).is_empty() {
        return Err(Error::Refused(msg!("{project} uses no sets.", project)));
    }
    if kept && builder.survey.named(name).next().is_none() {
        return Err(Error::NoSuchSkill(name.to_owned()));
    }
    builder.projects()?.keep_on(folder, name, None, kept);
    Ok(if kept {
        msg!("Chose to keep {name} on in {project}", name, project)
    } else {
        msg!("Left {name} to the sets of {project}", name, project)
    })
}

/// To switch on in a project what its sets leave out is to keep it on there, and to switch it off ends that.
pub(super) fn note_switch(
    builder: &mut PlanBuilder,
    agent: AgentId,
    names: &[&String],
    on: bool,
    scope: Option<Scope>,
) -> Result<()> {
    let folder = &builder.survey.env.project;
    let chosen = builder.projects()?.chosen(folder).clone();
    if chosen.is_empty() || scope == Some(Scope::User) {
        return Ok(());
    }
    let sets = builder.sets()?;
    let members = Membership::new(builder.survey)?.names(sets.in_force(&chosen).map(|(_, set)| set));
    let survey = builder.survey;
    let is_its_own = |name: &str| {
        survey
            .named(name)
            .any(|(_, skill)| survey.env.is_in_project(&skill.real))
    };
    for name in names
        .iter()
        .filter(|name| !members.contains(**name) && !is_its_own(name))
    {
        builder.projects()?.keep_on(folder, name, Some(agent), on);
        if on {
            builder.plan.note(msg!(
                "This project's sets will not switch {name} off again.",
                name = *name
            ));
        }
    }
    Ok(())
}

fn offer_always_on(builder: &mut PlanBuilder, chosen: &BTreeSet<String>) -> Result<()> {
    let survey = builder.survey;
    // Logs that cannot be read are reported where uses are shown.
    let Some(usage) = (!chosen.is_empty())
        .then(|| tally::unstored(survey).ok().flatten())
        .flatten()
    else {
        return Ok(());
    };
    let sets = builder.sets()?;
    let mut wanted = Membership::new(survey)?.names(sets.in_force(chosen).map(|(_, set)| set));
    wanted.extend(builder.projects()?.kept_on(&survey.env.project).into_keys());
    let mut going: BTreeMap<&String, usize> = BTreeMap::new();
    for (real, uses) in tally::by_file(survey, &usage)?
        .into_iter()
        .filter(|(_, uses)| uses.total() >= MUCH_USED)
    {
        let is_the_users = |(view, skill): &(&View, &Skill)| {
            view.root_of(skill).scope == Scope::User
                && skill.is_usable()
                && view.root_of(skill).kind != RootKind::BuiltIn
        };
        if let Some((_, skill)) = survey.verdicts(real).find(is_the_users)
            && !wanted.contains(&skill.name)
        {
            going.insert(&skill.name, uses.total());
        }
    }
    let mut going = Vec::from_iter(going);
    going.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
    let existing = sets
        .sets
        .iter()
        .find(|(_, set)| set.always_on)
        .map(|(name, _)| name.clone());
    let free = (1..).map(|number| {
        if number == 1 {
            "always".to_owned()
        } else {
            format!("always-{number}")
        }
    });
    let set = existing
        .into_iter()
        .chain(free.filter(|name| !sets.sets.contains_key(name)))
        .next()
        .unwrap_or_default();
    for (name, count) in going.into_iter().take(OFFERED) {
        let question = msg!(
            "You use these often. Keep them on in every project? They join the always-on set \"{set}\".",
            set
        );
        if builder.offer(
            "always",
            name,
            question,
            msg!("{name} ({count} uses)", name, count),
            false,
        ) {
            builder.change_sets(|sets| {
                let new = SkillSet {
                    always_on: true,
                    ..SkillSet::default()
                };
                sets.removed.remove(&set);
                sets.sets.entry(set.clone()).or_insert(new).skills.insert(name.clone());
            })?;
        }
    }
    Ok(())
}

/// Shelving is the only means for some agents, but it reaches beyond the project. It is advised where no known project
/// would lose anything. Returns what it has done, for the history.
fn offer_shelving(
    builder: &mut PlanBuilder,
    earlier: &BTreeSet<String>,
    chosen: &BTreeSet<String>,
) -> Result<Vec<Phrase>> {
    let mut done = Vec::new();
    let survey = builder.survey;
    let membership = Membership::new(survey)?;
    let projects = builder.projects()?.clone();
    let all_have_sets = projects.0.keys().all(|folder| !projects.chosen(folder).is_empty());
    for (name, set) in builder.sets()?.sets.iter().filter(|(_, set)| !set.always_on) {
        let users = projects.users_of(name).count();
        let wish = if set.shelved {
            let is_idle = users == 0 && earlier.contains(name);
            let question = msg!("These sets load only in the projects that use them. Let them load everywhere again?");
            !((is_idle || chosen.is_empty())
                && builder.offer("unshelve", name, question, Phrase::verbatim(name), is_idle))
        } else {
            let has_no_switch = |agent: AgentId| {
                agent.gets_skills(&survey.disk, &survey.env)
                    && agent.rules().is_served_by_projects()
                    && !agent.rules().switches_per_project()
            };
            let is_loaded = |member: &String| {
                survey
                    .named(member)
                    .any(|(view, skill)| has_no_switch(view.agent) && skill.is_usable())
            };
            let is_left_out = projects
                .0
                .keys()
                .any(|folder| !projects.chosen(folder).is_empty() && !projects.chosen(folder).contains(name));
            let leaks = !chosen.is_empty() && is_left_out && membership.names([set]).iter().any(is_loaded);
            (leaks || builder.batch.options().tick(SHELVE, name).is_some())
                && offer_to_shelve(builder, name, all_have_sets && users > 0)?
        };
        if wish != set.shelved {
            done.push(super::sets::shelve(builder, name, wish)?);
        }
    }
    Ok(done)
}

fn offer_to_shelve(builder: &mut PlanBuilder, set: &str, is_advised: bool) -> Result<bool> {
    let question = msg!(
        "Some agents cannot switch skills off for one project. Let these sets load only in the projects that use them? Their skills then load nowhere else."
    );
    let label = match builder.projects()?.users_of(set).count() {
        0 => msg!("{set} (no project uses it yet)", set),
        _ => Phrase::verbatim(set),
    };
    Ok(builder.offer(SHELVE, set, question, label, is_advised))
}

/// What can be said only once the project is reconciled.
pub(super) fn conclude(builder: &mut PlanBuilder, report: &Report) -> Result<()> {
    for (file, (agent, is_written)) in &report.shared_files {
        let question =
            msg!("Write the switches into files that git would commit? Your team would see the names of your skills.");
        let label = msg!("{file}, for {agent}", file, agent = agent.title());
        builder.offer_as(SHARED_FILE, file, question, label, *is_written);
    }
    let staying = report.unmet.iter().filter(|unmet| {
        unmet.gap == Gap::StaysOn && unmet.agent.is_some_and(|agent| agent.rules().is_served_by_projects())
    });
    let staying = BTreeSet::from_iter(staying.flat_map(|unmet| unmet.skills.iter().cloned()));
    let membership = Membership::new(builder.survey)?;
    for (name, set) in builder
        .sets()?
        .sets
        .iter()
        .filter(|(_, set)| !set.always_on && !set.shelved)
    {
        if builder.batch.options().tick(SHELVE, name).is_none() && !membership.names([set]).is_disjoint(&staying) {
            offer_to_shelve(builder, name, false)?;
        }
    }
    let survey = builder.survey;
    for (agent, plugin) in &report.plugins_off {
        if survey
            .view(*agent)
            .is_ok_and(|view| view.plugins.get(plugin) == Some(&true))
        {
            builder.plan.warn(msg!(
                "{agent} switches the plugin {plugin} off here as a whole, with any hooks and MCP servers that it brings.",
                agent = agent.title(),
                plugin
            ));
        }
    }
    warn_of_calls(builder, &(&report.off & &report.changed), &report.off);
    Ok(())
}
