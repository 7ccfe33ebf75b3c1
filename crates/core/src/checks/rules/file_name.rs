use crate::agents::amp;
use crate::base::language::msg;
use crate::base::paths;
use crate::checks::{Affects, Check, Fix, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "file-name",
    severity: Severity::Error,
    title: "File not named SKILL.md",
    explanation: "On Linux, agents find only SKILL.md in exactly those capitals. Pi takes skill.md under .agents as a loose file, though not before 0.84.3.",
    affects: Affects::AllBut(&[amp::ID]),
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let name = paths::file_name(skill.real);
    if !paths::is_skill_md(skill.real) || name == "SKILL.md" {
        return Vec::new();
    }
    let mut hit = Hit::at(1, msg!("The file is named {name}.", name));
    let beside = skill.disk.list(paths::parent(skill.real));
    if beside.is_ok_and(|entries| entries.iter().all(|entry| entry.name != "SKILL.md")) {
        hit = hit.fix(msg!("Rename it to SKILL.md"), Fix::RenameToSkillMd);
    }
    vec![hit]
}
