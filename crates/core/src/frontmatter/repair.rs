//! The line-by-line second try that several agents give YAML which does not parse.

use super::{KEYS, Node, Parsed, parse};
use crate::base::reason::Reason;
use crate::base::text;
use std::ops::Range;

/// The key and the trimmed value of a `key: value` line.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start().split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    (is_key && (value.is_empty() || value.starts_with(char::is_whitespace))).then(|| (key, value.trim()))
}

/// The key and value of a line that has a wide colon, a no-break space or no space after a known key.
pub fn misjoined(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_plain = line[key.len()..].starts_with(':') && (value.is_empty() || value.starts_with([' ', '\t']));
    (!is_plain && KEYS.contains(&key.trim_end())).then(|| (key.trim_end(), value.trim_start()))
}

pub fn is_quoted(value: &str) -> bool {
    value.len() > 1
        && ['"', '\'']
            .iter()
            .any(|&mark| value.starts_with(mark) && value.ends_with(mark))
}

/// An unquoted value with a colon that YAML takes for the start of a map.
pub fn has_bare_colon(value: &str) -> bool {
    !value.starts_with(['"', '\'', '[', '{', '#'])
        && (value.contains(": ") || value.contains(":\t") || value.ends_with(':'))
}

/// Whether a one-line value is good YAML when it stands alone.
pub fn parses_alone(value: &str) -> bool {
    let line = format!("key: {value}\n");
    parse(&line, 0..line.len()).is_ok()
}

/// Parses `file[range]` in a dialect, after passing each line, without its end, through `mend`.
pub fn reparse(
    file: &str,
    range: Range<usize>,
    mend: impl Fn(&str) -> Option<String>,
    dialect: fn(&str, Range<usize>, &Parsed) -> Result<Node, Reason>,
) -> Result<Node, Reason> {
    let mut mended = file[..range.start].to_owned();
    for (_, line) in text::lines(&file[range.clone()]) {
        let line = line.trim_end_matches(['\r', '\n']);
        mended.push_str(mend(line).as_deref().unwrap_or(line));
        mended.push('\n');
    }
    let range = range.start..mended.len();
    dialect(&mended, range.clone(), &parse(&mended, range))
}

/// The line with its value put in quotes.
pub fn quoted(line: &str, key: &str, value: &str) -> String {
    let indent = &line[..line.len() - line.trim_start().len()];
    format!("{indent}{key}: {}", super::scalar::double_quote(value))
}

/// The line with each tab of its indent turned into two spaces.
pub fn untabbed(line: &str) -> Option<String> {
    let rest = line.trim_start_matches('\t');
    (rest.len() < line.len()).then(|| "  ".repeat(line.len() - rest.len()) + rest)
}
