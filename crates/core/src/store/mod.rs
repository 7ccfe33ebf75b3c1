//! Skillscope's own files: its configuration, and its records.

pub mod config;
pub mod library_settings;
pub mod records;
mod stored;

pub use stored::Stored;

/// Where the Library's own skills are, inside our data folder.
pub const LIBRARY_FOLDER: &str = "library";
