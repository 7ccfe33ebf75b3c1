//! `check`: findings with the lines they are on, for people and for a repository's CI.

use crate::print::{self, AMBER, BOLD, DIM, RED, safe};
use crate::{Context, Failure, Result};
use serde::Serialize;
use skillscope_core::base::error::Error;
use skillscope_core::changes::{self, Intent, Options};
use skillscope_core::checks;
use skillscope_core::checks::{Finding, Report, Severity};
use skillscope_core::os::surroundings;
use skillscope_core::survey::{Handle, Survey};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Programs rely on these fields: add, but never change or remove.
#[derive(Serialize)]
struct Entry<'a> {
    /// The file that the line is in.
    path: PathBuf,
    skill: &'a Handle,
    #[serde(flatten)]
    finding: &'a Finding,
}

fn skills(context: &Context, survey: &Survey, given: &[String]) -> Result<Vec<Handle>> {
    if given.is_empty() {
        return Ok(checks::checkable(survey));
    }
    let mut skills = Vec::new();
    for given in given {
        let path = context.env.resolve(given, &context.here);
        let found = if surroundings::exists(&path) {
            checks::skills_at(survey, &path)?
        } else {
            vec![survey.find(given, &context.here, context.options.agent)?]
        };
        // In CI, a mistyped folder must not pass for a clean one.
        if found.is_empty() {
            return Err(Error::refused(format!("There is no SKILL.md in or below {}.", path.display())).into());
        }
        let new: Vec<_> = found.into_iter().filter(|skill| !skills.contains(skill)).collect();
        skills.extend(new);
    }
    Ok(skills)
}

pub fn run(context: &Context, paths: &[String], fix: bool, json: bool, dry_run: bool) -> Result {
    let mut survey = context.survey();
    let mut out = print::out();
    let mut fields = serde_json::json!({});
    if fix {
        let wide = context.wide_survey();
        let intent = Intent::Fix {
            skills: skills(context, &survey, paths)?,
            code: None,
        };
        let proposal = changes::plan(&wide, &intent, &Options::default())?;
        let preview = changes::preview::of(&proposal, &wide);
        if !dry_run {
            proposal.apply(&context.env)?;
            survey = context.survey();
        }
        if json && dry_run {
            fields = crate::preview::masked(serde_json::to_value(&preview).map_err(io::Error::other)?);
        } else if !json && !proposal.plan.is_empty() {
            crate::preview::tell(&mut out, &preview, dry_run)?;
        }
    }
    // A fix may have renamed the very file that was given.
    let renamed = |given: &String| {
        Path::new(given)
            .parent()
            .filter(|_| {
                fix && !surroundings::exists(&context.here.join(given)) && given.to_lowercase().ends_with("skill.md")
            })
            .map(|folder| folder.join("SKILL.md"))
    };
    let paths: Vec<_> = paths
        .iter()
        .map(|given| renamed(given).map_or_else(|| given.clone(), |path| path.to_string_lossy().into_owned()))
        .collect();
    let reports = checks::check(&survey, &skills(context, &survey, &paths)?)?;
    let all = || {
        reports
            .iter()
            .flat_map(|report| report.findings.iter().map(move |finding| (report, finding)))
    };
    let count = |severity| all().filter(|(_, finding)| finding.severity == severity).count();
    let [errors, warnings, hints] = [Severity::Error, Severity::Warning, Severity::Hint].map(count);
    if json {
        let findings: Vec<_> = all()
            .map(|(report, finding)| Entry {
                path: file_of(report, finding),
                skill: &report.skill,
                finding,
            })
            .collect();
        fields["checked"] = reports.len().into();
        fields["findings"] = serde_json::json!(findings);
        print::json_with_schema(&fields)?;
    } else {
        all()
            .try_for_each(|(report, finding)| show(&mut out, &context.env.show(&file_of(report, finding)), finding))?;
        let fixable = all().filter(|(_, finding)| finding.fix.is_some()).count();
        let advice = if fixable > 0 {
            format!(" --fix mends {fixable}.")
        } else {
            String::new()
        };
        writeln!(
            out,
            "Skills checked: {}. Errors: {errors}, warnings: {warnings}, hints: {hints}.{advice}",
            reports.len()
        )?;
        out.flush()?;
    }
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn file_of(report: &Report, finding: &Finding) -> PathBuf {
    Path::new(&String::from(report.skill.clone())).with_file_name(&finding.file)
}

pub fn show(out: &mut impl Write, path: &str, finding: &Finding) -> io::Result<()> {
    let (style, word) = match finding.severity {
        Severity::Error => (RED, "error"),
        Severity::Warning => (AMBER, "warning"),
        Severity::Hint => (DIM, "hint"),
    };
    writeln!(
        out,
        "{style}{word}[{}]{style:#}: {BOLD}{}{BOLD:#}",
        finding.code,
        safe(&finding.message)
    )?;
    writeln!(out, "  {DIM}-->{DIM:#} {}:{}", safe(path), finding.line)?;
    writeln!(out, "  {DIM}{:>4} |{DIM:#} {}", finding.line, safe(&finding.excerpt))?;
    writeln!(out, "  {}", finding.explanation)?;
    if !finding.agents.is_empty() {
        writeln!(
            out,
            "  Affects: {}",
            finding
                .agents
                .iter()
                .map(|agent| agent.name())
                .collect::<Vec<_>>()
                .join(", ")
        )?;
    }
    finding
        .fix
        .iter()
        .try_for_each(|fix| writeln!(out, "  Fix: {}", safe(fix)))?;
    writeln!(out)
}
