//! The commands that only look: `list`, `why` and `prompt`.

use crate::print::{self, AMBER, BOLD, DIM, safe};
use crate::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use skillscope_core::base::reason::Reason;
use skillscope_core::base::secrets;
use skillscope_core::changes::Copies;
use skillscope_core::disk::Disk;
use skillscope_core::model::{AgentId, RootKind, Skill, Status, View};
use skillscope_core::os::environment::Environment;
use skillscope_core::survey::Survey;
use std::borrow::Cow;
use std::io::{IsTerminal, Write};
use std::path::Path;

/// Programs rely on these fields: add, but never change or remove.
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

fn text(path: &Path) -> Cow<'_, str> {
    path.to_str().map_or_else(|| path.to_string_lossy(), Into::into)
}

fn worded<'a>(reason: &'a Reason, agent: AgentId, env: &Environment) -> Worded<'a> {
    Worded {
        reason,
        message: agent.explain(reason, env).english(),
    }
}

fn entry<'a>(View { agent, roots, .. }: &'a View, skill: &'a Skill, env: &Environment) -> Entry<'a> {
    Entry {
        agent: *agent,
        name: &skill.name,
        description: skill.description.as_deref().map(secrets::mask),
        path: (roots[skill.root].kind != RootKind::BuiltIn).then(|| text(&skill.path)),
        status: skill.status,
        reason: skill.reason.as_ref().map(|reason| worded(reason, *agent, env)),
        warnings: skill
            .warnings
            .iter()
            .map(|reason| worded(reason, *agent, env))
            .collect(),
        root: text(&roots[skill.root].path),
        also_at: skill.also_at.iter().map(|path| text(path)).collect(),
        tokens: skill.tokens(),
    }
}

/// One entry a line. They are encoded on all cores, a batch at a time.
fn write_entries(out: &mut impl Write, view: &View, env: &Environment, is_first: &mut bool) -> std::io::Result<()> {
    let encode = |skills: &[Skill]| {
        skills.iter().try_fold(Vec::with_capacity(1 << 16), |mut bytes, skill| {
            bytes.extend(b",\n  ");
            serde_json::to_writer(&mut bytes, &entry(view, skill, env)).map(|()| bytes)
        })
    };
    for batch in view.skills.chunks(1024) {
        for bytes in batch
            .par_chunks(64)
            .map(encode)
            .collect::<serde_json::Result<Vec<_>>>()?
        {
            out.write_all(&bytes[usize::from(std::mem::take(is_first))..])?;
        }
    }
    Ok(())
}

/// A few agents are judged while the last few are written and freed, so that many agents need no more memory.
fn write_json(env: &Environment, agents: &[AgentId]) -> std::io::Result<()> {
    let disk = Disk::default();
    let mut groups = agents.chunks(rayon::current_num_threads());
    let judge = |group: Option<&[AgentId]>| -> Vec<View> {
        group
            .unwrap_or_default()
            .par_iter()
            .map(|agent| agent.scan(&disk, env))
            .collect()
    };
    let (mut is_first, mut problems) = (true, Vec::new());
    let mut out = std::io::stdout();
    write!(out, "{{\"schema\": 1, \"skills\": [")?;
    let mut views = judge(groups.next());
    while !views.is_empty() {
        let next = groups.next();
        let write = || -> std::io::Result<()> {
            for view in views {
                write_entries(&mut out, &view, env, &mut is_first)?;
                problems.extend(view.problems.iter().map(|problem| (view.agent, problem.clone())));
                if next.is_none() {
                    std::mem::forget(view);
                }
            }
            Ok(())
        };
        let written;
        (written, views) = rayon::join(write, || judge(next));
        written?;
    }
    // The process ends here, and freeing all that was read piece by piece would only delay that.
    std::mem::forget(disk);
    let problems = problems.iter().map(|(agent, problem)| Problem {
        agent: *agent,
        problem: worded(problem, *agent, env),
    });
    writeln!(
        out,
        "\n], \"problems\": {}}}",
        serde_json::to_string_pretty(&problems.collect::<Vec<_>>())?
    )
}

pub fn list(context: &Context, json: bool) -> Result {
    if json {
        return Ok(write_json(&context.env, &context.agents())?);
    }
    let survey = context.survey();
    let mut out = print::out();
    survey
        .views
        .iter()
        .try_for_each(|view| table(&mut out, view, &survey.env))?;
    out.flush()?;
    std::mem::forget(survey);
    Ok(())
}

fn table(out: &mut impl Write, view: &View, env: &Environment) -> std::io::Result<()> {
    let listed = view
        .skills
        .iter()
        .filter(|skill| skill.status == Status::Listed)
        .count();
    let tokens: u32 = view.skills.iter().map(Skill::tokens).sum();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {listed} of {} listed, about {tokens} tokens",
        view.agent.name(),
        view.skills.len()
    )?;
    for problem in &view.problems {
        writeln!(
            out,
            "  {AMBER}problem:{AMBER:#} {}",
            safe(&view.agent.explain(problem, env).english())
        )?;
    }
    for group in view.skills.chunk_by(|a, b| a.root == b.root) {
        let root = &view.roots[group[0].root];
        writeln!(
            out,
            "  {} {DIM}{}{DIM:#}",
            safe(&root.heading().english()),
            safe(&env.show(&root.path))
        )?;
        for skill in group {
            let reason = skill
                .reason
                .iter()
                .map(|reason| format!("  {DIM}{}{DIM:#}", safe(&view.agent.explain(reason, env).english())));
            let warnings = skill.warnings.iter().map(|warning| {
                format!(
                    "  {AMBER}{}{AMBER:#}",
                    safe(&view.agent.explain(warning, env).english())
                )
            });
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
    let survey = context.wide_survey();
    let mut out = print::out();
    let skill = survey.find(skill, &context.here, context.options.agent)?;
    writeln!(out, "{BOLD}{}{BOLD:#}", safe(&String::from(skill.clone())))?;
    for verdict in skillscope_core::advice::verdicts::verdicts(&survey, &skill, Copies::TheOneGiven)?
        .iter()
        .filter(|verdict| context.options.agent.is_none_or(|agent| agent == verdict.agent))
    {
        let cause = verdict.cause.as_ref().map_or(&verdict.headline, |cause| &cause.text);
        writeln!(
            out,
            "  {:12} {} {}",
            verdict.agent.name(),
            print::status(verdict.status),
            safe(cause)
        )?;
        let through = verdict.through.iter().cloned();
        let beaten = verdict
            .namesakes
            .iter()
            .filter(|other| other.status == Status::Shadowed && verdict.status != Some(Status::Shadowed));
        let warnings = verdict
            .warnings
            .iter()
            .map(|warning| format!("Warning: {}", warning.text));
        for line in through
            .chain(beaten.map(|other| format!("It wins over {}.", other.path)))
            .chain(warnings)
        {
            writeln!(out, "  {:22} {}", "", safe(&line))?;
        }
    }
    Ok(out.flush()?)
}

pub fn prompt(context: &Context, call: Option<&str>) -> Result {
    let agent = context.agent();
    let survey = Survey::new(context.env.clone(), &[agent]);
    let text = call.map_or_else(|| Ok(survey.listing(agent)), |call| survey.expand(agent, call))?;
    let mut out = std::io::stdout().lock();
    match text.is_empty() {
        true => {}
        false if out.is_terminal() => writeln!(out, "{}", print::lines(&text))?,
        false => writeln!(out, "{text}")?,
    }
    Ok(())
}
