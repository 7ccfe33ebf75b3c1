use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::Node;

pub const CHECK: Check = Check {
    code: "long-compatibility",
    severity: Severity::Warning,
    title: "Compatibility too long",
    explanation: "The standard allows 500 characters.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let text = skill.field("compatibility").and_then(Node::text);
    let length = text.map_or(0, |text| text.trim().chars().count());
    if length <= 500 {
        return Vec::new();
    }
    let message = msg!("compatibility has {length} characters; the limit is 500.", length);
    vec![Hit::at(skill.line_of("compatibility"), message)]
}
