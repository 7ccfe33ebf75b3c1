//! Renaming and moving. Links to the skill and settings that name it follow in the same step.

use super::Work;
use crate::agents::Renaming;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::paths;
use crate::edit::step;
use crate::frontmatter::edit::New;
use crate::frontmatter::standard::check_name;
use crate::model::{AgentId, Status};
use crate::os::files::Kind;
use crate::survey::{Handle, Survey, Target};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Work<'_, '_> {
    pub(super) fn rename(&mut self, handle: &Handle, name: &str) -> Result<Phrase> {
        check_name(name, self.survey.place.language)?;
        let target = self.subject(handle)?;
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
        }
        self.warn_if_owned(&target);
        self.set_field(&target.real, "name", New::Text(name))?;
        let extent = self.survey.extent(&target.real);
        let before = self.plan.clone();
        if self.may_rename(&target, &extent) {
            self.relocate(
                &target,
                &extent,
                &renamed(&extent, extent == target.real, name),
                Some(name),
            )?;
            if self.is_still_read(&target) {
                return Ok(say!("Renamed {old} to {name}", name, old = target.name));
            }
        }
        *self.plan = before;
        self.plan.note(say!(
            "{path} keeps its name, since other things depend on it.",
            path = self.show(&extent)
        ));
        self.relocate(&target, &extent, &extent, Some(name))?;
        Ok(say!("Renamed {old} to {name}", name, old = target.name))
    }

    /// Outside the roots, a checkout or something named otherwise is more than this skill's own.
    fn may_rename(&self, target: &Target, extent: &Path) -> bool {
        let ways: Vec<_> = self
            .survey
            .verdicts(&target.real)
            .flat_map(|(_, skill)| skill.locations())
            .chain([&target.path])
            .collect();
        let is_named_so = |way: &&PathBuf| self.survey.extent(way).file_name() == extent.file_name();
        ways.iter().any(|way| !self.survey.is_through_link(way))
            || (ways.iter().any(is_named_so) && !self.survey.disk.exists(&extent.join(".git")))
    }

    /// A package's manifest, for one, may name the folder.
    fn is_still_read(&self, target: &Target) -> bool {
        let real = step::destination(&self.plan.plan.steps, &target.real);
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

    pub(super) fn move_to(&mut self, handle: &Handle, root: &Handle) -> Result<Phrase> {
        let (target, root) = (self.subject(handle)?, self.survey.root(root)?);
        let extent = self.survey.extent(&target.real);
        let mut to = self.plan.disk.real(&root).join(extent.file_name().unwrap_or_default());
        if self.survey.whole(&target) != extent || !self.may_rename(&target, &extent) {
            return Err(self.survey.place.refuse(say!(
                "{path} links to {target}, which is more than this skill. Duplicate or share it instead.",
                path = self.show(&target.path),
                target = self.show(&extent)
            )));
        } else if to == extent {
            return Err(self.survey.place.refuse(say!(
                "{name} is already in {path}.",
                name = target.name,
                path = self.show(&root)
            )));
        } else if extent == target.real {
            // Few roots take loose files, so it gets a folder.
            check_name(&target.name, self.survey.place.language)?;
            to = to.with_file_name(&target.name).join("SKILL.md");
        }
        self.warn_if_owned(&target);
        self.relocate(&target, &extent, &to, None)?;
        let file = paths::moved(&target.real, &extent, &to).unwrap_or_default();
        self.plan.plan.focus = paths::moved(&file, &self.plan.disk.real(&root), &root);
        Ok(say!(
            "Moved {name} to {path}",
            name = target.name,
            path = self.show(&root)
        ))
    }

    /// Moves the real `from` to `to`. With a `name`, the links to it take that name too.
    fn relocate(&mut self, target: &Target, from: &Path, to: &Path, name: Option<&str>) -> Result<()> {
        // Links in the folders of agents that are not shown must not break either.
        let everyone = Survey::of(
            self.survey.disk.clone(),
            self.survey.place.clone(),
            &AgentId::all().collect::<Vec<_>>(),
        );
        let disk = &everyone.disk;
        let links: Vec<_> = disk
            .links()
            .into_iter()
            .filter(|(at, _)| !at.starts_with(from) && disk.real(at).starts_with(from))
            .collect();
        let locations: BTreeSet<_> = everyone
            .verdicts(&target.real)
            .flat_map(|(_, skill)| skill.locations())
            .chain([&target.path, &target.real])
            .cloned()
            .collect();

        // Each location's own folder or loose file, where that is not the skill itself.
        let mut moves = vec![(from.to_owned(), to.to_owned())];
        let mut files = Vec::new();
        for path in &locations {
            let extent = everyone.extent(path);
            let (at, mut now) = (disk.locate(&extent), path.clone());
            let new = name
                .filter(|_| at != from || from != to)
                .map(|name| renamed(&at, extent == *path, name));
            match new.filter(|new| !moves.iter().any(|(old, taken)| taken == new && *old != at)) {
                Some(new) => {
                    now = paths::moved(
                        path,
                        &extent,
                        &extent.with_file_name(new.file_name().unwrap_or_default()),
                    )
                    .unwrap_or(now);
                    moves.extend((!moves.iter().any(|(old, _)| *old == at)).then_some((at, new)));
                }
                None if at == from => now = paths::moved(&target.real, from, to).unwrap_or(now),
                None => {}
            }
            files.push((path.clone(), now));
        }
        moves.retain(|(old, new)| old != new);
        let after_moves = |path: &Path| {
            moves
                .iter()
                .find_map(|(old, new)| paths::moved(path, old, new))
                .unwrap_or_else(|| path.to_owned())
        };

        let relinks = links.iter().filter(|_| !moves.is_empty()).map(|(at, written)| {
            let (old_aim, now_at) = (disk.locate(&paths::parent(at).join(written)), after_moves(at));
            let aim = after_moves(&old_aim);
            // Where only the last name changes, the rest stays as the user wrote it.
            let simple = written.with_file_name(aim.file_name().unwrap_or_default());
            let written = match written.is_absolute() {
                _ if aim.parent() == old_aim.parent() && written.file_name().is_some() => simple,
                true => aim,
                false => paths::relative(&aim, paths::parent(&now_at)),
            };
            (at, now_at, written)
        });
        let relinks: Vec<_> = relinks
            .filter(|(at, now_at, written)| *at != now_at || disk.link_target(at).as_ref() != Some(written))
            .collect();
        relinks.iter().try_for_each(|(at, ..)| self.plan.delete_file(at))?;
        for (old, new) in moves.iter().filter(|(old, _)| !links.iter().any(|(at, _)| at == old)) {
            self.plan.rename(old, new)?;
        }
        // A link that stood where the skill now is has done its job.
        relinks
            .iter()
            .filter(|(_, now_at, _)| name.is_some() || now_at != to)
            .try_for_each(|(_, now_at, written)| self.plan.link(now_at, written))?;
        self.mend_links_inside(from, to)?;

        self.plan.plan.focus = files
            .iter()
            .find(|(old, _)| *old == target.path)
            .map(|(_, new)| new.clone());
        self.follow_in_settings(&everyone, target, &files)
    }

    /// Keeps the links inside a moved or copied folder leading where they led.
    pub(super) fn mend_links_inside(&mut self, from: &Path, to: &Path) -> Result<()> {
        let (disk, mut waiting) = (self.plan.disk.fresh(), vec![to.to_owned()]);
        while let Some(folder) = waiting.pop().filter(|_| from != to) {
            for entry in disk
                .list(&folder)
                .unwrap_or_default()
                .iter()
                .filter(|entry| entry.name != ".git")
            {
                let at = folder.join(&entry.name);
                waiting.extend((entry.kind == Kind::Folder).then(|| at.clone()));
                let Some(written) = (entry.kind == Kind::Link).then(|| disk.link_target(&at)).flatten() else {
                    continue;
                };
                let old_aim = paths::tidy(&paths::moved(&folder, to, from).unwrap_or_default().join(&written));
                let aim = paths::moved(&old_aim, from, to).unwrap_or(old_aim);
                if paths::tidy(&folder.join(&written)) != aim {
                    self.plan.delete_file(&at)?;
                    self.plan.link(
                        &at,
                        &if written.is_absolute() {
                            aim
                        } else {
                            paths::relative(&aim, &folder)
                        },
                    )?;
                }
            }
        }
        Ok(())
    }

    fn follow_in_settings(&mut self, everyone: &Survey, target: &Target, files: &[(PathBuf, PathBuf)]) -> Result<()> {
        let steps = self.plan.plan.steps.clone();
        let now_at = |real: &Path| Some(step::destination(&steps, real));
        for (before, skill) in everyone.verdicts(&target.real) {
            let agent = before.agent;
            let moved = self.look(agent, None);
            let new_name = now_at(&target.real).and_then(|real| Some(moved.skill(&real)?.name.as_str()));
            let name_shared = before
                .skills
                .iter()
                .any(|other| other.name == skill.name && other.real != skill.real && other.status.is_accepted());
            let names = new_name
                .filter(|new| *new != skill.name)
                .map(|new| (skill.name.as_str(), new));
            let known = self.plan.plan.steps.len();
            agent.rules().follow(
                self.plan,
                &Renaming {
                    files,
                    names,
                    name_shared,
                },
            )?;
            if before.skills.iter().any(|skill| skill.is_off()) {
                let after = if self.plan.plan.steps.len() == known {
                    moved
                } else {
                    self.look(agent, None)
                };
                if self.keep_off(before, &after, now_at).is_err() {
                    self.plan.note(say!(
                        "{name} is no longer switched off in {agent}.",
                        name = target.name,
                        agent = agent.title()
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The folder or loose file under a new name. A `SKILL.md` that has no folder of its own keeps its name.
fn renamed(extent: &Path, is_file: bool, name: &str) -> PathBuf {
    match is_file {
        true if paths::is_skill_md(extent) => extent.to_owned(),
        true => extent.with_file_name(format!("{name}.md")),
        false => extent.with_file_name(name),
    }
}
