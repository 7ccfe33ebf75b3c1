use crate::base::language::msg;
use crate::checks::lines::Written;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "needs-quotes",
    severity: Severity::Error,
    title: "Value needs quotes",
    explanation: "A value that starts with a bracket, a backtick, @, *, & or !, or that goes on after a closing quote, is YAML syntax and not text.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let mut hits = Vec::new();
    for entry in skill.written.iter().filter(|entry| entry.at_margin.is_empty()) {
        let value = skill.value(entry);
        let breaks_yaml = value.starts_with(['[', '{', '`', '@', '*', '%', '"', '\''])
            && skill.fault.is_some()
            && !repair::parses_alone(value);
        if !breaks_yaml && !is_misread(skill, entry) {
            continue;
        }
        let hit = Hit::at(
            entry.line,
            msg!("The {key} is read as YAML syntax, not as text.", key = entry.key),
        );
        hits.push(hit.fix(msg!("Put it in quotes"), skill.quoted(entry)));
    }
    hits
}

/// Whether a text is valid YAML that means something else: a list, or a first word taken for an anchor or a tag.
fn is_misread(skill: &Subject, entry: &Written) -> bool {
    if !entry.is_top_level || !["name", "description", "argument-hint"].contains(&entry.key.as_str()) {
        return false;
    }
    let value = skill.value(entry);
    if value.starts_with(['&', '!'])
        && !value.starts_with("!!")
        && let Some((word, _)) = value[1..].split_once(' ')
    {
        let is_used_anchor = skill.text.contains(&format!("*{word}"));
        return !is_used_anchor;
    }
    value.starts_with('[')
}
