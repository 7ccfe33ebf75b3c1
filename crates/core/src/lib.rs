//! Finds agent skills, judges them as each agent does, and changes them safely.
//!
//! A [`Survey`] looks at the disk from a [`Place`] and holds one [`View`] for each agent. It turns
//! an [`Intent`] into a [`Plan`], which can be previewed, applied and undone.

mod agents;
mod change;
mod checks;
mod config;
mod contents;
mod diff;
mod disk;
mod error;
mod frontmatter;
mod install;
mod language;
mod library;
mod mutex;
mod origins;
mod paths;
mod place;
mod process;
mod reason;
pub mod screen;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod usage;
mod verdict;
mod watch;
mod why;
mod words;

rust_i18n::i18n!("locales");

pub use agents::AgentId;
pub use change::trash::TrashItem;
pub use change::{
    Change, Effect, FileChange, FileChangeKind, Intent, Outcome, Pick, Plan, Preview, Settlement, history, recover,
    redo, undo,
};
pub use checks::safety::{Concern, Point};
pub use checks::secrets::mask as mask_secrets;
pub use checks::{Finding, Report, Severity};
pub use config::{Config, Theme};
pub use diff::{DiffLine, DiffRow};
pub use error::{Error, Result};
pub use install::{FileUpdate, Listing, Offer, Progress, Staged, UpdateState, Upstream, search};
pub use library::{Approval, Library, Tool, Variable};
pub use place::Place;
pub use reason::{Code, Reason};
pub use survey::{Handle, Survey};
pub use verdict::{Root, RootKind, Scope, Skill, Status, View};
pub use why::{Action, Message, Namesake, Verdict};
