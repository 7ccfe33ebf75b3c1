//! What an agent does for a skill's own file: the tools that it allows, and the commands that it runs unasked.

use super::signs::{self, sign};
use super::text::{Text, has};
use super::{Ability, Level, Point};
use crate::base::invisible;
use crate::frontmatter::fence::LOOSE;
use crate::frontmatter::{Node, edit};

/// Many skills have always allowed that. It needs a look only when an update starts to.
pub fn allows_any_command(point: &Point) -> bool {
    point.kind == Ability::PreApprovesTools
        && has(
            sign!(r"^(?:\*|(?:bash|powershell|shell)(?:\([\ *:]*\))?)$"),
            &point.what,
        )
}

pub fn read(text: &Text, points: &mut Vec<Point>) {
    let on_load = sign!(r"(?:^|\s)!`([^`\n]+)` | ^\ *```!\s*\n((?s:.+?))\n\ *```");
    for command in text.find(on_load) {
        let reaches_out = [
            &signs::CALL,
            &signs::CREDENTIALS,
            &signs::SECRET_VARIABLE,
            &signs::PACKAGE_RUN,
        ];
        let level = match reaches_out.iter().any(|sign| has(sign, command.text)) {
            true => Level::Look,
            false => Level::Ordinary,
        };
        points.push(text.point(Ability::RunsByItself, level, command.at, command.text));
    }
    for link in text.find(sign!(r"\]\(<?((?:\.\./|~/|file:)[^)\s>]*)")) {
        let depth = text.file.matches('/').count();
        if !link.text.starts_with("../") || link.text.matches("../").count() > depth {
            points.push(text.point(Ability::LeavesFolder, Level::Ordinary, link.at, link.text));
        }
    }
    let Ok(block) = LOOSE.find(text.body) else { return };
    let yaml = &text.body[block.yaml.clone()];
    // An escape can spell any key, and any invisible character.
    if !["allowed-tools", "hooks", "\\"].iter().any(|word| yaml.contains(word)) {
        return;
    }
    // Claude Code repairs frontmatter that does not parse, so it is read forgivingly here too.
    let fields = edit::read_forgivingly(text.body, block.yaml.clone()).ok();
    for (key, value) in fields.iter().flat_map(Node::entries).filter(|_| yaml.contains('\\')) {
        let value = value.text().map_or_else(|| value.key(), Into::into);
        let at = block.yaml.start + yaml.find(&key.key()).unwrap_or_default();
        if let Some(run) = invisible::runs(&value)
            .pop()
            .filter(|run| !yaml.contains(&value[run.clone()]))
        {
            points.push(text.point_known_by(
                Ability::HidesText,
                Level::Look,
                at,
                &invisible::spelling(&value[run]),
                &value,
            ));
        }
    }
    let value = |key: &str| {
        let at = yaml.find(&format!("{key}:")).unwrap_or_default();
        let value = match &fields {
            Some(fields) => fields.get(key).map(Node::key)?,
            None => yaml
                .lines()
                .find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?
                .to_owned(),
        };
        Some((block.yaml.start + at, value))
    };
    if let Some((at, tools)) = value("allowed-tools") {
        for tool in super::text::hits(sign!(r"[\w*:.-]+(?:\([^)]*\))?"), &tools).filter(|tool| tool.text != "null") {
            points.push(text.point(Ability::PreApprovesTools, Level::Ordinary, at, tool.text));
        }
    }
    if let Some((at, hooks)) = value("hooks").filter(|(_, hooks)| !matches!(&**hooks, "null" | "{}" | "[]")) {
        points.push(text.point(Ability::RunsByItself, Level::Look, at, &hooks));
    }
}
