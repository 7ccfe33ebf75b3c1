use crate::base::language::say;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::Node;

pub const CHECK: Check = Check {
    code: "long-compatibility",
    severity: Severity::Warning,
    title: "Compatibility too long",
    explanation: "The standard allows 500 characters.",
    agents: &[],
    example: None,
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let length = skill
        .field("compatibility")
        .and_then(Node::text)
        .map(|text| text.trim().chars().count())
        .filter(|length| *length > 500);
    length
        .map(|length| {
            Hit::at(
                skill.line_of("compatibility"),
                say!("compatibility has {length} characters, and may have 500.", length),
            )
        })
        .into_iter()
        .collect()
}
