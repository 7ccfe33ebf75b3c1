//! The form in which an agent says how a load shows in its conversation logs.

use std::path::PathBuf;

/// Where an agent keeps its logs, and how a load shows in them.
pub struct Logs {
    pub folders: Vec<PathBuf>,
    /// Only lines with this text are parsed.
    pub mark: &'static str,
    pub loads: fn(&serde_json::Value) -> Vec<Load>,
}

pub struct Load {
    /// The skill's file, or just its folder's name where the log tells no more for certain.
    pub skill: String,
    pub by_command: bool,
}

/// The text parts of a message's content, which is a string or a list of parts.
pub fn texts(content: &serde_json::Value) -> impl Iterator<Item = &str> {
    content.as_str().into_iter().chain(
        content
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|part| part["text"].as_str()),
    )
}

/// The folders whose `SKILL.md` a shell command prints. Quoting is too free to tell the whole path.
pub fn read_by_command(command: &str) -> Vec<String> {
    let prints = crate::base::pattern!(r"\b(?:cat|sed -n|head|tail|nl|bat|less|type|Get-Content)\b[^>]*?SKILL\.md")
        .is_match(command);
    let folders = crate::base::pattern!(r#"([^/\\"'\s]+)[/\\]+SKILL\.md"#)
        .captures_iter(command)
        .filter(|_| prints);
    folders.map(|found| found[1].to_owned()).collect()
}
