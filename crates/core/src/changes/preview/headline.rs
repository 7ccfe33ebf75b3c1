//! The one sentence on what a change does to the agents.

use super::AgentChange;
use crate::base::language::{Phrase, msg};
use crate::changes::builder::agent_names;
use crate::changes::outcome::NameChanges;
use std::collections::BTreeSet;

/// What matters most comes first. `None` if no agent's skills change, and none goes over its budget or back.
pub fn of(changes: &[AgentChange]) -> Option<Phrase> {
    let of_names = |pick: fn(&NameChanges) -> &BTreeSet<String>, word: fn(Phrase, Phrase, bool) -> Phrase| {
        clause(
            changes,
            |change| !pick(&change.names).is_empty(),
            |agents, is_one, changes| {
                word(
                    agents,
                    Phrase::skills(changes.iter().flat_map(|change| pick(&change.names))),
                    is_one,
                )
            },
        )
    };
    let clauses = [
        of_names(
            |names| &names.lost,
            |agents, skills, is_one| match is_one {
                true => msg!("{agents} loses {skills}", agents, skills),
                false => msg!("{agents} lose {skills}", agents, skills),
            },
        ),
        of_names(
            |names| &names.gained,
            |agents, skills, is_one| match is_one {
                true => msg!("{agents} gets {skills}", agents, skills),
                false => msg!("{agents} get {skills}", agents, skills),
            },
        ),
        clause(changes, AgentChange::strains_budget, |agents, is_one, told| {
            match (is_one, told.iter().all(|change| change.before.budget_share > Some(100))) {
                (true, false) => msg!("{agents} ends up over its budget", agents),
                (false, false) => msg!("{agents} end up over their budgets", agents),
                (true, true) => msg!("{agents} goes further over its budget", agents),
                (false, true) => msg!("{agents} go further over their budgets", agents),
            }
        }),
        clause(
            changes,
            AgentChange::comes_within_budget,
            |agents, is_one, _| match is_one {
                true => msg!("{agents} comes within its budget", agents),
                false => msg!("{agents} come within their budgets", agents),
            },
        ),
        of_names(
            |names| &names.replaced,
            |agents, skills, is_one| match is_one {
                true => msg!("{agents} uses another copy of {skills}", agents, skills),
                false => msg!("{agents} use another copy of {skills}", agents, skills),
            },
        ),
        of_names(
            |names| &names.unlisted,
            |agents, skills, is_one| match is_one {
                true => msg!("{agents} stops listing {skills}", agents, skills),
                false => msg!("{agents} stop listing {skills}", agents, skills),
            },
        ),
        of_names(
            |names| &names.relisted,
            |agents, skills, is_one| match is_one {
                true => msg!("{agents} lists {skills} again", agents, skills),
                false => msg!("{agents} list {skills} again", agents, skills),
            },
        ),
    ];
    Some(msg!("{all}.", all = joined(clauses)?))
}

/// Tells of the project that is shown, and of the others if it holds for more agents there. `word` learns whether it
/// is about one agent.
fn clause(
    changes: &[AgentChange],
    holds: impl Fn(&AgentChange) -> bool,
    word: impl Fn(Phrase, bool, &[&AgentChange]) -> Phrase,
) -> Option<Phrase> {
    let (here, mut elsewhere): (Vec<_>, Vec<_>) = changes
        .iter()
        .filter(|change| holds(change))
        .partition(|change| change.is_shown);
    if elsewhere
        .iter()
        .all(|other| here.iter().any(|change| change.agent == other.agent))
    {
        elsewhere.clear();
    }
    let tell = |told: &[&AgentChange]| {
        let agents = BTreeSet::from_iter(told.iter().map(|change| change.agent));
        (!told.is_empty()).then(|| word(agent_names(agents.iter().copied()), agents.len() == 1, told))
    };
    let projects = Vec::from_iter(BTreeSet::from_iter(elsewhere.iter().map(|change| &change.project_path)));
    let there = tell(&elsewhere).map(|what| match projects[..] {
        [project] => msg!("{what} in {project}", what, project),
        _ => msg!("{what} in {count} other projects", what, count = projects.len()),
    });
    joined([tell(&here), there])
}

fn joined(clauses: impl IntoIterator<Item = Option<Phrase>>) -> Option<Phrase> {
    clauses
        .into_iter()
        .flatten()
        .reduce(|first, second| msg!("{first}; {second}", first, second))
}
