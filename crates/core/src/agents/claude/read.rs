//! How Claude Code reads a skill file. YAML that it cannot repair is dropped whole, and the skill still loads.

use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{self, HIDE_KEY, Node, Parsed, Value, repair};
use crate::language::say;
use crate::reason::{Code, Reason};
use crate::text;
use crate::verdict::{Skill, Status};

const FENCES: Fences = Fences {
    bom: true,
    opens: fence::whole_line,
    closes: |line| line.find("---"),
    lone_cr: false,
    may_stay_open: false,
};
const SIZE_LIMIT: u64 = 1_000_000;

pub fn read(disk: &Disk, document: &Document, skill: &mut Skill, in_plugin: bool) {
    if document.size > SIZE_LIMIT {
        return skill.judge(Status::Skipped, Reason::from(Code::TooBig).detail(say!("1,000,000 bytes")));
    }
    let fields = match fields(document) {
        Ok(fields) => Some(fields),
        Err(reason) if reason.code == Code::PastLimit => return skill.judge(Status::Unknown, reason),
        Err(reason) => {
            skill.warnings.extend(
                (reason.code != Code::NoFrontmatter)
                    .then(|| Reason::from(Code::FrontmatterDiscarded).line(reason.line)),
            );
            None
        }
    };
    let field = |key| fields.as_ref()?.get(key);
    let at = |code, key| Reason::from(code).line(fields.as_ref().and_then(|fields| fields.line_of(key)));
    let words = |key| field(key).and_then(Node::scalar).map(text::js_trim).filter(|text| !text.is_empty());
    let mut description = words("description").map_or_else(|| first_line(disk, skill), str::to_owned);
    let hidden = field(HIDE_KEY).is_some_and(frontmatter::means_yes);
    if let Some(globs) = field("paths").and_then(conditions) {
        skill.judge(Status::Skipped, at(Code::AwaitsFile, "paths").detail(globs));
    } else if hidden && field("user-invocable").is_some_and(|value| !frontmatter::means_yes(value)) {
        skill.judge(Status::Disabled, at(Code::Uncallable, "user-invocable"));
    } else if hidden {
        skill.judge(Status::Hidden, at(Code::HideFlag, HIDE_KEY));
    } else if in_plugin && words("description").is_none() && words("when_to_use").is_none() {
        skill.judge(Status::Hidden, Code::Undescribed);
    } else if let Some(when) = words("when_to_use") {
        description = format!("{description} - {when}");
    }
    skill.description = Some(
        if text::may_have_controls(&description) { description.replace(char::is_control, " ") } else { description }
            .into(),
    );
}

fn fields(document: &Document) -> Result<Node, Reason> {
    let range = crate::agents::scan::yaml_range(document, &FENCES)?;
    let root = |_: &str, _, parsed: &Parsed| parsed.as_ref().map(|yaml| yaml.root.clone()).map_err(Reason::clone);
    let first = root(&document.head, range.clone(), &document.yaml(range.clone()));
    first.or_else(|error| repair::reparse(&document.head, range, mend, root).map_err(|_| error))
}

fn mend(line: &str) -> Option<String> {
    let entry =
        repair::split(line).filter(|(key, _)| line.starts_with(key) && !key.contains(|c: char| c.is_ascii_digit()));
    let Some((key, value)) = entry else { return repair::untabbed(line) };
    let is_list = value.starts_with('[') && value.ends_with(']') && repair::parses_alone(value);
    let is_risky = value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'])
        || value.contains(": ")
        || value.starts_with(',');
    (is_risky && !is_list && !repair::is_quoted(value)).then(|| repair::quoted(line, key, value))
}

/// The globs that a file must match before the skill wakes. `**` is no condition.
fn conditions(paths: &Node) -> Option<String> {
    let globs: Vec<_> = match &paths.value {
        Value::List(items) => items.iter().filter_map(Node::text).collect(),
        _ => paths.text()?.split(',').collect(),
    };
    let globs: Vec<_> = globs.iter().map(|glob| glob.trim()).filter(|glob| !glob.is_empty()).collect();
    globs.iter().any(|glob| glob.trim_end_matches("/**") != "**").then(|| globs.join(", "))
}

/// What stands in for a missing description.
fn first_line(disk: &Disk, skill: &Skill) -> String {
    let file = disk.read_text(&skill.real).unwrap_or_default();
    let body = FENCES.find(&file).map_or(&*file, |block| &file[block.body..]);
    let Some(line) = body.lines().map(text::js_trim).find(|line| !line.is_empty()) else { return "Skill".into() };
    let heading = Some(line.trim_start_matches('#')).filter(|rest| rest.starts_with(char::is_whitespace));
    text::cut(heading.map_or(line, str::trim_start), 100, "...")
}
