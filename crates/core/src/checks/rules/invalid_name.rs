use crate::base::language::Phrase;
use crate::base::{pattern, sentences};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{Node, standard};

pub const CHECK: Check = Check {
    code: "invalid-name",
    severity: Severity::Warning,
    title: "Invalid name",
    explanation: "The standard allows 1 to 64 lower-case letters, digits and single hyphens between them. It is an error where Codex or Copilot CLI would reject the name. Rename the skill, so that links and settings follow.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(name) = skill.field("name").and_then(Node::text).filter(|name| !name.is_empty()) else {
        return Vec::new();
    };
    let Some(fault) = standard::name_faults(name).into_iter().next() else {
        return Vec::new();
    };
    let message = sentences::sentence(&fault, Phrase::verbatim(""), &|_| String::new());
    let is_tolerated = pattern!(r"^[A-Za-z0-9][A-Za-z0-9_.: -]{0,63}$").is_match(name.trim());
    let severity = if is_tolerated {
        Severity::Warning
    } else {
        Severity::Error
    };
    vec![Hit::at(skill.line_of("name"), message).severity(severity)]
}
