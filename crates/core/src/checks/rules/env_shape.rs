use crate::base::language::msg;
use crate::checks::{Affects, Check, Hit, Run, Severity, Subject};
use crate::frontmatter::{Node, Value, standard};

pub const CHECK: Check = Check {
    code: "env-shape",
    severity: Severity::Warning,
    title: "env of the wrong shape",
    explanation: "env maps each variable's name to its description, required, secret and default. A secret has no default, since that would be written in the skill.",
    affects: Affects::Nobody,
    run: Run::OnText(run),
};

fn run(skill: &Subject) -> Vec<Hit> {
    let Some(env) = skill.field("env").filter(|env| !matches!(env.value, Value::Null)) else {
        return Vec::new();
    };
    if !matches!(env.value, Value::Map(_)) {
        return vec![Hit::at(
            skill.line_of("env"),
            msg!("env should be a map from each variable's name to its details."),
        )];
    }
    env.entries()
        .iter()
        .flat_map(|(name, details)| variable(name, details))
        .collect()
}

fn variable(name: &Node, details: &Node) -> Vec<Hit> {
    let variable = name.key();
    if !standard::is_variable_name(&variable) {
        return vec![Hit::at(
            name.line,
            msg!("{variable} cannot be the name of a variable.", variable),
        )];
    } else if !matches!(details.value, Value::Map(_) | Value::Null) {
        return vec![Hit::at(
            name.line,
            msg!(
                "{variable} should be a map with description, required, secret or default.",
                variable
            ),
        )];
    }
    let hit = |(key, value): &(Node, Node)| {
        let fault = match key.key().as_str() {
            "description" if value.text().is_none() => msg!("should be text"),
            "required" | "secret" if !matches!(value.value, Value::Bool(_)) => msg!("should be true or false"),
            "default" if details.get("secret").is_some_and(Node::is_true) => msg!("should not be given for a secret"),
            "default" if value.scalar().is_none() => msg!("should be a single value"),
            "description" | "required" | "secret" | "default" => return None,
            _ => msg!("is none of description, required, secret and default"),
        };
        Some(Hit::at(
            key.line,
            msg!("{key} of {variable} {fault}.", variable, key = key.key(), fault),
        ))
    };
    details.entries().iter().filter_map(hit).collect()
}
