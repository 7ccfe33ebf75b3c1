//! `set`: groups of skills, and which of them a project uses.

use crate::arguments::SetCommand;
use crate::changes::Request;
use crate::print::{self, BOLD, DIM, safe};
use crate::{Context, Result};
use skillscope_core::advice::projects;
use skillscope_core::base::error::Error;
use skillscope_core::changes::{self, Intent, SetChange};
use skillscope_core::survey::{Handle, Survey};
use std::io::Write;

pub fn run(context: &Context, command: SetCommand) -> Result {
    let mut request = Request::new(context);
    match command {
        SetCommand::List { json } => list(context, &request.survey, json),
        SetCommand::Add { set, skills, write } => {
            let change = match &skills[..] {
                [only] if let Some(root) = root_at(context, &request.survey, only) => SetChange::AddFolder(root),
                _ => SetChange::Add(
                    skills
                        .iter()
                        .map(|given| any_copy(&request, given))
                        .collect::<Result<_>>()?,
                ),
            };
            request.make(&Intent::ChangeSet { set, change }, write.dry_run)
        }
        SetCommand::Remove { set, skills, write } => {
            let names: Vec<_> = skills.iter().map(|given| name_of(&request, given)).collect();
            let change = if names.is_empty() {
                SetChange::Delete
            } else {
                SetChange::Remove(names)
            };
            request.make(&Intent::ChangeSet { set, change }, write.dry_run)
        }
        SetCommand::Always { set, off, write } => request.make(
            &Intent::ChangeSet {
                set,
                change: SetChange::AlwaysOn(!off),
            },
            write.dry_run,
        ),
        SetCommand::Use { sets, with, consent } => {
            request.options.include.extend(with.iter().cloned());
            let intent = Intent::UseSets { sets, project: None };
            refuse_unknown_extras(&mut request, &intent, &with)?;
            request.offer(intent, &consent, false)
        }
        SetCommand::Keep { skill, off, write } => {
            let intent = Intent::KeepOn {
                skill: name_of(&request, &skill),
                kept: !off,
                project: None,
            };
            request.make(&intent, write.dry_run)
        }
        SetCommand::Repair { consent } => request.offer(Intent::RepairSets, &consent, false),
        SetCommand::Shelve { set, off, consent } => {
            request.offer(Intent::Shelve { set, shelved: !off }, &consent, false)
        }
    }
}

fn refuse_unknown_extras(request: &mut Request, intent: &Intent, ids: &[String]) -> Result {
    if ids.is_empty() {
        return Ok(());
    }
    let proposal = request.plan(intent)?;
    let is_offered = |id: &&String| {
        proposal
            .extras
            .iter()
            .any(|extra| extra.id == id.strip_prefix("not:").unwrap_or(id))
    };
    match ids.iter().find(|id| !is_offered(id)) {
        Some(id) => Err(Error::refused(format!("The preview does not offer {id}. See it with --dry-run.")).into()),
        None => Ok(()),
    }
}

fn root_at(context: &Context, survey: &Survey, given: &str) -> Option<Handle> {
    let path = context.env.resolve(given, &context.here);
    let mut roots = survey.views.iter().flat_map(|view| &view.roots);
    (given.contains(std::path::is_separator) && roots.any(|root| root.path == path)).then(|| Handle::of(&path))
}

/// A set holds names, so a name with several copies is not ambiguous here.
fn any_copy(request: &Request, given: &str) -> Result<Handle> {
    let mut skills = request.survey.views.iter().flat_map(|view| &view.skills);
    match skills.find(|skill| skill.name == given) {
        Some(skill) => Ok(Handle::of(&skill.path)),
        None => request.skill(given),
    }
}

/// A set may name a skill that is no longer there, so what is not a path is taken as it is.
fn name_of(request: &Request, given: &str) -> String {
    let mut skills = request.survey.views.iter().flat_map(|view| &view.skills);
    match request.skill(given) {
        Ok(handle) if given.contains(std::path::is_separator) => skills
            .find(|skill| Handle::of(&skill.path) == handle)
            .map_or(given, |skill| &skill.name)
            .to_owned(),
        _ => given.to_owned(),
    }
}

fn list(context: &Context, survey: &Survey, json: bool) -> Result {
    let sets = projects::sets(survey)?;
    let here = context.env.project.display().to_string();
    let projects = projects::using_sets(survey, &changes::inspect_sets(survey)?);
    let project = projects.iter().find(|project| project.is_open);
    let unmet = project.map_or(&[][..], |project| &project.unmet);
    let needs_repair = project.is_some_and(|project| project.needs_repair);
    if json {
        let used: Vec<_> = sets
            .iter()
            .filter(|set| set.projects.contains(&here))
            .map(|set| &set.name)
            .collect();
        return Ok(print::json(
            &serde_json::json!({ "schema": 1, "sets": sets, "used": used, "needs_repair": needs_repair, "unmet": unmet }),
        )?);
    }
    let mut out = print::out();
    for set in &sets {
        let marks = [
            (set.projects.contains(&here), " (used here)"),
            (set.always_on, " (always on)"),
            (set.only_in_its_projects, " (only in its projects)"),
        ];
        let marks: String = marks
            .iter()
            .filter(|(is_so, _)| *is_so)
            .map(|(_, mark)| *mark)
            .collect();
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}{DIM}{marks}{DIM:#}: {}",
            safe(&set.name),
            safe(&set.skills.join(", "))
        )?;
    }
    if sets.is_empty() {
        writeln!(out, "No sets yet. Make one with: skillscope set add SET SKILL…")?;
    }
    if let Some(project) = project.filter(|project| !project.kept_on.is_empty()) {
        writeln!(out, "Kept on here: {}", safe(&project.kept_on.join(", ")))?;
    }
    if needs_repair {
        writeln!(
            out,
            "This project does not match its sets. Fix that with: skillscope set repair"
        )?;
    }
    crate::preview::unmet(&mut out, unmet)?;
    Ok(out.flush()?)
}
