//! `pin` and `sync` for the user's home.

use crate::arguments::{Consent, Including, Sync};
use crate::changes::Request;
use crate::install::cancellable;
use crate::print::{self, AMBER, BOLD, DIM, safe};
use crate::{Context, Failure, Result};
use skillscope_core::agents;
use skillscope_core::base::error::Error;
use skillscope_core::changes::Intent;
use skillscope_core::changes::exchange::{self, Exchange};
use skillscope_core::model::AgentId;
use skillscope_core::sources::{self, pinned::MANIFEST};
use skillscope_core::store::config::Config;
use skillscope_core::sync::DifferenceKind::{self, Conflict, Held, Incoming, Outgoing, Waiting, Withheld};
use skillscope_core::sync::{Comparison, OpenPlace, Place, SyncStatus, Wishes};
use std::io::Write;
use std::sync::Arc;

fn wishes(including: &Including) -> Wishes {
    Wishes {
        include: including.include.iter().cloned().collect(),
        include_all: including.with_private,
        ..Wishes::default()
    }
}

fn shown(context: &Context) -> Vec<AgentId> {
    agents::shown(&Default::default(), &context.env)
}

pub fn pin(context: &Context, to: &str, including: &Including, mut consent: Consent) -> Result {
    let (env, shown) = (&context.env, &shown(context));
    let place = Place::parse(to, env, &context.here)?;
    if !matches!(place, Place::Folder(_)) {
        return Err(Error::refused(
            "A git address takes both directions at once: skillscope sync --scope user --with ADDRESS",
        )
        .into());
    }
    let place = place.as_last_fetched(env)?;
    let comparison = cancellable("Pinning", |progress| {
        let mut wishes = wishes(including);
        let comparison = Comparison::of(env, shown, &place, &wishes)?;
        wishes.adopt(&sources::adoptable(comparison.survey(), |_, _| true, progress)?);
        let comparison = if wishes.adopted.is_empty() {
            comparison
        } else {
            Comparison::of(env, shown, &place, &wishes)?
        };
        comparison.fetch(shown, &place, true, progress)
    })?;
    // Nothing that it writes is at another machine's cost, and what could leak is left out.
    consent.yes = true;
    conclude(
        context,
        &place,
        comparison,
        Intent::Give,
        &consent,
        &[Conflict, Waiting, Withheld, Outgoing],
    )
}

/// Makes the change in one direction, and fails if a difference of these kinds is left.
fn conclude(
    context: &Context,
    place: &OpenPlace,
    comparison: Comparison,
    direction: fn(Arc<Comparison>) -> Intent,
    consent: &Consent,
    failing: &[DifferenceKind],
) -> Result {
    let comparison = Arc::new(comparison);
    let mut request = Request::in_survey(context, comparison.survey().widened(&comparison.survey().agents()));
    request.options.keep_going = true;
    let offered = request.offer(direction(comparison.clone()), consent, consent.write.dry_run);
    if consent.write.dry_run || (offered.is_err() && request.end().is_ok()) {
        return offered;
    }
    let after = comparison.again(&shown(context), place)?;
    after.remember_stamps()?;
    end(&after.status(), failing).and(offered)
}

pub fn sync(context: &Context, given: Sync) -> Result {
    let (env, shown) = (&context.env, &shown(context));
    let remembered = context.config.sync_with.as_deref().map(|text| (text, &env.home));
    let named = given.with.as_deref().or(given.from.as_deref());
    let (text, here) = (named.map(|text| (text, &context.here)).or(remembered))
        .ok_or_else(|| Error::refused("Name a folder or a git address to sync with: --with PLACE"))?;
    let place = Place::parse(text, env, here)?;
    let wishes = Wishes {
        keep: given.keep.clone(),
        accept: given.accept.iter().cloned().collect(),
        keep_for: given.keep_for.iter().cloned().collect(),
        ..wishes(&given.including)
    };
    let mut open = match place {
        Place::Folder(_) => place.as_last_fetched(env)?,
        Place::Git { .. } => cancellable("Fetching", |progress| place.open(env, progress))?,
    };
    let comparison = Comparison::of(env, shown, &open, &wishes)?;
    let is_both_ways = given.from.is_none();
    if comparison.there.manifest.is_none() && (!is_both_ways || given.check) {
        return Err(Error::reading(&open.top.join(MANIFEST))(std::io::ErrorKind::NotFound.into()).into());
    }
    exchange::refuse_if_gone(&comparison, &place)?;
    if given.check {
        let status = comparison.status();
        return end(
            &status,
            &Vec::from_iter(status.differences.iter().map(|difference| difference.kind)),
        );
    }
    let failing: &[_] = if is_both_ways {
        &[Conflict, Held, Waiting, Withheld, Incoming, Outgoing]
    } else {
        &[Conflict, Held, Waiting, Incoming]
    };
    let is_dry_run = given.consent.write.dry_run;
    if !given.consent.yes {
        let status = comparison.status();
        let has_work = status.has(Incoming) || comparison.has_to_take() || (is_both_ways && status.has(Outgoing));
        if has_work || is_dry_run {
            tell(&status)?;
            if !crate::sync::may_fetch(&status.place, &status.sources, is_dry_run)? {
                return Ok(());
            }
        } else if !is_both_ways {
            return end(&status, failing);
        }
        if has_work && is_both_ways && !is_dry_run {
            print::confirm(&mut print::out(), "Go ahead?", "--yes")?;
        }
    }
    if !is_both_ways || is_dry_run {
        let comparison = cancellable("Fetching", |progress| comparison.fetch(shown, &open, false, progress))?;
        let direction = if is_both_ways && !comparison.has_to_take() && !comparison.status().has(Held) {
            Intent::Give
        } else {
            Intent::Take
        };
        return conclude(context, &open, comparison, direction, &given.consent, failing);
    }
    let (done, status) = cancellable("Syncing", |progress| {
        let exchange = Exchange {
            env,
            shown,
            progress,
            is_unattended: false,
            apply: &|proposal| proposal.apply(env),
        };
        exchange.run(&mut open, comparison)
    })?;
    if context.config.sync_with != Some(place.text(env)) {
        Config::update(env, |config| config.sync_with = Some(place.text(env)))?;
    }
    let mut out = print::out();
    for arrival in &done.arrivals {
        crate::review::what_is_new(&mut out, &arrival.name, &arrival.new)?;
    }
    for change in &done.changes {
        writeln!(out, "{BOLD}{}{BOLD:#}", safe(&change.summary))?;
    }
    for note in &done.notes {
        writeln!(out, "{DIM}note:{DIM:#} {}", safe(&env.translate(note.phrase.clone())))?;
    }
    match &done.given[..] {
        [] => {}
        [only] => writeln!(out, "{BOLD}Sent {}{BOLD:#}", safe(only))?,
        all => writeln!(out, "{BOLD}Sent {} skills{BOLD:#}", all.len())?,
    }
    drop(out);
    end(&status, failing)
}

fn end(status: &SyncStatus, failing: &[DifferenceKind]) -> Result {
    tell(status)?;
    if failing.iter().any(|kind| status.has(*kind)) {
        Err(Failure::Reported)
    } else {
        Ok(())
    }
}

fn tell(status: &SyncStatus) -> Result {
    let mut out = print::out();
    let place = safe(&status.place);
    match (status.differences.is_empty(), status.remarks.is_empty()) {
        (true, true) => writeln!(out, "Everything matches {place}.")?,
        (true, false) => writeln!(out, "In step with {place}, apart from what does not travel.")?,
        (false, _) => writeln!(out, "This differs from {place}:")?,
    }
    for difference in &status.differences {
        let name = safe(&difference.name);
        writeln!(out, "  {BOLD}{name}{BOLD:#}: {}", safe(&difference.text))?;
        crate::review::points(&mut out, &difference.new, true)?;
        if difference.kind == Held {
            crate::review::how_to_accept(&mut out, &difference.name)?;
        }
        let conflict = (difference.kind == Conflict).then_some(["Keep your lines", "Take the other machine's"]);
        let sides = conflict.map_or([difference.mine.as_deref(), difference.theirs.as_deref()], |words| {
            words.map(Some)
        });
        for (words, side) in sides.into_iter().zip(["mine", "theirs"]) {
            if let Some(words) = words {
                writeln!(
                    out,
                    "    {DIM}{}: sync with --keep {side} --for {name}{DIM:#}",
                    safe(words)
                )?;
            }
        }
        if difference.kind == Withheld {
            writeln!(
                out,
                "    {AMBER}It is left out.{AMBER:#} {DIM}To send it as it is: --include {name}{DIM:#}"
            )?;
        }
        difference
            .commands
            .iter()
            .try_for_each(|command| writeln!(out, "    {}", safe(command)))?;
    }
    if !status.remarks.is_empty() {
        writeln!(out, "This does not travel:")?;
    }
    for remark in &status.remarks {
        writeln!(out, "  {BOLD}{}{BOLD:#}: {}", safe(&remark.name), safe(&remark.text))?;
    }
    Ok(out.flush()?)
}
