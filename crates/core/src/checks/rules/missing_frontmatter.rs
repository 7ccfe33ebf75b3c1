use crate::base::language::msg;
use crate::base::reason::Code;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "missing-frontmatter",
    severity: Severity::Error,
    title: "No frontmatter",
    explanation: "A skill starts with a name and a description between two lines of ---.",
    affects: Affects::All,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let message = match skill.yaml.as_ref().map_err(|reason| reason.code) {
        Err(Code::NoFrontmatter) if super::link_as_text::own_target(skill).is_none() => {
            msg!("The file has no frontmatter.")
        }
        Err(Code::UnclosedFrontmatter) => msg!("The frontmatter has no closing --- line."),
        Err(Code::PastLimit) => msg!("The frontmatter is larger than 256 KiB, or has no closing --- line."),
        _ => return Vec::new(),
    };
    vec![Hit::at(1, message)]
}
