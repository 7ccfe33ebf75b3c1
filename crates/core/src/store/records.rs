//! Our own JSON files. Each has a version, and one from a newer release is refused untouched.

use crate::base::error::{Error, Result};
use crate::disk::Disk;
use crate::os::write;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

const VERSION: i64 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: i64,
    #[serde(flatten)]
    record: T,
}

pub fn encode(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(&Versioned {
        version: VERSION,
        record,
    })
    .unwrap_or_default()
}

/// Saves a file that another Skillscope may be saving too.
pub fn save_in_turn(place: &crate::os::place::Place, path: &Path, bytes: &[u8]) -> Result<()> {
    let _lock = write::lock_data_folder(&place.data_folder())?;
    write::save(path, bytes)
}

/// `None` if there is no such file.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(error)
            if matches!(
                error.kind(),
                std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        bytes => bytes.map_err(Error::reading(path))?,
    };
    let damaged = |error: serde_json::Error| Error::reading(path)(error.into());
    let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
    match value["version"].as_i64() {
        Some(version) if version > VERSION => Err(Error::Newer {
            path: path.to_owned(),
            version,
        }),
        _ => serde_json::from_value(value).map(Some).map_err(damaged),
    }
}

/// The `*.json` files in one of our folders, in the order of their names.
pub fn records(folder: &Path) -> Vec<PathBuf> {
    let disk = Disk::default();
    let entries = disk.list(&disk.real(folder)).unwrap_or_default();
    entries
        .iter()
        .map(|entry| folder.join(&entry.name))
        .filter(|path| path.extension().is_some_and(|end| end == "json"))
        .collect()
}

/// A staging folder, which goes when it is dropped.
pub fn scratch(place: &crate::os::place::Place) -> Result<tempfile::TempDir> {
    let temporary = place.var("TMPDIR").map_or_else(std::env::temp_dir, PathBuf::from);
    tempfile::TempDir::with_prefix_in("skillscope-staging-", &temporary).map_err(Error::writing(&temporary))
}

/// The file in one of our folders for the record about `path`.
pub fn record_of(folder: &Path, path: &Path) -> PathBuf {
    folder
        .join(&crate::base::stamp::stamp(path.as_os_str().as_encoded_bytes())[..32])
        .with_extension("json")
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as u64)
}
