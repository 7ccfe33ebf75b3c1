use crate::base::language::say;
use crate::checks::lines::Written;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "unquoted-colon",
    severity: Severity::Error,
    title: "Unquoted colon",
    explanation: "In YAML, a colon and a space start a nested map unless the value is in quotes. Some agents repair this, so the skill seems to work.",
    agents: &["pi", "copilot"],
    example: Some(b"---\nname: notes\ndescription: Use for: release notes\n---\n"),
    run,
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let has_colon = |value: &str| {
        !value.starts_with(['|', '>'])
            && repair::has_bare_colon(&value.replace('\n', " "))
            && !repair::parses_alone(value)
    };
    // An indented `key: value` under a finished value is more likely a key with a stray indent.
    let is_prose = |value: &str| {
        value
            .lines()
            .skip(1)
            .all(|line| repair::split(line).is_none_or(|(key, _)| key.contains(char::is_uppercase)))
    };
    let faulty = skill
        .written
        .iter()
        .filter(|entry| skill.fault.is_some() && entry.at_margin.is_empty() && has_colon(skill.value(entry)));
    let hit = |entry: &Written| {
        Hit::at(
            entry.line,
            say!("The {key} has a colon and no quotes.", key = entry.key),
        )
    };
    faulty
        .map(|entry| {
            hit(entry).fix(
                say!("Put it in quotes"),
                skill.quoted(entry).filter(|_| is_prose(skill.value(entry))),
            )
        })
        .collect()
}
