use crate::base::language::say;
use crate::checks::subject::{from_utf16, is_utf16};
use crate::checks::{Check, Fix, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "utf-16",
    severity: Severity::Error,
    title: "Saved as UTF-16",
    explanation: "Agents read only UTF-8. Windows PowerShell writes UTF-16 unless told otherwise.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(b"\xff\xfe-\0-\0-\0\n\0n\0a\0m\0e\0:\0 \0n\0o\0t\0e\0s\0\n\0d\0e\0s\0c\0r\0i\0p\0t\0i\0o\0n\0:\0 \0d\0\n\0-\0-\0-\0\n\0"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = || {
        Hit::at(1, say!("The file is saved as UTF-16.")).fix(
            say!("Save as UTF-8"),
            from_utf16(&skill.bytes).map(|text| Fix::Bytes(text.into_bytes())),
        )
    };
    is_utf16(&skill.bytes).then(hit).into_iter().collect()
}
