//! The manifest, and a project's side of it: the skills that are here, and the fetch of those that lack.

mod files;
mod inventory;
mod manifest;
mod origin;
mod restoration;
mod roots;
mod setup;
mod synced;

pub use files::{FileKey, Files};
pub use inventory::{Inventory, Kept, environment_for};
pub use manifest::{MANIFEST, Manifest, Pin, PinnedSet, Revision, STORE};
pub use origin::{Origin, ProjectPins, is_brought_by_git};
pub use restoration::{Arrival, Restoration, SkillConflicts};
pub use roots::UsualRoots;
pub use setup::{Setup, Standing};
pub use synced::{Synced, SyncedSet, SyncedSkill};
