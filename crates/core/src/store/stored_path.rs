//! Paths in our records.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;

/// A path that survives JSON even when it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl<P: AsRef<Path>> From<&P> for StoredPath {
    fn from(path: &P) -> Self {
        let path = path.as_ref();
        path.to_str().map_or_else(
            || StoredPath::Raw(path.into()),
            |text| StoredPath::Text(text.to_owned()),
        )
    }
}

impl std::ops::Deref for StoredPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        match self {
            StoredPath::Text(text) => Path::new(text),
            StoredPath::Raw(raw) => Path::new(raw),
        }
    }
}
