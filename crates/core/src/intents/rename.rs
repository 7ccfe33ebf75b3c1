//! Renaming a skill, and moving it to another root.

use super::Work;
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

impl Work<'_> {
    pub(super) fn rename(&mut self, handle: &Handle, name: &str) -> Result<Phrase> {
        check_name(name, self.survey.place.language)?;
        let target = self.subject(handle)?;
        self.check_name_is_free(&target, name)?;
        self.follow_rename_in_sets(&target, name)?;
        self.with_switches_lifted(&target.real, |work| work.give_name(target.clone(), name))
    }

    fn give_name(&mut self, target: Target, name: &str) -> Result<Phrase> {
        self.warn_if_owned(&target);
        self.set_field(&target.real, "name", New::Text(name))?;
        let summary = say!("Renamed {old} to {name}", name, old = target.name);

        let extent = self.survey.extent(&target.real);
        let before_moving = self.plan.clone();
        if self.is_its_own(&target, &extent) {
            let new = renamed(&extent, extent == target.real, name);
            self.relocate(&target, &extent, &new, Some(name))?;
            if self.is_still_read(&target) {
                self.list_mentions(&target, &extent, &new);
                return Ok(summary);
            }
        }
        self.plan = before_moving;
        self.plan.note(say!(
            "{path} keeps its name, since other things depend on it.",
            path = self.show(&extent)
        ));
        self.relocate(&target, &extent, &extent, Some(name))?;
        Ok(summary)
    }

    fn check_name_is_free(&mut self, target: &Target, name: &str) -> Result<()> {
        for (view, _) in self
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
                self.plan.note(say!(
                    "It replaces {agent}'s own {name}.",
                    name,
                    agent = view.agent.title()
                ));
            }
        }
        Ok(())
    }

    /// Outside the roots, a checkout or something named otherwise is more than this skill's own.
    fn is_its_own(&self, target: &Target, extent: &Path) -> bool {
        let survey = self.survey;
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
    fn is_still_read(&self, target: &Target) -> bool {
        let real = Moves::of(self.plan.steps()).destination(&target.real);
        let mut readers = self
            .survey
            .verdicts(&target.real)
            .filter(|(view, skill)| skill.status != Status::Skipped && view.root_of(skill).is_owned());
        readers.all(|(view, _)| {
            self.look(view.agent, None)
                .skill(&real)
                .is_some_and(|skill| skill.status != Status::Skipped)
        })
    }

    /// Paths in the skill's own text that go through its folder. What they should become is the author's to say.
    fn list_mentions(&mut self, target: &Target, old: &Path, new: &Path) {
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
        let disk = self.survey.disk.fresh();
        let mentions = self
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
            self.plan.note(note);
        }
    }

    pub(super) fn move_to(&mut self, handle: &Handle, root: &Handle) -> Result<Phrase> {
        let target = self.subject(handle)?;
        let root = self.survey.root(root)?;
        let real_root = self.plan.disk.real(&root);
        let extent = self.survey.extent(&target.real);
        if self.survey.whole(&target) != extent || !self.is_its_own(&target, &extent) {
            return Err(self.refuse(say!(
                "{path} links to {target}, which is more than this skill. Duplicate or share it instead.",
                path = self.show(&target.path),
                target = self.show(&extent)
            )));
        }
        if self.plan.disk.identity(&root) == self.plan.disk.identity(paths::parent(&extent)) {
            return Err(self.refuse(say!(
                "{name} is already in {path}.",
                name = target.name,
                path = self.show(&root)
            )));
        }
        let to = if extent == target.real {
            // Few roots take loose files, so it gets a folder.
            check_name(&target.name, self.survey.place.language)?;
            real_root.join(&target.name).join("SKILL.md")
        } else {
            real_root.join(extent.file_name().unwrap_or_default())
        };
        self.warn_if_owned(&target);
        self.with_switches_lifted(&target.real, |work| work.relocate(&target, &extent, &to, None))?;
        self.list_mentions(&target, &extent, &to);
        let file = paths::moved(&target.real, &extent, &to);
        self.plan
            .focus_on(file.and_then(|file| paths::moved(&file, &real_root, &root)));
        Ok(say!(
            "Moved {name} to {path}",
            name = target.name,
            path = self.show(&root)
        ))
    }
}

/// The folder or loose file under a new name. A `SKILL.md` that has no folder of its own keeps its name.
pub(super) fn renamed(extent: &Path, is_file: bool, name: &str) -> PathBuf {
    match is_file {
        true if paths::is_skill_md(extent) => extent.to_owned(),
        true => extent.with_file_name(format!("{name}.md")),
        false => extent.with_file_name(name),
    }
}
