//! A skill that was off stays off, and one that was on stays on, whatever becomes of its name and its place.

use super::Sighting;
use crate::agents::Renaming;
use crate::base::error::Result;
use crate::changes::builder::PlanBuilder;
use crate::changes::outcome::Outcomes;
use crate::changes::switch;
use crate::changes::verify::Remedy;
use crate::disk::Disk;
use crate::edit::{Moves, Planner};
use crate::model::{AgentId, Scope};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

/// Rewrites the entries that name a relocated skill. `files` are the ways to it, before and after.
pub(super) fn follow_moved_skill(
    builder: &mut PlanBuilder,
    before: &Disk,
    sightings: &[Sighting],
    files: &[(PathBuf, PathBuf)],
) -> Result<()> {
    let Some(moved_skill) = &builder.moved_skill else {
        return Ok(());
    };
    let own = files
        .iter()
        .find(|(old, _)| *old == moved_skill.target.path)
        .map(|(_, new)| new.clone());
    if moved_skill.name.is_some() {
        builder.plan.focus_on(own);
    }
    let real = Moves::of(builder.plan.steps()).destination(&moved_skill.target.real);
    let envs = &builder.machine.trusted;
    let moved = before.with_plan_of(&builder.plan.disk);
    let mut new_names = HashMap::new();
    for Sighting { env, agent, skill, .. } in sightings {
        let new_name = || {
            agent
                .scan(&moved, &envs[*env])
                .skill(&real)
                .map(|next| next.name.clone())
        };
        new_names.entry((agent, &skill.path)).or_insert_with(new_name);
    }
    // The user's own settings speak for every project, so a namesake in any of them keeps its entries.
    let shared: HashSet<_> = sightings
        .iter()
        .filter(|one| one.has_namesake)
        .map(|one| one.agent)
        .collect();
    for in_project in sightings.chunk_by(|one, other| one.env == other.env) {
        let env = &envs[in_project[0].env];
        let renamings = Vec::from_iter(in_project.iter().map(|Sighting { agent, skill, .. }| {
            let new = new_names[&(agent, &skill.path)]
                .as_deref()
                .filter(|new| *new != skill.name);
            (
                *agent,
                Renaming {
                    files,
                    names: new.map(|new| (&*skill.name, new)),
                    name_shared: shared.contains(agent),
                },
            )
        }));
        builder.in_environment(env, |builder| rewrite(&mut builder.plan, &renamings))?;
    }
    Ok(())
}

fn rewrite(plan: &mut Planner, renamings: &[(AgentId, Renaming)]) -> Result<()> {
    renamings
        .iter()
        .try_for_each(|(agent, renaming)| agent.rules().follow(plan, renaming))
}

/// Writes the switches that no entry could carry along, as for a copy that becomes a link. Returns whether there were any.
pub(super) fn keep_as_they_were(builder: &mut PlanBuilder, outcomes: &Outcomes) -> Result<bool> {
    let mut wanted: BTreeMap<_, (HashSet<PathBuf>, _)> = BTreeMap::new();
    for (outcome, violation) in outcomes.violations() {
        if let Remedy::Switch(switch) = &violation.remedy {
            let key = (
                outcome.env,
                outcome.agent,
                !switch.on,
                switch.scope == Some(Scope::Project),
            );
            wanted
                .entry(key)
                .or_insert((HashSet::new(), violation))
                .0
                .insert(switch.real.clone());
        }
    }
    for (&(env, agent, is_off, in_project), (files, violation)) in &wanted {
        let scope = in_project.then_some(Scope::Project);
        // A switch that the agent refuses leaves its violation standing.
        let written = builder.in_environment(&builder.machine.trusted[env], |builder| {
            switch::write_switches(builder, agent, files, !is_off, scope)
        });
        if let Err(error) = written {
            builder.leave_out_cause_of(&violation.real, &violation.name, error)?;
        }
    }
    Ok(!wanted.is_empty())
}
