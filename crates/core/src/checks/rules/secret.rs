use crate::base::language::say;
use crate::base::{secrets, text};
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "secret",
    severity: Severity::Error,
    title: "Key or token",
    explanation: "Whatever is in a skill goes to the model, and to everyone you share it with. Revoke the key, and declare a variable for it under env.",
    agents: &[],
    example: None,
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hits = |text: &str| {
        secrets::find(text)
            .iter()
            .map(|span| {
                Hit::at(
                    text::line_at(text, span.start),
                    say!("This looks like a real key or token."),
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
