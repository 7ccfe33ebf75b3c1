//! Brings back versions of skills. The present files are recorded first, as before any change, and what the store does
//! not have goes to the trash.

use super::builder::{PlanBuilder, names};
use super::rewrite::Rewrite;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::trash::{self, TrashItem};
use crate::os::files::Kind;
use crate::store::listing::{self, Listing};
use crate::survey::Target;
use crate::versions::history::{self, Cause, Event, History, SkillId, Tracked};
use crate::versions::lookup;
use serde::Deserialize;
use std::path::Path;
use ts_rs::TS;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct WantedVersion {
    pub skill: SkillId,
    /// `None` for the one that the user saw last.
    pub version: Option<u32>,
    /// One file of it alone.
    pub file: Option<String>,
}

fn target_of(skill: &Tracked) -> Target {
    Target::at(skill.file_at(skill.path()), &skill.name)
}

pub(super) fn restore_versions(builder: &mut PlanBuilder, wanted: &[WantedVersion]) -> Result<Phrase> {
    builder.projects()?;
    let env = builder.plan.env;
    let mut restored = Vec::new();
    let mut writes_files = false;
    let found = history::if_any(env, |history| {
        let mut skills = Vec::new();
        for wanted in wanted {
            skills.push((history.skill(wanted.skill)?, wanted));
        }
        // A skill comes before those that lie inside it.
        skills.sort_by(|(one, _), (other, _)| one.path().cmp(other.path()));
        for (skill, wanted) in &skills {
            let target = target_of(skill);
            if builder.batch.admit(&target)
                && let Some(version) =
                    builder.attempt(&target, |builder| restore_one(builder, history, skill, wanted))?
            {
                builder.subjects.push(target.real.clone());
                restored.push((target, version, wanted.file.clone()));
            }
        }
        writes_files = !builder.plan.steps().is_empty();
        for (skill, _) in skills.iter().filter(|(_, wanted)| wanted.file.is_none()) {
            if restored
                .iter()
                .any(|(target, ..)| target.real == skill.file_at(skill.path()))
            {
                builder.attempt(&target_of(skill), |builder| restore_links(builder, skill))?;
                builder.settled.push(skill.id);
            }
        }
        Ok(true)
    })?;
    if !found {
        return Err(history::nothing_kept());
    }
    if let [(only, ..)] = &restored[..] {
        builder.plan.focus_on(Some(only.real.clone()));
    }
    Ok(match &restored[..] {
        [(only, _, None)] if !writes_files => msg!("Restored the links to {name}", name = only.name),
        [(only, version, Some(file))] => msg!(
            "Restored {file} in {name} to version {version}",
            file,
            name = only.name,
            version
        ),
        [(only, version, None)] => msg!("Restored {name} to version {version}", name = only.name, version),
        _ => msg!(
            "Restored {names}",
            names = names(restored.iter().map(|(target, ..)| target))
        ),
    })
}

/// Returns the version.
fn restore_one(builder: &mut PlanBuilder, history: &History, skill: &Tracked, wanted: &WantedVersion) -> Result<u32> {
    let (name, path) = (&skill.name, skill.path());
    if let Some(owner) = &skill.place.owner {
        return Err(Error::Refused(msg!(
            "{name} belongs to something else ({owner}), so its versions are not kept.",
            name,
            owner = *owner
        )));
    }
    if let Some(unreadable) = &skill.unreadable {
        builder.plan.warn(msg!(
            "{why} Restoring may duplicate the original, or override it.",
            why = unreadable.why
        ));
    }
    let version = wanted.version.map_or_else(|| lookup::last_seen(history, skill), Ok)?;
    if skill.state.is_gone && version < skill.state.version && wanted.version.is_none() {
        builder.plan.warn(msg!(
            "{name} was changed before it disappeared. Its last state is kept as version {last}.",
            name,
            last = skill.state.version
        ));
    }
    let mut files = history.listing(skill, version)?;
    if wanted.file.is_none() {
        warn_of_our_later_changes(builder, history, skill, version)?;
    }
    let is_last = version == skill.state.version && wanted.file.is_none();
    if skill.state.is_gone
        && is_last
        && builder.plan.disk.kind(path).is_none()
        && let Some(item) = in_the_trash(builder, path, &files)?
    {
        return trash::restore(&mut builder.plan, &item).map(|_| version);
    }
    let is_lost = |name: &&String| builder.plan.disk.kind(&path.join(name)).is_none();
    let lost = Vec::from_iter(skill.signs.left_out.iter().filter(is_lost).cloned());
    if skill.state.is_gone && !lost.is_empty() {
        builder.plan.warn(msg!(
            "{name} also had these, which no version keeps: {folders}.",
            name,
            folders = lost.join(", ")
        ));
    }
    // A folder above it may have become a link.
    let path = &builder.plan.disk.resolve_parents(path);
    let expected = if skill.place.is_lone_file {
        Kind::File
    } else {
        Kind::Folder
    };
    let is_anothers = skill.state.is_gone && history.skills_at(path)?.iter().any(|other| !other.state.is_gone);
    if builder
        .plan
        .disk
        .kind(path)
        .is_some_and(|kind| kind != expected || is_anothers)
    {
        builder.plan.warn(msg!(
            "Something else is now at {path}. It goes to the trash.",
            path = builder.show(path)
        ));
        builder.trash(path, &paths::file_name(path))?;
    }
    builder.plan.rely_on(path);
    let mut present = listing::read(&builder.plan.disk, path);
    let is_a_skill = present
        .keys()
        .any(|name| paths::is_skill_md(name.as_ref()) && !name.contains('/'));
    if let Some(file) = wanted.file.as_ref().filter(|_| !skill.place.is_lone_file) {
        if !files.contains_key(file) && !present.contains_key(file) {
            return Err(Error::OutsideSkill(file.clone()));
        }
        files.retain(|name, _| name == file);
        present.retain(|name, _| name == file);
    }
    // What is left of a skill that is gone is in no version.
    let is_recorded = is_a_skill && crate::versions::is_on(builder.plan.env).unwrap_or(false);
    let mut closed_folders = skill.signs.closed_folders.clone();
    let of_the_version = history
        .events(skill.id)?
        .into_iter()
        .filter(|event| event.state.version == version);
    closed_folders.extend(of_the_version.flat_map(|event| event.closed_folders));
    Rewrite {
        history,
        skill,
        path,
        closed_folders,
        is_recorded,
    }
    .plan(builder, &present, &files)?;
    Ok(version)
}

/// The user may mean to be rid of an outside change alone, and not of an update or a rename that came after it.
fn warn_of_our_later_changes(
    builder: &mut PlanBuilder,
    history: &History,
    skill: &Tracked,
    version: u32,
) -> Result<()> {
    let mut standing: Vec<Event> = Vec::new();
    for event in history.versions(skill.id)? {
        // An undo or a restore leads back to earlier files, and takes back what came after those.
        match standing
            .iter()
            .position(|earlier| earlier.state.listing == event.state.listing)
        {
            Some(earlier) => standing.truncate(earlier + 1),
            None => standing.push(event),
        }
    }
    for event in standing {
        if let Cause::Ours(change) = event.cause
            && event.state.version > version
        {
            builder.plan.warn(msg!(
                "The restored files of {name} are from before this change of yours: {change}.",
                name = skill.name,
                change
            ));
        }
    }
    Ok(())
}

/// The item that has just these files. It also has what no version keeps, such as a checkout's `.git`.
fn in_the_trash(builder: &PlanBuilder, path: &Path, files: &Listing) -> Result<Option<String>> {
    let env = builder.plan.env;
    let is_it = |item: &TrashItem| {
        let at = trash::item_folder(env, &item.id).map(|folder| folder.join(paths::file_name(path)));
        item.from == env.show(path) && at.is_some_and(|at| listing::read(&builder.plan.disk, &at) == *files)
    };
    Ok(TrashItem::all(env)?.into_iter().find(is_it).map(|item| item.id))
}

/// Makes again the links that led agents to the skill, where their places are free and they would lead to it.
fn restore_links(builder: &mut PlanBuilder, skill: &Tracked) -> Result<()> {
    let path = builder.plan.disk.resolve_parents(skill.path());
    let mut waiting = Vec::from_iter(
        skill
            .links
            .iter()
            .filter(|link| !builder.links_of_sets.contains(&*link.at)),
    );
    // One link may lead through another, or lie in a folder that another stands for.
    waiting.sort_by_key(|link| link.at.components().count());
    loop {
        let disk = &builder.plan.disk;
        let fits = |link: &&history::Link| {
            let aim = disk.real(&paths::parent(&link.at).join(&*link.target));
            // A project that is gone is not made again for a link's sake.
            let has_a_place = link.at.ancestors().skip(1).take(4).any(|above| disk.is_folder(above))
                && !is_in_a_lost_project(disk, &link.at);
            disk.kind(&link.at).is_none()
                && has_a_place
                && disk.exists(&aim)
                && (path.starts_with(&aim) || aim.starts_with(&path))
        };
        let Some(index) = waiting.iter().position(fits) else {
            break;
        };
        let link = waiting.remove(index);
        builder.plan.link(&link.at, &link.target)?;
    }
    for link in waiting {
        let leads_to = builder.plan.disk.real(&link.at);
        if builder.plan.disk.kind(&link.at).is_some() && !path.starts_with(&leads_to) && !leads_to.starts_with(&path) {
            builder.plan.warn(msg!(
                "Something else is now at {path}, so the link to {name} is not made again.",
                path = builder.show(&link.at),
                name = skill.name
            ));
        }
    }
    Ok(())
}

/// An agent's folder, such as `.claude`, can be made again, but not the folder that holds it.
fn is_in_a_lost_project(disk: &crate::disk::Disk, link: &Path) -> bool {
    let missing = link.ancestors().skip(1).take_while(|above| !disk.exists(above));
    let missing = Vec::from_iter(missing.map(paths::file_name));
    missing.iter().rev().skip(1).any(|name| name.starts_with('.'))
}
