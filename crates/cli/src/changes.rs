//! The commands that write, and the history of what they wrote.

use crate::arguments::{Change, Many, ManyScoped, Skills};
use crate::print::{self, AMBER, BOLD, DIM, GREEN, RED, safe};
use crate::{Context, Result};
use skillscope_core::{DiffLine, DiffRow, FileChange, FileChangeKind, Intent, Preview, Scope, Survey};
use std::io::{self, Write};

pub fn make(context: &Context, change: Change) -> Result {
    let survey = context.wide_survey();
    let (intent, dry_run) = intent(context, &survey, change)?;
    let plan = survey.plan(&intent)?;
    let mut preview = plan.preview(&survey);
    let mut out = print::out();
    if plan.is_empty() {
        preview.summary = "Nothing to change".into();
    } else if !dry_run {
        plan.apply(&context.place)?;
    }
    Ok(tell(&mut out, &preview, dry_run)?)
}

fn intent(context: &Context, survey: &Survey, change: Change) -> Result<(Intent, bool)> {
    let agent = context.agent();
    let one = |given: &str| survey.find(given, &context.here, context.options.agent);
    let all = |given: Skills| {
        given
            .skills
            .iter()
            .map(|given| one(given))
            .collect::<skillscope_core::Result<Vec<_>>>()
    };
    let hide = |Many { given, write }, hidden| {
        Ok((
            Intent::Hide {
                skills: all(given)?,
                hidden,
            },
            write.dry_run,
        ))
    };
    let switch = |ManyScoped { given, scoped }, on| {
        Ok((
            Intent::Switch {
                skills: all(given)?,
                agent,
                on,
                scope: scoped.scope,
            },
            scoped.write.dry_run,
        ))
    };
    match change {
        Change::New {
            name,
            description,
            root,
            template,
            scoped,
        } => {
            let root = context
                .root(root)
                .unwrap_or_else(|| survey.default_root(context.options.agent, scoped.scope.unwrap_or(Scope::User)));
            Ok((
                Intent::New {
                    name,
                    description,
                    root,
                    template,
                },
                scoped.write.dry_run,
            ))
        }
        Change::Rename { skill, new, write } => Ok((
            Intent::Rename {
                skill: one(&skill)?,
                name: new,
            },
            write.dry_run,
        )),
        Change::Hide(many) => hide(many, true),
        Change::Unhide(many) => hide(many, false),
        Change::Remove(Many { given, write }) => Ok((Intent::Trash { skills: all(given)? }, write.dry_run)),
        Change::Prefer { skill, scoped } => Ok((
            Intent::Prefer {
                skill: one(&skill)?,
                agent,
                scope: scoped.scope,
            },
            scoped.write.dry_run,
        )),
        Change::Disable(many) => switch(many, false),
        Change::Enable(many) => switch(many, true),
        Change::Share {
            many: ManyScoped { given, scoped },
            copy,
        } => Ok((
            Intent::Share {
                skills: all(given)?,
                agent,
                scope: scoped.scope,
                copy,
            },
            scoped.write.dry_run,
        )),
    }
}

pub fn turn(context: &Context, id: Option<u32>, undoing: bool, dry_run: bool) -> Result {
    let mut preview = Preview::of_turn(&context.place, id, undoing)?;
    if !dry_run {
        preview.summary = if undoing {
            skillscope_core::undo
        } else {
            skillscope_core::redo
        }(&context.place, id)?
        .summary;
    }
    preview.summary = format!("{}: {}", if undoing { "Undone" } else { "Redone" }, preview.summary);
    Ok(tell(&mut print::out(), &preview, dry_run)?)
}

pub fn tell(out: &mut impl Write, preview: &Preview, dry_run: bool) -> io::Result<()> {
    report(
        out,
        preview,
        if dry_run {
            "Dry run, nothing written. The result would be: "
        } else {
            ""
        },
        dry_run,
    )
}

pub fn report(out: &mut impl Write, preview: &Preview, start: &str, with_diff: bool) -> io::Result<()> {
    writeln!(out, "{start}{BOLD}{}{BOLD:#}", safe(&preview.summary))?;
    preview
        .files
        .iter()
        .try_for_each(|file| file_change(out, file, with_diff))?;
    for effect in &preview.effects {
        let (status, cause) = effect
            .after
            .as_ref()
            .map_or((None, None), |after| (Some(after.status), after.cause.as_deref()));
        writeln!(
            out,
            "  {:12} {} {}  {DIM}{}{DIM:#}",
            effect.agent.name(),
            print::status(status),
            safe(&effect.path),
            safe(cause.unwrap_or_default())
        )?;
    }
    preview
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "{AMBER}note:{AMBER:#} {}", safe(note)))?;
    out.flush()
}

fn file_change(out: &mut impl Write, file: &FileChange, with_diff: bool) -> io::Result<()> {
    let verb = match file.kind {
        FileChangeKind::Create => "create",
        FileChangeKind::Delete => "delete",
        FileChangeKind::Move => "move",
        FileChangeKind::Link => "link",
        FileChangeKind::Unlink => "unlink",
        FileChangeKind::Trash => "trash",
        FileChangeKind::Restore => "restore",
        _ => "edit",
    };
    writeln!(
        out,
        "  {verb} {}{}",
        safe(&file.path),
        file.to
            .as_ref()
            .map(|to| format!(" -> {}", safe(to)))
            .unwrap_or_default()
    )?;
    diff(out, if with_diff { &file.rows } else { &[] })
}

pub fn diff(out: &mut impl Write, rows: &[DiffRow]) -> io::Result<()> {
    let text = |line: &DiffLine| safe(&line.parts.iter().map(|(_, part)| part.as_str()).collect::<String>());
    for run in rows.chunk_by(|a, b| a.changed == b.changed) {
        if run[0].changed {
            run.iter()
                .flat_map(|row| &row.old)
                .try_for_each(|line| writeln!(out, "    {RED}-{}{RED:#}", text(line)))?;
            run.iter()
                .flat_map(|row| &row.new)
                .try_for_each(|line| writeln!(out, "    {GREEN}+{}{GREEN:#}", text(line)))?;
        } else {
            run.iter()
                .try_for_each(|row| writeln!(out, "     {}", row.old.as_ref().map_or("…".into(), text)))?;
        }
    }
    Ok(())
}

pub fn history(context: &Context, json: bool) -> Result {
    let changes = skillscope_core::history(&context.place, usize::MAX)?;
    if json {
        return Ok(print::json(&serde_json::json!({ "schema": 1, "changes": changes }))?);
    }
    let mut out = print::out();
    for change in &changes {
        let at = jiff::Timestamp::from_millisecond(change.at as i64)
            .unwrap_or_default()
            .to_zoned(jiff::tz::TimeZone::system());
        let state = if change.undone { " (undone)" } else { "" };
        writeln!(
            out,
            "{:>4}  {DIM}{}{DIM:#}  {}{state}",
            change.id,
            at.strftime("%Y-%m-%d %H:%M"),
            safe(&change.summary)
        )?;
    }
    if changes.is_empty() {
        writeln!(out, "No changes yet.")?;
    }
    Ok(out.flush()?)
}
