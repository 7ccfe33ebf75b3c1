//! The commands that use the network, and `export`. Each shows what it would do before it asks.

use crate::arguments::{Consent, Install, Skills, Update};
use crate::changes::Request;
use crate::print::{self, AMBER, BOLD, DIM, RED, safe};
use crate::{Context, Failure, Result, check};
use skillscope_core::base::error::Error;
use skillscope_core::changes::{Intent, Pick};
use skillscope_core::model::Scope;
use skillscope_core::sources::{Progress, Staged, UpdateState, Upstream};
use skillscope_core::store::config::Config;
use skillscope_core::survey::Handle;
use skillscope_core::{checks, sources};
use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// So many of an update's commits are shown.
const COMMITS: usize = 10;

/// Runs a fetch that Ctrl+C cancels cleanly, so that its staging folder goes too.
pub fn cancellable<T>(
    what: &str,
    fetch: impl FnOnce(&Progress) -> skillscope_core::base::error::Result<T>,
) -> Result<T> {
    static FETCHING: AtomicBool = AtomicBool::new(false);
    static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);
    FETCHING.store(true, Relaxed);
    // It is set already from the second fetch on.
    let _ = ctrlc::set_handler(|| {
        if FETCHING.load(Relaxed) {
            PROGRESS.cancel()
        } else {
            std::process::exit(130)
        }
    });
    if std::io::stderr().is_terminal() {
        eprintln!("{what}… Ctrl+C cancels.");
    }
    let result = fetch(&PROGRESS);
    FETCHING.store(false, Relaxed);
    Ok(result?)
}

pub fn install(context: &Context, given: Install) -> Result {
    let staged = cancellable("Fetching", |progress| {
        Staged::fetch(&context.env, &given.source, &given.only, &context.here, progress)
    })?;
    if given.rename.is_some() && staged.offers.len() > 1 {
        let names: Vec<_> = staged.offers.iter().map(|offer| offer.name.as_str()).collect();
        let all = names.join(", ");
        return Err(Error::refused(format!("--as takes one skill. Choose it with --only from: {all}.")).into());
    }
    let mut request = Request::new(context);
    request.options.keep_going = given.keep_going;
    let survey = &request.survey;
    let mut out = print::out();
    staged.notes.iter().for_each(print::warning);
    let root = context
        .root(given.root)
        .unwrap_or_else(|| survey.install_root(context.options.agent, given.scope.unwrap_or(Scope::User)));
    for offer in &staged.offers {
        let offer = offer.build_for(survey, &root)?;
        writeln!(out, "{BOLD}{}{BOLD:#}: {}", safe(&offer.name), safe(&offer.description))?;
        let skill = Handle::of(&offer.file);

        checks::check(survey, &[skill])?
            .iter()
            .flat_map(|report| &report.findings)
            .try_for_each(|finding| check::show(&mut out, &finding.file, finding))?;
    }
    out.flush()?;
    let picks = (0..staged.offers.len())
        .map(|offer| Pick {
            offer,
            rename: given.rename.clone(),
            replace: given.replace,
        })
        .collect();

    let share = given.share.agents(survey);
    request.join(&given.sets);
    request.offer(
        Intent::Install {
            staged: Some(staged.into()),
            picks,
            root,
            share,
        },
        &given.consent,
        false,
    )
}

pub fn update(context: &Context, given: Update) -> Result {
    let mut request = Request::new(context);
    request.options.keep_going = true;
    request.accept(&given.accept);
    let skills: Vec<_> = given
        .skills
        .iter()
        .map(|skill| request.skill(skill))
        .collect::<Result<_>>()?;
    let survey = &request.survey;
    let upstreams = cancellable("Checking", |progress| match (&given.from, &skills[..]) {
        (None, _) => sources::upstreams(survey, &skills, progress),
        (Some(source), [skill]) => Ok(vec![sources::upstream_from(
            survey,
            skill,
            source,
            &context.here,
            progress,
        )?]),
        (Some(_), _) => Err(Error::refused("--from takes one skill.")),
    })?;
    let mut out = print::out();
    if upstreams.is_empty() {
        writeln!(out, "No skill has a recorded source.")?;
    }
    if skills.is_empty() {
        for source in skillscope_core::advice::sources::all(survey, None)? {
            if let Some(why) = source.unchecked {
                writeln!(
                    out,
                    "{BOLD}{}{BOLD:#}: not checked. {}",
                    safe(&source.title),
                    safe(&why)
                )?;
            }
        }
    }
    for name in given
        .accept
        .iter()
        .filter(|name| upstreams.iter().all(|upstream| upstream.name != **name))
    {
        print::warning(&format!("--accept {name} names none of the skills that were checked."));
    }
    let mut is_troubled = false;
    let mut ready = Vec::new();
    let mut resolved = BTreeMap::new();
    for upstream in upstreams {
        let is_stuck = given.keep.is_none() && upstream.files.iter().any(|file| file.conflict);
        tell_of_upstream(&mut out, &upstream, is_stuck)?;
        if is_stuck || upstream.state == UpdateState::Failed {
            is_troubled = true;
        } else if upstream.state == UpdateState::Available || given.from.is_some() {
            let files = upstream.files.iter();
            let sides = files.filter_map(|file| Some((file.file.clone(), given.keep.clone()?)));
            resolved.insert(upstream.skill.clone().into(), sides.collect());
            ready.push(upstream);
        }
    }
    out.flush()?;
    if !ready.is_empty() {
        let upstreams = ready;
        request.offer(Intent::Update { upstreams, resolved }, &given.consent, true)?;
    }
    if is_troubled {
        Err(Error::refused("Not every skill could be checked or updated.").into())
    } else {
        Ok(())
    }
}

fn tell_of_upstream(out: &mut impl Write, upstream: &Upstream, is_stuck: bool) -> Result {
    let state = match upstream.state {
        UpdateState::Current => "up to date".into(),
        UpdateState::Available if is_stuck => format!(
            "{RED}in conflict{RED:#}, and untouched. Choose between the two in the window, or with --keep mine or --keep theirs."
        ),
        UpdateState::Available => "has an update".into(),
        UpdateState::Differs => {
            "differs from upstream, where no version is known to be its original. To merge from the closest one, use --from.".into()
        }
        UpdateState::Failed => format!(
            "{RED}not checked.{RED:#} {}",
            safe(upstream.failure.as_deref().unwrap_or_default())
        ),
    };
    write!(out, "{BOLD}{}{BOLD:#}", safe(&upstream.name))?;
    if !upstream.source.is_empty() {
        write!(out, " from {}", safe(&upstream.source))?;
    }
    writeln!(out, ": {state}")?;
    if upstream.state == UpdateState::Available {
        for commit in upstream.commits.iter().take(COMMITS) {
            writeln!(
                out,
                "  {DIM}{} {}{DIM:#} {}",
                &commit.id[..8],
                print::time(commit.at),
                safe(&commit.subject)
            )?;
        }
        if upstream.commits.len() > COMMITS {
            writeln!(
                out,
                "  {DIM}and {} earlier commits{DIM:#}",
                upstream.commits.len() - COMMITS
            )?;
        }
    }
    if is_stuck {
        crate::review::points(out, &upstream.new, true)?;
    }
    for note in &upstream.notes {
        writeln!(out, "  {AMBER}note:{AMBER:#} {}", safe(note))?;
    }
    for file in &upstream.files {
        if (is_stuck && file.conflict) || upstream.state == UpdateState::Differs {
            let removal = match file.removed_by {
                Some(sources::Side::Theirs) => " (the source has deleted it, and so does --keep theirs)",
                Some(sources::Side::Mine) => " (you have deleted it, and --keep theirs brings it back)",
                None => "",
            };
            writeln!(out, "  {}{removal}", safe(&file.file))?;
            crate::preview::diff(out, file.rows.as_deref().unwrap_or_default())?;
        }
    }
    Ok(())
}

pub fn search(context: &Context, text: &str, enable: bool, json: bool) -> Result {
    let config = if enable {
        Config::update(&context.env, |config| config.market = true)?
    } else {
        context.config.clone()
    };
    let found = cancellable("Searching", |progress| {
        sources::search(&context.env, &config, text, progress)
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

pub fn export(context: &Context, given: &Skills, to: &str, with_private: bool, mut consent: Consent) -> Result {
    let mut request = Request::new(context);
    request.options.include_all = with_private;
    let to = context.env.resolve(to, &context.here).to_string_lossy().into();
    let intent = Intent::Export {
        skills: request.skills(given)?,
        to,
    };
    // Only a secret, or a file from outside the skill, is worth a question.
    consent.yes |= !request.plan(&intent)?.plan.has_warnings();
    request.offer(intent, &consent, false)
}
