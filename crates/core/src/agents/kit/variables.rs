//! Variables that an agent reads from files, and fills into its settings.

use crate::base::{pattern, text};
use crate::disk::Disk;
use serde_json::Value;
use std::collections::HashMap;
use std::path::Path;

/// A `.env` file as agents on Node read it: `NAME: value` counts too, and nothing is expanded.
pub fn in_env_file(disk: &Disk, file: &Path) -> HashMap<String, String> {
    let written = text::with_lf(&disk.read_settings(file).unwrap_or_default());
    let line = pattern!(
        r#"(?m)^\s*(?:export\s+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*(?:'([^']*)'|"((?:\\"|[^"])*)"|`([^`]*)`|([^#\n]*))"#
    );
    let entry = |found: regex::Captures| {
        let value = found.iter().skip(2).flatten().next().map_or("", |value| value.as_str());
        (found[1].to_owned(), value.trim().to_owned())
    };
    line.captures_iter(text::without_bom(&written)).map(entry).collect()
}

/// Fills in each `$NAME` and `${NAME}` that is set.
pub fn filled<'a>(text: &str, value_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let value = |found: &regex::Captures| match value_of(found[1].trim_matches(['{', '}'])) {
        Some(value) => value.to_owned(),
        None => found[0].to_owned(),
    };
    (pattern!(r"\$([A-Za-z0-9_]+|\{[^}]*\})").replace_all(text, value)).into_owned()
}

/// Changes every string among the values.
pub fn fill_all(value: &mut Value, fill: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) if text.contains('$') => *text = fill(text),
        Value::Array(items) => items.iter_mut().for_each(|item| fill_all(item, fill)),
        Value::Object(entries) => entries.values_mut().for_each(|item| fill_all(item, fill)),
        _ => {}
    }
}
