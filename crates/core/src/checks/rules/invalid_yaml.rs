use super::{key_separator, needs_quotes, tab_indent, unquoted_colon, wrapped_to_margin};
use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "invalid-yaml",
    severity: Severity::Error,
    title: "Invalid YAML",
    explanation: "Most agents drop the skill. Claude Code loads it without its frontmatter, so that a skill meant to be hidden is visible.",
    affects: Affects::Refusers,
    run: Run::OnText(run),
};

/// The slips that have a check, and a better explanation, of their own.
const KNOWN: [fn(&Subject) -> Vec<Hit>; 5] = [
    tab_indent::run,
    key_separator::run,
    unquoted_colon::run,
    wrapped_to_margin::run,
    needs_quotes::run,
];

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(fault) = &skill.fault else {
        return Vec::new();
    };
    if KNOWN.iter().any(|known| !known(skill).is_empty()) {
        return Vec::new();
    }
    let told = match fault.detail {
        Some(_) => fault.detail_phrase(),
        None => msg!("it is indented with a tab"),
    };
    vec![Hit::at(
        fault.line,
        msg!("This is not valid YAML: {fault}.", fault = told),
    )]
}
