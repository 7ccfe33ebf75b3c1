//! `snapshot`, `changes`, `versions`, `restore`, `forget` and `hook`: what happened to skills outside, and getting it back.

use crate::arguments::{Consent, Restore};
use crate::changes::Request;
use crate::print::{self, AMBER, DIM, safe};
use crate::{Context, Result, preview};
use serde_json::{Value, json};
use skillscope_core::base::error::{self, Error};
use skillscope_core::base::paths;
use skillscope_core::changes::preview::{Preview, ShownNote};
use skillscope_core::changes::{Intent, WantedVersion};
use skillscope_core::edit::NoteSeverity;
use skillscope_core::model::AgentId;
use skillscope_core::os::own_process;
use skillscope_core::review::Review;
use skillscope_core::versions::history::{self, History, Tracked};
use skillscope_core::versions::lookup::{self, Meant, Purpose};
use skillscope_core::versions::news::{self, OutsideChange, OutsideKind};
use skillscope_core::versions::{self, compare, forgetting, list};
use std::io::Write;

pub fn snapshot(context: &Context) -> Result {
    let refreshed = skillscope_core::copies::refresh(&context.env);
    Ok(versions::snapshot(&context.env).and(refreshed)?)
}

/// What is kept can be read and restored also when no more can be recorded, as on a full disk.
fn catch_up(context: &Context) {
    versions::snapshot(&context.env)
        .map(drop)
        .unwrap_or_else(|error| print::warning(&error));
}

pub fn changes(context: &Context, json: bool, seen: bool) -> Result {
    let env = &context.env;
    versions::snapshot(env)?;
    let is_on = versions::is_on(env)?;
    let changes = news::load(env)?;
    if json {
        print::json(&as_json(context, &changes, is_on))?;
    } else if is_on {
        tell(context, &changes)?;
    } else {
        writeln!(
            print::out(),
            "Versions are off. To keep them, take no_versions out of config.toml."
        )?;
    }
    if seen && is_on {
        news::mark_as_seen(env, &Vec::from_iter(changes.iter().map(OutsideChange::shown)))?;
    }
    Ok(())
}

fn what_is_new(context: &Context, change: &OutsideChange) -> error::Result<Review> {
    history::if_any(&context.env, |history| {
        compare::what_is_new(history, &change.skill, [change.before, change.after])
    })
}

fn as_json(context: &Context, changes: &[OutsideChange], is_on: bool) -> Value {
    let entry = |change: &OutsideChange| {
        let skill = &change.skill;
        let lost =
            |(agent, why): &(AgentId, _)| json!({ "agent": agent, "reason": context.env.translate(Clone::clone(why)) });
        json!({
            "name": skill.name,
            "path": paths::text(&skill.file_at(&change.path)),
            "kind": change.kind,
            "from": change.moved_from.as_ref().map(|from| skill.file_at(from).to_string_lossy().into_owned()),
            "at": change.at,
            "before": change.before,
            "after": change.after,
            "overwritten": change.overwritten,
            "kept": skill.place.owner.is_none(),
            "lost_by": Vec::from_iter(change.lost_by.iter().map(lost)),
            "branch": change.branch,
            "new": what_is_new(context, change).ok(),
        })
    };
    let all = |is_one: &dyn Fn(&OutsideChange) -> bool| {
        Vec::from_iter(changes.iter().filter(|change| is_one(change)).map(entry))
    };
    let is_of_files = |change: &OutsideChange| !matches!(change.kind, OutsideKind::Unloaded | OutsideKind::Unreadable);
    json!({
        "schema": 1,
        "enabled": is_on,
        "changes": all(&|change| is_of_files(change) && change.branch.is_none() && !change.is_as_seen),
        "taken_back": all(&|change| change.is_as_seen),
        "unloaded": all(&|change| change.kind == OutsideKind::Unloaded),
        "unreadable": all(&|change| change.kind == OutsideKind::Unreadable),
        "by_branch_switch": all(&|change| change.branch.is_some()),
    })
}

fn tell(context: &Context, changes: &[OutsideChange]) -> Result {
    let env = &context.env;
    let mut out = print::out();
    for change in changes {
        let word = match change.kind {
            _ if change.branch.is_some() => "branch",
            OutsideKind::Gone => "gone",
            OutsideKind::Unloaded => "unloaded",
            OutsideKind::Changed => "changed",
            OutsideKind::New => "new",
            OutsideKind::Moved => "moved",
            OutsideKind::Unreadable => "unknown",
        };
        let style = if change.is_loss() { AMBER } else { Default::default() };
        let path = safe(&env.show_from_home(&change.path));
        writeln!(
            out,
            "{style}{word:9}{style:#}{}  {DIM}{path}{DIM:#}",
            safe(&change.skill.name)
        )?;
        let mut remarks = Vec::from_iter(
            change
                .moved_from
                .iter()
                .map(|from| format!("It was at {}.", env.show_from_home(from))),
        );
        remarks.extend(change.branch.iter().map(|branch| format!("Git switched to {branch}.")));
        remarks.extend(
            change
                .skill
                .unreadable
                .iter()
                .map(|unreadable| unreadable.why.english()),
        );
        remarks.extend(
            change
                .lost_by
                .iter()
                .map(|(agent, why)| format!("{} no longer loads it. {}", agent.name(), why.english())),
        );
        remarks.extend(
            change.overwritten.map(|version| {
                format!("It has overwritten the edit in version {version}, which the window can merge.")
            }),
        );
        crate::review::points(&mut out, &what_is_new(context, change)?, true)?;
        for remark in remarks {
            writeln!(out, "         {DIM}{}{DIM:#}", safe(&remark))?;
        }
    }
    if changes.is_empty() {
        writeln!(out, "Nothing has changed outside Skillscope.")?;
    }
    Ok(out.flush()?)
}

fn find<T>(
    context: &Context,
    given: &str,
    purpose: Purpose,
    work: impl Fn(&History, Meant) -> error::Result<T>,
) -> Result<T> {
    let env = &context.env;
    let found = history::if_any(env, |history| {
        work(history, lookup::find(env, history, given, &context.here, purpose)?).map(Some)
    })?;
    Ok(found.ok_or_else(|| Error::refused("No versions are kept."))?)
}

fn one_skill(given: &str, meant: Meant) -> error::Result<Tracked> {
    match meant {
        Meant::Skill(skill) => Ok(*skill),
        Meant::Root(_) => Err(Error::refused(format!(
            "{given} is a folder of skills. Name one of them."
        ))),
    }
}

pub fn list(context: &Context, given: &str, json: bool) -> Result {
    catch_up(context);
    let (skill, versions) = find(context, given, Purpose::List, |history, meant| {
        let skill = one_skill(given, meant)?;
        Ok((skill.clone(), list::of(&context.env, history, &skill)?))
    })?;
    if json {
        let path = skill.file_at(skill.path());
        let (gone, kept) = (skill.state.is_gone, skill.place.owner.is_none());
        let fields =
            json!({ "name": skill.name, "path": paths::text(&path), "gone": gone, "kept": kept, "versions": versions });
        return Ok(print::json_with_schema(&fields)?);
    }
    let mut out = print::out();
    for version in versions.iter().rev() {
        let state = if version.current { " (current)" } else { "" };
        writeln!(
            out,
            "{:>4}  {DIM}{}{DIM:#}  {}{state}",
            version.version,
            print::time(version.at),
            safe(&version.summary)
        )?;
        if !version.not_kept.is_empty() && skill.place.owner.is_none() {
            writeln!(
                out,
                "      {AMBER}Not kept:{AMBER:#} {}",
                safe(&version.not_kept.join(", "))
            )?;
        }
    }
    if !versions::is_on(&context.env)? {
        writeln!(out, "Versions are off, so later changes are not among these.")?;
    } else if skill.place.owner.is_some() {
        writeln!(
            out,
            "It belongs to a plugin or a package, so its contents are not kept."
        )?;
    } else if skill.state.is_gone {
        writeln!(
            out,
            "It is gone from {}.",
            safe(&context.env.show_from_home(skill.path()))
        )?;
    }
    Ok(out.flush()?)
}

pub fn restore(
    context: &Context,
    Restore {
        given,
        version,
        file,
        consent,
    }: Restore,
) -> Result {
    catch_up(context);
    let mut request = Request::new(context);
    let skills = request.each(&given, |_, name| {
        find(context, name, Purpose::Restore, |history, meant| match meant {
            Meant::Root(skills) if version.is_none() && file.is_none() => lookup::to_restore(history, skills),
            meant => Ok(vec![one_skill(name, meant)?]),
        })
    })?;
    let wanted = Vec::from_iter(skills.iter().flatten().map(|skill| WantedVersion {
        skill: skill.id,
        version,
        file: file.clone(),
    }));
    request.offer(Intent::RestoreVersions { wanted }, &consent, true)
}

pub fn forget(context: &Context, given: &str, consent: &Consent) -> Result {
    let env = &context.env;
    // Only then is it known which of the files are still on the disk.
    catch_up(context);
    let skill = find(context, given, Purpose::Forget, |_, meant| one_skill(given, meant))?;
    let mut out = print::out();
    let what = format!("{} at {}", skill.name, env.show_from_home(skill.path()));
    let mut told = Preview {
        summary: format!("Erased every version of {what} for good, and the history's copies of its files"),
        ..Preview::default()
    };
    if consent.write.dry_run {
        return Ok(preview::tell(&mut out, &told, true)?);
    }
    if !consent.yes {
        let question = format!("Erase every version of {what} for good, and the history's copies of its files?");
        print::confirm(&mut out, &question, "--yes")?;
    }
    let remarks = forgetting::forget_skill(env, skill.id)?;
    catch_up(context);
    told.notes.extend(remarks.iter().map(|remark| ShownNote {
        severity: NoteSeverity::Warning,
        message: remark.english(),
    }));
    Ok(preview::tell(&mut out, &told, false)?)
}

pub fn hook(context: &Context, off: bool, dry_run: bool) -> Result {
    let mut request = Request::new(context);
    let has_one = |agent: &AgentId| agent.rules().start_hooks(&context.env).is_some();
    let agent = context
        .options
        .agent
        .or_else(|| request.survey.agents().into_iter().find(has_one));
    let intent = Intent::StartHook {
        agent: agent.unwrap_or_else(|| context.agent()),
        on: !off,
        program: Some(own_process::program()?),
    };
    request.make(&intent, dry_run)
}
