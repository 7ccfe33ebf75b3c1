use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "repeated-key",
    severity: Severity::Error,
    title: "Repeated key",
    explanation: "YAML allows each key once. Some agents reject the skill, and the others take the last value.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(reason) = skill.repeated.clone() else {
        return Vec::new();
    };
    let key = reason.detail.unwrap_or_default();
    let copies: Vec<_> = skill
        .written
        .iter()
        .filter(|entry| entry.is_top_level && entry.key == key)
        .collect();
    let removal = match copies[..] {
        [first, again, ..] if Some(again.line) == reason.line && skill.value(first) == skill.value(again) => skill.text
            [..again.span.start]
            .rfind('\n')
            .and_then(|start| skill.spliced(start..again.span.end, "")),
        _ => None,
    };
    vec![
        Hit::at(reason.line, msg!("The key {key} appears a second time.", key)).fix(msg!("Remove the repeat"), removal),
    ]
}
