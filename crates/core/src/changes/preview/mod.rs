//! What a change would do, as data. Every figure and sentence in it is read off the outcome.

mod agents;
mod headline;
mod verdicts;

pub use agents::{AgentChange, Load};
pub use verdicts::Effect;

use super::outcome::Comparison;
use super::{Arrival, Proposal};
use crate::base::language::{Phrase, msg};
use crate::base::secrets;
use crate::edit::{FileChange, Moves, Note, NoteSeverity, file_changes, trash};
use crate::model::View;
use crate::os::environment::Environment;
use crate::sets::Unmet;
use crate::survey::{Handle, Survey};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use ts_rs::TS;

/// With more skills than this, only the verdicts that have a cause are told one by one.
const FEW_SKILLS: usize = 2;

/// `--dry-run --json` prints it, so programs rely on the fields that the manual shows.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Preview {
    /// What history will say of it.
    pub summary: String,
    /// What arriving versions can do that the last could not, those that need a look first.
    pub new: Vec<Arrival>,
    /// What it does to each skill, by name, where the verdicts would not say.
    pub details: Vec<(String, String)>,
    /// One sentence on what it does to the agents. Empty if it concerns none of their skills.
    pub headline: String,
    /// How many skills it acts on. Copies of one name are one skill.
    pub skills: usize,
    /// One for each agent and project in which something changes, the project that is shown first.
    pub agents: Vec<AgentChange>,
    /// The other projects in which it changes a file.
    pub written_projects: Vec<String>,
    /// Warnings first.
    pub notes: Vec<ShownNote>,
    pub left_out: Vec<LeftOutSkill>,
    /// What it can do besides.
    pub extras: Vec<ShownExtra>,
    /// What agents cannot be made to do for a project's sets.
    pub unmet: Vec<Unmet>,
    /// In the order of the steps.
    pub files: Vec<FileChange>,
    /// In the project that is shown, losses first.
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownNote {
    pub severity: NoteSeverity,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownExtra {
    /// Among a request's ticks it means yes, and with `not:` before it no.
    pub id: String,
    pub question: String,
    pub label: String,
    pub is_ticked: bool,
}

/// All that a change leaves out of one skill, in every agent and every copy.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct LeftOutSkill {
    pub name: String,
    /// As people read it.
    pub path: String,
    pub reason: String,
    /// The change still does a part of what was asked for it.
    pub is_partial: bool,
    /// By their labels. Ticking one includes all its ids.
    pub choices: BTreeMap<String, Vec<String>>,
}

impl ShownNote {
    pub fn all<'a>(env: &Environment, notes: impl IntoIterator<Item = &'a Note>) -> Vec<Self> {
        let shown = |note: &Note| Self {
            severity: note.severity,
            message: env.translate(note.phrase.clone()),
        };
        let mut notes = Vec::from_iter(notes.into_iter().map(shown));
        notes.sort_by_key(|note| note.severity);
        notes
    }
}

/// `open` is the survey that the change was planned from.
pub fn of(proposal: &Proposal, open: &Survey) -> Preview {
    let survey = proposal.elsewhere.as_ref().unwrap_or(open);
    let Proposal {
        plan,
        subjects,
        outcomes,
        ..
    } = proposal;
    let env = &survey.env;
    let moves = Moves::of(&plan.steps);
    let trash = trash::real_folder(env);
    let views = if outcomes.reaches_agents {
        &survey.views
    } else {
        &[][..]
    };
    let later: Vec<View> = views
        .par_iter()
        .map(|view| view.agent.scan_in_full(&plan.disk, env))
        .collect();
    let compare = |(before, after)| Comparison::new(env, [before, after], &plan.disk, &moves, &trash);
    let here: Vec<_> = views.par_iter().zip(&later).map(compare).collect();
    let agents = agents::changes(proposal, survey, &here);

    let mut effects: Vec<_> = here
        .par_iter()
        .flat_map(|comparison| verdicts::effects(comparison, subjects))
        .collect();
    let concerns_skills = !effects.is_empty();
    if BTreeSet::from_iter(effects.iter().map(|effect| &effect.name)).len() > FEW_SKILLS {
        effects.retain(|effect| effect.is_loss || effect.after.as_ref().is_some_and(|after| after.cause.is_some()));
        effects
            .iter_mut()
            .flat_map(|effect| &mut effect.after)
            .for_each(|after| after.entry = None);
    }
    effects.sort_by_key(|effect| !effect.is_loss);

    let warnings = agents::warnings(proposal, survey, &agents)
        .into_iter()
        .chain(agents::new_collisions(&here));
    let warnings = Vec::from_iter(warnings.map(|phrase| Note {
        severity: NoteSeverity::Warning,
        phrase,
    }));
    let headline =
        headline::of(&agents).or(concerns_skills.then(|| msg!("Every agent keeps the same skills, in every project.")));
    let is_written = |other: &&Environment| {
        other.project != env.project
            && plan
                .steps
                .iter()
                .flat_map(|step| step.paths())
                .any(|path| other.is_in_project(path))
    };
    let names = subjects
        .iter()
        .flat_map(|real| survey.target(&Handle::of(real)))
        .map(|target| target.name);
    let mut new = proposal.arrivals.clone();
    new.sort_by_key(|arrival| !arrival.new.needs_look);
    Preview {
        new,
        summary: env.translate(plan.summary.clone()),
        details: Vec::from_iter(
            proposal
                .details
                .iter()
                .map(|(name, what)| (name.clone(), secrets::mask(&env.translate(what.clone())).into_owned())),
        ),
        headline: env.translate(headline.unwrap_or_default()),
        skills: BTreeSet::from_iter(names).len(),
        agents,
        written_projects: outcomes
            .envs
            .iter()
            .filter(is_written)
            .map(|other| env.show_from_home(&other.project))
            .collect(),
        notes: ShownNote::all(env, plan.notes.iter().chain(&warnings)),
        left_out: by_skill(survey, proposal),
        extras: Vec::from_iter(proposal.extras.iter().map(|extra| ShownExtra {
            id: extra.id.clone(),
            question: env.translate(extra.question.clone()),
            label: env.translate(extra.label.clone()),
            is_ticked: extra.is_ticked,
        })),
        unmet: proposal.unmet.clone(),
        files: file_changes::of_steps(env, &plan.steps, &|hash| plan.contents(hash)),
        effects,
    }
}

/// Those with a choice come first, since they ask something of the user.
fn by_skill(survey: &Survey, proposal: &Proposal) -> Vec<LeftOutSkill> {
    let env = &survey.env;
    // What is left out for one agent may be changed for another.
    let changed = BTreeSet::from_iter(proposal.subjects.iter().map(|real| survey.skill_path(real)));
    let mut skills: BTreeMap<&String, LeftOutSkill> = BTreeMap::new();
    let word = |phrase: &Phrase| env.translate(phrase.clone()).trim_end().to_owned();
    for one in &proposal.left_out {
        let skill = skills.entry(&one.name).or_insert_with(|| LeftOutSkill {
            name: one.name.clone(),
            path: env.show(&one.path),
            reason: word(&one.why),
            is_partial: true,
            choices: BTreeMap::new(),
        });
        if !skill.reason.contains(&word(&one.why)) {
            skill.reason = format!("{}\n{}", skill.reason, word(&one.why));
        }
        skill.is_partial &= one.is_partial || changed.contains(&survey.disk.real(&one.path));
        if let Some(choice) = &one.choice {
            skill
                .choices
                .entry(word(&choice.label))
                .or_default()
                .push(choice.id.clone());
        }
    }
    let mut skills = Vec::from_iter(skills.into_values());
    skills.sort_by_key(|skill| skill.choices.is_empty());
    skills
}
