//! What the author of a faulty line meant. Each function gives `None` where two readings are possible, and then no
//! fix is offered.

use crate::base::pattern;
use crate::frontmatter::{HIDE_KEY, KEYS, repair};

/// Keys whose value is one text, so that brackets in it are no list.
const TEXT_KEYS: [&str; 4] = ["name", "description", "when_to_use", "argument-hint"];
/// Keys whose value is a sentence.
const PROSE_KEYS: [&str; 3] = ["description", "when_to_use", "compatibility"];
/// Keys whose value is a map, so that a colon in it is no text.
const MAP_KEYS: [&str; 3] = ["metadata", "env", "hooks"];
/// Keys that no agent of ours needs, and that skills often have.
const OTHER_KEYS: [&str; 10] = [
    "tags", "triggers", "keywords", "category", "model", "tools", "agent", "hooks", "env", "title",
];

/// A line at the margin that looks like a key and a value, joined by something other than a colon and a space.
pub struct Misjoined<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

impl<'a> Misjoined<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        if let Some((key, value)) = repair::misjoined(line) {
            return Some(Self { key, value });
        }
        if repair::split(line).is_some() || pattern!(r"^\w+://").is_match(line) {
            return None;
        }
        let marked = pattern!(r"^([A-Za-z_][A-Za-z0-9_.-]*)\s*(?::=|=>|[=＝：:])\s*(.*)$");
        let spaced = pattern!(r"^(\S+)\s+(.+)$");
        let found = match marked.captures(line) {
            Some(found) => found,
            None => spaced.captures(line).filter(|found| takes(&found[1], &found[2]))?,
        };
        Some(Self {
            key: found.get(1)?.as_str(),
            value: found.get(2)?.as_str(),
        })
    }

    /// Whether it cannot be the end of a sentence that `before` began.
    pub fn is_surely_a_key(&self, before: &str) -> bool {
        if is_known_key(self.key) {
            return !breaks_off(before) || self.key.contains(['-', '_']);
        }
        let is_lower_case = pattern!(r"^[a-z][a-z0-9_-]+$").is_match(self.key);
        is_lower_case && !breaks_off(before) && !ends_a_sentence(self.value)
    }
}

fn is_known_key(word: &str) -> bool {
    let plain = |key: &str| key.to_lowercase().replace('_', "-");
    KEYS.iter().chain(&OTHER_KEYS).any(|key| plain(key) == plain(word))
}

/// Whether the line, whatever its indent, is one of the known keys with its colon.
pub fn is_known_entry(line: &str) -> bool {
    repair::split(line).is_some_and(|(key, _)| !key.contains(char::is_uppercase) && is_known_key(key))
}

/// Whether it is a key and a value, however they are joined.
pub fn looks_like_an_entry(line: &str) -> bool {
    Misjoined::of(line).is_some()
        || repair::split(line).is_some_and(|(key, _)| !key.contains(char::is_uppercase) || is_known_key(key))
}

/// Whether a line break between these two falls in a script that has no spaces.
pub fn need_no_space(before: char, after: char) -> bool {
    let spaceless = pattern!(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u{3001}-\u{303f}\u{30fc}\u{ff01}-\u{ff5e}]");
    [before, after]
        .iter()
        .all(|c| spaceless.is_match(c.encode_utf8(&mut [0; 4])))
}

/// Whether the line break before this offset, with any indent after it, stands for nothing.
pub fn breaks_a_word(text: &str, line_start: usize) -> bool {
    let before = text[..line_start]
        .strip_suffix('\n')
        .and_then(|before| before.chars().next_back());
    let after = text[line_start..].trim_start_matches([' ', '\t']).chars().next();
    before
        .zip(after)
        .is_some_and(|(before, after)| need_no_space(before, after))
}

pub fn on_one_line(value: &str) -> String {
    let mut joined = String::new();
    for (at, line) in crate::base::text::lines(value) {
        if at > 0 && !breaks_a_word(value, at) {
            joined.push(' ');
        }
        joined.push_str(line.trim());
    }
    joined
}

/// Whether `value` is of the kind that `key` takes. With only a space between them, that is all that marks a key.
fn takes(key: &str, value: &str) -> bool {
    match key {
        HIDE_KEY | "user-invocable" => pattern!(r"^(?:true|false|yes|no)$").is_match(value),
        "allowed-tools" => value.starts_with(|c: char| c.is_uppercase() || "[\"".contains(c)),
        "argument-hint" => value.starts_with(['[', '<', '"']),
        "description" => value.starts_with(|c: char| c.is_uppercase() || c == '"'),
        "when_to_use" => true,
        _ => false,
    }
}

fn ends_a_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?', '。', '！', '？'])
}

/// Words that cannot stand alone as a key, or end a value.
const LINKING_WORDS: &str = "a an the and or but nor for from to of in on at by with without into about as if when \
    whenever while that which is are be use uses it its this these their your such including like via";

fn is_linking(word: &str) -> bool {
    LINKING_WORDS
        .split_whitespace()
        .any(|known| word.eq_ignore_ascii_case(known))
}

/// Whether the line stops where a sentence cannot.
pub fn breaks_off(line: &str) -> bool {
    line.ends_with([',', '，', '、', ';']) || line.rsplit(' ').next().is_some_and(is_linking)
}

/// Whether the line could be a key that has lost its colon, or its place at the margin.
fn could_be_a_key(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    looks_like_an_entry(line)
        || is_known_key(first)
        || is_known_key(
            &line
                .split_whitespace()
                .take(2)
                .collect::<Vec<_>>()
                .join("-")
                .replace(':', ""),
        )
        || pattern!(r"^(?:[a-z]+(?:_\w+)+\b|\w{1,12}\s*[：＝=]|[-*] )").is_match(line)
}

/// Whether every line of the value plainly goes on with the sentence before it.
pub fn is_one_text(key: &str, value: &str) -> bool {
    let lines: Vec<_> = value.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() > 1 && !PROSE_KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)) {
        return false;
    }
    let is_finished = lines.last().is_some_and(|last| ends_a_sentence(last));
    lines.windows(2).all(|pair| goes_on(pair[0], pair[1], is_finished))
}

/// `is_finished` says whether the whole value ends as a sentence does.
fn goes_on(before: &str, line: &str, is_finished: bool) -> bool {
    if could_be_a_key(line) || before.contains(" # ") {
        return false;
    }
    let first = line.split_whitespace().next().unwrap_or_default();
    if breaks_off(before) || is_linking(first) {
        return true;
    }
    // A new sentence starts with a capital, and a key does not.
    if first.contains('-') || (ends_a_sentence(before) && first.starts_with(char::is_lowercase)) {
        return false;
    }
    let is_full_line = line.split_whitespace().count() > 6;
    ends_a_sentence(line) || (is_finished && is_full_line)
}

/// Where a comment starts that is plainly one: set off by two spaces, or marked as a note to the author.
pub fn comment_start(value: &str) -> Option<usize> {
    let comment = pattern!(r"(?:[ \t]{2,}|\t)#|[ \t]#\s*(?:TODO|FIXME|NOTE|XXX)\b");
    comment.find(value).map(|found| found.start())
}

/// The text that a value stands for, without the quotes or brackets that were meant to delimit it.
/// The value must be on one line, and without its comment.
pub fn text_of<'a>(key: &str, value: &'a str) -> Option<&'a str> {
    let holds_another_key = pattern!(
        r"\s(?:description|allowed-tools|disable-model-invocation|user-invocable|argument-hint|when_to_use):(?:\s|$)"
    );
    // `a # b` is a comment to YAML, and `issue # 5` is text to a person.
    if MAP_KEYS.contains(&key) || holds_another_key.is_match(value) || value.contains(" # ") || value.ends_with(" #") {
        return None;
    }
    match value.chars().next()? {
        mark @ ('"' | '\'') => without_quotes(value, mark),
        '[' | '{' => without_brackets(key, value),
        '`' | '“' | '‘' | '「' if pattern!(r"^.[^`“‘「]*[`”’」]$").is_match(value) => None,
        '-' if value.starts_with("- ") => None,
        _ if value.matches('"').count() % 2 == 1 => None,
        _ => Some(value),
    }
}

fn without_quotes(value: &str, mark: char) -> Option<&str> {
    // It may or may not be an escape.
    if value.contains('\\') {
        return None;
    }
    if repair::is_quoted(value) {
        let inner = &value[1..value.len() - 1];
        if outside_quotations(inner, mark).is_some() {
            return Some(inner);
        }
    }
    // As in `"Deploy" or "ship" starts it`, where the marks are the text's own.
    let outside = outside_quotations(value, mark)?;
    if has_words(&outside) && !outside.contains(" #") {
        Some(value)
    } else {
        None
    }
}

/// What is left of a text without its quotations, if each mark plainly opens or closes one.
fn outside_quotations(text: &str, mark: char) -> Option<String> {
    let mut outside = String::new();
    let mut is_inside = false;
    for (at, c) in text.char_indices() {
        let before = text[..at].chars().next_back().unwrap_or(' ');
        let after = text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_apostrophe = c == '\'' && before.is_alphanumeric() && after.is_alphanumeric();
        if c != mark || is_apostrophe {
            if !is_inside {
                outside.push(c);
            }
            continue;
        }
        let opens = !before.is_ascii_alphanumeric() && !".,!?".contains(before) && !after.is_whitespace();
        let closes = !before.is_whitespace() && !after.is_ascii_alphanumeric();
        if (is_inside && !closes) || (!is_inside && !opens) {
            return None;
        }
        is_inside = !is_inside;
    }
    if is_inside { None } else { Some(outside) }
}

fn without_brackets<'a>(key: &str, value: &'a str) -> Option<&'a str> {
    if !TEXT_KEYS.contains(&key) {
        return None;
    }
    let outside = pattern!(r"\[[^\[\]]*\]|\{[^{}]*\}").replace_all(value, "");
    // A hint's brackets mark what may be left out.
    if key == "argument-hint" {
        let is_list = pattern!(r#"^\[\s*["']"#).is_match(value);
        let is_closed = value.matches(['[', '{']).count() == value.matches([']', '}']).count();
        return if is_closed && !is_list { Some(value) } else { None };
    }
    if outside.contains(['[', ']', '{', '}']) {
        return None;
    }
    // As in `[Beta] Writes notes`.
    if has_words(&outside) {
        return Some(value);
    }
    let only_item = pattern!(r#"^\[\s*(?:"([^"\\]+)"|'([^']+)'|([^\s"'\[\],:][^"\[\],:]*?))\s*\]$"#).captures(value)?;
    only_item.iter().skip(1).flatten().next().map(|item| item.as_str())
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}
