//! Links instead of copies: sharing a skill with another agent, and merging identical namesakes.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::paths;
use crate::edit::trash;
use crate::model::{AgentId, RootKind, Scope, Status, View};
use crate::survey::{Handle, Target};
use std::collections::HashSet;
use std::path::Path;

impl Work<'_, '_> {
    pub(super) fn share(
        &mut self,
        handles: &[Handle],
        agent: AgentId,
        scope: Option<Scope>,
        copy: bool,
    ) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        self.share_targets(&targets, self.survey.view(agent)?, scope, copy)?;
        Ok(say!(
            "Shared {names} with {agent}",
            names = names(&targets),
            agent = agent.title()
        ))
    }

    /// `before` is the view of the agent to share with.
    pub(super) fn share_targets(
        &mut self,
        targets: &[Target],
        before: &View,
        scope: Option<Scope>,
        copy: bool,
    ) -> Result<()> {
        let agent = before.agent;
        let root = agent.rules().own_root(&self.survey.place, scope.unwrap_or(Scope::User));
        let mut shared = Vec::new();
        for target in targets {
            match before
                .skill(&target.real)
                .filter(|skill| skill.status != Status::Skipped)
            {
                Some(skill) if skill.status.is_loaded() => {
                    self.plan.note(say!(
                        "{agent} already has {name}.",
                        agent = agent.title(),
                        name = skill.name
                    ));
                    continue;
                }
                Some(skill) => return Err(self.no_effect(agent, skill)),
                None if !self.plan.disk.exists(&target.real) => {
                    return Err(Error::NoSuchSkill(self.show(&target.path)));
                }
                None => {}
            }
            let extent = self.survey.whole(target);
            let folder = root.join(paths::file_name(&if extent == target.real {
                extent.with_extension("")
            } else {
                extent.clone()
            }));
            if self.plan.disk.kind(&folder).is_some() {
                return Err(self.survey.place.refuse(say!(
                    "{path} already exists, and is left alone.",
                    path = self.show(&folder)
                )));
            }
            match (copy || crate::disk::built_in::holds(&extent), extent == target.real) {
                (true, _) => drop(self.copy_into(target, &folder)?),
                (false, true) => self.plan.link_to(&folder.join("SKILL.md"), &extent)?,
                (false, false) => self.plan.link_to(&folder, &extent)?,
            }
            shared.push((target, self.plan.disk.real(&folder.join("SKILL.md"))));
        }
        let after = self.look(agent, scope);
        for (target, real) in shared {
            let skill = after.skill(&real).ok_or_else(|| {
                Error::NoEffect(self.survey.place.word(say!(
                    "{agent} would still not find {name}.",
                    agent = agent.title(),
                    name = target.name
                )))
            })?;
            if let Some(other) = after
                .skills
                .iter()
                .find(|other| other.name == skill.name && other.real != real && other.status.claims_name())
            {
                return Err(Error::NameTaken {
                    agent: agent.name(),
                    name: skill.name.clone(),
                    path: other.path.clone(),
                });
            } else if !skill.status.is_loaded() {
                return Err(self.no_effect(agent, skill));
            }
        }
        Ok(())
    }

    pub(super) fn replace_with_link(&mut self, skill: &Handle, keep: &Handle) -> Result<Phrase> {
        let (target, keep) = (self.subject(skill)?, self.subject(keep)?);
        if target.real == keep.real {
            return Err(self.survey.place.refuse(say!("These are one file already.")));
        } else if !self
            .survey
            .are_identical(&self.plan.disk.fresh(), &target.real, &keep.real)
        {
            return Err(self.survey.place.refuse(say!(
                "{path} and {other} differ, so neither can stand for the other.",
                path = self.show(&target.path),
                other = self.show(&keep.path)
            )));
        }
        self.warn_if_owned(&target);
        self.link_over(&target, &keep.real)?;
        Ok(say!(
            "Replaced {path} with a link",
            path = self.show(&self.survey.extent(&target.real))
        ))
    }

    fn link_over(&mut self, target: &Target, keep: &Path) -> Result<()> {
        let (old, kept) = (self.survey.extent(&target.real), self.survey.extent(keep));
        if kept.starts_with(&old) {
            return Err(self.survey.place.refuse(say!(
                "{path} lies inside the copy that would go.",
                path = self.show(&kept)
            )));
        }
        let project = &self.survey.place.project;
        if !self.survey.disk.real(&self.survey.place.home).starts_with(project)
            && old.starts_with(project) != kept.starts_with(project)
        {
            self.plan.note(match old.starts_with(project) {
                true => say!(
                    "{path} becomes a link out of the project, which will lead nowhere for others who check it out.",
                    path = self.show(&old)
                ),
                false => {
                    say!(
                        "{path} becomes a link into this project, and breaks if the project moves.",
                        path = self.show(&old)
                    )
                }
            });
        }
        trash::put(self.plan, &old, &target.name)?;
        self.plan.link_to(&old, &kept)
    }

    pub(super) fn settle_identical(&mut self, agent: Option<AgentId>) -> Result<Phrase> {
        let (survey, disk) = (self.survey, self.plan.disk.fresh());
        let mut replaced = HashSet::new();
        for view in survey
            .views
            .iter()
            .filter(|view| agent.is_none_or(|agent| view.agent == agent))
        {
            for mut copies in view.collisions() {
                // The copy to keep is one that will stay put: the user's own before a project's or a package's.
                copies.retain(|skill| !replaced.contains(&skill.real));
                copies.sort_by_key(|skill| {
                    (
                        survey.owner(&skill.real).is_some(),
                        view.root_of(skill).scope == Scope::Project,
                        view.root_of(skill).kind != RootKind::Shared,
                    )
                });
                for (index, skill) in copies
                    .iter()
                    .enumerate()
                    .filter(|(_, skill)| survey.owner(&skill.real).is_none())
                {
                    if let Some(keep) = copies[..index]
                        .iter()
                        .find(|keep| survey.are_identical(&disk, &keep.real, &skill.real))
                    {
                        self.link_over(
                            &Target {
                                path: skill.path.clone(),
                                real: skill.real.clone(),
                                name: skill.name.clone(),
                            },
                            &keep.real,
                        )?;
                        self.plan.plan.subjects.push(keep.real.clone());
                        replaced.insert(skill.real.clone());
                    }
                }
            }
        }
        Ok(say!(
            "Replaced {names} with links",
            names = Phrase::counted(
                replaced.len(),
                say!("1 identical skill"),
                say!("{count} identical skills", count = replaced.len())
            )
        ))
    }
}
