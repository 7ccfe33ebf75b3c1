//! How Claude Code reads a skill file. YAML that it cannot repair is dropped whole, and the skill still loads.

use super::synced;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{pattern, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{self, HIDE_KEY, Node, Parsed, Value, repair};
use crate::model::{Skill, Status};
use regex::Captures;

const FENCES: Fences = Fences {
    bom: true,
    opens: fence::whole_line,
    closes: |line| line.find("---"),
    lone_cr: false,
    may_stay_open: false,
    blank_lines_first: false,
};
const SIZE_LIMIT: u64 = 1_000_000;
const FRONTMATTER_LIMIT: usize = 65_536;

pub fn read(disk: &Disk, document: &Document, skill: &mut Skill, in_plugin: bool) {
    if document.size > SIZE_LIMIT {
        return skill.judge(
            Status::Skipped,
            Reason::from(Code::TooBig).detail(msg!("1,000,000 bytes")),
        );
    }
    if document.head.len() > FRONTMATTER_LIMIT
        && FENCES
            .find(&document.head)
            .is_ok_and(|block| text::js_len(&document.head[block.yaml]) > FRONTMATTER_LIMIT)
    {
        return skill.judge(
            Status::Skipped,
            Reason::from(Code::TooBig).detail(msg!("65,536 characters of frontmatter")),
        );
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
    let field = |key| merged(fields.as_ref()?, key);
    let at = |code, key| Reason::from(code).line(fields.as_ref().and_then(|fields| fields.line_of(key)));
    let words = |key| field(key).and_then(printed).filter(|text| !text.is_empty());
    let mut description = words("description").unwrap_or_else(|| first_line(disk, skill));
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
    skill.description = Some(visible(description).into());
}

/// The frontmatter's `name`, which is otherwise only an alias.
pub fn stated_name(document: &Document) -> Option<String> {
    printed(merged(&fields(document).ok()?, "name")?).filter(|name| !name.is_empty())
}

/// Outside plugins, a name that could pass for another in the listing is refused.
pub fn check_name(document: &Document, skill: &Skill) -> Result<(), Reason> {
    let refusal = |name: &str| Err(Reason::from(Code::NameRefused).detail(name));
    let is_reserved = |name: &str| name.to_lowercase().starts_with(synced::PREFIX);
    if is_reserved(&skill.name) || pattern!(r"[<>\p{Cc}\p{Cf}[\s&&[^ ]]]|^ | $|  ").is_match(&skill.name) {
        return refusal(&skill.name);
    }
    let may_claim_it = document.head.contains(synced::PREFIX);
    match may_claim_it.then(|| stated_name(document)).flatten() {
        Some(name) if is_reserved(&name) => refusal(&name),
        _ => Ok(()),
    }
}

/// Terminal codes go, and each invisible character that is not part of an emoji becomes a space.
fn visible(text: String) -> String {
    if (text.is_ascii() && !text::may_have_controls(&text)) || !pattern!(r"[\p{Cc}\p{Cf}\p{Co}\p{DI}]").is_match(&text)
    {
        return text;
    }
    let text = pattern!(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07]*\x07").replace_all(&text, "");
    let invisible = pattern!(r"(\p{Emoji}[\u{fe0f}\u{200d}]+)|[\p{Cc}\p{Cf}\p{Co}\p{DI}]");
    invisible
        .replace_all(&text, |found: &Captures| {
            found.get(1).map_or(" ", |emoji| emoji.as_str()).to_owned()
        })
        .trim()
        .into()
}

/// A key's value, which may come from a map merged in with `<<`.
fn merged<'a>(map: &'a Node, key: &str) -> Option<&'a Node> {
    map.get(key).or_else(|| {
        let others = map.get("<<")?;
        match &others.value {
            Value::List(maps) => maps.iter().find_map(|map| merged(map, key)),
            _ => merged(others, key),
        }
    })
}

/// A scalar as JavaScript prints it.
fn printed(node: &Node) -> Option<String> {
    let Value::Number(written) = &node.value else {
        return node.scalar().map(|text| text::js_trim(text).into());
    };
    let radix = |prefix, radix| {
        u64::from_str_radix(written.strip_prefix(prefix)?, radix)
            .ok()
            .map(|n| n as f64)
    };
    let decimal = || {
        written
            .to_lowercase()
            .replace(".inf", "inf")
            .replace(".nan", "nan")
            .parse()
            .ok()
    };
    Some(
        ryu_js::Buffer::new()
            .format(radix("0x", 16).or(radix("0o", 8)).or_else(decimal)?)
            .into(),
    )
}

fn fields(document: &Document) -> Result<Node, Reason> {
    let range = crate::agents::kit::scan::yaml_range(document, &FENCES)?;
    if let Some(at) = document.head[range.clone()].find('\0') {
        return Err(Reason::from(Code::YamlError).line(text::line_at(&document.head, range.start + at)));
    }
    let root = |_: &str, _, parsed: &Parsed| parsed.as_ref().map(|yaml| yaml.root.clone()).map_err(Reason::clone);
    let first = root(&document.head, range.clone(), &document.yaml(range.clone()));
    first.or_else(|error| repair::reparse(&document.head, range, mend, root).map_err(|_| error))
}

fn mend(line: &str) -> Option<String> {
    let entry =
        repair::split(line).filter(|(key, _)| line.starts_with(key) && !key.contains(|c: char| c.is_ascii_digit()));
    let Some((key, value)) = entry else {
        return repair::untabbed(line);
    };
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
    let globs: Vec<_> = globs
        .iter()
        .map(|glob| glob.trim())
        .filter(|glob| !glob.is_empty())
        .collect();
    globs
        .iter()
        .any(|glob| glob.trim_end_matches("/**") != "**")
        .then(|| globs.join(", "))
}

/// What stands in for a missing description.
fn first_line(disk: &Disk, skill: &Skill) -> String {
    let file = disk.read_text(&skill.real).unwrap_or_default();
    let body = FENCES.find(&file).map_or(&*file, |block| &file[block.body..]);
    let Some(line) = body.lines().map(text::js_trim).find(|line| !line.is_empty()) else {
        return "Skill".into();
    };
    let heading = Some(line.trim_start_matches('#')).filter(|rest| rest.starts_with(char::is_whitespace));
    text::cut(heading.map_or(line, str::trim_start), 100, "...")
}
