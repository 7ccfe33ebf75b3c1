//! The commands that write, and the history of what they wrote.

use crate::arguments::{Change, Consent, ManyScoped, Skills};
use crate::print::{self, AMBER, BOLD, DIM, GREEN, RED, safe};
use crate::{Context, Failure, Result};
use skillscope_core::base::diff::{DiffLine, DiffRow};
use skillscope_core::base::error::Error;
use skillscope_core::changes::Misfits;
use skillscope_core::changes::{Intent, Preview};
use skillscope_core::edit;
use skillscope_core::edit::Plan;
use skillscope_core::edit::turn::Direction;
use skillscope_core::edit::{FileChange, FileChangeKind};
use skillscope_core::model::Scope;
use skillscope_core::survey::Handle;
use skillscope_core::survey::Survey;
use std::io::{self, Write};

/// Every loss is printed, and this many other outcomes.
const OTHER_EFFECTS_SHOWN: usize = 40;

/// Turns arguments into skills and a plan, and keeps track of what `--keep-going` has passed over.
pub struct Request<'a> {
    context: &'a Context,
    pub survey: Survey,
    pub keep_going: bool,
    has_left_out: bool,
}

impl<'a> Request<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            survey: context.wide_survey(),
            keep_going: false,
            has_left_out: false,
        }
    }

    pub fn skill(&self, given: &str) -> Result<Handle> {
        Ok(self
            .survey
            .find(given, &self.context.here, self.context.options.agent)?)
    }

    pub fn skills(&mut self, given: &Skills) -> Result<Vec<Handle>> {
        self.keep_going = given.keep_going;
        let mut skills = Vec::new();
        for name in &given.skills {
            match self.skill(name) {
                Err(Failure::Core(error)) if given.keep_going => {
                    print::error(&error);
                    self.has_left_out = true;
                }
                found => skills.push(found?),
            }
        }
        Ok(skills)
    }

    pub fn plan(&mut self, intent: &Intent) -> Result<Plan> {
        if !self.keep_going {
            return Ok(skillscope_core::changes::plan(
                &self.survey,
                intent,
                Misfits::RefuseAll,
            )?);
        }
        let plan = skillscope_core::changes::plan(&self.survey, intent, Misfits::LeaveOut)?;
        self.has_left_out |= !plan.left_out().is_empty();
        Ok(plan)
    }

    /// The command's result, once the change is made.
    pub fn end(&self) -> Result {
        if self.has_left_out {
            Err(Error::refused("Some skills were left out.").into())
        } else {
            Ok(())
        }
    }

    /// With whether it is a dry run.
    fn intent(&mut self, change: Change) -> Result<(Intent, bool)> {
        let context = self.context;
        let agent = context.agent();
        let (intent, write) = match change {
            Change::New {
                name,
                description,
                root,
                template,
                scoped,
            } => {
                let usual = || {
                    self.survey
                        .default_root(context.options.agent, scoped.scope.unwrap_or(Scope::User))
                };
                let root = context.root(root).unwrap_or_else(usual);
                (
                    Intent::New {
                        name,
                        description,
                        root,
                        template,
                    },
                    scoped.write,
                )
            }
            Change::Rename { skill, new, write } => (
                Intent::Rename {
                    skill: self.skill(&skill)?,
                    name: new,
                },
                write,
            ),
            Change::Hide(many) => (
                Intent::Hide {
                    skills: self.skills(&many.given)?,
                    hidden: true,
                },
                many.write,
            ),
            Change::Unhide(many) => (
                Intent::Hide {
                    skills: self.skills(&many.given)?,
                    hidden: false,
                },
                many.write,
            ),
            Change::Remove(many) => (
                Intent::Trash {
                    skills: self.skills(&many.given)?,
                },
                many.write,
            ),
            Change::Prefer { skill, scoped } => (
                Intent::Prefer {
                    skill: self.skill(&skill)?,
                    agent,
                    scope: scoped.scope,
                },
                scoped.write,
            ),
            Change::Disable(many) => (self.switch(&many, false)?, many.scoped.write),
            Change::Enable(many) => (self.switch(&many, true)?, many.scoped.write),
            Change::Share {
                many: ManyScoped { given, scoped },
                copy,
            } => (
                Intent::Share {
                    skills: self.skills(&given)?,
                    agent,
                    scope: scoped.scope,
                    copy,
                },
                scoped.write,
            ),
        };
        Ok((intent, write.dry_run))
    }

    fn switch(&mut self, many: &ManyScoped, on: bool) -> Result<Intent> {
        Ok(Intent::Switch {
            skills: self.skills(&many.given)?,
            agent: self.context.agent(),
            on,
            scope: many.scoped.scope,
        })
    }

    /// Makes the change without asking.
    pub fn make(&mut self, intent: &Intent, dry_run: bool) -> Result {
        let plan = self.plan(intent)?;
        let preview = self.preview(&plan);
        if !dry_run {
            plan.apply(&self.context.place)?;
        }
        tell(&mut print::out(), &preview, dry_run)?;
        self.end()
    }

    /// Shows the plan, and applies it once the user agrees.
    pub fn offer(&mut self, intent: Intent, consent: &Consent, with_diff: bool) -> Result {
        let plan = self.plan(&intent)?;
        // The plan holds the files now, so the staging folder can go before any wait for an answer.
        drop(intent);
        let preview = self.preview(&plan);
        let mut out = print::out();
        if !plan.is_empty() && (!consent.yes || consent.write.dry_run) {
            report(&mut out, &preview, "This would be the result: ", with_diff)?;
            if consent.write.dry_run {
                return self.end();
            }
            print::confirm(&mut out, "Go ahead?", "--yes")?;
        }
        plan.apply(&self.context.place)?;
        report(&mut out, &preview, "", false)?;
        self.end()
    }

    fn preview(&self, plan: &Plan) -> Preview {
        let mut preview = skillscope_core::changes::preview(plan, &self.survey);
        if plan.is_empty() {
            preview.summary = "Nothing to change".into();
        }
        preview
    }
}

pub fn make(context: &Context, change: Change) -> Result {
    let mut request = Request::new(context);
    let (intent, dry_run) = request.intent(change)?;
    request.make(&intent, dry_run)
}

pub fn dedupe(context: &Context, names: Vec<String>, consent: &Consent) -> Result {
    Request::new(context).offer(Intent::Dedupe { names }, consent, false)
}

pub fn recover(context: &Context, give_up: bool, dry_run: bool) -> Result {
    match edit::recover(&context.place) {
        Err(Error::Stuck { .. }) if give_up && !dry_run => edit::give_up_recovery(&context.place)?,
        recovered => recovered?,
    }
    Ok(writeln!(io::stdout(), "No change is left half made.")?)
}

pub fn turn(context: &Context, id: Option<u32>, undoing: bool, dry_run: bool) -> Result {
    let mut preview = skillscope_core::changes::preview_of_turn(
        &context.place,
        id,
        if undoing { Direction::Undo } else { Direction::Redo },
    )?;
    if !dry_run {
        preview.summary = if undoing { edit::undo } else { edit::redo }(&context.place, id)?.summary;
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
    if !preview.headline.is_empty() {
        writeln!(out, "{}", safe(&preview.headline))?;
    }
    for file in &preview.files {
        file_change(out, file, with_diff)?;
    }
    let losses = preview.effects.iter().filter(|effect| effect.is_loss).count();
    let (shown, folded) = preview
        .effects
        .split_at(preview.effects.len().min(losses + OTHER_EFFECTS_SHOWN));
    for effect in shown {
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
    if !folded.is_empty() {
        writeln!(out, "  {DIM}and {} more, in which nothing is lost{DIM:#}", folded.len())?;
    }
    for skill in &preview.left_out {
        writeln!(
            out,
            "{AMBER}left out:{AMBER:#} {} ({}): {}",
            safe(&skill.name),
            safe(&skill.path),
            safe(&skill.why)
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

pub fn history(context: &Context, json: bool) -> Result {
    let changes = edit::history(&context.place, usize::MAX)?;
    if json {
        return Ok(print::json(&serde_json::json!({ "schema": 1, "changes": changes }))?);
    }
    let mut out = print::out();
    for change in &changes {
        let at = jiff::Timestamp::from_millisecond(change.at as i64)
            .unwrap_or_default()
            .to_zoned_datetime(jiff::tz::TimeZone::system());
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
