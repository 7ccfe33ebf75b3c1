//! The skills of a bulk change, and those that it has to leave out.

use super::{Intent, PlanBuilder};
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::edit::LeftOut;
use crate::model::AgentId;
use crate::survey::{Handle, Target};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// What a skill that does not fit does to a change of several.
#[derive(Clone, Copy, PartialEq)]
pub enum Misfits {
    RefuseAll,
    LeaveOut,
}

pub(super) struct Batch {
    misfits: Misfits,
    /// By `agent` and location.
    left_out: BTreeMap<(Option<AgentId>, PathBuf), LeftOut>,
    /// The agent that the work is for just now, in a change for several.
    pub agent: Option<AgentId>,
    /// The rest is about the attempt under way.
    members: Vec<(Option<AgentId>, Target)>,
    admitted: HashSet<(Option<AgentId>, PathBuf)>,
    has_new_misfits: bool,
}

impl Batch {
    pub fn for_intent(intent: &Intent, asked: Misfits) -> Self {
        let count = match intent {
            Intent::Hide { skills, .. }
            | Intent::Switch { skills, .. }
            | Intent::Share { skills, .. }
            | Intent::KeepOne { skills, .. }
            | Intent::Trash { skills }
            | Intent::Export { skills, .. }
            | Intent::Fix { skills, .. } => skills.len(),
            Intent::SwitchIn { skills, agents, .. } | Intent::ShareWith { skills, agents, .. } => {
                skills.len() * agents.len()
            }
            Intent::Fit {
                name_only, unlisted, ..
            } => name_only.len() + unlisted.len(),
            Intent::Install { picks, .. } => picks.len(),
            Intent::Update { upstreams, .. } => upstreams.len(),
            Intent::Pin { .. } | Intent::Sync { .. } => usize::MAX,
            _ => 1,
        };
        let misfits = match intent {
            // These ask for whatever can be done.
            Intent::SettleIdentical { .. } | Intent::Dedupe { .. } | Intent::KeepOne { .. } | Intent::Shelve { .. } => {
                Misfits::LeaveOut
            }
            // For one skill alone, the error says it best.
            _ if count <= 1 => Misfits::RefuseAll,
            _ => asked,
        };
        Self {
            misfits,
            left_out: BTreeMap::new(),
            agent: None,
            members: Vec::new(),
            admitted: HashSet::new(),
            has_new_misfits: false,
        }
    }

    pub fn is_clean(&self) -> bool {
        !self.has_new_misfits
    }

    pub fn start_over(&mut self) {
        self.agent = None;
        self.members.clear();
        self.admitted.clear();
        self.has_new_misfits = false;
    }

    pub fn left_out(&self) -> Vec<LeftOut> {
        self.left_out.values().cloned().collect()
    }

    /// False for one that is left out, or that was given twice.
    pub fn admit(&mut self, target: &Target) -> bool {
        let is_admitted = !self.left_out.contains_key(&(self.agent, target.path.clone()))
            && self.admitted.insert((self.agent, target.path.clone()));
        if is_admitted {
            self.members.push((self.agent, target.clone()));
        }
        is_admitted
    }
}

impl PlanBuilder<'_> {
    /// The skills that are still in the change.
    pub(super) fn members(&mut self, handles: &[Handle]) -> Result<Vec<Target>> {
        let mut members = Vec::new();
        for handle in handles {
            match self.survey.target(handle) {
                Ok(target) if self.batch.admit(&target) => members.push(target),
                Ok(_) => {}
                Err(error) => {
                    let path = PathBuf::from(handle.text());
                    self.misfit(
                        &Target {
                            name: paths::folder_name(&path),
                            real: path.clone(),
                            path,
                        },
                        error,
                    )?;
                }
            }
        }
        Ok(members)
    }

    /// The same, as skills that the preview tells of whether or not their verdicts change.
    pub(super) fn subjects(&mut self, handles: &[Handle]) -> Result<Vec<Target>> {
        let targets = self.members(handles)?;
        targets.iter().for_each(|target| self.plan.add_subject(&target.real));
        Ok(targets)
    }

    /// Does one skill's part of the change. `None` means that it is left out.
    pub(super) fn attempt<T>(
        &mut self,
        target: &Target,
        part: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match part(self) {
            Ok(done) => Ok(Some(done)),
            Err(error) => self.misfit(target, error).map(|()| None),
        }
    }

    /// Leaves the skill out, or refuses the whole change.
    pub(super) fn misfit(&mut self, target: &Target, error: Error) -> Result<()> {
        if self.batch.misfits == Misfits::RefuseAll {
            return Err(error);
        }
        self.leave_out(target, &error);
        Ok(())
    }

    fn leave_out(&mut self, target: &Target, error: &Error) {
        if self
            .batch
            .left_out
            .contains_key(&(self.batch.agent, target.path.clone()))
        {
            return;
        }
        let left_out = LeftOut {
            name: target.name.clone(),
            path: self.show(&self.survey.extent(&target.path)),
            why: self.survey.place.word(error.phrase()),
        };
        self.batch
            .left_out
            .insert((self.batch.agent, target.path.clone()), left_out);
        self.batch.has_new_misfits = true;
    }

    /// For trouble that shows on one skill in an agent's view: the members with that file, or else that name, are to blame.
    pub(super) fn blame(&mut self, real: &Path, name: &str, error: Error) -> Result<()> {
        let is_concerned = |agent: &Option<AgentId>| self.batch.agent.is_none() || *agent == self.batch.agent;
        let members = || self.batch.members.iter().filter(|(agent, _)| is_concerned(agent));
        let mut culprits: Vec<_> = members().filter(|(_, member)| member.real == real).cloned().collect();
        if culprits.is_empty() {
            let has_name = |(_, member): &&(_, Target)| {
                member.name == name || self.survey.verdicts(&member.real).any(|(_, skill)| skill.name == name)
            };
            culprits = members().filter(has_name).cloned().collect();
        }
        if culprits.is_empty() || self.batch.misfits == Misfits::RefuseAll {
            return Err(error);
        }
        let current = self.batch.agent;
        for (agent, culprit) in culprits {
            self.batch.agent = agent;
            self.leave_out(&culprit, &error);
        }
        self.batch.agent = current;
        Ok(())
    }
}
