//! Changes to a skill as a name, across its copies and across several agents.

use super::{Work, names};
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::model::{AgentId, Scope, Skill};
use crate::survey::{Handle, Survey, Target, likeness};
use std::collections::HashSet;

/// Each agent's verdict on each file that goes by one of this file's names.
pub fn copies_of<'s>(survey: &'s Survey, target: &'s Target) -> Vec<(AgentId, &'s Skill)> {
    let mut names: Vec<_> = survey
        .verdicts(&target.real)
        .map(|(_, skill)| &skill.name)
        .chain([&target.name])
        .collect();
    names.sort();
    names.dedup();
    names
        .into_iter()
        .flat_map(|name| survey.named(name))
        .map(|(view, skill)| (view.agent, skill))
        .collect()
}

fn agent_names(agents: &[AgentId]) -> Phrase {
    match agents {
        [only] => only.title(),
        _ => say!("{count} agents", count = agents.len()),
    }
}

impl Work<'_> {
    pub(super) fn switch_in(
        &mut self,
        handles: &[Handle],
        agents: &[AgentId],
        on: bool,
        scope: Option<Scope>,
    ) -> Result<Phrase> {
        let targets = self.members(handles)?;
        for &agent in agents {
            self.batch.agent = Some(agent);
            let mut files = HashSet::new();
            for target in &targets {
                let mut copies = copies_of(self.survey, target);
                copies.retain(|(own, skill)| *own == agent && skill.status.is_accepted());
                // One copy that is on is enough, and waking the rest would undo a choice between them.
                if on
                    && copies
                        .iter()
                        .any(|(_, skill)| skill.is_usable() && skill.reason.is_none())
                {
                    continue;
                }
                for copy in copies.iter().map(|(_, skill)| Target::of(skill)) {
                    if self.batch.admit(&copy)
                        && self
                            .attempt(&copy, |work| work.check_switchable(agent, &copy, on))?
                            .is_some()
                    {
                        self.plan.add_subject(&copy.real);
                        files.insert(copy.real);
                    }
                }
            }
            self.set_switches_or_blame(agent, &files, on, scope)?;
        }
        self.batch.agent = None;
        let names = names(&targets);
        let agent = agent_names(agents);
        Ok(if on {
            say!("Switched on {names} in {agent}", names, agent)
        } else {
            say!("Switched off {names} in {agent}", names, agent)
        })
    }

    pub(super) fn share_with(
        &mut self,
        handles: &[Handle],
        agents: &[AgentId],
        scope: Option<Scope>,
        copy: bool,
    ) -> Result<Phrase> {
        let targets = self.subjects(handles)?;
        self.share_where_lacking(&targets, agents, scope, copy)?;
        Ok(say!(
            "Shared {names} with {agent}",
            names = names(&targets),
            agent = agent_names(agents)
        ))
    }

    /// One agent's new link may serve the next, so each is looked at in the state that the last has left.
    fn share_where_lacking(
        &mut self,
        targets: &[Target],
        agents: &[AgentId],
        scope: Option<Scope>,
        copy: bool,
    ) -> Result<()> {
        for &agent in agents {
            self.batch.agent = Some(agent);
            let view = self.look(agent, scope);
            let has: HashSet<_> = view
                .skills
                .iter()
                .filter(|skill| skill.is_usable())
                .map(|skill| &skill.name)
                .collect();
            let lacking: Vec<_> = targets
                .iter()
                .filter(|target| !has.contains(&target.name) && self.batch.admit(target))
                .cloned()
                .collect();
            if !lacking.is_empty() {
                self.share_targets(&lacking, &view, scope, copy)?;
            }
        }
        self.batch.agent = None;
        Ok(())
    }

    pub(super) fn keep_one(&mut self, handles: &[Handle], replace_differing: bool) -> Result<Phrase> {
        let survey = self.survey;
        let disk = survey.disk.fresh();
        let kept = self.subjects(handles)?;
        let mut seen: HashSet<_> = kept.iter().map(|keep| keep.real.clone()).collect();
        for keep in &kept {
            let others = copies_of(survey, keep)
                .into_iter()
                .filter(|(_, skill)| seen.insert(skill.real.clone()));
            for copy in others.map(|(_, skill)| Target::of(skill)).collect::<Vec<_>>() {
                if survey.owner(&copy.real).is_some() || !self.batch.admit(&copy) {
                    continue;
                }
                let [print, kept_print] = [&copy, keep].map(|one| likeness::fingerprint(survey, &disk, &one.real));
                let path = self.show(&survey.extent(&copy.real));
                if print.is_some() && print == kept_print {
                    self.attempt(&copy, |work| work.merge_into(&copy, keep))?;
                } else if !replace_differing {
                    self.misfit(
                        &copy,
                        self.refuse(say!(
                            "{path} differs. Open the skill to compare the two, and choose there.",
                            path
                        )),
                    )?;
                } else if self.attempt(&copy, |work| work.merge_into(&copy, keep))?.is_some() {
                    self.plan.note(say!(
                        "{path} differs, and no agent will read it any more. Undo brings it back.",
                        path
                    ));
                }
            }
        }
        self.share_where_lacking(&kept, &self.real_agents(), None, false)?;
        Ok(say!("Kept one copy of {names} for every agent", names = names(&kept)))
    }
}
