//! What agents have in common: the walk, the steps of a scan, globs, settings files and logs. It knows none of them.

mod agent;
pub mod edits;
pub mod family;
pub mod glob;
pub mod headless;
pub mod hooks;
mod ignores;
pub mod logs;
pub mod plugins;
pub mod program;
pub mod scan;
pub mod settings;
pub mod table;
pub mod walk;

pub use agent::{Agent, AgentInfo, Basis, Refusal, Renaming, Switch, Switching};
