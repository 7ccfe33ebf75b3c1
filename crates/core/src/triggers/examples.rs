//! The requests that should and should not call for a skill, kept in it as `evals/trigger-evals.json`.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::{json_text, text};
use crate::os::environment::Environment;
use crate::survey::{Survey, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use ts_rs::TS;

const FILE: &str = "evals/trigger-evals.json";

/// A request, and whether the skill is meant for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Example {
    /// What a user would type.
    pub query: String,
    /// False for a near miss.
    pub should_trigger: bool,
}

/// `None` for a skill that is one loose file.
pub fn file_of(survey: &Survey, target: &Target) -> Result<Option<PathBuf>> {
    if survey.skill_path(&target.real) == target.real {
        return Ok(None);
    }
    survey.contents_of(target, FILE).map(Some)
}

pub fn of(survey: &Survey, target: &Target) -> Result<Vec<Example>> {
    let Some(file) = file_of(survey, target)?.filter(|file| survey.disk.exists(file)) else {
        return Ok(Vec::new());
    };
    let written = survey.disk.fresh().read_text(&file).map_err(Error::reading(&file))?;
    let entries = entries(&survey.env, &file, &written)?;
    Ok(entries.into_iter().map(|(example, _)| example).collect())
}

/// Each with its whole object, in which other tools keep keys of their own.
fn entries(env: &Environment, file: &Path, written: &str) -> Result<Vec<(Example, Value)>> {
    if text::without_bom(written).trim().is_empty() {
        return Ok(Vec::new());
    }
    let path = env.show(file);
    let Some(Value::Array(values)) = json_text::parse(written) else {
        return Err(Error::Refused(msg!(
            "{path} is not a JSON list of examples. Fix it first.",
            path
        )));
    };
    let entry = |(value, number): (Value, usize)| match Example::deserialize(&value) {
        Ok(example) if !example.query.trim().is_empty() => Ok((example, value)),
        _ => Err(Error::Refused(msg!(
            "In {path}, example {number} needs a query, and should_trigger as true or false.",
            path,
            number
        ))),
    };
    values.into_iter().zip(1..).map(entry).collect()
}

/// The file's new text. An example whose request is there already takes its place.
pub fn changed(env: &Environment, file: &Path, written: &str, add: &[Example], remove: &[String]) -> Result<String> {
    let mut entries = entries(env, file, written)?;
    let was_empty = entries.is_empty();
    entries.retain(|(example, _)| !remove.contains(&example.query));
    for example in add {
        let Example { query, should_trigger } = example;
        if query.trim().is_empty() {
            return Err(Error::Refused(msg!("A request cannot be empty.")));
        }
        match entries.iter_mut().find(|(known, _)| known.query == *query) {
            Some((_, value)) => value["should_trigger"] = json!(should_trigger),
            None => entries.push((example.clone(), json!(example))),
        }
    }
    let wanted = Value::Array(entries.into_iter().map(|(_, value)| value).collect());
    let spliced = if was_empty {
        None
    } else {
        json_text::rewrite(written, &wanted)
    };
    Ok(spliced.unwrap_or_else(|| text::with_line_endings_of(written, &format!("{wanted:#}\n"))))
}
