//! Finds agent skills, judges them as each agent does, and changes them safely.
//!
//! A `Survey` holds each agent's view of the disk. `changes` turns an `Intent` into a `Plan`, which can be previewed,
//! applied and undone.
#![warn(unused_crate_dependencies)]

// The layers, lowest first. A module uses only those in the groups above its own; `tests/layers.rs` holds it to that.
pub mod base;

pub mod frontmatter;
pub mod os;

pub mod disk;

pub mod store;

pub mod edit;
pub mod model;

pub mod agents;

pub mod survey;

pub mod review;

pub mod checks;
pub mod library;
pub mod sources;
pub mod triggers;
pub mod usage;

pub mod projects;

pub mod copies;

pub mod sets;

pub mod sync;

pub mod versions;

pub mod changes;

pub mod advice;

pub mod app;

#[cfg(test)]
mod tests;
