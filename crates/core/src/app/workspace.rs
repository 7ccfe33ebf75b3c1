//! One project: its latest scan, the results of its checks, and the watches that keep both current.

use super::own_writes::OwnWrites;
use super::pages::findings::{self, FindingGroup};
use super::pages::inside::{self, Abilities};
use super::snapshot::Snapshot;
use crate::advice::{self, Checkup};
use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::checks::Checked;
use crate::disk::Disk;
use crate::library::{approval, drafts};
use crate::os::environment::Environment;
use crate::os::watch::{Sources, Stale, Watched, Watcher};
use crate::review::installed::Outline;
use crate::sets;
use crate::sources::locks::{APM_LOCK, SKILLS_LOCK};
use crate::sources::pinned::MANIFEST;
use crate::store::sets::Sets;
use crate::survey::{BySkill, Survey};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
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
    /// Held while the checks or the review run.
    checked: Mutex<(Checked, BySkill<Outline>)>,
    /// Held for the length of a scan or a change of our own, so that none overtakes another.
    scanning: Mutex<OwnWrites>,
    state: Mutex<State>,
    /// As it was given, without the settings.
    pub env: Environment,
    pub watcher: Watcher,
    announcer: Arc<Announcer>,
}

struct State {
    snapshot: Option<Arc<Snapshot>>,
    /// Out of sight, a workspace notes what changes and does not scan.
    is_in_sight: bool,
    /// What has changed since `snapshot`, if that is known to be out of date.
    unscanned: Option<Stale>,
    /// A scan that is under way has taken `unscanned` over.
    is_catching_up: bool,
    /// The window has not been told of `snapshot`.
    is_news: bool,
    /// What had changed by the time of `snapshot` since the checks last ran.
    unchecked: Stale,
    /// Why changes on disk are not being followed.
    watch_fault: Option<String>,
}

impl Workspace {
    /// Nothing is read until something asks.
    pub fn new(env: Environment, announcer: Arc<Announcer>) -> Self {
        Self {
            checked: Mutex::default(),
            scanning: Mutex::default(),
            state: Mutex::new(State {
                snapshot: None,
                is_in_sight: true,
                unscanned: None,
                is_catching_up: false,
                is_news: false,
                unchecked: Stale::Everything,
                watch_fault: None,
            }),
            env,
            watcher: Watcher::default(),
            announcer,
        }
    }

    /// The latest scan, made now if there is none that still holds.
    pub fn current(&self) -> Arc<Snapshot> {
        if let Some(snapshot) = self.if_current() {
            return snapshot;
        }
        let mut alone = locked(&self.scanning);
        self.if_current().unwrap_or_else(|| {
            let snapshot = self.scan(&mut alone, Stale::NOTHING);
            self.announce();
            snapshot
        })
    }

    fn if_current(&self) -> Option<Arc<Snapshot>> {
        let state = locked(&self.state);
        let is_behind = state.unscanned.is_some() || state.is_catching_up;
        state.snapshot.clone().filter(|_| !is_behind)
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
        let was_followed = self.watcher.is_idle() && self.watch_fault().is_none();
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
    fn scan(&self, own_writes: &mut OwnWrites, mut stale: Stale) -> Arc<Snapshot> {
        // This scan may find them changed, and a return to what we wrote would then be news.
        *own_writes = OwnWrites::default();
        let started = Instant::now();
        let last = {
            let mut state = locked(&self.state);
            state.is_catching_up = state.unscanned.is_some();
            stale.add(state.unscanned.take().unwrap_or(Stale::NOTHING));
            state.snapshot.clone()
        };
        let disk = match (&last, &stale) {
            (Some(last), Stale::Paths(changed)) => last.first.disk.without(changed),
            _ => Disk::default(),
        };
        let revision = self.announcer.revisions.fetch_add(1, Ordering::Relaxed);
        let snapshot = Arc::new(Snapshot::new(self.env.clone(), disk, revision));
        tracing::debug!(revision, took = ?started.elapsed(), "scanned");

        if !last.as_ref().is_some_and(|last| last.checks_like(&snapshot)) {
            stale = Stale::Everything;
        }
        {
            let mut state = locked(&self.state);
            state.is_catching_up = false;
            state.is_news = true;
            state.unchecked.add(stale);
            state.snapshot = Some(snapshot.clone());
        }
        // Freeing a large survey takes a while, and nothing should wait for it.
        std::thread::spawn(move || drop(last));
        snapshot
    }

    fn announce(&self) {
        let is_news = std::mem::take(&mut locked(&self.state).is_news);
        if is_news {
            (self.announcer.listener)();
        }
    }

    pub fn findings(&self) -> Result<Vec<FindingGroup>> {
        self.with_results(|snapshot, checked, _| Ok(findings::grouped(snapshot.env(), snapshot.reports(checked)?)))
    }

    pub fn checkup(&self) -> Result<Checkup> {
        self.with_results(|snapshot, checked, outlines| {
            advice::checkup(
                snapshot.all_agents(),
                snapshot.reports(checked)?,
                snapshot.reviewed(outlines)?,
            )
        })
    }

    pub fn abilities(&self) -> Result<Vec<Abilities>> {
        self.with_results(|snapshot, _, outlines| {
            Ok(inside::abilities(snapshot.all_agents(), snapshot.reviewed(outlines)?))
        })
    }

    /// `work` gets the results for the skills that have not changed since the last call.
    fn with_results<T>(
        &self,
        work: impl FnOnce(&Snapshot, &mut Checked, &mut BySkill<Outline>) -> Result<T>,
    ) -> Result<T> {
        let (checked, outlines) = &mut *locked(&self.checked);
        let mut snapshot = self.current();
        let unchecked = {
            // A later scan may have come in, and `unchecked` goes with the latest.
            let mut state = locked(&self.state);
            snapshot = state.snapshot.clone().unwrap_or(snapshot);
            state.unchecked.take()
        };
        match unchecked {
            Stale::Paths(changed) => {
                checked.forget(&changed);
                outlines.forget(&changed);
            }
            Stale::Everything => (*checked, *outlines) = Default::default(),
        }
        work(&snapshot, checked, outlines)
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
        let latest = locked(&self.state).snapshot.clone();
        let snapshot = latest.unwrap_or_else(|| self.current());
        let Survey { disk, env, .. } = &**snapshot.all_agents();
        // An agent that is set up later must be noticed, so its folder counts as looked at.
        crate::agents::present(disk, env);
        for folder in [
            drafts::folder(env),
            approval::folder(env),
            crate::review::accepted::folder(env),
        ] {
            if disk.is_folder(&folder) && disk.list(&disk.real(&folder)).is_err() {
                tracing::debug!(folder = %folder.display(), "cannot be listed, and is not watched");
            }
        }
        // So are the sets, which the command line changes too, and what a team shares.
        if Sets::on(disk, env).and(sets::chosen(disk, env)).is_err() {
            tracing::debug!("the sets cannot be read");
        }
        for name in [MANIFEST, SKILLS_LOCK, APM_LOCK] {
            disk.exists(&env.project.join(name));
        }
        Sources::new(env, disk.seen())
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
        let workspace = Workspace::new(home.env.clone(), Arc::new(announcer));
        (workspace, move || told.load(Ordering::Relaxed))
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
        let seen = || workspace.current().all_agents().disk.seen();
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
