use crate::base::language::say;
use crate::base::text;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::{KEYS, Node};

pub const CHECK: Check = Check {
    code: "misspelt-key",
    severity: Severity::Warning,
    title: "Misspelt key",
    explanation: "Agents ignore a key that they do not know, and capitals count.",
    agents: &[],
    example: Some(b"---\nname: notes\ndescription: Writes release notes from the commits. Use when preparing a release.\ndisable_model_invocation: true\n---\n"),
    run,
};

/// Keys in their own right that are one letter from one of `KEYS`.
const OTHERS: [&str; 4] = ["authors", "versions", "content", "disallowed-tools"];

/// The known key that this one is a slip for.
fn meant(key: &str) -> Option<&'static str> {
    let plain = |key: &str| {
        key.to_lowercase()
            .replace(['-', '_', ' '], "")
            .chars()
            .collect::<Vec<_>>()
    };
    let is_near = |known: &&str| {
        let (a, b) = (plain(key), plain(known));
        let same_start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let (a, b) = (&a[same_start..], &b[same_start..]);
        let same_end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
        match (&a[..a.len() - same_end], &b[..b.len() - same_end]) {
            ([], []) => true,
            ([a, b], [c, d]) => (a, b) == (d, c),
            (a, b) => a.len() <= 1 && b.len() <= 1 && known.len() > 5,
        }
    };
    KEYS.into_iter()
        .find(is_near)
        .filter(|_| !KEYS.contains(&key) && !OTHERS.contains(&key))
}

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |(key, _): &(Node, Node)| {
        let (written, meant) = (key.text()?, meant(key.text()?)?);
        let (start, line) = text::lines(&skill.text).nth(key.line as usize - 1)?;
        let renamed = line
            .find(written)
            .filter(|_| skill.field(meant).is_none())
            .and_then(|at| skill.spliced(start + at..start + at + written.len(), meant));
        Some(
            Hit::at(
                key.line,
                say!("No agent knows {written}. Did you mean {meant}?", written, meant),
            )
            .fix(say!("Change it to {meant}", meant), renamed),
        )
    };
    skill.fields.iter().flat_map(Node::entries).filter_map(hit).collect()
}
