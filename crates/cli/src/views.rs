//! The commands that only look: `list`, `why` and `prompt`.

use crate::print::{self, AMBER, BOLD, DIM, safe};
use crate::{Context, Result};
use serde::Serialize;
use skillscope_core::{AgentId, Place, Reason, RootKind, Skill, Status, Survey, View};
use std::borrow::Cow;
use std::io::{IsTerminal, Write};

/// Programs rely on these fields: add, but never change or remove.
#[derive(Serialize)]
struct Listing<'a> {
    schema: u32,
    skills: Vec<Entry<'a>>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    agent: AgentId,
    name: &'a str,
    description: Option<Cow<'a, str>>,
    /// `None` for a skill that is built into the agent.
    path: Option<Cow<'a, str>>,
    status: Status,
    reason: Option<Worded<'a>>,
    warnings: Vec<Worded<'a>>,
    root: Cow<'a, str>,
    also_at: Vec<Cow<'a, str>>,
    tokens: u32,
}

#[derive(Serialize)]
struct Worded<'a> {
    #[serde(flatten)]
    reason: &'a Reason,
    message: String,
}

#[derive(Serialize)]
struct Problem<'a> {
    agent: AgentId,
    #[serde(flatten)]
    problem: Worded<'a>,
}

fn listing(survey: &Survey) -> Listing<'_> {
    let mut listing = Listing { schema: 1, skills: Vec::new(), problems: Vec::new() };
    for View { agent, skills, roots, problems, .. } in survey.views() {
        let worded = |reason| Worded { reason, message: reason.message(*agent, survey.place()) };
        listing.problems.extend(problems.iter().map(|problem| Problem { agent: *agent, problem: worded(problem) }));
        listing.skills.extend(skills.iter().map(|skill| Entry {
            agent: *agent,
            name: &skill.name,
            description: skill.description.as_deref().map(skillscope_core::mask_secrets),
            path: (roots[skill.root].kind != RootKind::BuiltIn).then(|| skill.path.to_string_lossy()),
            status: skill.status,
            reason: skill.reason.as_ref().map(worded),
            warnings: skill.warnings.iter().map(worded).collect(),
            root: roots[skill.root].path.to_string_lossy(),
            also_at: skill.also_at.iter().map(|path| path.to_string_lossy()).collect(),
            tokens: skill.tokens(),
        }));
    }
    listing
}

pub fn list(context: &Context, json: bool) -> Result {
    let survey = context.survey();
    if json {
        print::json(&listing(&survey))?;
    } else {
        let mut out = print::out();
        survey.views().iter().try_for_each(|view| table(&mut out, view, survey.place()))?;
        out.flush()?;
    }
    // The process ends here, and freeing a large survey piece by piece would only delay that.
    std::mem::forget(survey);
    Ok(())
}

fn table(out: &mut impl Write, view: &View, place: &Place) -> std::io::Result<()> {
    let listed = view.skills.iter().filter(|skill| skill.status == Status::Listed).count();
    let tokens: u32 = view.skills.iter().map(Skill::tokens).sum();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {listed} of {} listed, about {tokens} tokens",
        view.agent.name(),
        view.skills.len()
    )?;
    for problem in &view.problems {
        writeln!(out, "  {AMBER}problem:{AMBER:#} {}", safe(&problem.message(view.agent, place)))?;
    }
    for group in view.skills.chunk_by(|a, b| a.root == b.root) {
        let root = &view.roots[group[0].root];
        writeln!(out, "  {} {DIM}{}{DIM:#}", safe(&root.title()), safe(&place.show(&root.path)))?;
        for skill in group {
            let reason =
                skill.reason.iter().map(|reason| format!("  {DIM}{}{DIM:#}", safe(&reason.message(view.agent, place))));
            let warnings = skill
                .warnings
                .iter()
                .map(|warning| format!("  {AMBER}{}{AMBER:#}", safe(&warning.message(view.agent, place))));
            writeln!(
                out,
                "    {} {}{}",
                print::status(Some(skill.status)),
                safe(&skill.name),
                reason.chain(warnings).collect::<String>()
            )?;
        }
    }
    writeln!(out)
}

pub fn why(context: &Context, skill: &str) -> Result {
    let (survey, mut out) = (context.wide_survey(), print::out());
    let skill = survey.find(skill, &context.here, context.options.agent)?;
    writeln!(out, "{BOLD}{}{BOLD:#}", safe(&String::from(skill.clone())))?;
    for verdict in
        survey.why(&skill)?.iter().filter(|verdict| context.options.agent.is_none_or(|agent| agent == verdict.agent))
    {
        let cause = verdict.cause.as_ref().map_or(&verdict.headline, |cause| &cause.text);
        writeln!(out, "  {:12} {} {}", verdict.agent.name(), print::status(verdict.status), safe(cause))?;
        let through = verdict.through.iter().map(|root| format!("Reached through {root}."));
        let beaten = verdict
            .namesakes
            .iter()
            .filter(|other| other.status == Status::Shadowed && verdict.status != Some(Status::Shadowed));
        let warnings = verdict.warnings.iter().map(|warning| format!("Warning: {}", warning.text));
        for line in through.chain(beaten.map(|other| format!("It wins over {}.", other.path))).chain(warnings) {
            writeln!(out, "  {:22} {}", "", safe(&line))?;
        }
    }
    Ok(out.flush()?)
}

pub fn prompt(context: &Context, call: Option<&str>) -> Result {
    let agent = context.agent();
    let survey = Survey::new(context.place.clone(), &[agent]);
    let text = call.map_or_else(|| Ok(survey.view(agent)?.listing()), |call| survey.expand(agent, call))?;
    let mut out = std::io::stdout().lock();
    match text.is_empty() {
        true => {}
        false if out.is_terminal() => writeln!(out, "{}", print::lines(&text))?,
        false => writeln!(out, "{text}")?,
    }
    Ok(())
}
