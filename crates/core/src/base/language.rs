//! Sentences as data, worded in a language only when they are shown.
//!
//! English stands in the code, and is the key to the catalogues in `locales/`.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub enum Language {
    /// A setting that the window resolves. Unresolved, it reads as English.
    #[default]
    #[serde(rename = "system")]
    System,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    Chinese,
}

static CHINESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let catalogues = [
        include_str!("../../locales/zh-CN/reading.json"),
        include_str!("../../locales/zh-CN/checks.json"),
        include_str!("../../locales/zh-CN/review.json"),
        include_str!("../../locales/zh-CN/sources.json"),
        include_str!("../../locales/zh-CN/changing.json"),
        include_str!("../../locales/zh-CN/agents.json"),
        include_str!("../../locales/zh-CN/app.json"),
        include_str!("../../locales/zh-CN/triggers.json"),
        include_str!("../../locales/zh-CN/versions.json"),
    ];
    let parse = |json| serde_json::from_str::<HashMap<String, String>>(json).expect("a valid catalogue");
    catalogues.into_iter().flat_map(parse).collect()
});

/// What stands around a name in a sentence for the window, which sets it as code. These are Unicode's isolates: they are
/// invisible wherever the sentence is shown as plain text.
pub const NAME_MARKS: [char; 2] = ['\u{2068}', '\u{2069}'];

/// The slots whose text names a skill, a set, a file or a key.
const NAME_SLOTS: &str = "name names old new to other caller called inner local set sets plugin branch source place \
    path file files folder script target subpath link top user project key keys variable written meant";

impl Language {
    /// A fixed text in this language. One that is not in the catalogue comes back as it is.
    pub fn local(self, english: &str) -> &str {
        match self {
            Language::Chinese => CHINESE.get(english).map_or(english, String::as_str),
            Language::System | Language::English => english,
        }
    }

    /// Chinese has a space beside Latin letters and digits, and none between its own characters. A catalogue cannot
    /// know which a value starts or ends with.
    fn append(self, text: &mut String, more: &str) {
        let is_han = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
        let (left, right) = (text.trim_end_matches(' '), more.trim_start_matches(' '));
        let is_seen = |c: &char| !NAME_MARKS.contains(c);
        let gap = match (left.chars().rfind(is_seen), right.chars().find(is_seen)) {
            _ if self != Language::Chinese => None,
            (Some(last), Some(first)) if is_han(last) && is_han(first) => Some(""),
            (Some(last), Some(first)) if is_han(last) && first.is_ascii_alphanumeric() => Some(" "),
            (Some(last), Some(first)) if last.is_ascii_alphanumeric() && is_han(first) => Some(" "),
            _ => None,
        };
        match gap {
            Some(gap) => *text = [left, gap, right].concat(),
            None => text.push_str(more),
        }
    }
}

/// An English pattern, and the values for its `{names}`. It has no `Display`, so it cannot be shown in no language.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    english: Cow<'static, str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<(Cow<'static, str>, Value)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A name, a path or a number, which is never translated.
    Text(String),
    Phrase(Phrase),
}

impl Phrase {
    /// For a text from a table. Elsewhere, `msg!` makes phrases.
    pub fn fixed(english: &'static str) -> Phrase {
        Phrase {
            english: english.into(),
            values: Vec::new(),
        }
    }

    /// A text that is already worded, or is not ours to word.
    pub fn verbatim(text: impl ToString) -> Phrase {
        Phrase::fixed("{text}").with("text", &text.to_string())
    }

    /// The name of a skill, a set or a file, on its own.
    pub fn name(name: impl ToString) -> Phrase {
        Phrase::fixed("{name}").with("name", &name.to_string())
    }

    pub fn with(mut self, name: &'static str, value: &(impl ToValue + ?Sized)) -> Phrase {
        self.values.push((name.into(), value.to_value()));
        self
    }

    pub fn to(&self, language: Language) -> String {
        self.worded(language, false)
    }

    /// With [`NAME_MARKS`] around each name, if `marks_names`.
    pub fn worded(&self, language: Language, marks_names: bool) -> String {
        let is_marked = |slot: &str| marks_names && NAME_SLOTS.split(' ').any(|known| known == slot);
        let [start, end] = NAME_MARKS;
        // One pass over the pattern, so that braces in a user's text stay as they are.
        let mut parts = language.local(&self.english).split('{');
        let mut worded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let slot = part.split_once('}');
            let value = slot.and_then(|(name, _)| self.values.iter().find(|(known, _)| known == name));
            match (value, slot) {
                (Some((slot, value)), Some((_, rest))) => {
                    match value {
                        Value::Text(text) if is_marked(slot) => {
                            language.append(&mut worded, &format!("{start}{text}{end}"))
                        }
                        Value::Text(text) => language.append(&mut worded, text),
                        Value::Phrase(inner) => language.append(&mut worded, &inner.worded(language, marks_names)),
                    }
                    language.append(&mut worded, rest);
                }
                _ => worded.extend(["{", part]),
            }
        }
        worded
    }

    pub fn english(&self) -> String {
        self.to(Language::English)
    }

    /// Carries the phrase through an interface that takes only I/O errors.
    pub fn into_io(self, kind: io::ErrorKind) -> io::Error {
        io::Error::new(kind, Carried(self))
    }

    /// An I/O error in plain words. The system's rarer errors stay in its own.
    pub fn of_io(error: &io::Error) -> Phrase {
        if let Some(Carried(phrase)) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
            return phrase.clone();
        }
        match error.kind() {
            io::ErrorKind::NotFound => msg!("there is no such file"),
            io::ErrorKind::PermissionDenied => msg!("permission is denied"),
            _ => Phrase::verbatim(error),
        }
    }

    /// One skill by its name, several by their number. Copies of one name are one skill.
    pub fn skills<'a>(names: impl IntoIterator<Item = &'a String>) -> Phrase {
        match Vec::from_iter(std::collections::BTreeSet::from_iter(names))[..] {
            [only] => Phrase::name(only),
            ref names => msg!("{count} skills", count = names.len()),
        }
    }

    /// Neither language has more than these two forms.
    pub fn counted(number: usize, one: Phrase, many: Phrase) -> Phrase {
        if number == 1 { one } else { many }
    }
}

#[derive(Debug)]
struct Carried(Phrase);

impl std::error::Error for Carried {}

impl std::fmt::Display for Carried {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0.english())
    }
}

/// What can fill a slot of a phrase.
pub trait ToValue {
    fn to_value(&self) -> Value;
}

impl<T: std::fmt::Display + ?Sized> ToValue for T {
    fn to_value(&self) -> Value {
        Value::Text(self.to_string())
    }
}

impl ToValue for Phrase {
    fn to_value(&self) -> Value {
        Value::Phrase(self.clone())
    }
}

/// As `format!`, but makes a [`Phrase`]. Every value is named.
macro_rules! msg {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($english:literal) => { $crate::base::language::Phrase::fixed($english) };
    ($english:literal, $($name:ident $(= $value:expr)?),+ $(,)?) => {{
        // The compiler holds the names to the pattern.
        let _ = format_args!($english, $($name = ""),+);
        $crate::base::language::Phrase::fixed($english)
            $(.with(stringify!($name), &$crate::base::language::msg!(@value $name $($value)?)))+
    }};
}
pub(crate) use msg;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_marked_only_when_asked_and_keep_their_spaces_in_chinese() {
        let phrase = Phrase::fixed("{agent}拒绝{names}的副本")
            .with("agent", "Pi")
            .with("names", &Phrase::name("notes"));
        assert_eq!(phrase.to(Language::Chinese), "Pi 拒绝 notes 的副本");
        assert_eq!(
            phrase.worded(Language::Chinese, true),
            "Pi 拒绝 \u{2068}notes\u{2069} 的副本"
        );
    }

    #[test]
    fn chinese_is_spaced_by_what_a_value_starts_and_ends_with() {
        for pattern in ["共享{names}的副本", "共享 {names} 的副本"] {
            let with = |names: &str| Phrase::fixed(pattern).with("names", names).to(Language::Chinese);
            assert_eq!(with("2 个技能"), "共享 2 个技能的副本");
            assert_eq!(with("提取PDF"), "共享提取PDF 的副本");
        }
    }
}
