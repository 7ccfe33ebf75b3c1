//! Tries requests, each several times and a few at once, with progress and a way to stop.

use super::Trouble;
use super::endpoint::Endpoint;
use super::real::RealAgent;
use super::stage::Stage;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::mutex::locked;
use crate::os::environment::Environment;
use crate::store::config::Config;
use crate::store::trigger_settings::Whom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use ts_rs::TS;

const MOST_RUNS: u32 = 50;
const CALLS_AT_ONCE: usize = 4;
const AGENTS_AT_ONCE: usize = 2;

/// Who says which skill a request calls for.
#[derive(Clone, Debug, PartialEq)]
pub enum Asker {
    /// A model, which is given the agent's listing.
    Model {
        /// The base address of an OpenAI-compatible API.
        endpoint: String,
        /// Its name there.
        model: String,
    },
    /// The user's own agent, run so that it can change nothing.
    Agent,
}

/// One job of asking. Another thread may follow or cancel it.
#[derive(Debug)]
pub struct Trial {
    pub(super) asker: Asker,
    pub(super) runs: usize,
    pub(super) time_limit: Duration,
    is_cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
    respondent: Mutex<Respondent>,
}

/// Who answered, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Respondent {
    /// Several, if a router took turns.
    pub model: String,
    /// The server, the agent's provider, or where the agent's key is from.
    pub provider: String,
}

/// What became of one request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Tally {
    /// For each run that had an answer, the skill's name, or `None` for no skill.
    pub picked: Vec<Option<String>>,
    /// Why each of the other runs had none.
    pub errors: Vec<String>,
}

enum Way<'a> {
    Model(Endpoint<'a>),
    Agent(RealAgent<'a>),
}

impl Trial {
    /// What is not given comes from the settings. It fails if those say nobody.
    pub fn new(env: &Environment, asker: Option<Asker>, runs: Option<u32>) -> Result<Trial> {
        let settings = Config::load(env)?.triggers;
        let asker = match (asker, settings.ask) {
            (Some(asker), _) => asker,
            (None, Whom::Agent) => Asker::Agent,
            (None, Whom::Model) => Asker::Model {
                endpoint: settings.endpoint,
                model: settings.model,
            },
            (None, Whom::Nobody) => {
                return Err(Error::Refused(msg!(
                    "Trigger tests are off. Choose a model or your own agent in Settings, or give --endpoint and --model, or --real."
                )));
            }
        };
        let runs = runs.unwrap_or(settings.runs);
        if !(1..=MOST_RUNS).contains(&runs) {
            return Err(Error::Refused(msg!("A request can be tried from 1 to 50 times.")));
        }
        Ok(Trial {
            asker,
            runs: runs as usize,
            time_limit: Duration::from_secs(settings.time_limit.max(1).into()),
            is_cancelled: AtomicBool::new(false),
            done: AtomicUsize::new(0),
            total: AtomicUsize::new(0),
            respondent: Mutex::default(),
        })
    }

    /// Ends the runs that are under way, and starts no more.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The runs that are done, and all that are known to be needed.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub fn respondent(&self) -> Respondent {
        locked(&self.respondent).clone()
    }

    pub(super) fn note_respondent(&self, model: &str, provider: &str) {
        let known = &mut *locked(&self.respondent);
        for (known, said) in [(&mut known.model, model), (&mut known.provider, provider)] {
            let said = super::quoted(said);
            let mut all = BTreeSet::from_iter(known.split(", ").chain([&*said]));
            all.remove("");
            *known = Vec::from_iter(all).join(", ");
        }
    }

    /// Who was asked, in a word or two.
    pub(super) fn title(&self, stage: &Stage) -> String {
        match &self.asker {
            Asker::Model { model, .. } => model.clone(),
            Asker::Agent => stage.view.agent.name().to_owned(),
        }
    }

    /// One tally for each request.
    pub fn ask(&self, stage: &Stage, requests: &[&str]) -> Result<Vec<Tally>> {
        if requests.is_empty() {
            return Ok(Vec::new());
        }
        if requests.iter().any(|request| request.trim().is_empty()) {
            return Err(Error::Refused(msg!("A request cannot be empty.")));
        }
        let (way, at_once) = match &self.asker {
            Asker::Model { .. } => (Way::Model(Endpoint::of(&stage.env, self)?), CALLS_AT_ONCE),
            Asker::Agent => (Way::Agent(RealAgent::of(stage, self)?), AGENTS_AT_ONCE),
        };
        let total = requests.len() * self.runs;
        self.total.fetch_add(total, Relaxed);
        let next = AtomicUsize::new(0);
        let lasting = OnceLock::new();
        let tallies = Mutex::new(vec![Tally::default(); requests.len()]);
        let work = || {
            loop {
                let index = next.fetch_add(1, Relaxed) / self.runs;
                if index >= requests.len() || self.is_cancelled() {
                    return;
                }
                let answer = way.pick_unless(&lasting, stage, requests[index]);
                let tally = &mut locked(&tallies)[index];
                match answer {
                    Ok(picked) => tally.picked.push(picked),
                    Err(Trouble::Passing(why) | Trouble::Lasting(why)) => tally.errors.push(stage.env.translate(why)),
                    Err(Trouble::Cancelled) => return,
                }
                self.done.fetch_add(1, Relaxed);
            }
        };
        std::thread::scope(|threads| {
            for _ in 0..at_once.min(total) {
                threads.spawn(work);
            }
        });
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(std::mem::take(&mut locked(&tallies)))
    }
}

impl Way<'_> {
    /// Once one run has met a lasting trouble, the others get that in place of a call.
    fn pick_unless(
        &self,
        lasting: &OnceLock<Phrase>,
        stage: &Stage,
        request: &str,
    ) -> std::result::Result<Option<String>, Trouble> {
        if let Some(why) = lasting.get() {
            return Err(Trouble::Lasting(why.clone()));
        }
        let answer = match self {
            Way::Model(endpoint) => endpoint.pick(stage, request),
            Way::Agent(agent) => agent.pick(request),
        };
        if let Err(Trouble::Lasting(why)) = &answer {
            lasting.get_or_init(|| why.clone());
        }
        answer
    }
}
