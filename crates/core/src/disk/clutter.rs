//! The names inside a skill that are not the author's work.

use std::ffi::OsStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clutter {
    /// What a file manager leaves behind. It never counts.
    Litter,
    /// Made again from the files beside it.
    Cache,
    Git,
    Dependencies,
}

const NAMES: [(&str, Clutter); 12] = [
    (".DS_Store", Clutter::Litter),
    ("Thumbs.db", Clutter::Litter),
    ("desktop.ini", Clutter::Litter),
    ("__MACOSX", Clutter::Litter),
    ("__pycache__", Clutter::Cache),
    (".pytest_cache", Clutter::Cache),
    (".mypy_cache", Clutter::Cache),
    (".ruff_cache", Clutter::Cache),
    (".ipynb_checkpoints", Clutter::Cache),
    (".git", Clutter::Git),
    ("node_modules", Clutter::Dependencies),
    (".venv", Clutter::Dependencies),
];

impl Clutter {
    pub fn of(name: &OsStr) -> Option<Clutter> {
        // A Mac keeps a file's attributes in `._name` on a disk that has no place for them.
        if name.as_encoded_bytes().starts_with(b"._") {
            return Some(Clutter::Litter);
        }
        NAMES
            .iter()
            .find(|(known, _)| name.eq_ignore_ascii_case(known))
            .map(|(_, clutter)| *clutter)
    }

    pub fn is_litter(name: &OsStr) -> bool {
        Clutter::of(name) == Some(Clutter::Litter)
    }
}
