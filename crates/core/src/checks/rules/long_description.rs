use crate::agents::copilot;
use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::standard::DESCRIPTION_LIMIT;

pub const CHECK: Check = Check {
    code: "long-description",
    severity: Severity::Error,
    title: "Description too long",
    explanation: "Copilot CLI rejects a description of more than 1,024 characters, and Pi warns. An emoji counts as two. Move the detail into the instructions.",
    affects: Affects::Only(&[copilot::ID]),
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let length = skill.description().map_or(0, text::js_len);
    if length <= DESCRIPTION_LIMIT {
        return Vec::new();
    }
    let message = msg!("The description has {length} characters; the limit is 1,024.", length);
    vec![Hit::at(skill.line_of("description"), message)]
}
