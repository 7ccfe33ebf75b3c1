use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::model::AgentId;

pub const CHECK: Check = Check {
    code: "hides-built-in",
    severity: Severity::Warning,
    title: "Name of a built-in",
    explanation: "The skill takes the place of a command or skill that comes with the agent.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let name = skill.name();
    let mut hits = Vec::new();
    for agent in AgentId::built_in().filter(|agent| agent.rules().built_in.contains(&name.as_str())) {
        let verdicts: Vec<_> = skill.survey.verdicts(skill.real).collect();
        let loads_it = verdicts
            .iter()
            .any(|(view, verdict)| view.agent == agent && verdict.name == name && verdict.status.is_loaded());
        // A skill that is not installed may end up with any agent.
        if loads_it || verdicts.is_empty() {
            let message = msg!("It replaces {agent}'s own {name}.", name, agent = agent.title());
            hits.push(Hit::at(skill.line_of("name"), message));
        }
    }
    hits
}
