//! Brings back versions of skills, and merges an overwritten edit. The present files are recorded first, as before any
//! change, and what the store does not have goes to the trash.

use super::builder::{PlanBuilder, names};
use super::update::{self, Resolution, ThreeWays, change_items};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::edit::trash::{self, TrashItem};
use crate::os::files::Kind;
use crate::sources::tree::{Item, Mode, Tree};
use crate::store::listing::{self, FILE_BYTES, FileState, Listing, OWN_FILE, Shape};
use crate::survey::Target;
use crate::versions::history::{self, History, SkillId, Tracked};
use crate::versions::{edits, lookup};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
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

fn read<T>(builder: &PlanBuilder, mut work: impl FnMut(&History) -> Result<T>) -> Result<T> {
    history::if_any(builder.plan.env, |history| work(history).map(Some))?.ok_or_else(history::nothing_kept)
}

fn target_of(skill: &Tracked) -> Target {
    Target::at(skill.file_at(skill.path()), &skill.name)
}

pub(super) fn restore_versions(builder: &mut PlanBuilder, wanted: &[WantedVersion]) -> Result<Phrase> {
    builder.projects()?;
    let env = builder.plan.env;
    let mut restored = Vec::new();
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
            "{why} What is restored may come to stand beside the original, or over it.",
            why = unreadable.why
        ));
    }
    let version = wanted.version.map_or_else(|| lookup::last_seen(history, skill), Ok)?;
    if skill.state.is_gone && version < skill.state.version && wanted.version.is_none() {
        builder.plan.warn(msg!(
            "{name} was changed before it went. Its last state stays kept as version {last}.",
            name,
            last = skill.state.version
        ));
    }
    let mut files = history.listing(skill, version)?;
    let is_last = version == skill.state.version && wanted.file.is_none();
    if skill.state.is_gone
        && is_last
        && builder.plan.disk.kind(path).is_none()
        && let Some(item) = in_the_trash(builder, path, &files)?
    {
        return trash::restore(&mut builder.plan, &item).map(|_| version);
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
    Rewrite {
        history,
        skill,
        path,
        is_recorded,
    }
    .plan(builder, &present, &files)?;
    Ok(version)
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

struct Rewrite<'a> {
    history: &'a History<'a>,
    skill: &'a Tracked,
    path: &'a Path,
    /// The present files will be a version.
    is_recorded: bool,
}

impl Rewrite<'_> {
    fn plan(&self, builder: &mut PlanBuilder, present: &Listing, wanted: &Listing) -> Result<()> {
        let mut new = BTreeMap::new();
        let mut not_kept = Vec::new();
        for (name, file) in wanted.iter().filter(|(name, file)| present.get(*name) != Some(file)) {
            match edits::item(self.history.store, file)? {
                Some(item) => drop(new.insert(name.clone(), Some(item))),
                None if file.shape == Shape::EmptyFolder => {}
                None if name == OWN_FILE => return Err(history::nothing_kept()),
                None => not_kept.push(name.as_str()),
            }
        }
        if !not_kept.is_empty() {
            builder.plan.warn(msg!(
                "These files of {name} were not kept, and stay as they are: {files}.",
                name = self.skill.name,
                files = not_kept.join(", ")
            ));
        }
        // Of what the version could not tell, nothing is known to be new.
        let is_untold = |name: &str| {
            wanted
                .iter()
                .any(|(top, file)| file.shape == Shape::Unread && listing::is_within(name, top))
        };
        let is_in_the_way = |name: &str| wanted.keys().any(|other| listing::is_within(other, name));
        let mut going = BTreeSet::from_iter(new.keys().filter(|name| present.contains_key(*name)).cloned());
        for (name, file) in present
            .iter()
            .filter(|(name, _)| !wanted.contains_key(*name) && *name != listing::THE_REST)
        {
            let is_spare = self.is_recorded && file.shape != Shape::Unread && !is_untold(name);
            if is_spare || (file.shape != Shape::EmptyFolder && is_in_the_way(name)) {
                going.insert(name.clone());
            }
        }
        let (folder, name_of) = match self.skill.place.is_lone_file {
            true => (paths::parent(self.path), Some(paths::file_name(self.path))),
            false => (self.path, None),
        };
        let on_the_disk = |name: &String| name_of.clone().unwrap_or_else(|| name.clone());
        let mut old = Tree::new();
        let mut removals = Vec::new();
        for name in &going {
            let at = self.skill.entry_at(self.path, name);
            let file = &present[name];
            if file.shape == Shape::EmptyFolder {
                for folder in at.ancestors().take_while(|folder| *folder != self.path) {
                    builder.plan.delete_folder_if_empty(folder)?;
                }
            } else if self.is_recorded && file.shape != Shape::Unread {
                old.insert(on_the_disk(name), present_item(builder, &at, file)?);
                removals.extend((!new.contains_key(name)).then(|| (on_the_disk(name), None)));
            } else {
                builder.trash(&at, &paths::file_name(&at))?;
            }
        }
        let was_edited = builder.expected.edited.contains(folder);
        change_items(builder, folder, &old, removals)?;
        for name in new.keys() {
            // A folder that has taken a file's place may still hold what no version keeps.
            let at = self.skill.entry_at(self.path, name);
            if builder.plan.disk.kind(&at).is_some() && !old.contains_key(&on_the_disk(name)) {
                builder.trash(&at, &paths::file_name(&at))?;
            }
        }
        change_items(
            builder,
            folder,
            &old,
            new.into_iter().map(|(name, item)| (on_the_disk(&name), item)).collect(),
        )?;
        if !was_edited {
            builder.expected.edited.remove(folder);
        }
        builder.expected.edited.insert(self.path.to_owned());
        for (name, _) in wanted.iter().filter(|(_, file)| file.shape == Shape::EmptyFolder) {
            let at = self.skill.entry_at(self.path, name);
            if builder.plan.disk.kind(&at).is_some_and(|kind| kind != Kind::Folder) {
                builder.trash(&at, &paths::file_name(&at))?;
            }
            builder.plan.folder(&at)?;
        }
        Ok(())
    }
}

fn present_item(builder: &PlanBuilder, at: &Path, file: &FileState) -> Result<Item> {
    Ok(match file.target() {
        Some(target) => Item::Link(target),
        None => Item::File {
            bytes: builder
                .plan
                .disk
                .read_up_to(at, FILE_BYTES)
                .map_err(Error::reading(at))?,
            mode: Mode {
                executable: file.executable == Some(true),
                private: file.private,
            },
        },
    })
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
            return Ok(());
        };
        let link = waiting.remove(index);
        builder.plan.link(&link.at, &link.target)?;
    }
}

/// An agent's folder, such as `.claude`, can be made again, but not the folder that holds it.
fn is_in_a_lost_project(disk: &crate::disk::Disk, link: &Path) -> bool {
    let missing = link.ancestors().skip(1).take_while(|above| !disk.exists(above));
    let missing = Vec::from_iter(missing.map(paths::file_name));
    missing.iter().rev().skip(1).any(|name| name.starts_with('.'))
}

/// `resolved` is by file. In it, "mine" is the edit and "theirs" the present version.
pub(super) fn merge_edit(
    builder: &mut PlanBuilder,
    skill: SkillId,
    resolved: &BTreeMap<String, Resolution>,
) -> Result<Phrase> {
    let env = builder.plan.env;
    let (skill, edit) = read(builder, |history| {
        let skill = history.skill(skill)?;
        let edit = edits::overwritten(env, history, &skill)?;
        Ok((skill, edit))
    })?;
    let name = &skill.name;
    let edit = edit.ok_or_else(|| Error::Refused(msg!("{name} lacks no earlier edit.", name)))?;
    let folder = if skill.place.is_lone_file {
        paths::parent(skill.path())
    } else {
        skill.path()
    };
    let ways = ThreeWays {
        name,
        folder,
        base: &edit.base,
        mine: &edit.mine,
        theirs: &edit.theirs,
    };
    let present = listing::read(&builder.plan.disk, skill.path());
    let mut old = Tree::new();
    let mut changes = Vec::new();
    for (file, merged) in edit.merged(env)? {
        let at = skill.entry_at(skill.path(), &file);
        let theirs = edit.theirs.get(&file);
        if present.get(&file).map(|file| file.hash.clone()) != theirs.map(|item| item.state().hash) {
            return Err(Error::Changed(at));
        }
        let on_the_disk = paths::slashed(&paths::relative(&at, folder));
        old.extend(theirs.map(|item| (on_the_disk.clone(), item.clone())));
        changes.push((on_the_disk, update::resolve(&ways, &file, merged, resolved.get(&file))?));
    }
    change_items(builder, folder, &old, changes)?;
    builder.subjects.push(target_of(&skill).real);
    builder.settled.push(skill.id);
    Ok(msg!(
        "Merged the edit from version {version} into {name}",
        version = edit.version,
        name
    ))
}
