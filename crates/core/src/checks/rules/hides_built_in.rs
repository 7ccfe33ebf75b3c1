use crate::base::language::say;
use crate::checks::{Check, Hit, Severity, Subject};
use crate::frontmatter::Node;
use crate::model::AgentId;

pub const CHECK: Check = Check {
    code: "hides-built-in",
    severity: Severity::Warning,
    title: "Name of a built-in",
    explanation: "The skill takes the place of a command or skill that comes with the agent.",
    agents: &[],
    example: Some(
        b"---\nname: compact\ndescription: Writes release notes from the commits. Use when preparing a release.\n---\n",
    ),
    run,
};

fn run(skill: &Subject) -> Vec<Hit> {
    let name = skill
        .field("name")
        .and_then(Node::text)
        .map_or_else(|| skill.place_name(), str::to_owned);
    let readers: Vec<_> = AgentId::all()
        .filter(|agent| agent.about().built_in.contains(&name.as_str()))
        .collect();
    // A skill that is not installed may end up with any agent.
    let verdicts: Vec<_> = readers
        .first()
        .map(|_| skill.survey.verdicts(skill.real).collect())
        .unwrap_or_default();
    let has_it = |agent: &&AgentId| {
        verdicts.is_empty()
            || verdicts
                .iter()
                .any(|(view, verdict)| view.agent == **agent && verdict.name == name && verdict.status.is_loaded())
    };
    readers
        .iter()
        .filter(has_it)
        .map(|agent| {
            Hit::at(
                skill.line_of("name"),
                say!("It replaces {agent}'s own {name}.", name, agent = agent.title()),
            )
        })
        .collect()
}
