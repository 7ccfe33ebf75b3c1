use super::field_shape::PLATFORMS;
use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::Value;
use crate::frontmatter::{KEYS, Node};

pub const CHECK: Check = Check {
    code: "misspelt-key",
    severity: Severity::Warning,
    title: "Misspelt key",
    explanation: "Agents ignore a key that they do not know, and capitals count.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

/// Keys in their own right that are one letter from one of `KEYS`.
const OTHERS: [&str; 6] = [
    "authors",
    "versions",
    "content",
    "disallowed-tools",
    "environment",
    "argument",
];

/// The known key that this one is a slip for.
pub fn meant(key: &str) -> Option<&'static str> {
    if KEYS.contains(&key) || OTHERS.contains(&key) {
        return None;
    }
    KEYS.into_iter().find(|known| is_slip_for(key, known))
}

/// Apart from capitals and separators, they differ by two swapped letters, or in a long key by one letter.
fn is_slip_for(key: &str, known: &str) -> bool {
    let letters = |key: &str| Vec::from_iter(key.to_lowercase().replace(['-', '_', ' '], "").chars());
    let mut written = &letters(key)[..];
    let mut right = &letters(known)[..];
    while !written.is_empty() && written.first() == right.first() {
        written = &written[1..];
        right = &right[1..];
    }
    while !written.is_empty() && written.last() == right.last() {
        written = &written[..written.len() - 1];
        right = &right[..right.len() - 1];
    }
    match (written, right) {
        ([], []) => true,
        ([a, b], [c, d]) => a == d && b == c,
        _ => written.len() <= 1 && right.len() <= 1 && known.len() > 5,
    }
}

/// These four are everyday words, which authors use for notes of their own. Only the value shows that one is meant.
fn fits(value: &Node, key: &str) -> bool {
    let words = match &value.value {
        Value::List(items) => items.iter().map(Node::text).collect(),
        _ => value.text().map(|text| vec![text]),
    };
    let all = |is_one: fn(&str) -> bool| {
        words
            .as_ref()
            .is_some_and(|words| words.iter().all(|word| is_one(word)))
    };
    match key {
        "platforms" => all(|word| PLATFORMS.contains(&word)),
        "context" => value.text() == Some("fork"),
        "environments" | "arguments" => matches!(value.value, Value::List(_)) && all(|word| !word.contains(' ')),
        _ => true,
    }
}

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |(key, value): &(Node, Node)| {
        let written = key.text()?;
        let meant = meant(written).filter(|meant| fits(value, meant))?;
        let (start, line) = text::lines(&skill.text).nth(key.line as usize - 1)?;
        let mut hit = Hit::at(
            key.line,
            msg!("No agent knows {written}. Did you mean {meant}?", written, meant),
        );
        if skill.field(meant).is_none()
            && let Some(at) = line.find(written)
        {
            let renamed = skill.spliced(start + at..start + at + written.len(), meant);
            hit = hit.fix(msg!("Change it to {meant}", meant), renamed);
        }
        Some(hit)
    };
    skill.fields.iter().flat_map(Node::entries).filter_map(hit).collect()
}
