use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::quote;

pub const CHECK: Check = Check {
    code: "cut-by-dashes",
    severity: Severity::Error,
    title: "Frontmatter cut short by ---",
    explanation: "Claude Code ends the frontmatter at any three dashes, even inside a value, and loses every key after them.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(at) = skill
        .yaml
        .clone()
        .ok()
        .and_then(|yaml| Some(yaml.start + skill.text[yaml].find("---")?))
    else {
        return Vec::new();
    };
    let entry = skill
        .written
        .iter()
        .find(|entry| entry.is_top_level && entry.span.contains(&at));
    let escaped = entry.and_then(|entry| {
        skill.spliced(
            entry.span.clone(),
            &quote(skill.field(&entry.key)?.text().filter(|text| text.contains("---"))?),
        )
    });
    vec![
        Hit::at(
            skill.line_at(at),
            msg!("These three dashes end the frontmatter for Claude Code."),
        )
        .fix(msg!("Escape the dashes"), escaped),
    ]
}
