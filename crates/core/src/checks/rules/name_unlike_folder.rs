use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};

pub const CHECK: Check = Check {
    code: "name-unlike-folder",
    severity: Severity::Warning,
    title: "Name unlike its folder",
    explanation: "The standard wants them equal. Claude Code goes by the folder and the others by the name, so the skill's command differs between agents. Renaming the skill changes both.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let name = skill.name();
    let folder = skill.place_name();
    if skill.folder.is_none() || name.is_empty() || name == folder {
        return Vec::new();
    }
    let message = msg!("The name is {name}, but the folder is {folder}.", name, folder);
    vec![Hit::at(skill.line_of("name"), message)]
}
