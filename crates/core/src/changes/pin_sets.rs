//! Pins the sets that a project uses, with the sources of the user's own skills in them.

use super::builder::PlanBuilder;
use super::export::warn_of_secrets;
use super::pin::{COMMIT, Pinning, ids, origin_for_others, planned_inventory};
use super::private::leave_out_private;
use super::team_sets;
use super::update::change_items;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::model::{AgentId, Scope};
use crate::sets::{self, Membership};
use crate::sources::pinned::{Inventory, Manifest, Pin, PinnedSet, SyncedSet, SyncedSkill};
use crate::sources::tree::{self, Tree};
use crate::sources::{self, Progress, Upstream};
use crate::store::sets::Sets;
use crate::survey::{Survey, Target};
use std::collections::BTreeSet;

/// Traces the skills that only other installers have a record of: the project's, and those in its sets.
pub fn adoptable(survey: &Survey, progress: &Progress) -> Result<Vec<Upstream>> {
    let Survey { disk, env, .. } = survey;
    let (sets, chosen) = (Sets::on(disk, env)?.sets, sets::chosen(disk, env)?);
    let members = Membership::new(survey)?.names(chosen.iter().filter_map(|name| sets.get(name)));
    sources::adoptable(
        survey,
        |folder, name| env.is_in_project(folder) || members.contains(name),
        progress,
    )
}

pub(super) fn pin(builder: &mut PlanBuilder, pinning: &mut Pinning) -> Result<()> {
    let mut members = BTreeSet::new();
    for set in team_sets::compare(builder.survey, &builder.plan.disk, &pinning.manifest, &pinning.synced)? {
        let name = &set.name;
        if set.has_a_namesake {
            builder.plan.note(msg!(
                "Your set {name} is not the team's set of that name, and is not pinned.",
                name
            ));
        }
        if set.here.is_some() || pinning.synced.sets.contains_key(name) {
            let (local, skills) = (set.local, set.here.clone());
            pinning.synced.sets.insert(name.clone(), SyncedSet { local, skills });
        }
        let manifest = &mut pinning.manifest;
        match set.merged {
            Some(skills) => {
                members.extend(set.here.iter().flat_map(|here| here & &skills));
                manifest.uses.insert(name.clone());
                manifest.sets.insert(
                    name.clone(),
                    PinnedSet {
                        skills,
                        ..PinnedSet::default()
                    },
                );
            }
            None => drop((manifest.uses.remove(name), manifest.sets.remove(name))),
        }
    }
    let is_a_member = |manifest: &Manifest, name: &String| manifest.sets.values().any(|set| set.skills.contains(name));
    let mut former = Vec::new();
    for (name, base) in pinning.synced.pins.clone() {
        if base.digest.is_some() || is_a_member(&pinning.manifest, &name) {
            continue;
        }
        pinning.synced.remove(&name);
        // One that a teammate has taken out of the set, and has left pinned, is the project's own now.
        if pinning
            .earlier
            .as_ref()
            .is_some_and(|earlier| is_a_member(earlier, &name))
        {
            former.extend(pinning.manifest.skills.remove(&name).map(|pin| (pin, base)));
        }
    }
    if members.is_empty() {
        return Ok(());
    }
    let inventory = planned_inventory(builder)?;
    let mut seen = BTreeSet::new();
    for target in members.iter().filter_map(|name| own_skill(builder.survey, name)) {
        let name = paths::folder_name(&target.real);
        if seen.insert(target.real.clone()) && !inventory.copies.contains_key(&name) && builder.batch.admit(&target) {
            builder.attempt(&target, |builder| carry(builder, pinning, &inventory, &target, &former))?;
        }
    }
    Ok(())
}

/// The user's own skill of this name, and not a project's.
fn own_skill(survey: &Survey, name: &str) -> Option<Target> {
    let own = survey
        .named(name)
        .filter(|(view, skill)| view.root_of(skill).scope == Scope::User || !survey.env.is_in_project(&skill.real));
    own.min_by_key(|(_, skill)| skill.status)
        .map(|(_, skill)| Target::of(skill))
}

/// `former` has the entries that this pin drops, each with its base. A renamed skill goes on from one of them.
fn carry(
    builder: &mut PlanBuilder,
    pinning: &mut Pinning,
    inventory: &Inventory,
    target: &Target,
    former: &[(Pin, SyncedSkill)],
) -> Result<()> {
    let survey = builder.survey;
    let folder = survey.skill_path(&target.real);
    let name = paths::file_name(&folder);
    if let Some(owner) = survey.owner(&target.real) {
        builder.leave_out_part(target, msg!("It belongs to something else ({owner}).", owner), None);
        return Ok(());
    }
    let readers = survey.verdicts(&target.real).map(|(view, _)| view.agent);
    let mut agents = BTreeSet::from_iter(
        readers.filter(|agent| agent.is_recorded() && agent.rules().has_root(&survey.env, Scope::Project)),
    );
    agents.extend(inventory.roots.readers_of(inventory.roots.root_for(&BTreeSet::new())));
    let record = inventory.records.get(&folder);
    let origin = record.and_then(|record| origin_for_others(builder, record));
    let is_its = |base: &SyncedSkill| origin.iter().any(|origin| base.pin.is_akin_to(origin));
    let (earlier, base) = match (
        pinning.manifest.skills.get(&name),
        former.iter().find(|(_, base)| is_its(base)),
    ) {
        (None, Some((pin, base))) => (Some(pin), Some(base)),
        (earlier, _) => (earlier, pinning.synced.pins.get(&name)),
    };
    let Some((origin, record)) = origin.zip(record) else {
        return if earlier.is_none() {
            offer_to_commit(builder, inventory, target, &agents)
        } else {
            Ok(())
        };
    };
    let is_behind = earlier.is_some_and(|earlier| {
        base.map_or(earlier.digest != origin.digest, |base| {
            base.pin.origin() != earlier.origin()
        })
    });
    let mut pin = earlier.cloned().unwrap_or(Pin {
        agents: ids(&agents),
        ..Pin::default()
    });
    let mut known = base.cloned();
    if !pinning.manifest.skills.contains_key(&name) {
        (pin.name, pin.edited) = (
            Some(target.name.clone()).filter(|own| *own == name && *own != record.name),
            None,
        );
    }
    if !is_behind {
        pin = pin.with_origin(Some(&origin));
        known = Some(SyncedSkill {
            pin: pin.clone(),
            ..SyncedSkill::default()
        });
    }
    known.into_iter().for_each(|known| pinning.synced.set(&name, known));
    pinning.manifest.skills.insert(name, pin);
    Ok(())
}

fn offer_to_commit(
    builder: &mut PlanBuilder,
    inventory: &Inventory,
    target: &Target,
    agents: &BTreeSet<AgentId>,
) -> Result<()> {
    let from = builder.survey.content_folder(target);
    let name = paths::file_name(&from);
    let why = msg!("It is in a set, and has no source that a teammate could reach.");
    if from == target.real || !Manifest::allows_name(&name) {
        builder.leave_out_part(target, why, None);
        return Ok(());
    }
    if let Some(choice) = builder
        .batch
        .unticked_by_name(COMMIT, target, msg!("Copy it into the project, to commit"))
    {
        builder.leave_out_part(target, why, Some(choice));
        return Ok(());
    }
    let (files, private) = tree::read_to_share(&builder.plan.disk.fresh(), &from, |_| false)?;
    leave_out_private(builder, target, &private);
    warn_of_secrets(builder, &name, &[&from], &files);
    let root = inventory.roots.root_for(agents);
    let links = inventory.roots.roots_to_link(agents, &inventory.roots.readers_of(root));
    for path in links.iter().chain([&root]).map(|root| root.join(&name)) {
        if let Some(taken) = builder.occupant(&path)? {
            return Err(Error::Taken(taken));
        }
    }
    let folder = builder.plan.disk.real(&root.join(&name));
    change_items(
        builder,
        &folder,
        &Tree::new(),
        files.into_iter().map(|(path, item)| (path, Some(item))).collect(),
    )?;
    links
        .iter()
        .try_for_each(|root| super::sync::serve(builder, inventory, &root.join(&name), &folder))
}
