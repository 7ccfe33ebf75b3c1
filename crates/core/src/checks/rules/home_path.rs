use crate::base::language::say;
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
const ANYONE: [&str; 16] = [
    "user",
    "username",
    "you",
    "yourname",
    "your-name",
    "me",
    "name",
    "example",
    "runner",
    "ubuntu",
    "node",
    "app",
    "vscode",
    "shared",
    "public",
    "linuxbrew",
];

fn run(skill: &Subject) -> Vec<Hit> {
    let homes = pattern!(r"(?m)(?:^|[\s\x22'`(=:\[])((?:/home/|/Users/|[A-Za-z]:\\+Users\\+)([\w.-]+))[/\\]")
        .captures_iter(&skill.text);
    let mut seen = HashSet::new();
    let personal = homes.filter(|found| {
        !ANYONE.contains(&found[2].to_lowercase().as_str())
            && !found[2].starts_with('.')
            && seen.insert(found[1].to_owned())
    });
    personal
        .map(|found| {
            Hit::at(
                found.get(1).map(|at| skill.line_at(at.start())),
                say!("{path} is one person's home folder.", path = &found[1]),
            )
        })
        .collect()
}
