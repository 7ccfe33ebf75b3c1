//! `[library]` in our own configuration. Nothing in a project can change it.

use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolName {
    ListSkills,
    ReadSkill,
    ReadSkillFile,
    RunSkillScript,
    ProposeSkill,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LibrarySettings {
    pub builtin: bool,
    pub host_dirs: Vec<String>,
    pub workspace_dirs: Vec<String>,
    pub prompt_listing: bool,
    /// What a skill's `environments` are held against.
    pub environment: String,
    pub tools: Vec<ToolName>,
    pub drafts: bool,
    /// A command prefix for scripts, quoted as in a shell. A list of words is read too.
    #[serde(deserialize_with = "command_line")]
    #[ts(type = "string")]
    pub runner: String,
    /// Seconds that a script may run.
    pub time_limit: u32,
    /// The files of the skills that are switched off.
    pub disabled: Vec<String>,
}

impl Default for LibrarySettings {
    fn default() -> Self {
        use ToolName::*;
        Self {
            builtin: true,
            host_dirs: Vec::new(),
            workspace_dirs: Vec::new(),
            prompt_listing: true,
            environment: String::new(),
            tools: vec![ListSkills, ReadSkill, ReadSkillFile, RunSkillScript, ProposeSkill],
            drafts: false,
            runner: String::new(),
            time_limit: 60,
            disabled: Vec::new(),
        }
    }
}

impl LibrarySettings {
    pub fn offers(&self, tool: ToolName) -> bool {
        self.tools.contains(&tool) && (self.drafts || tool != ToolName::ProposeSkill)
    }

    /// The key that keeps the listing out of the server's instructions, if one does.
    pub fn against_listing(&self) -> Option<&'static str> {
        (!self.prompt_listing)
            .then_some("prompt_listing")
            .or((!self.offers(ToolName::ReadSkill)).then_some("tools"))
    }
}

fn command_line<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "runner should be a command, as text or as a list of words")]
    enum Written {
        Line(String),
        Words(Vec<String>),
    }
    match Written::deserialize(input)? {
        Written::Line(line) => Ok(line),
        Written::Words(words) => shlex::try_join(words.iter().map(String::as_str)).map_err(serde::de::Error::custom),
    }
}
