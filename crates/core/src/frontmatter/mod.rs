//! Frontmatter: where it is, what it says, and how to change one value of it.

pub mod dialect;
pub mod edit;
pub mod fence;
pub mod repair;
mod scalar;
pub mod standard;
mod yaml;

pub use scalar::{double_quote, quote};
pub use yaml::{Node, Parsed, Value, parse};

use crate::base::reason::Reason;
use crate::base::text;

pub const SIZE_LIMIT: usize = 256 << 10;
pub const HIDE_KEY: &str = "disable-model-invocation";

/// The values of a settings file that is all YAML. A key without a value counts as absent.
pub fn settings(file: &str) -> Result<serde_json::Value, Reason> {
    let start = file.len() - text::without_bom(file).len();
    Ok(
        match dialect::with_merges(&parse(file, start..file.len())?.root).to_json() {
            serde_json::Value::Null => serde_json::Map::new().into(),
            values => without_nulls(values),
        },
    )
}

fn without_nulls(value: serde_json::Value) -> serde_json::Value {
    let serde_json::Value::Object(entries) = value else {
        return value;
    };
    let valued = entries.into_iter().filter(|(_, value)| !value.is_null());
    valued.map(|(key, value)| (key, without_nulls(value))).collect()
}

/// One value of a skill's file, as a person reads it: where the YAML is not valid, by its lines.
pub fn field(file: &[u8], key: &str) -> Option<String> {
    let file = String::from_utf8_lossy(file);
    let yaml = fence::LOOSE.find(&file).ok()?.yaml;
    if let Ok(parsed) = parse(&file, yaml.clone()) {
        return Some(parsed.root.get(key)?.scalar()?.to_owned());
    }
    let mut lines = file[yaml]
        .lines()
        .skip_while(|line| !line.starts_with(&format!("{key}:")));
    let first = lines.next()?[key.len() + 1..].trim();
    let rest = lines.take_while(|line| line.starts_with(' ') || repair::split(line).is_none());
    let parts = [first]
        .into_iter()
        .chain(rest.map(str::trim))
        .filter(|part| !matches!(*part, "" | ">" | "|" | ">-" | "|-"));
    let value = Vec::from_iter(parts).join(" ");
    Some(if repair::is_quoted(&value) {
        value[1..value.len() - 1].to_owned()
    } else {
        value
    })
}

/// Whether a value reads as yes to a person, and to Claude Code. Most agents take only `true`.
pub fn means_yes(node: &Node) -> bool {
    node.scalar().is_some_and(|text| {
        ["true", "yes", "on", "1"]
            .iter()
            .any(|yes| text.trim().eq_ignore_ascii_case(yes))
    })
}

/// The top-level keys that have a meaning: the standard's six, and then those of single agents.
pub const KEYS: [&str; 16] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "disable-model-invocation",
    "user-invocable",
    "argument-hint",
    "when_to_use",
    "version",
    "author",
    "platforms",
    "environments",
    "arguments",
    "context",
];
