//! Renaming a skill, and moving it to another root.

use super::PlanBuilder;
use super::relocate::relocate;
use super::sets::follow_rename_in_sets;
use super::use_sets::with_switches_lifted;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::{paths, text};
use crate::edit::Moves;
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::Status;
use crate::survey::{Handle, Target};
use std::path::{Path, PathBuf};

/// The most files that a preview names for mentioning the old folder.
const MENTIONS_SHOWN: usize = 5;

pub(super) fn rename(builder: &mut PlanBuilder, handle: &Handle, name: &str) -> Result<Phrase> {
    check_name(name)?;
    let target = builder.subject(handle)?;
    check_name_is_free(builder, &target, name)?;
    follow_rename_in_sets(builder, &target, name)?;
    with_switches_lifted(builder, &target.real, |builder| {
        give_name(builder, target.clone(), name)
    })
}

fn give_name(builder: &mut PlanBuilder, target: Target, name: &str) -> Result<Phrase> {
    builder.warn_if_owned(&target);
    builder.set_field(&target.real, "name", New::Text(name))?;
    let summary = say!("Renamed {old} to {name}", name, old = target.name);

    let extent = builder.survey.extent(&target.real);
    let before_moving = builder.plan.clone();
    if is_its_own(builder, &target, &extent) {
        let new = renamed(&extent, extent == target.real, name);
        relocate(builder, &target, &extent, &new, Some(name))?;
        if is_still_read(builder, &target) {
            list_mentions(builder, &target, &extent, &new);
            return Ok(summary);
        }
    }
    builder.plan = before_moving;
    builder.plan.note(say!(
        "{path} keeps its name, since other things depend on it.",
        path = builder.show(&extent)
    ));
    relocate(builder, &target, &extent, &extent, Some(name))?;
    Ok(summary)
}

fn check_name_is_free(builder: &mut PlanBuilder, target: &Target, name: &str) -> Result<()> {
    for (view, _) in builder
        .survey
        .verdicts(&target.real)
        .filter(|(_, skill)| skill.name != name)
    {
        if let Some(other) = view
            .skills
            .iter()
            .find(|other| other.name == name && other.status.is_accepted())
        {
            return Err(Error::NameTaken {
                agent: view.agent.name(),
                name: name.to_owned(),
                path: other.path.clone(),
            });
        }
        if view.agent.about().built_in.contains(&name) {
            builder.plan.note(say!(
                "It replaces {agent}'s own {name}.",
                name,
                agent = view.agent.title()
            ));
        }
    }
    Ok(())
}

/// Outside the roots, a checkout or something named otherwise is more than this skill's own.
fn is_its_own(builder: &PlanBuilder, target: &Target, extent: &Path) -> bool {
    let survey = builder.survey;
    let ways: Vec<_> = survey
        .verdicts(&target.real)
        .flat_map(|(_, skill)| skill.locations())
        .chain([&target.path])
        .collect();
    let lies_in_a_root = ways.iter().any(|way| !survey.is_through_link(way));
    let is_named_alike = ways
        .iter()
        .any(|way| survey.extent(way).file_name() == extent.file_name());
    lies_in_a_root || (is_named_alike && !survey.disk.exists(&extent.join(".git")))
}

/// A package's manifest, for one, may name the folder.
fn is_still_read(builder: &PlanBuilder, target: &Target) -> bool {
    let real = Moves::of(builder.plan.steps()).destination(&target.real);
    let mut readers = builder
        .survey
        .verdicts(&target.real)
        .filter(|(view, skill)| skill.status != Status::Skipped && view.root_of(skill).is_owned());
    readers.all(|(view, _)| {
        builder
            .look(view.agent, None)
            .skill(&real)
            .is_some_and(|skill| skill.status != Status::Skipped)
    })
}

/// Paths in the skill's own text that go through its folder. What they should become is the author's to say.
fn list_mentions(builder: &mut PlanBuilder, target: &Target, old: &Path, new: &Path) {
    if old == new || old == target.real {
        return;
    }
    let ends = if old.file_name() == new.file_name() { 2 } else { 1 };
    let mention: Vec<_> = old
        .ancestors()
        .take(ends)
        .map(|part| regex::escape(&paths::file_name(part)))
        .collect();
    let mention = mention.into_iter().rev().collect::<Vec<_>>().join(r"[/\\]");
    let Ok(pattern) = regex::Regex::new(&format!(r"(?:^|[^\w.-]){mention}[/\\]|[/\\]{mention}(?:[^\w-]|$)")) else {
        return;
    };
    let disk = builder.survey.disk.fresh();
    let mentions = builder
        .survey
        .files_of(&disk, &target.real)
        .0
        .into_iter()
        .filter_map(|(file, path)| {
            let written = disk.read_text(&path).ok()?;
            let line = text::lines(&written).position(|(_, line)| pattern.is_match(line))? + 1;
            Some(say!(
                "{file}, line {line}, names the folder {folder}. Change it there by hand.",
                file,
                line,
                folder = paths::file_name(old)
            ))
        });
    for note in mentions.take(MENTIONS_SHOWN).collect::<Vec<_>>() {
        builder.plan.note(note);
    }
}

pub(super) fn move_to(builder: &mut PlanBuilder, handle: &Handle, root: &Handle) -> Result<Phrase> {
    let target = builder.subject(handle)?;
    let root = builder.survey.root(root)?;
    let real_root = builder.plan.disk.real(&root);
    let extent = builder.survey.extent(&target.real);
    if builder.survey.whole(&target) != extent || !is_its_own(builder, &target, &extent) {
        return Err(Error::Refused(say!(
            "{path} links to {target}, which is more than this skill. Duplicate or share it instead.",
            path = builder.show(&target.path),
            target = builder.show(&extent)
        )));
    }
    if builder.plan.disk.identity(&root) == builder.plan.disk.identity(paths::parent(&extent)) {
        return Err(Error::Refused(say!(
            "{name} is already in {path}.",
            name = target.name,
            path = builder.show(&root)
        )));
    }
    let to = if extent == target.real {
        // Few roots take loose files, so it gets a folder.
        check_name(&target.name)?;
        real_root.join(&target.name).join("SKILL.md")
    } else {
        real_root.join(extent.file_name().unwrap_or_default())
    };
    builder.warn_if_owned(&target);
    with_switches_lifted(builder, &target.real, |builder| {
        relocate(builder, &target, &extent, &to, None)
    })?;
    list_mentions(builder, &target, &extent, &to);
    let file = paths::moved(&target.real, &extent, &to);
    builder
        .plan
        .focus_on(file.and_then(|file| paths::moved(&file, &real_root, &root)));
    Ok(say!(
        "Moved {name} to {path}",
        name = target.name,
        path = builder.show(&root)
    ))
}

/// The folder or loose file under a new name. A `SKILL.md` that has no folder of its own keeps its name.
pub(super) fn renamed(extent: &Path, is_file: bool, name: &str) -> PathBuf {
    match is_file {
        true if paths::is_skill_md(extent) => extent.to_owned(),
        true => extent.with_file_name(format!("{name}.md")),
        false => extent.with_file_name(name),
    }
}
