//! Bringing skills in and keeping them current. This is the only part that uses the network, and only on request.
//!
//! A source is first fetched into a staging folder, where it can be read. Nothing in it is ever run.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, missing_docs)]

mod archive;
mod git;
mod http;
mod market;
pub(crate) mod merge;
pub(crate) mod origins;
mod progress;
pub(crate) mod record;
mod source;
mod staged;
pub(crate) mod tree;
mod upstream;
mod well_known;

pub(crate) use archive::zip;
pub use market::{Listing, search};
pub use progress::Progress;
pub use staged::{Offer, Staged};
pub use upstream::{FileUpdate, UpdateState, Upstream, upstreams};
