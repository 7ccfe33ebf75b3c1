use crate::base::language::{Phrase, msg};
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::edit::New;
use crate::frontmatter::{Node, Value};

pub const CHECK: Check = Check {
    code: "field-shape",
    severity: Severity::Warning,
    title: "Field of the wrong shape",
    explanation: "license, compatibility, version and author are text; metadata maps names to text; allowed-tools is text or a list of it; platforms and environments are lists. It is an error where Codex or Copilot CLI would reject the skill.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub const PLATFORMS: [&str; 5] = ["linux", "darwin", "macos", "windows", "win32"];

fn words(node: &Node) -> Option<Vec<&str>> {
    match &node.value {
        Value::List(items) => items.iter().map(Node::text).collect(),
        _ => None,
    }
}

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |(key, node): &(Node, Node)| {
        let name = key.text()?;
        let wants = |shape: Phrase| Some(Hit::at(key.line, msg!("{name} should be {shape}.", name, shape)));
        match (name, &node.value) {
            ("allowed-tools", _) if node.text().is_none() && words(node).is_none() => {
                Some(wants(msg!("text, or a list of it"))?.severity(Severity::Error))
            }
            (_, Value::Null) => None,
            ("metadata", Value::Map(entries)) => {
                let (inner, _) = entries.iter().find(|(_, value)| value.scalar().is_none())?;
                Some(
                    Hit::at(
                        inner.line,
                        msg!(
                            "The standard wants text for each value in metadata, and {key} is not.",
                            key = inner.key()
                        ),
                    )
                    .severity(Severity::Hint),
                )
            }
            ("metadata", _) => Some(wants(msg!("a map of names to text"))?.severity(Severity::Error)),
            ("version", Value::Number(written)) => Some(
                wants(msg!("in quotes, or 1.10 is read as 1.1"))?
                    .fix(msg!("Put it in quotes"), skill.with_field(name, New::Text(written))),
            ),
            ("license" | "compatibility" | "version" | "author", _) if node.text().is_none() => wants(msg!("text")),
            ("platforms" | "environments", _) if words(node).is_none() => wants(msg!("a list of words")),
            ("platforms", _) if words(node)?.iter().any(|word| !PLATFORMS.contains(word)) => {
                wants(msg!("chosen from linux, macos and windows"))
            }
            _ => None,
        }
    };
    skill.fields.iter().flat_map(Node::entries).filter_map(hit).collect()
}
