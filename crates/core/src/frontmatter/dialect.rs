//! Where other YAML libraries part from YAML 1.2. They are consulted only for text on which they might.

use super::{Node, Parsed, Value};
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::base::text;
use std::ops::Range;

/// As libyaml reads it, which Codex and Copilot CLI use. `parsed` is our own reading of `file[range]`.
pub fn libyaml(file: &str, range: Range<usize>, parsed: &Parsed) -> Result<Node, Reason> {
    let is_unusual = |c: char| (c.is_control() && c != '\r' && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}');
    let has_unusual = text::may_be_unusual(&file[range.clone()]) && file[range.clone()].contains(is_unusual);
    match parsed {
        Ok(yaml) if !has_unusual && !has_empty_key(&yaml.root) => Ok(yaml.root.clone()),

        // Our parser stopped before it could apply the limits, and libyaml is slow on what exceeds them.
        Err(reason) if reason.code == Code::PastLimit || file[range.clone()].matches(['[', '{', '*']).count() > 500 => {
            Err(reason.clone())
        }
        _ => {
            let first_line = text::line_at(file, range.start);
            let refusal = |error: yaml_serde::Error| {
                let line = first_line + error.location().map_or(0, |at| at.line().saturating_sub(1) as u32);
                let own = || {
                    Reason::from(Code::YamlError)
                        .line(line)
                        .detail(error.to_string().split(" at ").next().unwrap_or_default())
                };
                parsed.as_ref().err().cloned().unwrap_or_else(own)
            };
            yaml_serde::from_str(&file[range])
                .map(|value| node(value, first_line))
                .map_err(refusal)
        }
    }
}

/// As js-yaml reads it, which Gemini CLI and OpenCode use.
pub fn js_yaml(file: &str, range: Range<usize>, parsed: &Parsed) -> Result<Node, Reason> {
    let Ok(yaml) = parsed else {
        return libyaml(file, range, parsed);
    };
    let fault = |line: u32, cause: Phrase| Reason::from(Code::YamlError).line(line).detail(cause);
    let suspect = if text::may_be_unusual(&file[range.clone()]) {
        &file[range.clone()]
    } else {
        ""
    };
    let control = suspect.find(|c: char| c.is_control() && !matches!(c, '\t' | '\r' | '\n' | '\u{85}'));
    let control = control.map(|at| {
        fault(
            text::line_at(file, range.start + at),
            msg!("it holds a control character"),
        )
    });
    let empty_key = has_empty_key(&yaml.root).then(|| fault(yaml.root.line, msg!("a value has no key")));
    let tag = yaml
        .unknown_tag
        .map(|line| fault(line, msg!("a value starts with ! and has no quotes")));
    yaml.repeated
        .clone()
        .or(control)
        .or(empty_key)
        .or(tag)
        .map_or_else(|| Ok(yaml.root.clone()), Err)
}

/// Bare text that YAML 1.1 takes for a date or a number.
pub fn is_typed_in_yaml_1_1(node: &Node) -> bool {
    let shape = |text: &str| {
        text.chars()
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect::<String>()
    };
    let bare = node
        .text()
        .filter(|text| node.plain && text.starts_with(|c: char| c.is_ascii_digit()))
        .map(shape);
    bare.is_some_and(|shape| {
        shape == "0000-00-00" || shape.starts_with("0000-00-00T00:00:00") || shape.chars().all(|c| c == '0' || c == '_')
    })
}

fn has_empty_key(map: &Node) -> bool {
    map.entries().iter().any(|(key, _)| matches!(key.value, Value::Null))
}

fn node(value: yaml_serde::Value, line: u32) -> Node {
    use yaml_serde::Value as Other;
    let value = match value {
        Other::Null => Value::Null,
        Other::Bool(flag) => Value::Bool(flag),
        Other::Number(number) => Value::Number(number.to_string().into()),
        Other::String(text) => Value::Text(text.into()),
        Other::Sequence(items) => Value::List(items.into_iter().map(|item| node(item, line)).collect()),
        Other::Mapping(entries) => Value::Map(
            entries
                .into_iter()
                .map(|(key, value)| (node(key, line), node(value, line)))
                .collect(),
        ),
        Other::Tagged(tagged) => return node(tagged.value, line),
    };
    Node {
        value,
        line,
        chars: 0..0,
        plain: false,
    }
}

/// With the keys of each `<<` taken in, as YAML 1.1 has it. A map's own keys win, and then the first that gives one.
pub fn with_merges(node: &Node) -> Node {
    let Value::Map(entries) = &node.value else {
        return node.clone();
    };
    let (merges, own): (Vec<_>, Vec<_>) = entries.iter().partition(|(key, _)| key.text() == Some("<<"));
    let sources = merges
        .into_iter()
        .flat_map(|(_, value)| std::iter::once(value).chain(value.items()));
    // Lookups give the last of a key.
    let mut all = Vec::from_iter(sources.rev().flat_map(|source| with_merges(source).entries().to_vec()));
    all.extend(own.into_iter().map(|(key, value)| (key.clone(), with_merges(value))));
    Node {
        value: Value::Map(all.into()),
        ..node.clone()
    }
}
