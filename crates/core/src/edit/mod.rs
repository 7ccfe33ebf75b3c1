//! Plans made of steps, and the only code that changes users' files. It knows no agent.

pub mod file_changes;
pub mod journal;
mod planner;
pub mod step;
pub mod transaction;
pub mod trash;
pub mod unsaved;

pub use file_changes::{FileChange, FileChangeKind};
pub use journal::{Change, history, in_reach};
pub use planner::{Plan, Planner};
pub use step::destination;
pub use transaction::{recover, redo, undo};
