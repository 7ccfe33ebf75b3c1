//! Plans made of steps, and the only code that changes users' files. It knows no agent.

mod blob;
mod drafting;
pub mod file_changes;
mod journal;
mod linking;
mod plan;
mod planner;
mod recovery;
mod rehearsal;
mod run;
mod settings_merge;
pub mod step;
mod streaming;
mod transaction;
pub mod trash;
pub mod undo_redo;
pub mod unsaved;

pub use blob::Blob;
pub use file_changes::{FileChange, FileChangeKind};
pub use journal::{Change, Journal, history};
pub use plan::{Note, NoteSeverity, Plan};
pub use planner::Planner;
pub use recovery::{give_up_recovery, recover};
pub use settings_merge::{is_settings_file, take_back};
pub use step::Moves;
pub use transaction::exclusively;
