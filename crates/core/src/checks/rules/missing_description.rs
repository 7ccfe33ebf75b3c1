use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{Node, Value};

pub const CHECK: Check = Check {
    code: "missing-description",
    severity: Severity::Error,
    title: "No description",
    explanation: "The description is all that the model sees when it chooses a skill.",
    affects: Affects::All,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let is_blank = |node: &Node| {
        matches!(node.value, Value::Null) || node.text().is_some_and(|text| text::js_trim(text).is_empty())
    };
    let is_missing = skill.fields.is_some() && skill.field("description").is_none_or(is_blank);
    if !is_missing {
        return Vec::new();
    }
    vec![Hit::at(
        skill.line_of("description"),
        msg!("The frontmatter has no description."),
    )]
}
