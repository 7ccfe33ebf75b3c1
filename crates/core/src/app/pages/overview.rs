//! The figures for the sidebar, the footer and the banners.

use super::rows::RowsUpdate;
use crate::advice::verdicts::Message;
use crate::agents::Evidence;
use crate::app::frame;
use crate::app::snapshot::{self, Snapshot};
use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::paths;
use crate::edit::undo_redo::{self, Direction};
use crate::edit::{Change, unsaved};
use crate::library::drafts;
use crate::model::{AgentId, Budget, Skill, View};
use crate::os::environment::Environment;
use crate::os::files;
use crate::sources::origins::Origins;
use crate::store::config::{Config, Theme};
use crate::store::notices;
use crate::survey::{Handle, Survey};
use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    revision: u32,
    /// Grows whenever the history of versions changes.
    recorded: u32,
    project: Folder,
    /// Its folder has been renamed, moved or removed.
    is_project_gone: bool,
    added_folders: Vec<Folder>,
    agents: Vec<AgentSummary>,
    known_agents: Vec<KnownAgent>,
    skills: usize,
    /// Whose list to open with; `None` for all agents.
    last_agent: Option<AgentId>,
    last_page: Option<String>,
    table: bool,
    zoom: u32,
    /// The changes that a plain undo and a plain redo would turn.
    next_undo: Option<Change>,
    next_redo: Option<Change>,
    unsaved: usize,
    /// How many drafts wait for review; `None` while drafts are off and there are none.
    drafts: Option<usize>,
    theme: Theme,
    /// The one in use, never `system`.
    language: Language,
    language_setting: Language,
    panes: BTreeMap<String, u32>,
    context_tokens: Option<u32>,
    variables: BTreeMap<String, String>,
    /// The tools that the user has added, with their folders.
    tools: BTreeMap<String, Vec<String>>,
    demo: bool,
    reads_usage: bool,
    /// The place that the home syncs with, without any password.
    sync_with: Option<String>,
    sync_by_itself: bool,
    checks_updates: bool,
    market: bool,
    market_endpoint: String,
    /// Why changes on disk are not being followed, if they are not.
    unwatched: Option<String>,
    /// Why a change that stopped partway cannot be taken back, if there is one.
    stuck: Option<String>,
    /// What has been set aside, until the user dismisses it.
    notices: Vec<String>,
    /// What is wrong with our own files.
    troubles: Vec<String>,
}

/// The overview, and the first rows of the list that it names.
#[derive(Serialize, TS)]
pub struct Opening {
    pub overview: Overview,
    pub rows: RowsUpdate,
}

#[derive(Serialize, TS)]
pub struct Folder {
    id: Handle,
    name: String,
    path: String,
}

impl Folder {
    fn at(path: &Path, env: &Environment) -> Self {
        Self {
            id: Handle::of(path),
            name: paths::file_name(path),
            path: env.show_from_home(path),
        }
    }
}

/// Every known project but the open one, those that were opened lately first.
pub fn other_projects(env: &Environment) -> Result<Vec<Folder>> {
    let mut all = Config::load(env)?.recent_projects;
    all.extend(crate::projects::all(env)?);
    let mut seen = HashSet::from_iter([env.project.clone()]);
    all.retain(|path| files::is_folder(path) && seen.insert(path.clone()));
    Ok(all.iter().map(|path| Folder::at(path, env)).collect())
}

#[derive(Serialize, TS)]
pub struct KnownAgent {
    id: AgentId,
    name: String,
    version: Option<&'static str>,
    evidence: Evidence,
    /// The same in words.
    basis: String,
    /// Each rule of its own that is not known, in words.
    unknown: Vec<String>,
    /// The version on this machine, where it can be read.
    installed: Option<String>,
    folder: String,
    found: bool,
    /// The user's own choice, if they made one.
    shown: Option<bool>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub id: AgentId,
    pub name: String,
    /// Two letters that stand for it in a row, unless it is to have the first two of its name.
    pub initials: Option<&'static str>,
    /// The version that its rules were checked against; `None` if they never were.
    pub version: Option<String>,
    /// Whether sharing with every agent serves it.
    pub gets_skills: bool,
    /// Whether a project's settings can switch the user's skills off.
    pub switches_per_project: bool,
    pub total: usize,
    pub listed: usize,
    pub tokens: u32,
    pub budget: Option<Budget>,
    /// The names of the skills that it would load if it trusted the project; `None` if it does.
    pub if_trusted: Option<Vec<String>>,
    pub collisions: Vec<String>,
    pub problems: Vec<Message>,
}

/// What the overview tells that no scan knows.
pub struct WindowFacts {
    pub recovery_fault: Option<Error>,
    pub watch_fault: Option<String>,
    pub recorded: u32,
    pub is_demo: bool,
}

pub fn of(snapshot: &Snapshot, window: WindowFacts) -> Overview {
    let survey = snapshot.all_agents();
    let env = &survey.env;
    let config = &snapshot.config;
    let folder = |path: &PathBuf| Folder::at(path, env);
    let known = |id: AgentId| KnownAgent {
        id,
        name: env.translate(id.title()),
        version: id.checked_version(),
        evidence: id.rules().evidence,
        basis: env.translate(id.rules().evidence.words()),
        unknown: id
            .rules()
            .unknown
            .iter()
            .map(|rule| env.translate(rule.question()))
            .collect(),
        installed: id.installed_version(env),
        folder: env.show_from_home(&id.rules().folder(env)),
        found: id.rules().is_installed(&survey.disk, env),
        shown: config.agents.get(id.id()).copied(),
    };

    let told = |error: Error| env.translate(error.phrase());
    let mut troubles = Vec::from_iter(snapshot.config_fault.clone());
    troubles.extend(Origins::read(survey).errors.into_iter().map(told));
    let mut next = |direction| or_trouble(undo_redo::next(env, direction), env, &mut troubles);
    let next_undo = next(Direction::Undo);
    let next_redo = next(Direction::Redo);
    let unsaved = or_trouble(unsaved::all(env), env, &mut troubles).len();
    let drafts = match drafts::all(env) {
        Ok(all) if all.is_empty() && !config.library.drafts => None,
        Ok(all) => Some(all.iter().filter(|(_, draft)| draft.installed.is_none()).count()),
        Err(error) => {
            troubles.push(told(error));
            None
        }
    };

    Overview {
        revision: snapshot.revision,
        recorded: window.recorded,
        project: folder(&env.project),
        is_project_gone: !survey.disk.is_folder(&env.project),
        added_folders: config.added_folders.iter().map(folder).collect(),
        agents: survey.views.par_iter().map(|view| summary(survey, view)).collect(),
        known_agents: AgentId::all(env).map(known).collect(),
        skills: skill_count(survey),
        last_agent: snapshot::last_list(config, &snapshot.agents),
        last_page: config.last_page.clone(),
        table: config.table,
        zoom: frame::zoom(config),
        next_undo,
        next_redo,
        unsaved,
        drafts,
        theme: config.theme,
        language: env.language,
        language_setting: config.language,
        panes: config.panes.clone(),
        context_tokens: config.context_tokens,
        variables: config.env.clone(),
        tools: config.tools.clone(),
        demo: window.is_demo,
        reads_usage: !config.no_usage,
        sync_with: config.sync_with.as_deref().map(crate::sources::source::without_secrets),
        sync_by_itself: config.sync_by_itself,
        checks_updates: config.check_updates,
        market: config.market,
        market_endpoint: config.market_address().into(),
        unwatched: window.watch_fault,
        stuck: window.recovery_fault.map(told),
        notices: or_trouble(notices::notices(env), env, &mut troubles),
        troubles,
    }
}

fn or_trouble<T: Default>(result: Result<T>, env: &Environment, troubles: &mut Vec<String>) -> T {
    result.unwrap_or_else(|error| {
        let trouble = env.translate(error.phrase());
        if !troubles.contains(&trouble) {
            troubles.push(trouble);
        }
        T::default()
    })
}

fn summary(survey: &Survey, view: &View) -> AgentSummary {
    let agent = view.agent;
    AgentSummary {
        id: agent,
        name: survey.env.translate(agent.title()),
        initials: agent.rules().initials,
        version: agent.checked_version().map(Into::into),
        gets_skills: agent.gets_skills(&survey.disk, &survey.env),
        switches_per_project: agent.rules().switches_per_project(),
        total: view.skills.len(),
        listed: view.listed(),
        tokens: view.skills.iter().map(Skill::tokens).sum(),
        budget: view.budget,
        if_trusted: (!view.trusted).then(|| gained_by_trust(survey, view)),
        collisions: view.collisions().iter().map(|copies| copies[0].name.clone()).collect(),
        problems: view
            .problems
            .iter()
            .map(|problem| crate::advice::verdicts::message(survey, agent, problem))
            .collect(),
    }
}

fn gained_by_trust(survey: &Survey, view: &View) -> Vec<String> {
    let mut env = survey.env.clone();
    env.trusted = Some(true);
    let loaded: HashSet<_> = view
        .skills
        .iter()
        .filter(|skill| skill.status.is_loaded())
        .map(|skill| skill.real.as_os_str())
        .collect();
    let trusted = view.agent.scan(&survey.disk, &env);
    trusted
        .skills
        .into_iter()
        .filter(|skill| skill.status.is_loaded() && !loaded.contains(skill.real.as_os_str()))
        .map(|skill| skill.name)
        .collect()
}

/// How many different names all the agents come across.
fn skill_count(survey: &Survey) -> usize {
    survey
        .all_skills()
        .map(|(_, skill)| &skill.name)
        .collect::<HashSet<_>>()
        .len()
}
