//! VS Code's own reading of frontmatter. It refuses nothing: it stops at the first fault, and keeps what it has.

use crate::base::{pattern, text};
use std::ops::Range;

pub struct Field {
    pub key: String,
    /// `None` for a list or a map. Every other value is text.
    pub text: Option<String>,
    pub line: u32,
}

#[derive(Default)]
pub struct Header {
    pub fields: Vec<Field>,
    /// The line at which it gave up.
    pub stop: Option<u32>,
}

impl Header {
    pub fn read(file: &str, yaml: Range<usize>) -> Header {
        let first = text::line_at(file, yaml.start);
        let lines = Vec::from_iter(text::lines(&file[yaml]).map(|(_, line)| line.trim_end_matches(['\r', '\n'])));
        let mut reader = Reader { lines: &lines, next: 0 };
        let mut header = Header::default();
        while let Some(line) = reader.next_with_content() {
            let number = first + reader.next as u32;
            reader.next += 1;
            let Some((key, rest)) = split(line) else {
                header.stop = Some(number);
                break;
            };
            let (text, is_whole) = reader.value(rest, indent(line));
            header.fields.push(Field {
                key,
                text,
                line: number,
            });
            if !is_whole {
                header.stop = Some(number);
                break;
            }
        }
        header
    }

    /// The first of a repeated key counts.
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }
}

struct Reader<'a> {
    lines: &'a [&'a str],
    next: usize,
}

impl<'a> Reader<'a> {
    fn next_with_content(&mut self) -> Option<&'a str> {
        self.next += self.lines[self.next..].iter().take_while(|line| is_void(line)).count();
        self.lines.get(self.next).copied()
    }

    fn take_while(&mut self, belongs: impl Fn(&str) -> bool) -> &'a [&'a str] {
        let start = self.next;
        self.next += self.lines[start..].iter().take_while(|line| belongs(line)).count();
        &self.lines[start..self.next]
    }

    /// `rest` follows a key that is indented by `depth`. Also tells whether reading can go on after the value.
    fn value(&mut self, rest: &'a str, depth: usize) -> (Option<String>, bool) {
        let rest = rest.trim();
        let is_deeper = |line: &str| line.trim().is_empty() || indent(line) > depth;
        if is_void(rest) {
            let is_inside = |line: &str| is_void(line) || indent(line) > depth || is_item(line);
            return match self.next_with_content().filter(|line| is_inside(line)) {
                Some(line) if !is_item(line) && split(line).is_none() => {
                    self.next += 1;
                    self.value(line, depth)
                }
                _ => {
                    self.take_while(is_inside);
                    (None, true)
                }
            };
        }
        if rest.starts_with(['"', '\'', '[', '{']) {
            return self.enclosed(rest);
        }
        if pattern!(r"^[|>][-+\d]{0,2}(\s+#.*)?$").is_match(rest) {
            return (Some(block(rest, self.take_while(is_deeper))), true);
        }
        let further = self.take_while(|line| is_deeper(line) && !line.trim().starts_with('#') && split(line).is_none());
        let parts = std::iter::once(&rest).chain(further);
        let parts = parts.map(|part| part.split(" #").next().unwrap_or_default().trim());
        ((!is_item(rest)).then(|| fold(parts)), true)
    }

    /// Quotes or brackets that are never closed take the rest of the frontmatter.
    fn enclosed(&mut self, rest: &str) -> (Option<String>, bool) {
        let mut written = rest.to_owned();
        let mut end = end_of_enclosed(rest);
        if end.is_none() {
            written = [&[rest], &self.lines[self.next..]].concat().join("\n");
            end = end_of_enclosed(&written);
        }
        let (value, after) = written.split_at(end.unwrap_or(written.len()));
        self.next += value.matches('\n').count();
        let text = value.starts_with(['"', '\'']).then(|| unquote(value, end.is_some()));
        (text, end.is_some() && is_void(after.lines().next().unwrap_or_default()))
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn is_void(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn is_item(line: &str) -> bool {
    line.trim() == "-" || line.trim_start().starts_with("- ")
}

/// The key of a line, and what follows its colon.
fn split(line: &str) -> Option<(String, &str)> {
    let line = line.trim_start();
    if line.starts_with(['[', '{']) || is_item(line) {
        return None;
    }
    let is_quoted = line.starts_with(['"', '\'']);
    let from = if is_quoted { end_of_enclosed(line)? } else { 0 };
    let ends_key = |at: &usize| {
        line[at + 1..]
            .chars()
            .next()
            .is_none_or(|next| matches!(next, ' ' | '\t'))
    };
    let colon = line[from..]
        .match_indices(':')
        .map(|(at, _)| from + at)
        .find(ends_key)?;
    let key = if is_quoted {
        unquote(&line[..from], true)
    } else {
        line[..colon].trim_end().to_owned()
    };
    Some((key, &line[colon + 1..]))
}

/// The offset after the quote or bracket that closes the one at the start.
fn end_of_enclosed(written: &str) -> Option<usize> {
    if written.starts_with(['"', '\'']) {
        return Some(
            pattern!(r#"(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"#)
                .find(written)?
                .end(),
        );
    }
    let mut open = 0;
    let closing = pattern!(r#"(?s)[\[\]{}]|\B"(?:[^"\\]|\\.)*"|\B'[^']*'"#)
        .find_iter(written)
        .find(|mark| {
            open += i32::from(matches!(mark.as_str(), "[" | "{")) - i32::from(matches!(mark.as_str(), "]" | "}"));
            open == 0
        });
    Some(closing?.end())
}

/// An escape that it does not know stays as written.
fn unquote(written: &str, is_closed: bool) -> String {
    let inner = &written[1..written.len() - usize::from(is_closed)];
    let inner = if inner.contains('\n') {
        fold(inner.lines().map(str::trim))
    } else {
        inner.to_owned()
    };
    if written.starts_with('\'') {
        return inner.replace("''", "'");
    }
    let escapes = pattern!(r"\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[^NLP])");
    let unescaped = escapes.replace_all(&inner, |escape: &regex::Captures| {
        let alone = format!("\"{}\"", &escape[0]);
        let parsed = crate::frontmatter::parse(&alone, 0..alone.len());
        parsed.map_or_else(|_| escape[0].to_owned(), |yaml| yaml.root.key())
    });
    unescaped.into_owned()
}

/// Lines are joined by a space, and an empty one is a line break.
fn fold<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut folded = String::new();
    for line in lines {
        if line.is_empty() {
            folded.push('\n');
        } else if !folded.is_empty() && !folded.ends_with('\n') {
            folded.push(' ');
        }
        folded.push_str(line);
    }
    folded.truncate(folded.trim_end_matches('\n').len());
    folded
}

fn block(mark: &str, lines: &[&str]) -> String {
    let margin = lines
        .iter()
        .find(|line| !line.trim().is_empty())
        .map_or(0, |line| indent(line));
    let lines = lines.iter().map(|line| &line[margin.min(indent(line))..]);
    let text = if mark.starts_with('>') {
        fold(lines)
    } else {
        Vec::from_iter(lines).join("\n")
    };
    let text = text.trim_end_matches('\n');
    let keeps_an_end = !text.is_empty() && !mark.split(' ').next().unwrap_or_default().contains('-');
    [text, if keeps_an_end { "\n" } else { "" }].concat()
}
