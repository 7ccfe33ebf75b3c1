//! Fits a step on a settings file to what others have changed in that file since, key by key.
//!
//! So two switches made at once both succeed, and one can be undone after the agent has saved another setting.

use super::blob::Blobs;
use super::step::{Content, Contents, Step};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::{json_text, text, toml_text};
use crate::frontmatter;
use crate::os::environment::Environment;
use crate::os::files;
use crate::store::OwnFiles;
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
enum Format {
    Json,
    Toml,
    Yaml,
    /// Git's list of what it is not to commit.
    Lines,
}

/// Steps that cannot be merged stay as they are, and fail their check. New contents go into `blobs`.
pub fn fit(env: &Environment, mut steps: Vec<Step>, contents: Contents, blobs: &mut Blobs) -> Result<Vec<Step>> {
    let ours = OwnFiles::of(env);
    // What each file holds once the steps so far have run.
    let mut planned: HashMap<PathBuf, Option<Vec<u8>>> = HashMap::new();
    for step in &mut steps {
        let Step::Put {
            path, before, after, ..
        } = step
        else {
            continue;
        };
        let is_file = |side: &Option<Content>| side.as_ref().is_none_or(|content| content.hash().is_some());
        let Some(format) = format_of(path, &ours).filter(|_| is_file(before) && is_file(after)) else {
            continue;
        };
        let current = match planned.remove(&**path) {
            Some(Some(bytes)) => bytes,
            Some(None) => {
                planned.insert(
                    path.to_path_buf(),
                    after.as_ref().and_then(Content::hash).map(contents).transpose()?,
                );
                continue;
            }
            None if files::is_file(path) => files::read(path).map_err(Error::reading(path))?,
            None => continue,
        };
        let read = |side: &Option<Content>| side.as_ref().and_then(Content::hash).map_or(Ok(Vec::new()), contents);
        let old = read(before)?;
        let new = read(after)?;
        if before.is_some() && old == current {
            planned.insert(path.to_path_buf(), after.is_some().then_some(new));
        } else if let Some(merged) = format.merge(&old, &new, &current) {
            planned.insert(path.to_path_buf(), Some(merged.clone()));
            *before = Some(kept(current, blobs));
            *after = Some(kept(merged, blobs));
        }
    }
    Ok(steps)
}

/// A JSON file as it is `now`, without the difference between `without` and `with`. Keys changed since stay as they are.
pub fn take_back(without: &Value, with: &Value, now: &str) -> Option<String> {
    let merged = merge_values(
        Some(with),
        Some(without),
        Some(&json_text::parse(now)?),
        Clash::KeepCurrent,
    )
    .ok()?;
    json_text::rewrite(now, &merged.unwrap_or_else(|| Map::new().into()))
}

fn kept(bytes: Vec<u8>, blobs: &mut Blobs) -> Content {
    let hash = hash(&bytes);
    blobs.insert(hash.clone(), bytes.into());
    Content::File { hash, mode: None }
}

/// A skill's own files and our records are not settings, whatever their format.
fn format_of(path: &Path, ours: &OwnFiles) -> Option<Format> {
    if path.ends_with("info/exclude") {
        return Some(Format::Lines);
    }
    let format = match path.extension()?.to_str()? {
        "json" | "jsonc" => Format::Json,
        "toml" => Format::Toml,
        "yaml" => Format::Yaml,
        _ => return None,
    };
    let mut folders = path.ancestors().skip(1).take_while(|folder| !is_hidden(folder));
    let is_in_skill = folders.any(|folder| files::is_present(&folder.join("SKILL.md")));
    (!ours.hold(path) && !is_in_skill).then_some(format)
}

fn is_hidden(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

impl Format {
    /// `current`, changed as `old` was to become `new`.
    fn merge(self, old: &[u8], new: &[u8], current: &[u8]) -> Option<Vec<u8>> {
        let value = self.parse(current)?;
        let old = self.parse(old)?;
        let new = self.parse(new)?;
        let merged = merge_values(Some(&old), Some(&new), Some(&value), Clash::Fail)
            .ok()?
            .unwrap_or_else(|| Map::new().into());
        let written = str::from_utf8(current).ok()?;
        let text = match self {
            Format::Json => json_text::rewrite(written, &merged)?,
            Format::Toml => {
                let mut document: toml_edit::DocumentMut = written.parse().ok()?;
                toml_text::carry_over(document.as_table_mut(), &value, &merged)?;
                text::with_line_endings_of(written, &document.to_string())
            }
            Format::Yaml => frontmatter::edit::carry_over(written, &value, &merged).ok()?,
            Format::Lines => {
                let lines = merged.as_array()?.iter().filter_map(Value::as_str);
                text::with_line_endings_of(written, &String::from_iter(lines.flat_map(|line| [line, "\n"])))
            }
        };
        Some(text.into_bytes())
    }

    fn parse(self, bytes: &[u8]) -> Option<Value> {
        let written = str::from_utf8(bytes).ok()?;
        match self {
            Format::Json => json_text::parse(written),
            Format::Toml => toml_edit::de::from_str(written).ok(),
            Format::Yaml => frontmatter::settings(written).ok(),
            Format::Lines => Some(written.lines().collect()),
        }
    }
}

/// Both sides gave one key different values.
struct Conflict;

/// What a conflict leads to.
#[derive(Clone, Copy, PartialEq)]
enum Clash {
    Fail,
    KeepCurrent,
}

/// `None` stands for a key that is absent.
fn merge_values(old: Option<&Value>, new: Option<&Value>, current: Option<&Value>, clash: Clash) -> Merged {
    if old == new || current == new {
        return Ok(current.cloned());
    }
    if current == old {
        return Ok(new.cloned());
    }
    let sides = [old, new, current];
    let merged = if sides.iter().flatten().all(|side| side.is_object()) {
        let none = Map::new();
        let [old, new, current] = sides.map(|side| side.and_then(Value::as_object).unwrap_or(&none));
        Value::Object(merge_objects(old, new, current, clash)?)
    } else if sides.iter().flatten().all(|side| side.is_array()) {
        let [old, new, current] = sides.map(|side| side.and_then(Value::as_array).map_or(&[][..], Vec::as_slice));
        Value::Array(merge_lists(old, new, current))
    } else if clash == Clash::KeepCurrent {
        return Ok(current.cloned());
    } else {
        return Err(Conflict);
    };
    let is_empty = merged.as_object().is_some_and(Map::is_empty) || merged.as_array().is_some_and(Vec::is_empty);
    Ok(if is_empty && (new.is_none() || current.is_none()) {
        None
    } else {
        Some(merged)
    })
}

type Merged<T = Option<Value>> = std::result::Result<T, Conflict>;

fn merge_objects(
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    current: &Map<String, Value>,
    clash: Clash,
) -> Merged<Map<String, Value>> {
    let mut merged = Map::new();
    for key in current.keys().chain(new.keys()) {
        if !merged.contains_key(key)
            && let Some(value) = merge_values(old.get(key), new.get(key), current.get(key), clash)?
        {
            merged.insert(key.clone(), value);
        }
    }
    Ok(merged)
}

/// Agents' lists are sets of entries, in which a new one goes last.
fn merge_lists(old: &[Value], new: &[Value], current: &[Value]) -> Vec<Value> {
    let [in_old, in_new, in_current] = [old, new, current].map(|list| list.iter().collect::<HashSet<_>>());
    let stays = current
        .iter()
        .filter(|entry| in_new.contains(entry) || !in_old.contains(entry));
    let comes = new
        .iter()
        .filter(|entry| !in_old.contains(entry) && !in_current.contains(entry));
    stays.chain(comes).cloned().collect()
}

/// Whether a step on this real path may change what an agent does with any skill.
pub fn is_settings_file(path: &Path, ours: &OwnFiles) -> bool {
    format_of(path, ours).is_some_and(|format| !matches!(format, Format::Lines))
}
