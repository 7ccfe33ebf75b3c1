//! Sharing a skill with another agent, by a link or a copy in that agent's own folder.

use super::{Work, names};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, say};
use crate::base::paths;
use crate::disk::built_in;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::survey::{Handle, Target};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

impl Work<'_> {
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
        let known = before.by_file();
        let mut shared = Vec::new();
        for target in targets {
            match known.get(&*target.real).filter(|skill| skill.status != Status::Skipped) {
                Some(skill) if skill.status.is_loaded() => {
                    self.plan.note(say!(
                        "{agent} already has {name}.",
                        agent = agent.title(),
                        name = skill.name
                    ));
                }
                Some(skill) => self.misfit(target, self.would_stay(agent, skill))?,
                None => {
                    if let Some(real) = self.attempt(target, |work| work.put_into(target, &root, copy))? {
                        shared.push((target, real));
                    }
                }
            }
        }
        self.check_arrivals(&self.look(agent, scope), &shared)
    }

    /// Returns the real file that the agent will find there.
    fn put_into(&mut self, target: &Target, root: &Path, copy: bool) -> Result<PathBuf> {
        if !self.plan.disk.exists(&target.real) {
            return Err(Error::NoSuchSkill(self.show(&target.path)));
        }
        let extent = self.survey.whole(target);
        let is_loose = extent == target.real;
        let folder = root.join(paths::file_name(&if is_loose {
            extent.with_extension("")
        } else {
            extent.clone()
        }));
        if self.plan.disk.kind(&folder).is_some() {
            return Err(self.refuse(say!(
                "{path} already exists, and is left alone.",
                path = self.show(&folder)
            )));
        }
        let file = folder.join("SKILL.md");
        let link = if is_loose { &file } else { &folder };
        if copy || built_in::holds(&extent) {
            self.copy_into(target, &folder)?;
        } else if self.plan.can_link(link, &extent) {
            self.plan.link_to(link, &extent)?;
        } else {
            self.plan.note_copy(link);
            self.copy_into(target, &folder)?;
        }
        Ok(self.plan.disk.real(&file))
    }

    /// Each must be loaded, and must not clash with a skill that the agent has, or with one shared before it.
    fn check_arrivals(&mut self, after: &View, shared: &[(&Target, PathBuf)]) -> Result<()> {
        let agent = after.agent;
        let mut unknown = after.by_file();
        let arrivals: Vec<_> = shared
            .iter()
            .map(|(target, real)| (target, unknown.remove(&**real)))
            .collect();
        let residents = unknown.into_values().filter(|skill| skill.status.claims_name());
        let mut holders: HashMap<&str, &Skill> = residents.map(|skill| (&*skill.name, skill)).collect();
        let mut seated = Vec::new();
        for (target, skill) in arrivals {
            let Some(skill) = skill else {
                let error = self.no_effect(say!(
                    "{agent} would still not find {name}.",
                    agent = agent.title(),
                    name = target.name
                ));
                self.misfit(target, error)?;
                continue;
            };
            match holders.get(&*skill.name) {
                Some(other) => self.misfit(
                    target,
                    Error::NameTaken {
                        agent: agent.name(),
                        name: skill.name.clone(),
                        path: other.path.clone(),
                    },
                )?,
                None if !skill.status.claims_name() => self.misfit(target, self.would_stay(agent, skill))?,
                None => {
                    holders.insert(&skill.name, skill);
                    seated.push((target, skill));
                }
            }
        }
        // One may be shadowed only by another arrival, which the next attempt leaves out.
        if self.batch.is_clean() {
            for (target, skill) in seated.into_iter().filter(|(_, skill)| !skill.status.is_loaded()) {
                self.misfit(target, self.would_stay(agent, skill))?;
            }
        }
        Ok(())
    }
}
