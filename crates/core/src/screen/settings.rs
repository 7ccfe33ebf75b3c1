//! The settings that the window can change.

use super::session::Session;
use crate::base::error::Result;
use crate::base::language::{Language, say};
use crate::base::mutex::locked;
use crate::model::AgentId;
use crate::store::config::{Config, Theme};
use crate::survey::Handle;
use crate::usage::Usage;
use serde::Deserialize;
use std::collections::BTreeMap;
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
    Language {
        language: Language,
    },
    /// `None` goes back to the usual width.
    Pane {
        pane: String,
        width: Option<u32>,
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
    Library {
        settings: crate::store::library_settings::LibrarySettings,
    },
    ReadUsage {
        on: bool,
    },
    Demo {
        on: bool,
    },
}

impl Session {
    pub(super) fn set(&self, setting: Setting) -> Result<()> {
        let place = self.current().first.place.clone();
        let folder = |text: &str| {
            let path = place.resolve(text.trim(), &place.project);
            if path.is_dir() {
                Ok(path)
            } else {
                Err(place.refuse(say!("There is no folder at {path}.", path = path.display())))
            }
        };
        let update = |change: &dyn Fn(&mut Config)| Config::update(&place, change).map(drop);
        match setting {
            Setting::LastAgent { agent } => return update(&|config| config.last_agent = Some(agent.clone())),
            Setting::Pane { pane, width } => return update(&|config| put(&mut config.panes, &pane, width)),
            Setting::Language { language } => update(&|config| config.language = language)?,
            Setting::Project { path } => self.open_project(&folder(&path)?),
            Setting::Theme { theme } => update(&|config| config.theme = theme)?,
            Setting::AddFolder { path } => {
                let path = folder(&path)?;
                update(&|config| {
                    config
                        .added_folders
                        .extend((!config.added_folders.contains(&path)).then(|| path.clone()))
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
            Setting::Library { settings } => update(&|config| config.library = settings.clone())?,
            Setting::ReadUsage { on } => {
                let _no_reading = locked(&self.reading_logs);
                update(&|config| config.no_usage = !on)?;
                if !on {
                    Usage::forget(&place)?;
                }
            }
            Setting::Demo { on: true } => self.open_demo()?,
            Setting::Demo { on: false } => self.remove_scratch(),
        }
        self.then_rescan(Ok(()))
    }
}

fn put<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
