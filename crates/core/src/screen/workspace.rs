//! One project: its latest scan, the results of its checks, and the watches that keep both current.

use super::own_writes::OwnWrites;
use super::pages::findings::{self, FindingGroup};
use super::scanned::Scanned;
use crate::advice::{self, Checkup};
use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::checks::Checked;
use crate::checks::Report;
use crate::disk::Disk;
use crate::library::{approval, drafts};
use crate::model::AgentId;
use crate::os::place::Place;
use crate::os::watch::{Sources, Stale, Watched, Watcher};
use crate::survey::Survey;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

/// What all workspaces of one window share.
pub struct Announcer {
    revisions: AtomicU32,
    listener: Box<dyn Fn() + Send + Sync>,
}

impl Announcer {
    pub fn new(listener: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            revisions: AtomicU32::new(1),
            listener: Box::new(listener),
        }
    }
}

/// Locks are taken in the order of the fields, and `state` is never held while the disk is read.
pub struct Workspace {
    /// Held while the checks run.
    checked: Mutex<Checked>,
    /// Held for the length of a scan, so that scans do not overtake one another.
    scanning: Mutex<OwnWrites>,
    state: Mutex<State>,
    /// As it was given, without the settings.
    pub place: Place,
    pub watcher: Watcher,
    announcer: Arc<Announcer>,
}

struct State {
    scanned: Option<Arc<Scanned>>,
    /// Out of sight, a workspace notes what changes and does not scan.
    is_in_sight: bool,
    /// What has changed since `scanned`, if that is known to be out of date.
    unscanned: Option<Stale>,
    /// What had changed by the time of `scanned` since the checks last ran.
    unchecked: Stale,
    /// Why changes on disk are not being followed.
    watch_fault: Option<String>,
}

impl Workspace {
    /// Nothing is read until something asks.
    pub fn new(place: Place, announcer: Arc<Announcer>) -> Self {
        Self {
            checked: Mutex::default(),
            scanning: Mutex::default(),
            state: Mutex::new(State {
                scanned: None,
                is_in_sight: true,
                unscanned: None,
                unchecked: Stale::Everything,
                watch_fault: None,
            }),
            place,
            watcher: Watcher::default(),
            announcer,
        }
    }

    /// The latest scan, made now if there is none that still holds.
    pub fn current(&self) -> Arc<Scanned> {
        if let Some(scanned) = self.if_current() {
            return scanned;
        }
        let mut alone = locked(&self.scanning);
        self.if_current()
            .unwrap_or_else(|| self.scan(&mut alone, Stale::NOTHING))
    }

    /// For the first paint: whatever scan there is, or else a glance.
    pub fn first_look(&self) -> Arc<Scanned> {
        let latest = || locked(&self.state).scanned.clone();
        latest().unwrap_or_else(|| {
            let alone = locked(&self.scanning);
            latest().unwrap_or_else(|| self.glance(alone))
        })
    }

    fn glance(&self, _alone: MutexGuard<OwnWrites>) -> Arc<Scanned> {
        // Nothing has been read yet, so nothing is stale.
        locked(&self.state).unscanned = None;
        let revision = self.announcer.revisions.fetch_add(1, Ordering::Relaxed);
        let scanned = Arc::new(Scanned::new(self.place.clone(), Disk::at_a_glance(), revision));
        let mut state = locked(&self.state);
        // So that all else waits for a whole scan, which builds on what this one has read.
        state.unscanned.get_or_insert(Stale::NOTHING);
        state.scanned.insert(scanned).clone()
    }

    fn if_current(&self) -> Option<Arc<Scanned>> {
        let state = locked(&self.state);
        match state.unscanned {
            Some(_) => None,
            None => state.scanned.clone(),
        }
    }

    pub fn watch_fault(&self) -> Option<String> {
        locked(&self.state).watch_fault.clone()
    }

    pub fn hide(&self) {
        locked(&self.state).is_in_sight = false;
    }

    /// The next scan reads the settings again, and of the rest only what the watches have reported.
    pub fn show(&self) {
        locked(&self.state).is_in_sight = true;
        let was_followed = self.watcher.is_settled() && self.watch_fault().is_none();
        self.note(if was_followed {
            Stale::NOTHING
        } else {
            Stale::Everything
        });
    }

    /// Leaves a change for the next scan to read.
    pub fn note(&self, stale: Stale) {
        locked(&self.state).unscanned.get_or_insert(Stale::NOTHING).add(stale);
    }

    /// Catches up with a change of our own, without waiting for the watcher.
    pub fn reread(&self, mut stale: Stale) {
        if self.watch_fault().is_some() {
            stale = Stale::Everything;
        }
        let mut own_writes = locked(&self.scanning);
        let written = OwnWrites::of(&stale);
        self.scan(&mut own_writes, stale);
        *own_writes = written;
        self.watcher.scanned();
    }

    /// All that the last scan read and that is not stale is taken to be as it was.
    fn scan(&self, own_writes: &mut OwnWrites, mut stale: Stale) -> Arc<Scanned> {
        // This scan may find them changed, and a return to what we wrote would then be news.
        *own_writes = OwnWrites::default();
        let started = Instant::now();
        let last = {
            let mut state = locked(&self.state);
            stale.add(state.unscanned.take().unwrap_or(Stale::NOTHING));
            state.scanned.clone()
        };
        let disk = match (&last, &stale) {
            (Some(last), Stale::Paths(changed)) => last.first.disk.without(changed),
            _ => Disk::default(),
        };
        let revision = self.announcer.revisions.fetch_add(1, Ordering::Relaxed);
        let scanned = Arc::new(Scanned::new(self.place.clone(), disk, revision));
        tracing::debug!(revision, took = ?started.elapsed(), "scanned");

        if !last.as_ref().is_some_and(|last| last.checks_like(&scanned)) {
            stale = Stale::Everything;
        }
        {
            let mut state = locked(&self.state);
            state.unchecked.add(stale);
            state.scanned = Some(scanned.clone());
        }
        (self.announcer.listener)();
        // Freeing a large survey takes a while, and nothing should wait for it.
        std::thread::spawn(move || drop(last));
        scanned
    }

    pub fn findings(&self) -> Result<Vec<FindingGroup>> {
        self.with_reports(|survey, reports| Ok(findings::grouped(&survey.place, reports)))
    }

    pub fn checkup(&self) -> Result<Checkup> {
        // The first paint and the watches come first.
        self.watcher.wait_until_settled();
        self.with_reports(advice::checkup)
    }

    /// Checks only the skills that have changed since the last call.
    fn with_reports<T>(&self, work: impl FnOnce(&Survey, &[Report]) -> Result<T>) -> Result<T> {
        let mut checked = locked(&self.checked);
        let mut scanned = self.current();
        let unchecked = {
            // A later scan may have come in, and `unchecked` goes with the latest.
            let mut state = locked(&self.state);
            scanned = state.scanned.clone().unwrap_or(scanned);
            state.unchecked.take()
        };
        match unchecked {
            Stale::Paths(changed) => checked.forget(&changed),
            Stale::Everything => *checked = Checked::default(),
        }
        work(scanned.whole(), scanned.reports(&mut checked)?)
    }
}

impl Watched for Workspace {
    fn start(&self) {
        self.first_look();
    }

    fn rescan(&self, stale: Stale) {
        let mut own_writes = locked(&self.scanning);
        let is_in_sight = locked(&self.state).is_in_sight;
        if !is_in_sight {
            self.note(stale);
        } else if self.if_current().is_none() || !own_writes.explain(&stale) {
            self.scan(&mut own_writes, stale);
        }
    }

    fn sources(&self) -> Sources {
        let mut scanned = self.first_look();
        if scanned.first.disk.is_glance {
            scanned = self.current();
        }
        let Survey { disk, place, .. } = &**scanned.whole();
        // An agent that is set up later must be noticed, so its folder counts as looked at.
        for agent in AgentId::all() {
            agent.rules().is_found(disk, place);
        }
        for folder in [drafts::folder(place), approval::folder(place)] {
            if disk.is_folder(&folder) && disk.list(&disk.real(&folder)).is_err() {
                tracing::debug!(folder = %folder.display(), "cannot be listed, and is not watched");
            }
        }
        Sources::new(place, disk.seen())
    }

    fn set_fault(&self, cause: Option<&str>) {
        let mut state = locked(&self.state);
        if state.watch_fault.as_deref() == cause {
            return;
        }
        state.watch_fault = cause.map(str::to_owned);
        drop(state);
        if let Some(cause) = cause {
            tracing::warn!(cause, "not all changes on disk can be followed");
        }
        (self.announcer.listener)();
    }
}
