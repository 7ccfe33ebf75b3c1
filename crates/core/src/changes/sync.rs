//! Gives a project what has changed in its manifest, or in another installer's lock file.

use super::arrivals::IfItNeedsALook;
use super::builder::PlanBuilder;
use super::pin::planned_inventory;
use super::update::{ThreeWays, change_items, merge};
use super::{Resolution, team_sets};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::copies;
use crate::edit::unsaved;
use crate::frontmatter::edit::New;
use crate::sources::merge::{self as files, Merged};
use crate::sources::pinned::{
    Arrival, Inventory, Kept, Manifest, Pin, Restoration, Standing, Synced, SyncedSet, SyncedSkill,
};
use crate::sources::record::InstallRecord;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::StoredPath;
use crate::store::copies::leads_to;
use crate::survey::Target;
use crate::sync::merge_members;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// One skill of the set-up.
struct Wanted<'a> {
    name: &'a str,
    pin: &'a Pin,
    base: Option<&'a SyncedSkill>,
    arrival: &'a Arrival,
    inventory: &'a Inventory,
    is_first_sync: bool,
    /// For a conflict in one of its files.
    resolution: &'a dyn Fn(&str) -> Option<&'a Resolution>,
}

pub(super) fn sync(
    builder: &mut PlanBuilder,
    restoration: &Restoration,
    keep: Option<&Resolution>,
    resolved: &BTreeMap<String, BTreeMap<String, Resolution>>,
) -> Result<Phrase> {
    let env = &builder.survey.env;
    let setup = &restoration.setup;
    if setup.top() != env.project {
        return Err(Error::NotStaged);
    }
    let inventory = setup.inventory(&builder.plan.disk, env)?;
    let mut synced = Synced::of(&builder.plan.disk, env, setup.top())?;
    let mut taken = Vec::new();
    // Of a lock file no base is kept, and the records of its skills tell instead.
    let has_restored = |name: &String| {
        inventory
            .roots
            .paths()
            .any(|root| inventory.records.contains_key(&root.join(name)))
    };
    let is_first_sync = synced.pins.is_empty() && synced.skills.is_empty() && !setup.locked.keys().any(has_restored);
    for (name, arrival) in &restoration.arrivals {
        let pin = &setup.manifest.skills[name];
        let file = inventory.roots.root_for(&pin.known_agents()).join(name).join(OWN_FILE);
        let target = Target::at(file, name);
        let sync_one = |builder: &mut PlanBuilder| {
            let arrival = arrival.as_ref().map_err(|why| Error::Refused(why.clone()))?;
            let wanted = Wanted {
                name,
                pin,
                base: synced.pins.get(arrival.former_name.as_ref().unwrap_or(name)),
                arrival,
                inventory: &inventory,
                is_first_sync,
                resolution: &|file| resolved.get(name).and_then(|files| files.get(file)).or(keep),
            };
            sync_one(builder, &wanted, &target)
        };
        if builder.batch.admit(&target) && builder.attempt(&target, sync_one)? == Some(true) {
            taken.push(name);
        }
    }
    if setup.is_manifest() {
        remove_dropped(builder, &setup.manifest, &inventory, &synced)?;
        sync_sets(builder, &setup.manifest, &mut synced)?;
        remember(builder, &setup.manifest, &taken, &inventory, &mut synced)?;
    }
    Ok(msg!("Synced with {path}", path = builder.show(&setup.file)))
}

/// The manifest becomes the base. What the user has changed here stays a change of theirs, for the next pin.
fn remember(
    builder: &mut PlanBuilder,
    manifest: &Manifest,
    taken: &[&String],
    before: &Inventory,
    synced: &mut Synced,
) -> Result<()> {
    let after = planned_inventory(builder)?;
    for (name, pin) in &manifest.skills {
        if before.is_in_the_home(name, manifest, synced) {
            synced.set(
                name,
                SyncedSkill {
                    pin: pin.clone(),
                    ..SyncedSkill::default()
                },
            );
        } else if let Some(kept) = after.kept(name).ok().flatten().filter(|_| taken.contains(&name)) {
            let record = after.records.get(&kept.held.folder);
            let mut known = SyncedSkill::of(pin, &kept, record);
            let earlier = synced.pins.get(name);
            match Standing::of(builder.plan.env, pin, &kept, record, earlier) {
                Standing::Matches => {}
                Standing::UpdatedHere => {
                    (known.digest, known.installed) =
                        (pin.digest.clone(), earlier.and_then(|base| base.installed.clone()))
                }
                _ => known.digest.clone_from(&pin.digest),
            }
            known.agents =
                &(&known.agents | &earlier.map(|base| base.agents.clone()).unwrap_or_default()) & &pin.agents;
            synced.set(name, known);
        }
    }
    let names = Vec::from_iter(synced.pins.keys().chain(synced.skills.keys()).cloned());
    for name in names.iter().filter(|name| !manifest.skills.contains_key(*name)) {
        // One that has stayed is still one that the team has removed or renamed.
        if !after.copies.contains_key(name) || !synced.had_from_a_source(name) {
            synced.remove(name);
        }
    }
    synced.save(&mut builder.plan)
}

/// False if it is left as it is.
fn sync_one(builder: &mut PlanBuilder, wanted: &Wanted, target: &Target) -> Result<bool> {
    let Wanted {
        name,
        pin,
        arrival,
        inventory,
        ..
    } = *wanted;
    if let Some(why) = &arrival.waits {
        builder.leave_out_part(target, why.clone(), None);
        return Ok(false);
    }
    let kept = inventory.kept(arrival.former_name.as_deref().unwrap_or(name))?;
    if let Some(file) = kept.as_ref().and_then(|kept| conflict(builder, wanted, kept)) {
        let why = msg!(
            "You and the team both changed {file}. Choose between the two; until then it is untouched.",
            file
        );
        builder.leave_out_part(target, why, None);
        return Ok(false);
    }
    let is_rewritten = arrival.files.is_some() || arrival.former_name.is_some();
    if let Some(kept) = kept.as_ref().filter(|_| is_rewritten)
        && waits_for_the_editor(builder, target, kept)?
    {
        return Ok(false);
    }
    arrival.notes.iter().for_each(|note| builder.plan.note(note.clone()));
    let roots = &inventory.roots;
    let mut agents = pin.known_agents();
    let mut served = roots.readers_of(roots.root_for(&agents));
    let mut folders = Vec::new();
    if let Some(kept) = &kept {
        folders = [vec![kept.held.folder.clone()], kept.twins.clone()].concat();
        served.clone_from(&kept.held.agents);
        if let Some(base) = wanted.base {
            let merged = merge_members(&base.agents, &super::pin::ids(&served), &pin.agents);
            agents = merged.iter().filter_map(|id| id.parse().ok()).collect();
        }
    } else if arrival.files.is_none() {
        builder
            .plan
            .warn(msg!("{name} is missing, and has no source to fetch it from.", name));
        return Ok(false);
    } else {
        let folder = roots.root_for(&agents).join(name);
        builder.occupant(&folder)?;
        folders.push(builder.plan.disk.real(&folder));
    }
    for folder in &folders {
        if let Some(files) = &arrival.files {
            let read = |builder: &PlanBuilder| tree::read_on(&builder.plan.disk, folder, Links::Kept);
            let old = if builder.plan.disk.is_folder(folder) {
                read(builder)?
            } else {
                Tree::new()
            };
            bring_files(builder, wanted, folder, files)?;
            // A first sync is the user's request for all of the team's skills, as an install is for one.
            let rule = if wanted.is_first_sync && old.is_empty() {
                IfItNeedsALook::Tell
            } else {
                IfItNeedsALook::Hold
            };
            builder.review_arrival(target, &old, &read(builder)?, rule)?;
        }
        if let Some(record) = arrival.record.clone() {
            let folder = StoredPath::from(folder);
            builder.installs.set(&builder.plan, InstallRecord { folder, ..record });
        }
    }
    let old_name = arrival.former_name.as_deref().unwrap_or(name);
    for root in roots.paths().filter(|_| kept.is_some()) {
        let link = builder.plan.disk.resolve_parents(&root.join(old_name));
        let readers = roots.readers_of(root);
        let is_unwanted =
            old_name != name || (!readers.is_subset(&agents) && !readers.is_disjoint(&(&served - &agents)));
        let real = leads_to(&builder.plan.disk, builder.plan.env, &link);
        if is_unwanted && real != link && folders.contains(&real) {
            check_within_roots(builder, inventory, &link)?;
            builder.expected.removed.extend(folders.iter().cloned());
            match builder.plan.disk.link_target(&link) {
                Some(_) => builder.plan.delete_file(&link)?,
                None => copies::release(&mut builder.plan, &link)?,
            }
        }
    }
    for folder in folders.iter_mut().filter(|_| old_name != name) {
        check_within_roots(builder, inventory, folder)?;
        builder.set_field(
            &folder.join(OWN_FILE),
            "name",
            New::Text(pin.name.as_deref().unwrap_or(name)),
        )?;
        builder.expected.edited.insert(folder.clone());
        builder.plan.rename(folder, &folder.with_file_name(name))?;
        folder.set_file_name(name);
    }
    let has_it = |root: &&Path| folders.contains(&leads_to(&builder.plan.disk, builder.plan.env, &root.join(name)));
    let mut reached = BTreeSet::from_iter(roots.paths().filter(has_it).flat_map(|root| roots.readers_of(root)));
    reached.extend(
        (old_name == name)
            .then(|| &served & &agents)
            .into_iter()
            .flatten()
            .filter(|_| wanted.base.is_none()),
    );
    for root in roots.roots_to_link(&agents, &reached) {
        serve(builder, inventory, &root.join(name), &folders[0])?;
    }
    Ok(true)
}

/// Leaves the skill out if the editor has unsaved text for one of its files.
fn waits_for_the_editor(builder: &mut PlanBuilder, target: &Target, kept: &Kept) -> Result<bool> {
    let is_its = |path: &Path| {
        kept.twins
            .iter()
            .chain([&kept.held.folder])
            .any(|folder| path.starts_with(folder))
    };
    let Some(text) = unsaved::all(builder.plan.env)?
        .into_iter()
        .find(|text| is_its(&text.path))
    else {
        return Ok(false);
    };
    let why = msg!(
        "{path} has unsaved text. Save or discard that first.",
        path = builder.show(&text.path)
    );
    builder.leave_out_part(target, why, None);
    Ok(true)
}

/// The first file in conflict that has no resolution.
fn conflict(builder: &PlanBuilder, wanted: &Wanted, kept: &Kept) -> Option<String> {
    let merged = files::files(
        builder.plan.env,
        &wanted.arrival.base,
        &kept.tree,
        wanted.arrival.files.as_ref()?,
    );
    let is_open =
        |(file, merged): &(String, Merged)| !matches!(merged, Merged::Clean(_)) && (wanted.resolution)(file).is_none();
    merged.into_iter().find(is_open).map(|(file, _)| file)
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
            Some(name) => builder.set_field(&file, "name", New::Text(name)),
            None => Ok(()),
        };
    }
    // A folder that has lost its SKILL.md is no skill to any agent, but may have its record.
    let mine = tree::read_on(&builder.plan.disk, folder, Links::Kept)?;
    let recorded = wanted.inventory.records.get(folder).map(|record| &record.files);
    let recorded = recorded.filter(|files| files.keys().any(|path| mine.contains_key(path)));
    let ways = ThreeWays {
        name: wanted.name,
        folder,
        base: recorded
            .filter(|_| wanted.arrival.base.is_empty())
            .unwrap_or(&wanted.arrival.base),
        mine: &mine,
        theirs: files,
    };
    builder.subjects.push(file.clone());
    merge(builder, &ways, wanted.resolution).map(drop)
}

pub(super) fn serve(builder: &mut PlanBuilder, inventory: &Inventory, link: &Path, folder: &Path) -> Result<()> {
    if leads_to(&builder.plan.disk, builder.plan.env, link) == folder {
        return Ok(());
    }
    check_within_roots(builder, inventory, &builder.plan.disk.resolve_parents(link))?;
    builder.occupant(link)?;
    if builder.plan.disk.kind(link).is_some() {
        builder.plan.note(msg!(
            "{path} already exists, and is left alone.",
            path = builder.show(link)
        ));
        Ok(())
    } else if copies::needed_by(&builder.plan.disk, builder.plan.env, link).is_some() {
        copies::keep(&mut builder.plan, link, folder)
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
        let is_renamed = inventory.new_name(name, manifest, synced).is_some();
        let Some(kept) = inventory.has_left(name, synced).filter(|_| !is_renamed) else {
            continue;
        };
        if waits_for_the_editor(builder, &Target::at(kept.held.folder.join(OWN_FILE), name), &kept)? {
            continue;
        }
        let folders = [vec![kept.held.folder], kept.twins].concat();
        // Links go first, while they still show where they lead.
        let links = inventory
            .roots
            .paths()
            .map(|root| builder.plan.disk.resolve_parents(&root.join(name)));
        let links = links.filter(|link| !folders.contains(link) && folders.contains(&builder.plan.disk.real(link)));
        for path in links.collect::<BTreeSet<_>>().iter().chain(&folders) {
            if !inventory.is_within_roots(path) {
                continue;
            } else if kept.private.is_empty() || !folders.contains(path) {
                builder.trash(path, &paths::file_name(path))?;
            } else {
                let shared = kept.tree.keys().filter(|file| !kept.private.contains(*file));
                let gone = shared.map(|file| (file.clone(), None)).collect();
                change_items(builder, path, &kept.tree, gone)?;
            }
        }
    }
    Ok(())
}

/// Only a set that the user has taken from this project, or has pinned to it, is ever changed.
fn sync_sets(builder: &mut PlanBuilder, manifest: &Manifest, synced: &mut Synced) -> Result<()> {
    let project = &builder.survey.env.project;
    let mut chosen = builder.projects()?.chosen(project).clone();
    for set in team_sets::compare(builder.survey, &builder.plan.disk, manifest, synced)? {
        chosen.retain(|local| *local != set.local && !(set.has_a_namesake && *local == set.name));
        if let Some(merged) = &set.merged {
            chosen.insert(set.local.clone());
            if set.local != set.name && set.here.is_none() {
                let (name, local) = (&set.name, &set.local);
                builder.plan.note(msg!(
                    "You have a set {name} of your own, so the team's is called {local} here.",
                    name,
                    local
                ));
            }
            builder.change_sets(|sets| {
                sets.removed.remove(&set.local);
                let own = sets.sets.entry(set.local.clone()).or_default();
                let here = set.here.clone().unwrap_or(own.skills.clone());
                own.skills = &(&own.skills - &(&here - merged)) | &(merged - &here);
            })?;
        }
        if set.there.is_some() || synced.sets.contains_key(&set.name) {
            let (local, skills) = (set.local, set.there);
            synced.sets.insert(set.name, SyncedSet { local, skills });
        }
    }
    builder.projects()?.choose(project, chosen);
    Ok(())
}
