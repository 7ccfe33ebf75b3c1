//! What one window has open: its place, its settings, and the latest survey.

use super::attention::FindingGroup;
use super::demo;
use super::editor::Unsaved;
use super::fetching::Fetching;
use super::rows::{Row, RowsUpdate};
use crate::agents::AgentId;
use crate::change::{self, Change, Intent, Plan, Preview, unsaved};
use crate::checks::{Report, Severity};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::language::say;
use crate::library::{approval, drafts};
use crate::place::Place;
use crate::survey::{Handle, Survey};
use crate::usage::Record;
use crate::watch::{Sources, Watched, Watcher};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct HeldPlan {
    plan: u32,
    empty: bool,
    preview: Preview,
}

#[derive(Serialize, TS)]
pub struct Applied {
    /// `None` if there was nothing to do.
    change: Option<Change>,
    notes: Vec<String>,
    focus: Option<Handle>,
}

#[derive(Serialize, TS)]
pub struct Attention {
    /// Errors and warnings.
    findings: usize,
    /// `None` without data.
    unused: Option<usize>,
}

pub(super) struct Scanned {
    pub survey: Arc<Survey>,
    pub config: Config,
    pub troubles: Vec<String>,
    pub revision: u32,
    pub is_demo: bool,
    reports: OnceLock<Vec<Report>>,
}

struct Seat {
    place: Place,
    demo: Option<(tempfile::TempDir, Place)>,
}

/// Whose rows the window has, of which revision.
type Sent = (Option<AgentId>, u32, Vec<Row>);
type Listener = Box<dyn Fn() + Send + Sync>;

pub struct Session {
    seat: Mutex<Seat>,
    /// Held for the length of a scan, so that scans do not overtake one another.
    scanning: Mutex<()>,
    scanned: Mutex<Option<Arc<Scanned>>>,
    sent: Mutex<Option<Sent>>,
    held: Mutex<(u32, BTreeMap<u32, Plan>)>,
    /// The files opened for editing, so that their text can be kept even after they vanish.
    editing: Mutex<HashMap<(String, String), PathBuf>>,
    watcher: Watcher,
    pub(super) unwatched: Mutex<Option<String>>,
    pub(super) reading_logs: Mutex<()>,
    pub(super) fetching: Fetching,
    listener: Listener,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    /// Nothing is read until the first scan. `listener` hears of each new survey.
    pub fn new(place: Place, listener: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            seat: Mutex::new(Seat { place, demo: None }),
            scanning: Mutex::default(),
            scanned: Mutex::default(),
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

    pub fn focused(&self) {
        self.watcher.focused();
    }

    pub(super) fn place(&self) -> Place {
        let seat = locked(&self.seat);
        seat.demo.as_ref().map_or(&seat.place, |(_, place)| place).clone()
    }

    fn scan(&self, _alone: MutexGuard<()>) -> Arc<Scanned> {
        let mut place = self.place();
        let is_demo = place.home != locked(&self.seat).place.home;
        let mut troubles: Vec<_> = change::recover(&place).err().iter().map(Error::to_string).collect();
        let config = Config::load(&place).inspect_err(|error| troubles.push(error.to_string())).unwrap_or_default();
        config.apply(&mut place);
        config.language.speak();
        place.added.extend(config.added_folders.iter().cloned());
        let survey = Arc::new(Survey::new(place.clone(), &config.agents(&place)));
        let revision = locked(&self.scanned).as_ref().map_or(1, |scanned| scanned.revision + 1);
        let scanned = Arc::new(Scanned { survey, config, troubles, revision, is_demo, reports: OnceLock::new() });
        *locked(&self.scanned) = Some(scanned.clone());
        (self.listener)();
        scanned
    }

    pub(super) fn current(&self) -> Arc<Scanned> {
        let known = || locked(&self.scanned).clone();
        known().unwrap_or_else(|| {
            let alone = locked(&self.scanning);
            known().unwrap_or_else(|| self.scan(alone))
        })
    }

    pub fn survey(&self) -> Arc<Survey> {
        self.current().survey.clone()
    }

    pub(super) fn then_rescan<T>(&self, result: Result<T>) -> Result<T> {
        self.rescan(None);
        self.watcher.scanned();
        result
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
        let reasons = survey
            .views
            .iter()
            .flat_map(|view| view.skills.iter().filter_map(|skill| skill.reason.as_ref()).chain(&view.problems));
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

    pub(super) fn rows(&self, agent: Option<AgentId>, have: Option<u32>) -> Result<RowsUpdate> {
        let (mut sent, scanned) = (locked(&self.sent), self.current());
        let (groups, rows) = scanned.survey.rows(agent)?;
        let old =
            sent.take().filter(|(list, revision, _)| *list == agent && Some(*revision) == have).map(|(.., rows)| rows);
        let update = RowsUpdate::between(&old.unwrap_or_default(), &rows, groups, scanned.revision);
        *sent = Some((agent, scanned.revision, rows));
        Ok(update)
    }

    pub(super) fn findings(&self, agent: Option<AgentId>) -> Result<Vec<FindingGroup>> {
        let Scanned { survey, reports, .. } = &*self.current();
        // On threads of its own, so that a scan or a preview never waits behind it.
        let pool =
            || rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().div_ceil(2)).build().ok();
        let check =
            || pool().and_then(|pool| pool.install(|| survey.check(&survey.checkable()).ok())).unwrap_or_default();
        survey.grouped(reports.get_or_init(check), agent)
    }

    pub(super) fn usage(&self) -> Result<Record> {
        let (_alone, survey) = (locked(&self.reading_logs), self.survey());
        if Config::load(&survey.place)?.no_usage {
            Ok(Record::default())
        } else {
            Record::update(&survey.place, &survey.agents())
        }
    }

    pub(super) fn attention(&self, agent: Option<AgentId>) -> Result<Attention> {
        let findings = self
            .findings(agent)?
            .iter()
            .filter(|group| group.severity != Severity::Hint)
            .map(|group| group.total)
            .sum();
        let unused = self
            .usage()
            .ok()
            .map(|record| self.survey().unused(&record, agent))
            .filter(|unused| !unused.read.is_empty());
        Ok(Attention { findings, unused: unused.map(|unused| unused.skills.len()) })
    }

    pub(super) fn preview(&self, intent: &Intent) -> Result<HeldPlan> {
        /// Previews can finish out of order while the user types.
        const KEPT: usize = 4;
        let survey = self.survey();
        let plan = survey.plan(intent)?;
        let (preview, empty) = (plan.preview(&survey), plan.is_empty());
        let (count, plans) = &mut *locked(&self.held);
        *count += 1;
        plans.insert(*count, plan.detached());
        (plans.len() > KEPT).then(|| plans.pop_first());
        Ok(HeldPlan { plan: *count, empty, preview })
    }

    pub(super) fn apply_held(&self, id: u32) -> Result<Applied> {
        let plan = std::mem::take(&mut locked(&self.held).1).remove(&id);
        self.apply(&plan.ok_or_else(|| Error::Refused(say!("That preview is out of date. Try again.")))?)
    }

    pub(super) fn apply(&self, plan: &Plan) -> Result<Applied> {
        let change = self.then_rescan(plan.apply(&self.survey().place))?;
        Ok(Applied { change, notes: plan.notes().to_vec(), focus: plan.focus() })
    }

    pub(super) fn keep_unsaved(&self, skill: Handle, file: String, text: Option<Unsaved>) -> Result<()> {
        let (survey, mut editing) = (self.survey(), locked(&self.editing));
        let found = survey.real_file(&skill, &file);
        let path =
            found.or_else(|error| editing.get(&(skill.text().to_owned(), file.clone())).cloned().ok_or(error))?;
        editing.insert((skill.into(), file), path.clone());
        match text {
            Some(Unsaved { text, base }) => unsaved::keep(&survey.place, &path, base, text),
            None => unsaved::discard(&survey.place, &path),
        }
    }

    /// Makes `project` the one shown from the next scan on, and puts it first among the recent ones.
    pub fn open_project(&self, project: &Path) {
        let seat = &mut *locked(&self.seat);
        let place = seat.demo.as_mut().map_or(&mut seat.place, |(_, place)| place);
        let previous =
            std::mem::replace(&mut place.project, dunce::canonicalize(project).unwrap_or_else(|_| project.to_owned()));
        // A configuration that cannot be written is reported by the scan, and must not keep the project shut.
        let _ = Config::update(place, |config| {
            [&previous, &place.project].iter().for_each(|project| config.remember_project(project))
        });
    }
}

impl Watched for Session {
    fn rescan(&self, _changed: Option<&[PathBuf]>) {
        self.scan(locked(&self.scanning));
    }

    fn sources(&self) -> Sources {
        let Survey { disk, place, .. } = &*self.survey();
        // An agent that is set up later must be noticed, so its folder counts as looked at.
        for agent in AgentId::all() {
            agent.rules().is_found(disk, place);
        }
        for folder in [drafts::folder(place), approval::folder(place)].iter().filter(|folder| disk.is_folder(folder)) {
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
