//! The commands that write, and the history of what they wrote.

use crate::arguments::{Change, Consent, ManyScoped, Skills};
use crate::preview::{report, tell};
use crate::print::{self, DIM, safe};
use crate::{Context, Failure, Result};
use skillscope_core::base::error::Error;
use skillscope_core::base::text;
use skillscope_core::changes::preview::{self, LeftOutSkill, Preview};
use skillscope_core::changes::{self, Copies, Intent, Options, Proposal, Start, undo};
use skillscope_core::disk::Disk;
use skillscope_core::edit;
use skillscope_core::edit::undo_redo::Direction;
use skillscope_core::model::Scope;
use skillscope_core::store::OwnFiles;
use skillscope_core::survey::{Handle, Survey};
use std::io::Write;

/// Turns arguments into skills and a plan, and keeps track of what `--keep-going` has passed over.
pub struct Request<'a> {
    context: &'a Context,
    pub survey: Survey,
    pub options: Options,
    has_left_out: bool,
    /// The arguments that fit no skill, or several.
    unknown: Vec<LeftOutSkill>,
}

impl<'a> Request<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self::in_survey(context, context.wide_survey())
    }

    pub fn in_survey(context: &'a Context, survey: Survey) -> Self {
        Self {
            context,
            survey,
            options: Options::default(),
            has_left_out: false,
            unknown: Vec::new(),
        }
    }

    pub fn skill(&self, given: &str) -> Result<Handle> {
        Ok(self
            .survey
            .find(given, &self.context.here, self.context.options.agent)?)
    }

    pub fn skills(&mut self, given: &Skills) -> Result<Vec<Handle>> {
        self.each(given, Self::skill)
    }

    /// What `find` makes of each argument.
    pub fn each<T>(&mut self, given: &Skills, find: impl Fn(&Self, &str) -> Result<T>) -> Result<Vec<T>> {
        self.options.keep_going = given.keep_going;
        let mut skills = Vec::new();
        for name in &given.skills {
            match find(self, name) {
                Err(Failure::Core(error)) if given.keep_going => {
                    self.unknown.push(LeftOutSkill {
                        name: name.clone(),
                        reason: self.context.env.message(&error),
                        ..LeftOutSkill::default()
                    });
                    print::error(&error);
                    self.has_left_out = true;
                }
                found => skills.push(found?),
            }
        }
        Ok(skills)
    }

    /// New skills are to join these sets.
    pub fn join(&mut self, sets: &[String]) {
        self.options
            .include
            .extend(sets.iter().map(|set| format!("{}:{set}", changes::JOIN)));
    }

    /// The new versions of these skills may arrive though they need a look.
    pub fn accept(&mut self, names: &[String]) {
        self.options
            .include
            .extend(names.iter().map(|name| format!("{} {name}", changes::ACCEPT)));
    }

    pub fn plan(&mut self, intent: &Intent) -> Result<Proposal> {
        let proposal = changes::plan(&self.survey, intent, &self.options)?;
        self.has_left_out |= self.options.keep_going && proposal.left_out.iter().any(|skill| !skill.is_partial);
        self.has_left_out |= proposal.arrivals.iter().any(|arrival| arrival.is_held);
        Ok(proposal)
    }

    fn preview(&self, proposal: &Proposal) -> Preview {
        let mut preview = preview::of(proposal, &self.survey);
        preview.left_out.extend(self.unknown.iter().cloned());
        if proposal.plan.is_empty() {
            preview.summary = "Nothing to change".into();
        }
        preview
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
                from,
                from_file,
                share,
                sets,
                scoped,
            } => {
                let start = match (from, from_file) {
                    (Some(skill), _) => Start::Skill(self.skill(&skill)?),
                    (_, Some(file)) => Start::Markdown(read_markdown(context, &file)?),
                    _ => Start::Template(template),
                };
                self.join(&sets);
                let usual = || {
                    self.survey
                        .default_root(context.options.agent, scoped.scope.unwrap_or(Scope::User))
                };
                let root = context.root(root).unwrap_or_else(usual);
                (
                    Intent::New {
                        name,
                        description: description.unwrap_or_default(),
                        root,
                        start,
                        share: share.agents(&self.survey),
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
            Change::Remove { many, anyway } => {
                self.options.include_all = anyway;
                (
                    Intent::Trash {
                        skills: self.skills(&many.given)?,
                    },
                    many.write,
                )
            }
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
                anyway,
                with_private,
            } => {
                self.options.include.extend(anyway.then(|| changes::DISPLACING.into()));
                self.options
                    .include
                    .extend(with_private.then(|| changes::PRIVATE_FILES.into()));
                let intent = Intent::Share {
                    skills: self.skills(&given)?,
                    agents: vec![agent],
                    scope: scoped.scope,
                    copy,
                };
                (intent, scoped.write)
            }
        };
        Ok((intent, write.dry_run))
    }

    fn switch(&mut self, many: &ManyScoped, on: bool) -> Result<Intent> {
        Ok(Intent::Switch {
            skills: self.skills(&many.given)?,
            copies: Copies::TheOneGiven,
            agents: vec![self.context.agent()],
            on,
            scope: many.scoped.scope,
        })
    }

    /// Makes the change without asking.
    pub fn make(&mut self, intent: &Intent, dry_run: bool) -> Result {
        let proposal = self.plan(intent)?;
        let mut preview = self.preview(&proposal);
        if !dry_run && !proposal.plan.is_empty() {
            edit::exclusively(&self.context.env, |journal| match proposal.apply_in(journal) {
                // Another run came in between. None can now, so this one takes its turn.
                Err(Error::Changed(path)) if OwnFiles::of(&self.context.env).hold(&path) => {
                    self.survey = self.context.wide_survey();
                    let proposal = changes::plan(&self.survey, intent, &self.options)?;
                    preview = self.preview(&proposal);
                    proposal.apply_in(journal)
                }
                applied => applied,
            })?;
        }
        tell(&mut print::out(), &preview, dry_run)?;
        self.end()
    }

    /// Shows the plan, and applies it once the user agrees.
    pub fn offer(&mut self, intent: Intent, consent: &Consent, with_diff: bool) -> Result {
        let proposal = self.plan(&intent)?;
        // The plan holds the files now, so the staging folder can go before any wait for an answer.
        drop(intent);
        let mut preview = self.preview(&proposal);
        let mut out = print::out();
        if !proposal.plan.is_empty() && (!consent.yes || consent.write.dry_run) {
            report(&mut out, &preview, "This would be the result: ", with_diff)?;
            if consent.write.dry_run {
                return self.end();
            }
            print::confirm(&mut out, "Go ahead?", "--yes")?;
            preview.new.clear();
        }
        proposal.apply(&self.context.env)?;
        report(&mut out, &preview, "", false)?;
        self.end()
    }
}

fn read_markdown(context: &Context, file: &str) -> Result<String> {
    if file == "-" {
        return Ok(std::io::read_to_string(std::io::stdin())?);
    }
    let path = context.env.resolve(file, &context.here);
    let bytes = Disk::default().read(&path).map_err(Error::reading(&path))?;
    let text = String::from_utf8(bytes).or_else(|error| text::from_utf16(error.as_bytes()).ok_or(error));
    Ok(text.map_err(|_| Error::refused(format!("{} is not UTF-8 or UTF-16.", path.display())))?)
}

pub fn make(context: &Context, change: Change) -> Result {
    let mut request = Request::new(context);
    let (intent, dry_run) = request.intent(change)?;
    request.make(&intent, dry_run)
}

pub fn dedupe(context: &Context, names: Vec<String>, anyway: bool, consent: &Consent) -> Result {
    let mut request = Request::new(context);
    request.options.include_all = anyway;
    request.offer(Intent::Dedupe { names }, consent, false)
}

pub fn recover(context: &Context, give_up: bool, dry_run: bool) -> Result {
    match edit::recover(&context.env) {
        Err(Error::Stuck { .. }) if give_up && !dry_run => edit::give_up_recovery(&context.env)?,
        recovered => recovered?,
    }
    Ok(writeln!(print::out(), "No change is left half made.")?)
}

pub fn undo_redo(context: &Context, id: Option<u32>, direction: Direction, dry_run: bool) -> Result {
    let mut preview = undo::preview(&context.wide_survey(), id, direction)?;
    if !dry_run {
        preview.summary = undo::apply(&context.env, || context.wide_survey(), id, direction)?
            .0
            .summary;
    }
    let verb = if direction == Direction::Undo {
        "Undone"
    } else {
        "Redone"
    };
    preview.summary = format!("{verb}: {}", preview.summary);
    Ok(tell(&mut print::out(), &preview, dry_run)?)
}

pub fn history(context: &Context, json: bool) -> Result {
    let changes = edit::history(&context.env, usize::MAX)?;
    if json {
        return Ok(print::json(&serde_json::json!({ "schema": 1, "changes": changes }))?);
    }
    let mut out = print::out();
    for change in &changes {
        let state = if change.undone { " (undone)" } else { "" };
        writeln!(
            out,
            "{:>4}  {DIM}{}{DIM:#}  {}{state}",
            change.id,
            print::time(change.at),
            safe(&change.summary)
        )?;
    }
    if changes.is_empty() {
        writeln!(out, "No changes yet.")?;
    }
    Ok(out.flush()?)
}
