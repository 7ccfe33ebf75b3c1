//! The window's work on the network: the fetch that is running, and what is held until the user has decided.

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::mutex::locked;
use crate::changes::Intent;
use crate::changes::drift::{self, SetupStatus};

use crate::os::environment::Environment;
use crate::sources::pinned::{Restoration, Setup, SkillConflicts};
use crate::sources::{self, Listing, Offer, Progress, Staged, Upstream};
use crate::store::config::Config;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::sync::{Arc, Mutex};
use ts_rs::TS;

#[derive(Default)]
pub struct Jobs(Mutex<State>);

#[derive(Default)]
struct State {
    running: Arc<Progress>,
    staged: Option<Arc<Staged>>,
    background: Arc<Progress>,
    /// How many checks for updates have ended.
    checks: u32,
    upstreams: Vec<Upstream>,
    adoptable: Vec<Upstream>,
    restoration: Option<Arc<Restoration>>,
}

#[derive(Serialize, TS)]
pub struct Fetched {
    source: String,
    commit: Option<String>,
    offers: Vec<Offer>,
    /// The indices of those that need a look.
    to_look_at: Vec<usize>,
    notes: Vec<String>,
}

pub fn setup_status(survey: &Survey) -> Result<Option<SetupStatus>> {
    Setup::of_project(survey)?
        .map(|setup| drift::status(survey, &setup))
        .transpose()
}

impl Jobs {
    /// One job runs at a time, so this cancels any other.
    fn start(&self) -> Arc<Progress> {
        let mut state = locked(&self.0);
        state.running.cancel();
        state.running = Arc::default();
        state.running.clone()
    }

    /// What the running job has got so far.
    pub fn bytes(&self) -> f64 {
        locked(&self.0).running.bytes() as f64
    }

    /// Stops any job, and removes the staging folder.
    pub fn clear(&self) {
        self.start();
        locked(&self.0).staged = None;
    }

    /// For when the window closes, or shows another home.
    pub fn end_all(&self) {
        self.clear();
        let mut state = locked(&self.0);
        std::mem::take(&mut state.background).cancel();
        state.upstreams.clear();
    }

    pub fn fetch(&self, env: &Environment, source: &str) -> Result<Fetched> {
        let progress = self.start();
        let staged = Staged::fetch(env, source, &[], &env.project, &progress)?;
        let needs_look = |index: &usize| {
            let files = staged.tree(&staged.offers[*index]);
            files.is_ok_and(|files| sources::tree::what_is_new(&Default::default(), &files).needs_look)
        };
        let fetched = Fetched {
            to_look_at: (0..staged.offers.len()).filter(needs_look).collect(),
            source: staged.source.title(env),
            commit: staged.commit.clone(),
            offers: staged.offers.clone(),
            notes: staged.notes.clone(),
        };
        let mut state = locked(&self.0);
        // Cancelling holds the lock too, so a fetch that has given way never replaces its successor's files.
        progress.advance(0)?;
        state.staged = Some(staged.into());
        Ok(fetched)
    }

    pub fn check_updates(&self, survey: &Survey, skills: &[Handle]) -> Result<Vec<Upstream>> {
        let upstreams = sources::upstreams(survey, skills, &self.start())?;
        self.keep(&upstreams, skills.is_empty());
        Ok(upstreams)
    }

    pub fn check_in_the_background(&self, survey: &Survey) -> Result<()> {
        let (progress, checks) = {
            let state = locked(&self.0);
            (state.background.clone(), state.checks)
        };
        let upstreams = sources::upstreams(survey, &[], &progress)?;
        // What the user has asked for meanwhile is newer, and may be on the screen.
        if locked(&self.0).checks == checks {
            self.keep(&upstreams, true);
        }
        Ok(())
    }

    /// A check of some skills leaves what is known of the others.
    fn keep(&self, upstreams: &[Upstream], is_of_all: bool) {
        let mut state = locked(&self.0);
        state.checks += 1;
        state
            .upstreams
            .retain(|old| !is_of_all && upstreams.iter().all(|new| new.skill.text() != old.skill.text()));
        state.upstreams.splice(..0, upstreams.iter().cloned());
    }

    /// Checks one skill against a source that it is to have from now on.
    pub fn give_source(&self, survey: &Survey, skill: &Handle, source: &str) -> Result<Vec<Upstream>> {
        let project = &survey.env.project;
        let upstreams = vec![sources::upstream_from(survey, skill, source, project, &self.start())?];
        self.keep(&upstreams, false);
        Ok(upstreams)
    }

    /// The last check, held to what is on the disk now.
    pub fn updates(&self, env: &Environment) -> Result<Vec<Upstream>> {
        let mut state = locked(&self.0);
        sources::refresh(env, &mut state.upstreams)?;
        Ok(state.upstreams.clone())
    }

    /// Looks up the sources of other installers' skills, for a pin.
    pub fn prepare_pin(&self, survey: &Survey) -> Result<()> {
        let adoptable = crate::changes::adoptable(survey, &self.start())?;
        locked(&self.0).adoptable = adoptable;
        Ok(())
    }

    /// `hash` is that of the status which the user has agreed to.
    pub fn prepare_sync(&self, survey: &Survey, hash: &str) -> Result<()> {
        let env = &survey.env;
        let Some(setup) = Setup::of_project(survey)?.filter(|setup| setup.hash() == hash) else {
            return Err(Error::Refused(msg!(
                "The manifest has changed. Look at it again first."
            )));
        };
        let restoration = setup.fetch(env, &self.start())?;
        locked(&self.0).restoration = Some(restoration.into());
        Ok(())
    }

    /// Those of the sync that was prepared last.
    pub fn conflicts(&self, env: &Environment) -> Result<Vec<SkillConflicts>> {
        let restoration = locked(&self.0).restoration.clone();
        restoration.map_or(Ok(Vec::new()), |restoration| restoration.conflicts(env))
    }

    pub fn search(&self, env: &Environment, text: &str) -> Result<Vec<Listing>> {
        sources::search(env, &Config::load(env)?, text, &self.start())
    }

    /// One of the skills that the last fetch staged.
    pub fn offered(&self, offer: usize) -> Result<Handle> {
        let state = locked(&self.0);
        let offer = state.staged.as_ref().and_then(|staged| staged.offers.get(offer));
        Ok(Handle::of(&offer.ok_or(Error::NotStaged)?.file))
    }

    /// Gives an intent from the web view the fetched files that it refers to.
    pub fn supply(&self, mut intent: Intent) -> Intent {
        let state = locked(&self.0);
        match &mut intent {
            Intent::Install { staged, .. } => staged.clone_from(&state.staged),
            Intent::Update { upstreams, resolved } => {
                let is_resolved = |one: &&Upstream| resolved.contains_key(one.skill.text());
                *upstreams = state.upstreams.iter().filter(is_resolved).cloned().collect();
            }
            Intent::Pin { adopted, .. } => adopted.clone_from(&state.adoptable),
            Intent::Sync { restoration, .. } => restoration.clone_from(&state.restoration),
            _ => {}
        }
        intent
    }
}
