//! Switching off and on in an agent's own settings. Each plan is checked against the agent's rules before it is offered.

use super::builder::{PlanBuilder, agent_names, names};
use super::{Copies, use_sets};
use crate::agents::kit::{Refusal, Switch, Switching};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Code;
use crate::model::{AgentId, Scope, Skill, Status, View};
use crate::store::shelf::Shelf;
use crate::survey::{Handle, Survey, Target};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// Entries can lie on top of one another, and each round takes one away.
const ROUNDS: usize = 6;

/// The skills that show whether these files are switched. A switch by name shows on every copy of the name.
fn meant<'v>(view: &'v View, files: &HashSet<PathBuf>) -> Vec<&'v Skill> {
    let own = view.skills.iter().filter(|skill| files.contains(&skill.real));
    if view.agent.rules().switch_reach() != Switch::EveryCopyOfTheName {
        return own.collect();
    }
    let names: HashSet<_> = own.map(|skill| &skill.name).collect();
    view.skills
        .iter()
        .filter(|skill| names.contains(&skill.name) && (skill.status.is_loaded() || skill.is_off()))
        .collect()
}

pub(super) fn would_stay(builder: &PlanBuilder, agent: AgentId, skill: &Skill) -> Error {
    let cause = skill
        .reason
        .as_ref()
        .map(|reason| agent.explain(reason, builder.plan.env));
    if skill.status == Status::Unknown
        && let Some(cause) = cause
    {
        return Error::NoEffect(msg!("{name} might not load. {cause}", name = skill.name, cause));
    }
    Error::NoEffect(msg!(
        "{name} would be {status} in {agent}. {cause}",
        cause = cause.unwrap_or_else(|| Phrase::verbatim("")),
        name = skill.name,
        status = Phrase::fixed(skill.status.word()),
        agent = agent.title()
    ))
}

/// The agent's verdict on the skill, which it must come across and read.
fn read_by(builder: &PlanBuilder, agent: AgentId, target: &Target) -> Result<Skill> {
    match builder
        .survey
        .verdicts(&target.real)
        .find(|(view, _)| view.agent == agent)
    {
        Some((_, skill)) if skill.status == Status::Skipped => Err(would_stay(builder, agent, skill)),
        Some((_, skill)) => Ok(skill.clone()),
        None => Err(Error::NoEffect(msg!(
            "{agent} does not read {path}.",
            agent = agent.title(),
            path = builder.show(&target.path)
        ))),
    }
}

/// Switches these real files off or on, until the agent's own rules agree. Returns those for which they do not.
pub fn write_switches(
    builder: &mut PlanBuilder,
    agent: AgentId,
    files: &HashSet<PathBuf>,
    on: bool,
    scope: Option<Scope>,
) -> Result<Vec<Refusal>> {
    if on {
        switch_on(builder, agent, files, scope)
    } else {
        switch_off(builder, &builder.scan(agent, scope), files, scope)
    }
}

fn switch_on(
    builder: &mut PlanBuilder,
    agent: AgentId,
    files: &HashSet<PathBuf>,
    scope: Option<Scope>,
) -> Result<Vec<Refusal>> {
    let mut refusals: Vec<Refusal> = Vec::new();
    for round in 0..=ROUNDS {
        let view = builder.scan(agent, scope);
        let refused: HashSet<_> = refusals.iter().map(|refusal| refusal.real.clone()).collect();
        let mut skills = meant(&view, files);
        skills
            .retain(|skill| (skill.is_off() || (round == 0 && is_held_back(skill))) && !refused.contains(&skill.real));
        if skills.is_empty() || round == ROUNDS {
            refusals.extend(
                skills
                    .iter()
                    .map(|skill| Refusal::of(skill, would_stay(builder, agent, skill))),
            );
            break;
        }
        refusals.extend(agent.rules().switch(
            &mut builder.plan,
            &Switching {
                view: &view,
                skills: &skills,
                on: true,
                scope,
            },
        )?);
    }
    Ok(refusals)
}

/// `view` is of the plan as it stands, for this scope.
fn switch_off(
    builder: &mut PlanBuilder,
    view: &View,
    files: &HashSet<PathBuf>,
    scope: Option<Scope>,
) -> Result<Vec<Refusal>> {
    let agent = view.agent;
    let mut skills = meant(view, files);
    skills.retain(|skill| !skill.is_off());
    if skills.is_empty() {
        return Ok(Vec::new());
    }
    let untouched = builder.plan.clone();
    let write = |builder: &mut PlanBuilder, skills: &[&Skill]| {
        let switching = Switching {
            view,
            skills,
            on: false,
            scope,
        };
        agent.rules().switch(&mut builder.plan, &switching)
    };
    let mut refusals = write(builder, &skills)?;

    let after = builder.scan(agent, scope);
    let refused: HashSet<_> = refusals.iter().map(|refusal| refusal.real.clone()).collect();
    let mut overruled = meant(&after, files);
    overruled.retain(|skill| !skill.is_off() && !refused.contains(&skill.real));
    if scope.is_some() || overruled.is_empty() {
        refusals.extend(
            overruled
                .iter()
                .map(|skill| Refusal::of(skill, would_stay(builder, agent, skill))),
        );
        return Ok(refusals);
    }

    // For these the user's settings are overruled, so only the project's can take effect.
    let overruled: HashSet<_> = overruled.iter().map(|skill| skill.real.clone()).collect();
    skills.retain(|skill| !overruled.contains(&skill.real));
    builder.plan = untouched;
    let mut refusals = write(builder, &skills)?;
    refusals.extend(write_switches(builder, agent, &overruled, false, Some(Scope::Project))?);
    Ok(refusals)
}

/// Notes that the user has asked for these real files to be switched.
pub(super) fn expect_switched(builder: &mut PlanBuilder, files: &HashSet<PathBuf>, on: bool) {
    let names = files.iter().flat_map(|real| builder.survey.names_of(real)).cloned();
    if on {
        &mut builder.expected.on
    } else {
        &mut builder.expected.off
    }
    .extend(names);
}

pub(super) fn switch_or_leave_out(
    builder: &mut PlanBuilder,
    agent: AgentId,
    files: &HashSet<PathBuf>,
    on: bool,
    scope: Option<Scope>,
) -> Result<()> {
    expect_switched(builder, files, on);
    for Refusal { real, name, error } in write_switches(builder, agent, files, on, scope)? {
        builder.leave_out_cause_of(&real, &name, error)?;
    }
    Ok(())
}

pub(super) fn switch(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    copies: Copies,
    agents: &[AgentId],
    on: bool,
    scope: Option<Scope>,
) -> Result<Phrase> {
    switch_where(builder, handles, copies, agents, on, scope, |_, _| true)
}

/// For those of the agents and skills that `counts` picks.
pub(super) fn switch_where(
    builder: &mut PlanBuilder,
    handles: &[Handle],
    copies: Copies,
    agents: &[AgentId],
    on: bool,
    scope: Option<Scope>,
    counts: impl Fn(AgentId, &Target) -> bool,
) -> Result<Phrase> {
    let targets = builder.members(handles)?;
    let mut switched = Vec::new();
    let disk = &builder.survey.disk;
    let shelved = Shelf::on(disk, &builder.survey.env)?.skills.into_iter();
    let shelved: HashMap<_, _> = shelved
        .map(|(name, skill)| (disk.real(&skill.at.join("SKILL.md")), name))
        .collect();
    for &agent in agents {
        let before = builder.survey.view(agent)?;
        builder.batch.agent = Some(agent);
        let mut files = HashSet::new();
        let mut on_shelf = Vec::new();
        for target in targets.iter().filter(|target| counts(agent, target)) {
            for copy in copies_to_switch(builder.survey, target, copies, agent, on) {
                if !builder.batch.admit(&copy) {
                    continue;
                }
                if let Some(name) = shelved.get(&copy.real) {
                    let is_for_the_user = scope != Some(Scope::Project);
                    on_shelf.extend(is_for_the_user.then_some(name));
                    // Its path in a project is no name for the user's settings, so the shelf keeps such a switch.
                    let is_by_path =
                        agent.rules().switch_reach() == Switch::OneCopy && !agent.rules().switches_in_the_skill();
                    let is_unlinked =
                        |(view, skill): (&View, &Skill)| view.agent == agent && skill.has_code(Code::Shelved);
                    if (is_by_path && is_for_the_user) || (on && builder.survey.verdicts(&copy.real).any(is_unlinked)) {
                        use_sets::note_switch(builder, agent, &[name], on, scope)?;
                        expect_switched(builder, &HashSet::from([copy.real]), on);
                        builder.subjects.push(target.real.clone());
                        switched.push((agent, target));
                        continue;
                    }
                }
                if let Some(skill) = builder.attempt(&copy, |builder| check_switchable(builder, agent, &copy, on))? {
                    if skill.is_off() == on || (on && is_held_back(&skill)) {
                        builder.subjects.push(target.real.clone());
                        switched.push((agent, target));
                    }
                    files.insert(copy.real);
                }
            }
        }
        builder.change_shelf(|shelf| {
            for (_, skill) in shelf.skills.iter_mut().filter(|(name, _)| on_shelf.contains(name)) {
                skill.off.retain(|id| id != agent.id());
                skill.off.extend((!on).then(|| agent.id().to_owned()));
            }
        })?;
        if files.is_empty() {
            continue;
        }
        switch_or_leave_out(builder, agent, &files, on, scope)?;
        let own = before.skills.iter().filter(|skill| files.contains(&skill.real));
        use_sets::note_switch(builder, agent, &Vec::from_iter(own.map(|skill| &skill.name)), on, scope)?;
        if scope == Some(Scope::Project) && !before.trusted {
            builder.plan.warn(msg!(
                "{agent} ignores this project's settings until you trust it.",
                agent = agent.title()
            ));
        }
    }
    builder.batch.agent = None;
    let names = names(switched.iter().map(|(_, target)| *target));
    let agent = agent_names(switched.iter().map(|(agent, _)| *agent));
    let leaves_a_copy = |(agent, target): &(AgentId, &Target)| {
        let mut named = builder.survey.named(&target.name);
        copies == Copies::TheOneGiven
            && agent.rules().switch_reach() == Switch::OneCopy
            && named.any(|(view, other)| {
                view.agent == *agent && other.status.is_loaded() && targets.iter().all(|one| one.real != other.real)
            })
    };
    Ok(if on {
        msg!("Switched on {names} in {agent}", names, agent)
    } else if !switched.is_empty() && switched.iter().all(leaves_a_copy) {
        msg!("Switched off a spare copy of {names} in {agent}", names, agent)
    } else {
        msg!("Switched off {names} in {agent}", names, agent)
    })
}

fn copies_to_switch(survey: &Survey, target: &Target, copies: Copies, agent: AgentId, on: bool) -> Vec<Target> {
    if copies == Copies::TheOneGiven {
        return vec![target.clone()];
    }
    let own = survey.copies_of(target).filter(|(view, skill)| {
        view.agent == agent && (skill.status.is_accepted() || (on && skill.has_code(Code::Shelved)))
    });
    let own = Vec::from_iter(own.map(|(_, skill)| skill));
    // One copy that is on is enough, and waking the rest would undo a choice between them.
    let has_one = on && own.iter().any(|skill| skill.is_usable() && !is_held_back(skill));
    own.into_iter().filter(|_| !has_one).map(Target::of).collect()
}

/// It is loaded, but the settings keep it, or its description, out of the listing.
fn is_held_back(skill: &Skill) -> bool {
    skill
        .reason
        .as_ref()
        .is_some_and(|reason| matches!(reason.code, Code::UserOnly | Code::NameOnly))
}

fn check_switchable(builder: &mut PlanBuilder, agent: AgentId, target: &Target, on: bool) -> Result<Skill> {
    let skill = read_by(builder, agent, target)?;
    if agent.rules().switch_reach() != Switch::EveryCopyOfTheName {
        return Ok(skill);
    }
    if !on && !skill.status.is_accepted() {
        return Err(would_stay(builder, agent, &skill));
    }
    let is_namesake =
        |(view, other): (&View, &Skill)| view.agent == agent && other.real != skill.real && other.status.is_accepted();
    if builder.survey.named(&skill.name).any(is_namesake) {
        builder.plan.note(msg!(
            "{agent} switches by name, so this goes for every copy of {name}.",
            agent = agent.title(),
            name = skill.name
        ));
    }
    Ok(skill)
}

pub(super) fn prefer(
    builder: &mut PlanBuilder,
    handle: &Handle,
    agent: AgentId,
    scope: Option<Scope>,
) -> Result<Phrase> {
    let before = builder.survey.view(agent)?;
    let target = builder.subject(handle)?;
    let skill = read_by(builder, agent, &target)?;
    let by_copy = agent.rules().switch_reach() == Switch::OneCopy;
    if !by_copy && skill.status != Status::Listed && !rivals(before, &skill).is_empty() {
        let what = msg!("switch off one copy of a name without the others; rename a copy or move it to the trash");
        return Err(agent.rules().cannot(what));
    }
    switch_or_leave_out(builder, agent, &HashSet::from([target.real.clone()]), true, scope)?;
    let mut view = builder.scan(agent, scope);
    let mut count = 0;
    while by_copy
        && let in_the_way = rivals(&view, &skill)
        && !in_the_way.is_empty()
    {
        for rival in in_the_way
            .iter()
            .filter(|rival| view.root_of(rival).scope == Scope::User && scope != Some(Scope::Project))
        {
            builder.plan.warn(msg!(
                "This reaches beyond this project: {path} is switched off wherever you use {agent}.",
                path = builder.show(&rival.path),
                agent = agent.title()
            ));
        }
        count += in_the_way.len();
        switch_or_leave_out(
            builder,
            agent,
            &in_the_way.iter().map(|rival| rival.real.clone()).collect(),
            false,
            scope,
        )?;
        view = builder.scan(agent, scope);
    }
    if let Some(chosen) = view.skill(&target.real).filter(|chosen| !chosen.status.is_loaded()) {
        return Err(would_stay(builder, agent, chosen));
    }
    Ok(msg!(
        "Chose {path} over {others} in {agent}",
        others = Phrase::counted(count, msg!("1 other"), msg!("{count} others", count)),
        path = builder.show(&builder.survey.skill_path(&target.path)),
        agent = agent.title()
    ))
}

/// The copies in this one's way: those that are loaded, and those that would be before it once those are off.
fn rivals<'v>(view: &'v View, chosen: &Skill) -> Vec<&'v Skill> {
    let mut rivals = Vec::new();
    let mut comes_first = true;
    for other in view.skills.iter().filter(|other| other.name == chosen.name) {
        if other.real == chosen.real {
            comes_first = false;
        } else if other.status.is_loaded() || (comes_first && other.status == Status::Shadowed) {
            rivals.push(other);
        }
    }
    rivals
}
