//! The verdicts on single skills before and after a plan, in the project that is shown.

use crate::base::secrets;
use crate::changes::outcome::Comparison;
use crate::model::{AgentId, Skill, Status};
use crate::os::environment::Environment;
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use std::path::{Path, PathBuf};
use ts_rs::TS;

/// What one agent makes of one name, before and after. `None` means that the agent has no such skill.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Effect {
    pub agent: AgentId,
    /// For a skill that is renamed, the new one.
    pub name: String,
    /// The copy that the verdict is on, as people read it.
    pub path: String,
    /// Its status now.
    pub before: Option<Status>,
    /// Its verdict once the plan is applied.
    pub after: Option<NewVerdict>,
    /// The agent can use the name now, and could not afterwards.
    pub is_loss: bool,
}

/// A verdict that a plan would lead to.
#[derive(Clone, Debug, Serialize, TS)]
pub struct NewVerdict {
    pub status: Status,
    /// Why, in words.
    pub cause: Option<String>,
    /// For a new skill, what the model will be told of it.
    pub entry: Option<String>,
    /// An estimate of what it adds to every request.
    pub tokens: u32,
}

/// One name in one agent. Each side holds the copy that speaks for the name.
#[derive(Default)]
struct Fate<'a> {
    before: Option<&'a Skill>,
    after: Option<&'a Skill>,
    /// A copy that the plan adds speaks for the name even if another shadows it, since that is the news.
    added: Option<&'a Skill>,
    has_subject: bool,
    has_changed: bool,
}

/// For the names whose verdicts change, and for those of the plan's own subjects even if they do not.
fn fates<'a>(comparison: &Comparison<'a>, subjects: &[PathBuf]) -> Vec<Fate<'a>> {
    let Comparison { before, after, .. } = *comparison;
    let subjects: HashSet<&Path> = subjects.iter().map(|real| &**real).collect();
    let is_stronger = |skill: &Skill, known: Option<&Skill>| {
        known.is_none_or(|known| (skill.is_off(), skill.status) < (known.is_off(), known.status))
    };
    let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
    let mut names = Vec::new();
    let mut fates: HashMap<&str, Fate> = HashMap::default();
    let mut continued = HashSet::default();
    for skill in &before.skills {
        let successor = comparison.successor(skill);
        continued.extend(successor.map(|successor| &successor.real));
        let name = &*successor.unwrap_or(skill).name;
        names.push(name);
        let fate = fates.entry(name).or_default();
        if is_stronger(skill, fate.before) {
            fate.before = Some(skill);
        }
        fate.has_subject |= subjects.contains(&*skill.real);
        fate.has_changed |= successor
            .is_none_or(|next| (next.status, code(next), &next.name) != (skill.status, code(skill), &skill.name));
    }
    for skill in &after.skills {
        names.push(&skill.name);
        let fate = fates.entry(&skill.name).or_default();
        if is_stronger(skill, fate.after) {
            fate.after = Some(skill);
        }
        if !continued.contains(&skill.real) && is_stronger(skill, fate.added) {
            fate.added = Some(skill);
        }
    }
    let in_order = names.into_iter().filter_map(|name| fates.remove(name));
    in_order
        .filter(|fate| fate.has_subject || fate.has_changed || fate.added.is_some())
        .collect()
}

impl Fate<'_> {
    fn effect(&self, agent: AgentId, env: &Environment) -> Option<Effect> {
        let is_loss = self.before.is_some_and(Skill::is_usable) && !self.after.is_some_and(Skill::is_usable);
        let after = self.added.or(self.after);
        let outcome = after.map(|skill| NewVerdict {
            status: skill.status,
            cause: skill
                .reason
                .iter()
                .chain(&skill.warnings)
                .next()
                .map(|reason| env.translate(agent.explain(reason, env))),
            entry: self
                .added
                .and_then(|added| added.entry.as_ref())
                .map(|entry| secrets::mask(&entry.text).into_owned()),
            tokens: skill.tokens(),
        });
        let skill = after.or(self.before)?;
        let before = if self.added.is_some() && !is_loss {
            None
        } else {
            self.before.map(|skill| skill.status)
        };
        Some(Effect {
            agent,
            name: skill.name.clone(),
            path: env.show(&skill.path),
            before,
            after: outcome,
            is_loss,
        })
    }
}

pub fn effects(comparison: &Comparison, subjects: &[PathBuf]) -> Vec<Effect> {
    let fates = fates(comparison, subjects);
    fates
        .iter()
        .filter_map(|fate| fate.effect(comparison.after.agent, comparison.env))
        .collect()
}
