//! What one window has open: its place, its settings, and the latest survey.

use super::attention::FindingGroup;
use super::demo;
use super::fetching::Fetching;
use super::rows::{Row, RowsUpdate};
use super::scanned::Scanned;
use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::checks::Checked;
use crate::edit::{Change, Plan};
use crate::library::{approval, drafts};
use crate::model::AgentId;
use crate::os::place::Place;
use crate::os::watch::{Sources, Watched, Watcher};
use crate::store::config::Config;
use crate::survey::{Handle, Survey};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

struct Seat {
    place: Place,
    demo: Option<(tempfile::TempDir, Place)>,
}

/// Whose rows the window has, of which revision.
type Sent = (Option<AgentId>, u32, Vec<Row>);
/// The size and time of each file that our last change wrote, so that the watcher's report of it costs no second scan.
type Stamps = HashMap<PathBuf, Option<(u64, SystemTime)>>;
type Listener = Box<dyn Fn() + Send + Sync>;

pub struct Session {
    seat: Mutex<Seat>,
    /// Held for the length of a scan, so that scans do not overtake one another.
    scanning: Mutex<Stamps>,
    scanned: Mutex<Option<Arc<Scanned>>>,
    checked: Mutex<Checked>,
    /// What has changed since the checks last ran; `None` if anything may have.
    unchecked: Mutex<Option<Vec<PathBuf>>>,
    sent: Mutex<Option<Sent>>,
    pub(super) held: Mutex<(u32, BTreeMap<u32, Plan>)>,
    /// The files opened for editing, so that their text can be kept even after they vanish.
    pub(super) editing: Mutex<HashMap<(String, String), PathBuf>>,
    pub(super) watcher: Watcher,
    pub(super) unwatched: Mutex<Option<String>>,
    pub(super) reading_logs: Mutex<()>,
    pub(super) fetching: Fetching,
    listener: Listener,
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    path.symlink_metadata()
        .and_then(|about| Ok((about.len(), about.modified()?)))
        .ok()
}

impl Session {
    /// Nothing is read until the first scan. `listener` hears of each new survey.
    pub fn new(place: Place, listener: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            seat: Mutex::new(Seat { place, demo: None }),
            scanning: Mutex::default(),
            scanned: Mutex::default(),
            checked: Mutex::default(),
            unchecked: Mutex::default(),
            sent: Mutex::default(),
            held: Mutex::default(),
            editing: Mutex::default(),
            watcher: Watcher::default(),
            unwatched: Mutex::default(),
            reading_logs: Mutex::default(),
            fetching: Fetching::default(),
            listener: Box::new(listener),
        }
    }

    /// Starts the first scan, and follows the disk from then on.
    pub fn watch(self: &Arc<Self>) {
        self.watcher.start(self.clone());
    }

    /// Setting up watches on a large home is left until the first rows are painted.
    pub(super) fn painted(&self) {
        self.watcher.scanned();
    }

    pub fn focused(&self) {
        self.watcher.focused();
    }

    pub(super) fn place(&self) -> Place {
        let seat = locked(&self.seat);
        seat.demo.as_ref().map_or(&seat.place, |(_, place)| place).clone()
    }

    pub(super) fn is_demo(&self) -> bool {
        locked(&self.seat).demo.is_some()
    }

    /// With `changed`, all else that the last scan read is taken to be as it was.
    fn scan(&self, _alone: MutexGuard<Stamps>, changed: Option<&[PathBuf]>) -> Arc<Scanned> {
        let last = locked(&self.scanned).clone();
        let disk = last
            .as_ref()
            .zip(changed)
            .map(|(last, changed)| last.first.disk.without(changed));
        let revision = last.as_ref().map_or(1, |last| last.revision + 1);
        let scanned = Arc::new(Scanned::new(self.place(), disk.unwrap_or_default(), revision));
        let checks_alike = |last: &Arc<Scanned>| {
            let [old, new] = [last, &scanned].map(|one| (&one.config.silenced_checks, one.config.language));
            old == new
        };
        let (mut unchecked, known) = (
            locked(&self.unchecked),
            changed.filter(|_| last.as_ref().is_some_and(checks_alike)),
        );
        *unchecked = unchecked
            .take()
            .zip(known)
            .map(|(earlier, changed)| [&earlier, changed].concat());
        *locked(&self.scanned) = Some(scanned.clone());
        drop(unchecked);
        (self.listener)();
        // Freeing a large survey takes a while, and nothing should wait for it.
        std::thread::spawn(move || drop(last));
        scanned
    }

    pub(super) fn current(&self) -> Arc<Scanned> {
        let known = || locked(&self.scanned).clone();
        known().unwrap_or_else(|| {
            let alone = locked(&self.scanning);
            known().unwrap_or_else(|| self.scan(alone, None))
        })
    }

    pub fn survey(&self) -> Arc<Survey> {
        self.current().whole().clone()
    }

    pub(super) fn then_rescan<T>(&self, result: Result<T>) -> Result<T> {
        self.rescan(None);
        self.watcher.scanned();
        result
    }

    /// Catches up with a change of our own, by reading again only what it touched.
    pub(super) fn then_reread(&self, result: Result<Option<Change>>) -> Result<Option<Change>> {
        let change = result.as_ref().ok().and_then(Option::as_ref);
        let touched = change.and_then(|change| change.paths(&self.place()).ok());
        match touched.filter(|_| locked(&self.unwatched).is_none()) {
            None => self.then_rescan(result),
            Some(touched) => {
                let mut stamps = locked(&self.scanning);
                *stamps = touched
                    .iter()
                    .filter(|path| path.is_file())
                    .map(|path| (path.clone(), stamp(path)))
                    .collect();
                self.scan(stamps, Some(&touched));
                self.watcher.scanned();
                result
            }
        }
    }

    pub fn open_demo(&self) -> Result<()> {
        locked(&self.seat).demo = Some(demo::open()?);
        Ok(())
    }

    /// Removes the demo's folder and the staging folder, if there are any.
    pub fn remove_scratch(&self) {
        self.fetching.clear();
        locked(&self.seat).demo = None;
    }

    /// The real path of one of a skill's files, or of a settings file that a verdict or problem names.
    pub fn path_of(&self, handle: &Handle, file: Option<&str>) -> Result<PathBuf> {
        let survey = self.survey();
        let reasons = survey.views.iter().flat_map(|view| {
            view.skills
                .iter()
                .filter_map(|skill| skill.reason.as_ref())
                .chain(&view.problems)
        });
        match file {
            Some(file) => survey.real_file(handle, file),
            None => match reasons
                .filter_map(|reason| reason.path.clone())
                .find(|path| Handle::text_of(path) == handle.text())
            {
                Some(path) => Ok(path),
                None => Ok(survey.target(handle)?.path),
            },
        }
    }

    pub(super) fn rows(&self, agent: Option<AgentId>, have: Option<u32>, most: Option<usize>) -> Result<RowsUpdate> {
        let (mut sent, scanned) = (locked(&self.sent), self.current());
        let (groups, rows) = scanned.with(agent).rows(agent, most.unwrap_or(usize::MAX))?;
        let old = sent
            .take()
            .filter(|(list, revision, _)| *list == agent && Some(*revision) == have)
            .map(|(.., rows)| rows);
        let update = RowsUpdate::between(&old.unwrap_or_default(), &rows, groups, scanned.revision);
        *sent = Some((agent, scanned.revision, rows));
        Ok(update)
    }

    pub(super) fn findings(&self, agent: Option<AgentId>) -> Result<Vec<FindingGroup>> {
        let mut checked = locked(&self.checked);
        self.current();
        let (changed, scanned) = {
            let mut unchecked = locked(&self.unchecked);
            (unchecked.replace(Vec::new()), self.current())
        };
        match changed {
            Some(changed) => checked.forget(&changed),
            None => *checked = Checked::default(),
        }
        scanned.whole().grouped(scanned.reports(&mut checked), agent)
    }

    /// Makes `project` the one shown from the next scan on, and puts it first among the recent ones.
    pub fn open_project(&self, project: &Path) {
        let seat = &mut *locked(&self.seat);
        let place = seat.demo.as_mut().map_or(&mut seat.place, |(_, place)| place);
        let previous = std::mem::replace(
            &mut place.project,
            dunce::canonicalize(project).unwrap_or_else(|_| project.to_owned()),
        );
        // A configuration that cannot be written is reported by the scan, and must not keep the project shut.
        let _ = Config::update(place, |config| {
            [&previous, &place.project]
                .iter()
                .for_each(|project| config.remember_project(project))
        });
    }
}

impl Watched for Session {
    fn rescan(&self, changed: Option<&[PathBuf]>) {
        let stamps = locked(&self.scanning);
        let is_known = |path: &PathBuf| {
            crate::os::write::is_staged(path)
                || stamps
                    .get(path)
                    .is_some_and(|known| known.is_some() && *known == stamp(path))
        };
        if !changed.is_some_and(|changed| changed.iter().all(is_known)) || locked(&self.scanned).is_none() {
            self.scan(stamps, changed);
        }
    }

    fn sources(&self) -> Sources {
        let Survey { disk, place, .. } = &*self.survey();
        // An agent that is set up later must be noticed, so its folder counts as looked at.
        for agent in AgentId::all() {
            agent.rules().is_found(disk, place);
        }
        for folder in [drafts::folder(place), approval::folder(place)]
            .iter()
            .filter(|folder| disk.is_folder(folder))
        {
            let _ = disk.list(&disk.real(folder));
        }
        disk.seen()
    }

    fn set_fault(&self, cause: Option<&str>) {
        if std::mem::replace(&mut *locked(&self.unwatched), cause.map(Into::into)).as_deref() != cause {
            (self.listener)();
        }
    }
}
