//! Reads agents' JSON settings, and edits them without disturbing their formatting.

use crate::agents::kit::Renaming;
use crate::base::language::Phrase;

use super::scan::Scan;
use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::reason::{Code, Reason};
use crate::base::text;
use crate::disk::Disk;
use crate::edit::Planner;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Strict,
    /// With comments and trailing commas.
    Commented,
}

const COMMENTED: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A settings file. One that is missing or unusable holds null.
#[derive(Clone, Default)]
pub struct Settings {
    pub path: PathBuf,
    pub value: Value,
    text: String,
}

impl Settings {
    pub fn empty(path: &Path) -> Settings {
        Settings {
            path: path.to_owned(),
            ..Settings::default()
        }
    }

    pub fn read(disk: &Disk, path: &Path, dialect: Dialect) -> std::result::Result<Settings, Reason> {
        let fault = |line: usize, message: Phrase| {
            Reason::at(Code::SettingsUnparsable, path)
                .line((line > 0).then_some(line as u32))
                .detail(message)
        };
        let text = match disk.read_text(path) {
            Ok(text) if !text::js_trim(&text).is_empty() => text,
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(fault(0, Phrase::of_io(&error))),
            _ => return Ok(Settings::empty(path)),
        };
        let value: Value = match dialect {
            Dialect::Strict => serde_json::from_str(text::without_bom(&text)).map_err(|error| {
                fault(
                    error.line(),
                    Phrase::verbatim(error.to_string().split(" at line ").next().unwrap_or_default()),
                )
            })?,
            Dialect::Commented => jsonc_parser::parse_to_serde_value(text::without_bom(&text), &COMMENTED)
                .map_err(|error| fault(error.line_display(), Phrase::verbatim(error.kind())))?,
        };
        if !value.is_object() && !value.is_null() {
            return Err(fault(1, say!("expected an object")));
        }
        Ok(Settings {
            path: path.to_owned(),
            value,
            text,
        })
    }

    /// For a file that merely describes something, and counts as absent when it is broken.
    pub fn or_empty(disk: &Disk, path: &Path) -> Settings {
        Settings::read(disk, path, Dialect::Strict).unwrap_or_else(|_| Settings::empty(path))
    }

    /// A reason that points at the line where `entry` is written.
    pub fn blame(&self, code: Code, entry: &str) -> Reason {
        let written = self.text.find(&Value::from(entry).to_string());
        Reason::at(code, &self.path)
            .line(written.map(|at| text::line_at(&self.text, at)))
            .detail(entry)
    }
}

/// The strings in a JSON list; none if it is no list.
pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

impl Scan<'_> {
    /// Reads a settings file, noting a problem if it does not parse.
    pub fn settings(&mut self, path: &Path, dialect: Dialect) -> Settings {
        Settings::read(self.disk, path, dialect).unwrap_or_else(|problem| {
            self.view.problems.push(problem);
            Settings::empty(path)
        })
    }

    /// The same, for a file without which the agent refuses to start.
    pub fn vital_settings(&mut self, path: &Path, dialect: Dialect) -> Settings {
        let known = self.view.problems.len();
        let settings = self.settings(path, dialect);
        self.view.problems[known..]
            .iter_mut()
            .for_each(|problem| problem.code = Code::SettingsFatal);
        settings
    }
}

/// Plans an edit of a JSON file. `change` gives `None` if a key holds the wrong kind of value.
pub fn edit(
    plan: &mut Planner,
    path: &Path,
    dialect: Dialect,
    change: impl FnOnce(&CstObject) -> Option<()>,
) -> Result<()> {
    let refuse = |reason: Reason| Error::BadSettings {
        path: path.to_owned(),
        line: reason.line,
        cause: reason.detail.unwrap_or_default(),
    };
    let wrong = |cause: Phrase| refuse(Reason::from(Code::SettingsUnparsable).detail(cause));
    Settings::read(&plan.disk, path, dialect).map_err(refuse)?;
    let before = plan.read_if_present(path)?;
    let old = String::from_utf8(before.clone().unwrap_or_default()).map_err(|_| wrong(say!("it is not UTF-8")))?;
    let json = text::without_bom(&old);
    let root = CstRootNode::parse(if json.trim().is_empty() { "{}\n" } else { json }, &COMMENTED)
        .map_err(|error| wrong(Phrase::verbatim(error)))?;
    let unchanged = root.to_string();
    root.object_value_or_create()
        .and_then(|object| change(&object))
        .ok_or_else(|| wrong(say!("a key that must change holds the wrong kind of value")))?;
    let new = root.to_string();
    if new == unchanged {
        Ok(())
    } else {
        plan.replace(
            path,
            before,
            [&old[..old.len() - json.len()], &new].concat().into_bytes(),
        )
    }
}

/// The word that stood at `keys` before we last replaced it with `ours`, so that switching on can bring it back.
pub fn earlier_word(plan: &mut Planner, path: &Path, keys: &[&str], ours: &str) -> Option<String> {
    let word = |bytes: &Vec<u8>| {
        let value: Value =
            jsonc_parser::parse_to_serde_value(text::without_bom(str::from_utf8(bytes).ok()?), &COMMENTED).ok()?;
        keys.iter()
            .fold(&value, |value, key| &value[key])
            .as_str()
            .map(str::to_owned)
    };
    let mut edits = plan.past_edits(path).map(|edit| edit.each_ref().map(word));
    edits
        .find(|[before, after]| after.as_deref() == Some(ours) && before != after)
        .and_then(|[before, _]| before)
}

pub fn text_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

fn object_at(root: &CstObject, keys: &[&str]) -> Option<CstObject> {
    keys.iter()
        .try_fold(root.clone(), |object, key| object.object_value(key))
}

fn make_object(root: &CstObject, keys: &[&str]) -> Option<CstObject> {
    keys.iter()
        .try_fold(root.clone(), |object, key| object.object_value_or_create(key))
}

pub fn list_at(root: &CstObject, keys: &[&str]) -> Option<CstArray> {
    let (last, above) = keys.split_last()?;
    object_at(root, above)?.array_value(last)
}

/// Adds `entry` to the list at `keys`, unless it is there.
pub fn add(root: &CstObject, keys: &[&str], entry: &str) -> Option<()> {
    let (last, above) = keys.split_last()?;
    let list = make_object(root, above)?.array_value_or_create(last)?;
    if !list
        .elements()
        .iter()
        .any(|element| text_of(element).as_deref() == Some(entry))
    {
        list.append(entry.into());
    }
    Some(())
}

/// Takes entries out of the list at `keys`, and the list with them if that empties it.
pub fn remove(root: &CstObject, keys: &[&str], unwanted: impl Fn(&str) -> bool) -> Option<()> {
    let Some(list) = list_at(root, keys) else {
        return Some(());
    };
    let doomed: Vec<_> = list
        .elements()
        .into_iter()
        .filter(|element| text_of(element).is_some_and(|text| unwanted(&text)))
        .collect();
    if !doomed.is_empty() {
        doomed.into_iter().for_each(CstNode::remove);
        prune(root, keys);
    }
    Some(())
}

/// Sets `key` in the object at `keys`, or removes it for `None`.
pub fn set(root: &CstObject, keys: &[&str], key: &str, value: Option<CstInputValue>) -> Option<()> {
    match (value, object_at(root, keys).and_then(|object| object.get(key))) {
        (Some(value), Some(present)) => present.set_value(value),
        (Some(value), None) => drop(make_object(root, keys)?.append(key, value)),
        (None, Some(present)) => {
            present.remove();
            prune(root, keys);
        }
        (None, None) => {}
    }
    Some(())
}

/// Removes the containers along `keys` that hold nothing, not even a comment.
pub fn prune(root: &CstObject, keys: &[&str]) {
    for length in (0..keys.len()).rev() {
        let Some(property) = object_at(root, &keys[..length]).and_then(|object| object.get(keys[length])) else {
            return;
        };
        if property.value().is_some_and(|value| {
            value
                .to_string()
                .chars()
                .all(|c| c.is_whitespace() || "[]{}".contains(c))
        }) {
            property.remove();
        }
    }
}

/// Carries a rename into a list of skill names. A file that does not parse is left alone.
pub fn rename_in_list(
    plan: &mut Planner,
    path: &Path,
    keys: &[&str],
    renaming: &Renaming,
    same: fn(&str, &str) -> bool,
) -> Result<()> {
    let (Some((old, new)), Ok(_)) = (renaming.names, Settings::read(&plan.disk, path, Dialect::Commented)) else {
        return Ok(());
    };
    edit(plan, path, Dialect::Commented, |root| {
        let entries = list_at(root, keys).map(|list| list.elements()).unwrap_or_default();
        match entries
            .into_iter()
            .find(|entry| text_of(entry).is_some_and(|text| same(&text, old)))
        {
            Some(_) if renaming.name_shared => add(root, keys, new),
            Some(entry) => entry.as_string_lit()?.replace_with(new.into()).map(drop),
            None => Some(()),
        }
    })
}

/// Carries a rename into an object whose keys are skill names.
pub fn rename_key(plan: &mut Planner, path: &Path, dialect: Dialect, keys: &[&str], renaming: &Renaming) -> Result<()> {
    let (Some((old, new)), Ok(_)) = (renaming.names, Settings::read(&plan.disk, path, dialect)) else {
        return Ok(());
    };
    edit(plan, path, dialect, |root| {
        let Some(property) = object_at(root, keys).and_then(|object| object.get(old)) else {
            return Some(());
        };
        let value = text_of(&property.value()?)?;
        if renaming.name_shared || object_at(root, keys)?.get(new).is_some() {
            return set(root, keys, new, Some(value.into()));
        }
        property.replace_with(new, value.into()).map(drop)
    })
}
