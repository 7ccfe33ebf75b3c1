//! What one window has fetched, and holds until the user has decided.

use super::detail::Inspection;
use super::editor::OpenFile;
use crate::base::error::{Error, Result};
use crate::base::mutex::locked;
use crate::intents::Intent;
use crate::sources::{Offer, Progress, Staged, Upstream};
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::sync::{Arc, Mutex};
use ts_rs::TS;

#[derive(Default)]
pub struct Fetching {
    progress: Mutex<Arc<Progress>>,
    staged: Mutex<Option<Arc<Staged>>>,
    upstreams: Mutex<Vec<Upstream>>,
}

#[derive(Serialize, TS)]
pub struct Fetched {
    source: String,
    commit: Option<String>,
    offers: Vec<Offer>,
    notes: Vec<String>,
}

impl Fetching {
    /// One fetch runs at a time, so this cancels any other.
    pub fn start(&self) -> Arc<Progress> {
        let fresh = Arc::<Progress>::default();
        std::mem::replace(&mut *locked(&self.progress), fresh.clone()).cancel();
        fresh
    }

    pub fn bytes(&self) -> u64 {
        locked(&self.progress).bytes()
    }

    /// Stops any fetch, and removes the staging folder.
    pub fn clear(&self) {
        self.start();
        *locked(&self.staged) = None;
    }

    pub fn fetch(&self, survey: &Survey, source: &str) -> Result<Fetched> {
        let staged = Staged::fetch(&survey.place, source, &survey.place.project, &self.start())?;
        let fetched = Fetched {
            source: staged.source.title(&survey.place),
            commit: staged.commit.clone(),
            offers: staged.offers.clone(),
            notes: staged.notes.clone(),
        };
        *locked(&self.staged) = Some(staged.into());
        Ok(fetched)
    }

    pub fn check_updates(&self, survey: &Survey, skills: &[Handle]) -> Result<Vec<Upstream>> {
        survey
            .upstreams(skills, &self.start())
            .inspect(|upstreams| locked(&self.upstreams).clone_from(upstreams))
    }

    fn handle(&self, offer: usize) -> Result<Handle> {
        let staged = locked(&self.staged).clone();
        staged
            .as_ref()
            .and_then(|staged| Some(Handle::of(&staged.offers.get(offer)?.file)))
            .ok_or(Error::NotStaged)
    }

    pub fn detail(&self, survey: &Survey, offer: usize) -> Result<Inspection> {
        Inspection::of(&survey.place, &self.handle(offer)?)
    }

    pub fn open(&self, survey: &Survey, offer: usize, file: &str) -> Result<OpenFile> {
        Survey::new(survey.place.clone(), &[]).open(&self.handle(offer)?, file, true)
    }

    /// Gives an intent from the web view the fetched files that it refers to.
    pub fn supply(&self, mut intent: Intent) -> Intent {
        match &mut intent {
            Intent::Install { staged, .. } => staged.clone_from(&locked(&self.staged)),
            Intent::Update { upstreams, settled } => {
                *upstreams = locked(&self.upstreams)
                    .iter()
                    .filter(|one| settled.contains_key(one.skill.text()))
                    .cloned()
                    .collect()
            }
            _ => {}
        }
        intent
    }
}
