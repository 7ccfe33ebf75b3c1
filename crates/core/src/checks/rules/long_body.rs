use crate::base::language::say;
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "long-body",
    severity: Severity::Hint,
    title: "Long instructions",
    explanation: "The whole file enters the context whenever the skill is used. The standard advises staying under 500 lines, and moving detail into files that are read on demand.",
    agents: &[],
    example: None,
    run,
};

const LIMIT: usize = 500;

fn run(skill: &Subject) -> Vec<Hit> {
    let lines = skill.text[skill.body_start()..].trim().lines().count();
    let hit = || {
        Hit::at(
            skill.line_at(skill.body_start()) + LIMIT as u32,
            say!("The instructions have {lines} lines.", lines),
        )
    };
    (lines > LIMIT).then(hit).into_iter().collect()
}
