use crate::base::language::msg;
use crate::checks::lines::Written;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "unquoted-colon",
    severity: Severity::Error,
    title: "Unquoted colon",
    explanation: "In YAML, a colon and a space start a nested map unless the value is in quotes. Some agents repair this, so the skill seems to work.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    if skill.fault.is_none() {
        return Vec::new();
    }
    let has_colon = |entry: &&Written| {
        let value = skill.value(entry);
        // A line that starts with a tab has a check of its own.
        entry.at_margin.is_empty()
            && !value.contains("\n\t")
            && !value.starts_with(['|', '>'])
            && repair::has_bare_colon(&value.replace('\n', " "))
            && !repair::parses_alone(value)
    };
    let hit = |entry: &Written| {
        let message = msg!("The {key} has a colon and no quotes.", key = entry.key);
        Hit::at(entry.line, message).fix(msg!("Put it in quotes"), skill.quoted(entry))
    };
    skill.written.iter().filter(has_colon).map(hit).collect()
}
