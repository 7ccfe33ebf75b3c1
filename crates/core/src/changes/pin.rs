//! Writing a manifest.

use super::builder::PlanBuilder;
use super::export::warn_of_secrets;
use super::private::{hold_back_private_edits, leave_out_private, private_choice};
use super::update::change_items;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::model::{AgentId, Scope};
use crate::sets::{self, Membership};
use crate::sources::pinned::{Inventory, Kept, MANIFEST, Manifest, Pin, PinnedSet, STORE, Synced};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::Source;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::sources::{Upstream, found};
use crate::survey::Target;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A manifest that is being written.
pub(super) struct Pinning {
    scope: Scope,
    /// Its real folder.
    top: PathBuf,
    pub earlier: Option<Manifest>,
    pub manifest: Manifest,
    pub synced: Synced,
}

impl Pinning {
    pub fn earlier_pin(&self, name: &str) -> Option<Pin> {
        self.earlier.as_ref()?.skills.get(name).cloned()
    }
}

/// With `to`, it pins the home to that folder. `adopted` has the skills of other installers.
pub(super) fn pin(builder: &mut PlanBuilder, to: Option<&str>, adopted: &[Upstream]) -> Result<Phrase> {
    let env = &builder.survey.env;
    let mut pinning = match to.map(str::trim) {
        Some("") => return Err(Error::Refused(msg!("Name the folder to keep the set-up in."))),
        Some(to) => start_pinning(
            builder,
            Scope::User,
            builder.plan.disk.real(&env.resolve(to, &env.home)),
        )?,
        None if env.is_in_project(&env.project) => start_pinning(builder, Scope::Project, env.project.clone())?,
        None => {
            return Err(Error::Refused(msg!(
                "This is your home, and not a project. Pin your home to a folder instead."
            )));
        }
    };
    adopt(builder, adopted);
    let mut inventory = planned_inventory(builder, pinning.scope)?.with_store(&pinning.synced);
    for (name, copies) in &inventory.copies.clone() {
        let file = copies[0].folder.join(OWN_FILE);
        let target = Target::at(file, name);
        if builder.batch.admit(&target) {
            inventory.with_private = private_choice(builder, &target).is_none();
            builder.attempt(&target, |builder| pin_one(builder, &mut pinning, &inventory, &target))?;
        }
    }
    let pinned = pinning.manifest.skills.keys();
    for name in Vec::from_iter(pinned.filter(|name| !inventory.copies.contains_key(*name)).cloned()) {
        unpin(builder, &mut pinning, &name)?;
    }
    let of_sets = builder.load_projects(&builder.survey.disk.aside())?.links();
    let is_a_sets = |stray: &Path| {
        stray
            .ancestors()
            .take(2)
            .any(|way| of_sets.contains(&builder.survey.disk.resolve_parents(way)))
    };
    for stray in Vec::from_iter(inventory.strays.iter().filter(|stray| !is_a_sets(stray))) {
        let why = msg!(
            "{path} is not pinned: it is a single file, leads out of the project, or has a name that not every system allows.",
            path = builder.show(stray)
        );
        builder.leave_out_part(&Target::at(stray.clone(), &paths::file_name(stray)), why, None);
    }
    pin_sets(builder, &mut pinning)?;
    write_manifest(builder, &pinning)?;
    let count = pinning.manifest.skills.len();
    Ok(msg!(
        "Pinned {skills} in {path}",
        skills = Phrase::counted(count, msg!("1 skill"), msg!("{count} skills", count)),
        path = builder.show(&pinning.top.join(MANIFEST))
    ))
}

pub(super) fn start_pinning(builder: &PlanBuilder, scope: Scope, top: PathBuf) -> Result<Pinning> {
    let env = &builder.survey.env;
    let disk = builder.plan.disk.fresh();
    let file = top.join(MANIFEST);
    if scope == Scope::Project && disk.link_target(&file).is_some() {
        return Err(Error::Refused(msg!(
            "{path} is a link, and is not written through.",
            path = builder.show(&file)
        )));
    }
    let earlier = Manifest::read(&disk, &file)?;
    Ok(Pinning {
        scope,
        synced: Synced::of(&builder.plan.disk, env, &top)?,
        top,
        manifest: earlier.clone().unwrap_or_default(),
        earlier,
    })
}

pub(super) fn planned_inventory(builder: &PlanBuilder, scope: Scope) -> Result<Inventory> {
    let records = builder.installs.outcome(&builder.plan)?;
    Inventory::of(&builder.plan.disk, &builder.survey.env, scope, records)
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
    let Some(mut kept) = inventory.kept(name)? else {
        return Ok(());
    };
    let record = inventory.records.get(&kept.held.folder);
    if pinning.scope == Scope::User && !inventory.with_private {
        let store = pinning.top.join(STORE).join(name);
        hold_back_private_edits(builder, &mut kept, &store, record);
    }
    leave_out_private(builder, target, &kept.private);
    let earlier = pinning.earlier_pin(name);
    // Files that came with the project may be newer than our record of them, or have none.
    let still_holds = |earlier: &&Pin| {
        let is_as_pinned = [&earlier.digest, &earlier.edited].contains(&&Some(kept.digest.clone()));
        earlier.source.is_some() && (record.is_none() || is_as_pinned)
    };
    let mut pin = match earlier.as_ref().filter(still_holds) {
        Some(earlier) => earlier.clone(),
        None => as_installed(builder, pinning, &kept, record),
    };
    let is_edited = pin.digest.as_ref().is_some_and(|digest| *digest != kept.digest);
    pin.agents = ids(&kept.held.agents);
    pin.off = ids(&kept.held.off);
    pin.shelved = kept.held.shelved;
    // Only a repository can be asked for an earlier version.
    pin.stored = pinning.scope == Scope::User && (is_edited || pin.commit.is_none());
    pin.edited = (pinning.scope == Scope::Project && is_edited).then(|| kept.digest.clone());
    if pin.edited.is_some() {
        builder.plan.note(msg!(
            "{name} has edits, which reach others only if its folder is committed.",
            name
        ));
    }
    for other in &kept.unlike {
        let why = msg!(
            "{other} differs from {path}, and is not pinned.",
            other = builder.show(other),
            path = builder.show(&kept.held.folder)
        );
        builder.leave_out_part(target, why, None);
    }
    let was_stored = earlier.is_some_and(|earlier| earlier.stored);
    if pin.stored {
        store(builder, pinning, name, &kept, was_stored)?;
    } else if was_stored {
        unstore(builder, pinning, name)?;
    }
    let stored = if pin.stored {
        record::originals(&kept.tree)
    } else {
        Default::default()
    };
    pinning.synced.skills.insert(name.to_owned(), stored);
    pinning.manifest.skills.insert(name.to_owned(), pin);
    Ok(())
}

/// The part of a pin that tells where the skill came from.
pub(super) fn as_installed(
    builder: &mut PlanBuilder,
    pinning: &Pinning,
    kept: &Kept,
    record: Option<&InstallRecord>,
) -> Pin {
    // Another machine will not have this one's folders and archives.
    let travels =
        |record: &&InstallRecord| pinning.scope == Scope::Project || !matches!(record.source, Source::Local { .. });
    let Some(record) = record.filter(travels) else {
        return Pin::default();
    };
    let digest = record::digest(&record.files);
    let mut pin = Pin {
        path: record.subpath.clone(),
        commit: record.commit.clone(),
        edited: (digest != kept.digest).then(|| kept.digest.clone()),
        digest: Some(digest),
        name: name_in(&kept.tree).filter(|name| *name != record.name),
        ..Pin::default()
    };
    pin.set_source(&record.source, &pinning.top);
    if let Source::Git { url, .. } | Source::Download { url } | Source::WellKnown { url } = &record.source
        && url.contains("://")
        && pin.source.as_ref() != Some(url)
    {
        let name = &record.name;
        builder.plan.note(msg!(
            "The address of {name} is pinned without its credentials and its query.",
            name
        ));
    }
    pin
}

fn unpin(builder: &mut PlanBuilder, pinning: &mut Pinning, name: &str) -> Result<()> {
    let note = msg!("{name} is not on this machine, so it leaves the manifest.", name);
    // One that never arrived here is another machine's, and the user may have meant to sync first.
    if pinning.synced.skills.remove(name).is_none() && pinning.scope == Scope::User {
        builder.plan.warn(note);
    } else {
        builder.plan.note(note);
    }
    if pinning.manifest.skills.remove(name).is_some_and(|pin| pin.stored) {
        unstore(builder, pinning, name)?;
    }
    Ok(())
}

fn store(builder: &mut PlanBuilder, pinning: &Pinning, name: &str, kept: &Kept, was_stored: bool) -> Result<()> {
    let folder = builder.plan.disk.real(&pinning.top.join(STORE)).join(name);
    let exists = builder.plan.disk.kind(&folder).is_some();
    if !was_stored || pinning.synced.stored(name).map(record::digest).as_ref() != Some(&kept.digest) {
        warn_of_secrets(builder, name, &[&kept.held.folder], &kept.tree);
    }
    // The user may keep the skill itself there, and link to it.
    if builder.plan.disk.real(&folder) == kept.held.folder {
        return Ok(());
    }
    if folder.starts_with(&kept.held.folder)
        || (exists && !was_stored)
        || builder.plan.disk.link_target(&folder).is_some()
    {
        return Err(Error::Refused(msg!(
            "{path} already exists, and is left alone.",
            path = builder.show(&folder)
        )));
    }
    let mut old = Tree::new();
    if exists {
        old = tree::read(&folder, Links::Kept)?;
        let digest = record::digest_of(&old);
        if digest == kept.digest && tree::has_same_modes(&old, &kept.tree) {
            return Ok(());
        }
        if digest != kept.digest && pinning.synced.stored(name).map(record::digest) != Some(digest) {
            builder.plan.warn(msg!(
                "{path} has changes that this machine lacks, and they would be replaced. Sync first to keep them.",
                path = builder.show(&folder)
            ));
        }
    }
    let files: BTreeSet<_> = old.keys().chain(kept.tree.keys()).collect();
    let changes = files
        .into_iter()
        .map(|file| (file.clone(), kept.tree.get(file).cloned()));
    change_items(builder, &folder, &old, changes.collect())
}

fn unstore(builder: &mut PlanBuilder, pinning: &Pinning, name: &str) -> Result<()> {
    let folder = pinning.top.join(STORE).join(name);
    let is_in_use = builder
        .survey
        .verdicts(&builder.plan.disk.real(&folder.join(OWN_FILE)))
        .next()
        .is_some();
    if builder.plan.disk.kind(&folder).is_some() && !is_in_use {
        builder.trash(&folder, name)?;
    }
    Ok(())
}

/// A set of a folder or a source is pinned as the names that it has now.
fn pin_sets(builder: &mut PlanBuilder, pinning: &mut Pinning) -> Result<()> {
    let manifest = &mut pinning.manifest;
    let own = builder.sets()?.sets;
    let is_home = pinning.scope == Scope::User;
    if !is_home {
        manifest.uses = sets::chosen(&builder.plan.disk, &builder.survey.env)?;
    }
    let membership = Membership::new(builder.survey)?;
    let wanted = own.iter().filter(|(name, _)| is_home || manifest.uses.contains(*name));
    let pinned = wanted.map(|(name, set)| {
        let skills = membership.names([set]);
        let always_on = is_home && set.always_on;
        (name.clone(), PinnedSet { skills, always_on })
    });
    manifest.sets = pinned.collect();
    Ok(())
}

pub(super) fn write_manifest(builder: &mut PlanBuilder, pinning: &Pinning) -> Result<()> {
    if let Some(fault) = pinning.manifest.fault() {
        return Err(Error::Refused(msg!("Nothing is pinned, since {fault}.", fault)));
    }
    // A checkout may have given it other line ends, which are no reason to write.
    if pinning.earlier.as_ref() != Some(&pinning.manifest) {
        let file = pinning.top.join(MANIFEST);
        let before = builder.plan.read_if_present(&file)?;
        builder
            .plan
            .replace(&file, before, pinning.manifest.to_toml().into_bytes())?;
    }
    pinning.synced.save(&mut builder.plan)
}

pub(super) fn ids(agents: &BTreeSet<AgentId>) -> BTreeSet<String> {
    agents.iter().map(|agent| agent.id().to_owned()).collect()
}

pub(super) fn name_in(tree: &Tree) -> Option<String> {
    let fields = found::fields(&String::from_utf8_lossy(tree.get(OWN_FILE)?.bytes()))?;
    fields.get("name")?.scalar().map(str::to_owned)
}
