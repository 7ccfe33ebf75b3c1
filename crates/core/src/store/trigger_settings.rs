//! `[triggers]` in our own configuration: whom to ask which skill a request calls for. Nothing in a project can change it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Whom {
    #[default]
    Nobody,
    Model,
    Agent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TriggerSettings {
    pub ask: Whom,
    /// The base address of an OpenAI-compatible API.
    pub endpoint: String,
    pub model: String,
    /// How often each request is tried.
    pub runs: u32,
    /// Seconds that one run may take.
    pub time_limit: u32,
}

impl Default for TriggerSettings {
    fn default() -> Self {
        Self {
            ask: Whom::Nobody,
            endpoint: String::new(),
            model: String::new(),
            runs: 3,
            time_limit: 120,
        }
    }
}
