//! What a plan would do: to files, and to each agent's verdicts, by running the real rules on the planned state.

use crate::base::language::say;
use crate::edit::Plan;
use crate::edit::file_changes::{FileChange, files};
use crate::edit::step::{self, Step};
use crate::model::{AgentId, Skill, Status, View};
use crate::os::place::Place;
use crate::survey::Survey;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Preview {
    pub summary: String,
    /// What the user should know before they agree.
    pub notes: Vec<String>,
    pub files: Vec<FileChange>,
    pub effects: Vec<Effect>,
}

/// One agent's verdict on one skill, before and after. `None` means that the agent does not come across it.
#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Effect {
    pub agent: AgentId,
    pub name: String,
    pub path: String,
    pub before: Option<Status>,
    pub after: Option<Outcome>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Outcome {
    pub status: Status,
    pub cause: Option<String>,
    /// For a new skill, what the model will be told of it.
    pub entry: Option<String>,
    pub tokens: u32,
}

/// `survey` is the one that the plan was made from.
pub fn preview(plan: &Plan, survey: &Survey) -> Preview {
    let place = &survey.place;
    let after: Vec<_> = survey
        .views
        .par_iter()
        .map(|view| view.agent.look_in_full(&plan.disk, place))
        .collect();
    let (mut notes, mut effects) = (plan.notes.clone(), Vec::new());
    for (old, new) in survey.views.iter().zip(&after) {
        if old.trusted && !new.trusted {
            notes.push(place.word(say!(
                "After this, {agent} asks you to trust the project, and ignores its skills and settings until you do.",
                agent = old.agent.title()
            )));
        }
        effects.extend(effects_on(plan, place, old, new));
    }
    let contents = |stamp: &str| Ok(plan.blobs.get(stamp).map(|bytes| bytes.to_vec()).unwrap_or_default());
    Preview {
        summary: plan.summary.clone(),
        notes,
        files: files(place, &plan.steps, &contents),
        effects,
    }
}

/// The verdicts that change, and those on the plan's own subjects even if they do not.
fn effects_on(plan: &Plan, place: &Place, old: &View, new: &View) -> Vec<Effect> {
    let moves: Vec<_> = plan
        .steps
        .iter()
        .filter(|step| matches!(step, Step::Move { .. }))
        .cloned()
        .collect();
    let subjects: HashSet<_> = plan.subjects.iter().map(|real| real.as_os_str()).collect();
    let mut later: HashMap<_, _> = new.skills.iter().map(|skill| (skill.real.as_os_str(), skill)).collect();
    let effect = |before: Option<&Skill>, after: Option<&Skill>| {
        let skill = after.or(before)?;
        let cause = |skill: &Skill| {
            skill
                .reason
                .iter()
                .chain(&skill.warnings)
                .next()
                .map(|reason| place.word(new.agent.explain(reason, place)))
        };
        let after = after.map(|skill| Outcome {
            status: skill.status,
            cause: cause(skill),
            tokens: skill.tokens(),
            entry: skill
                .entry
                .as_ref()
                .filter(|_| before.is_none())
                .map(|entry| crate::base::secrets::mask(&entry.text).into_owned()),
        });
        Some(Effect {
            agent: new.agent,
            name: skill.name.clone(),
            path: place.show(&skill.path),
            before: before.map(|skill| skill.status),
            after,
        })
    };
    let mut effects = Vec::new();
    for before in &old.skills {
        let after = later.remove(step::destination(&moves, &before.real).as_os_str());
        let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
        let is_same = after.is_some_and(|after| {
            (after.status, code(after), &after.name) == (before.status, code(before), &before.name)
        });
        if !is_same || subjects.contains(before.real.as_os_str()) {
            effects.extend(effect(Some(before), after));
        }
    }
    effects.extend(
        new.skills
            .iter()
            .filter(|skill| later.contains_key(skill.real.as_os_str()))
            .filter_map(|skill| effect(None, Some(skill))),
    );
    effects
}
