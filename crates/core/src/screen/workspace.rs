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
    /// Held for the length of a scan or a change of our own, so that none overtakes another.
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
    /// A scan that is under way has taken `unscanned` over.
    is_catching_up: bool,
    /// The window has not been told of `scanned`.
    is_news: bool,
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
                is_catching_up: false,
                is_news: false,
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
        self.if_current().unwrap_or_else(|| {
            let scanned = self.scan(&mut alone, Stale::NOTHING);
            self.announce();
            scanned
        })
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
        let is_behind = state.unscanned.is_some() || state.is_catching_up;
        state.scanned.clone().filter(|_| !is_behind)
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

    /// Makes a change of our own, and catches up with what it says it touched. No scan sees it half made, and so
    /// `change` must not ask for one.
    pub fn reread_after<T>(&self, change: impl FnOnce() -> (T, Stale)) -> T {
        let mut own_writes = locked(&self.scanning);
        let (result, mut stale) = change();
        if self.watch_fault().is_some() {
            stale = Stale::Everything;
        }
        let written = OwnWrites::of(&stale);
        self.scan(&mut own_writes, stale);
        *own_writes = written;
        self.announce();
        self.watcher.scanned();
        result
    }

    /// All that the last scan read and that is not stale is taken to be as it was.
    fn scan(&self, own_writes: &mut OwnWrites, mut stale: Stale) -> Arc<Scanned> {
        // This scan may find them changed, and a return to what we wrote would then be news.
        *own_writes = OwnWrites::default();
        let started = Instant::now();
        let last = {
            let mut state = locked(&self.state);
            state.is_catching_up = state.unscanned.is_some();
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
            state.is_catching_up = false;
            state.is_news = true;
            state.unchecked.add(stale);
            state.scanned = Some(scanned.clone());
        }
        // Freeing a large survey takes a while, and nothing should wait for it.
        std::thread::spawn(move || drop(last));
        scanned
    }

    fn announce(&self) {
        let is_news = std::mem::take(&mut locked(&self.state).is_news);
        if is_news {
            (self.announcer.listener)();
        }
    }

    pub fn findings(&self) -> Result<Vec<FindingGroup>> {
        self.with_reports(|survey, reports| Ok(findings::grouped(&survey.place, reports)))
    }

    pub fn checkup(&self) -> Result<Checkup> {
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
    /// The first request makes the first scan.
    fn start(&self) {}

    fn rescan(&self, stale: Stale) {
        self.read_ahead(stale);
        self.announce();
    }

    fn read_ahead(&self, stale: Stale) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{Home, tree};

    /// With the number of times that the window has been told of a scan.
    fn workspace(home: &Home) -> (Workspace, impl Fn() -> u32) {
        let told = Arc::new(AtomicU32::new(0));
        let announcer = Announcer::new({
            let told = told.clone();
            move || _ = told.fetch_add(1, Ordering::Relaxed)
        });
        let workspace = Workspace::new(home.place.clone(), Arc::new(announcer));
        (workspace, move || told.load(Ordering::Relaxed))
    }

    #[test]
    fn a_glance_does_not_pass_for_current_while_the_whole_scan_runs() {
        let home = tree("//- .agents/skills/a = a");
        let (workspace, _) = workspace(&home);
        assert!(workspace.first_look().first.disk.is_glance);
        std::thread::scope(|scope| {
            scope.spawn(|| workspace.current());
            let first = std::iter::repeat_with(|| workspace.if_current()).flatten().next();
            assert!(!first.unwrap().first.disk.is_glance);
        });
    }

    #[test]
    fn what_is_read_ahead_is_told_once_when_the_burst_ends_and_is_not_read_again() {
        let home = tree("//- .agents/skills/a = a");
        let (workspace, told) = workspace(&home);
        workspace.current();
        let file = ".agents/skills/a/SKILL.md";
        home.write(file, "---\nname: b\ndescription: d\n---\n");

        workspace.read_ahead(Stale::Paths(vec![home.path(file)]));
        let ahead = workspace.current();
        assert_eq!((&*ahead.first.views[0].skills[0].name, told()), ("b", 1));
        workspace.rescan(Stale::NOTHING);
        workspace.rescan(Stale::NOTHING);
        assert_eq!((workspace.current().revision, told()), (ahead.revision, 2));
    }

    #[test]
    fn a_report_that_comes_during_our_own_change_waits_for_it_and_costs_no_scan() {
        let home = tree("//- .agents/skills/a = a");
        let (workspace, _) = workspace(&home);
        let before = workspace.current().revision;
        let file = ".agents/skills/a/SKILL.md";
        let touched = || Stale::Paths(vec![home.path(file)]);
        std::thread::scope(|scope| {
            workspace.reread_after(|| {
                home.write(file, "Half");
                scope.spawn(|| workspace.rescan(touched()));
                std::thread::sleep(std::time::Duration::from_millis(50));
                home.write(file, "Whole");
                ((), touched())
            })
        });
        assert_eq!(workspace.current().revision, before + 1);
    }

    #[test]
    fn neither_the_checks_nor_a_second_scan_change_what_is_watched() {
        let home = tree("//- .agents/skills/a = a\n//- elsewhere/notes.md");
        let body = "[Notes](../../../elsewhere/notes.md)";
        home.write(
            ".agents/skills/a/SKILL.md",
            format!("---\nname: a\ndescription: d\n---\n{body}\n"),
        );
        let (workspace, _) = workspace(&home);
        let seen = || workspace.current().whole().disk.seen();
        workspace.findings().unwrap();
        let before = seen();
        assert!(before.1.contains_key(&home.path(".agents/skills")));
        assert!(!before.1.contains_key(&home.path("elsewhere")));

        workspace.reread_after(|| ((), Stale::NOTHING));
        workspace.findings().unwrap();
        assert_eq!(seen().0, before.0);
        assert!(seen().1.contains_key(&home.path(".agents/skills")));
    }
}
