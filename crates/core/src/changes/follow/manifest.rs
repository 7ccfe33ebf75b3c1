//! A project's manifest follows changes to its skills. Only the entries that they concern are touched.

use crate::base::error::Result;
use crate::base::language::msg;
use crate::changes::builder::PlanBuilder;
use crate::changes::pin::{as_installed, ids, name_in, planned_inventory, start_pinning, write_manifest};
use crate::edit::Moves;
use crate::model::Scope;
use crate::sources::pinned::{Inventory, MANIFEST, Pin};
use std::collections::HashSet;
use std::path::Path;

/// What a kind of change can outdate in a manifest.
#[derive(Clone, Copy, PartialEq)]
pub enum InManifest {
    Nothing,
    Skills,
}

pub(super) fn follow(builder: &mut PlanBuilder, outdated: InManifest) {
    let env = &builder.survey.env;
    let file = env.project.join(MANIFEST);
    if outdated == InManifest::Nothing || !env.is_in_project(&file) || !builder.plan.disk.fresh().exists(&file) {
        return;
    }
    let without = builder.plan.clone();
    if let Err(error) = follow_changes(builder) {
        builder.plan = without;
        builder.plan.warn(msg!(
            "{path} is not kept current. {cause}",
            path = builder.show(&file),
            cause = error.phrase()
        ));
    }
}

fn follow_changes(builder: &mut PlanBuilder) -> Result<()> {
    let env = &builder.survey.env;
    let mut pinning = start_pinning(builder, Scope::Project, env.project.clone())?;
    let before = Inventory::of(&builder.survey.disk, env, Scope::Project, Default::default())?;
    let after = planned_inventory(builder, Scope::Project)?;
    let installed: HashSet<_> = builder.installs.folders().map(Path::to_owned).collect();
    let moves = Moves::of(builder.plan.steps());
    for name in before.copies.keys().filter(|name| !after.copies.contains_key(*name)) {
        pinning.manifest.skills.remove(name);
        pinning.synced.skills.remove(name);
    }
    for (name, copies) in &after.copies {
        let is_installed = copies.iter().any(|held| installed.contains(&held.folder));
        if !is_installed && before.copies.get(name) == Some(copies) {
            continue;
        }
        let Some(kept) = after.kept(name)? else { continue };
        let former_name = before.copies.iter().find_map(|(former, copies)| {
            let has_moved_here = copies
                .iter()
                .any(|held| moves.destination(&held.folder) == kept.held.folder);
            has_moved_here.then_some(former)
        });
        let earlier = pinning
            .earlier_pin(former_name.unwrap_or(name))
            .filter(|_| !is_installed);
        let pin = match earlier {
            Some(earlier) if earlier.source.is_some() && former_name.is_some_and(|former| former != name) => Pin {
                name: name_in(&kept.tree),
                edited: Some(kept.digest.clone()),
                ..earlier
            },
            Some(earlier) => earlier,
            None => as_installed(builder, &pinning, &kept, after.records.get(&kept.held.folder)),
        };
        let agents = ids(&kept.held.agents);
        pinning.manifest.skills.insert(name.clone(), Pin { agents, ..pin });
        pinning.synced.skills.entry(name.clone()).or_default();
    }

    if pinning.earlier.as_ref() == Some(&pinning.manifest) {
        return Ok(());
    }
    write_manifest(builder, &pinning)
}
