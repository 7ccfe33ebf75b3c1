//! Gives a JSON text a new value, touching only the members that differ. Comments and layout stay.

use super::{pattern, text};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;
use std::ops::Range;

/// JSON with comments and trailing commas.
pub const COMMENTED: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// JSON5. Whether an agent takes it is settled before a file is edited.
pub const LOOSE: ParseOptions = ParseOptions {
    allow_loose_object_property_names: true,
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: true,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: true,
    allow_extended_string_escapes: true,
    ..COMMENTED
};
/// A new list of at most this many plain values goes on one line.
const SHORT_LIST: usize = 4;

/// A blank text counts as an empty object. It reads each number just as `rewrite` does, which therefore sees no change
/// in one that has more digits than a float holds.
pub fn parse(written: &str) -> Option<Value> {
    let parsed = jsonc_parser::parse_to_ast(text::without_bom(written), &CollectOptions::default(), &LOOSE).ok()?;
    Some(
        parsed
            .value
            .map_or_else(|| Value::Object(Default::default()), Value::from),
    )
}

/// `None` if `written` does not parse.
pub fn rewrite(written: &str, wanted: &Value) -> Option<String> {
    let json = text::without_bom(written);
    let bom = &written[..written.len() - json.len()];
    let Some(root) = jsonc_parser::parse_to_ast(json, &CollectOptions::default(), &LOOSE)
        .ok()?
        .value
    else {
        // There may be comments, but no value.
        let comments = if json.trim().is_empty() {
            String::new()
        } else {
            format!("{}\n", json.trim_end())
        };
        return rewrite(&format!("{bom}{comments}{{}}\n"), wanted);
    };
    let body = Writer::for_text(json).value(&root, wanted, false);
    Some([bom, &json[..root.start()], &body, &json[root.end()..]].concat())
}

struct Writer<'t> {
    text: &'t str,
    line_end: &'static str,
    indent: &'t str,
    /// What follows a colon, and a comma within a line.
    space: &'static str,
    /// What stands inside the braces of an object on one line.
    padding: &'static str,
}

/// A property or an element, as it is written.
struct Member<'n, 't> {
    key: Option<&'n str>,
    span: Range<usize>,
    value: &'n ast::Value<'t>,
}

#[derive(Clone, Copy)]
struct Wanted<'v> {
    key: Option<&'v str>,
    value: &'v Value,
}

/// What becomes of the members of one container. The numbers count its written members.
enum Fate<'v> {
    Stays(usize, Wanted<'v>),
    Goes(usize),
    Comes(Wanted<'v>),
}

/// The white space that one container has between its parts.
struct Spacing {
    first: String,
    between: String,
    last: String,
}

impl<'t> Writer<'t> {
    fn for_text(text: &'t str) -> Self {
        Self {
            text,
            line_end: text::line_end(text),
            indent: pattern!(r#"(?m)^([ \t]+)["{]"#)
                .captures(text)
                .and_then(|line| line.get(1))
                .map_or("  ", |it| it.as_str()),
            space: if text.contains("\":") && !text.contains("\": ") {
                ""
            } else {
                " "
            },
            padding: if text.contains("{ \"") { " " } else { "" },
        }
    }

    fn value(&self, node: &ast::Value<'t>, wanted: &Value, inline: bool) -> String {
        let (members, wanted): (Vec<Member>, Vec<Wanted>) = match (node, wanted) {
            (ast::Value::Object(object), Value::Object(map)) => (
                object.properties.iter().map(Member::property).collect(),
                map.iter()
                    .map(|(key, value)| Wanted { key: Some(key), value })
                    .collect(),
            ),
            (ast::Value::Array(array), Value::Array(items)) => (
                array.elements.iter().map(Member::element).collect(),
                items.iter().map(|value| Wanted { key: None, value }).collect(),
            ),
            _ if Value::from(node.clone()) == *wanted => return self.text[node.start()..node.end()].to_owned(),
            _ => return self.fresh(wanted, self.margin_at(node.start()), inline),
        };
        self.container(node, &members, &align(&members, &wanted), inline)
    }

    fn container(&self, node: &ast::Value<'t>, members: &[Member<'_, 't>], fates: &[Fate], inline: bool) -> String {
        // The text before a member, or before the closing bracket.
        let gap = |index: usize| {
            let start = index
                .checked_sub(1)
                .map_or(node.start() + 1, |before| members[before].span.end);
            &self.text[start..members.get(index).map_or(node.end() - 1, |member| member.span.start)]
        };
        let spacing = self.spacing(node, members.len(), &gap, inline);
        let inline = !spacing.first.contains('\n');
        let margin = spacing.first.rsplit('\n').next().unwrap_or_default();

        let mut out = self.text[node.start()..node.start() + 1].to_owned();
        let mut is_empty = true;
        // The member whose gap is still right as it is written, if nothing has come or gone just before it.
        let mut undisturbed = Some(0);
        let mut comments = String::new();
        let mut closing_comments = comments_in(gap(members.len()));
        let last_written = fates.iter().rposition(|fate| !matches!(fate, Fate::Comes(_)));
        for (position, fate) in fates.iter().enumerate() {
            let (index, body) = match fate {
                Fate::Stays(index, wanted) => (Some(*index), self.member(&members[*index], *wanted, inline)),
                Fate::Comes(wanted) => (None, self.fresh_member(*wanted, margin, inline)),
                Fate::Goes(index) => match self.emptied(&members[*index], inline) {
                    Some(body) => (Some(*index), body),
                    None => {
                        comments += &comments_in(gap(*index));
                        undisturbed = None;
                        continue;
                    }
                },
            };
            match index {
                Some(index) if undisturbed == Some(index) => out += gap(index),
                _ => {
                    match index {
                        Some(index) => comments += &comments_in(gap(index)),
                        None if Some(position) > last_written => comments += &std::mem::take(&mut closing_comments),
                        None => {}
                    }
                    let (comma, space) = if is_empty {
                        ("", &spacing.first)
                    } else {
                        (",", &spacing.between)
                    };
                    out += comma;
                    out += &self.after_comments(std::mem::take(&mut comments), space);
                }
            }
            out += &body;
            is_empty = false;
            undisturbed = index.map(|index| index + 1);
        }

        let closing = gap(members.len());
        comments += &closing_comments;
        if undisturbed == Some(members.len()) {
            out += closing;
        } else if !is_empty || !comments.is_empty() {
            if !is_empty && without_comma(closing) != closing {
                out.push(',');
            }
            out += &self.after_comments(comments, &spacing.last);
        }
        out + &self.text[node.end() - 1..node.end()]
    }

    fn spacing(&self, node: &ast::Value, count: usize, gap: &dyn Fn(usize) -> &'t str, inline: bool) -> Spacing {
        let space = |index| gap(index)[gap(index).trim_end().len()..].to_owned();
        let is_object = matches!(node, ast::Value::Object(_));
        let (first, last) = match count {
            0 if gap(0).contains('\n') || (is_object && !inline) => {
                let line = format!("{}{}", self.line_end, self.margin_at(node.start()));
                (format!("{line}{}", self.indent), line)
            }
            0 if is_object => (self.padding.to_owned(), self.padding.to_owned()),
            0 => (String::new(), String::new()),
            _ => (space(0), space(count)),
        };
        let between = match count {
            _ if first.contains('\n') => first.clone(),
            2.. => space(1),
            _ => self.space.to_owned(),
        };
        Spacing { first, between, last }
    }

    /// A comment that runs to the end of its line must not swallow what follows.
    fn after_comments(&self, comments: String, space: &str) -> String {
        let needs_line_end = comments.lines().last().is_some_and(|line| line.contains("//")) && !space.contains('\n');
        comments + if needs_line_end { self.line_end } else { space }
    }

    fn member(&self, member: &Member<'_, 't>, wanted: Wanted, inline: bool) -> String {
        let start = match wanted.key {
            Some(key) if member.key != Some(key) => format!("{}:{}", Value::from(key), self.space),
            _ => self.text[member.span.start..member.value.start()].to_owned(),
        };
        start + &self.value(member.value, wanted.value, inline)
    }

    /// A property that holds comments stays, empty, so that they do too.
    fn emptied(&self, member: &Member<'_, 't>, inline: bool) -> Option<String> {
        let empty = match member.value {
            ast::Value::Object(_) => Value::Object(Default::default()),
            ast::Value::Array(_) => Value::Array(Vec::new()),
            _ => return None,
        };
        let key = Some(member.key?);
        let has_comments = self.value(member.value, &empty, inline).len() > "{}".len();
        has_comments.then(|| self.member(member, Wanted { key, value: &empty }, inline))
    }

    fn fresh_member(&self, wanted: Wanted, margin: &str, inline: bool) -> String {
        let start = wanted.key.map(|key| format!("{}:{}", Value::from(key), self.space));
        start.unwrap_or_default() + &self.fresh(wanted.value, margin, inline)
    }

    /// `margin` is the indent of the line that it starts on.
    fn fresh(&self, value: &Value, margin: &str, inline: bool) -> String {
        let (open, close, members): (_, _, Vec<_>) = match value {
            Value::Object(map) => (
                '{',
                '}',
                map.iter()
                    .map(|(key, value)| Wanted { key: Some(key), value })
                    .collect(),
            ),
            Value::Array(items) => (
                '[',
                ']',
                items.iter().map(|value| Wanted { key: None, value }).collect(),
            ),
            plain => return plain.to_string(),
        };
        let is_short =
            value.is_array() && members.len() <= SHORT_LIST && !members.iter().any(|it| it.value.is_object());
        let deeper = format!("{margin}{}", self.indent);
        let parts: Vec<_> = members
            .iter()
            .map(|member| self.fresh_member(*member, &deeper, inline))
            .collect();
        if parts.is_empty() {
            format!("{open}{close}")
        } else if inline || is_short {
            let padding = if value.is_object() { self.padding } else { "" };
            format!(
                "{open}{padding}{}{padding}{close}",
                parts.join(&format!(",{}", self.space))
            )
        } else {
            let line = format!("{}{deeper}", self.line_end);
            format!(
                "{open}{line}{}{}{margin}{close}",
                parts.join(&format!(",{line}")),
                self.line_end
            )
        }
    }

    fn margin_at(&self, offset: usize) -> &'t str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |end| end + 1)..offset];
        &line[..line.len() - line.trim_start().len()]
    }
}

impl<'n, 't> Member<'n, 't> {
    fn property(property: &'n ast::ObjectProp<'t>) -> Self {
        Self {
            key: Some(property.name.as_str()),
            span: property.start()..property.end(),
            value: &property.value,
        }
    }

    fn element(value: &'n ast::Value<'t>) -> Self {
        Self {
            key: None,
            span: value.start()..value.end(),
            value,
        }
    }
}

/// Pairs properties by their keys, and elements by their values. One that takes another's place is a change of it.
fn align<'v>(members: &[Member], wanted: &[Wanted<'v>]) -> Vec<Fate<'v>> {
    let old_label = |member: &Member| {
        member
            .key
            .map_or_else(|| Value::from(member.value.clone()).to_string(), Into::into)
    };
    let new_label = |wanted: &Wanted| wanted.key.map_or_else(|| wanted.value.to_string(), Into::into);
    let old: Vec<String> = members.iter().map(old_label).collect();
    let new: Vec<String> = wanted.iter().map(new_label).collect();
    let mut fates = Vec::new();
    for run in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
        let mut coming = wanted[run.new_range()].iter().copied();
        for index in run.old_range() {
            fates.push(
                coming
                    .next()
                    .map_or(Fate::Goes(index), |wanted| Fate::Stays(index, wanted)),
            );
        }
        fates.extend(coming.map(Fate::Comes));
    }
    fates
}

/// A gap holds white space, comments and at most one comma.
fn without_comma(gap: &str) -> String {
    pattern!(r"(?s)(//[^\n]*|/\*.*?\*/)|,")
        .replace_all(gap, "$1")
        .into_owned()
}

/// With the white space before them.
fn comments_in(gap: &str) -> String {
    without_comma(gap).trim_end().to_owned()
}
