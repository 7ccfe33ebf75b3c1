//! One scan of the disk. The agent on the screen is judged first, and the others when something needs them.

use crate::base::error::Result;
use crate::base::language::Language;
use crate::checks::{self, Checked, Report};
use crate::disk::Disk;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::os::platform;
use crate::review::installed::{self, Outline, Reviewed};
use crate::store::config::Config;
use crate::survey::{BySkill, Survey};
use std::sync::{Arc, OnceLock};

/// How `last_agent` in the configuration names all agents.
const STORED_ALL: &str = "all";

pub struct Snapshot {
    /// Of the agents whose list is shown.
    pub first: Arc<Survey>,
    pub agents: Vec<AgentId>,
    pub config: Config,
    /// Why the configuration cannot be read, in which case `config` holds the defaults.
    pub config_fault: Option<String>,
    /// No two scans of one window have the same.
    pub revision: u32,
    all_agents: OnceLock<Arc<Survey>>,
    reports: OnceLock<Vec<Report>>,
    reviewed: OnceLock<Vec<Reviewed>>,
}

impl Snapshot {
    pub fn new(mut env: Environment, disk: Disk, revision: u32) -> Self {
        let (config, fault) = match Config::load(&env) {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        config.apply(&mut env);
        env.language = spoken(config.language);
        env.marks_names = true;
        env.added.extend(config.added_folders.iter().cloned());
        let agents = crate::agents::shown(&Disk::default(), &env);
        let shown = last_list(&config, &agents).map_or(agents.clone(), |agent| vec![agent]);
        Self {
            config_fault: fault.map(|error| env.translate(error.phrase())),
            first: Arc::new(Survey::of(disk, env, &shown)),
            agents,
            config,
            revision,
            all_agents: OnceLock::new(),
            reports: OnceLock::new(),
            reviewed: OnceLock::new(),
        }
    }

    /// With the settings applied.
    pub fn env(&self) -> &Environment {
        &self.first.env
    }

    /// The survey of all agents shown.
    pub fn all_agents(&self) -> &Arc<Survey> {
        self.all_agents.get_or_init(|| {
            if self.first.agents() == self.agents {
                return self.first.clone();
            }
            Arc::new(self.first.widened(&self.agents))
        })
    }

    /// The quickest survey that has this agent, or with `None` all of them.
    pub fn with(&self, agent: Option<AgentId>) -> &Survey {
        if agent.is_some_and(|agent| self.first.view(agent).is_ok()) {
            &self.first
        } else {
            self.all_agents()
        }
    }

    /// Whether results of the checks from the other scan hold for this one, where the files are the same.
    pub fn checks_like(&self, other: &Snapshot) -> bool {
        self.config.silenced_checks == other.config.silenced_checks
            && self.config.language == other.config.language
            && self.agents == other.agents
    }

    pub fn reviewed(&self, known: &mut BySkill<Outline>) -> Result<&[Reviewed]> {
        if let Some(reviewed) = self.reviewed.get() {
            return Ok(reviewed);
        }
        let survey = self.all_agents();
        let reviewed = installed::outlines(survey, known)?;
        Ok(self.reviewed.get_or_init(|| reviewed))
    }

    /// The skills that have findings.
    pub fn reports(&self, checked: &mut Checked) -> Result<&[Report]> {
        if let Some(reports) = self.reports.get() {
            return Ok(reports);
        }
        let survey = self.all_agents();
        let mut reports = checks::check_reusing(survey, &checks::checkable(survey), checked)?;
        reports.retain(|report| !report.findings.is_empty());
        Ok(self.reports.get_or_init(|| reports))
    }
}

/// The agent whose list the window showed last if it is still there, or the only one. `None` for all agents.
pub fn last_list(config: &Config, agents: &[AgentId]) -> Option<AgentId> {
    match agents {
        [only] => Some(*only),
        _ => agents
            .iter()
            .copied()
            .find(|agent| Some(agent.id()) == config.last_agent.as_deref()),
    }
}

/// `None` stands for all agents.
pub fn remember_list(config: &mut Config, agent: Option<AgentId>) {
    config.last_agent = Some(agent.map_or(STORED_ALL, AgentId::id).to_owned());
}

/// The language that the window speaks under this setting.
pub fn spoken(setting: Language) -> Language {
    match setting {
        Language::System => platform::system_language(),
        chosen => chosen,
    }
}
