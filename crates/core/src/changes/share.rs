//! Sharing a skill with another agent, by a link or a copy in that agent's own folder.

use super::create::copy_into;
use super::switch::would_stay;
use super::{PlanBuilder, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::paths;
use crate::disk::built_in;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::survey::{Handle, Target};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) fn share(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    agent: AgentId,
    scope: Option<Scope>,
    copy: bool,
) -> Result<Phrase> {
    let targets = builder.subjects(handles)?;
    share_targets(builder, &targets, builder.survey.view(agent)?, scope, copy)?;
    Ok(say!(
        "Shared {names} with {agent}",
        names = names(&targets),
        agent = agent.title()
    ))
}

/// `before` is the view of the agent to share with.
pub(super) fn share_targets(
    builder: &mut PlanBuilder,
    targets: &[Target],
    before: &View,
    scope: Option<Scope>,
    copy: bool,
) -> Result<()> {
    let agent = before.agent;
    let root = agent
        .rules()
        .own_root(&builder.survey.place, scope.unwrap_or(Scope::User));
    let known = before.by_file();
    let mut shared = Vec::new();
    for target in targets {
        match known.get(&*target.real).filter(|skill| skill.status != Status::Skipped) {
            Some(skill) if skill.status.is_loaded() => {
                builder.plan.note(say!(
                    "{agent} already has {name}.",
                    agent = agent.title(),
                    name = skill.name
                ));
            }
            Some(skill) => builder.misfit(target, would_stay(builder, agent, skill))?,
            None => {
                if let Some(real) = builder.attempt(target, |builder| put_into(builder, target, &root, copy))? {
                    shared.push((target, real));
                }
            }
        }
    }
    check_arrivals(builder, &builder.look(agent, scope), &shared)
}

/// Returns the real file that the agent will find there.
fn put_into(builder: &mut PlanBuilder, target: &Target, root: &Path, copy: bool) -> Result<PathBuf> {
    if !builder.plan.disk.exists(&target.real) {
        return Err(Error::NoSuchSkill(builder.show(&target.path)));
    }
    let extent = builder.survey.whole(target);
    let is_loose = extent == target.real;
    let folder = root.join(paths::file_name(&if is_loose {
        extent.with_extension("")
    } else {
        extent.clone()
    }));
    if builder.plan.disk.kind(&folder).is_some() {
        return Err(Error::Refused(say!(
            "{path} already exists, and is left alone.",
            path = builder.show(&folder)
        )));
    }
    let file = folder.join("SKILL.md");
    let link = if is_loose { &file } else { &folder };
    if copy || built_in::holds(&extent) {
        copy_into(builder, target, &folder)?;
    } else if builder.plan.can_link(link, &extent) {
        builder.plan.link_to(link, &extent)?;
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
            let error = Error::NoEffect(say!(
                "{agent} would still not find {name}.",
                agent = agent.title(),
                name = target.name
            ));
            builder.misfit(target, error)?;
            continue;
        };
        match holders.get(&*skill.name) {
            Some(other) => builder.misfit(
                target,
                Error::NameTaken {
                    agent: agent.name(),
                    name: skill.name.clone(),
                    path: other.path.clone(),
                },
            )?,
            None if !skill.status.claims_name() => builder.misfit(target, would_stay(builder, agent, skill))?,
            None => {
                holders.insert(&skill.name, skill);
                seated.push((target, skill));
            }
        }
    }
    // One may be shadowed only by another arrival, which the next attempt leaves out.
    if builder.batch.is_clean() {
        for (target, skill) in seated.into_iter().filter(|(_, skill)| !skill.status.is_loaded()) {
            builder.misfit(target, would_stay(builder, agent, skill))?;
        }
    }
    Ok(())
}
