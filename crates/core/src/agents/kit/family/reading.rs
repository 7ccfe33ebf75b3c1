//! How they read a skill file.

use crate::agents::kit::scan;
use crate::base::reason::{Code, Reason};
use crate::disk::Document;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{dialect, repair};
use crate::model::{Skill, Status};

const FENCES: Fences = Fences {
    bom: true,
    opens: |line| matches!(line.strip_prefix("---")?.trim(), "" | "yaml" | "yml").then_some(line.len()),
    closes: fence::line_start,
    lone_cr: false,
    may_stay_open: true,
};

/// Turns a line that may be faulty into good YAML.
type Mend = fn(&str) -> Option<String>;

/// `mend` is the agent's second try at YAML that does not parse.
pub fn read(document: &Document, skill: &mut Skill, mend: Mend) -> Result<(), Reason> {
    let range = scan::yaml_range(document, &FENCES)?;
    let again = |mend: &dyn Fn(&str) -> Option<String>| {
        repair::reparse(&document.head, range.clone(), mend, dialect::js_yaml).ok()
    };
    // Its parser takes tabs, and its one retry does not get past a BOM.
    let mended = |line: &str| mend(line).or_else(|| tabs_as_margin(line));
    let retry = || again(&tabs_as_margin).or_else(|| again(&mended).filter(|_| !document.head.starts_with('\u{feff}')));
    let first = dialect::js_yaml(&document.head, range.clone(), &document.yaml(range.clone()));
    let fields = first.or_else(|error| retry().ok_or(error))?;
    let text_at = |key| {
        fields
            .get(key)
            .map(|node| {
                node.text()
                    .filter(|_| !dialect::is_typed_in_yaml_1_1(node))
                    .map(str::to_owned)
                    .ok_or_else(|| scan::wrong_type(&fields, key))
            })
            .transpose()
    };
    skill.name = text_at("name")?.ok_or(Code::NoName)?;
    skill.description = text_at("description")?.map(Into::into);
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
