//! A project's manifest follows changes to its skills, from whichever project they are made. Only the entries that they
//! concern are touched.

use crate::base::error::Result;
use crate::base::language::msg;
use crate::changes::builder::PlanBuilder;
use crate::changes::pin::{Pinning, as_installed, ids, planned_inventory};
use crate::edit::Moves;
use crate::edit::step::Step;
use crate::model::Scope;
use crate::sources::pinned::{Inventory, Kept, MANIFEST, Manifest, Pin, Standing};
use crate::sources::tree::OWN_FILE;
use crate::survey::Target;
use crate::sync::merge_members;
use std::collections::HashSet;
use std::path::Path;

/// What a kind of change can outdate in a manifest.
#[derive(Clone, Copy, PartialEq)]
pub enum InManifest {
    Nothing,
    Skills,
}

pub(super) fn follow(builder: &mut PlanBuilder, outdated: InManifest) {
    let disk = builder.plan.disk.fresh();
    for env in builder.machine.envs.iter().filter(|_| outdated == InManifest::Skills) {
        let file = env.project.join(MANIFEST);
        let written = builder.plan.steps().iter().flat_map(Step::paths);
        let is_a_homes = || {
            Manifest::read(&disk, &file).is_ok_and(|manifest| manifest.and_then(|one| one.scope()) == Some(Scope::User))
        };
        if !written
            .chain(builder.installs.folders())
            .any(|path| env.is_in_project(path))
            || !disk.exists(&file)
            || is_a_homes()
        {
            continue;
        }
        let without = builder.plan.clone();
        if let Err(error) = builder.in_environment(env, follow_changes) {
            builder.plan = without;
            builder.plan.warn(msg!(
                "{path} is not kept current. {cause}",
                path = builder.show(&file),
                cause = error.phrase()
            ));
        }
    }
}

fn follow_changes(builder: &mut PlanBuilder) -> Result<()> {
    let mut pinning = Pinning::start(builder)?;
    let before = Inventory::of(&builder.survey.disk.aside(), builder.plan.env, Default::default())?;
    let after = planned_inventory(builder)?;
    let installed: HashSet<_> = builder.installs.folders().map(Path::to_owned).collect();
    let moves = Moves::of(builder.plan.steps());
    let (entries, bases) = (pinning.manifest.skills.clone(), pinning.synced.pins.clone());
    for name in before.copies.keys().filter(|name| !after.copies.contains_key(*name)) {
        pinning.remove(name);
    }
    // This change may bring back a folder that had gone as a whole. What it held would then look removed.
    for (name, base) in bases
        .iter()
        .filter(|(name, base)| base.digest.is_some() && !before.copies.contains_key(*name))
    {
        if !builder
            .survey
            .disk
            .is_folder(before.roots.root_for(&base.pin.known_agents()))
        {
            pinning.synced.remove(name);
        }
    }
    for (name, copies) in &after.copies {
        let is_installed = copies.iter().any(|held| installed.contains(&held.folder));
        if !is_installed && before.copies.get(name) == Some(copies) {
            continue;
        }
        let Some(kept) = after.kept(name)? else { continue };
        let record = after.records.get(&kept.held.folder);
        let former = (before.copies.iter()).find(|(_, copies)| {
            copies
                .iter()
                .any(|held| moves.destination(&held.folder) == kept.held.folder)
        });
        let former_name = former.map_or(name, |(name, _)| name);
        let earlier = entries.get(former_name);
        let agents_before = former
            .iter()
            .flat_map(|(_, copies)| *copies)
            .flat_map(|held| ids(&held.agents));
        let agents_now = ids(&kept.held.agents);
        let agents = earlier.map_or(agents_now.clone(), |earlier| {
            merge_members(&agents_before.collect(), &agents_now, &earlier.agents)
        });
        let Some(earlier) = earlier.filter(|_| !is_installed) else {
            match as_installed(
                builder,
                &Target::at(kept.held.folder.join(OWN_FILE), name),
                &kept,
                record,
            ) {
                Some(pin) => pinning.put(name, Pin { agents, ..pin }, &kept, record),
                None => pinning.remove(name),
            }
            continue;
        };
        // The entry may be at a teammate's version, which this machine has still to take.
        let mut pin = Pin {
            agents,
            ..earlier.clone()
        };
        if pin.source.is_some() && former_name != name {
            let standing = |old: Kept| Standing::of(earlier, &old, record, bases.get(former_name));
            let is_behind = before.kept(former_name)?.map(standing) == Some(Standing::OtherVersion);
            (pin.name, pin.edited) = (kept.name(), (!is_behind).then(|| kept.digest.clone()));
        }
        pinning.manifest.skills.insert(name.clone(), pin);
        if let Some(mut base) = bases.get(former_name).cloned() {
            (base.pin.agents, base.agents) = (agents_now.clone(), agents_now);
            pinning.synced.set(name, base);
        }
    }
    if pinning.earlier.as_ref() == Some(&pinning.manifest) && pinning.synced.pins.len() == bases.len() {
        return Ok(());
    }
    pinning.write(builder)
}
