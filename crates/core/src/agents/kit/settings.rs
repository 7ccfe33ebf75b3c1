//! Reads agents' settings, which are JSON or YAML.

use crate::base::json_text::{COMMENTED, LOOSE};
use crate::base::language::Phrase;
use crate::base::pattern;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::scan::Scan;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::text;
use crate::disk::Disk;
use crate::frontmatter;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Strict,
    /// With comments and trailing commas.
    Commented,
    /// JSON5, whose keys may also be bare and whose strings may have single quotes.
    Loose,
    /// VS Code's, which also gets over a missing comma or last brace.
    Forgiving,
    Yaml,
}

/// A settings file. One that is missing or unusable holds null.
#[derive(Clone, Default)]
pub struct Settings {
    pub path: PathBuf,
    pub value: Value,
    text: String,
    /// The first line that each string is on, by the string as it is written.
    lines: OnceLock<HashMap<String, u32>>,
}

impl Settings {
    pub fn empty(path: &Path) -> Settings {
        Settings {
            path: path.to_owned(),
            ..Settings::default()
        }
    }

    pub fn read(disk: &Disk, path: &Path, dialect: Dialect) -> std::result::Result<Settings, Reason> {
        match disk.read_settings(path) {
            Ok(text) if !text::js_trim(&text).is_empty() => Settings::parse(path, text, dialect),
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                Err(Reason::at(Code::SettingsUnparsable, path).detail(Phrase::of_io(&error)))
            }
            _ => Ok(Settings::empty(path)),
        }
    }

    /// Any value, and not only an object.
    pub fn parse_any(path: &Path, text: &str, dialect: Dialect) -> std::result::Result<Value, Reason> {
        let fault = |line: usize, message: Phrase| {
            Reason::at(Code::SettingsUnparsable, path)
                .line((line > 0).then_some(line as u32))
                .detail(message)
        };
        Ok(match dialect {
            Dialect::Strict => serde_json::from_str(text::without_bom(text)).map_err(|error| {
                fault(
                    error.line(),
                    Phrase::verbatim(error.to_string().split(" at line ").next().unwrap_or_default()),
                )
            })?,
            Dialect::Commented | Dialect::Loose => {
                let options = if dialect == Dialect::Loose { &LOOSE } else { &COMMENTED };
                jsonc_parser::parse_to_serde_value(text::without_bom(text), options)
                    .map_err(|error| fault(error.line_display(), Phrase::verbatim(error.kind())))?
            }
            Dialect::Forgiving => {
                let parse =
                    |text: &str| jsonc_parser::parse_to_serde_value(text::without_bom(text), &Default::default());
                parse(text)
                    .or_else(|error| parse(&format!("{text}\n}}")).map_err(|_| error))
                    .map_err(|error| fault(error.line_display(), Phrase::verbatim(error.kind())))?
            }
            Dialect::Yaml => frontmatter::settings(text)
                .map_err(|reason| fault(reason.line.unwrap_or_default() as usize, msg!("it is not valid YAML")))?,
        })
    }

    /// `path` says where the text is from.
    pub fn parse(path: &Path, text: String, dialect: Dialect) -> std::result::Result<Settings, Reason> {
        let value = Self::parse_any(path, &text, dialect)?;
        if !value.is_object() && !value.is_null() {
            return Err(Reason::at(Code::SettingsUnparsable, path)
                .line(1)
                .detail(msg!("expected an object")));
        }
        Ok(Settings {
            path: path.to_owned(),
            value,
            text,
            lines: OnceLock::new(),
        })
    }

    /// For a file that merely describes something, and counts as absent when it is broken.
    pub fn or_empty(disk: &Disk, path: &Path) -> Settings {
        Settings::read(disk, path, Dialect::Strict).unwrap_or_else(|_| Settings::empty(path))
    }

    /// A reason that points at the line where `entry` is written.
    pub fn reason_at(&self, code: Code, entry: &str) -> Reason {
        let lines = self.lines.get_or_init(|| {
            let mut lines = HashMap::new();
            for ((_, line), number) in text::lines(&self.text).zip(1..) {
                for string in pattern!(r#""(?:[^"\\]|\\.)*""#).find_iter(line) {
                    lines.entry(string.as_str().to_owned()).or_insert(number);
                }
                if let Some(item) = line.trim().strip_prefix("- ") {
                    lines.entry(Value::from(item).to_string()).or_insert(number);
                }
            }
            lines
        });
        Reason::at(code, &self.path)
            .line(lines.get(&Value::from(entry).to_string()).copied())
            .detail(entry)
    }
}

/// The strings in a JSON list; none if it is no list.
pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

impl Scan<'_> {
    /// Reads a settings file, noting a problem if it does not parse.
    pub fn settings(&mut self, path: &Path, dialect: Dialect) -> Settings {
        Settings::read(self.disk, path, dialect).unwrap_or_else(|problem| {
            self.view.problems.push(problem);
            Settings::empty(path)
        })
    }

    /// The same, for a file without which the agent refuses to start.
    pub fn vital_settings(&mut self, path: &Path, dialect: Dialect) -> Settings {
        let known = self.view.problems.len();
        let settings = self.settings(path, dialect);
        self.view.problems[known..]
            .iter_mut()
            .for_each(|problem| problem.code = Code::SettingsFatal);
        settings
    }
}

/// The keys of an object whose keys are folders.
pub fn folder_keys(object: &Value) -> Vec<PathBuf> {
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(folder, _)| PathBuf::from(folder))
        .collect()
}
