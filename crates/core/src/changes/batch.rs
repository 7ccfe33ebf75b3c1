//! The skills of a bulk change, and those that it leaves out.

use super::Arrival;
use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::paths;
use crate::model::AgentId;
use crate::survey::{Handle, Target};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// What the user has said about the skills that do not fit a change.
#[derive(Clone, Default)]
pub struct Options {
    /// Leaves them out, where one would otherwise refuse the whole change.
    pub keep_going: bool,
    /// The ids of the choices that are ticked, or their kinds, and those of the extras.
    pub include: HashSet<String>,
    /// Ticks every choice.
    pub include_all: bool,
    /// The user sees the extras before the change is made, and can untick one.
    pub shows_ticks: bool,
}

impl Options {
    pub fn keep_going() -> Self {
        Self {
            keep_going: true,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Batching {
    /// So many things were asked for. For one alone, the error says it best.
    Of(usize),
    /// The request is for whatever can be done.
    WhateverFits,
}

/// A tick that includes what is left out for safety.
#[derive(Clone, Debug)]
pub struct Choice {
    pub id: String,
    pub label: Phrase,
}

/// One cause for which a change passes over a skill, or over a part of it.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub name: String,
    pub path: PathBuf,
    pub why: Phrase,
    pub choice: Option<Choice>,
    /// The skill is in the change all the same.
    pub is_partial: bool,
}

/// A skill's location, with the agent that the work on it is for in a change for several.
type Key = (Option<AgentId>, PathBuf);

pub struct Batch {
    options: Options,
    batching: Batching,
    left_out: BTreeMap<Key, LeftOut>,
    /// By location. Those that are held back stay from one attempt to the next.
    pub arrivals: BTreeMap<PathBuf, Arrival>,
    /// The rest is about the attempt under way.
    pub agent: Option<AgentId>,
    members: Vec<(Option<AgentId>, Target)>,
    admitted: HashSet<Key>,
    partial: Vec<LeftOut>,
    must_start_over: bool,
}

impl Batch {
    pub fn new(options: &Options, batching: Batching) -> Self {
        Self {
            options: options.clone(),
            batching,
            left_out: BTreeMap::new(),
            arrivals: BTreeMap::new(),
            agent: None,
            members: Vec::new(),
            admitted: HashSet::new(),
            partial: Vec::new(),
            must_start_over: false,
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn is_clean(&self) -> bool {
        !self.must_start_over
    }

    pub fn start_over(&mut self) {
        let left_out = std::mem::take(&mut self.left_out);
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.retain(|_, arrival| arrival.is_held);
        *self = Self {
            left_out,
            arrivals,
            ..Self::new(&self.options, self.batching)
        };
    }

    pub fn left_out(&self) -> Vec<LeftOut> {
        self.left_out.values().chain(&self.partial).cloned().collect()
    }

    /// False for one that is left out, or that was given twice.
    pub fn admit(&mut self, target: &Target) -> bool {
        let key = (self.agent, target.path.clone());
        let is_admitted = !self.left_out.contains_key(&key) && self.admitted.insert(key);
        if is_admitted {
            self.members.push((self.agent, target.clone()));
        }
        is_admitted
    }

    /// The choice of this kind for a skill, unless the user has ticked it.
    pub fn unticked(&self, kind: &str, target: &Target, label: Phrase) -> Option<Choice> {
        let id = format!(
            "{kind} {} {}",
            self.agent.map_or("all", AgentId::id),
            Handle::text_of(&target.path)
        );
        let Options {
            include, include_all, ..
        } = &self.options;
        (!include_all && !include.contains(&id) && !include.contains(kind)).then_some(Choice { id, label })
    }

    /// The same for a choice that the command line ticks by the skill's name, and that no other tick implies.
    pub fn unticked_by_name(&self, kind: &str, target: &Target, label: Phrase) -> Option<Choice> {
        let id = format!("{kind} {}", target.name);
        (!self.options.include.contains(&id)).then_some(Choice { id, label })
    }

    fn refuses_all(&self, has_choice: bool) -> bool {
        match self.batching {
            Batching::WhateverFits => false,
            Batching::Of(count) => !self.options.keep_going || (count <= 1 && !has_choice),
        }
    }
}

impl PlanBuilder<'_> {
    /// The skills that are still in the change.
    pub fn members(&mut self, handles: &[Handle]) -> Result<Vec<Target>> {
        let mut members = Vec::new();
        for handle in handles {
            match self.survey.target(handle) {
                Ok(target) if self.batch.admit(&target) => members.push(target),
                Ok(_) => {}
                Err(error) => {
                    let path = PathBuf::from(handle.text());
                    self.leave_out(&Target::at(path.clone(), &paths::folder_name(&path)), error, None)?;
                }
            }
        }
        Ok(members)
    }

    /// Does one skill's part of the change. `None` means that it is left out.
    pub fn attempt<T>(&mut self, target: &Target, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match part(self) {
            Ok(done) => Ok(Some(done)),
            Err(error) => self.leave_out(target, error, None).map(|()| None),
        }
    }

    /// Leaves the skill out, or refuses the whole change.
    pub fn leave_out(&mut self, target: &Target, error: Error, choice: Option<Choice>) -> Result<()> {
        if self.batch.refuses_all(choice.is_some()) {
            return Err(error);
        }
        self.hold_back(target, self.cause(&error), choice);
        Ok(())
    }

    /// Leaves the skill out, and the others go ahead whatever was asked.
    pub fn hold_back(&mut self, target: &Target, why: Phrase, choice: Option<Choice>) {
        let key = (self.batch.agent, target.path.clone());
        if !self.batch.left_out.contains_key(&key) {
            self.batch
                .left_out
                .insert(key, self.left_out(target, why, choice, false));
            self.batch.must_start_over = true;
        }
    }

    /// Says that a skill stays in the change, but that a part of what was asked is not done.
    pub fn leave_out_part(&mut self, target: &Target, why: Phrase, choice: Option<Choice>) {
        self.batch.partial.push(self.left_out(target, why, choice, true));
    }

    /// Under the heading "left out", the cause alone says it.
    pub fn cause(&self, error: &Error) -> Phrase {
        match error {
            Error::NoEffect(cause) => cause.clone(),
            _ => error.phrase_with(&|path| self.show(path)),
        }
    }

    fn left_out(&self, target: &Target, why: Phrase, choice: Option<Choice>, is_partial: bool) -> LeftOut {
        LeftOut {
            name: target.name.clone(),
            path: self.survey.skill_path(&target.path),
            why,
            choice,
            is_partial,
        }
    }

    /// For trouble that shows on one skill in an agent's view: leaves out the members with that file, or else that name.
    pub fn leave_out_cause_of(&mut self, real: &Path, name: &str, error: Error) -> Result<()> {
        let current = self.batch.agent;
        let members = || {
            self.batch
                .members
                .iter()
                .filter(|(agent, _)| current.is_none() || *agent == current)
        };
        let mut causes: Vec<_> = members().filter(|(_, member)| member.real == real).cloned().collect();
        if causes.is_empty() {
            let has_name =
                |member: &Target| member.name == name || self.survey.names_of(&member.real).any(|own| own == name);
            causes = members().filter(|(_, member)| has_name(member)).cloned().collect();
        }
        if causes.is_empty() || self.batch.refuses_all(false) {
            return Err(error);
        }
        for (agent, member) in causes {
            self.batch.agent = agent;
            self.leave_out(&member, Error::Refused(self.cause(&error)), None)?;
        }
        self.batch.agent = current;
        Ok(())
    }
}
