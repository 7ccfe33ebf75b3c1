use super::misspelt_key;
use crate::base::language::msg;
use crate::checks::lines::Written;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject, intended};
use crate::frontmatter::{Node, repair};

pub const CHECK: Check = Check {
    code: "wrapped-to-margin",
    severity: Severity::Error,
    title: "Continued line not indented",
    explanation: "A value may go on over several lines only if those lines are indented.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let mut hits = Vec::new();
    for entry in &skill.written {
        let Some(&(at, line)) = entry.at_margin.first() else {
            continue;
        };
        let hit = Hit::at(line, msg!("The {key} goes on here without an indent.", key = entry.key));
        if skill.fault.is_some() {
            let is_joined = intended::breaks_a_word(&skill.text, at) && !skill.value(entry).starts_with('|');
            let label = if is_joined {
                msg!("Join the lines")
            } else {
                msg!("Indent it")
            };
            hits.push(hit.fix(label, indented(skill, entry)));
        } else if entry.key == "description" && is_taken_for_a_key(skill, line) {
            hits.push(hit.fix(msg!("Put it in quotes"), skill.quoted(entry)));
        }
    }
    hits
}

/// With a colon in it, a wrapped line is valid YAML: a key of several words, which no agent reads.
fn is_taken_for_a_key(skill: &Subject, line: u32) -> bool {
    let mut keys = skill.fields.iter().flat_map(Node::entries).map(|(key, _)| key);
    keys.any(|key| key.line == line && key.key().contains(' ') && misspelt_key::meant(&key.key()).is_none())
}

fn indented(skill: &Subject, entry: &Written) -> Option<Fix> {
    let value = skill.value(entry);
    let first_line = value.lines().next()?;
    let is_closed = value.starts_with(['"', '\'', '[', '{']) && repair::parses_alone(first_line);
    if is_closed || !intended::is_one_text(&entry.key, value) {
        return None;
    }
    // A block's lines must all be indented alike.
    let second_line = value.lines().nth(1)?;
    let width = second_line.len() - second_line.trim_start_matches(' ').len();
    let indent = " ".repeat(if width == 0 { 2 } else { width });
    let mut indented = value.to_owned();
    for (at, _) in entry.at_margin.iter().rev() {
        let at = at - entry.span.start;
        if !value.starts_with('|') && intended::breaks_a_word(value, at) {
            indented.remove(at - 1);
        } else {
            indented.insert_str(at, &indent);
        }
    }
    skill.spliced(entry.span.clone(), &indented)
}
