//! How a home differs from the place that it shares with other machines. `changes` turns that into plans.
//!
//! A set-up is a map of entries: skills, sets, notes and plugins. Each has three states: `here` on this machine, `there`
//! in the place, and the `base` that both started from. `merge` decides each small key of an entry alone, and gives the
//! state that both sides should have. Taking brings this machine to it, and giving the place.

mod arriving;
mod bases;
mod checkout;
mod comparison;
mod copies;
mod fetching;
mod here;
mod identity;
mod items;
mod locations;
mod merge;
mod outgoing;
mod place;
mod reading;
mod sides;
mod skill;
mod stand_ins;
mod state;
mod status;
mod there;
mod waiting;
mod withholding;

pub use bases::{Bases, Entry, Local, NewBases};

pub use comparison::{Comparison, Decision, Wishes};
pub use copies::{LocalCopy, Way, holds_a_skill};
pub use fetching::{Fetched, FetchedSkill};
pub use here::{Reported, switch_of};
pub use items::Item;
pub use locations::Locations;
pub use merge::members as merge_members;
pub use outgoing::Outgoing;
pub use place::{OpenPlace, Place};
pub use reading::{Reading, hash_of};
pub use skill::{Obstacle, Skill};
pub use state::{FileKey, Files, Key, SetState, SkillState, Switch, Value, digest, own_path};
pub use status::{DifferenceKind, Remark, SyncDifference, SyncStatus};
pub use there::{SPARES, There};
