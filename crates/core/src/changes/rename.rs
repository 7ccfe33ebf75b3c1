//! Renaming a skill, and moving it to another root.

use super::builder::PlanBuilder;
use super::follow::{MovedSkill, renamed};
use super::private;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::base::{paths, text};
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::Status;
use crate::survey::{Handle, Target};
use std::path::Path;

pub(super) fn rename(builder: &mut PlanBuilder, handle: &Handle, name: &str) -> Result<Phrase> {
    check_name(name)?;
    let target = builder.subject(handle)?;
    check_name_is_free(builder, &target, name)?;
    builder.warn_if_owned(&target);
    builder.set_field(&target.real, "name", New::Text(name))?;
    let from = builder.survey.skill_path(&target.real);
    let mut to = renamed(&from, from == target.real, name);
    if !is_its_own(builder, &target, &from) || !is_still_read(builder, &target, &from, &to) {
        builder.plan.note(msg!(
            "{path} keeps its name, since other things depend on it.",
            path = builder.show(&from)
        ));
        to.clone_from(&from);
    }
    if to != from {
        builder.plan.rename(&from, &to)?;
    }
    list_mentions(builder, &target, &from, &to);
    let summary = msg!("Renamed {old} to {name}", name, old = target.name);
    builder.expected.renamed = Some(target.real.clone());
    builder.moved_skill = Some(MovedSkill {
        target,
        from,
        to,
        name: Some(name.to_owned()),
    });
    Ok(summary)
}

/// A package's manifest, for one, may name the folder.
fn is_still_read(builder: &PlanBuilder, target: &Target, from: &Path, to: &Path) -> bool {
    let mut disk = builder.plan.disk.clone();
    disk.pretend_moved(from, to);
    let real = paths::moved(&target.real, from, to).unwrap_or_default();
    let verdicts = builder.survey.verdicts(&target.real);
    let mut readers =
        verdicts.filter(|(view, skill)| skill.status != Status::Skipped && view.root_of(skill).is_owned());
    readers.all(|(view, _)| {
        view.agent
            .scan(&disk, builder.plan.env)
            .skill(&real)
            .is_some_and(|skill| skill.status != Status::Skipped)
    })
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
            .find(|other| other.name == name && (other.status.is_accepted() || other.has_code(Code::Shelved)))
        {
            return Err(Error::NameTaken {
                agent: view.agent.name(),
                name: name.to_owned(),
                path: other.path.clone(),
            });
        }
    }
    builder.warn_of_built_in_name(name);
    Ok(())
}

/// Outside the roots, a checkout or something named otherwise is more than this skill's own.
fn is_its_own(builder: &PlanBuilder, target: &Target, skill_path: &Path) -> bool {
    let survey = builder.survey;
    let ways: Vec<_> = survey
        .verdicts(&target.real)
        .flat_map(|(_, skill)| skill.locations())
        .chain([&target.path])
        .collect();
    let lies_in_a_root = ways.iter().any(|way| !survey.is_through_link(way));
    let is_named_alike = ways
        .iter()
        .any(|way| survey.skill_path(way).file_name() == skill_path.file_name());
    lies_in_a_root || (is_named_alike && !survey.disk.exists(&skill_path.join(".git")))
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
            Some(msg!(
                "{file}, line {line}, names the folder {folder}. Change it there by hand.",
                file,
                line,
                folder = paths::file_name(old)
            ))
        });
    mentions.for_each(|mention| builder.plan.warn(mention));
}

pub(super) fn move_to(builder: &mut PlanBuilder, handle: &Handle, root: &Handle) -> Result<Phrase> {
    let target = builder.subject(handle)?;
    if !builder.batch.admit(&target) {
        return Ok(Phrase::default());
    }
    let root = builder.survey.root(root)?;
    let real_root = builder.plan.disk.real(&root);
    let skill_path = builder.survey.skill_path(&target.real);
    if builder.survey.content_folder(&target) != skill_path || !is_its_own(builder, &target, &skill_path) {
        return Err(Error::Refused(msg!(
            "{path} links to {target}, which is more than this skill. Duplicate or share it instead.",
            path = builder.show(&target.path),
            target = builder.show(&skill_path)
        )));
    }
    if builder.plan.disk.identity(&root) == builder.plan.disk.identity(paths::parent(&skill_path)) {
        return Err(Error::Refused(msg!(
            "{name} is already in {path}.",
            name = target.name,
            path = builder.show(&root)
        )));
    }
    let to = if skill_path == target.real {
        // Few roots take loose files, so it gets a folder.
        check_name(&target.name)?;
        real_root.join(&target.name).join("SKILL.md")
    } else {
        real_root.join(skill_path.file_name().unwrap_or_default())
    };
    let private = private::open_to_git(builder, &target, &skill_path, &to)?;
    if !private.is_empty() {
        let why = msg!(
            "It stays where it is, since git would commit these private files there: {files}",
            files = private::listed(&private)
        );
        builder.leave_out(&target, Error::Refused(why), private::private_choice(builder, &target))?;
    }
    builder.warn_if_owned(&target);
    // A link that stands where the skill goes has done its job.
    if builder.plan.disk.link_target(&to).is_some() && builder.plan.disk.real(&to) == skill_path {
        builder.plan.delete_file(&to)?;
    }
    builder.plan.rename(&skill_path, &to)?;
    list_mentions(builder, &target, &skill_path, &to);
    let file = paths::moved(&target.real, &skill_path, &to);
    builder
        .plan
        .focus_on(file.and_then(|file| paths::moved(&file, &real_root, &root)));
    let summary = msg!("Moved {name} to {path}", name = target.name, path = builder.show(&root));
    builder.expected.removed.insert(skill_path.clone());
    builder.moved_skill = Some(MovedSkill {
        target,
        from: skill_path,
        to,
        name: None,
    });
    Ok(summary)
}
