//! YAML 1.2 as a tree that knows where each value stands in its file.

use super::scalar;
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::base::text;
use foldhash::{HashMap, HashSet, HashSetExt};
use saphyr_parser::{Event, Parser, ScalarStyle, Span};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

const DEPTH_LIMIT: usize = 64;

const NODE_LIMIT: usize = 100_000;

/// Characters that Pi reads as text and our parser stops at, each with the private one that stands in for it.
const STAND_INS: [(&str, &str); 2] = [("\0", "\u{10fffd}"), ("\u{feff}", "\u{10fffc}")];

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written.
    Number(Arc<str>),
    /// Not the parser's own string, which has room to spare.
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// The line in the file.
    pub line: u32,
    /// Characters, not bytes, from the start of the YAML.
    pub chars: Range<usize>,
    /// Written without quotes, a block mark or brackets.
    pub plain: bool,
}

#[derive(Debug)]
pub struct Yaml {
    pub root: Node,
    /// The first key that appears twice in one map. Some agents refuse it; lookups give the last.
    pub repeated: Option<Reason>,
    /// The first alias past the 100 that Pi's parser allows for one anchor.
    pub alias_flood: Option<Reason>,
    /// The line of the first tag outside the core schema.
    pub unknown_tag: Option<u32>,
}

pub type Parsed = Result<Yaml, Reason>;

impl Node {
    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().rfind(|(name, _)| name.text() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.entry(key)?.1)
    }

    pub fn line_of(&self, key: &str) -> Option<u32> {
        Some(self.entry(key)?.0.line)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The same, to be kept without a copy.
    pub fn shared_text(&self) -> Option<Arc<str>> {
        match &self.value {
            Value::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// Any scalar but null, as text.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text),
            Value::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.value, Value::Bool(true))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(text) => text.parse().map_or_else(|_| (**text).into(), serde_json::Value::Number),
            Value::Text(text) => (**text).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|(key, value)| (key.key(), value.to_json()))
                .collect(),
        }
    }

    /// This node as a map key.
    pub fn key(&self) -> String {
        self.scalar().map_or_else(|| self.to_json().to_string(), str::to_owned)
    }
}

/// Parses `file[range]`. Lines in the result count from the start of the file.
pub fn parse(file: &str, range: Range<usize>) -> Parsed {
    let first_line = text::line_at(file, range.start);
    let source = &file[range];
    parse_from(source, first_line).or_else(|fault| {
        // Agents take a closing brace at the margin, and our parser does not. No other character changes its place.
        match crate::base::pattern!(r"(?m)(\r?\n)\}([ \t]*\r?)$").replace_all(source, "}$1$2") {
            Cow::Owned(moved) => parse_from(&moved, first_line).map_err(|_| fault),
            Cow::Borrowed(_) => Err(fault),
        }
    })
}

fn parse_from(source: &str, first_line: u32) -> Parsed {
    let stand_ins: Vec<_> = STAND_INS
        .into_iter()
        .filter(|(real, _)| source.contains(real))
        .collect();
    let input = stand_ins.iter().fold(Cow::from(source), |input, (real, stand_in)| {
        input.replace(real, stand_in).into()
    });
    let mut builder = Builder {
        first_line,
        stand_ins,
        ..Builder::default()
    };

    for event in Parser::new_from_str(&input) {
        let (event, span) = event.map_err(|error| explain(source, first_line, error.marker().line(), error.info()))?;
        builder.take(event, span)?;
    }
    let empty = || Node {
        value: Value::Null,
        line: first_line,
        chars: 0..0,
        plain: true,
    };
    let Builder {
        root,
        repeated,
        alias_flood,
        unknown_tag,
        ..
    } = builder;
    Ok(Yaml {
        root: root.unwrap_or_else(empty),
        repeated,
        alias_flood,
        unknown_tag,
    })
}

/// Names the common slips, and points at the line to mend and not where the parser gave up.
fn explain(source: &str, first_line: u32, line: usize, message: &str) -> Reason {
    let lines: Vec<_> = text::lines(source)
        .map(|(_, line)| line.trim_end())
        .take(line)
        .collect();
    let at = |index: usize, code: Code| Reason::from(code).line(first_line + index as u32);
    let last = lines.len().saturating_sub(1);
    let written = lines.get(last).copied().unwrap_or_default();
    if message.contains("recursion limit") {
        return at(last, Code::PastLimit).detail(msg!("its frontmatter is nested more than 64 levels deep"));
    } else if written.trim_start_matches(' ').starts_with('\t') {
        return at(last, Code::YamlTab);
    } else if let Some(index) = lines.iter().position(|line| super::repair::misjoined(line).is_some()) {
        return at(index, Code::YamlError).detail(msg!("a key needs a plain colon and a plain space after it"));
    }
    match super::repair::split(written) {
        Some((key, value)) if super::repair::has_bare_colon(value) => at(last, Code::YamlColon).detail(key),
        _ => {
            let stray = |line: &&str| line.starts_with(char::is_alphanumeric) && super::repair::split(line).is_none();
            let index = match lines.iter().position(stray) {
                Some(index) if message.contains("simple key") => index,
                _ => last,
            };
            at(index, Code::YamlError).detail(message)
        }
    }
}

/// A finished node, with the sizes that the limits are counted in.
#[derive(Clone)]
struct Built {
    node: Node,
    nodes: usize,
    depth: usize,
    alias_weight: usize,
}

struct Open {
    anchor: usize,
    span: Span,
    items: Vec<Built>,
}

#[derive(Default)]
struct Builder {
    first_line: u32,
    stand_ins: Vec<(&'static str, &'static str)>,
    open: Vec<Open>,
    /// Each anchor's node, and how often it is used, itself included.
    base_dirs: HashMap<usize, (Built, usize)>,
    nodes: usize,
    root: Option<Node>,
    repeated: Option<Reason>,
    alias_flood: Option<Reason>,
    unknown_tag: Option<u32>,
}

impl Builder {
    fn line(&self, span: Span) -> u32 {
        self.first_line + (span.start.line() as u32).saturating_sub(1)
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), Reason> {
        let line = self.line(span);
        let chars = span.start.index()..span.end.index();
        let fault = |message: Phrase| Reason::from(Code::YamlError).line(line).detail(message);
        let past = |message: Phrase| Reason::from(Code::PastLimit).line(line).detail(message);
        let (built, anchor) = match event {
            Event::DocumentStart(_) if self.root.is_some() => {
                return Err(fault(msg!("a second document starts here")));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push(Open {
                    anchor,
                    span,
                    items: Vec::new(),
                });
                if self.open.len() > DEPTH_LIMIT {
                    return Err(past(msg!("its frontmatter is nested more than 64 levels deep")));
                }
                return Ok(());
            }
            Event::Scalar(written, style, anchor, tag) => {
                let plain = style == ScalarStyle::Plain;
                if tag.as_ref().is_some_and(|tag| !tag.is_yaml_core_schema()) {
                    self.unknown_tag.get_or_insert(line);
                }
                let written = self
                    .stand_ins
                    .iter()
                    .fold(written, |text, (real, stand_in)| text.replace(stand_in, real).into());
                let value = scalar::resolve(written, plain, tag.as_deref());
                self.nodes += 1;
                (
                    Built {
                        node: Node {
                            value,
                            line,
                            chars,
                            plain: plain && tag.is_none(),
                        },
                        nodes: 1,
                        depth: 0,
                        alias_weight: 1,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let (target, uses) = self
                    .base_dirs
                    .get_mut(&anchor)
                    .ok_or_else(|| fault(msg!("an alias refers to itself")))?;
                *uses += 1;
                let alias_weight = target.alias_weight.saturating_mul(*uses);
                let node = Node {
                    line,
                    chars,
                    plain: false,
                    value: target.node.value.clone(),
                };
                // A long text counts for many nodes, since each alias copies it.
                let nodes = target.nodes + node.scalar().map_or(0, |text| text.len() / 64);
                let built = Built {
                    node,
                    nodes,
                    depth: target.depth,
                    alias_weight,
                };
                if alias_weight > 100 {
                    self.alias_flood
                        .get_or_insert_with(|| Reason::from(Code::YamlAliases).line(line));
                }
                self.nodes += nodes;
                (built, 0)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(open) = self.open.pop() else { return Ok(()) };
                self.nodes += 1;
                let anchor = open.anchor;
                (self.close(open, event == Event::MappingEnd, span), anchor)
            }
            _ => return Ok(()),
        };
        if self.nodes > NODE_LIMIT || built.depth > DEPTH_LIMIT {
            return Err(past(msg!(
                "its frontmatter expands to more than 100,000 values or 64 levels"
            )));
        }
        if anchor != 0 {
            self.base_dirs.insert(anchor, (built.clone(), 1));
        }
        match self.open.last_mut() {
            Some(open) => open.items.push(built),
            None => self.root = Some(built.node),
        }
        Ok(())
    }

    fn close(&mut self, open: Open, is_map: bool, end: Span) -> Built {
        let nodes = 1 + open.items.iter().map(|item| item.nodes).sum::<usize>();
        let depth = 1 + open.items.iter().map(|item| item.depth).max().unwrap_or(0);
        let alias_weight = open.items.iter().map(|item| item.alias_weight).max().unwrap_or(0);
        // Only brackets give the opening event a length. A block ends with its last value.
        let plain = open.span.is_empty();
        let last = open.items.iter().map(|item| item.node.chars.end).max();
        let chars = match last {
            Some(last) if plain => open.span.start.index()..last,
            _ => open.span.start.index()..end.start.index() + 1,
        };
        let mut items = open.items.into_iter().map(|item| item.node);
        let value = if is_map {
            let entries: Arc<[_]> = std::iter::from_fn(|| items.next().zip(items.next())).collect();
            let mut seen = HashSet::with_capacity(entries.len());
            let mut keys = entries.iter().map(|(key, _)| key);
            if let Some(key) = keys.find(|key| {
                key.scalar()
                    .is_some_and(|text| !seen.insert((key.text().is_some(), text)))
            }) {
                self.repeated
                    .get_or_insert_with(|| Reason::from(Code::YamlRepeatedKey).line(key.line).detail(key.key()));
            }
            drop(seen);
            Value::Map(entries)
        } else {
            Value::List(items.collect())
        };
        Built {
            node: Node {
                value,
                line: self.line(open.span),
                chars,
                plain,
            },
            nodes,
            depth,
            alias_weight,
        }
    }
}
