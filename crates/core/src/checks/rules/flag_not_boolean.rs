use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::edit::New;
use crate::frontmatter::{HIDE_KEY, Value, means_yes};

pub const CHECK: Check = Check {
    code: "flag-not-boolean",
    severity: Severity::Error,
    title: "Flag is not true or false",
    explanation: "Only a bare true or false is a flag. With yes or a quoted word, Pi still shows a hidden skill to the model, and Copilot CLI rejects it.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |key: &str| {
        let node = skill.field(key).filter(|node| !matches!(node.value, Value::Bool(_)))?;
        let means_no = node.scalar().is_some_and(|text| {
            ["false", "no", "off", "0"]
                .iter()
                .any(|no| text.trim().eq_ignore_ascii_case(no))
        });
        let meant = means_yes(node);
        let mut hit = Hit::at(skill.line_of(key), msg!("{key} must be a bare true or false.", key));
        if meant || means_no {
            hit = hit.fix(msg!("Write {meant}", meant), skill.with_field(key, New::Bool(meant)));
        }
        Some(hit)
    };
    [HIDE_KEY, "user-invocable"].into_iter().filter_map(hit).collect()
}
