//! `review` and `find`: what is inside the skills.

use crate::arguments::ReviewSkills;
use crate::changes::Request;
use crate::print::{self, AMBER, BOLD, DIM, safe};
use crate::{Context, Result};
use serde::Serialize;
use skillscope_core::base::paths;
use skillscope_core::changes::Intent;
use skillscope_core::review::{Level, Point, Review, WhyUnread, installed};
use skillscope_core::survey::search::Search;
use skillscope_core::survey::{Survey, Target};
use std::io::{self, Write};

/// Of the ordinary points of one kind, so many are shown where room is short.
const BRIEFLY: usize = 3;

/// Programs rely on these fields: add, but never change or remove.
#[derive(Serialize)]
struct Entry {
    name: String,
    path: String,
    #[serde(flatten)]
    review: Review,
}

#[derive(Serialize)]
struct Skills {
    skills: Vec<Entry>,
}

/// Programs rely on these too.
#[derive(Serialize)]
struct Match<'a> {
    name: &'a str,
    path: std::borrow::Cow<'a, str>,
    line: u64,
    text: &'a str,
}

#[derive(Serialize)]
struct Matches<'a> {
    matches: Vec<Match<'a>>,
    unread: Vec<std::borrow::Cow<'a, str>>,
}

/// A name stands for each of its copies.
fn targets(context: &Context, survey: &Survey, given: &[String]) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for skill in given {
        let handles = match survey.find(skill, &context.here, context.options.agent) {
            Err(skillscope_core::base::error::Error::Ambiguous { paths, .. }) => paths
                .iter()
                .map(|path| skillscope_core::survey::Handle::of(path))
                .collect(),
            found => vec![found?],
        };
        for handle in handles {
            targets.push(survey.target(&handle)?);
        }
    }
    Ok(targets)
}

pub fn review(context: &Context, given: ReviewSkills) -> Result {
    if !given.accept.is_empty() {
        return accept(context, &given);
    }
    let survey = context.survey();
    let is_of_all = given.skills.is_empty();
    let targets = if is_of_all {
        survey.skills_on_disk()
    } else {
        targets(context, &survey, &given.skills)?
    };
    let mut skills = installed::each(&survey, &targets, |target, review| Entry {
        name: target.name.clone(),
        path: paths::text(&target.path).into_owned(),
        review,
    })?;
    skills.sort_by_key(|skill| (!skill.review.needs_look, std::cmp::Reverse(skill.review.level)));
    if given.json {
        return Ok(print::json_with_schema(&Skills { skills })?);
    }
    let mut out = print::out();
    for Entry { name, path, review } in skills.iter().filter(|skill| !is_of_all || !skill.review.is_empty()) {
        let level = match review.level {
            Level::Look if review.needs_look => format!("{AMBER}look{AMBER:#}"),
            Level::Look => "look, accepted".into(),
            Level::Ordinary => "ordinary".into(),
            Level::None => "none".into(),
        };
        let path = survey.env.show(path.as_ref());
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}  {level}  {DIM}{}{DIM:#}",
            safe(name),
            safe(&path)
        )?;
        points(&mut out, review, is_of_all)?;
    }
    let count = skills.iter().filter(|skill| skill.review.needs_look).count();
    writeln!(out, "Skills reviewed: {}. Needing a look: {count}.", skills.len())?;
    writeln!(
        out,
        "{DIM}Plain words can ask an agent for anything, so only reading a skill tells all that it does.{DIM:#}"
    )?;
    Ok(out.flush()?)
}

fn accept(context: &Context, given: &ReviewSkills) -> Result {
    let mut request = Request::new(context);
    let targets = targets(context, &request.survey, &given.accept)?;
    let reviews = installed::each(&request.survey, &targets, |_, review| review)?;
    let mut out = print::out();
    let mut shown = Vec::new();
    for (target, review) in targets.iter().zip(reviews) {
        writeln!(out, "{BOLD}{}{BOLD:#}", safe(&target.name))?;
        points(&mut out, &review, false)?;
        shown.push((
            skillscope_core::survey::Handle::of(&target.path),
            review.keys().cloned().collect(),
        ));
    }
    out.flush()?;
    drop(out);
    request.make(&Intent::Accept { shown }, given.dry_run)
}

/// What is accepted is only counted.
pub fn points(out: &mut impl Write, review: &Review, is_brief: bool) -> io::Result<()> {
    let (accepted, open): (Vec<&Point>, Vec<_>) = review.points.iter().partition(|point| point.accepted);
    for alike in open.chunk_by(|one, next| (one.level, one.kind) == (next.level, next.kind)) {
        let is_ordinary = alike[0].level == Level::Ordinary;
        let (style, mark) = if is_ordinary { (DIM, ' ') } else { (AMBER, '!') };
        let count = if is_brief && is_ordinary { BRIEFLY } else { usize::MAX };
        for Point {
            kind, what, file, line, ..
        } in alike.iter().take(count)
        {
            let kind = kind.words().english();
            writeln!(
                out,
                "  {style}{mark} {kind}:{style:#} {}  {DIM}{}:{line}{DIM:#}",
                safe(what),
                safe(file)
            )?;
        }
        if alike.len() > count {
            writeln!(out, "    {DIM}and {} more{DIM:#}", alike.len() - count)?;
        }
    }
    if !accepted.is_empty() {
        writeln!(out, "    {DIM}accepted points: {}{DIM:#}", accepted.len())?;
    }
    let count = if is_brief { BRIEFLY } else { usize::MAX };
    for unread in review.unread.iter().take(count) {
        let why = match unread.why {
            WhyUnread::TooLarge => "over 8 MiB",
            WhyUnread::NotText => "not text",
            WhyUnread::Dependencies => "installed packages or a cache",
            WhyUnread::Link => "a link",
            WhyUnread::TooManyFiles => "with all after it, past 20,000 files",
            WhyUnread::TooManyPoints => "past 500 points of one kind",
            WhyUnread::Unreadable => "cannot be opened",
        };
        writeln!(
            out,
            "    {DIM}not read:{DIM:#} {} {DIM}({why}){DIM:#}",
            safe(&unread.file)
        )?;
    }
    if review.unread.len() > count {
        writeln!(out, "    {DIM}and {} more not read{DIM:#}", review.unread.len() - count)?;
    }
    Ok(())
}

/// What an install, an update, a sync or an outside change brings.
pub fn what_is_new(out: &mut impl Write, name: &str, new: &Review) -> io::Result<()> {
    if !new.is_empty() {
        writeln!(out, "New in {BOLD}{}{BOLD:#}:", safe(name))?;
        points(out, new, true)?;
    }
    Ok(())
}

pub fn how_to_accept(out: &mut impl Write, name: &str) -> io::Result<()> {
    let name = skillscope_core::os::command_text::quote(name).unwrap_or_default();
    writeln!(
        out,
        "    {AMBER}It is held back.{AMBER:#} {DIM}To take it: --accept {}{DIM:#}",
        safe(&name)
    )
}

pub fn find(context: &Context, text: &str, json: bool) -> Result {
    let search = Search::new(text, usize::MAX)?;
    let survey = context.survey();
    let skills = survey.skills_on_disk();
    let found = search.run(&survey, &skills, || true);
    let lines = found
        .skills
        .iter()
        .flat_map(|(skill, lines)| lines.iter().map(move |line| (&skill.name, line)));
    if json {
        let matches = lines.map(|(name, found)| Match {
            name,
            path: paths::text(&found.path),
            line: found.line,
            text: &found.text,
        });
        return Ok(print::json_with_schema(&Matches {
            matches: matches.collect(),
            unread: found.unread.iter().map(|path| paths::text(path)).collect(),
        })?);
    }
    let mut out = print::out();
    for (name, found) in lines {
        let path = safe(&survey.env.show(&found.path));
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}  {DIM}{path}:{}{DIM:#}  {}",
            safe(name),
            found.line,
            safe(&found.text)
        )?;
    }
    if found.skills.is_empty() {
        writeln!(out, "None of the files that were searched has that text.")?;
    }
    out.flush()?;
    for path in &found.unread {
        print::warning(&format!(
            "{} was not searched: it cannot be read, is a link to a folder or to secrets, or is past 20,000 files.",
            survey.env.show(path)
        ));
    }
    Ok(())
}
