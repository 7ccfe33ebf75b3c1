use crate::base::language::say;
use crate::base::text;
use crate::checks::subject::is_utf16;
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "not-utf-8",
    severity: Severity::Error,
    title: "Not UTF-8",
    explanation: "Codex rejects the file, and the others replace the bytes that they cannot decode. Only you know which encoding was meant.",
    agents: &["codex"],
    example: Some(b"---\nname: notes\ndescription: caf\xe9\n---\n"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(error) = str::from_utf8(&skill.bytes).err().filter(|_| !is_utf16(&skill.bytes)) else {
        return Vec::new();
    };
    let before = String::from_utf8_lossy(&skill.bytes[..error.valid_up_to()]);
    vec![Hit::at(
        text::line_at(&before, before.len()),
        say!("This line holds bytes that are not UTF-8."),
    )]
}
