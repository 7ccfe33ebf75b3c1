//! The settings that the window can change.

use super::session::Session;
use super::snapshot::remember_list;
use crate::base::error::{Error, Result};
use crate::base::language::{Language, msg};
use crate::base::mutex::locked;
use crate::model::AgentId;
use crate::os::environment::Environment;
use crate::os::files;
use crate::store::config::{Config, Theme};
use crate::survey::Handle;
use crate::usage::Usage;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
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
    /// Where the user is, for the next start. `agent` is `None` for all agents.
    Position {
        page: String,
        agent: Option<AgentId>,
        table: bool,
    },
    Zoom {
        percent: u32,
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
    /// With no folders, the tool is removed.
    Tool {
        name: String,
        folders: Vec<String>,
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
    Triggers {
        settings: crate::store::trigger_settings::TriggerSettings,
    },
    ReadUsage {
        on: bool,
    },
    KeepVersions {
        on: bool,
    },
    SyncByItself {
        on: bool,
    },
    CheckUpdates {
        on: bool,
    },
    /// Forgets the place. Nothing in it, or on this machine, is removed.
    StopSyncing,
    Demo {
        on: bool,
    },
}

pub fn set(session: &Session, setting: Setting) -> Result<()> {
    let env = session.env();
    let update = |change: &dyn Fn(&mut Config)| Config::update(&env, change).map(drop);
    let moves_roots = matches!(
        setting,
        Setting::AddFolder { .. }
            | Setting::RemoveFolder { .. }
            | Setting::ShowAgent { .. }
            | Setting::Variable { .. }
            | Setting::Tool { .. }
            | Setting::Library { .. }
            | Setting::Demo { .. }
    );
    match setting {
        // These three change nothing that a scan finds.
        Setting::Position { page, agent, table } => {
            return update(&|config| {
                remember_list(config, agent);
                (config.last_page, config.table) = (Some(page.clone()), table);
            });
        }
        Setting::Zoom { percent } => return update(&|config| config.zoom = Some(percent)),
        Setting::Pane { pane, width } => return update(&|config| put(&mut config.panes, &pane, width)),
        Setting::Project { path } => {
            session.open_project(&folder_at(&env, &path)?);
            // A project that is still open reads only what has changed.
            let workspace = session.workspace();
            workspace.current();
            workspace.watcher.scanned();
            return Ok(());
        }
        Setting::Language { language } => update(&|config| config.language = language)?,
        Setting::Theme { theme } => update(&|config| config.theme = theme)?,
        Setting::AddFolder { path } => {
            let path = folder_at(&env, &path)?;
            update(&|config| {
                if !config.added_folders.contains(&path) {
                    config.added_folders.push(path.clone());
                }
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
        Setting::Tool { name, folders } => {
            let folders = folders.iter().map(|folder| folder.trim().to_owned());
            let folders: Vec<_> = folders.filter(|folder| !folder.is_empty()).collect();
            update(&|config| {
                put(
                    &mut config.tools,
                    name.trim(),
                    (!folders.is_empty()).then(|| folders.clone()),
                )
            })?
        }
        Setting::Silence { code, silenced } => update(&|config| {
            config.silenced_checks.retain(|known| *known != code);
            if silenced {
                config.silenced_checks.push(code.clone());
            }
        })?,
        Setting::Market { on } => update(&|config| config.market = on)?,
        Setting::MarketEndpoint { address } => update(&|config| config.market_endpoint.clone_from(&address))?,
        Setting::Library { settings } => update(&|config| config.library = settings.clone())?,
        Setting::Triggers { settings } => update(&|config| config.triggers = settings.clone())?,
        Setting::ReadUsage { on } => {
            let _no_reading = locked(&session.reading_logs);
            update(&|config| config.no_usage = !on)?;
            if !on {
                Usage::forget(&env)?;
            }
        }
        Setting::SyncByItself { on } => update(&|config| config.sync_by_itself = on)?,
        Setting::CheckUpdates { on } => update(&|config| config.check_updates = on)?,
        Setting::StopSyncing => update(&|config| (config.sync_with, config.sync_by_itself) = (None, false))?,
        Setting::KeepVersions { on } => crate::versions::turn(&env, on)?,
        Setting::Demo { on: true } => session.open_demo()?,
        Setting::Demo { on: false } => session.remove_scratch(),
    }
    if moves_roots {
        session.then_rescan(Ok(()))
    } else {
        session.then_reread_ours(Ok(()))
    }
}

/// The folder that the user has typed or picked.
fn folder_at(env: &Environment, text: &str) -> Result<PathBuf> {
    let path = env.resolve(text.trim(), &env.project);
    if !files::is_folder(&path) {
        return Err(Error::Refused(msg!(
            "There is no folder at {path}.",
            path = env.show_from_home(&path)
        )));
    }
    Ok(path)
}

fn put<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
