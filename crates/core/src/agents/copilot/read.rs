//! How Copilot CLI reads a skill file.

use crate::agents::kit::scan;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::standard::{DESCRIPTION_LIMIT, NAME_LIMIT};
use crate::frontmatter::{HIDE_KEY, Node, Value, dialect};
use crate::model::{Skill, Status};

const FENCES: Fences = Fences {
    bom: true,
    opens: fence::whole_line,
    closes: |line| fence::whole_line(line).map(|_| 0),
    lone_cr: false,
    may_stay_open: false,
    blank_lines_first: false,
};

pub fn read(disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    if document.size > 1 << 20 {
        return Err(scan::too_big(1 << 20));
    }
    let is_command = !paths::is_skill_md(&skill.path);
    let range = scan::yaml_range(document, &FENCES).or_else(|reason| {
        if is_command && reason.code == Code::NoFrontmatter {
            Ok(0..0)
        } else {
            Err(reason)
        }
    })?;
    let parsed = document.yaml(range.clone());
    parsed
        .as_ref()
        .as_ref()
        .ok()
        .and_then(|yaml| yaml.repeated.clone())
        .map_or(Ok(()), Err)?;
    let fields = dialect::libyaml(&document.head, range, &parsed)?;
    if !matches!(fields.value, Value::Map(_) | Value::Null) {
        skill
            .warnings
            .push(Reason::from(Code::FrontmatterDiscarded).line(fields.line));
    }
    for (key, node) in fields.entries() {
        let fits = match (key.text().unwrap_or_default(), &node.value) {
            ("argument-hint", Value::Null) => true,
            ("allowed-tools", Value::List(items)) => items.iter().all(|item| item.text().is_some()),
            ("name" | "description" | "argument-hint" | "allowed-tools", _) => node.text().is_some(),
            (HIDE_KEY | "user-invocable", value) => matches!(value, Value::Bool(_)),
            _ => true,
        };
        if !fits {
            return Err(scan::wrong_type(&fields, &key.key()));
        }
    }
    let fault = |code, key| Reason::from(code).line(fields.line_of(key));
    match fields.get("name").and_then(Node::text) {
        Some(name) => skill.name = name.trim().to_owned(),
        None if is_command => skill.name = paths::file_name(&skill.path.with_extension("")),
        None => {}
    }
    let name = &skill.name;
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
    {
        return Err(fault(Code::NameCharacters, "name"));
    }
    if name.len() > NAME_LIMIT {
        return Err(fault(Code::NameTooLong, "name").detail(name.len()));
    }
    skill.name = name.split_whitespace().collect::<Vec<_>>().join("-");
    let description = fields
        .get("description")
        .and_then(Node::text)
        .map_or_else(|| opening(disk, skill), |text| text.trim().to_owned());
    if text::js_len(&description) > DESCRIPTION_LIMIT {
        return Err(fault(Code::DescriptionTooLong, "description").detail(text::js_len(&description)));
    }
    skill.description = Some(description.into());
    if fields.get(HIDE_KEY).is_some_and(Node::is_true) {
        skill.judge(Status::Hidden, fault(Code::HideFlag, HIDE_KEY));
    }
    Ok(())
}

/// What stands in for a missing description: the body without its heading.
fn opening(disk: &Disk, skill: &Skill) -> String {
    let file = disk.read_text(&skill.real).unwrap_or_default();
    let lines = fence::body(&file)
        .lines()
        .map(str::trim)
        .skip_while(|line| line.is_empty() || line.starts_with('#'));
    text::cut(
        &lines
            .filter(|line| !line.is_empty())
            .take(3)
            .collect::<Vec<_>>()
            .join(" "),
        DESCRIPTION_LIMIT,
        "",
    )
}
