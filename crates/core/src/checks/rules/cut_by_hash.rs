use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject, intended};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "cut-by-hash",
    severity: Severity::Error,
    title: "Value cut short by #",
    explanation: "In an unquoted value, a space and # start a comment, and the model never sees the rest.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let mut hits = Vec::new();
    for entry in &skill.written {
        let value = skill.value(entry);
        let is_plain = !value.starts_with(['"', '\'', '|', '>', '[', '{']) && !repair::has_bare_colon(value);
        if !entry.is_top_level || !["description", "when_to_use"].contains(&entry.key.as_str()) || !is_plain {
            continue;
        }
        let Some((kept, lost)) = value.split_once(" #") else {
            continue;
        };
        let rest = text::cut(lost.lines().next().unwrap_or_default(), 30, "…");
        let hit = Hit::at(
            entry.line,
            msg!("The {key} ends before \"#{rest}\".", key = entry.key, rest),
        );
        let may_be_comment = lost.starts_with(' ') || intended::comment_start(value).is_some_and(|at| at <= kept.len());
        if may_be_comment {
            hits.push(hit.severity(Severity::Warning));
        } else {
            hits.push(hit.fix(msg!("Put it in quotes"), skill.quoted(entry)));
        }
    }
    hits
}
