//! Finds agent skills, judges them as each agent does, and changes them safely.
//!
//! A [`Survey`] looks at the disk from a [`Place`] and holds one [`View`] for each agent. It turns
//! an [`Intent`] into a [`Plan`], which can be previewed, applied and undone.
#![warn(missing_docs, unused_crate_dependencies)]

// The layers, lowest first. A module uses only those in the groups above its own; `tests/layers.rs` holds it to that.
mod base;

mod frontmatter;
mod os;

mod disk;

mod store;

mod edit;
mod model;

mod agents;

mod survey;

mod checks;
mod library;
mod sources;
mod triggers;
mod usage;

mod intents;

mod advice;

pub mod screen;

mod api;

#[cfg(test)]
mod tests;

pub use advice::projects::{AgentCost, SetSummary};
pub use advice::{Advice, AdviceKind, Checkup};
pub use base::diff::{DiffLine, DiffRow};
pub use base::error::{Error, Result};
pub use base::reason::{Code, Reason};
pub use base::secrets::mask as mask_secrets;
pub use checks::safety::{Concern, Point};
pub use checks::{Finding, Report, Severity};
pub use edit::trash::TrashItem;
pub use edit::{Change, FileChange, FileChangeKind, LeftOut, Plan, give_up_recovery, history, recover, redo, undo};
pub use intents::drift::{Drift, SetupStatus};
pub use intents::why::{Action, Message, Namesake, Verdict};
pub use intents::{Effect, Intent, Outcome, Pick, Preview, SetChange, Settlement};
pub use library::{Approval, Library, Tool, Variable};
pub use model::{AgentId, Root, RootKind, Scope, Skill, Status, View};
pub use os::log::start as start_log;
pub use os::place::Place;
pub use os::surroundings;
pub use sources::pinned::{Restoration, Setup};
pub use sources::{FileUpdate, Listing, Offer, Progress, Staged, UpdateState, Upstream, search};
pub use store::config::{Config, Theme};
pub use store::notices::{dismiss_notices, notices};
pub use survey::likeness::{Difference, FileDifference};
pub use survey::{Handle, Survey};
pub use triggers::examples::Example;
pub use triggers::{Asker, ExampleOutcome, ExampleResult, Tally, Trial};
pub use usage::tally::{LogSpan, SkillUsage, UsageReport};
