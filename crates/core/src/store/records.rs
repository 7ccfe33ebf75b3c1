//! Our own JSON files. One from a newer release is refused untouched, and a damaged one is set aside.

use super::base_dirs::{BaseDirs, Relocation};
use super::listing::Listing;
use super::notices;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::{files, write};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub trait Record: Serialize + DeserializeOwned {
    const VERSION: i64 = 2;
    /// Whether it holds paths of this machine, and so must say where the home was.
    const HAS_PATHS: bool = true;

    /// The files whose texts the store of versions must have before this record is written.
    fn originals(&self) -> Vec<&Listing> {
        Vec::new()
    }

    /// Corrects each path that it holds, for a home that has moved since it was written.
    fn relocate(&mut self, relocation: &Relocation);
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    version: i64,
    #[serde(rename = "anchors", skip_serializing_if = "Option::is_none")]
    base_dirs: Option<BaseDirs>,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Heading {
    version: i64,
    /// A later version may spell them otherwise.
    anchors: Option<serde_json::Value>,
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(value).expect("our records have text for keys")
}

pub fn encode<T: Record>(env: &Environment, record: &T) -> Vec<u8> {
    to_json(&Envelope {
        version: T::VERSION,
        base_dirs: T::HAS_PATHS.then(|| BaseDirs::of(env)),
        record,
    })
}

/// `path` is for errors. A damaged record is an error of the kind `InvalidData`.
pub fn decode<T: Record>(env: &Environment, path: &Path, json: &[u8]) -> Result<T> {
    decode_on(&Disk::default(), env, path, json)
}

fn decode_on<T: Record>(disk: &Disk, env: &Environment, path: &Path, json: &[u8]) -> Result<T> {
    let damaged = |error| Error::reading(path)(io::Error::new(io::ErrorKind::InvalidData, error));
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let Heading { version, anchors } = serde_json::from_slice(json).map_err(damaged)?;
    if version > T::VERSION {
        let path = path.to_owned();
        return Err(Error::Newer { path, version });
    }
    let mut record: T = serde_json::from_slice(json).map_err(damaged)?;
    let then = match anchors {
        _ if !T::HAS_PATHS => return Ok(record),
        Some(anchors) => BaseDirs::deserialize(anchors).map_err(damaged)?,
        None => BaseDirs::of_version_1(env),
    };
    if let Some(relocation) = Relocation::between(then, BaseDirs::on(disk, env)) {
        record.relocate(&relocation);
    }
    Ok(record)
}

/// `None` if there is no such file, or if it was damaged and is now set aside.
pub fn load<T: Record>(env: &Environment, path: &Path) -> Result<Option<T>> {
    let loaded = files::read(path)
        .map_err(Error::reading(path))
        .and_then(|json| decode(env, path, &json));
    match loaded {
        Err(Error::Read { cause, .. }) if files::is_absence(&cause) => Ok(None),
        Err(Error::Read { cause, .. })
            if matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::IsADirectory) =>
        {
            let what = msg!(
                "{path} was damaged, so Skillscope goes on without it.",
                path = env.show_from_home(path)
            );
            notices::set_aside(env, &[path], what)?;
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// As `disk` has it, which may be a planned state.
///
/// A plan that saves the record replaces the very bytes that were read here. So a write by another process in between
/// is noticed, and never reversed.
pub fn load_on<T: Record>(disk: &Disk, env: &Environment, file: &Path) -> Result<Option<T>> {
    if !disk.exists(file) {
        return Ok(None);
    }
    match decode_on(disk, env, file, &disk.read_once(file).map_err(Error::reading(file))?) {
        // What a plan wrote is whole, so this is the real file, which is set aside in the usual way.
        Err(Error::Read { .. }) => load(env, file),
        decoded => decoded.map(Some),
    }
}

/// Each record in one of our folders as `disk` has it, with the file that it is in.
pub fn all_on<T: Record>(disk: &Disk, env: &Environment, folder: &Path) -> Result<Vec<(PathBuf, T)>> {
    let mut all = Vec::new();
    if disk.is_folder(folder) {
        for walked in disk.walk(&disk.real(folder), &[]) {
            let file = walked?.path;
            if file.extension().is_some_and(|ending| ending == "json") {
                all.extend(load_on(disk, env, &file)?.map(|record| (file, record)));
            }
        }
    }
    Ok(all)
}

/// For a caller that holds the lock on the data folder.
pub fn save(env: &Environment, path: &Path, record: &impl Record) -> Result<()> {
    write::save(path, &encode(env, record))
}

/// Saves a file that another Skillscope may be saving too.
pub fn save_under_lock(env: &Environment, path: &Path, record: &impl Record) -> Result<()> {
    let _lock = write::lock_data_folder(&env.data_folder())?;
    save(env, path, record)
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
pub fn each<T: Record>(env: &Environment, folder: &Path) -> Vec<Result<(PathBuf, T)>> {
    let files = match inside(folder) {
        Ok(files) => files
            .into_iter()
            .filter(|file| file.extension().is_some_and(|ending| ending == "json")),
        Err(error) => return vec![Err(error)],
    };
    files
        .filter_map(|file| Some(load(env, &file).transpose()?.map(|record| (file, record))))
        .collect()
}

pub fn all<T: Record>(env: &Environment, folder: &Path) -> Result<Vec<(PathBuf, T)>> {
    each(env, folder).into_iter().collect()
}

/// A file for a new record about `path`. Records are found by what they say, since what they are about can move.
pub fn new_file(folder: &Path, path: &Path, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let mut name = hash(path.as_os_str().as_encoded_bytes());
    loop {
        let file = folder.join(&name[..32]).with_extension("json");
        if !is_taken(&file) {
            return file;
        }
        name = hash(name.as_bytes());
    }
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as u64)
}
