use crate::agents::codex;
use crate::base::language::msg;
use crate::base::text;
use crate::checks::subject::is_utf16;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "not-utf-8",
    severity: Severity::Error,
    title: "Not UTF-8",
    explanation: "Codex rejects the file, and the others replace the bytes that they cannot decode. Only you know which encoding was meant.",
    affects: Affects::Only(&[codex::ID]),
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    if is_utf16(&skill.bytes) {
        return Vec::new();
    }
    let Err(error) = str::from_utf8(&skill.bytes) else {
        return Vec::new();
    };
    let before = String::from_utf8_lossy(&skill.bytes[..error.valid_up_to()]);
    vec![Hit::at(
        text::line_at(&before, before.len()),
        msg!("This line holds bytes that are not UTF-8."),
    )]
}
