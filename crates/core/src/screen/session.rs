//! What one window has open: its place, its settings, and the latest survey.

use super::attention::FindingGroup;
use super::demo;
use super::editor::Unsaved;
use super::fetching::Fetching;
use super::overview::AgentSummary;
use super::rows::{Row, RowsUpdate};
use crate::agents::AgentId;
use crate::change::{self, Change, Intent, Plan, Preview, unsaved};
use crate::checks::{Report, Severity};
use crate::config::{Config, Theme};
use crate::error::{Error, Result};
use crate::paths;
use crate::place::Place;
use crate::survey::{Handle, Survey};
use crate::usage::Record;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use ts_rs::TS;

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "set", rename_all = "kebab-case")]
pub enum Setting {
    Project {
        path: String,
    },
    Theme {
        theme: Theme,
    },
    LastAgent {
        agent: String,
    },
    AddFolder {
        path: String,
    },
    RemoveFolder {
        root: Handle,
    },
    ContextTokens {
        tokens: Option<u32>,
    },
    /// `None` goes by whether the agent is found.
    ShowAgent {
        agent: AgentId,
        shown: Option<bool>,
    },
    Variable {
        name: String,
        value: Option<String>,
    },
    Silence {
        code: String,
        silenced: bool,
    },
    Market {
        on: bool,
    },
    MarketEndpoint {
        address: Option<String>,
    },
    ReadUsage {
        on: bool,
    },
    Demo {
        on: bool,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    revision: u32,
    project: Folder,
    recent_projects: Vec<Folder>,
    added_folders: Vec<Folder>,
    agents: Vec<AgentSummary>,
    known_agents: Vec<KnownAgent>,
    skills: usize,
    last_agent: Option<String>,
    last_change: Option<Change>,
    unsaved: usize,
    theme: Theme,
    context_tokens: Option<u32>,
    variables: BTreeMap<String, String>,
    demo: bool,
    reads_usage: bool,
    market: bool,
    market_endpoint: String,
    /// Why changes on disk are not being followed, if they are not.
    unwatched: Option<String>,
    /// What is wrong with our own files.
    troubles: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Folder {
    id: Handle,
    name: String,
    path: String,
}

#[derive(Serialize, TS)]
pub struct KnownAgent {
    id: AgentId,
    name: &'static str,
    version: Option<&'static str>,
    folder: String,
    found: bool,
    /// The user's own choice, if they made one.
    shown: Option<bool>,
}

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

struct Scanned {
    survey: Arc<Survey>,
    config: Config,
    troubles: Vec<String>,
    revision: u32,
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
    /// Held for the length of a scan, so that scans do not overtake one another.
    seat: Mutex<Seat>,
    scanned: Mutex<Option<Arc<Scanned>>>,
    sent: Mutex<Option<Sent>>,
    held: Mutex<(u32, BTreeMap<u32, Plan>)>,
    /// The files opened for editing, so that their text can be kept even after they vanish.
    editing: Mutex<HashMap<(String, String), PathBuf>>,
    unwatched: Mutex<Option<String>>,
    reading_logs: Mutex<()>,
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
            scanned: Mutex::default(),
            sent: Mutex::default(),
            held: Mutex::default(),
            editing: Mutex::default(),
            unwatched: Mutex::default(),
            reading_logs: Mutex::default(),
            fetching: Fetching::default(),
            listener: Box::new(listener),
        }
    }

    pub fn rescan(&self) {
        self.scan(&locked(&self.seat));
    }

    fn scan(&self, seat: &Seat) -> Arc<Scanned> {
        let mut place = seat.demo.as_ref().map_or(&seat.place, |(_, place)| place).clone();
        let mut troubles: Vec<_> = change::recover(&place).err().iter().map(Error::to_string).collect();
        let config = Config::load(&place).inspect_err(|error| troubles.push(error.to_string())).unwrap_or_default();
        config.apply(&mut place);
        place.added.extend(config.added_folders.iter().cloned());
        let survey = Arc::new(Survey::new(place.clone(), &config.agents(&place)));
        let revision = locked(&self.scanned).as_ref().map_or(1, |scanned| scanned.revision + 1);
        let scanned = Arc::new(Scanned { survey, config, troubles, revision, reports: OnceLock::new() });
        *locked(&self.scanned) = Some(scanned.clone());
        (self.listener)();
        scanned
    }

    fn current(&self) -> Arc<Scanned> {
        let known = || locked(&self.scanned).clone();
        known().unwrap_or_else(|| {
            let seat = locked(&self.seat);
            known().unwrap_or_else(|| self.scan(&seat))
        })
    }

    pub fn survey(&self) -> Arc<Survey> {
        self.current().survey.clone()
    }

    /// The folders to watch with all that is in them, and the single paths to watch besides.
    pub fn sources(&self) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
        let survey = self.survey();
        // An agent that is set up later must be noticed, so its folder counts as looked at.
        for agent in AgentId::all() {
            agent.rules().is_found(&survey.disk, &survey.place);
        }
        survey.disk.seen()
    }

    pub(super) fn then_rescan<T>(&self, result: Result<T>) -> Result<T> {
        self.rescan();
        result
    }

    /// Records why the disk is not being followed, or that it is. Returns whether that is news.
    pub fn set_unwatched(&self, cause: Option<String>) -> bool {
        std::mem::replace(&mut *locked(&self.unwatched), cause.clone()) != cause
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

    pub(super) fn overview(&self) -> Overview {
        let Scanned { survey, config, troubles, revision, .. } = &*self.current();
        let place = &survey.place;
        let folder = |path: &PathBuf| Folder {
            id: Handle::of(path),
            name: paths::file_name(path),
            path: place.show_from_home(path),
        };
        let known = |id: AgentId| KnownAgent {
            id,
            name: id.name(),
            version: id.about().version,
            folder: place.show_from_home(&id.rules().folder(place)),
            found: id.rules().is_found(&survey.disk, place),
            shown: config.agents.get(id.id()).copied(),
        };
        let history = change::in_reach(place);
        Overview {
            revision: *revision,
            project: folder(&place.project),
            recent_projects: config
                .recent_projects
                .iter()
                .filter(|path| **path != place.project && path.is_dir())
                .map(folder)
                .collect(),
            added_folders: config.added_folders.iter().map(folder).collect(),
            agents: survey.views.par_iter().map(|view| survey.summary(view)).collect(),
            known_agents: AgentId::all().map(known).collect(),
            skills: survey.skill_count(),
            last_agent: config.last_agent.clone(),
            troubles: troubles.iter().cloned().chain(history.as_ref().err().map(Error::to_string)).collect(),
            last_change: history.unwrap_or_default(),
            unsaved: unsaved::all(place).len(),
            theme: config.theme,
            market: config.market,
            market_endpoint: config.market_address().into(),
            reads_usage: !config.no_usage,
            context_tokens: config.context_tokens,
            variables: config.env.clone(),
            demo: place.home != locked(&self.seat).place.home,
            unwatched: locked(&self.unwatched).clone(),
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
        self.apply(&plan.ok_or_else(|| Error::Refused("That preview is out of date. Try again.".into()))?)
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

    pub(super) fn set(&self, setting: Setting) -> Result<()> {
        let place = self.survey().place.clone();
        let folder = |text: &str| {
            let path = place.resolve(text.trim(), &place.project);
            if path.is_dir() {
                Ok(path)
            } else {
                Err(Error::Refused(format!("There is no folder at {}.", path.display())))
            }
        };
        let update = |change: &dyn Fn(&mut Config)| Config::update(&place, change).map(drop);
        match setting {
            Setting::LastAgent { agent } => return update(&|config| config.last_agent = Some(agent.clone())),
            Setting::Project { path } => self.open_project(&folder(&path)?),
            Setting::Theme { theme } => update(&|config| config.theme = theme)?,
            Setting::AddFolder { path } => {
                let path = folder(&path)?;
                update(&|config| {
                    config.added_folders.extend((!config.added_folders.contains(&path)).then(|| path.clone()))
                })?
            }
            Setting::RemoveFolder { root } => {
                update(&|config| config.added_folders.retain(|path| Handle::text_of(path) != root.text()))?
            }
            Setting::ContextTokens { tokens } => {
                update(&|config| config.context_tokens = tokens.filter(|tokens| *tokens > 0))?
            }
            Setting::ShowAgent { agent, shown } => update(&|config| put(&mut config.agents, agent.id(), shown))?,
            Setting::Variable { name, value } => update(&|config| put(&mut config.env, name.trim(), value.clone()))?,
            Setting::Silence { code, silenced } => update(&|config| {
                config.silenced_checks.retain(|known| *known != code);
                config.silenced_checks.extend(silenced.then(|| code.clone()));
            })?,
            Setting::Market { on } => update(&|config| config.market = on)?,
            Setting::MarketEndpoint { address } => update(&|config| config.market_endpoint.clone_from(&address))?,
            Setting::ReadUsage { on } => {
                let _no_reading = locked(&self.reading_logs);
                update(&|config| config.no_usage = !on)?;
                if !on {
                    Record::forget(&place)?;
                }
            }
            Setting::Demo { on: true } => self.open_demo()?,
            Setting::Demo { on: false } => self.remove_scratch(),
        }
        self.then_rescan(Ok(()))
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

fn put<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
