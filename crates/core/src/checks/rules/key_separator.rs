use crate::base::language::msg;
use crate::base::text;
use crate::checks::intended::Misjoined;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::Node;

pub const CHECK: Check = Check {
    code: "key-separator",
    severity: Severity::Error,
    title: "No plain colon and space after a key",
    explanation: "YAML takes no =, full-width colon or no-break space in their place. Other formats, input methods and pasted text bring them in.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let Ok(yaml) = skill.yaml.clone() else {
        return Vec::new();
    };
    let mut hits = Vec::new();
    let mut before = "";
    for (at, line) in text::lines(&skill.text[yaml.clone()]) {
        let at = yaml.start + at;
        let line = line.trim_end_matches('\n');
        if let Some(misjoined) = Misjoined::of(line)
            && is_entry(skill, at)
        {
            let Misjoined { key, value } = misjoined;
            let mut hit = Hit::at(
                skill.line_at(at),
                msg!("{key} needs a plain colon and a plain space after it.", key),
            );
            if misjoined.is_surely_a_key(before) {
                let mended = format!("{key}:{}", if value.is_empty() { "" } else { " " });
                hit = hit.fix(
                    msg!("Use a plain colon and space"),
                    skill.spliced(at..at + line.len() - value.len(), &mended),
                );
            }
            hits.push(hit);
        }
        before = line.trim_end();
    }
    hits
}

/// In a valid map, a line that looks like an entry may be part of a quoted text.
fn is_entry(skill: &Subject, at: usize) -> bool {
    let entries = skill.fields.as_ref().map_or(&[][..], |fields| fields.entries());
    // A space before a plain colon is valid, and does not become part of the key.
    let is_misread = |key: &Node| key.line == skill.line_at(at) && key.key().contains([':', '：', '=', ' ']);
    entries.is_empty() || entries.iter().any(|(key, _)| is_misread(key))
}
