//! The Library at work: the tools that it serves, the scripts that it runs once approved, and drafts.
//!
//! Which skills it has is decided in `agents/library.rs`, as for any agent.

pub mod approval;
pub mod drafts;
mod follow;
pub mod run;
mod search;
mod served;
mod tools;
pub mod values;
mod variables;

pub use approval::Approval;
pub use tools::{Library, Tool};
pub use variables::Variable;
