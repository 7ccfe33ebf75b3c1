//! Changes one value and leaves every other byte alone.
//!
//! Each edit is read back afterwards. If anything but the wanted value differs, it is refused.

use super::fence::LOOSE;
use super::{Node, Value, parse, repair, scalar};
use crate::base::reason::{Code, Reason};
use crate::base::text;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub enum New<'a> {
    Text(&'a str),
    Bool(bool),
    List(&'a [String]),
    /// Removes the key.
    Nothing,
}

/// Sets or removes a top-level key in a skill file, which need not be valid UTF-8.
pub fn in_skill(bytes: &[u8], key: &str, new: New) -> Result<Vec<u8>, Reason> {
    at_path(bytes, &[key], new)
}

/// The same for a key inside other maps.
pub fn at_path(bytes: &[u8], path: &[&str], new: New) -> Result<Vec<u8>, Reason> {
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(Code::Utf16.into());
    }
    let file = decode(bytes)?;
    let bom = file.len() - text::without_bom(&file).len();
    let end = text::line_end(&file);
    // The comment marks a block as ours, so that removing its only key removes the block.
    let own_block = format!("---{end}# Frontmatter added by Skillscope.{end}---{end}");
    let (file, range) = match LOOSE.find(&file) {
        Ok(block) => (file, block.yaml),
        Err(reason) if reason.code != Code::NoFrontmatter => return Err(reason),
        Err(_) if matches!(new, New::Nothing) => return Ok(bytes.to_vec()),
        Err(_) => (
            spliced(&file, bom..bom, &own_block),
            bom + 3 + end.len()..bom + own_block.len() - 3 - end.len(),
        ),
    };
    let mut edited = change(&file, range.clone(), path, new)?;
    if LOOSE.find(&edited)?.yaml != (range.start..range.end + edited.len() - file.len()) {
        return Err(Code::Uneditable.into());
    }
    if edited != file && edited[bom..].starts_with(&own_block) && LOOSE.find(&edited[bom + own_block.len()..]).is_err()
    {
        edited.replace_range(bom..bom + own_block.len(), "");
    }
    Ok(if str::from_utf8(bytes).is_ok() {
        edited.into_bytes()
    } else {
        encode(&edited)
    })
}

/// Sets or removes a key, given by its path, in a file that is all YAML.
pub fn in_yaml(file: &str, path: &[&str], new: New) -> Result<String, Reason> {
    change(file, file.len() - text::without_bom(file).len()..file.len(), path, new)
}

/// Makes in a file that is all YAML the changes that lead from `old` to `new`, which may concern only lists of texts.
pub fn carry_over(file: &str, old: &serde_json::Value, new: &serde_json::Value) -> Result<String, Reason> {
    let edited = carry_over_at(file.to_owned(), &[], old, new)?;
    // An anchor can carry an edit to other places.
    let is_as_wanted = without_empties(&super::settings(&edited)?) == without_empties(new);
    if is_as_wanted {
        Ok(edited)
    } else {
        Err(Code::Uneditable.into())
    }
}

fn without_empties(value: &serde_json::Value) -> serde_json::Value {
    let Some(entries) = value.as_object() else {
        return value.clone();
    };
    let is_empty = |value: &serde_json::Value| *value == serde_json::json!([]) || *value == serde_json::json!({});
    let entries = entries.iter().map(|(key, value)| (key, without_empties(value)));
    entries.filter(|(_, value)| !is_empty(value)).collect()
}

fn carry_over_at(
    mut file: String,
    path: &[&str],
    old: &serde_json::Value,
    new: &serde_json::Value,
) -> Result<String, Reason> {
    if old == new {
        return Ok(file);
    }
    if old.is_object() || new.is_object() {
        let maps = [old, new].into_iter().filter_map(serde_json::Value::as_object);
        for key in BTreeSet::from_iter(maps.flat_map(serde_json::Map::keys)) {
            file = carry_over_at(file, &[path, &[key]].concat(), &old[key], &new[key])?;
        }
        return Ok(file);
    }
    let items: Option<Vec<String>> = serde_json::from_value(new.clone()).map_err(|_| Code::Uneditable)?;
    let edited = in_yaml(&file, path, items.as_deref().map_or(New::Nothing, New::List))?;
    // Without a list of its own, a key has the one that `<<` gives it.
    let is_inherited = items.is_none()
        && !path
            .iter()
            .fold(&super::settings(&edited)?, |value, key| &value[key])
            .is_null();
    if is_inherited {
        in_yaml(&file, path, New::List(&[]))
    } else {
        Ok(edited)
    }
}

/// Parses YAML that only the forgiving agents accept, with each faulty value blanked out.
/// Every character keeps its place.
pub fn read_forgivingly(file: &str, range: Range<usize>) -> Result<Node, Reason> {
    let error = match parse(file, range.clone()) {
        Ok(yaml) => return Ok(yaml.root),
        Err(error) => error,
    };
    let mut masked = file[..range.start].to_owned();
    for (_, line) in text::lines(&file[range.clone()]) {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        masked.push_str(&" ".repeat(indent));
        match repair::split(line).filter(|(_, value)| !repair::parses_alone(value)) {
            Some((_, value)) => {
                let end = line.trim_end().len();
                masked.extend([
                    &line[indent..end - value.len()],
                    &"x".repeat(value.chars().count()),
                    &line[end..],
                ]);
            }
            None => masked.push_str(&line[indent..]),
        }
    }
    parse(&masked, range.start..masked.len())
        .map(|yaml| yaml.root)
        .map_err(|_| error)
}

fn change(file: &str, range: Range<usize>, path: &[&str], new: New) -> Result<String, Reason> {
    let root = read_forgivingly(file, range.clone())?;
    let mut wanted = root.to_json();
    let before = wanted.clone();
    set_json(&mut wanted, path, new).ok_or(Code::Uneditable)?;
    if wanted == before {
        return Ok(file.to_owned());
    }
    let source = YamlText {
        yaml: &file[range.clone()],
        end: text::line_end(file),
    };
    let (span, replacement) = source.splice(&root, path, new).ok_or(Code::Uneditable)?;
    let yaml = spliced(source.yaml, span, &replacement);
    let edited = spliced(file, range.clone(), &yaml);
    let new_range = range.start..range.start + yaml.len();
    let newly_broken = parse(file, range).is_ok() && parse(&edited, new_range.clone()).is_err();
    let after = read_forgivingly(&edited, new_range)
        .map_err(|_| Code::Uneditable)?
        .to_json();
    let emptied = after.is_null() && wanted.as_object().is_some_and(|map| map.is_empty());
    if newly_broken || (after != wanted && !emptied) {
        Err(Code::Uneditable.into())
    } else {
        Ok(edited)
    }
}

fn set_json(value: &mut serde_json::Value, path: &[&str], new: New) -> Option<()> {
    let (key, rest) = path.split_first()?;
    let removing = matches!(new, New::Nothing);
    if value.is_null() {
        if removing {
            return Some(());
        }
        *value = serde_json::Map::new().into();
    }
    let map = value.as_object_mut()?;
    match new {
        _ if removing && !map.contains_key(*key) => {}
        _ if !rest.is_empty() => {
            let inner = map.entry(*key).or_insert(serde_json::Value::Null);
            let had_keys = inner.as_object().is_some_and(|map| !map.is_empty());
            set_json(inner, rest, new)?;
            if had_keys && inner.as_object().is_some_and(|map| map.is_empty()) {
                map.remove(*key);
            }
        }
        New::Text(text) => drop(map.insert((*key).into(), text.into())),
        New::Bool(flag) => drop(map.insert((*key).into(), flag.into())),
        New::List(items) => drop(map.insert((*key).into(), items.into())),
        New::Nothing => drop(map.remove(*key)),
    }
    Some(())
}

fn spliced(text: &str, span: Range<usize>, replacement: &str) -> String {
    [&text[..span.start], replacement, &text[span.end..]].concat()
}

struct YamlText<'a> {
    yaml: &'a str,
    end: &'static str,
}

type Splice = (Range<usize>, String);

impl YamlText<'_> {
    fn byte(&self, chars: usize) -> usize {
        self.yaml
            .char_indices()
            .nth(chars)
            .map_or(self.yaml.len(), |(at, _)| at)
    }

    fn line_start(&self, at: usize) -> usize {
        self.yaml[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)
    }

    fn next_line(&self, at: usize) -> usize {
        at + text::lines(&self.yaml[at..]).next().map_or(0, |(_, line)| line.len())
    }

    /// The bytes of an entry's value; for a missing value, the place just after the colon.
    fn value_span(&self, (key, value): &(Node, Node)) -> Option<Range<usize>> {
        let key_end = self.token_end(key)?;
        let colon = key_end + self.yaml[key_end..].find(':')? + 1;
        let start = self.yaml.len() - self.yaml[colon..].trim_start_matches([' ', '\t']).len();
        let on_this_line = !self.yaml[start..].starts_with(['\r', '\n', '#']) && start < self.yaml.len();
        if matches!(value.value, Value::Null) && !on_this_line {
            return Some(colon..colon);
        }
        let end = self.token_end(value)?.max(start);
        Some(if on_this_line { start } else { colon }..end)
    }

    /// Where a node's own text ends. The parser's spans take in blank lines and comments after it.
    fn token_end(&self, node: &Node) -> Option<usize> {
        match &node.value {
            Value::Map(entries) if node.plain => return Some(self.value_span(entries.last()?)?.end),
            Value::List(items) if node.plain => return self.token_end(items.last()?),
            _ => {}
        }
        let start = self.byte(node.chars.start);
        let written = self.yaml.get(start..self.byte(node.chars.end))?;
        let in_block = self.yaml[..start].ends_with("  ") && self.yaml[self.line_start(start)..start].trim().is_empty();
        let closing = match written.chars().next() {
            Some(mark @ ('"' | '\'')) if !node.plain && !in_block => closing_quote(written, mark),
            _ => None,
        };
        Some(closing.map_or_else(
            || {
                self.yaml[..start + written.len()]
                    .trim_end_matches([' ', '\t', '\r', '\n'])
                    .len()
            },
            |at| start + at,
        ))
    }

    fn splice(&self, map: &Node, path: &[&str], new: New) -> Option<Splice> {
        let (key, rest) = path.split_first()?;
        let Some(entry) = map.entry(key) else {
            return self.add(map, path, new);
        };
        let span = self.value_span(entry)?;
        match new {
            New::List(items)
                if rest.is_empty()
                    && let Some(splice) = self.relist(&entry.1, items) =>
            {
                Some(splice)
            }
            New::Nothing if rest.is_empty() || holds_only(&entry.1, rest) => self.remove(map, entry, span.end),
            _ if rest.is_empty() => {
                let gap = if self.yaml[..span.start].ends_with(':') {
                    " "
                } else {
                    ""
                };
                Some((
                    span.clone(),
                    format!("{gap}{}", written(new, if map.plain { &self.yaml[span] } else { "\"" })),
                ))
            }
            _ if span.is_empty() => {
                let at = self.next_line(span.end);
                Some((
                    at..at,
                    self.lines_for(at, &format!("{}  ", self.indent(&entry.0)), rest, new),
                ))
            }
            _ => self.splice(&entry.1, rest, new),
        }
    }

    /// In a list with a line for each item, the lines of those that stay, and all comments, stay as they are.
    fn relist(&self, list: &Node, items: &[String]) -> Option<Splice> {
        let (Value::List(old), true, false) = (&list.value, list.plain, items.is_empty()) else {
            return None;
        };
        let first = self.byte(old.first()?.chars.start);
        let start = self.line_start(first);
        let lead = &self.yaml[start..first];
        let indent = lead
            .trim_end()
            .strip_suffix('-')
            .filter(|indent| indent.trim().is_empty())?;
        let line_for = |item: &String| format!("{lead}{}{}", scalar::quote(item), self.end);
        let mut lines = String::new();
        let mut waiting = items;
        let mut done = start;
        for item in old.iter() {
            let item_end = self.token_end(item)?;
            let own = self.line_start(self.byte(item.chars.start)).max(done)..self.next_line(item_end);
            lines += &self.yaml[done..own.start];
            done = own.end;
            if let Some(at) = waiting.iter().position(|wanted| item.text() == Some(wanted)) {
                lines.extend(waiting[..at].iter().map(line_for));
                lines += &self.yaml[own];
                waiting = &waiting[at + 1..];
            } else if let Some(comment) = self.yaml[item_end..done].find('#') {
                lines.extend([indent, &self.yaml[item_end + comment..done]]);
            }
        }
        if !lines.is_empty() && !lines.ends_with(['\r', '\n']) {
            lines += self.end;
        }
        lines.extend(waiting.iter().map(line_for));
        // A last line without an end stays without one.
        if done != self.line_start(done) {
            lines.truncate(lines.trim_end_matches(['\r', '\n']).len());
        }
        Some((start..done, lines))
    }

    fn indent(&self, key: &Node) -> &str {
        let at = self.byte(key.chars.start);
        Some(&self.yaml[self.line_start(at)..at])
            .filter(|before| before.trim().is_empty())
            .unwrap_or_default()
    }

    fn add(&self, map: &Node, path: &[&str], new: New) -> Option<Splice> {
        if !map.plain {
            let at = self.byte(map.chars.start) + 1;
            let ([key], true) = (path, self.yaml.get(..at)?.ends_with('{')) else {
                return None;
            };
            let comma = if map.entries().is_empty() { "" } else { ", " };
            return Some((
                at..at,
                format!("{}: {}{comma}", scalar::double_quote(key), written(new, "\"")),
            ));
        }
        let (at, indent) = match map.entries() {
            [] => (0, ""),
            // Blank lines at the end of a `|+` block are part of its value, so they stay with it.
            [.., (_, last)] if last.text().is_some_and(|text| text.ends_with("\n\n")) && !last.plain => (
                self.line_start(self.byte(last.chars.end))
                    .max(self.next_line(self.token_end(map)?)),
                self.indent(&map.entries()[0].0),
            ),
            [(first, _), ..] => (self.next_line(self.token_end(map)?), self.indent(first)),
        };
        Some((at..at, self.lines_for(at, indent, path, new)))
    }

    /// The lines that spell out `path`, to be inserted at `at`.
    fn lines_for(&self, at: usize, indent: &str, path: &[&str], new: New) -> String {
        let keys = path
            .iter()
            .enumerate()
            .map(|(depth, key)| format!("{indent}{}{}:", "  ".repeat(depth), scalar::quote(key)));
        let lines = format!("{} {}", keys.collect::<Vec<_>>().join(self.end), written(new, ""));
        if at == self.line_start(at) {
            lines + self.end
        } else {
            format!("{}{lines}", self.end)
        }
    }

    fn remove(&self, map: &Node, entry: &(Node, Node), value_end: usize) -> Option<Splice> {
        let start = self.byte(entry.0.chars.start);
        let span = if map.plain {
            let end = self.next_line(value_end);
            // A comment after the value is the user's, and stays.
            if let Some(comment) = self.yaml[value_end..end].find('#') {
                return Some((start..value_end + comment, String::new()));
            }
            let start = self.line_start(start);
            // A last line without an end gives up the end of the line before it.
            let unended = end != self.line_start(end) && self.yaml[..start].ends_with(self.end);
            start - if unended { self.end.len() } else { 0 }..end
        } else if let Some(rest) = self.yaml[value_end..].trim_start().strip_prefix(',') {
            start..self.yaml.len() - rest.strip_prefix(' ').unwrap_or(rest).len()
        } else {
            self.yaml[..start].trim_end().strip_suffix(',').map_or(start, str::len)..value_end
        };
        Some((span, String::new()))
    }
}

/// Whether removing the key at `path` would leave the map empty.
fn holds_only(map: &Node, path: &[&str]) -> bool {
    path.split_first()
        .is_none_or(|(key, rest)| map.entries().len() == 1 && map.get(key).is_some_and(|inner| holds_only(inner, rest)))
}

fn written(new: New, old: &str) -> String {
    match new {
        New::Text(text) => scalar::quote_like(old, text),
        New::Bool(flag) => flag.to_string(),
        New::List(items) => {
            let item = |text: &String| {
                if text.contains([',', '[', ']', '{', '}', ':']) {
                    scalar::double_quote(text)
                } else {
                    scalar::quote(text)
                }
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        New::Nothing => String::new(),
    }
}

/// The offset just past the quote that closes the one `written` starts with.
fn closing_quote(written: &str, mark: char) -> Option<usize> {
    let mut chars = written.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if (mark == '"' && c == '\\') || (mark == '\'' && c == mark && chars.peek().is_some_and(|next| next.1 == mark))
        {
            chars.next();
        } else if c == mark {
            return Some(at + 1);
        }
    }
    None
}

/// Bytes that are not UTF-8 travel through an edit as these private characters.
const STAND_INS: Range<u32> = 0x10_fe00..0x10_ff00;

fn decode(bytes: &[u8]) -> Result<String, Reason> {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().len() < bytes.len() && chunk.valid().chars().any(|c| STAND_INS.contains(&c.into())) {
            return Err(Code::NotUtf8.into());
        }
        text.push_str(chunk.valid());
        text.extend(
            chunk
                .invalid()
                .iter()
                .filter_map(|&byte| char::from_u32(STAND_INS.start + u32::from(byte))),
        );
    }
    Ok(text)
}

fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        if STAND_INS.contains(&c.into()) {
            bytes.push((u32::from(c) - STAND_INS.start) as u8);
        } else {
            bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
        }
    }
    bytes
}
