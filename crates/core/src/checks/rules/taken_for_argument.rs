use crate::agents::claude;
use crate::base::language::msg;
use crate::base::pattern;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "taken-for-argument",
    severity: Severity::Warning,
    title: "Dollar and digit taken for an argument",
    explanation: "Claude Code replaces $0, $1 and so on with the words that the skill is called with, even in code. Put a backslash before the dollar, or add argument-hint if that is meant.",
    affects: Affects::Only(&[claude::ID]),
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let start = skill.body_start();
    let body = &skill.text[start..];
    let declares_arguments = ["argument-hint", "arguments"]
        .iter()
        .any(|key| skill.field(key).is_some());
    if declares_arguments || !body.contains('$') || body.contains("$ARGUMENTS") {
        return Vec::new();
    }
    // Claude Code 2.1.358 leaves `$5,000`, `$1.50`, `$1M`, `B$1` and `${1}` alone. Few calls have more than ten words.
    let replaced = pattern!(r"(?:^|[^\\A-Za-z0-9_])(\$[0-9])(?:$|[^\w.,]|[.,](?:$|\D))");
    let Some(found) = replaced.captures(body).and_then(|found| found.get(1)) else {
        return Vec::new();
    };
    let message = msg!(
        "{written} is replaced when the skill is called with arguments.",
        written = found.as_str()
    );
    vec![Hit::at(skill.line_at(start + found.start()), message)]
}
