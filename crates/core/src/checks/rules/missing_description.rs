use crate::base::language::say;
use crate::base::text;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::{Node, Value};

pub const CHECK: Check = Check {
    code: "missing-description",
    severity: Severity::Error,
    title: "No description",
    explanation: "The description is all that the model sees when it chooses a skill.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(b"---\nname: notes\n---\nSteps.\n"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let is_blank = |node: &Node| {
        matches!(node.value, Value::Null) || node.text().is_some_and(|text| text::js_trim(text).is_empty())
    };
    let is_missing = skill.fields.is_some() && skill.field("description").is_none_or(is_blank);
    is_missing
        .then(|| {
            Hit::at(
                skill.line_of("description"),
                say!("The frontmatter has no description."),
            )
        })
        .into_iter()
        .collect()
}
