//! What should be, how that differs from what is, and the steps between.
//!
//! ```text
//! wanted(project) = its sets + the sets that are always on + its own skills + what the user keeps on there
//! shelved         = the sets that load only in their projects - the sets that are always on
//! ```
//!
//! `shelf::reconcile` and `reconcile` are functions of the stored wishes and the disk. A second run changes nothing.

mod catalog;
mod entries;
mod excludes;
mod links;
mod membership;
mod movable;
mod projects;
mod reconcile;
mod report;
pub mod shelf;
mod switches;
mod ties;
mod unmet;
mod work;

pub use catalog::Catalog;
pub use membership::Membership;
pub use projects::{Project, Projects, chosen};
pub use reconcile::reconcile;
pub use report::Report;
pub use unmet::{Gap, Unmet, UnmetStep};
pub use work::Context;
