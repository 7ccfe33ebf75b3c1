use crate::base::language::say;
use crate::base::pattern;
use crate::checks::subject::OtherFile;
use crate::checks::{Check, Fix, Hit, Severity, Subject};
use crate::os::files;

pub const CHECK: Check = Check {
    code: "script-not-executable",
    severity: Severity::Warning,
    title: "Script without its run bit",
    explanation: "The instructions run the script by its path alone, which fails unless it is executable.",
    agents: &[],
    example: None,
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let hit = |script: &OtherFile| {
        files::mode(&skill.disk.about(&script.path)?).filter(|mode| mode & 0o100 == 0)?;
        // After `python` or `bash`, the script needs no run bit.
        let runner =
            pattern!(r"\b(?:python[\d.]*|node|bash|sh|zsh|ruby|perl|bun|deno|tsx|run|pwsh|source)(?:\s+-\S+)*\s+\S*$");
        let is_direct =
            |(at, _): &(usize, &str)| !runner.is_match(&skill.text[skill.text[..*at].rfind('\n').unwrap_or(0)..*at]);
        let is_command = |(at, name): &(usize, &str)| {
            pattern!(r"^ +[^\s|—–(-]|^ +--?\w").is_match(&skill.text[at + name.len()..])
                || skill.text[..*at].ends_with("./")
        };
        let is_told_to_run = |(at, _): &(usize, &str)| {
            ["un `", "xecute `"]
                .iter()
                .any(|verb| skill.text[..*at].ends_with(verb))
        };
        let (at, _) = skill
            .text
            .match_indices(&script.name)
            .find(|mention| (is_command(mention) && is_direct(mention)) || is_told_to_run(mention))?;
        Some(
            Hit::at(skill.line_at(at), say!("{name} is not executable.", name = script.name))
                .fix(say!("Make it executable"), Fix::MakeExecutable(script.path.clone())),
        )
    };
    skill
        .others()
        .iter()
        .filter(|other| other.text.starts_with("#!"))
        .filter_map(hit)
        .collect()
}
