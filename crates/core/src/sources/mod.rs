//! Bringing skills in and keeping them current. This is the only part that uses the network, and only on request.
//!
//! A source is first fetched into a staging folder, where it can be read. Nothing in it is ever run.

pub(crate) mod address;
mod archive;
mod catalog;
mod download;
pub(crate) mod found;
mod git;
mod locks;
mod market;
pub(crate) mod merge;
pub(crate) mod origins;
pub(crate) mod pinned;
mod progress;
pub(crate) mod record;
mod snapshot;
pub(crate) mod source;
mod staged;
mod trace;
pub(crate) mod tree;
mod upstream;
mod well_known;

pub(crate) use archive::zip;
pub use market::{Listing, search};
pub use progress::Progress;
pub use staged::{Offer, Staged};
pub use upstream::{FileUpdate, UpdateState, Upstream, adoptable, refresh, upstream_from, upstreams};
