//! `pin` and `sync` for a project.

use crate::arguments::{Pin, Sync};
use crate::changes::Request;
use crate::install::cancellable;
use crate::print::{self, BOLD, DIM, safe};
use crate::{Context, Failure, Result, sync_home};
use skillscope_core::base::error::Error;
use skillscope_core::changes::drift::SetupStatus;
use skillscope_core::changes::preview::{Preview, ShownNote};
use skillscope_core::changes::{self, Intent, drift};
use skillscope_core::edit::NoteSeverity;
use skillscope_core::model::Scope;
use skillscope_core::sources::pinned::Setup;
use std::collections::BTreeSet;
use std::io::Write;

pub fn pin(context: &Context, mut given: Pin) -> Result {
    match (given.scope, &given.to) {
        (Some(Scope::User), Some(to)) => return sync_home::pin(context, to, &given.including, given.consent),
        (None | Some(Scope::Project), None) => {}
        _ => return Err(Error::refused("--scope user and --to DIR go together.").into()),
    }
    let mut request = Request::new(context);
    request.options.keep_going = true;
    let ticks = given
        .including
        .include
        .iter()
        .map(|name| format!("{} {name}", changes::COMMIT));
    request.options.include.extend(ticks);
    let adopted = cancellable("Pinning", |progress| changes::adoptable(&request.survey, progress))?;
    let intent = Intent::Pin { adopted };
    let proposal = request.plan(&intent)?;
    given.consent.yes |= !proposal.plan.has_warnings();
    request.offer(intent, &given.consent, given.consent.write.dry_run)?;
    if (proposal.left_out.iter().flat_map(|skill| &skill.choice)).any(|choice| choice.id.starts_with(changes::COMMIT)) {
        writeln!(
            print::out(),
            "{DIM}To pin one of those, and commit its folder: --include NAME{DIM:#}"
        )?;
    }
    Ok(())
}

pub fn sync(context: &Context, given: Sync) -> Result {
    if given.scope == Some(Scope::User) {
        return sync_home::sync(context, given);
    } else if given.from.is_some() || given.with.is_some() {
        return Err(Error::refused("--from and --with need --scope user.").into());
    }
    let mut request = Request::new(context);
    request.options.keep_going = given.keep_going;
    request.accept(&given.accept);
    let mut setup = Setup::of_project(&request.survey)?.ok_or_else(|| {
        Error::refused("This project has no skillscope.toml of its own, skills-lock.json or apm.lock.yaml. Write one with: skillscope pin")
    })?;
    if given.check {
        cancellable("Checking", |progress| setup.verify(&context.env, progress))?;
    }
    if given.check || !given.consent.yes {
        let status = drift::status(&request.survey, &setup)?;
        tell(&status)?;
        if given.check && !status.drifts.is_empty() {
            return Err(Failure::Reported);
        }
        let has_work = status.drifts.iter().any(|drift| drift.sync_mends);
        if !has_work || !may_fetch(&status.file, &status.sources, given.consent.write.dry_run)? {
            return Ok(());
        }
    }
    let restoration = cancellable("Fetching", |progress| setup.clone().fetch(&context.env, progress))?;
    let mut resolved = std::collections::BTreeMap::new();
    if let Some(side) = given.keep.as_ref().filter(|_| !given.keep_for.is_empty()) {
        for skill in restoration
            .conflicts(&context.env)?
            .into_iter()
            .filter(|skill| given.keep_for.contains(&skill.name))
        {
            resolved.insert(
                skill.name,
                skill.files.into_iter().map(|file| (file.file, side.clone())).collect(),
            );
        }
    }
    let intent = Intent::Sync {
        restoration: Some(restoration.into()),
        keep: given.keep.filter(|_| given.keep_for.is_empty()),
        resolved,
    };
    request.offer(intent, &given.consent, false)?;
    if given.consent.write.dry_run {
        return Ok(());
    }
    let status = drift::status(&context.wide_survey(), &setup)?;
    tell(&status)?;
    if status.drifts.iter().any(|drift| drift.sync_mends) {
        return Err(Error::refused(
            "Not everything could be made to match. For a conflict, add --keep mine or --keep theirs.",
        )
        .into());
    }
    Ok(())
}

/// Names the addresses, and asks. False if a dry run ends here, since it would have to fetch.
pub fn may_fetch(with: &str, sources: &BTreeSet<String>, is_dry_run: bool) -> Result<bool> {
    let mut out = print::out();
    for source in sources {
        writeln!(out, "It may fetch from {}", safe(source))?;
    }
    out.flush()?;
    if is_dry_run && !(print::is_for_json() && sources.is_empty()) {
        let message = "Dry run, nothing fetched or written. Add --yes to fetch, and see the files.".to_owned();
        let severity = NoteSeverity::Warning;
        let preview = Preview {
            summary: format!("Synced with {with}"),
            notes: vec![ShownNote { severity, message }],
            ..Preview::default()
        };
        crate::preview::tell(&mut out, &preview, true)?;
        return Ok(false);
    }
    if !sources.is_empty() {
        print::confirm(&mut out, "Fetch?", "--yes")?;
    }
    Ok(true)
}

fn tell(status: &SetupStatus) -> Result {
    let mut out = print::out();
    if status.drifts.is_empty() && status.remarks.is_empty() {
        writeln!(out, "Everything matches {}.", safe(&status.file))?;
    } else if status.drifts.is_empty() {
        writeln!(out, "Nothing is left to sync with {}.", safe(&status.file))?;
    } else {
        writeln!(out, "This differs from {}:", safe(&status.file))?;
    }
    for drift in &status.drifts {
        writeln!(out, "  {BOLD}{}{BOLD:#}: {}", safe(&drift.name), safe(&drift.text))?;
    }
    for remark in &status.remarks {
        writeln!(out, "{}", safe(remark))?;
    }
    Ok(out.flush()?)
}
