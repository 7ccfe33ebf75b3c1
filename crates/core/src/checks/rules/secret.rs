use crate::base::language::msg;
use crate::base::{secrets, text};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "secret",
    severity: Severity::Error,
    title: "Key or token",
    explanation: "Whatever is in a skill goes to the model, and to everyone you share it with. Revoke the key, and declare a variable for it under env.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hits = |text: &str| {
        secrets::find(text)
            .into_iter()
            .filter(|span| !is_sample(&text[span.clone()]))
            .map(|span| {
                Hit::at(
                    text::line_at(text, span.start),
                    msg!("This looks like a real key or token."),
                )
            })
            .collect::<Vec<_>>()
    };
    let in_others = skill
        .others()
        .iter()
        .flat_map(|other| hits(&other.text).into_iter().map(|hit| hit.in_file(&other.name)));
    hits(&skill.text).into_iter().chain(in_others).collect()
}

/// Whether someone plainly typed it: it counts up, runs through the alphabet, or says what it is. It is still masked.
fn is_sample(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let signs = [
        "123456", "abcdef", "abc123", "000000", "sample", "fake_", "fake-", "changeme", "_here", "-here",
    ];
    // Letters and digits may count up by turns.
    let letters = key.replace(|c: char| c.is_ascii_digit(), "");
    // A private key is long enough to hold one of these by chance.
    key.len() < 200 && (signs.iter().any(|sign| key.contains(sign)) || letters.contains("abcdef"))
}
