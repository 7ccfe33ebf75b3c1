//! What an agent makes of the disk, as data.

mod verdict;
pub mod words;

pub use verdict::{Budget, PromptEntry, Root, RootKind, Scope, Skill, Status, View};

/// One of the agents that Skillscope knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash, ts_rs::TS)]
#[ts(type = "string")]
pub struct AgentId(&'static str);

impl AgentId {
    /// For an agent's own module, which the registry must list.
    pub const fn new(id: &'static str) -> Self {
        Self(id)
    }

    /// The word for it on the command line and in JSON.
    pub fn id(self) -> &'static str {
        self.0
    }
}

impl std::fmt::Debug for AgentId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.0)
    }
}

impl serde::Serialize for AgentId {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.0)
    }
}
