//! One look at the disk. The agent on the screen is judged first, and the others when something needs them.

use crate::base::error::Error;
use crate::base::language::Language;
use crate::checks::{Checked, Report};
use crate::disk::Disk;
use crate::edit;
use crate::model::AgentId;
use crate::os::place::Place;
use crate::store::config::Config;
use crate::survey::Survey;
use std::sync::{Arc, OnceLock};

pub struct Scanned {
    /// Of the agent whose list is shown, or of none while the matrix is.
    pub first: Arc<Survey>,
    pub agents: Vec<AgentId>,
    pub config: Config,
    /// What is wrong with our own files.
    pub troubles: Vec<String>,
    pub revision: u32,
    whole: OnceLock<Arc<Survey>>,
    reports: OnceLock<Vec<Report>>,
}

impl Scanned {
    pub fn new(mut place: Place, disk: Disk, revision: u32) -> Self {
        let mut troubles: Vec<_> = edit::recover(&place).err().iter().map(Error::to_string).collect();
        let config = Config::load(&place)
            .inspect_err(|error| troubles.push(error.to_string()))
            .unwrap_or_default();
        config.apply(&mut place);
        place.language = spoken(&config);
        place.added.extend(config.added_folders.iter().cloned());
        let (agents, last) = (config.agents(&place), config.last_agent.as_deref());
        let shown = agents.iter().find(|agent| Some(agent.id()) == last).or(agents.first());
        let shown = shown.copied().filter(|_| last != Some("all") || agents.len() == 1);
        let first = Arc::new(Survey::of(disk, place, shown.as_slice()));
        Self {
            first,
            agents,
            config,
            troubles,
            revision,
            whole: OnceLock::new(),
            reports: OnceLock::new(),
        }
    }

    pub fn whole(&self) -> &Arc<Survey> {
        self.whole.get_or_init(|| match self.first.agents() == self.agents {
            true => self.first.clone(),
            false => Arc::new(Survey::of(
                self.first.disk.clone(),
                self.first.place.clone(),
                &self.agents,
            )),
        })
    }

    /// The quickest survey that has this agent, or with `None` all of them.
    pub fn with(&self, agent: Option<AgentId>) -> &Survey {
        if agent.is_some_and(|agent| self.first.view(agent).is_ok()) {
            &self.first
        } else {
            self.whole()
        }
    }

    /// The skills that have findings. The checks run on threads of their own, which give way to all else.
    pub fn reports(&self, checked: &mut Checked) -> &[Report] {
        let give_way = |_| {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19);
        };
        let (survey, pool) = (self.whole(), rayon::ThreadPoolBuilder::new().start_handler(give_way));
        self.reports.get_or_init(|| {
            let pool = pool.num_threads(rayon::current_num_threads().div_ceil(2)).build().ok();
            let reports = pool.and_then(|pool| {
                pool.install(|| crate::checks::check_reusing(survey, &crate::checks::checkable(survey), checked).ok())
            });
            reports
                .into_iter()
                .flatten()
                .filter(|report| !report.findings.is_empty())
                .collect()
        })
    }
}

/// The language that the window speaks under these settings.
pub fn spoken(config: &Config) -> Language {
    match config.language {
        Language::System => crate::os::platform::system_language(),
        chosen => chosen,
    }
}
