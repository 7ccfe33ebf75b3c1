//! Our entries in a project's settings. They are recorded as a difference, so that exactly they can be taken out again.

use super::Project;
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::{json_text, paths};
use crate::disk::Disk;
use crate::edit::{self, Planner};
use crate::projects::git::{Git, Repository, Standing};
use crate::store::StoredPath;
use crate::store::project_sets::{Original, WrittenFile};
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::path::Path;

/// The files stay on record, with no entries. Returns why some could not be taken out.
pub(super) fn take_out(plan: &mut Planner, git: &Git, project: &mut Project) -> Vec<Phrase> {
    let mut files = std::mem::take(&mut project.record.written.files);
    let mut faults = Vec::new();
    for file in &mut files {
        let path = project.located(&file.path);
        if is_stashed(&plan.disk, git, &path, file) {
            continue;
        }
        match take_out_of(plan, git, &path, file) {
            Ok(()) => {
                *file = WrittenFile {
                    is_new: file.is_new,
                    ..record(&file.path, None, "")
                }
            }
            Err(error) => faults.push(error.phrase_with(&|path| project.env.show_from_home(path))),
        }
    }
    project.record.written.files = files;
    faults
}

fn take_out_of(plan: &mut Planner, git: &Git, path: &Path, file: &mut WrittenFile) -> Result<()> {
    let Some(now) = plan.read_if_present(path)?.filter(|_| has_entries(file)) else {
        return Ok(());
    };
    let unparsable = || {
        Error::Refused(msg!(
            "{path} cannot be parsed, so the switches in it cannot be undone. Fix it first.",
            path = plan.env.show_from_home(path)
        ))
    };
    let text = str::from_utf8(&now).map_err(|_| unparsable())?;
    // A checkout can put the team's file in the place of ours, and its entries are not for us to remove.
    let is_ours = json_text::parse(text).is_some_and(|now| holds(&now, &file.with));
    if file.is_new && !is_ours && git.standing(path, path) == Some(Standing::Tracked) {
        file.is_new = false;
        return Ok(());
    }
    let without = match &file.original {
        Some(original) if original.became == hash(&now) => original.text.clone(),
        _ => edit::take_back(&file.without, &file.with, text).ok_or_else(unparsable)?,
    };
    plan.replace(path, Some(now), without.into_bytes())
}

/// Whether our entries have left a tracked file, and a stash may bring them back. They stay on record then.
pub(super) fn is_stashed(disk: &Disk, git: &Git, path: &Path, file: &WrittenFile) -> bool {
    let has_a_stash = || Repository::around(disk, paths::parent(path)).is_some_and(|around| around.has_a_stash(disk));
    let are_gone = || {
        let now = disk.read_text(path).ok();
        now.is_some_and(|now| json_text::parse(&now).is_some_and(|now| !holds_any(&now, &file.with, &file.without)))
    };
    has_entries(file)
        && !file.is_new
        && has_a_stash()
        && are_gone()
        && git.standing(path, path) == Some(Standing::Tracked)
}

/// Whether `whole` has any entry of `with` that `without` lacks.
fn holds_any(whole: &Value, with: &Value, without: &Value) -> bool {
    match (whole, with) {
        (Value::Object(_), Value::Object(with)) => with
            .iter()
            .any(|(key, value)| holds_any(&whole[key], value, &without[key])),
        (Value::Array(whole), Value::Array(with)) => with.iter().any(|entry| whole.contains(entry)),
        _ => whole == with && with != without,
    }
}

pub(super) fn has_entries(file: &WrittenFile) -> bool {
    file.with != file.without
}

/// What we have made of a file. `before` is `None` if there was none.
pub(super) fn record(path: &Path, before: Option<&str>, after: &str) -> WrittenFile {
    let [old, new] = [before.unwrap_or_default(), after].map(|text| json_text::parse(text).unwrap_or_default());
    let (without, with) = difference(&old, &new);
    let is_reversible = |text: &&str| edit::take_back(&without, &with, after).as_deref() == Some(text);
    let original = before.filter(|text| !is_reversible(text)).map(|text| Original {
        text: text.to_owned(),
        became: hash(after.as_bytes()),
    });
    WrittenFile {
        path: StoredPath::from(&path),
        is_new: before.is_none(),
        without,
        with,
        original,
    }
}

/// The two without what they have in common, since settings can hold keys and tokens.
fn difference(old: &Value, new: &Value) -> (Value, Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let mut without = Map::from_iter(old.clone().into_iter().filter(|(key, _)| !new.contains_key(key)));
            let mut with = Map::new();
            for (key, value) in new {
                match old.get(key) {
                    Some(known) if known == value => {}
                    Some(known) => {
                        let (known, value) = difference(known, value);
                        without.insert(key.clone(), known);
                        with.insert(key.clone(), value);
                    }
                    None => drop(with.insert(key.clone(), value.clone())),
                }
            }
            (without.into(), with.into())
        }
        (Value::Array(old), Value::Array(new)) if new.starts_with(old) => {
            (Value::Array(Vec::new()), new[old.len()..].into())
        }
        _ => (old.clone(), new.clone()),
    }
}

/// Whether `whole` has all of `part`, in any order.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => part
            .iter()
            .all(|(key, value)| whole.get(key).is_some_and(|own| holds(own, value))),
        (Value::Array(whole), Value::Array(part)) => {
            let whole = HashSet::<&Value>::from_iter(whole);
            part.iter().all(|entry| whole.contains(entry))
        }
        _ => whole == part,
    }
}

/// Whether two texts differ in order and layout alone. Among rules with a pattern, the order counts.
pub(super) fn mean_the_same(one: &str, other: &str) -> bool {
    fn same_rules(one: &Value, other: &Value) -> bool {
        let (Value::Object(one), Value::Object(other)) = (one, other) else {
            return true;
        };
        let before_last_pattern = |rules: &Map<String, Value>| {
            let count = rules.keys().rposition(|key| key.contains(['*', '?'])).unwrap_or(0);
            Vec::from_iter(rules.keys().take(count).cloned())
        };
        before_last_pattern(one) == before_last_pattern(other)
            && one.iter().all(|(key, value)| same_rules(value, &other[key]))
    }
    match [one, other].map(json_text::parse) {
        [Some(one), Some(other)] => holds(&one, &other) && holds(&other, &one) && same_rules(&one, &other),
        _ => false,
    }
}
