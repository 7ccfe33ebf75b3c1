//! Has a model draft examples, or a better description. It gets names, descriptions and examples, never a skill's body.

use super::endpoint::Endpoint;
use super::examples::{self, Example};
use super::stage::Stage;
use super::{ExampleResult, Trial, quoted};
use crate::base::diff::{self, DiffRow};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::{secrets, text};
use crate::frontmatter;
use crate::frontmatter::edit::{self, New};
use crate::model::{AgentId, Skill};
use crate::survey::{Handle, Survey};
use serde::Serialize;
use ts_rs::TS;

const MOST_DRAFTS: usize = 20;
const LONGEST_REQUEST: usize = 1_000;
const LONGEST_DESCRIPTION: usize = 1_024;
const FEWEST_EXAMPLES: usize = 4;

const DRAFTING: &str = "You write test cases for a coding agent's skills, which are listed below. For the skill that the user \
    names, write 6 varied requests that should load it, and 6 near misses: requests that share its words or its subject and \
    should not. Write as real users type, in the language of its description. Answer with only a JSON list of objects with \
    the keys \"query\" and \"should_trigger\".";
const DESCRIBING: &str = "You improve the descriptions of a coding agent's skills, which are listed below. A model chooses a \
    skill by its description alone. Rewrite that of the skill that the user names, so that it says what the skill does, when \
    to use it, and what sets it apart from its neighbours. Generalise from the examples, claim nothing new, keep its \
    language, and stay under 800 characters. Answer with only the new description.";

/// A new description, and both its and the old one's results on examples that the model did not see.
#[derive(Serialize, TS)]
pub struct Rewrite {
    pub description: String,
    /// The hash of the description that it would replace.
    pub base: String,
    pub rows: Vec<DiffRow>,
    pub before: Vec<ExampleResult>,
    pub after: Vec<ExampleResult>,
}

/// The examples that the model sees, and those that judge it.
pub struct Split {
    shown: Vec<Example>,
    pub held_out: Vec<Example>,
}

impl Split {
    /// Two in five of each kind are held out, the same ones each time. `None` if there are too few.
    pub fn of(examples: &[Example]) -> Option<Split> {
        let mut split = Split {
            shown: Vec::new(),
            held_out: Vec::new(),
        };
        for kind in [true, false] {
            let of_kind = examples.iter().filter(|example| example.should_trigger == kind);
            for (index, example) in of_kind.enumerate() {
                let part = if matches!(index % 5, 1 | 3) {
                    &mut split.held_out
                } else {
                    &mut split.shown
                };
                part.push(example.clone());
            }
        }
        let can_judge = split.held_out.iter().any(|example| example.should_trigger);
        (examples.len() >= FEWEST_EXAMPLES && can_judge).then_some(split)
    }
}

/// Of a skill's own file.
pub fn description_hash(file: &[u8]) -> String {
    hash(frontmatter::field(file, "description").unwrap_or_default().as_bytes())
}

fn introduced(skill: &Skill) -> String {
    format!(
        "Skill: {}\nDescription: {}",
        skill.name,
        secrets::mask(skill.described())
    )
}

/// Those that the skill has already are left out.
pub fn draft_examples(survey: &Survey, agent: AgentId, skill: &Handle, trial: &Trial) -> Result<Vec<Example>> {
    let target = survey.target(skill)?;
    let known = examples::of(survey, &target)?;
    let stage = Stage::of(survey, agent);
    let metadata = introduced(stage.choosable(&target.real)?);
    let answer =
        Endpoint::of(&survey.env, trial)?.complete_once(&format!("{DRAFTING}\n\n{}", stage.listing), &metadata)?;
    let list = answer
        .find('[')
        .zip(answer.rfind(']'))
        .and_then(|(start, end)| answer.get(start..=end));
    let Some(offered) = list.and_then(|list| serde_json::from_str::<Vec<Example>>(list).ok()) else {
        return Err(Error::Refused(msg!(
            "The model's answer is not a list of examples: {answer}",
            answer = quoted(&answer)
        )));
    };
    let mut drafts: Vec<Example> = Vec::new();
    for Example { query, should_trigger } in offered.into_iter().take(MOST_DRAFTS) {
        let query = text::cut(text::one_line(&query).trim(), LONGEST_REQUEST, "");
        if !query.is_empty() && !known.iter().chain(&drafts).any(|example| example.query == query) {
            drafts.push(Example { query, should_trigger });
        }
    }
    Ok(drafts)
}

pub fn rewrite(survey: &Survey, agent: AgentId, skill: &Handle, trial: &Trial) -> Result<Rewrite> {
    let env = &survey.env;
    let target = survey.target(skill)?;
    let Some(Split { shown, held_out }) = Split::of(&examples::of(survey, &target)?) else {
        return Err(Error::Refused(msg!(
            "A description is scored on examples that the model has not seen. That takes four, of which two should trigger."
        )));
    };
    // Before the model is asked, so that an edit while it thinks does not pass for the one that it saw.
    let saved = survey
        .disk
        .fresh()
        .read(&target.real)
        .map_err(Error::reading(&target.real))?;
    let stage = Stage::with_edit(survey, agent, &target.real, saved.clone());
    let skill = stage.choosable(&target.real)?;
    let metadata = format!("{}\nExamples: {}", introduced(skill), serde_json::json!(shown));
    let answer = Endpoint::of(env, trial)?.complete_once(&format!("{DESCRIBING}\n\n{}", stage.listing), &metadata)?;
    let description = text::one_line(&answer).trim().trim_matches('"').to_owned();
    if description.is_empty()
        || text::js_len(&description) > LONGEST_DESCRIPTION
        || description.contains(char::is_control)
    {
        return Err(Error::Refused(msg!(
            "The model's answer cannot be a description: {answer}",
            answer = quoted(&answer)
        )));
    }

    let edited =
        edit::in_skill(&saved, "description", New::Text(&description)).map_err(|reason| Error::Uneditable {
            path: target.real.clone(),
            reason,
        })?;
    let requests: Vec<_> = held_out.iter().map(|example| &*example.query).collect();
    let score = |stage: &Stage| -> Result<Vec<ExampleResult>> {
        let tallies = trial.ask(stage, &requests)?;
        let judged = held_out
            .iter()
            .zip(tallies)
            .map(|(example, tally)| ExampleResult::of(&skill.name, example, tally));
        Ok(judged.collect())
    };
    Ok(Rewrite {
        base: description_hash(&saved),
        before: score(&stage)?,
        after: score(&Stage::with_edit(survey, agent, &target.real, edited))?,
        rows: diff::rows(&secrets::mask(skill.described()), &description),
        description,
    })
}
