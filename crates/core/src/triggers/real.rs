//! The user's own agent, run for one request and stopped the moment that it asks for a skill.

use super::endpoint::no_answer_in;
use super::stage::Stage;
use super::{Trial, Trouble, quoted};
use crate::agents::kit::headless::{Event, Headless, RunSetup};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::pattern;
use crate::os::interpreters;
use crate::os::process::{self, Ended, Launch};
use serde_json::Value;
use std::time::Instant;

/// A model may look around first. After this many tools it has chosen to do without a skill.
const MOST_STEPS: usize = 4;
const OUTPUT_LIMIT: usize = 32 << 20;

type Answer = std::result::Result<Option<String>, Trouble>;

pub(super) struct RealAgent<'a> {
    stage: &'a Stage,
    trial: &'a Trial,
    program: &'static str,
    headless: &'static Headless,
    arguments: Vec<String>,
}

/// Follows one run's output.
#[derive(Default)]
struct Listener {
    read: usize,
    steps: usize,
    answer: Option<Answer>,
}

impl<'a> RealAgent<'a> {
    pub fn of(stage: &'a Stage, trial: &'a Trial) -> Result<Self> {
        let view = &stage.view;
        let agent = view.agent.title();
        let rules = view.agent.rules();
        let (Some(program), Some(headless)) = (rules.program, rules.abilities.headless) else {
            return Err(Error::Refused(msg!(
                "Skillscope knows no way to run {agent} here so that it can change nothing. Ask a model instead.",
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
            arguments: Vec::new(),
        };
        let query = |arguments: &[&str]| real.query(arguments);
        real.arguments = (headless.arguments)(&RunSetup { view, query: &query }).map_err(Error::Refused)?;
        Ok(real)
    }

    fn run(
        &self,
        arguments: &[impl AsRef<str>],
        input: &str,
        mut go_on: impl FnMut(&[u8]) -> bool,
    ) -> std::result::Result<Ended, Phrase> {
        let env = &self.stage.env;
        let program = self.program;
        let launch = Launch {
            program: interpreters::resolve_parents(program.as_ref(), env),
            arguments: arguments.iter().map(|argument| argument.as_ref().into()).collect(),
            folder: env.project.clone(),
            variables: env
                .variables
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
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

    fn query(&self, arguments: &[&str]) -> std::result::Result<Value, Phrase> {
        let ended = self.run(arguments, "", |_| true)?;
        serde_json::from_slice(&ended.output).map_err(|_| self.why_silent(&ended))
    }

    fn why_silent(&self, ended: &Ended) -> Phrase {
        if ended.status.is_none() {
            return no_answer_in(self.trial.time_limit);
        }
        let errors = String::from_utf8_lossy(&ended.errors);
        self.failure(errors.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default())
    }

    fn failure(&self, said: &str) -> Phrase {
        msg!(
            "{agent} ended without an answer. {said}",
            agent = self.stage.view.agent.title(),
            said = quoted(said)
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
                "The agent would take this request for a command. Put it in other words."
            )));
        }
        let mut listener = Listener::default();
        let ended = self
            .run(&self.arguments, request, |output| self.hear(&mut listener, output))
            .map_err(Trouble::Lasting)?;
        self.hear(&mut listener, &ended.output);
        match listener.answer {
            Some(answer) => answer,
            None if self.trial.is_cancelled() => Err(Trouble::Cancelled),
            None => Err(Trouble::Passing(self.why_silent(&ended))),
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
                    listener.answer = self.answer_in(event, &mut listener.steps);
                }
            }
        }
        listener.answer.is_none()
    }

    fn answer_in(&self, event: Event, steps: &mut usize) -> Option<Answer> {
        match event {
            Event::Called(name) => Some(Ok(Some(quoted(&name)))),
            Event::Reached(text) => self.stage.reached_by(&text).map(|skill| Ok(Some(skill.name.clone()))),
            Event::Step => {
                *steps += 1;
                (*steps >= MOST_STEPS).then_some(Ok(None))
            }
            Event::Finished => Some(Ok(None)),
            Event::Failed(said) => Some(Err(Trouble::Passing(self.failure(&said)))),
        }
    }
}
