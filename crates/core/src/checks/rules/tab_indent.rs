use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::repair;

pub const CHECK: Check = Check {
    code: "tab-indent",
    severity: Severity::Error,
    title: "Indented with a tab",
    explanation: "YAML allows only spaces for indents.",
    affects: Affects::Misreaders,
    run: Run::OnText(run),
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let (Ok(yaml), Some(_)) = (skill.yaml.clone(), &skill.fault) else {
        return Vec::new();
    };
    let lines = || text::lines(&skill.text[yaml.clone()]);
    let Some((at, _)) = lines().find(|(_, line)| line.starts_with('\t')) else {
        return Vec::new();
    };
    let spaced: String = lines()
        .map(|(_, line)| repair::untabbed(line).unwrap_or_else(|| line.to_owned()))
        .collect();
    vec![
        Hit::at(
            skill.line_at(yaml.start + at),
            msg!("This line is indented with a tab."),
        )
        .fix(msg!("Indent with spaces"), skill.spliced(yaml, &spaced)),
    ]
}
