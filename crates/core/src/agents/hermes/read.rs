//! How Hermes Agent reads a skill file. It refuses none.

use crate::agents::kit::{scan, table};
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{Node, Value, dialect};
use crate::model::{Skill, Status};
use crate::os::platform;

const FENCES: Fences = Fences {
    bom: true,
    lone_cr: true,
    opens: |line| line.starts_with("---").then_some(3),
    closes: |line| fence::whole_line(line).map(|_| 0),
    may_stay_open: false,
    blank_lines_first: false,
};

pub fn read(document: &Document, skill: &mut Skill) -> Result<(), Reason> {
    let fields = match fields(document) {
        Ok(fields) => fields,
        Err(reason) if reason.code == Code::PastLimit => return Err(reason),
        Err(reason) => {
            if reason.code != Code::NoFrontmatter {
                let lost = Reason::from(Code::FrontmatterDiscarded).line(reason.line.or(Some(1)));
                skill.warnings.push(lost);
            }
            return Ok(());
        }
    };
    if let Some(name) = fields.get("name") {
        skill.name = as_python_prints(name);
    }
    let description = fields
        .get("description")
        .filter(|node| !matches!(node.value, Value::Null));
    skill.description = description.map(|node| as_python_prints(node).trim().trim_matches(['\'', '"']).into());
    scan::note_ignored_flag(&fields, skill);
    let systems = systems(&fields);
    let is_this_one = |system: &&str| platform::NAMES.contains(&&*system.trim().to_lowercase());
    if !systems.is_empty() && !systems.iter().any(is_this_one) {
        let reason = Reason::from(Code::OtherPlatform).line(fields.line_of("platforms"));
        skill.judge(Status::Skipped, reason.detail(systems.join(", ")));
    }
    Ok(())
}

fn fields(document: &Document) -> Result<Node, Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    if !document.utf8 {
        return Err(Code::NotUtf8.into());
    }
    if !document.head[range.end..].contains(['\r', '\n']) {
        return Err(Code::UnclosedFrontmatter.into());
    }
    match dialect::libyaml(&document.head, range.clone(), &document.yaml(range.clone())) {
        Err(fault) if fault.code != Code::PastLimit => Ok(table::by_lines(&document.head, range, |value| value)),
        Ok(fields) if document.head.contains("<<") => Ok(dialect::with_merges(&fields)),
        resolved => resolved,
    }
}

/// Its frontmatter, if that may hold conditions.
pub fn conditions(disk: &Disk, skill: &Skill) -> serde_json::Value {
    let document = disk.document(&skill.real).ok();
    let document =
        document.filter(|document| document.head.contains("hermes") || document.head.contains("environments"));
    document
        .and_then(|document| fields(&document).ok())
        .map(|fields| fields.to_json())
        .unwrap_or_default()
}

fn systems(fields: &Node) -> Vec<&str> {
    match fields.get("platforms").map(|node| &node.value) {
        Some(Value::List(items)) => items.iter().filter_map(Node::scalar).collect(),
        Some(Value::Text(one)) if !one.is_empty() => vec![one],
        _ => Vec::new(),
    }
}

/// Its YAML is of version 1.1, in which a bare `yes` or `off` is a truth value.
fn as_python_prints(node: &Node) -> String {
    let is_one_of = |words: [&str; 2]| {
        let bare = node.text().filter(|_| node.plain);
        bare.is_some_and(|text| words.iter().any(|word| text.eq_ignore_ascii_case(word)))
    };
    match &node.value {
        Value::Null => "None".into(),
        _ if node.is_true() || is_one_of(["yes", "on"]) => "True".into(),
        value if matches!(value, Value::Bool(false)) || is_one_of(["no", "off"]) => "False".into(),
        Value::List(items) => {
            let quoted = items.iter().map(|item| format!("'{}'", item.key()));
            format!("[{}]", Vec::from_iter(quoted).join(", "))
        }
        _ => node.key(),
    }
}
