//! The window's syncs of the home. They run beside any other fetch, and one at a time.

use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::mutex::locked;
use crate::changes::exchange::{self, Exchange, Exchanged};
use crate::changes::preview::ShownNote;
use crate::edit::{Change, NoteSeverity};
use crate::os::environment::Environment;
use crate::sources::Progress;
use crate::store::config::Config;
use crate::sync::{Comparison, Place, SyncStatus, Wishes};
use serde::Serialize;
use std::sync::{Arc, Mutex};
use ts_rs::TS;

#[derive(Default)]
pub struct Syncing {
    /// What the last sync did, which tells why something is still to come. It is held while a sync runs.
    last: Mutex<Exchanged>,
    progress: Mutex<Arc<Progress>>,
}

#[derive(Serialize, TS)]
pub struct Synced {
    /// What it changed on this machine.
    changes: Vec<Change>,
    /// How many skills the place got or lost.
    given: usize,
    warnings: Vec<ShownNote>,
    status: SyncStatus,
}

fn chosen_place(env: &Environment) -> Result<Option<Place>> {
    Config::load(env)?
        .sync_with
        .map(|text| Place::parse(&text, env, &env.home))
        .transpose()
}

impl Syncing {
    fn start(&self) -> Arc<Progress> {
        let mut progress = locked(&self.progress);
        *progress = Arc::default();
        progress.clone()
    }

    pub fn cancel(&self) {
        locked(&self.progress).cancel();
    }

    /// Also removes what it has fetched.
    pub fn clear(&self) {
        self.cancel();
        if let Ok(mut last) = self.last.try_lock() {
            *last = Exchanged::default();
        }
    }

    /// `None` without a place, and for a repository whose last sync did not end.
    pub fn status(&self, session: &Session) -> Result<Option<SyncStatus>> {
        let last = locked(&self.last);
        let snapshot = session.snapshot();
        let env = snapshot.env();
        let Some(place) = chosen_place(env)? else {
            return Ok(None);
        };
        let open = place.as_last_fetched(env)?;
        if !open.is_known() {
            return Ok(None);
        }
        let comparison =
            Comparison::with_fetched(env, &snapshot.agents, &open, &Wishes::default(), last.fetched.clone())?;
        exchange::refuse_if_gone(&comparison, &place)?;
        Ok(Some(last.explain(env, comparison.status())))
    }

    pub fn look_at(&self, session: &Session, place: &str) -> Result<SyncStatus> {
        let _alone = locked(&self.last);
        let snapshot = session.snapshot();
        let env = snapshot.env();
        let open = Place::parse(place, env, &env.home)?.open(env, &self.start())?;
        Ok(Comparison::of(env, &snapshot.agents, &open, &Wishes::default())?.status())
    }

    pub fn run(
        &self,
        session: &Session,
        new_place: Option<&str>,
        wishes: &Wishes,
        is_unattended: bool,
    ) -> Result<Synced> {
        let mut last = locked(&self.last);
        let snapshot = session.snapshot();
        let (env, shown) = (snapshot.env(), &snapshot.agents);
        let place = match new_place {
            Some(text) => Some(Place::parse(text, env, &env.home)?),
            None => chosen_place(env)?,
        };
        let place = place.ok_or_else(|| Error::Refused(msg!("Name a folder or a git address to sync with.")))?;
        let progress = &*self.start();
        let mut open = place.open(env, progress)?;
        let comparison = Comparison::of(env, shown, &open, wishes)?;
        if new_place.is_none() {
            exchange::refuse_if_gone(&comparison, &place)?;
        }
        let exchange = Exchange {
            env,
            shown,
            progress,
            is_unattended,
            apply: &|proposal| Ok(session.apply(proposal)?.change),
        };
        let (done, status) = exchange.run(&mut open, comparison)?;
        if new_place.is_some() {
            session.then_reread_ours(Config::update(env, |config| config.sync_with = Some(place.text(env))))?;
        }
        let synced = Synced {
            changes: done.changes.clone(),
            given: done.given.len(),
            warnings: ShownNote::all(
                env,
                done.notes.iter().filter(|note| note.severity == NoteSeverity::Warning),
            ),
            status,
        };
        *last = done;
        Ok(synced)
    }
}
