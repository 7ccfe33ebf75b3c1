//! The figures for the sidebar, the footer and the banners.

use super::scanned::Scanned;
use super::session::Session;
use crate::base::error::Error;
use crate::base::language::Language;
use crate::base::mutex::locked;
use crate::base::paths;
use crate::edit::{self, Change, unsaved};
use crate::intents::why::Message;
use crate::library::drafts;
use crate::model::{AgentId, Budget, Skill, View};
use crate::store::config::Theme;
use crate::survey::{Handle, Survey};
use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    revision: u32,
    quick: bool,
    project: Folder,
    recent_projects: Vec<Folder>,
    added_folders: Vec<Folder>,
    agents: Vec<AgentSummary>,
    known_agents: Vec<KnownAgent>,
    skills: usize,
    last_agent: Option<String>,
    last_change: Option<Change>,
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
#[serde(rename_all = "camelCase")]
pub struct AgentSummary {
    pub id: AgentId,
    pub name: String,
    /// The version that its rules were checked against; `None` if they never were.
    pub version: Option<String>,
    pub total: usize,
    pub listed: usize,
    pub tokens: u32,
    pub budget: Option<Budget>,
    /// The names of the skills that it would load if it trusted the project; `None` if it does.
    pub if_trusted: Option<Vec<String>>,
    pub collisions: Vec<String>,
    pub problems: Vec<Message>,
}

impl AgentSummary {
    fn blank(id: AgentId) -> Self {
        let (name, version) = (id.name().into(), id.about().version().map(Into::into));
        Self {
            id,
            name,
            version,
            total: 0,
            listed: 0,
            tokens: 0,
            budget: None,
            if_trusted: None,
            collisions: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl Session {
    /// In a `quick` one, only the agent on the screen has its figures.
    pub(super) fn overview(&self, quick: bool) -> Overview {
        let scanned = self.current();
        let Scanned {
            config,
            troubles,
            revision,
            agents,
            ..
        } = &*scanned;
        let survey = if quick { &scanned.first } else { scanned.whole() };
        let summary = |&agent: &AgentId| {
            survey
                .view(agent)
                .map_or_else(|_| AgentSummary::blank(agent), |view| survey.summary(view))
        };
        let place = &survey.place;
        let folder = |path: &PathBuf| Folder {
            id: Handle::of(path),
            name: paths::file_name(path),
            path: place.show_from_home(path),
        };
        let known = |id: AgentId| KnownAgent {
            id,
            name: place.language.local(id.name()),
            version: id.about().version(),
            folder: place.show_from_home(&id.rules().folder(place)),
            found: id.rules().is_found(&survey.disk, place),
            shown: config.agents.get(id.id()).copied(),
        };
        let history = edit::turn::next(place, edit::turn::Direction::Undo);
        let drafts = drafts::all(place).unwrap_or_default();
        Overview {
            drafts: (config.library.drafts || !drafts.is_empty())
                .then(|| drafts.iter().filter(|(_, draft)| draft.installed.is_none()).count()),
            revision: *revision,
            project: folder(&place.project),
            recent_projects: config
                .recent_projects
                .iter()
                .filter(|path| **path != place.project && path.is_dir())
                .map(folder)
                .collect(),
            added_folders: config.added_folders.iter().map(folder).collect(),
            agents: agents.par_iter().map(summary).collect(),
            quick,
            known_agents: AgentId::all().map(known).collect(),
            skills: survey.skill_count(),
            last_agent: config.last_agent.clone(),
            troubles: troubles
                .iter()
                .cloned()
                .chain(history.as_ref().err().map(Error::to_string))
                .collect(),
            last_change: history.unwrap_or_default(),
            unsaved: unsaved::all(place).unwrap_or_default().len(),
            theme: config.theme,
            language: place.language,
            language_setting: config.language,
            panes: config.panes.clone(),
            market: config.market,
            market_endpoint: config.market_address().into(),
            reads_usage: !config.no_usage,
            context_tokens: config.context_tokens,
            variables: config.env.clone(),
            demo: self.is_demo(),
            unwatched: locked(&self.unwatched).clone(),
        }
    }
}

impl Survey {
    fn summary(&self, view: &View) -> AgentSummary {
        let agent = view.agent;
        AgentSummary {
            total: view.skills.len(),
            listed: view.skills.iter().filter(|skill| skill.entry.is_some()).count(),
            tokens: view.skills.iter().map(Skill::tokens).sum(),
            budget: view.budget,
            if_trusted: (!view.trusted).then(|| self.gained_by_trust(view)),
            collisions: view.collisions().iter().map(|copies| copies[0].name.clone()).collect(),
            problems: view
                .problems
                .iter()
                .map(|problem| crate::intents::why::message(self, agent, problem))
                .collect(),
            ..AgentSummary::blank(agent)
        }
    }

    fn gained_by_trust(&self, view: &View) -> Vec<String> {
        let mut place = self.place.clone();
        place.trusted = Some(true);
        let loaded: HashSet<_> = view
            .skills
            .iter()
            .filter(|skill| skill.status.is_loaded())
            .map(|skill| skill.real.as_os_str())
            .collect();
        let trusted = view.agent.look(&self.disk, &place);
        trusted
            .skills
            .into_iter()
            .filter(|skill| skill.status.is_loaded() && !loaded.contains(skill.real.as_os_str()))
            .map(|skill| skill.name)
            .collect()
    }

    /// How many different skill files all the agents come across.
    fn skill_count(&self) -> usize {
        self.all_skills()
            .map(|(_, skill)| skill.real.as_os_str())
            .collect::<HashSet<_>>()
            .len()
    }
}
