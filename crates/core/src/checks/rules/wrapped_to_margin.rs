use crate::base::language::say;
use crate::checks::lines::Written;
use crate::checks::{Check, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "wrapped-to-margin",
    severity: Severity::Error,
    title: "Value wrapped to the margin",
    explanation: "A value may go on over several lines only if those lines are indented.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: Some(b"---\nname: notes\ndescription: Writes release notes\nfrom the commits.\n---\n"),
    run,
};

pub fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |entry: &Written| {
        let (_, line) = entry.at_margin.first().filter(|_| skill.fault.is_some())?;
        let mut indented = skill.value(entry).to_owned();
        entry
            .at_margin
            .iter()
            .rev()
            .for_each(|(at, _)| indented.insert_str(at - entry.span.start, "  "));
        Some(
            Hit::at(
                *line,
                say!("The {key} goes on here without an indent.", key = entry.key),
            )
            .fix(say!("Indent it"), skill.spliced(entry.span.clone(), &indented)),
        )
    };
    skill.written.iter().filter_map(hit).collect()
}
