//! From a survey to the data that the window shows, one file for each page or pane.

pub mod activity;
pub mod choices;
pub mod collisions;
pub mod copies;
pub mod detail;
pub mod diagnostics;
pub mod editor;
pub mod findings;
pub mod inside;
pub mod library;
mod markup;
pub mod overview;
pub mod prompt;
pub mod rows;
pub mod triggers;
pub mod usage;
pub mod versions;
