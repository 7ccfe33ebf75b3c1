//! Changes: an intent becomes a plan, a plan can be shown, and one module applies it.

mod intents;
mod journal;
mod outcome;
mod planner;
mod step;
pub(crate) mod store;
mod transaction;
pub(crate) mod trash;
pub(crate) mod unsaved;
mod write;

pub use intents::{Intent, Pick, Settlement};
pub(crate) use intents::{TEMPLATES, check_description, check_name, own_templates};
pub(crate) use journal::in_reach;
pub use journal::{Change, history};
pub use outcome::{Effect, FileChange, FileChangeKind, Outcome, Preview};
pub use planner::Plan;
pub(crate) use planner::Planner;
pub(crate) use step::{Stored, destination, stamp};
pub use transaction::{recover, redo, undo};
pub(crate) use write::{is_executable, is_staged, is_stale, lock_folder, mode};
