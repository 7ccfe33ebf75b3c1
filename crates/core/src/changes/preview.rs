//! What a plan would do: to files, and to each agent's skills, by running the real rules on the planned state.

use super::hold::Successors;
use crate::base::error::Result;
use crate::base::language::{Phrase, say};
use crate::base::secrets;
use crate::edit::turn::{self, Direction};
use crate::edit::{FileChange, LeftOut, Moves, Plan, file_changes};
use crate::model::{AgentId, Skill, Status, View};
use crate::os::place::Place;
use crate::survey::Survey;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;
use std::path::Path;
use ts_rs::TS;

/// What a change would do.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// What history will say of it.
    pub summary: String,
    /// One sentence on whether any agent loses a skill. Empty if no agent's skills are concerned.
    pub headline: String,
    /// What the user should know before they agree.
    pub notes: Vec<String>,
    /// The skills that it passes over.
    pub left_out: Vec<LeftOut>,
    /// In the order of the steps.
    pub files: Vec<FileChange>,
    /// Losses first.
    pub effects: Vec<Effect>,
}

/// What one agent makes of one name, before and after. `None` means that the agent has no such skill.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    pub agent: AgentId,
    /// For a skill that is renamed, the new one.
    pub name: String,
    /// The copy that the verdict is on, as people read it.
    pub path: String,
    /// Its status now.
    pub before: Option<Status>,
    /// Its verdict once the plan is applied.
    pub after: Option<Outcome>,
    /// The agent can use the name now, and could not afterwards.
    pub is_loss: bool,
}

/// A verdict that a plan would lead to.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Outcome {
    pub status: Status,
    /// Why, in words.
    pub cause: Option<String>,
    /// For a new skill, what the model will be told of it.
    pub entry: Option<String>,
    /// An estimate of what it adds to every request.
    pub tokens: u32,
}

/// `survey` is the one that the plan was made from.
pub fn preview(plan: &Plan, survey: &Survey) -> Preview {
    let place = &survey.place;
    let moves = Moves::of(&plan.steps);
    let later: Vec<_> = survey
        .views
        .par_iter()
        .map(|view| view.agent.look_in_full(&plan.disk, &plan.judged_from(place)))
        .collect();
    let mut notes = plan.notes.clone();
    let mut effects = Vec::new();
    for (before, after) in survey.views.iter().zip(&later) {
        if before.trusted && !after.trusted {
            notes.push(place.word(say!(
                "After this, {agent} asks you to trust the project, and ignores its skills and settings until you do.",
                agent = before.agent.title()
            )));
        }
        effects.extend(
            fates(plan, before, after, &Successors::new(place, &plan.disk, &moves, after))
                .iter()
                .filter_map(|fate| fate.effect(after.agent, place)),
        );
    }
    effects.sort_by_key(|effect| !effect.is_loss);
    Preview {
        summary: plan.summary.clone(),
        headline: headline(plan, &effects)
            .map(|headline| place.word(headline))
            .unwrap_or_default(),
        notes,
        left_out: plan.left_out.clone(),
        files: file_changes::of_steps(place, &plan.steps, &|stamp| plan.contents(stamp)),
        effects,
    }
}

/// What an undo or a redo would do.
pub fn preview_of_turn(place: &Place, id: Option<u32>, direction: Direction) -> Result<Preview> {
    let turn::Told { summary, notes, files } = turn::tell(place, id, direction)?;
    Ok(Preview {
        summary,
        headline: String::new(),
        notes,
        left_out: Vec::new(),
        files,
        effects: Vec::new(),
    })
}

fn headline(plan: &Plan, effects: &[Effect]) -> Option<Phrase> {
    if effects.is_empty() || plan.is_empty() {
        return None;
    }
    let losses: Vec<_> = effects.iter().filter(|effect| effect.is_loss).collect();
    let agents = losses.iter().map(|loss| loss.agent).collect::<HashSet<_>>().len();
    let count = losses.iter().map(|loss| &loss.name).collect::<HashSet<_>>().len();
    let Some(first) = losses.first() else {
        return Some(match &plan.lead {
            Some(lead) => say!("{lead}; no agent loses a skill.", lead = *lead),
            None => say!("No agent loses a skill."),
        });
    };
    let skills = Phrase::counted(count, Phrase::verbatim(&first.name), say!("{count} skills", count));
    Some(match agents {
        1 => say!("{agent} loses {skills}.", agent = first.agent.title(), skills),
        agents => say!("{agents} agents lose {skills}.", agents, skills),
    })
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
fn fates<'a>(plan: &Plan, before: &'a View, after: &'a View, successors: &Successors<'a>) -> Vec<Fate<'a>> {
    let subjects: HashSet<&Path> = plan.subjects.iter().map(|real| &**real).collect();
    let is_stronger = |skill: &Skill, known: Option<&Skill>| {
        known.is_none_or(|known| (skill.is_off(), skill.status) < (known.is_off(), known.status))
    };
    let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
    let mut names = Vec::new();
    let mut fates: HashMap<&str, Fate> = HashMap::default();
    let mut continued = HashSet::default();
    for skill in &before.skills {
        let successor = successors.of(skill);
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
    fn effect(&self, agent: AgentId, place: &Place) -> Option<Effect> {
        let is_loss = self.before.is_some_and(Skill::is_usable) && !self.after.is_some_and(Skill::is_usable);
        let after = self.added.or(self.after);
        let outcome = after.map(|skill| Outcome {
            status: skill.status,
            cause: skill
                .reason
                .iter()
                .chain(&skill.warnings)
                .next()
                .map(|reason| place.word(agent.explain(reason, place))),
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
            path: place.show(&skill.path),
            before,
            after: outcome,
            is_loss,
        })
    }
}
