//! What one agent tells the model of its skills, and what that costs.

use crate::base::error::Result;
use crate::base::reason::Code;
use crate::base::sentences;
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

impl Survey {
    pub(super) fn prompt(&self, agent: AgentId) -> Result<Prompt> {
        let view = self.view(agent)?;
        let code = |skill: &Skill| skill.reason.as_ref().map(|reason| reason.code);
        let entry = |skill: &Skill| PromptEntry {
            id: Handle::of(&skill.path),
            name: skill.name.clone(),
            tokens: skill.tokens(),
            mark: code(skill).map(|code| sentences::tag(code, self.place.language)),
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
            listing: crate::base::secrets::mask(&self.listing(agent)).into_owned(),
            entries,
            notes: agent
                .about()
                .listing_notes
                .iter()
                .map(|note| self.place.language.local(note).to_owned())
                .collect(),
            suggests_commands: view.suggests_commands,
            callable: callable.map(|skill| skill.name.clone()).collect(),
        })
    }
}
