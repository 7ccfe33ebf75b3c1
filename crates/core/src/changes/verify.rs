//! Compares a plan's outcome with what its kind expects. It repairs nothing.
//!
//! An agent loses a name, or gets back a skill that was switched off, only where that is expected.

use super::Choice;
use super::builder::PlanBuilder;
use super::outcome::{Comparison, Outcomes};
use crate::agents::Switch;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::model::{Scope, Skill, Status};
use crate::survey::Target;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What a change may do to the skills that agents have. Paths are real, from before it, and cover what is below them.
#[derive(Default)]
pub struct Expected {
    /// What leaves its place, so that agents may lose it.
    pub removed: HashSet<PathBuf>,
    /// What it writes to. Whatever those files then say stands.
    pub edited: HashSet<PathBuf>,
    /// What it fixes. Every agent keeps it, under whatever name it then reads.
    pub fixed: HashSet<PathBuf>,
    /// The skill that every agent keeps under a new name.
    pub renamed: Option<PathBuf>,
    /// The copies that give way to an identical one, and those that they give way to.
    pub merged: BTreeSet<PathBuf>,
    /// The names that it switches.
    pub off: HashSet<String>,
    pub on: HashSet<String>,
    /// By name, what is shared and must not take the place of a project's own skill, with the tick that allows that.
    pub arriving: HashMap<String, (Target, Choice)>,
    /// By project.
    pub by_sets: HashMap<PathBuf, BySets>,
    /// Its purpose is to change which settings count. Only a skill that it moves must keep its switch.
    pub anything: bool,
}

/// The names that reconciling changes in one project, and those that it may take away or give back there.
#[derive(Default)]
pub struct BySets {
    pub changed: HashSet<String>,
    pub going: HashSet<String>,
    pub coming: HashSet<String>,
}

/// Something that a plan would do unasked.
pub struct Violation {
    /// The skill as it is now.
    pub real: PathBuf,
    pub name: String,
    pub why: Phrase,
    pub remedy: Remedy,
}

pub enum Remedy {
    /// Leaving out whatever in the change causes it.
    LeaveOut,
    /// Leaving out this skill, unless the user ticks it in.
    Ask(Target, Choice),
    Switch(WantedSwitch),
}

pub struct WantedSwitch {
    /// The skill as the plan leaves it.
    pub real: PathBuf,
    pub on: bool,
    pub scope: Option<Scope>,
}

/// Leaves out the skills behind them, or refuses the whole change.
pub fn refuse_violations(builder: &mut PlanBuilder, outcomes: &Outcomes) -> Result<()> {
    let mut seen = HashSet::new();
    for (_, violation) in outcomes
        .violations()
        .filter(|(_, violation)| seen.insert(&violation.real))
    {
        let why = violation.why.clone();
        match &violation.remedy {
            Remedy::Ask(target, choice) => builder.leave_out(target, Error::Refused(why), Some(choice.clone()))?,
            _ => builder.leave_out_cause_of(&violation.real, &violation.name, Error::NoEffect(why))?,
        }
    }
    Ok(())
}

pub fn violations(expected: &Expected, comparison: &Comparison) -> Vec<Violation> {
    let mut violations = losses(expected, comparison);
    let mut back_on = switched_back_on(expected, comparison);
    if let Some(by_sets) = expected.by_sets.get(&comparison.env.project) {
        violations.retain(|loss| !by_sets.going.contains(&loss.name));
        back_on.retain(|gain| !by_sets.coming.contains(&gain.name));
    }
    violations.extend(back_on);
    violations.extend(name_clash(expected, comparison));
    violations.extend(displaced(expected, comparison));
    violations
}

fn covers(paths: &HashSet<PathBuf>, real: &Path) -> bool {
    !paths.is_empty() && real.ancestors().any(|above| paths.contains(above))
}

fn losses(expected: &Expected, comparison: &Comparison) -> Vec<Violation> {
    let Comparison { before, after, env, .. } = comparison;
    let usable: HashSet<_> = after
        .skills
        .iter()
        .filter(|skill| skill.is_usable())
        .map(|skill| &skill.name)
        .collect();
    // The strongest copy of each name stays.
    let off: HashMap<_, _> = after
        .skills
        .iter()
        .rev()
        .filter(|skill| skill.is_off())
        .map(|skill| (&skill.name, skill))
        .collect();
    let mut losses = Vec::new();
    for skill in before.skills.iter().filter(|skill| skill.is_usable()) {
        if expected.anything || expected.off.contains(&skill.name) || covers(&expected.edited, &skill.real) {
            continue;
        }
        let is_removed = covers(&expected.removed, &skill.real);
        let may_change_name =
            is_removed || expected.renamed.as_ref() == Some(&skill.real) || covers(&expected.fixed, &skill.real);
        if !may_change_name && usable.contains(&skill.name) {
            continue;
        }
        let successor = comparison.successor(skill);
        let name = &successor.filter(|_| may_change_name).unwrap_or(skill).name;
        let held_back = successor.filter(|next| next.is_off());
        // An agent that reaches one file by two links knows it by only one of their names.
        let is_kept = successor
            .is_some_and(|next| next.real == skill.real && next.is_usable() && next.also_at.contains(&skill.path));
        if usable.contains(name) || is_kept || (is_removed && held_back.is_none()) {
            continue;
        }
        losses.push(Violation {
            real: skill.real.clone(),
            name: skill.name.clone(),
            why: msg!(
                "{agent} would lose {name} in {project}.",
                agent = before.agent.title(),
                name = skill.name,
                project = env.show_from_home(&env.project)
            ),
            remedy: held_back.or(off.get(name).copied()).map_or(Remedy::LeaveOut, |off| {
                Remedy::Switch(WantedSwitch {
                    real: off.real.clone(),
                    on: true,
                    scope: None,
                })
            }),
        });
    }
    losses
}

fn switched_back_on(expected: &Expected, comparison: &Comparison) -> Vec<Violation> {
    let Comparison { before, env, .. } = comparison;
    let (off, on): (Vec<&Skill>, Vec<_>) = before.skills.iter().partition(|skill| skill.is_off());
    if off.is_empty() {
        return Vec::new();
    }
    // Where a copy that was off and one that was on have become one file, that file is on.
    let were_on = on.iter().filter(|skill| skill.status.claims_name());
    let stay_on: HashSet<_> = were_on
        .filter_map(|skill| Some(&comparison.successor(skill)?.real))
        .collect();
    let by_name = before.agent.rules().switch_reach() == Switch::EveryCopyOfTheName;
    let mut violations = Vec::new();
    for skill in off {
        let Some(successor) = comparison.successor(skill) else {
            continue;
        };
        let is_on =
            !successor.is_off() && successor.status.claims_name() && !(by_name && successor.status == Status::Shadowed);
        let decided_in = skill.reason.as_ref().and_then(|reason| reason.path.as_deref());
        let by_its_own_word = (covers(&expected.edited, &skill.real) || covers(&expected.fixed, &skill.real))
            && decided_in.is_none_or(|file| file.starts_with(skill.folder()));
        let is_expected =
            expected.on.contains(&skill.name) || by_its_own_word || (expected.anything && successor.real == skill.real);
        if !is_on || is_expected || (!by_name && stay_on.contains(&successor.real)) {
            continue;
        }
        let scope = decided_in
            .is_some_and(|file| env.is_in_project(file))
            .then_some(Scope::Project);
        violations.push(Violation {
            real: skill.real.clone(),
            name: skill.name.clone(),
            why: msg!(
                "{name} would no longer be switched off in {agent}, in {project}.",
                agent = before.agent.title(),
                name = skill.name,
                project = env.show_from_home(&env.project)
            ),
            remedy: Remedy::Switch(WantedSwitch {
                real: successor.real.clone(),
                on: false,
                scope,
            }),
        });
    }
    violations
}

/// A renamed skill and one that had the name already would leave the agent with one of them.
fn name_clash(expected: &Expected, comparison: &Comparison) -> Option<Violation> {
    let Comparison { before, env, .. } = comparison;
    let skill = before.skill(expected.renamed.as_ref()?)?;
    let name = &comparison
        .successor(skill)
        .filter(|next| next.name != skill.name && next.status.is_accepted())?
        .name;
    let other = before
        .skills
        .iter()
        .find(|other| other.name == *name && other.status.is_accepted())?;
    Some(Violation {
        real: skill.real.clone(),
        name: skill.name.clone(),
        why: msg!(
            "{agent} already has a skill named {name}, at {path}.",
            agent = before.agent.title(),
            name,
            path = env.show_from_home(&other.path)
        ),
        remedy: Remedy::LeaveOut,
    })
}

fn displaced(expected: &Expected, comparison: &Comparison) -> Vec<Violation> {
    let Comparison { before, env, .. } = comparison;
    let gives_way = |skill: &Skill| matches!(skill.status, Status::Shadowed | Status::Contested);
    let violation = |skill: &Skill| {
        let (target, choice) = expected.arriving.get(&skill.name)?;
        let was_its_own = skill.is_usable() && !gives_way(skill) && env.is_in_project(&skill.real);
        (was_its_own && gives_way(comparison.successor(skill)?)).then(|| Violation {
            real: target.real.clone(),
            name: target.name.clone(),
            why: msg!(
                "In {project}, {agent} could use it in place of that project's own {name}.",
                project = env.show_from_home(&env.project),
                agent = before.agent.title(),
                name = skill.name
            ),
            remedy: Remedy::Ask(target.clone(), choice.clone()),
        })
    };
    before.skills.iter().filter_map(violation).collect()
}
