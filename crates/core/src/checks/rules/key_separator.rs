use crate::base::language::say;
use crate::base::text;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "key-separator",
    severity: Severity::Error,
    title: "No plain colon and space after a key",
    explanation: "YAML does not take a full-width colon for a colon, or a no-break space for a space. Input methods and pasted text bring them in.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(b"---\nname: notes\ndescription\xef\xbc\x9aWrites release notes from the commits. Use when preparing a release.\n---\n"),
    run,
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let Ok(yaml) = skill.yaml.clone() else {
        return Vec::new();
    };
    let hit = |(at, line): (usize, &str)| {
        let (at, line) = (yaml.start + at, line.trim_end_matches('\n'));
        let (key, value) = repair::misjoined(line)?;
        // In a valid map, such a line may be part of a quoted text.
        let is_entry = skill.fields.as_ref().is_none_or(|fields| {
            fields.entries().is_empty() || fields.entries().iter().any(|(key, _)| key.line == skill.line_at(at))
        });
        let mended = format!("{key}:{}", if value.is_empty() { "" } else { " " });
        is_entry.then(|| {
            Hit::at(
                skill.line_at(at),
                say!("{key} needs a plain colon and a plain space after it.", key),
            )
            .fix(
                say!("Put them in"),
                skill.spliced(at..at + line.len() - value.len(), &mended),
            )
        })
    };
    text::lines(&skill.text[yaml.clone()]).filter_map(hit).collect()
}
