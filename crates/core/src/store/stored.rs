//! Paths in our records.

use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;

/// A path that survives JSON even when it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Stored {
    Text(String),
    Raw(OsString),
}

impl<P: AsRef<Path>> From<&P> for Stored {
    fn from(path: &P) -> Self {
        let path = path.as_ref();
        path.to_str()
            .map_or_else(|| Stored::Raw(path.into()), |text| Stored::Text(text.to_owned()))
    }
}

impl std::ops::Deref for Stored {
    type Target = Path;

    fn deref(&self) -> &Path {
        match self {
            Stored::Text(text) => Path::new(text),
            Stored::Raw(raw) => Path::new(raw),
        }
    }
}
