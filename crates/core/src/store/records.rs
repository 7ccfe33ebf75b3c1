//! Our own JSON files. One from a newer release is refused untouched, and a damaged one is set aside.

use super::anchors::{Anchors, Rebase};
use super::notices;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::stamp::stamp;
use crate::disk::Disk;
use crate::os::place::Place;
use crate::os::{files, write};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

const VERSION: i64 = 2;

pub trait Record: Serialize + DeserializeOwned {
    /// Corrects each path that it holds, for a home that has moved since it was written.
    fn rebase(&mut self, rebase: &Rebase);
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    version: i64,
    anchors: Anchors,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Heading {
    version: i64,
    anchors: Option<Anchors>,
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(value).expect("our records have text for keys")
}

pub fn encode(place: &Place, record: &impl Record) -> Vec<u8> {
    to_json(&Envelope {
        version: VERSION,
        anchors: Anchors::of(place),
        record,
    })
}

/// `path` is for errors. A damaged record is an error of the kind `InvalidData`.
pub fn decode<T: Record>(place: &Place, path: &Path, json: &[u8]) -> Result<T> {
    let damaged = |error| Error::reading(path)(io::Error::new(io::ErrorKind::InvalidData, error));
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let value: serde_json::Value = serde_json::from_slice(json).map_err(damaged)?;
    if let Some(version) = value["version"].as_i64().filter(|version| *version > VERSION) {
        return Err(Error::Newer {
            path: path.to_owned(),
            version,
        });
    }
    let heading = Heading::deserialize(&value).map_err(damaged)?;
    let mut record = T::deserialize(value).map_err(damaged)?;
    let then = match heading.anchors {
        Some(anchors) if heading.version > 1 => anchors,
        _ => Anchors::of_version_1(place),
    };
    if let Some(rebase) = Rebase::between(then, Anchors::of(place)) {
        record.rebase(&rebase);
    }
    Ok(record)
}

/// `None` if there is no such file, or if it was damaged and is now set aside.
pub fn load<T: Record>(place: &Place, path: &Path) -> Result<Option<T>> {
    let loaded = files::read(path)
        .map_err(Error::reading(path))
        .and_then(|json| decode(place, path, &json));
    match loaded {
        Err(Error::Read { cause, .. }) if files::is_absence(&cause) => Ok(None),
        Err(Error::Read { cause, .. })
            if matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::IsADirectory) =>
        {
            let what = say!(
                "{path} was damaged, so Skillscope goes on without it.",
                path = place.show_from_home(path)
            );
            notices::set_aside(place, &[path], what)?;
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// As `disk` has it, which may be a planned state.
///
/// A plan that saves the record replaces the very bytes that were read here. So a write by another process in between
/// is noticed, and never reversed.
pub fn load_on<T: Record>(disk: &Disk, place: &Place, file: &Path) -> Result<Option<T>> {
    if !disk.exists(file) {
        return Ok(None);
    }
    match decode(place, file, &disk.read_once(file).map_err(Error::reading(file))?) {
        // What a plan wrote is whole, so this is the real file, which is set aside in the usual way.
        Err(Error::Read { .. }) => load(place, file),
        decoded => decoded.map(Some),
    }
}

/// Each record in one of our folders as `disk` has it, with the file that it is in.
pub fn all_on<T: Record>(disk: &Disk, place: &Place, folder: &Path) -> Result<Vec<(PathBuf, T)>> {
    let mut all = Vec::new();
    if disk.is_folder(folder) {
        for walked in disk.walk(&disk.real(folder), &[]) {
            let file = walked?.path;
            if file.extension().is_some_and(|ending| ending == "json") {
                all.extend(load_on(disk, place, &file)?.map(|record| (file, record)));
            }
        }
    }
    Ok(all)
}

/// For a caller that holds the lock on the data folder.
pub fn save(place: &Place, path: &Path, record: &impl Record) -> Result<()> {
    write::save(path, &encode(place, record))
}

/// Saves a file that another Skillscope may be saving too.
pub fn save_in_turn(place: &Place, path: &Path, record: &impl Record) -> Result<()> {
    let _turn = write::lock_data_folder(&place.data_folder())?;
    save(place, path, record)
}

/// What is in one of our folders, in the order of names. One that is not there yet is empty.
pub fn inside(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match files::entries(folder) {
        Err(error) if files::is_absence(&error) => Vec::new(),
        entries => entries.map_err(Error::reading(folder))?,
    };
    let mut paths: Vec<_> = entries.iter().map(|entry| folder.join(&entry.name)).collect();
    paths.sort();
    Ok(paths)
}

/// Each record in one of our folders with the file that it is in, or why it cannot be read, in the order of their names.
pub fn each<T: Record>(place: &Place, folder: &Path) -> Vec<Result<(PathBuf, T)>> {
    let files = match inside(folder) {
        Ok(files) => files
            .into_iter()
            .filter(|file| file.extension().is_some_and(|ending| ending == "json")),
        Err(error) => return vec![Err(error)],
    };
    files
        .filter_map(|file| Some(load(place, &file).transpose()?.map(|record| (file, record))))
        .collect()
}

pub fn all<T: Record>(place: &Place, folder: &Path) -> Result<Vec<(PathBuf, T)>> {
    each(place, folder).into_iter().collect()
}

/// A file for a new record about `path`. Records are found by what they say, since what they are about can move.
pub fn new_file(folder: &Path, path: &Path, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let mut name = stamp(path.as_os_str().as_encoded_bytes());
    loop {
        let file = folder.join(&name[..32]).with_extension("json");
        if !is_taken(&file) {
            return file;
        }
        name = stamp(name.as_bytes());
    }
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as u64)
}
