//! Writes into a project's manifest what has changed on this machine. What a teammate has changed in it stays.

use super::builder::PlanBuilder;
use super::pin_sets;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, Scope};
use crate::projects::git::{Repository, Standing as InGit};
use crate::sources::Upstream;
use crate::sources::pinned::{Inventory, Kept, MANIFEST, Manifest, Origin, Pin, Setup, Standing, Synced, SyncedSkill};
use crate::sources::record::InstallRecord;
use crate::sources::source::Source;
use crate::sources::tree::OWN_FILE;
use crate::survey::Target;
use crate::sync::merge_members;
use std::collections::BTreeSet;
use std::path::Path;

/// The kind of choice by which the user says that a skill's folder will be committed.
pub const COMMIT: &str = "commit";
/// The kind of choice by which they give up an entry whose folder nobody has committed.
const DROP: &str = "drop";

/// The manifest of the planner's project, while it is being written.
pub(super) struct Pinning {
    pub earlier: Option<Manifest>,
    pub manifest: Manifest,
    pub synced: Synced,
}

impl Pinning {
    pub fn start(builder: &PlanBuilder) -> Result<Self> {
        let env = builder.plan.env;
        let disk = builder.plan.disk.fresh();
        let file = env.project.join(MANIFEST);
        if disk.link_target(&file).is_some() {
            let path = builder.show(&file);
            return Err(Error::Refused(msg!(
                "{path} is a link, and is not written through.",
                path
            )));
        }
        let earlier = Manifest::read(&disk, &file)?;
        if earlier
            .as_ref()
            .is_some_and(|manifest| manifest.scope() == Some(Scope::User))
        {
            return Err(Error::Refused(msg!(
                "{path} is a home's manifest, and not this project's. Nothing is pinned.",
                path = env.show_from_home(&file)
            )));
        }
        let mut synced = Synced::of(&builder.plan.disk, env, &env.project)?;
        if earlier.is_none() {
            synced.clear();
        }
        Ok(Self {
            manifest: earlier.clone().unwrap_or_else(|| Manifest::new(Scope::Project)),
            earlier,
            synced,
        })
    }

    /// The manifest has all that this machine knows of the skill.
    pub fn put(&mut self, name: &str, pin: Pin, kept: &Kept, record: Option<&InstallRecord>) {
        self.synced.set(name, SyncedSkill::of(&pin, kept, record));
        self.manifest.skills.insert(name.to_owned(), pin);
    }

    pub fn remove(&mut self, name: &str) {
        self.manifest.skills.remove(name);
        self.synced.remove(name);
    }

    pub fn write(&self, builder: &mut PlanBuilder) -> Result<()> {
        let file = builder.plan.env.project.join(MANIFEST);
        self.manifest.save(&mut builder.plan, &file, self.earlier.as_ref())?;
        self.synced.save(&mut builder.plan)
    }
}

/// `adopted` has the skills of other installers.
pub(super) fn pin(builder: &mut PlanBuilder, adopted: &[Upstream]) -> Result<Phrase> {
    let env = &builder.survey.env;
    if !env.is_in_project(&env.project) {
        return Err(Error::Refused(msg!(
            "This is your home folder, not a project. Pin your own skills to a folder instead."
        )));
    }
    let mut pinning = Pinning::start(builder)?;
    adopt(builder, adopted);
    pin_sets::pin(builder, &mut pinning)?;
    let inventory = planned_inventory(builder)?;
    for (name, copies) in &inventory.copies {
        let target = Target::at(copies[0].folder.join(OWN_FILE), name);
        if builder.batch.admit(&target) {
            builder.attempt(&target, |builder| pin_one(builder, &mut pinning, &inventory, &target))?;
        }
    }
    for (name, pin) in pinning.manifest.skills.clone() {
        let root = inventory.roots.root_for(&pin.known_agents());
        // Where its whole folder has gone, as after `git clean`, nobody has removed it.
        let is_removed = !inventory.copies.contains_key(&name)
            && pinning.synced.was_here_as(&name, &pin)
            && builder.plan.disk.kind(&root.join(&name)).is_none()
            && builder.plan.disk.is_folder(root);
        if is_removed {
            builder.plan.warn(msg!(
                "{name} is no longer in the project, so it leaves the manifest.",
                name
            ));
            pinning.remove(&name);
        } else if pin.source.is_none() && !inventory.copies.contains_key(&name) {
            let target = Target::at(root.join(&name).join(OWN_FILE), &name);
            match builder
                .batch
                .unticked_by_name(DROP, &target, msg!("Drop it from the manifest"))
            {
                None => pinning.remove(&name),
                choice => builder.leave_out_part(
                    &target,
                    msg!("It is missing, and has no source. Its entry stays."),
                    choice,
                ),
            }
        }
    }
    name_what_is_not_committed(builder, &pinning.manifest, &inventory);
    name_new_entries(builder, &pinning);
    if pinning.earlier.is_none() {
        name_what_is_only_locked(builder, &inventory);
    }
    let of_sets = builder.load_projects(&builder.survey.disk.aside())?.links();
    let is_a_sets = |stray: &Path| {
        (stray.ancestors().take(2)).any(|way| of_sets.contains(&builder.survey.disk.resolve_parents(way)))
    };
    for stray in Vec::from_iter(inventory.strays.iter().filter(|stray| !is_a_sets(stray))) {
        let unit = builder.survey.skill_path(stray);
        let why = if !env.is_in_project(&builder.survey.disk.real(stray)) {
            msg!("It leads out of the project, so a teammate would not get it.")
        } else if Manifest::allows_name(&paths::file_name(&unit)) {
            msg!("It has no folder of its own.")
        } else {
            msg!("It has no folder or name of its own that every system allows.")
        };
        builder.leave_out_part(&Target::at(stray.clone(), &paths::file_name(&unit)), why, None);
    }
    if pinning.earlier.as_ref() == Some(&pinning.manifest) {
        builder.plan.note(msg!("The manifest stays as it is."));
    }
    pinning.write(builder)?;
    let count = pinning.manifest.skills.len();
    Ok(msg!(
        "Pinned {skills} in {path}",
        skills = Phrase::counted(count, msg!("1 skill"), msg!("{count} skills", count)),
        path = env.show_from_home(&env.project.join(MANIFEST))
    ))
}

fn name_new_entries(builder: &mut PlanBuilder, pinning: &Pinning) {
    for (name, pin) in &pinning.manifest.skills {
        if (pinning.earlier.as_ref()).is_none_or(|earlier| !earlier.skills.contains_key(name)) {
            let how = match &pin.source {
                Some(source) => msg!("Pin it from {source}", source),
                None => msg!("Pin it as a folder of this project"),
            };
            builder.details.push((name.clone(), how));
        }
    }
}

/// A skill without a source reaches a teammate through git alone.
fn name_what_is_not_committed(builder: &mut PlanBuilder, manifest: &Manifest, inventory: &Inventory) {
    let git = &builder.machine.git;
    let untracked = (manifest.skills.iter())
        .filter(|(_, pin)| pin.source.is_none())
        .filter_map(|(name, _)| Some(&inventory.copies.get(name)?.first()?.folder))
        .filter(|folder| git.standing(&folder.join(OWN_FILE), paths::parent(folder)) == Some(InGit::Untracked));
    let shown = Vec::from_iter(untracked.map(|folder| builder.show(folder)));
    if !shown.is_empty() {
        builder.plan.note(msg!(
            "A teammate gets a skill without a source only through git. Commit these too: {path}",
            path = shown.join(", ")
        ));
    }
}

/// Once there is a manifest, another installer's lock file no longer counts.
fn name_what_is_only_locked(builder: &mut PlanBuilder, inventory: &Inventory) {
    let Ok(Some(locks)) = Setup::of_project(builder.survey) else {
        return;
    };
    for (name, pin) in (locks.manifest.skills.iter()).filter(|(name, _)| !inventory.copies.contains_key(*name)) {
        let file = inventory.roots.root_for(&pin.known_agents()).join(name).join(OWN_FILE);
        let why = msg!(
            "It is in {path}, and not in the project. Sync first, or the manifest will lack it.",
            path = builder.show(&locks.file)
        );
        builder.leave_out_part(&Target::at(file, name), why, None);
    }
}

pub(super) fn planned_inventory(builder: &PlanBuilder) -> Result<Inventory> {
    Inventory::of(
        &builder.plan.disk,
        builder.plan.env,
        builder.installs.outcome(&builder.plan)?,
    )
}

fn adopt(builder: &mut PlanBuilder, upstreams: &[Upstream]) {
    for upstream in upstreams {
        match &upstream.traced {
            Some(record) => builder.installs.set(&builder.plan, InstallRecord::clone(record)),
            None => builder.plan.note(msg!(
                "{name} is pinned without its source, since its version was not found in {source}.",
                name = upstream.name,
                source = upstream.source
            )),
        }
    }
}

fn pin_one(builder: &mut PlanBuilder, pinning: &mut Pinning, inventory: &Inventory, target: &Target) -> Result<()> {
    let name = &*target.name;
    let Some(kept) = inventory.kept(name)? else {
        return Ok(());
    };
    for other in &kept.unlike {
        let why = msg!(
            "{other} differs from {path}, and is not pinned.",
            other = builder.show(other),
            path = builder.show(&kept.held.folder)
        );
        builder.leave_out_part(target, why, None);
    }
    let record = inventory.records.get(&kept.held.folder);
    let base = pinning.synced.pins.get(name).cloned();
    let Some(earlier) = pinning.manifest.skills.get(name).cloned() else {
        if inventory.has_left(name, &pinning.synced).is_some()
            || inventory.new_name(name, &pinning.manifest, &pinning.synced).is_some()
        {
            builder.plan.note(msg!(
                "{name} has left the manifest since your last sync, and is not put back.",
                name
            ));
        } else if let Some(pin) = as_installed(builder, target, &kept, record) {
            if pinning.synced.had_from_a_source(name) {
                builder.plan.warn(msg!(
                    "The team has removed {name}. This pin puts it back for everyone.",
                    name
                ));
            }
            note_edits(builder, name, &pin);
            pinning.put(name, pin, &kept, record);
        }
        return Ok(());
    };
    let agents_then = base.as_ref().map(|base| base.agents.clone()).unwrap_or_default();
    let agents = merge_members(&agents_then, &ids(&kept.held.agents), &earlier.agents);
    let is_unchanged_here = base
        .as_ref()
        .map_or(earlier.digest.as_ref(), |base| base.digest.as_ref())
        == Some(&kept.digest);
    let has_new_source =
        earlier.source.is_none() && record.is_some_and(|record| origin_for_others(builder, record).is_some());
    let pin = match Standing::of(builder.plan.env, &earlier, &kept, record, base.as_ref()) {
        standing if standing == Standing::UpdatedHere || has_new_source => as_installed(builder, target, &kept, record),
        Standing::OtherVersion => {
            builder.plan.note(msg!(
                "The manifest has another version of {name}, which stays. Sync to get it.",
                name
            ));
            pinning
                .manifest
                .skills
                .insert(name.to_owned(), Pin { agents, ..earlier });
            return Ok(());
        }
        _ if is_unchanged_here => Some(earlier.clone()),
        _ => Some(Pin {
            edited: earlier
                .digest
                .as_ref()
                .filter(|_| !kept.has_digest(&earlier.digest))
                .map(|_| kept.digest.clone()),
            ..earlier.clone()
        }),
    };
    let pin = Pin {
        agents,
        ..pin.unwrap_or(earlier.clone())
    };
    if pin.edited != earlier.edited {
        note_edits(builder, name, &pin);
    }
    // The agents that a teammate has taken out are still to be taken out here.
    let known = SyncedSkill::of(
        &Pin {
            agents: ids(&kept.held.agents),
            ..pin.clone()
        },
        &kept,
        record,
    );
    pinning.manifest.skills.insert(name.to_owned(), pin);
    pinning.synced.set(name, known);
    Ok(())
}

fn note_edits(builder: &mut PlanBuilder, name: &str, pin: &Pin) {
    if pin.edited.is_some() {
        builder.plan.note(msg!(
            "{name} has edits, which reach others only if its folder is committed.",
            name
        ));
    }
}

/// `None` for a source that a teammate could not reach.
pub(super) fn origin_for_others(builder: &mut PlanBuilder, record: &InstallRecord) -> Option<Origin> {
    let env = builder.plan.env;
    let origin = Origin::of(env, record, Some(&env.project));
    if record.source.is_personal(env) && !origin.source.starts_with("./") {
        return None;
    }
    if let Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } = &record.source
        && url.contains("://")
        && origin.source != *url
    {
        let name = &record.name;
        builder.plan.note(msg!(
            "The address of {name} is pinned without its credentials and its query.",
            name
        ));
    }
    Some(origin)
}

/// A skill's entry as this machine has it. `None` if a teammate could get it neither from a source nor from git.
pub(super) fn as_installed(
    builder: &mut PlanBuilder,
    target: &Target,
    kept: &Kept,
    record: Option<&InstallRecord>,
) -> Option<Pin> {
    let pin = Pin {
        agents: ids(&kept.held.agents),
        ..Pin::default()
    };
    if let Some((record, origin)) = record.and_then(|record| Some((record, origin_for_others(builder, record)?))) {
        return Some(Pin {
            edited: (origin.digest.as_ref() != Some(&kept.digest)).then(|| kept.digest.clone()),
            name: kept.name().filter(|name| *name != record.name),
            ..pin.with_origin(Some(&origin))
        });
    }
    let folder = &kept.held.folder;
    let disk = builder.plan.disk.fresh();
    let is_ignored =
        || Repository::around(&disk, folder).is_some_and(|repository| repository.ignore_files(&disk).ignores(folder));
    let why = match (builder.machine.git.standing(&folder.join(OWN_FILE), folder), record) {
        (Some(InGit::Tracked), _) => return Some(pin),
        (_, Some(_)) => msg!("It comes from this machine, so a teammate gets it only if its folder is committed."),
        (Some(InGit::Unnoticed), None) if is_ignored() => {
            msg!("It has no source and git ignores it, so a teammate gets it only if its folder is committed.")
        }
        (_, None) => return Some(pin),
    };
    let Some(choice) = builder
        .batch
        .unticked_by_name(COMMIT, target, msg!("Pin it anyway (I will commit its folder)"))
    else {
        return Some(pin);
    };
    builder.leave_out_part(target, why, Some(choice));
    None
}

pub(super) fn ids(agents: &BTreeSet<AgentId>) -> BTreeSet<String> {
    agents.iter().map(|agent| agent.id().to_owned()).collect()
}
