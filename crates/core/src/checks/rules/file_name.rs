use crate::base::language::say;
use crate::base::paths;
use crate::checks::{Check, Fix, Hit, Severity, Subject};

pub const CHECK: Check = Check {
    code: "file-name",
    severity: Severity::Error,
    title: "File not named SKILL.md",
    explanation: "On Linux, agents find only SKILL.md in exactly those capitals. Pi takes skill.md under .agents as a loose file, though not before 0.84.3.",
    agents: &["pi", "claude", "codex", "gemini", "opencode", "copilot"],
    example: None,
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let name = paths::file_name(skill.real);
    let is_free = || {
        skill
            .disk
            .list(paths::parent(skill.real))
            .is_ok_and(|entries| entries.iter().all(|entry| entry.name != "SKILL.md"))
    };
    let hit = || {
        Hit::at(1, say!("The file is named {name}.", name))
            .fix(say!("Rename it to SKILL.md"), is_free().then_some(Fix::RenameToSkillMd))
    };
    (paths::is_skill_md(skill.real) && name != "SKILL.md")
        .then(hit)
        .into_iter()
        .collect()
}
