//! `doctor`, `usage` and `fit`: what to do first, what is used, and making room.

use crate::arguments::Consent;
use crate::changes::Request;
use crate::print::{self, BOLD, DIM, safe};
use crate::{Context, Result};
use skillscope_core::changes::fit;
use skillscope_core::usage::tally;
use skillscope_core::{advice, checks};
use std::io::Write;

pub fn doctor(context: &Context, json: bool) -> Result {
    let survey = context.survey();
    let reviewed = skillscope_core::review::installed::outlines(&survey, &mut Default::default())?;
    let checkup = advice::checkup(
        &survey,
        &checks::check(&survey, &checks::checkable(&survey))?,
        &reviewed,
    )?;
    if json {
        return Ok(print::json_with_schema(&checkup)?);
    }
    let mut out = print::out();
    for (number, advice) in (1..).zip(&checkup.actions) {
        writeln!(
            out,
            "{number}. {BOLD}{}{BOLD:#}\n   {}",
            safe(&advice.title),
            safe(&advice.gain)
        )?;
        writeln!(out, "   {DIM}{}{DIM:#}", safe(&advice.command))?;
    }
    if checkup.actions.is_empty() {
        writeln!(out, "Nothing needs attention.")?;
    }
    for remark in &checkup.remarks {
        writeln!(out, "{DIM}{}{DIM:#}", safe(remark))?;
    }
    if checkup.dismissed > 0 {
        writeln!(out, "{DIM}Dismissed in the window: {}.{DIM:#}", checkup.dismissed)?;
    }
    writeln!(out)?;
    for cost in &checkup.agents {
        let share = cost
            .budget_share
            .map(|share| format!(", {share}% of its budget"))
            .unwrap_or_default();
        writeln!(
            out,
            "{:12} lists {}, for about {} tokens per request{share}",
            cost.agent.name(),
            cost.listed,
            cost.tokens
        )?;
    }
    Ok(out.flush()?)
}

pub fn usage(context: &Context, json: bool) -> Result {
    let survey = context.survey();
    let report = tally::report(&survey, tally::current(&survey)?.as_ref())?;
    if json {
        return Ok(print::json_with_schema(&report)?);
    }
    let day = |time: &Option<String>| safe(&time.as_deref().unwrap_or("never").chars().take(10).collect::<String>());
    let mut out = print::out();
    if !report.enabled {
        writeln!(
            out,
            "The reading of conversation logs is turned off, so nothing is known of uses."
        )?;
    } else if report.logs.is_empty() {
        writeln!(out, "No conversation logs were found, so nothing is known of uses.")?;
    }
    for log in report.logs.iter().filter(|log| log.since.is_some()) {
        writeln!(out, "{}'s logs go back to {}.", log.agent.name(), day(&log.since))?;
    }
    for skill in &report.skills {
        writeln!(
            out,
            "{:>5}  {:10}  {}  {DIM}{}{DIM:#}",
            skill.uses,
            day(&skill.last),
            safe(&skill.name),
            safe(&skill.path)
        )?;
    }
    Ok(out.flush()?)
}

pub fn fit(context: &Context, consent: &Consent) -> Result {
    let mut request = Request::new(context);
    let usage = tally::unstored(&request.survey)?;
    let intent = fit::propose(&request.survey, context.agent(), usage.as_ref())?.intent();
    request.offer(intent, consent, false)
}
