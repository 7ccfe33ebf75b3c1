//! The commands that use the network, and `export`. Each shows what it would do before it asks.

use crate::arguments::{Consent, Install, Skills};
use crate::changes::Request;
use crate::print::{self, AMBER, BOLD, RED, safe};
use crate::{Context, Failure, Result, changes, check};
use skillscope_core::{Config, Error, Handle, Intent, Pick, Progress, Scope, Settlement, Staged, Survey, UpdateState};
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Runs a fetch that Ctrl+C cancels cleanly, so that its staging folder goes too.
fn cancellable<T>(what: &str, fetch: impl FnOnce(&Progress) -> skillscope_core::Result<T>) -> Result<T> {
    static FETCHING: AtomicBool = AtomicBool::new(true);
    let progress = Arc::<Progress>::default();
    let _ = ctrlc::set_handler({
        let progress = progress.clone();
        move || {
            if FETCHING.load(Relaxed) {
                progress.cancel()
            } else {
                std::process::exit(130)
            }
        }
    });
    if std::io::stderr().is_terminal() {
        eprintln!("{what}… Ctrl+C cancels.");
    }
    let result = fetch(&progress);
    FETCHING.store(false, Relaxed);
    Ok(result?)
}

pub fn safety(out: &mut impl Write, survey: &Survey, skill: &Handle) -> Result {
    for point in survey.safety(skill)? {
        writeln!(
            out,
            "  {AMBER}{:?}{AMBER:#} {}:{} {}",
            point.concern,
            safe(&point.file),
            point.line,
            safe(&point.what)
        )?;
    }
    Ok(())
}

pub fn install(context: &Context, given: Install) -> Result {
    let staged = cancellable("Fetching", |progress| {
        Staged::fetch(&context.place, &given.source, &context.here, progress)
    })?;
    let all = || {
        staged
            .offers
            .iter()
            .map(|offer| offer.name.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let index = |name: &String| {
        staged
            .offers
            .iter()
            .position(|offer| offer.is_named(name))
            .ok_or_else(|| Error::Refused(format!("The source has no skill {name}. It has: {}.", all())))
    };
    let chosen: Vec<_> = if given.only.is_empty() {
        (0..staged.offers.len()).collect()
    } else {
        given.only.iter().map(index).collect::<skillscope_core::Result<_>>()?
    };
    if given.rename.is_some() && chosen.len() > 1 {
        return Err(Error::Refused(format!("--as takes one skill. Choose it with --only from: {}.", all())).into());
    }
    let mut request = Request::new(context);
    request.keep_going = given.keep_going;
    let survey = &request.survey;
    let mut out = print::out();
    staged.notes.iter().for_each(print::warning);
    for offer in chosen.iter().map(|&index| &staged.offers[index]) {
        writeln!(out, "{BOLD}{}{BOLD:#}: {}", safe(&offer.name), safe(&offer.description))?;
        let skill = Handle::of(&offer.file);
        safety(&mut out, survey, &skill)?;
        survey
            .check(&[skill])?
            .iter()
            .flat_map(|report| &report.findings)
            .try_for_each(|finding| check::show(&mut out, &finding.file, finding))?;
    }
    out.flush()?;
    let root = context
        .root(given.root)
        .unwrap_or_else(|| survey.install_root(context.options.agent, given.scope.unwrap_or(Scope::User)));
    let picks = chosen
        .into_iter()
        .map(|offer| Pick {
            offer,
            rename: given.rename.clone(),
            replace: given.replace,
        })
        .collect();
    request.offer(
        Intent::Install {
            staged: Some(staged.into()),
            picks,
            root,
            share: given.share,
        },
        &given.consent,
        false,
    )
}

pub fn update(context: &Context, skills: &[String], keep: Option<Settlement>, consent: &Consent) -> Result {
    let mut request = Request::new(context);
    let survey = &request.survey;
    let skills = skills
        .iter()
        .map(|given| survey.find(given, &context.here, context.options.agent))
        .collect::<skillscope_core::Result<Vec<_>>>()?;
    let mut upstreams = cancellable("Checking", |progress| survey.upstreams(&skills, progress))?;
    let (mut out, mut troubled) = (print::out(), false);
    for upstream in &mut upstreams {
        let is_stuck = keep.is_none() && upstream.files.iter().any(|file| file.conflict);
        let state = match upstream.state {
            UpdateState::Current => "up to date".into(),
            UpdateState::Available if is_stuck => format!(
                "{RED}in conflict{RED:#}, and untouched. Choose between the two in the window, or with --keep mine or --keep theirs."
            ),
            UpdateState::Available => "has an update".into(),
            UpdateState::Differs => "differs from upstream. The skills installer put it there, and updates it.".into(),
            _ => format!(
                "{RED}not checked.{RED:#} {}",
                safe(upstream.failure.as_deref().unwrap_or_default())
            ),
        };
        writeln!(
            out,
            "{BOLD}{}{BOLD:#} from {}: {state}",
            safe(&upstream.name),
            safe(&upstream.source)
        )?;
        for file in upstream
            .files
            .iter()
            .filter(|file| (is_stuck && file.conflict) || upstream.state == UpdateState::Differs)
        {
            writeln!(out, "  {}", safe(&file.file))?;
            changes::diff(&mut out, file.rows.as_deref().unwrap_or_default())?;
        }
        upstream.state = if is_stuck { UpdateState::Failed } else { upstream.state };
        troubled |= upstream.state == UpdateState::Failed;
    }
    if upstreams.is_empty() {
        writeln!(out, "No skill has a recorded source.")?;
    }
    out.flush()?;
    upstreams.retain(|upstream| upstream.state == UpdateState::Available);
    let settled = upstreams
        .iter()
        .map(|one| {
            (
                one.skill.clone().into(),
                one.files
                    .iter()
                    .filter_map(|file| Some((file.file.clone(), keep.clone()?)))
                    .collect(),
            )
        })
        .collect();
    if !upstreams.is_empty() {
        request.offer(Intent::Update { upstreams, settled }, consent, true)?;
    }
    if troubled {
        Err(Error::Refused("Not every skill could be checked or updated.".into()).into())
    } else {
        Ok(())
    }
}

pub fn search(context: &Context, text: &str, enable: bool, json: bool) -> Result {
    let config = if enable {
        Config::update(&context.place, |config| config.market = true)?
    } else {
        context.config.clone()
    };
    let found = cancellable("Searching", |progress| {
        skillscope_core::search(&context.place, &config, text, progress)
    })?;
    if json {
        return Ok(print::json(&serde_json::json!({ "schema": 1, "skills": found }))?);
    }
    let mut out = print::out();
    found.iter().try_for_each(|skill| {
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}  {}  installs: {}",
            safe(&skill.name),
            safe(&skill.source),
            skill.installs
        )
    })?;
    if found.is_empty() {
        writeln!(out, "The index has no skill for that.")?;
    }
    out.flush().map_err(Failure::Io)
}

pub fn export(context: &Context, given: &Skills, to: &str, mut consent: Consent) -> Result {
    let mut request = Request::new(context);
    let to = context.place.resolve(to, &context.here).to_string_lossy().into();
    let intent = Intent::Export {
        skills: request.skills(given)?,
        to,
    };
    // Only a secret, or a file from outside the skill, is worth a question.
    consent.yes |= request.plan(&intent)?.notes().is_empty();
    request.offer(intent, &consent, false)
}
