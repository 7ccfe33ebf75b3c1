//! `pin` and `sync`.

use crate::arguments::{Pin, Sync};
use crate::changes::Request;
use crate::install::cancellable;
use crate::print::{self, BOLD, safe};
use crate::{Context, Failure, Result};
use skillscope_core::base::error::Error;
use skillscope_core::changes::drift::SetupStatus;
use skillscope_core::changes::preview::{Preview, ShownNote};
use skillscope_core::changes::{Intent, drift};
use skillscope_core::edit::NoteSeverity;
use skillscope_core::model::Scope;
use skillscope_core::sources;
use skillscope_core::sources::pinned::Setup;
use std::io::Write;
use std::path::PathBuf;

/// The folder that holds the home's set-up, or `None` for the project's.
fn home_folder(context: &Context, scope: Option<Scope>, folder: Option<&str>, flag: &str) -> Result<Option<PathBuf>> {
    match (scope, folder) {
        (Some(Scope::User), Some(folder)) => Ok(Some(context.env.resolve(folder, &context.here))),
        (None | Some(Scope::Project), None) => Ok(None),
        _ => Err(Error::refused(format!("--scope user and {flag} DIR go together.")).into()),
    }
}

pub fn pin(context: &Context, mut given: Pin) -> Result {
    let to = home_folder(context, given.scope, given.to.as_deref(), "--to")?;
    let mut request = Request::new(context);
    request.options.keep_going = true;
    request.options.include_all = given.with_private;
    let scope = given.scope.unwrap_or(Scope::Project);
    let intent = Intent::Pin {
        to: to.map(|to| to.to_string_lossy().into()),
        adopted: cancellable("Pinning", |progress| {
            sources::adoptable(&request.survey, scope, progress)
        })?,
    };
    given.consent.yes |= !request.plan(&intent)?.plan.has_warnings();
    request.offer(intent, &given.consent, given.consent.write.dry_run)
}

pub fn sync(context: &Context, given: Sync) -> Result {
    let mut request = Request::new(context);
    request.options.keep_going = given.keep_going;
    let setup = match home_folder(context, given.scope, given.from.as_deref(), "--from")? {
        Some(folder) => Setup::of_home(&folder)?,
        None => Setup::of_project(&request.survey)?.ok_or_else(|| {
            Error::refused("This project has no skillscope.toml, skills-lock.json or apm.lock.yaml. Write one with: skillscope pin")
        })?,
    };
    let mut out = print::out();
    if given.check || !given.consent.yes {
        let status = drift::status(&request.survey, &setup)?;
        tell(&mut out, &status)?;
        if given.check {
            return if status.drifts.is_empty() {
                Ok(())
            } else {
                Err(Failure::Reported)
            };
        }
        if !status.drifts.iter().any(|drift| drift.sync_mends) {
            return Ok(());
        }
        for source in &status.sources {
            writeln!(out, "It may fetch from {}", safe(source))?;
        }
        out.flush()?;
        if given.consent.write.dry_run && !(print::is_for_json() && status.sources.is_empty()) {
            let message = "Dry run, nothing fetched or written. Add --yes to fetch, and see the files.".to_owned();
            let notes = vec![ShownNote {
                severity: NoteSeverity::Warning,
                message,
            }];
            let summary = format!("Synced with {}", status.file);
            return Ok(crate::preview::tell(
                &mut out,
                &Preview {
                    summary,
                    notes,
                    ..Preview::default()
                },
                true,
            )?);
        }
        if !status.sources.is_empty() {
            print::confirm(&mut out, "Fetch?", "--yes")?;
        }
    }
    let restoration = cancellable("Fetching", |progress| setup.clone().fetch(&context.env, progress))?;
    let intent = Intent::Sync {
        restoration: Some(restoration.into()),
        keep: given.keep,
    };
    request.offer(intent, &given.consent, false)?;
    if given.consent.write.dry_run {
        return Ok(());
    }
    let status = drift::status(&context.wide_survey(), &setup)?;
    tell(&mut out, &status)?;
    if status.drifts.iter().any(|drift| drift.sync_mends) {
        return Err(Error::refused("Not everything could be made to match.").into());
    }
    Ok(())
}

fn tell(out: &mut impl Write, status: &SetupStatus) -> Result {
    if status.drifts.is_empty() {
        writeln!(out, "Everything matches {}.", safe(&status.file))?;
    } else {
        writeln!(out, "This differs from {}:", safe(&status.file))?;
    }
    for drift in &status.drifts {
        writeln!(out, "  {BOLD}{}{BOLD:#}: {}", safe(&drift.name), safe(&drift.text))?;
    }
    Ok(out.flush()?)
}
