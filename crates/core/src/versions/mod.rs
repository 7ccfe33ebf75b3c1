//! Every version of every skill, whoever changed it. It only reads users' files; `changes` restores them.
//!
//! Scans say where skills are (`found`), `capture` reads those that differ from their last stamp, `recording` tells
//! which skill is which, and `updates` turns the differences into events. `snapshot` does that for the whole machine,
//! and `ours` around one change of our own. What is new to the user is worked out from the events, in `news`.

pub mod bounds;
mod capture;
mod checkouts;
pub mod compare;
pub mod edits;
pub mod forgetting;
mod found;
pub mod history;
pub mod list;
pub mod lookup;
mod moves;
pub mod news;
pub mod ours;
mod recording;
mod rows;
mod snapshot;
mod updates;

pub use snapshot::{is_on, snapshot, snapshot_within, turn};
