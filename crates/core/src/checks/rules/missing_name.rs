use crate::base::language::say;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::edit::New;
use crate::frontmatter::{Node, Value, quote, standard};

pub const CHECK: Check = Check {
    code: "missing-name",
    severity: Severity::Error,
    title: "No name",
    explanation: "Gemini CLI and OpenCode do not fall back on the folder's name.",
    agents: &["gemini", "opencode"],
    example: Some(b"---\ndescription: Writes release notes from the commits. Use when preparing a release.\n---\n"),
    run,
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
    vec![
        Hit::at(skill.line_of("name"), say!("The frontmatter has no name.")).fix(
            say!("Name it {name}", name),
            named.filter(|_| standard::name_faults(&name).is_empty()),
        ),
    ]
}
