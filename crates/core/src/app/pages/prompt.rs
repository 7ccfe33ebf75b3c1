//! What one agent tells the model of its skills, and what that costs.

use crate::base::error::Result;
use crate::base::reason::Code;
use crate::base::{secrets, sentences};
use crate::model::{AgentId, Skill};
use crate::survey::{Handle, Survey};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Prompt {
    pub listing: String,
    /// The costliest first.
    pub entries: Vec<PromptEntry>,
    pub notes: Vec<String>,
    /// Pi's `enableSkillCommands`; `None` for agents whose commands we do not preview.
    pub suggests_commands: Option<bool>,
    /// The names that can be called, hidden skills included.
    pub callable: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct PromptEntry {
    pub id: Handle,
    pub name: String,
    pub tokens: u32,
    /// Set if it is cut to its name, shortened or left out.
    pub mark: Option<&'static str>,
}

/// The message that a call becomes, with any secret masked.
pub fn expanded(survey: &Survey, agent: AgentId, call: &str) -> Result<String> {
    Ok(secrets::mask(&survey.expand(agent, call)?).into_owned())
}

pub fn of(survey: &Survey, agent: AgentId) -> Result<Prompt> {
    let view = survey.view(agent)?;
    let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
    let cut = |skill: &Skill| {
        skill
            .warnings
            .iter()
            .map(|warning| warning.code)
            .find(|code| *code == Code::CutInstructions)
    };
    let entry = |skill: &Skill| PromptEntry {
        id: Handle::of(&skill.path),
        name: skill.name.clone(),
        tokens: skill.tokens(),
        mark: code(skill)
            .or(cut(skill))
            .map(|code| sentences::tag(code, survey.env.language)),
    };
    let mut entries: Vec<_> = view
        .skills
        .iter()
        .filter(|skill| skill.entry.is_some() || code(skill) == Some(Code::LeftOut))
        .map(entry)
        .collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.tokens));
    let callable = view
        .skills
        .iter()
        .filter(|skill| skill.status.is_loaded() && view.suggests_commands.is_some());
    Ok(Prompt {
        listing: secrets::mask(&survey.listing(agent)).into_owned(),
        entries,
        notes: agent
            .rules()
            .listing_notes
            .iter()
            .map(|note| survey.env.language.local(note).to_owned())
            .collect(),
        suggests_commands: view.suggests_commands,
        callable: callable.map(|skill| skill.name.clone()).collect(),
    })
}
