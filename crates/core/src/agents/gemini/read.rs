//! How Gemini CLI reads a skill file. Where the YAML fails, it picks the name and description out line by line.

use crate::agents::kit::scan;
use crate::base::reason::{Code, Reason};
use crate::base::{pattern, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::dialect;
use crate::frontmatter::fence::Fences;
use crate::model::Skill;

const FENCES: Fences = Fences {
    bom: true,
    opens: |line| is_fence(line).then_some(line.len()),
    closes: |line| is_fence(line).then_some(0),
    lone_cr: false,
    may_stay_open: false,
    blank_lines_first: false,
};

fn is_fence(line: &str) -> bool {
    line.trim_end_matches([' ', '\t']) == "---"
}

/// It reads UTF-16 too.
pub fn read(disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    if document.utf16
        && let Ok(bytes) = disk.read(&skill.real)
        && let Some(text) = text::from_utf16(&bytes)
    {
        return read_text(&Document::new(text.as_bytes(), document.size), skill);
    }
    read_text(document, skill)
}

fn read_text(document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    let fields = dialect::js_yaml(&document.head, range.clone(), &document.yaml(range.clone()));
    if let Some(reason) = fields.as_ref().err().filter(|reason| reason.code == Code::PastLimit) {
        return Err(reason.clone());
    }
    let value = |key| Some(fields.as_ref().ok()?.get(key)?.text()?.to_owned());
    let (name, description) = value("name")
        .zip(value("description"))
        .map_or_else(|| read_lines(&document.head[range]), Ok)?;
    skill.name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
    skill.description = Some(description.into());
    if let Ok(fields) = &fields {
        scan::note_ignored_flag(fields, skill);
    }
    Ok(())
}

/// The raw text after each key, at any indent, the last one winning.
fn read_lines(yaml: &str) -> Result<(String, String), Reason> {
    let known_key = pattern!(r"(?i)^[ \t]*(name|description)[ \t]*:");
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut name = None;
    let mut description = None;
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(key) = known_key.captures(line) else { continue };
        let value = text::js_trim(&line[key[0].len()..]);
        if key[1].eq_ignore_ascii_case("name") {
            name = Some(unquoted(value));
            continue;
        }
        let goes_on = |next: &&str| {
            let rest = &next[indent(next)..];
            let is_next_key = indent(next) <= indent(line) && pattern!(r"^[a-zA-Z0-9_-]+[ \t]*:").is_match(rest);
            !rest.is_empty() && !rest.starts_with('#') && !is_next_key && !known_key.is_match(next)
        };
        let mut parts = vec![value];
        parts.retain(|first| !pattern!(r"^[>|][-+]?$").is_match(first));
        parts.extend(std::iter::from_fn(|| lines.next_if(goes_on)).map(text::js_trim));
        parts.retain(|part| !part.is_empty());
        description = Some(unquoted(&parts.join(" ")));
    }
    Ok((name.ok_or(Code::NoName)?, description.ok_or(Code::NoDescription)?))
}

fn unquoted(value: &str) -> String {
    let inner = |quote: &char| value.strip_prefix(*quote)?.strip_suffix(*quote);
    ['"', '\''].iter().find_map(inner).unwrap_or(value).to_owned()
}
