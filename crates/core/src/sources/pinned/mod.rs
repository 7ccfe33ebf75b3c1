//! A set-up that can be made again elsewhere: its manifest, the skills that are here, and the fetch of those that lack.

mod inventory;
mod manifest;
mod restoration;
mod setup;
mod synced;

pub use inventory::{Inventory, Kept, environment_for};
pub use manifest::{MANIFEST, Manifest, Pin, PinnedSet, STORE};
pub use restoration::{Arrival, Restoration};
pub use setup::{Setup, Standing};
pub use synced::Synced;
