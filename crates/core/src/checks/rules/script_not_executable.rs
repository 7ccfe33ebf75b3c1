use crate::base::language::msg;
use crate::base::pattern;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};
use crate::os::files;

pub const CHECK: Check = Check {
    code: "script-not-executable",
    severity: Severity::Warning,
    title: "Script not executable",
    explanation: "The instructions run the script by its path alone, which fails unless it is executable.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let mut hits = Vec::new();
    for script in skill.others().iter().filter(|other| other.text.starts_with("#!")) {
        let mode = skill.disk.metadata(&script.path).as_ref().and_then(files::mode);
        if mode.is_some_and(|mode| mode & 0o100 == 0)
            && let Some(at) = first_call(skill, &script.name)
        {
            let hit = Hit::at(skill.line_at(at), msg!("{name} is not executable.", name = script.name));
            hits.push(hit.fix(msg!("Make it executable"), Fix::MakeExecutable(script.path.clone())));
        }
    }
    hits
}

/// Where the instructions first run the script by its path alone.
fn first_call(skill: &Subject, script: &str) -> Option<usize> {
    // The path may have folders or a variable before it. After `python` or `bash`, it needs no run bit.
    let starts_command = pattern!(r#"(?:^\s*(?:\$ )?|`|&& |\| |; |\$\()(?:[A-Z_]+=\S+ )*"?(?:[^\s`]*/)?$"#);
    let told_to_run = pattern!(r"\b(?:[Rr]un|[Ee]xecute):? (?:`|\./|`\./)$");
    let has_arguments = pattern!(r#"^"? +(?:[^\s|—–(#-]|--?\w)"#);
    for (at, _) in skill.text.match_indices(script) {
        let before = skill.text[..at].rsplit('\n').next().unwrap_or_default();
        let after = &skill.text[at + script.len()..];
        let is_command = skill.is_in_code(at)
            && starts_command.is_match(before)
            && (has_arguments.is_match(after) || before.ends_with("./"));
        if is_command || told_to_run.is_match(before) {
            return Some(at);
        }
    }
    None
}
