//! How they read a skill file.

use crate::agents::kit::scan;
use crate::base::reason::{Code, Reason};
use crate::disk::Document;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{Node, dialect, repair};
use crate::model::{Skill, Status};
use std::ops::Range;

pub const FENCES: Fences = Fences {
    bom: true,
    opens: |line| matches!(line.strip_prefix("---")?.trim(), "" | "yaml" | "yml").then_some(line.len()),
    closes: fence::line_start,
    lone_cr: false,
    may_stay_open: true,
    blank_lines_first: false,
};

/// Turns a line that may be faulty into good YAML.
type Mend = fn(&str) -> Option<String>;

/// `mend` is the agent's second try at YAML that does not parse.
pub fn fields(document: &Document, range: Range<usize>, mend: Mend, mends_past_a_bom: bool) -> Result<Node, Reason> {
    let again = |mend: &dyn Fn(&str) -> Option<String>| {
        repair::reparse(&document.head, range.clone(), mend, dialect::js_yaml).ok()
    };
    // Its parser takes tabs.
    let mended = |line: &str| mend(line).or_else(|| tabs_as_margin(line));
    let can_retry = mends_past_a_bom || !document.head.starts_with('\u{feff}');
    let retry = || again(&tabs_as_margin).or_else(|| again(&mended).filter(|_| can_retry));
    let first = dialect::js_yaml(&document.head, range.clone(), &document.yaml(range.clone()));
    first.or_else(|error| retry().ok_or(error))
}

pub fn text_at<'a>(fields: &'a Node, key: &str) -> Result<Option<&'a str>, Reason> {
    let text = |node: &'a Node| node.text().filter(|_| !dialect::is_typed_in_yaml_1_1(node));
    fields
        .get(key)
        .map(|node| text(node).ok_or_else(|| scan::wrong_type(fields, key)))
        .transpose()
}

pub fn read(document: &Document, skill: &mut Skill, mend: Mend) -> Result<(), Reason> {
    let fields = fields(document, scan::yaml_range(document, &FENCES)?, mend, false)?;
    skill.name = text_at(&fields, "name")?.ok_or(Code::NoName)?.to_owned();
    skill.description = text_at(&fields, "description")?.map(Into::into);
    match skill.description {
        Some(_) => scan::note_ignored_flag(&fields, skill),
        None => skill.judge(Status::Hidden, Code::Undescribed),
    }
    Ok(())
}

/// A tab counts for no indent at all.
fn tabs_as_margin(line: &str) -> Option<String> {
    line.starts_with('\t').then(|| line.trim_start_matches('\t').to_owned())
}

/// The key and value of a line whose value has a colon and no quotes.
pub fn with_bare_colon(line: &str) -> Option<(&str, &str)> {
    repair::split(line).filter(|(key, value)| {
        line.starts_with(key) && !key.contains('-') && value.contains(':') && !value.starts_with(['"', '\''])
    })
}
