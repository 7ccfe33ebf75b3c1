//! A project's manifest follows changes to its skills, from whichever project they are made. Only the entries that they
//! concern are touched.

use crate::base::error::Result;
use crate::base::language::msg;
use crate::changes::builder::PlanBuilder;
use crate::changes::pin::{Pinning, as_installed, ids, planned_inventory};
use crate::edit::Moves;
use crate::edit::step::Step;
use crate::model::Scope;
use crate::sources::pinned::{Inventory, Kept, MANIFEST, Manifest, Origin, Pin, Standing, SyncedSkill};
use crate::sources::tree::OWN_FILE;
use crate::survey::Target;
use crate::sync::merge_members;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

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

/// A project before and after a change. Its manifest may hold a teammate's changes that no sync has taken yet, and those stay.
struct Following {
    before: Inventory,
    after: Inventory,
    /// The folders that get a new record.
    installed: HashSet<PathBuf>,
    /// By its name afterwards, the name that each skill had.
    former_names: BTreeMap<String, String>,
    /// As they were before the change.
    entries: BTreeMap<String, Pin>,
    bases: BTreeMap<String, SyncedSkill>,
}

fn follow_changes(builder: &mut PlanBuilder) -> Result<()> {
    let mut pinning = Pinning::start(builder)?;
    let following = Following::of(builder, &pinning)?;
    following.drop_what_is_gone(builder, &mut pinning);
    for (name, copies) in &following.after.copies {
        let is_installed = copies.iter().any(|held| following.installed.contains(&held.folder));
        if (is_installed || following.before.copies.get(name) != Some(copies))
            && let Some(kept) = following.after.kept(name)?
        {
            following.rewrite(builder, &mut pinning, name, &kept, is_installed)?;
        }
    }
    if pinning.earlier.as_ref() == Some(&pinning.manifest) && pinning.synced.pins.keys().eq(following.bases.keys()) {
        return Ok(());
    }
    pinning.write(builder)
}

impl Following {
    fn of(builder: &PlanBuilder, pinning: &Pinning) -> Result<Self> {
        let before = Inventory::of(&builder.survey.disk.aside(), builder.plan.env, Default::default())?;
        let after = planned_inventory(builder)?;
        let moves = Moves::of(builder.plan.steps());
        let mut names = HashMap::new();
        for (name, copies) in &before.copies {
            names.extend(copies.iter().map(|held| (moves.destination(&held.folder), name)));
        }
        let former_names = after.copies.iter().filter_map(|(name, copies)| {
            let former = copies.iter().find_map(|held| names.get(&held.folder))?;
            Some((name.clone(), (*former).clone()))
        });
        Ok(Self {
            former_names: former_names.collect(),
            installed: builder.installs.folders().map(Path::to_owned).collect(),
            entries: pinning.manifest.skills.clone(),
            bases: pinning.synced.pins.clone(),
            before,
            after,
        })
    }

    /// Whether a teammate has pointed the entry to another source or ref.
    fn has_another_source(&self, name: &str) -> bool {
        let then = self.bases.get(name).and_then(|base| base.pin.origin());
        let origins = self.entries.get(name).and_then(Pin::origin).zip(then);
        origins.is_some_and(|(now, then)| !now.is_akin_to(&then) || now.reference != then.reference)
    }

    fn drop_what_is_gone(&self, builder: &PlanBuilder, pinning: &mut Pinning) {
        for name in self
            .before
            .copies
            .keys()
            .filter(|name| !self.after.copies.contains_key(*name))
        {
            if self.has_another_source(name) && self.former_names.values().all(|former| former != name) {
                pinning.synced.remove(name);
            } else {
                pinning.remove(name);
            }
        }
        // The change may bring back a folder that had gone as a whole. What it held would then look removed.
        for (name, base) in &self.bases {
            let root = || self.before.roots.root_for(&base.pin.known_agents());
            if base.digest.is_some() && !self.before.copies.contains_key(name) && !builder.survey.disk.is_folder(root())
            {
                pinning.synced.remove(name);
            }
        }
    }

    fn rewrite(
        &self,
        builder: &mut PlanBuilder,
        pinning: &mut Pinning,
        name: &String,
        kept: &Kept,
        is_installed: bool,
    ) -> Result<()> {
        let env = builder.plan.env;
        let record = self.after.records.get(&kept.held.folder);
        let former = self.former_names.get(name);
        let former_name = former.unwrap_or(name);
        let earlier = self.entries.get(former_name);
        let origin = record.map(|record| Origin::of(env, record, Some(&env.project)));
        let has_its_source =
            |base: &&SyncedSkill| base.digest.is_some() && origin.iter().any(|origin| base.pin.is_akin_to(origin));
        match (
            former.and_then(|former| self.bases.get(former)).filter(has_its_source),
            earlier,
        ) {
            (Some(base), None) => {
                pinning.synced.set(name, base.clone());
                match self.after.new_name(name, &pinning.manifest, &pinning.synced).cloned() {
                    Some(new) if is_installed => {
                        let pin = self.entries[&new].clone().with_origin(origin.as_ref());
                        pinning.manifest.skills.insert(new, pin);
                    }
                    Some(_) => {}
                    None => builder.plan.note(msg!(
                        "{name} has left the manifest since your last sync, and is not put back.",
                        name
                    )),
                }
                return Ok(());
            }
            (Some(_), Some(_)) if is_installed && self.has_another_source(name) => {
                builder.plan.note(msg!(
                    "The manifest has another version of {name}, which stays. Sync to get it.",
                    name
                ));
                return Ok(());
            }
            _ => {}
        }
        let copies_before = former.into_iter().flat_map(|former| &self.before.copies[former]);
        let agents_before = copies_before.flat_map(|held| ids(&held.agents));
        let agents_now = ids(&kept.held.agents);
        let agents = earlier.map_or(agents_now.clone(), |earlier| {
            merge_members(&agents_before.collect(), &agents_now, &earlier.agents)
        });
        let Some(earlier) = earlier.filter(|_| !is_installed) else {
            match as_installed(
                builder,
                &Target::at(kept.held.folder.join(OWN_FILE), name),
                kept,
                record,
            ) {
                Some(pin) => pinning.put(name, Pin { agents, ..pin }, kept, record),
                None => pinning.remove(name),
            }
            return Ok(());
        };
        let base = self.bases.get(former_name);
        let mut pin = Pin {
            agents,
            ..earlier.clone()
        };
        if pin.source.is_some() && former_name != name {
            let standing = |old: Kept| Standing::of(env, earlier, &old, record, base);
            let is_behind = self.before.kept(former_name)?.map(standing) == Some(Standing::OtherVersion);
            (pin.name, pin.edited) = (kept.name(), (!is_behind).then(|| kept.digest.clone()));
        }
        pinning.manifest.skills.insert(name.clone(), pin);
        if let Some(mut base) = base.cloned() {
            (base.pin.agents, base.agents) = (agents_now.clone(), agents_now);
            pinning.synced.set(name, base);
        }
        Ok(())
    }
}
