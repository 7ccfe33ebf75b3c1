//! What is inside all the skills, for the list to filter by: what each can do, and the lines that have a text.

use crate::base::error::{Error, Result};
use crate::review::Ability;
use crate::review::installed::Reviewed;
use crate::survey::search::{Found, FoundLine, Search};
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};
use ts_rs::TS;

/// The most lines that one skill's page shows.
const LINES_OF_A_SKILL: usize = 200;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Abilities {
    /// Each way by which an agent reaches the skill.
    at: Vec<Handle>,
    abilities: BTreeSet<Ability>,
    needs_look: bool,
}

#[derive(Serialize, TS)]
pub struct LineInSkill {
    /// Each way by which an agent reaches the skill.
    at: Vec<Handle>,
    file: String,
    line: u32,
    text: String,
}

/// Counts the searches, so that one gives way to the next.
#[derive(Default)]
pub struct Searches(AtomicU32);

pub fn abilities(survey: &Survey, reviewed: &[Reviewed]) -> Vec<Abilities> {
    let able = reviewed.iter().filter(|skill| !skill.outline.abilities.is_empty());
    Vec::from_iter(able.map(|skill| Abilities {
        at: survey.ways_to(&skill.target.real),
        abilities: skill.outline.abilities.clone(),
        needs_look: !skill.to_look_at.is_empty(),
    }))
}

fn shown(survey: &Survey, found: Found) -> Vec<LineInSkill> {
    let lines = found
        .skills
        .into_iter()
        .flat_map(|(skill, lines)| lines.into_iter().map(move |line| (skill, line)));
    Vec::from_iter(lines.map(|(skill, FoundLine { file, line, text, .. })| LineInSkill {
        at: survey.ways_to(&skill.real),
        file,
        line: line as u32,
        text,
    }))
}

impl Searches {
    pub fn in_all(&self, survey: &Survey, text: &str) -> Result<Vec<LineInSkill>> {
        let turn = self.0.fetch_add(1, Ordering::Relaxed) + 1;
        let is_latest = || self.0.load(Ordering::Relaxed) == turn;
        let (search, skills) = (Search::new(text, 1)?, survey.skills_on_disk());
        let found = search.run(survey, &skills, is_latest);
        if is_latest() {
            Ok(shown(survey, found))
        } else {
            Err(Error::Cancelled)
        }
    }
}

pub fn lines_of(survey: &Survey, skill: &Handle, text: &str) -> Result<Vec<LineInSkill>> {
    let skills = [survey.target(skill)?];
    Ok(shown(
        survey,
        Search::new(text, LINES_OF_A_SKILL)?.run(survey, &skills, || true),
    ))
}
