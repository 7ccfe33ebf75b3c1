use crate::base::language::msg;
use crate::base::text;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "long-body",
    severity: Severity::Hint,
    title: "Long instructions",
    explanation: "The whole file enters the context whenever the skill is used. The standard advises staying under 500 lines and 5,000 tokens, and moving detail into files that are read on demand.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

const LINE_LIMIT: usize = 500;
const TOKEN_LIMIT: u32 = 5_000;

fn run(skill: &Subject) -> Vec<Hit> {
    let body = skill.text[skill.body_start()..].trim();
    let first_line = skill.line_at(skill.body_start());
    let lines = body.lines().count();
    let tokens = text::tokens(body);
    if lines > LINE_LIMIT {
        vec![Hit::at(
            first_line + LINE_LIMIT as u32,
            msg!("The instructions have {lines} lines.", lines),
        )]
    } else if tokens > TOKEN_LIMIT {
        vec![Hit::at(
            first_line,
            msg!("The instructions take about {tokens} tokens.", tokens),
        )]
    } else {
        Vec::new()
    }
}
