use crate::base::language::say;
use crate::base::text;
use crate::checks::lines::Written;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "cut-by-hash",
    severity: Severity::Error,
    title: "Value cut short by #",
    explanation: "In an unquoted value, a space and # start a comment, and the model never sees the rest.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(b"---\nname: notes\ndescription: Writes notes for #releases in chat.\n---\n"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |entry: &Written| {
        let value = Some(skill.value(entry))
            .filter(|value| !value.starts_with(['"', '\'', '|', '>', '[', '{']) && !repair::has_bare_colon(value))?;
        let (_, lost) = value.split_once(" #")?;
        let hit = Hit::at(
            entry.line,
            say!(
                "The {key} ends before \"#{rest}\".",
                key = entry.key,
                rest = text::cut(lost.lines().next().unwrap_or_default(), 30, "…")
            ),
        );
        // With a space after it, it may well be meant as a comment.
        Some(if lost.starts_with(' ') {
            hit.severity(Severity::Warning)
        } else {
            hit.fix(say!("Put it in quotes"), skill.quoted(entry))
        })
    };
    skill
        .written
        .iter()
        .filter(|entry| entry.is_top_level && ["description", "when_to_use"].contains(&entry.key.as_str()))
        .filter_map(hit)
        .collect()
}
