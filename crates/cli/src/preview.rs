//! Prints what a change does: what is new in the versions that it brings, the agents, the warnings, what is left out, and then the files.

use crate::print::{self, AMBER, BOLD, DIM, GREEN, RED, safe};
use skillscope_core::base::diff::{DiffLine, DiffRow};
use skillscope_core::changes::JOIN;
use skillscope_core::changes::preview::{AgentChange, Preview};
use skillscope_core::edit::{FileChange, FileChangeKind, NoteSeverity};
use skillscope_core::os::command_text;
use skillscope_core::sets::{Gap, Unmet};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static HAS_PRINTED_JSON: AtomicBool = AtomicBool::new(false);

/// A command that had nothing to plan still owes its JSON.
pub fn finish_json() -> io::Result<()> {
    let is_owed = print::is_for_json() && !HAS_PRINTED_JSON.load(Ordering::Relaxed);
    if is_owed {
        print::json_with_schema(&Preview::default())
    } else {
        Ok(())
    }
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
    if print::is_for_json() {
        HAS_PRINTED_JSON.store(true, Ordering::Relaxed);
        return print::json_with_schema(&masked(serde_json::to_value(preview)?));
    }
    for arrival in &preview.new {
        crate::review::what_is_new(out, &arrival.name, &arrival.new)?;
        if arrival.is_held {
            crate::review::how_to_accept(out, &arrival.name)?;
        }
    }
    writeln!(out, "{start}{BOLD}{}{BOLD:#}", safe(&preview.summary))?;
    if !preview.headline.is_empty() {
        writeln!(out, "{}", safe(&preview.headline))?;
    }
    for in_project in preview.agents.chunk_by(|one, other| one.project == other.project) {
        if !in_project[0].is_shown {
            writeln!(out, "In {}:", safe(&in_project[0].project_path))?;
        }
        in_project.iter().try_for_each(|change| agent_change(out, change))?;
    }
    for note in &preview.notes {
        let (style, word) = if note.severity == NoteSeverity::Warning {
            (AMBER, "warning")
        } else {
            (DIM, "note")
        };
        writeln!(out, "{style}{word}:{style:#} {}", safe(&note.message))?;
    }
    for skill in &preview.left_out {
        writeln!(
            out,
            "{AMBER}left out:{AMBER:#} {} ({}): {}",
            safe(&skill.name),
            safe(&skill.path),
            safe(&skill.reason)
        )?;
    }
    unmet(out, &preview.unmet)?;
    for extras in preview.extras.chunk_by(|one, other| one.question == other.question) {
        let mut open = extras.iter().filter(|extra| !extra.is_ticked).peekable();
        if open.peek().is_some() {
            writeln!(out, "{DIM}offer:{DIM:#} {}", safe(&extras[0].question))?;
        }
        for extra in open {
            let flag = match extra.id.split_once(':') {
                Some((JOIN, set)) => ["--set", set],
                _ => ["--with", &extra.id],
            };
            let argument = command_text::quote(flag[1]).unwrap_or_default();
            writeln!(
                out,
                "  {}  {DIM}{} {}{DIM:#}",
                safe(&extra.label),
                flag[0],
                safe(&argument)
            )?;
        }
    }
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
        .files
        .iter()
        .try_for_each(|file| file_change(out, file, with_diff))?;
    out.flush()
}

pub fn unmet(out: &mut impl Write, all: &[Unmet]) -> io::Result<()> {
    const NAMED: usize = 8;
    for unmet in all {
        let mut names = Vec::from_iter(unmet.skills.iter().take(NAMED).cloned());
        names.extend((unmet.skills.len() > NAMED).then(|| format!("and {} more", unmet.skills.len() - NAMED)));
        let what = match unmet.gap {
            Gap::Fault => String::new(),
            Gap::Untrusted => format!("Waiting: {}. ", names.join(", ")),
            Gap::Missing => format!("Missing: {}. ", names.join(", ")),
            Gap::StaysOn => format!("Still on: {}. ", names.join(", ")),
        };
        let agent = unmet
            .agent
            .map(|agent| format!(", {}", agent.name()))
            .unwrap_or_default();
        writeln!(
            out,
            "{AMBER}unmet:{AMBER:#} {}{agent}: {}{}",
            safe(&unmet.project),
            safe(&what),
            safe(&unmet.reason)
        )?;
    }
    Ok(())
}

/// Keys and tokens are masked in all output.
pub fn masked(value: serde_json::Value) -> serde_json::Value {
    use serde_json::Value;
    match value {
        Value::String(text) => skillscope_core::base::secrets::mask(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, masked(value))).collect(),
        plain => plain,
    }
}

fn agent_change(out: &mut impl Write, change: &AgentChange) -> io::Result<()> {
    let AgentChange {
        agent, before, after, ..
    } = change;
    write!(out, "  {:12} lists {} -> {}", agent.name(), before.listed, after.listed)?;
    if let (Some(before), Some(after)) = (before.budget_share, after.budget_share) {
        let style = if after > 100 { AMBER } else { DIM };
        write!(out, ", {style}{before}% -> {after}% of its budget{style:#}")?;
    }
    if !change.is_shown {
        for (verb, names) in [
            ("loses", &change.names.lost),
            ("uses another copy of", &change.names.replaced),
        ] {
            if !names.is_empty() {
                write!(
                    out,
                    ", {verb} {}",
                    safe(&Vec::from_iter(names.iter().cloned()).join(", "))
                )?;
            }
        }
    }
    writeln!(out)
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
        FileChangeKind::Edit => "edit",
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
