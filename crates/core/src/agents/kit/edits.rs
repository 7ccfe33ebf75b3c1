//! Edits agents' settings as values. Each file is read once and written once, however many skills it concerns.

use super::Renaming;
use super::settings::{Dialect, Settings};
use crate::base::error::{Error, Result};
use crate::base::json_text;
use crate::base::language::{Phrase, msg};
use crate::edit::Planner;
use crate::frontmatter::edit;
use crate::os::environment::Environment;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

pub type Object = Map<String, Value>;

pub struct SettingsEdits<'p, 'a> {
    pub plan: &'p mut Planner<'a>,
    pub env: &'a Environment,
    open: BTreeMap<PathBuf, OpenFile>,
    /// For each file asked about, its values before and after our recent edits, the latest first.
    past: BTreeMap<PathBuf, Vec<[Value; 2]>>,
}

struct OpenFile {
    /// `None` if there is no such file yet.
    text: Option<String>,
    dialect: Dialect,
    saved: Object,
    edited: Object,
}

/// Runs `work`, and then plans the writes.
pub fn editing<T>(plan: &mut Planner, work: impl FnOnce(&mut SettingsEdits) -> Result<T>) -> Result<T> {
    let mut edits = SettingsEdits {
        env: plan.env,
        plan,
        open: BTreeMap::new(),
        past: BTreeMap::new(),
    };
    let result = work(&mut edits)?;
    for (
        path,
        OpenFile {
            text,
            dialect,
            saved,
            edited,
        },
    ) in edits.open
    {
        // The order of keys counts, which maps do not compare.
        let edited = Value::Object(edited);
        let saved = Value::Object(saved);
        let saved_text = saved.to_string();
        let edited_text = edited.to_string();
        if edited_text == saved_text {
            continue;
        }
        let old = text.as_deref().unwrap_or_default();
        let new = if dialect == Dialect::Yaml {
            edit::carry_over(old, &saved, &edited).map_err(|reason| Error::Uneditable {
                path: path.clone(),
                reason,
            })?
        } else {
            let new = json_text::rewrite(old, &edited);
            new.ok_or_else(|| unusable(&path, None, msg!("expected an object")))?
        };
        edits
            .plan
            .replace(&path, text.map(String::into_bytes), new.into_bytes())?;
    }
    Ok(result)
}

fn unusable(path: &Path, line: Option<u32>, cause: Phrase) -> Error {
    Error::BadSettings {
        path: path.to_owned(),
        line,
        cause,
    }
}

impl SettingsEdits<'_, '_> {
    /// `change` gives `None` if a key holds the wrong kind of value.
    pub fn edit(
        &mut self,
        path: &Path,
        dialect: Dialect,
        change: impl FnOnce(&mut Object) -> Option<()>,
    ) -> Result<()> {
        let file = match self.open.entry(self.plan.disk.real(path)) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => {
                let settings = Settings::read(&self.plan.disk, path, dialect)
                    .map_err(|reason| unusable(path, reason.line, reason.detail_phrase()))?;
                let text = self.plan.read_if_present(path)?.map(String::from_utf8).transpose();
                let text = text.map_err(|_| unusable(path, None, msg!("it is not UTF-8")))?;
                let as_rewritten = text
                    .as_deref()
                    .filter(|_| dialect != Dialect::Yaml)
                    .and_then(json_text::parse);
                let saved = as_rewritten
                    .unwrap_or(settings.value)
                    .as_object()
                    .cloned()
                    .unwrap_or_default();
                slot.insert(OpenFile {
                    text,
                    dialect,
                    edited: saved.clone(),
                    saved,
                })
            }
        };
        change(&mut file.edited)
            .ok_or_else(|| unusable(path, None, msg!("a key that must change holds the wrong kind of value")))
    }

    /// For entries that follow a skill. A file that the agent cannot use has no say, and is left alone.
    pub fn edit_if_usable(&mut self, path: &Path, dialect: Dialect, change: impl FnOnce(&mut Object)) -> Result<()> {
        if Settings::read(&self.plan.disk, path, dialect).is_ok_and(|settings| settings.value.is_object()) {
            self.edit(path, dialect, |root| {
                change(root);
                Some(())
            })?;
        }
        Ok(())
    }

    /// The word that stood at `keys` before we last replaced it with `ours`, so that switching on can bring it back.
    pub fn earlier_word(&mut self, path: &Path, keys: &[&str], ours: &str) -> Option<String> {
        let parse = |bytes: Vec<u8>| json_text::parse(&String::from_utf8_lossy(&bytes)).unwrap_or_default();
        let past = self
            .past
            .entry(path.to_owned())
            .or_insert_with(|| self.plan.past_edits(path).map(|edit| edit.map(parse)).collect());
        for edit in past.iter() {
            let [before, after] = edit
                .each_ref()
                .map(|value| keys.iter().fold(value, |value, key| &value[key]).as_str());
            if after == Some(ours) && before != after {
                return before.map(str::to_owned);
            }
        }
        None
    }
}

pub fn object_at<'o>(root: &'o mut Object, keys: &[&str]) -> Option<&'o mut Object> {
    keys.iter()
        .try_fold(root, |object, key| object.get_mut(*key)?.as_object_mut())
}

pub fn make_object<'o>(root: &'o mut Object, keys: &[&str]) -> Option<&'o mut Object> {
    keys.iter().try_fold(root, |object, key| {
        object
            .entry(*key)
            .or_insert_with(|| Object::new().into())
            .as_object_mut()
    })
}

pub fn list_at<'o>(root: &'o mut Object, keys: &[&str]) -> Option<&'o mut Vec<Value>> {
    let (last, above) = keys.split_last()?;
    object_at(root, above)?.get_mut(*last)?.as_array_mut()
}

pub fn make_list<'o>(root: &'o mut Object, keys: &[&str]) -> Option<&'o mut Vec<Value>> {
    let (last, above) = keys.split_last()?;
    make_object(root, above)?
        .entry(*last)
        .or_insert_with(|| Value::Array(Vec::new()))
        .as_array_mut()
}

/// Adds `entry` to the list at `keys`, unless it is there.
pub fn add(root: &mut Object, keys: &[&str], entry: &str) -> Option<()> {
    let list = make_list(root, keys)?;
    if !list.iter().any(|known| known == entry) {
        list.push(entry.into());
    }
    Some(())
}

/// Takes entries out of the list at `keys`, and the list with them if that empties it.
pub fn remove(root: &mut Object, keys: &[&str], unwanted: impl Fn(&str) -> bool) -> Option<()> {
    if let Some(list) = list_at(root, keys) {
        let length = list.len();
        list.retain(|entry| !entry.as_str().is_some_and(&unwanted));
        if list.len() < length {
            prune(root, keys);
        }
    }
    Some(())
}

/// Sets `key` in the object at `keys`, or removes it for `None`.
pub fn set(root: &mut Object, keys: &[&str], key: &str, value: Option<Value>) -> Option<()> {
    if let Some(value) = value {
        make_object(root, keys)?.insert(key.to_owned(), value);
    } else if object_at(root, keys)
        .and_then(|object| object.shift_remove(key))
        .is_some()
    {
        prune(root, keys);
    }
    Some(())
}

/// Removes the containers along `keys` that hold nothing.
pub fn prune(root: &mut Object, keys: &[&str]) {
    let is_empty =
        |value: &Value| value.as_object().is_some_and(Map::is_empty) || value.as_array().is_some_and(Vec::is_empty);
    for length in (0..keys.len()).rev() {
        if let Some(holder) = object_at(root, &keys[..length])
            && holder.get(keys[length]).is_some_and(is_empty)
        {
            holder.shift_remove(keys[length]);
        }
    }
}

/// Carries a rename into the list at `keys`. `renamed` gives the new form of an entry that names the skill.
pub fn rename_entries(root: &mut Object, keys: &[&str], renaming: &Renaming, renamed: impl Fn(&str) -> Option<String>) {
    if let Some(list) = list_at(root, keys) {
        rename_in(list, renaming, renamed);
    }
}

pub fn rename_in(list: &mut Vec<Value>, renaming: &Renaming, renamed: impl Fn(&str) -> Option<String>) {
    for index in 0..list.len() {
        let Some(new) = list[index].as_str().and_then(&renamed).map(Value::from) else {
            continue;
        };
        if !renaming.name_shared {
            list[index] = new;
        } else if !list.contains(&new) {
            list.push(new);
        }
    }
}

/// Carries a rename into the object at `keys`, whose keys are skill names.
pub fn rename_key(root: &mut Object, keys: &[&str], renaming: &Renaming) {
    let (Some((old, new)), Some(object)) = (renaming.names, object_at(root, keys)) else {
        return;
    };
    let Some(position) = object.keys().position(|key| key == old) else {
        return;
    };
    let value = object[old].clone();
    object.shift_remove(new);
    // Where the last rule that matches decides, its place among the others counts.
    object.shift_insert((position + 1).min(object.len()), new.to_owned(), value);
    if !renaming.name_shared {
        object.shift_remove(old);
    }
}
