//! Switching off and on in an agent's own settings. Each plan is checked against the agent's rules before it is offered.

use super::{Work, names};
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::survey::{Handle, Target};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Entries can lie on top of one another, and each round takes one away.
const ROUNDS: usize = 6;

impl Work<'_, '_> {
    /// The agent's view of the planned state. A project's settings are judged as they will be once it is trusted.
    pub(super) fn look(&self, agent: AgentId, scope: Option<Scope>) -> View {
        let mut place = self.survey.place.clone();
        let was_trusted = self.survey.view(agent).is_ok_and(|view| view.trusted);
        place.trusted = Some(was_trusted || scope == Some(Scope::Project));
        agent.look(&self.plan.disk, &place)
    }

    pub(super) fn no_effect(&self, agent: AgentId, skill: &Skill) -> Error {
        let cause = skill
            .reason
            .as_ref()
            .map(|reason| self.survey.place.word(agent.explain(reason, &self.survey.place)))
            .unwrap_or_default();
        Error::NoEffect(
            self.survey
                .place
                .word(say!(
                    "{name} would be {status} in {agent}. {cause}",
                    cause,
                    name = skill.name,
                    status = Phrase::fixed(skill.status.word()),
                    agent = agent.title()
                ))
                .trim_end()
                .to_owned(),
        )
    }

    fn read_by<'v>(&self, view: &'v View, target: &Target) -> Result<&'v Skill> {
        match view.skill(&target.real) {
            Some(skill) if skill.status == Status::Skipped => Err(self.no_effect(view.agent, skill)),
            Some(skill) => Ok(skill),
            None => Err(Error::NoEffect(self.survey.place.word(say!(
                "{agent} does not read {path}.",
                agent = view.agent.title(),
                path = self.show(&target.path)
            )))),
        }
    }

    /// Switches these real files off or on, until the agent's own rules agree. Returns the view then.
    pub(super) fn set_switches(
        &mut self,
        agent: AgentId,
        files: &HashSet<PathBuf>,
        on: bool,
        scope: Option<Scope>,
    ) -> Result<View> {
        let by_name = agent.about().switch == Switch::EveryCopyOfTheName;
        let untouched = self.plan.clone();
        for round in 0..ROUNDS {
            let view = self.look(agent, scope);
            // A switch by name shows on the copy that holds the name.
            let names: HashSet<_> = view
                .skills
                .iter()
                .filter(|skill| by_name && files.contains(&skill.real))
                .map(|skill| &skill.name)
                .collect();
            let is_meant = |skill: &&Skill| files.contains(&skill.real) || names.contains(&skill.name);
            let is_user_only = |skill: &Skill| {
                skill
                    .reason
                    .as_ref()
                    .is_some_and(|reason| reason.code == crate::base::reason::Code::UserOnly)
            };
            let can_run = |skill: &Skill| skill.status.is_loaded() || !by_name;
            let pending: Vec<_> = view
                .skills
                .iter()
                .filter(is_meant)
                .filter(|skill| {
                    if on {
                        skill.is_off() || (round == 0 && is_user_only(skill))
                    } else {
                        !skill.is_off() && can_run(skill)
                    }
                })
                .collect();
            let Some(first) = pending.first() else { return Ok(view) };
            if !on && round == 1 && scope.is_none() {
                // The user's settings were overruled, so only the project's can take effect.
                *self.plan = untouched;
                return self.set_switches(agent, files, on, Some(Scope::Project));
            } else if round == ROUNDS - 1 || (!on && round > 0) {
                return Err(self.no_effect(agent, first));
            }
            for skill in &pending {
                let rules = agent.rules();
                if on {
                    rules.switch_on(self.plan, &view, skill, scope)
                } else {
                    rules.switch_off(self.plan, &view, skill, scope)
                }?;
            }
        }
        Ok(self.look(agent, scope))
    }

    /// Switches off again what an edit of the settings would bring back unasked.
    pub(super) fn keep_off(
        &mut self,
        before: &View,
        after: &View,
        now_at: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Result<()> {
        let was_off: HashSet<_> = before
            .skills
            .iter()
            .filter(|skill| skill.is_off())
            .filter_map(|skill| now_at(&skill.real))
            .collect();
        let woken = after
            .skills
            .iter()
            .filter(|skill| was_off.contains(&skill.real) && !skill.is_off() && skill.status != Status::Skipped);
        let woken: HashSet<_> = woken.map(|skill| skill.real.clone()).collect();
        if woken.is_empty() {
            Ok(())
        } else {
            self.set_switches(before.agent, &woken, false, None).map(drop)
        }
    }

    pub(super) fn switch(
        &mut self,
        handles: &[Handle],
        agent: AgentId,
        on: bool,
        scope: Option<Scope>,
    ) -> Result<Phrase> {
        let (targets, before) = (self.subjects(handles)?, self.survey.view(agent)?);
        let by_name = agent.about().switch == Switch::EveryCopyOfTheName;
        for target in &targets {
            let skill = self.read_by(before, target)?;
            if by_name && !on && matches!(skill.status, Status::Rejected | Status::Unknown) {
                return Err(self.no_effect(agent, skill));
            } else if by_name
                && before
                    .skills
                    .iter()
                    .any(|other| other.name == skill.name && other.real != skill.real && other.status.is_accepted())
            {
                self.plan.note(say!(
                    "{agent} switches by name, so this goes for every copy of {name}.",
                    agent = agent.title(),
                    name = skill.name
                ));
            }
        }
        let files: HashSet<_> = targets.iter().map(|target| target.real.clone()).collect();
        let after = self.set_switches(agent, &files, on, scope)?;
        if on && !by_name {
            self.keep_off(before, &after, |real| (!files.contains(real)).then(|| real.to_owned()))?;
        }
        if scope == Some(Scope::Project) && !before.trusted {
            self.plan.note(say!(
                "{agent} ignores this project's settings until you trust it.",
                agent = agent.title()
            ));
        }
        let (names, agent) = (names(&targets), agent.name());
        Ok(if on {
            say!("Switched on {names} in {agent}", names, agent)
        } else {
            say!("Switched off {names} in {agent}", names, agent)
        })
    }

    pub(super) fn prefer(&mut self, handle: &Handle, agent: AgentId, scope: Option<Scope>) -> Result<Phrase> {
        let (target, before) = (self.subject(handle)?, self.survey.view(agent)?);
        let skill = self.read_by(before, &target)?;
        let is_rival =
            |other: &&Skill| other.name == skill.name && other.real != skill.real && other.status.is_loaded();
        if agent.about().switch != Switch::OneCopy
            && before.skills.iter().any(|other| is_rival(&other))
            && skill.status != Status::Listed
        {
            return Err(agent.rules().cannot(
                &self.survey.place,
                say!("switch off one copy of a name without the others; rename a copy or move it to the trash"),
            ));
        }
        let mut view = self.set_switches(agent, &HashSet::from([target.real.clone()]), true, scope)?;
        while agent.about().switch == Switch::OneCopy
            && let Some(rival) = view.skills.iter().find(is_rival)
        {
            if scope.unwrap_or(view.root_of(rival).scope) == Scope::User && view.root_of(rival).scope == Scope::User {
                self.plan.note(say!(
                    "This reaches beyond this project: {path} is switched off wherever you use {agent}.",
                    path = self.show(&rival.path),
                    agent = agent.title()
                ));
            }
            view = self.set_switches(agent, &HashSet::from([rival.real.clone()]), false, scope)?;
        }
        match view.skill(&target.real) {
            Some(skill) if !skill.status.is_loaded() => Err(self.no_effect(agent, skill)),
            _ => {
                let count = before
                    .skills
                    .iter()
                    .filter(|other| other.name == skill.name && !other.is_off())
                    .filter(|other| view.skill(&other.real).is_some_and(Skill::is_off))
                    .count();
                let others = Phrase::counted(count, say!("1 other"), say!("{count} others", count));
                Ok(say!(
                    "Chose {path} over {others} in {agent}",
                    others,
                    path = self.show(&self.survey.extent(&target.path)),
                    agent = agent.title()
                ))
            }
        }
    }
}
