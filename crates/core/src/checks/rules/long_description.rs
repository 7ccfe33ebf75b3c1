use crate::base::language::say;
use crate::base::text;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::standard::DESCRIPTION_LIMIT;

pub const CHECK: Check = Check {
    code: "long-description",
    severity: Severity::Error,
    title: "Description too long",
    explanation: "Copilot CLI rejects a description of more than 1,024 characters, and Pi warns. An emoji counts as two. Move the detail into the instructions.",
    agents: &["copilot"],
    example: None,
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let length = skill
        .description()
        .map(text::js_len)
        .filter(|length| *length > DESCRIPTION_LIMIT);
    length
        .map(|length| {
            Hit::at(
                skill.line_of("description"),
                say!("The description has {length} characters, and may have 1,024.", length),
            )
        })
        .into_iter()
        .collect()
}
