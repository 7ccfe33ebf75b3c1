use crate::base::language::say;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::Node;

pub const CHECK: Check = Check {
    code: "name-unlike-folder",
    severity: Severity::Warning,
    title: "Name unlike its folder",
    explanation: "The standard wants them equal. Claude Code goes by the folder and the others by the name, so the skill's command differs between agents. Renaming the skill changes both.",
    agents: &[],
    example: Some(b"---\nname: changelog\ndescription: Writes release notes from the commits. Use when preparing a release.\n---\n"),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let folder = skill.place_name();
    let name = skill
        .field("name")
        .and_then(Node::text)
        .filter(|name| skill.folder.is_some() && !name.is_empty() && *name != folder);
    name.map(|name| {
        Hit::at(
            skill.line_of("name"),
            say!("The name is {name}, but the folder is {folder}.", name, folder),
        )
    })
    .into_iter()
    .collect()
}
