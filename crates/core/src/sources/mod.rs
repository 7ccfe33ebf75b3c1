//! Bringing skills in and keeping them current. It uses the network only on request.
//!
//! A source is first fetched into a staging folder, where it can be read. Nothing in it is ever run.

pub mod address;
mod archive;
pub mod catalog;
pub mod checkout;
mod download;
pub mod fetcher;
mod file_update;
pub mod found;
mod git;
mod handed_over;
pub mod installed;
pub mod locks;
mod market;
pub mod merge;
mod merge_fields;
pub mod origins;
pub mod pinned;
mod progress;
pub mod record;
pub mod source;
mod staged;
pub mod trace;
pub mod tree;
mod upstream;
mod well_known;
mod whereabouts;

pub use archive::zip;
pub use file_update::{FileUpdate, Side};
pub use market::{Listing, search};
pub use progress::Progress;
pub use staged::{Offer, Staged};
pub use upstream::{UpdateState, Upstream, adoptable, adopted, refresh, upstream_from, upstreams};
