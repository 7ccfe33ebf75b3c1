use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{Value, dialect, quote};

pub const CHECK: Check = Check {
    code: "not-text",
    severity: Severity::Error,
    title: "Name or description is not text",
    explanation: "YAML reads 12 as a number and true as a flag. Pi before 0.84.3 drops a skill with such a name, and later versions use the folder's.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |key: &str| {
        let node = skill.field(key).filter(|node| !matches!(node.value, Value::Null))?;
        // A list in brackets has a check of its own.
        let is_other = (node.text().is_none() && (node.plain || !matches!(node.value, Value::List(_))))
            || dialect::is_typed_in_yaml_1_1(node);
        if !is_other {
            return None;
        }
        let entry = skill
            .written
            .iter()
            .find(|entry| entry.is_top_level && entry.key == key);
        let quoted = entry
            .zip(node.scalar())
            .filter(|(entry, text)| skill.value(entry).starts_with(text))
            .and_then(|(entry, text)| skill.spliced(entry.span.start..entry.span.start + text.len(), &quote(text)));
        let hit = Hit::at(skill.line_of(key), msg!("The {key} is not read as text.", key));
        Some(hit.fix(msg!("Put it in quotes"), quoted))
    };
    ["name", "description"].into_iter().filter_map(hit).collect()
}
