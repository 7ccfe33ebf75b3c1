//! Frontmatter: where it is, what it says, and how to change one value of it.

pub mod dialect;
pub mod edit;
pub mod fence;
pub mod repair;
mod scalar;
pub mod standard;
mod yaml;

pub use scalar::quote;
pub use yaml::{Node, Parsed, Value, parse};

pub const SIZE_LIMIT: usize = 256 << 10;
pub const HIDE_KEY: &str = "disable-model-invocation";

/// Whether a value reads as yes to a person, and to Claude Code. Most agents take only `true`.
pub fn means_yes(node: &Node) -> bool {
    node.scalar().is_some_and(|text| {
        ["true", "yes", "on", "1"]
            .iter()
            .any(|yes| text.trim().eq_ignore_ascii_case(yes))
    })
}

/// The top-level keys that have a meaning: the standard's six, and then those of single agents.
pub const KEYS: [&str; 16] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "disable-model-invocation",
    "user-invocable",
    "argument-hint",
    "when_to_use",
    "version",
    "author",
    "platforms",
    "environments",
    "arguments",
    "context",
];
