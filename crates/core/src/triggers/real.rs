//! The user's own agent, run for one request and stopped the moment that it asks for a skill.

use super::endpoint::no_answer_in;
use super::stage::{Stage, names_a_skills_file_alone};
use super::{Trial, Trouble, quoted};
use crate::agents::kit::headless::{Event, Headless, Invocation, Program, Reply, RunSetup};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::pattern;
use crate::disk::Disk;
use crate::model::RootKind;
use crate::os::interpreters;
use crate::os::process::{self, Ended, Launch};
use crate::os::staging::Staging;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

/// A model may look around first. After this many whole answers it has chosen to do without a skill.
const MOST_TURNS: usize = 4;
/// Where answers cannot be told apart, a run is given up after this many tools, and has no result.
const MOST_TOOLS: usize = 24;
const OUTPUT_LIMIT: usize = 32 << 20;

type Answer = std::result::Result<Option<String>, Trouble>;

pub(super) struct RealAgent<'a> {
    stage: &'a Stage,
    trial: &'a Trial,
    program: &'static str,
    headless: &'static Headless,
    invocation: Invocation,
    staging: Staging,
}

/// Follows one run's output.
#[derive(Default)]
struct Listener {
    read: usize,
    /// How many of the model's answers are whole, and the id of the one that is not.
    turns: usize,
    turn: Option<String>,
    tools: usize,
    /// The names of the skills that the agent says it has.
    loaded: Option<Vec<String>>,
    /// The model has read a `SKILL.md` in a folder that the agent does not tell.
    is_unclear: bool,
    last_failure: Option<String>,
    answer: Option<Answer>,
}

impl Listener {
    fn no_skill(&self) -> Answer {
        if self.is_unclear {
            return Err(Trouble::Passing(msg!(
                "The model read a SKILL.md, and the agent does not say which."
            )));
        }
        Ok(None)
    }
}

impl Program for RealAgent<'_> {
    fn ask(&self, arguments: &[&str], without: &[&str]) -> std::result::Result<Reply, Phrase> {
        let ended = self.run(arguments, without, "", |_| true)?;
        let has_failed = !ended.status.is_some_and(|status| status.success());
        Ok(Reply {
            failure: has_failed.then(|| self.why_silent(&ended, None)),
            output: String::from_utf8_lossy(&ended.output).into_owned(),
        })
    }

    fn file(&self, text: &str) -> std::result::Result<PathBuf, Phrase> {
        let written = self
            .staging
            .new_file()
            .and_then(|(path, mut file)| file.write_all(text.as_bytes()).map(|()| path));
        written.map_err(|cause| Error::writing(self.staging.path())(cause).phrase())
    }
}

impl<'a> RealAgent<'a> {
    pub fn of(stage: &'a Stage, trial: &'a Trial) -> Result<Self> {
        let Stage { view, env, .. } = stage;
        let agent = view.agent.title();
        let rules = view.agent.rules();
        let (Some(program), Some(headless)) = (rules.program, rules.abilities.headless) else {
            return Err(Error::Refused(msg!(
                "Skillscope cannot run {agent} read-only here. Ask a model instead.",
                agent
            )));
        };
        if stage.is_edited {
            return Err(Error::Refused(msg!(
                "{agent} reads the saved file. Save first, or ask a model.",
                agent
            )));
        }
        let mut real = Self {
            stage,
            trial,
            program: program.command,
            headless,
            invocation: Invocation::default(),
            staging: Staging::new(env)?,
        };
        let setup = RunSetup {
            disk: &Disk::default(),
            env,
            view,
            program: &real,
        };
        if !env.trusted.unwrap_or_else(|| (headless.trusts)(&setup)) {
            return Err(Error::Refused(msg!(
                "{agent} does not trust {project}, so it was not started. Start it there yourself and say that you do, or ask a model.",
                agent,
                project = env.show_from_home(&env.project)
            )));
        }
        real.invocation = (headless.prepare)(&setup).map_err(Error::Refused)?;
        trial.note_respondent(&real.invocation.model, &real.invocation.provider);
        Ok(real)
    }

    fn run(
        &self,
        arguments: &[impl AsRef<str>],
        without: &[&str],
        input: &str,
        mut go_on: impl FnMut(&[u8]) -> bool,
    ) -> std::result::Result<Ended, Phrase> {
        let env = &self.stage.env;
        let program = self.program;
        let variables = env
            .variables
            .iter()
            .filter(|(name, _)| !without.iter().any(|other| name.eq_ignore_ascii_case(other)));
        let launch = Launch {
            program: interpreters::resolve_parents(program.as_ref(), env),
            arguments: arguments.iter().map(|argument| argument.as_ref().into()).collect(),
            folder: env.project.clone(),
            variables: variables.map(|(name, value)| (name.into(), value.into())).collect(),
        };
        let deadline = Instant::now() + self.trial.time_limit;
        let go_on = |output: &[u8]| go_on(output) && !self.trial.is_cancelled() && Instant::now() < deadline;
        process::run_and_listen(launch.command(), Some(input.to_owned()), OUTPUT_LIMIT, go_on).map_err(|cause| {
            msg!(
                "The program {program} cannot be started: {cause}. It must be on the PATH.",
                program,
                cause = Phrase::of_io(&cause)
            )
        })
    }

    fn why_silent(&self, ended: &Ended, last_failure: Option<&str>) -> Phrase {
        if ended.status.is_none() && last_failure.is_none() {
            return no_answer_in(self.trial.time_limit);
        }
        let errors = String::from_utf8_lossy(&ended.errors);
        let said = last_failure.or(errors.lines().rfind(|line| !line.trim().is_empty()));
        msg!(
            "{agent} ended without an answer. {said}",
            agent = self.stage.view.agent.title(),
            said = quoted(said.unwrap_or_default())
        )
    }

    /// The agent would carry out a command itself, and no model would choose.
    fn is_a_command(&self, request: &str) -> bool {
        let mut mentions = pattern!(r"(?:^|\s)[/$]([\w:-]+)(?:\s|$)").captures_iter(request);
        let is_a_skill = |name: &str| self.stage.view.skills.iter().any(|skill| skill.name == name);
        request.trim_start().starts_with(['/', '!']) || mentions.any(|found| is_a_skill(&found[1]))
    }

    pub fn pick(&self, request: &str) -> Answer {
        if self.is_a_command(request) {
            return Err(Trouble::Passing(msg!(
                "The agent would treat this request as a command. Rephrase it."
            )));
        }
        let mut listener = Listener::default();
        let Invocation { arguments, without, .. } = &self.invocation;
        let ended = self
            .run(arguments, without, request, |output| self.hear(&mut listener, output))
            .map_err(Trouble::Lasting)?;
        self.hear(&mut listener, &ended.output);
        match listener.answer {
            Some(answer) => answer,
            None if self.trial.is_cancelled() => Err(Trouble::Cancelled),
            None => Err(Trouble::Passing(
                self.why_silent(&ended, listener.last_failure.as_deref()),
            )),
        }
    }

    /// Reads the lines that are new and whole. Returns whether there is no answer yet.
    fn hear(&self, listener: &mut Listener, output: &[u8]) -> bool {
        while let Some(length) = memchr::memchr(b'\n', &output[listener.read..]) {
            let line = &output[listener.read..][..length];
            listener.read += length + 1;
            // Agents print warnings between the lines that are meant for programs.
            let Ok(line) = serde_json::from_slice(line) else {
                continue;
            };
            for event in (self.headless.events)(&line) {
                if listener.answer.is_none() {
                    listener.answer = self.answer_in(event, listener);
                }
            }
        }
        listener.answer.is_none()
    }

    fn answer_in(&self, event: Event, listener: &mut Listener) -> Option<Answer> {
        match event {
            // The agent tells the model of a name that it does not have, and the model may try again.
            Event::Called(name)
                if listener.loaded.as_ref().is_some_and(|loaded| !loaded.contains(&name))
                    && self.stage.named(&name).is_none() => {}
            Event::Called(name) => return Some(Ok(Some(quoted(&name)))),
            Event::Reached(text) => match self.stage.reached_by(&text) {
                Some(skill) => return Some(Ok(Some(skill.name.clone()))),
                None => listener.is_unclear |= names_a_skills_file_alone(&text),
            },
            Event::Finished => return Some(listener.no_skill()),
            Event::Loaded(names) => {
                return self
                    .lacks_all_skills(listener.loaded.insert(names))
                    .map(|why| Err(Trouble::Lasting(why)));
            }
            Event::Respondent { model, provider } => self.trial.note_respondent(&model, &provider),
            Event::Turn(id) => {
                listener.turns += usize::from(listener.turn.as_ref().is_some_and(|last| *last != id));
                listener.turn = Some(id);
            }
            Event::TurnEnded => listener.turns += 1,
            Event::Tool => listener.tools += 1,
            Event::Failed(said) => listener.last_failure = Some(said),
        }
        if listener.tools >= MOST_TOOLS {
            let why = msg!(
                "The model had used {count} tools and not finished, so the run was stopped.",
                count = MOST_TOOLS
            );
            return Some(Err(Trouble::Passing(why)));
        }
        (listener.turns >= MOST_TURNS).then(|| listener.no_skill())
    }

    /// As in a mode that does not look for them.
    fn lacks_all_skills(&self, loaded: &[String]) -> Option<Phrase> {
        let view = &self.stage.view;
        let mut own = self
            .stage
            .listed()
            .filter(|skill| view.root_of(skill).kind != RootKind::BuiltIn)
            .peekable();
        let lacks_all = own.peek().is_some() && own.all(|skill| !loaded.contains(&skill.name));
        lacks_all.then(|| {
            msg!(
                "{agent} started without your skills, so its model could not choose one.",
                agent = view.agent.title()
            )
        })
    }
}
