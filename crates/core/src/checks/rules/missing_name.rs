use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::edit::New;
use crate::frontmatter::{Node, Value, quote, standard};

pub const CHECK: Check = Check {
    code: "missing-name",
    severity: Severity::Error,
    title: "No name",
    explanation: "Gemini CLI and OpenCode do not fall back on the folder's name.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let is_blank = |name: &Node| matches!(name.value, Value::Null) || name.text() == Some("");
    if skill.fields.is_none() || !skill.field("name").is_none_or(is_blank) {
        return Vec::new();
    }
    let name = skill.place_name();
    let named = match (skill.field("name"), &skill.yaml) {
        (None, Ok(yaml)) if skill.written.first().is_some_and(|first| first.is_top_level) => {
            skill.spliced(yaml.start..yaml.start, &format!("name: {}\n", quote(&name)))
        }
        _ => skill.with_field("name", New::Text(&name)),
    };
    let mut hit = Hit::at(skill.line_of("name"), msg!("The frontmatter has no name."));
    if standard::name_faults(&name).is_empty() {
        hit = hit.fix(msg!("Name it {name}", name), named);
    }
    vec![hit]
}
