//! Sharing a skill with another agent, by a link or a copy in that agent's own folder.

use super::Choice;
use super::builder::{PlanBuilder, agent_names, names};
use super::create::copy_into;
use super::switch::would_stay;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::copies;
use crate::disk::built_in;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::survey::{Handle, Target, likeness};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The kind of choice that shares a skill though it takes the place of a project's own.
pub const DISPLACING: &str = "displace";

pub(super) fn share(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    agents: &[AgentId],
    scope: Option<Scope>,
    copy: bool,
) -> Result<Phrase> {
    let targets = builder.members(handles)?;
    let mut shared = Vec::new();
    for &agent in agents {
        builder.survey.view(agent)?;
        builder.batch.agent = Some(agent);
        // One agent's new link may serve the next, so each is looked at in the state that the last has left.
        let view = builder.scan(agent, scope);
        let mut lacking = Vec::new();
        for target in &targets {
            if builder.batch.admit(target) && make_way(builder, &view, target, agents.len() * targets.len() == 1)? {
                lacking.push(target);
            }
        }
        shared.extend(
            put_in(builder, &view, &lacking, scope, copy)?
                .into_iter()
                .map(|target| (agent, target)),
        );
    }
    builder.batch.agent = None;
    for (_, target) in &shared {
        if let Some(choice) = builder.batch.unticked(DISPLACING, target, msg!("Share it anyway")) {
            builder
                .expected
                .arriving
                .insert(target.name.clone(), ((*target).clone(), choice));
        }
    }
    builder
        .subjects
        .extend(shared.iter().map(|(_, target)| target.real.clone()));
    let names = names(shared.iter().map(|(_, target)| *target));
    let mut reached = Vec::from_iter(shared.iter().map(|(agent, _)| *agent));
    if agents.len() > 1 {
        let shared: HashSet<_> = shared.iter().map(|(_, target)| &target.name).collect();
        let loaded = |view: &View| {
            view.skills
                .iter()
                .filter(|skill| skill.status.is_loaded() && shared.contains(&skill.name))
                .count()
        };
        // One agent's link may serve another too.
        let others = builder
            .survey
            .views
            .iter()
            .filter(|view| !reached.contains(&view.agent));
        let gaining = Vec::from_iter(others.filter(|view| loaded(&builder.scan(view.agent, scope)) > loaded(view)));
        reached.extend(gaining.iter().map(|view| view.agent));
    }
    Ok(msg!("Shared {names} with {agent}", names, agent = agent_names(reached)))
}

/// Whether the agent is still to get the skill. Its own skill of that name goes to the trash only if the user says so.
fn make_way(builder: &mut PlanBuilder, view: &View, target: &Target, is_alone: bool) -> Result<bool> {
    let survey = builder.survey;
    let agent = view.agent;
    let namesakes = Vec::from_iter(
        view.skills
            .iter()
            .filter(|skill| skill.status.is_loaded() && (skill.name == target.name || skill.real == target.real)),
    );
    let Some(other) = namesakes.first() else {
        return Ok(true);
    };
    let is_the_same = |skill: &&Skill| {
        let is_planned =
            builder.plan.disk.real(&skill.path) != survey.disk.real(&skill.path) || !survey.disk.exists(&skill.path);
        skill.real == target.real || is_planned || likeness::are_identical(survey, &skill.real, &target.real)
    };
    if namesakes.iter().any(is_the_same) {
        if is_alone {
            builder.plan.note(msg!(
                "{agent} already has {name}.",
                agent = agent.title(),
                name = target.name
            ));
        }
        return Ok(false);
    }
    let at = survey.disk.resolve_parents(&survey.skill_path(&other.path));
    let is_its_own = namesakes.len() == 1
        && paths::parent(&at) == survey.disk.real(&agent.rules().own_root(&survey.env, Scope::User));
    let can_replace = is_its_own && !builder.machine.git.is_versioned(&at);
    let choice = builder.batch.unticked("replace", target, msg!("Replace it"));
    if can_replace && choice.is_none() {
        builder.trash(&at, &other.name)?;
        return Ok(true);
    }
    let why = msg!(
        "{agent} has a different skill with this name, at {path}.",
        agent = agent.title(),
        path = builder.show(&at)
    );
    builder.leave_out(target, Error::Refused(why), choice.filter(|_| can_replace))?;
    Ok(false)
}

/// Shares with each of the agents that has no skill of the name.
pub(super) fn share_where_lacking(
    builder: &mut PlanBuilder,
    targets: &[Target],
    agents: &[AgentId],
    scope: Option<Scope>,
) -> Result<()> {
    for &agent in agents.iter().filter(|_| !targets.is_empty()) {
        builder.batch.agent = Some(agent);
        let view = builder.scan(agent, scope);
        let has: HashSet<_> = view
            .skills
            .iter()
            .filter(|skill| skill.status.is_loaded())
            .map(|skill| &skill.name)
            .collect();
        let lacking = Vec::from_iter(
            targets
                .iter()
                .filter(|target| !has.contains(&target.name) && builder.batch.admit(target)),
        );
        put_in(builder, &view, &lacking, scope, false)?;
    }
    builder.batch.agent = None;
    Ok(())
}

/// For skills that have just been installed. One that the agent cannot be given stays installed, and a note says why.
pub(super) fn link_new(
    builder: &mut PlanBuilder,
    agent: AgentId,
    targets: &[Target],
    scope: Option<Scope>,
) -> Result<()> {
    let before = builder.scan(agent, scope);
    let root = agent
        .rules()
        .own_root(&builder.survey.env, scope.unwrap_or(Scope::User));
    let known = before.by_file();
    let mut linked = Vec::new();
    for target in targets {
        if known.get(&*target.real).is_some_and(|skill| skill.is_reached()) {
            continue;
        }
        // A project's skill is linked whatever this user's home holds, since teammates have other homes.
        let is_in_the_way = |skill: &&Skill| {
            skill.status.is_loaded()
                && skill.name == target.name
                && (scope.is_none() || before.root_of(skill).scope == Scope::Project)
        };
        let place = folder_in(&root, paths::parent(&target.real), false);
        let rival = before
            .skills
            .iter()
            .find(is_in_the_way)
            .map(|skill| skill.folder().to_owned());
        let is_taken = !copies::has_room(&builder.plan.disk, builder.plan.env, &place);
        match rival.or(is_taken.then_some(place)) {
            Some(path) => builder.plan.note(msg!(
                "{agent} keeps its own {name}, at {path}.",
                agent = agent.title(),
                name = target.name,
                path = builder.show(&path)
            )),
            None => linked.push((target, put_into(builder, agent, target, &root, false)?)),
        }
    }
    if linked.is_empty() {
        return Ok(());
    }
    let after = builder.scan(agent, scope);
    let known = after.by_file();
    for (target, real) in linked
        .into_iter()
        .filter(|(_, real)| known.get(&**real).is_none_or(|skill| !skill.status.is_loaded()))
    {
        let why = match known.get(&*real) {
            Some(skill) => builder.cause(&would_stay(builder, agent, skill)),
            None => msg!(
                "{agent} would still not find {name}.",
                agent = agent.title(),
                name = target.name
            ),
        };
        builder.plan.note(why);
    }
    Ok(())
}

/// Puts skills into the own folder of the agent whose view `before` is. Returns those that it has put there.
fn put_in<'t>(
    builder: &mut PlanBuilder,
    before: &View,
    targets: &[&'t Target],
    scope: Option<Scope>,
    copy: bool,
) -> Result<Vec<&'t Target>> {
    let agent = before.agent;
    let root = agent
        .rules()
        .own_root(&builder.survey.env, scope.unwrap_or(Scope::User));
    let known = before.by_file();
    let mut shared = Vec::new();
    for &target in targets {
        let is_past_help = |skill: &&&Skill| {
            skill.is_reached() || (skill.status == Status::Skipped && paths::parent(skill.folder()) == root)
        };
        match known.get(&*target.real).filter(is_past_help) {
            Some(skill) if skill.status.is_loaded() => {}
            Some(skill) if builder.plan.disk.exists(&skill.path) && skill.status != Status::Shadowed => {
                builder.leave_out(target, would_stay(builder, agent, skill), None)?
            }
            _ => {
                let copy = copy || copy_instead(builder, target).is_none();
                if let Some(real) = builder.attempt(target, |builder| put_into(builder, agent, target, &root, copy))? {
                    shared.push((target, real));
                }
            }
        }
    }
    if !shared.is_empty() {
        check_arrivals(builder, &builder.scan(agent, scope), &shared)?;
    }
    Ok(shared.into_iter().map(|(target, _)| target).collect())
}

fn copy_instead(builder: &PlanBuilder, target: &Target) -> Option<Choice> {
    builder.batch.unticked("copy", target, msg!("Make a copy"))
}

/// Where a share puts the skill that lies at `skill_path`. A loose file gets a folder of its name.
pub fn folder_in(root: &Path, skill_path: &Path, is_loose: bool) -> PathBuf {
    let name = if is_loose {
        skill_path.file_stem()
    } else {
        skill_path.file_name()
    };
    root.join(name.unwrap_or_default())
}

/// Returns the real file that the agent will find there.
fn put_into(builder: &mut PlanBuilder, agent: AgentId, target: &Target, root: &Path, copy: bool) -> Result<PathBuf> {
    if !builder.plan.disk.exists(&target.real) {
        return Err(Error::NoSuchSkill(builder.show(&target.path)));
    }
    let skill_path = builder.survey.content_folder(target);
    let is_loose = skill_path == target.real;
    let folder = folder_in(root, &skill_path, is_loose);
    let keeps_a_copy = agent.rules().needs_copies() && !copy && !built_in::holds(&skill_path);
    let plan = &mut builder.plan;
    if keeps_a_copy && plan.disk.link_target(&folder).is_some() && plan.disk.real(&folder) == skill_path {
        plan.delete_file(&folder)?;
    }
    if !copies::has_room(&plan.disk, plan.env, &folder) {
        return Err(Error::Refused(msg!(
            "{path} already exists, and is left alone.",
            path = builder.show(&folder)
        )));
    }
    let file = folder.join("SKILL.md");
    let link = if is_loose { &file } else { &folder };
    if keeps_a_copy {
        copies::keep(&mut builder.plan, &folder, &skill_path)?;
        let why = msg!(
            "{agent} is not known to follow links, so it gets a copy, which Skillscope keeps current.",
            agent = agent.title()
        );
        builder.plan.note(why);
        if let Some(script) = likeness::script_reaching_out(builder.survey, &target.real) {
            builder.plan.warn(msg!("The {script} of {name} reaches outside the skill's folder, and might not find the same files from a copy.", script, name = target.name));
        }
        return Ok(target.real.clone());
    } else if copy || built_in::holds(&skill_path) {
        copy_into(builder, target, &folder)?;
    } else if builder.plan.can_link(link, &skill_path) {
        builder.plan.link_to(link, &skill_path)?;
    } else {
        builder.plan.note_copy(link);
        copy_into(builder, target, &folder)?;
    }
    Ok(builder.plan.disk.real(&file))
}

/// Each must be loaded, and must not clash with a skill that the agent has, or with one shared before it.
fn check_arrivals(builder: &mut PlanBuilder, after: &View, shared: &[(&Target, PathBuf)]) -> Result<()> {
    let agent = after.agent;
    let mut unknown = after.by_file();
    let arrivals: Vec<_> = shared
        .iter()
        .map(|(target, real)| (target, unknown.remove(&**real)))
        .collect();
    let residents = unknown.into_values().filter(|skill| skill.status.claims_name());
    let mut holders: HashMap<&str, &Skill> = residents.map(|skill| (&*skill.name, skill)).collect();
    let mut seated = Vec::new();
    for (target, skill) in arrivals {
        let Some(skill) = skill else {
            let error = Error::NoEffect(msg!(
                "{agent} would still not find {name}.",
                agent = agent.title(),
                name = target.name
            ));
            builder.leave_out(target, error, copy_instead(builder, target))?;
            continue;
        };
        match holders.get(&*skill.name) {
            Some(other) => builder.leave_out(
                target,
                Error::NameTaken {
                    agent: agent.name(),
                    name: skill.name.clone(),
                    path: other.path.clone(),
                },
                None,
            )?,
            None if !skill.status.claims_name() => {
                let is_for_the_link = skill.status == Status::Skipped && skill.real == target.real;
                builder.leave_out(
                    target,
                    would_stay(builder, agent, skill),
                    copy_instead(builder, target).filter(|_| is_for_the_link),
                )?;
            }
            None => {
                holders.insert(&skill.name, skill);
                seated.push((target, skill));
            }
        }
    }
    // One may be shadowed only by another arrival, which the next attempt leaves out.
    if builder.batch.is_clean() {
        for (target, skill) in seated.into_iter().filter(|(_, skill)| !skill.status.is_loaded()) {
            builder.leave_out(target, would_stay(builder, agent, skill), None)?;
        }
    }
    Ok(())
}
