//! `check`: findings with the lines they are on, for people and for a repository's CI.

use crate::print::{self, AMBER, BOLD, DIM, RED, safe};
use crate::{Context, Failure, Result};
use clap::{Args, ValueEnum};
use serde::Serialize;
use skillscope_core::base::error::Error;
use skillscope_core::base::paths;
use skillscope_core::changes::{self, Intent, Options};
use skillscope_core::checks;
use skillscope_core::checks::{Finding, Report, Severity};
use skillscope_core::disk::Disk;
use skillscope_core::os::{git, surroundings};
use skillscope_core::projects::git::Repository;
use skillscope_core::survey::{Handle, Survey};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Check {
    /// Skills, or folders to search for them [default: every skill that an agent comes across]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Take the paths for changed files: check the skills that hold them or have lost a file, and pass over the others
    #[arg(long)]
    changed: bool,
    /// Apply every fix that needs no guess, as one change
    #[arg(long)]
    fix: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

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

/// The own file of each skill that holds one of these files, or has lost one since the last commit.
fn holders(context: &Context, changed: &[String]) -> Vec<String> {
    let disk = Disk::default();
    let own_file = |folder: &Path| {
        let entries = disk.list(&disk.real(folder)).ok()?;
        entries
            .iter()
            .map(|entry| folder.join(&*entry.name))
            .find(|file| paths::is_skill_md(file))
    };
    let holder = |file: PathBuf| {
        let top = file.ancestors().position(|above| disk.exists(&above.join(".git")));
        file.ancestors()
            .take(top.map_or(usize::MAX, |top| top + 1))
            .find_map(own_file)
    };
    let given = changed.iter().map(|file| context.env.resolve(file, &context.here));
    let deleted = git::deleted_files(&context.env, &context.here)
        .into_iter()
        .map(|file| context.here.join(file));
    let files = std::collections::BTreeSet::from_iter(given.chain(deleted).filter_map(holder));
    files.iter().map(|file| paths::text(file).into_owned()).collect()
}

/// As GitHub knows the file: from the top of its checkout, and not through a link.
fn in_checkout(context: &Context, file: &Path) -> String {
    let disk = Disk::default();
    let real = disk.real(file);
    let top = Repository::around(&disk, &real).map_or_else(|| disk.real(&context.here), |repository| repository.top);
    paths::slashed(&paths::relative(&real, &top))
}

pub fn run(context: &Context, given: Check) -> Result {
    let Check { fix, dry_run, .. } = given;
    let format = if given.json { Format::Json } else { given.format };
    let json = format == Format::Json;
    let paths = &if given.changed {
        holders(context, &given.paths)
    } else {
        given.paths
    };
    let skills = |survey: &Survey, paths: &[String]| match paths {
        [] if given.changed => Ok(Vec::new()),
        _ => skills(context, survey, paths),
    };
    let mut survey = context.survey();
    let mut out = print::out();
    let mut fields = serde_json::json!({});
    if fix {
        let wide = context.wide_survey();
        let intent = Intent::Fix {
            skills: skills(&survey, paths)?,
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
        } else if format == Format::Text && !proposal.plan.is_empty() {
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
    let reports = checks::check(&survey, &skills(&survey, &paths)?)?;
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
        for (report, finding) in all() {
            let file = file_of(report, finding);
            match format {
                Format::Github => writeln!(
                    out,
                    "{}",
                    crate::annotations::line(&in_checkout(context, &file), finding)
                )?,
                _ => show(&mut out, &context.env.show(&file), finding)?,
            }
        }
        let fixable = all().filter(|(_, finding)| finding.fix.is_some()).count();
        let advice = if fixable > 0 {
            format!(" --fix fixes {fixable}.")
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
