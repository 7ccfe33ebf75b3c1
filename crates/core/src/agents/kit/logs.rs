//! The form in which an agent says how a load shows in its conversation logs.

use crate::base::pattern;
use std::path::PathBuf;

/// Where an agent keeps its logs, and how a load shows in an entry of them.
pub struct Logs {
    pub store: Store,
    pub loads: fn(&serde_json::Value) -> Vec<Load>,
}

/// Each entry is a JSON object with a `timestamp` in ISO 8601.
pub enum Store {
    /// An entry is a line of a `.jsonl` file, which may be packed as `.jsonl.zst`.
    Lines {
        folders: Vec<PathBuf>,
        /// Only lines with one of these texts are parsed.
        marks: &'static [&'static str],
    },
    /// SQLite files, each of which is asked those of the queries that apply to it.
    Database {
        files: Vec<PathBuf>,
        queries: &'static [Queries],
    },
}

/// How to get entries from a SQLite file. Those that give rows take the result of `latest` at the last look.
pub struct Queries {
    /// Tells how far these have read from how far others have, in one file.
    pub name: &'static str,
    /// Gives 0 if the file does not have their tables.
    pub applies: &'static str,
    /// A number that grows with every change.
    pub latest: &'static str,
    pub entries: &'static str,
    /// For each folder that conversations ran in, its `project` and the time `at` which the first began, as JSON.
    pub starts: &'static str,
}

pub struct Load {
    /// The skill's file, or just its own or its folder's name where the log tells no more for certain.
    pub skill: String,
    pub by_command: bool,
}

impl Load {
    pub fn by_model(skill: impl Into<String>) -> Self {
        Self {
            skill: skill.into(),
            by_command: false,
        }
    }

    pub fn by_command(skill: impl Into<String>) -> Self {
        Self {
            skill: skill.into(),
            by_command: true,
        }
    }
}

/// What an agent has counted for itself.
pub struct OwnCount {
    pub name: String,
    pub uses: usize,
    /// In milliseconds since 1970.
    pub last: Option<i64>,
}

/// The text parts of a message's content, which is a string or a list of parts.
pub fn texts(content: &serde_json::Value) -> impl Iterator<Item = &str> {
    let parts = content.as_array().into_iter().flatten();
    content
        .as_str()
        .into_iter()
        .chain(parts.filter_map(|part| part["text"].as_str()))
}

/// The folders whose `SKILL.md` a shell command prints from its start. Quoting is too free to tell the whole path.
pub fn read_by_command(command: &str, working_folder: Option<&str>) -> Vec<Load> {
    let prints = pattern!(r"\b(?:cat|sed -n|head|tail|nl|bat|less|type|Get-Content)\b[^>]*?SKILL\.md");
    // The first page has been counted already.
    let is_later_page = pattern!(r#"\bsed -n [\\"']*(?:[2-9]|\d\d)|\btail -n \+(?:[2-9]|\d\d)"#);
    let last_name = |path: &str| Some(pattern!(r#"([^/\\"'\s]+)[/\\"'\s]*$"#).captures(path)?[1].to_owned());
    let mut here = working_folder.and_then(last_name);
    let mut folders = Vec::new();
    for step in pattern!(r"&&|;|\n").split(command) {
        if let Some(moved) = pattern!(r"\bcd (.+)").captures(step) {
            here = last_name(&moved[1]);
        }
        if !prints.is_match(step) || is_later_page.is_match(step) {
            continue;
        }
        for file in pattern!(r#"(?:([^/\\"'\s]+)[/\\]+|[\s"'])SKILL\.md"#).captures_iter(step) {
            let named = file
                .get(1)
                .map(|folder| folder.as_str())
                .filter(|folder| *folder != ".");
            folders.extend(named.map(str::to_owned).or_else(|| here.clone()));
        }
    }
    folders.into_iter().map(Load::by_model).collect()
}
