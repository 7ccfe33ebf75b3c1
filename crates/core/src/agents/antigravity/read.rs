//! How Antigravity reads a skill file: strict YAML, between the first two `---` wherever they stand.

use crate::agents::kit::scan::wrong_type;
use crate::agents::kit::table;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{self, HIDE_KEY, Node, Parsed, Value, dialect};
use crate::model::Skill;
use std::ops::Range;

pub fn read(disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    let fields = fields(disk, document, skill)?;
    if !matches!(fields.value, Value::Map(_) | Value::Null) {
        return Err(Reason::from(Code::YamlError)
            .line(fields.line)
            .detail(msg!("expected an object")));
    }
    let is_scalar = |value: &Value| !matches!(value, Value::List(_) | Value::Map(_));
    table::check_types(&fields, &["name", "description"], is_scalar)?;
    table::check_types(&fields, &[HIDE_KEY, "disable-slash-command"], |value| {
        flag(value).is_some()
    })?;
    if let Some(metadata) = fields.get("metadata") {
        if !matches!(metadata.value, Value::Map(_) | Value::Null) {
            return Err(wrong_type(&fields, "metadata"));
        }
        table::check_types(metadata, &["icon", "logo"], is_scalar)?;
    }
    let text = |key: &str| fields.get(key).and_then(Node::scalar).unwrap_or_default();
    skill.name = match text("name") {
        "" => paths::file_name(&skill.path.with_extension("")),
        name => name.to_owned(),
    };
    skill.description = Some(text("description").trim_end_matches('\n').into());
    table::hide_by(&fields, skill, &[HIDE_KEY], |node| flag(&node.value) == Some(true));
    Ok(())
}

fn fields(disk: &Disk, document: &Document, skill: &Skill) -> Result<Node, Reason> {
    if document.utf16 {
        return Err(Code::Utf16.into());
    }
    let strictly = |file: &str, range: Range<usize>, parsed: &Parsed| {
        if !document.utf8 && file[range.clone()].contains(char::REPLACEMENT_CHARACTER) {
            return Err(Code::NotUtf8.into());
        }
        let repeated = parsed.as_ref().ok().and_then(|yaml| yaml.repeated.clone());
        repeated.map_or_else(
            || dialect::libyaml(file, range, parsed).map(|root| dialect::with_merges(&root)),
            Err,
        )
    };
    if let Some(range) = between_fences(&document.head) {
        return strictly(&document.head, range.clone(), &document.yaml(range));
    }
    // Two rules in the text serve as fences.
    let file = disk.read_text(&skill.real).unwrap_or_default();
    let none = || {
        LOOSE
            .find(&document.head)
            .err()
            .unwrap_or(Code::UnclosedFrontmatter.into())
    };
    let range = between_fences(&file)
        .filter(|range| range.len() <= frontmatter::SIZE_LIMIT)
        .ok_or_else(none)?;
    let fields = strictly(&file, range.clone(), &frontmatter::parse(&file, range));
    fields
        .ok()
        .filter(|fields| matches!(fields.value, Value::Map(_) | Value::Null))
        .ok_or_else(none)
}

fn between_fences(file: &str) -> Option<Range<usize>> {
    let rest = file.split_once("---")?.1.trim_start();
    let start = file.len() - rest.len();
    Some(start..start + rest.find("---")?)
}

/// Go's YAML takes the words of YAML 1.1 for a flag, even in quotes.
fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Null => Some(false),
        Value::Bool(flag) => Some(*flag),
        Value::Text(word) if ["y", "Y", "yes", "Yes", "YES", "on", "On", "ON"].contains(&&**word) => Some(true),
        Value::Text(word) if ["n", "N", "no", "No", "NO", "off", "Off", "OFF"].contains(&&**word) => Some(false),
        _ => None,
    }
}
