use crate::base::language::msg;
use crate::base::pattern;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use std::collections::HashSet;

pub const CHECK: Check = Check {
    code: "home-path",
    severity: Severity::Warning,
    title: "Path in someone's home",
    explanation: "It exists on one machine only. Start at the skill's folder, or at ~.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

/// Names that stand for anyone, or for a container's user.
fn is_anyone(name: &str) -> bool {
    let stand_in = pattern!(
        r"(?i)^(?:\.|your|my[-_]?(?:user|name))|user(?:[-_]?name)?$|^(?:you|me|name|example|demo|shared|public)$"
    );
    let of_a_container = pattern!(r"^(?:runner|ubuntu|node|app|vscode|linuxbrew|agent|claude|sandbox|jovyan)$");
    stand_in.is_match(name) || of_a_container.is_match(name)
}

fn run(skill: &Subject) -> Vec<Hit> {
    // Plain words are far quicker to look for.
    if !skill.text.contains("/home/") && !skill.text.contains("Users") {
        return Vec::new();
    }
    let homes = pattern!(r"(?m)(?:^|[\s\x22'`(=:\[])((?:/home/|/Users/|[A-Za-z]:\\+Users\\+)([\w.-]+))[/\\]")
        .captures_iter(&skill.text);
    let mut seen = HashSet::new();
    // A sample of a program's output shows a path, and does not ask for it.
    let is_output = |found: &regex::Captures| {
        let line = skill.text[..found.get_match().start()]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        pattern!(r"^\s*(?:\w*Error:|fatal:|at )").is_match(line)
    };
    let personal = homes.filter(|found| !is_anyone(&found[2]) && !is_output(found) && seen.insert(found[1].to_owned()));
    personal
        .map(|found| {
            Hit::at(
                found.get(1).map(|at| skill.line_at(at.start())),
                msg!("{path} is one person's home folder.", path = &found[1]),
            )
        })
        .collect()
}
