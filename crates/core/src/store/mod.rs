//! Skillscope's own files: its configuration, and its records.

mod anchors;
pub mod config;
pub mod dismissed;
pub mod library_settings;
mod migrate;
pub mod notices;
mod own_files;
pub mod projects;
pub mod records;
pub mod sets;
mod stored;
pub mod trigger_settings;

pub use anchors::{Anchors, Rebase};
pub use own_files::OwnFiles;
pub use records::Record;
pub use stored::Stored;

pub const JOURNAL_FOLDER: &str = "journal";

/// Where the Library's own skills are, inside our data folder.
pub const LIBRARY_FOLDER: &str = "library";
