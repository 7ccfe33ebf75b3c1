use super::{key_separator, needs_quotes, tab_indent, unquoted_colon, wrapped_to_margin};
use crate::base::language::say;
use crate::base::reason::Reason;
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "invalid-yaml",
    severity: Severity::Error,
    title: "Invalid YAML",
    explanation: "Most agents drop the skill. Claude Code loads it without its frontmatter, so that a skill meant to be hidden is visible.",
    agents: &["pi", "claude", "codex", "opencode", "copilot"],
    example: Some(b"---\nname: notes\ndescription: Writes release notes from the commits. Use when preparing a release.\ntools:\n  - a\n b: c\n- d\n---\n"),
    run,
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
    let unexplained = skill
        .fault
        .as_ref()
        .filter(|_| KNOWN.iter().all(|known| known(skill).is_empty()));
    let hit = |fault: &Reason| {
        Hit::at(
            fault.line,
            say!(
                "This is not valid YAML: {fault}.",
                fault = if fault.detail.is_some() {
                    fault.told()
                } else {
                    say!("it is indented with a tab")
                }
            ),
        )
    };
    unexplained.map(hit).into_iter().collect()
}
