//! Skillscope's own files: its configuration, and its records.

mod base_dirs;
pub mod config;
pub mod contents;
pub mod copies;
pub mod dismissed;
pub mod library_settings;
pub mod listing;
pub mod migrate;
pub mod notices;
mod own_files;
pub mod project_sets;
pub mod projects;
pub mod records;
pub mod sets;
pub mod shelf;
mod stored_path;
pub mod trigger_settings;
pub mod variable_owners;

pub use base_dirs::{BaseDirs, Relocation};
pub use own_files::OwnFiles;
pub use records::Record;
pub use stored_path::StoredPath;

pub const JOURNAL_FOLDER: &str = "journal";

/// Where the Library's own skills are, inside our data folder.
pub const LIBRARY_FOLDER: &str = "library";
