//! Making a project, or a home, match a set-up.

use super::builder::PlanBuilder;
use super::update::{ThreeWays, change_items, merge};
use super::{Resolution, drift, switch};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::frontmatter::edit::New;
use crate::model::{AgentId, Scope};
use crate::sets::Membership;
use crate::sources::pinned::{Arrival, Inventory, Manifest, Pin, Restoration, Synced};
use crate::sources::record::InstallRecord;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::StoredPath;
use crate::store::sets::SkillSet;
use crate::survey::Target;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// One skill of the set-up.
struct Wanted<'a> {
    name: &'a str,
    pin: &'a Pin,
    arrival: &'a Arrival,
    inventory: &'a Inventory,
    /// The side to take in a conflict.
    keep: Option<&'a Resolution>,
}

pub(super) fn sync(builder: &mut PlanBuilder, restoration: &Restoration, keep: Option<&Resolution>) -> Result<Phrase> {
    let env = &builder.survey.env;
    let setup = &restoration.setup;
    if setup.scope == Scope::Project && setup.top() != env.project {
        return Err(Error::NotStaged);
    }
    if matches!(keep, Some(Resolution::Text(_))) {
        return Err(Error::Refused(msg!(
            "A sync can keep your lines or take the pinned ones, but takes no text."
        )));
    }
    let inventory = setup.inventory(&builder.plan.disk, env)?;
    let mut synced = Synced::of(&builder.plan.disk, env, setup.top())?;
    let mut placed = Vec::new();
    for (name, arrival) in &restoration.arrivals {
        let pin = &setup.manifest.skills[name];
        let file = inventory.root_for(&pin.known_agents()).join(name).join(OWN_FILE);
        let target = Target::at(file, name);
        let sync_one = |builder: &mut PlanBuilder| {
            let arrival = arrival.as_ref().map_err(|why| Error::Refused(why.clone()))?;
            let inventory = &inventory;
            let folders = sync_one(
                builder,
                &Wanted {
                    name,
                    pin,
                    arrival,
                    inventory,
                    keep,
                },
            )?;
            synced.skills.insert(name.clone(), arrival.stored.clone());
            Ok(folders)
        };
        if builder.batch.admit(&target)
            && let Some(folders) = builder.attempt(&target, sync_one)?
        {
            placed.extend(folders.into_iter().map(|folder| (pin, folder)));
        }
    }
    if setup.is_manifest() {
        remove_dropped(builder, &setup.manifest, &inventory, &synced)?;
        synced.skills.retain(|name, _| setup.manifest.skills.contains_key(name));
        synced.save(&mut builder.plan)?;
    }
    match setup.scope {
        Scope::User => {
            sync_switches(builder, &placed)?;
            sync_own_sets(builder, &setup.manifest)?;
        }
        Scope::Project => sync_used_sets(builder, &setup.manifest)?,
    }
    Ok(msg!("Synced with {path}", path = builder.show(&setup.file)))
}

/// Returns the real folders of its copies.
fn sync_one(builder: &mut PlanBuilder, wanted: &Wanted) -> Result<Vec<PathBuf>> {
    let Wanted {
        name,
        pin,
        arrival,
        inventory,
        ..
    } = *wanted;
    arrival.notes.iter().for_each(|note| builder.plan.note(note.clone()));
    let agents = pin.known_agents();
    let root = inventory.root_for(&agents);
    let mut folders = Vec::new();
    let mut served = inventory.readers_of(root);
    if let Some(kept) = inventory.kept(name)? {
        folders = [vec![kept.held.folder], kept.twins].concat();
        served = if kept.held.shelved {
            agents.clone()
        } else {
            kept.held.agents
        };
    } else if arrival.files.is_none() {
        builder
            .plan
            .warn(msg!("{name} is missing, and has no source to fetch it from.", name));
        return Ok(folders);
    } else {
        folders.push(builder.plan.disk.real(&root.join(name)));
    }
    for folder in &folders {
        if let Some(files) = &arrival.files {
            bring_files(builder, wanted, folder, files)?;
        }
        if let Some(record) = arrival.record.clone() {
            let folder = StoredPath::from(folder);
            builder.installs.set(&builder.plan, InstallRecord { folder, ..record });
        }
    }
    for root in inventory.roots_to_link(&agents, &served) {
        serve(builder, wanted, &root.join(name), &folders[0])?;
    }
    Ok(folders)
}

fn check_within_roots(builder: &PlanBuilder, inventory: &Inventory, path: &Path) -> Result<()> {
    if inventory.is_within_roots(path) {
        return Ok(());
    }
    Err(Error::Refused(msg!(
        "{path} is outside the project's folders for skills, where a manifest may not write.",
        path = builder.show(path)
    )))
}

fn bring_files(builder: &mut PlanBuilder, wanted: &Wanted, folder: &Path, files: &Tree) -> Result<()> {
    check_within_roots(builder, wanted.inventory, folder)?;
    let file = folder.join(OWN_FILE);
    if builder.plan.disk.kind(folder).is_none() {
        let all = files.iter().map(|(path, item)| (path.clone(), Some(item.clone())));
        change_items(builder, folder, &Tree::new(), all.collect())?;
        return match &wanted.pin.name {
            Some(name) if !wanted.pin.stored => builder.set_field(&file, "name", New::Text(name)),
            _ => Ok(()),
        };
    }
    // A folder that has lost its SKILL.md is no skill to any agent, but may have its record.
    let recorded = wanted.inventory.records.get(folder).map(|record| &record.files);
    let ways = ThreeWays {
        name: wanted.name,
        folder,
        base: recorded
            .filter(|_| wanted.arrival.base.is_empty())
            .unwrap_or(&wanted.arrival.base),
        mine: &tree::read_on(&builder.plan.disk, folder, Links::Kept)?,
        theirs: files,
    };
    builder.subjects.push(file.clone());
    merge(builder, &ways, |_| wanted.keep).map(drop)
}

fn serve(builder: &mut PlanBuilder, wanted: &Wanted, link: &Path, folder: &Path) -> Result<()> {
    if builder.plan.disk.real(link) == folder {
        return Ok(());
    }
    check_within_roots(builder, wanted.inventory, &builder.plan.disk.resolve_parents(link))?;
    if builder.plan.disk.kind(link).is_some() {
        builder.plan.note(msg!(
            "{path} already exists, and is left alone.",
            path = builder.show(link)
        ));
        Ok(())
    } else if builder.plan.can_link(link, folder) {
        builder.plan.link_to(link, folder)
    } else {
        builder.plan.note_copy(link);
        builder.plan.copy(folder, link)
    }
}

fn remove_dropped(
    builder: &mut PlanBuilder,
    manifest: &Manifest,
    inventory: &Inventory,
    synced: &Synced,
) -> Result<()> {
    for name in inventory
        .copies
        .keys()
        .filter(|name| !manifest.skills.contains_key(*name))
    {
        let Some(kept) = drift::dropped(name, inventory, synced) else {
            continue;
        };
        let folders = [vec![kept.held.folder], kept.twins].concat();
        // Links go first, while they still show where they lead.
        let links = inventory
            .roots()
            .map(|root| builder.plan.disk.resolve_parents(&root.join(name)));
        let links = links.filter(|link| !folders.contains(link) && folders.contains(&builder.plan.disk.real(link)));
        for path in links.collect::<BTreeSet<_>>().iter().chain(&folders) {
            if inventory.is_within_roots(path) {
                builder.trash(path, &paths::file_name(path))?;
            }
        }
    }
    Ok(())
}

fn sync_switches(builder: &mut PlanBuilder, placed: &[(&Pin, PathBuf)]) -> Result<()> {
    for agent in AgentId::all() {
        let named: Vec<_> = placed
            .iter()
            .filter(|(pin, _)| pin.agents.contains(agent.id()))
            .collect();
        if named.is_empty() {
            continue;
        }
        let view = builder.scan(agent, None);
        let skills = view.by_file();
        for on in [false, true] {
            let meant = named.iter().filter(|(pin, _)| pin.off.contains(agent.id()) != on);
            let mut files: HashSet<_> = meant
                .map(|(_, folder)| builder.plan.disk.real(&folder.join(OWN_FILE)))
                .collect();
            files.retain(|file| skills.get(&**file).is_some_and(|skill| skill.is_off() == on));
            if files.is_empty() {
                continue;
            }
            switch::expect_switched(builder, &files, on);
            for refusal in switch::write_switches(builder, agent, &files, on, None)? {
                builder.plan.warn(refusal.error.phrase());
            }
        }
    }
    Ok(())
}

/// A set keeps the members that it has here. The manifest says of each skill whether it is shelved, and its sets follow.
fn sync_own_sets(builder: &mut PlanBuilder, manifest: &Manifest) -> Result<()> {
    let membership = Membership::new(builder.survey)?;
    builder.change_sets(|sets| {
        for (name, pinned) in &manifest.sets {
            let set = sets.sets.entry(name.clone()).or_default();
            let lacking = &pinned.skills - &membership.names([&*set]);
            set.skills.extend(lacking);
            set.always_on = pinned.always_on;
            sets.removed.remove(name);
        }
        let shelved = BTreeSet::from_iter(
            manifest
                .skills
                .iter()
                .filter(|(_, pin)| pin.shelved)
                .map(|(name, _)| name),
        );
        for (name, pinned) in &manifest.sets {
            let has_come_back = |skill: &String| {
                manifest.skills.contains_key(skill)
                    && !shelved.contains(skill)
                    && membership.shelf.skills.contains_key(skill)
            };
            if let Some(set) = sets
                .sets
                .get_mut(name)
                .filter(|_| pinned.skills.iter().any(has_come_back))
            {
                set.shelved = false;
            }
        }
        sets.shelve_those_of(&shelved);
    })
}

/// A project may bring a set, but never changes one that the user has.
fn sync_used_sets(builder: &mut PlanBuilder, manifest: &Manifest) -> Result<()> {
    let project = &builder.survey.env.project;
    let used = builder.projects()?.chosen(project).clone();
    if manifest.uses.is_empty() || used == manifest.uses {
        return Ok(());
    }
    builder.change_sets(|sets| {
        for name in &manifest.uses {
            let skills = manifest
                .sets
                .get(name)
                .map(|set| set.skills.clone())
                .unwrap_or_default();
            let brought = SkillSet {
                skills,
                ..Default::default()
            };
            sets.removed.remove(name);
            sets.sets.entry(name.clone()).or_insert(brought);
        }
    })?;
    builder.projects()?.choose(project, manifest.uses.clone());
    Ok(())
}
