//! Single values: what a written one means, and how to write one that every agent reads alike.

use super::Value;
use saphyr_parser::Tag;
use std::borrow::Cow;
use std::fmt::Write;

/// Types a scalar by the YAML 1.2 core schema, in which `yes` and dates are text.
pub fn resolve(written: Cow<str>, plain: bool, tag: Option<&Tag>) -> Value {
    let typed = match &*written {
        "" | "~" | "null" | "Null" | "NULL" => Some(("null", Value::Null)),
        "true" | "True" | "TRUE" => Some(("bool", Value::Bool(true))),
        "false" | "False" | "FALSE" => Some(("bool", Value::Bool(false))),
        text if is_number(text) => Some((
            if text.contains('.') { "float" } else { "int" },
            Value::Number(text.into()),
        )),
        _ => None,
    };
    match (typed, tag) {
        (Some((_, value)), None) if plain => value,
        (Some((kind, value)), Some(tag)) if tag.is_yaml_core_schema() && tag.suffix == kind => value,
        _ => Value::Text(written.into()),
    }
}

fn is_number(text: &str) -> bool {
    let digits = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let decimal = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') && unsigned.parse::<f64>().is_ok();
    decimal
        || matches!(unsigned, ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
        || text.strip_prefix("0x").is_some_and(|rest| digits(rest, 16))
        || text.strip_prefix("0o").is_some_and(|rest| digits(rest, 8))
}

/// Writes text on one line, bare where that is safe in YAML 1.1 and 1.2, else in double quotes.
pub fn quote(text: &str) -> String {
    if is_safe_bare(text) {
        text.to_owned()
    } else {
        double_quote(text)
    }
}

fn is_safe_bare(text: &str) -> bool {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with([' ', ':'])
        && ![": ", " #", "---"].iter().any(|part| text.contains(part))
        && !text.chars().any(|c| needs_escape(c) || (c.is_whitespace() && c != ' '))
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn double_quote(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            // Claude Code ends the frontmatter at any three dashes, even inside quotes.
            '-' if out.ends_with("--") => out.push_str("\\x2D"),
            _ if needs_escape(c) => drop(write!(out, "\\u{:04X}", c as u32)),
            _ => out.push(c),
        }
    }
    out + "\""
}

/// Writes `text` in the quotes that `old` was written in, where they can hold it.
pub fn quote_like(old: &str, text: &str) -> String {
    match old.chars().next() {
        Some('\'') if !text.contains("---") && !text.chars().any(needs_escape) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        Some('"' | '\'') => double_quote(text),
        _ => quote(text),
    }
}
