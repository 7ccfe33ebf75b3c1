//! Frontmatter read by its lines, as its author saw it. This works where YAML does not.

use super::intended::Misjoined;
use crate::base::text;
use crate::frontmatter::repair;
use std::ops::Range;

/// A `key: value` line whose value starts on it, with the lines that continue the value.
pub struct Written {
    pub key: String,
    pub line: u32,
    pub is_top_level: bool,
    /// From the value's first character to its last, in the file.
    pub span: Range<usize>,
    /// The offset and number of each continuing line that is not indented.
    pub at_margin: Vec<(usize, u32)>,
}

pub fn written(file: &str, yaml: Range<usize>) -> Vec<Written> {
    let numbered = text::lines(&file[yaml.clone()]).zip(text::line_at(file, yaml.start)..);
    let mut lines = numbered
        .map(|((at, line), number)| (yaml.start + at, line.trim_end(), number))
        .filter(|(_, line, _)| !line.is_empty())
        .peekable();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut all = Vec::new();
    while let Some((at, line, number)) = lines.next() {
        let Some((key, value)) = repair::split(line).filter(|(_, value)| !value.is_empty() && !value.starts_with('#'))
        else {
            continue;
        };
        let span = at + line.len() - value.len()..at + line.len();
        let mut entry = Written {
            key: key.to_owned(),
            line: number,
            is_top_level: indent(line) == 0,
            span,
            at_margin: Vec::new(),
        };
        let is_stray = |next: &str| {
            indent(line) == 0
                && indent(next) == 0
                && repair::split(next).is_none()
                && Misjoined::of(next).is_none()
                && !next.starts_with(['#', '?'])
                && next != "..."
        };
        let is_comment = |next: &str| next.trim_start().starts_with('#') && !value.starts_with(['|', '>', '"', '\'']);
        while let Some((at, next, number)) =
            lines.next_if(|(_, next, _)| (indent(next) > indent(line) && !is_comment(next)) || is_stray(next))
        {
            entry.span.end = at + next.len();
            if indent(next) == 0 {
                entry.at_margin.push((at, number));
            }
        }
        all.push(entry);
    }
    all
}
