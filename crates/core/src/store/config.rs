//! Skillscope's own `config.toml`. Comments and keys that we do not know survive an update.

use super::library_settings::LibrarySettings;
use super::trigger_settings::TriggerSettings;
use crate::base::error::{Error, Result};
use crate::base::language::{Language, Phrase, msg};
use crate::base::{paths, text, toml_text};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::write;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item};
use ts_rs::TS;

const VERSION: i64 = 1;
const RECENT_PROJECTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    /// As the desktop has them.
    #[default]
    System,
    Light,
    Dark,
}

/// Skillscope's own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub theme: Theme,
    pub language: Language,
    /// The width of each of the window's panes that the user has resized.
    pub panes: BTreeMap<String, u32>,
    /// The list that the window showed last: an agent's id, or `all`.
    pub last_agent: Option<String>,
    /// The page that the window showed last.
    pub last_page: Option<String>,
    /// The skills of all agents are shown as a table.
    pub table: bool,
    /// The window's zoom in percent.
    pub zoom: Option<u32>,
    /// The latest first.
    pub recent_projects: Vec<PathBuf>,
    /// Folders that the window adds for Pi, as `--skill` would.
    pub added_folders: Vec<PathBuf>,
    /// The model's context window, where the user has stated one.
    pub context_tokens: Option<u32>,
    /// By code.
    pub silenced_checks: Vec<String>,
    /// Leaves the agents' conversation logs unread.
    pub no_usage: bool,
    /// Keeps no versions of skills.
    pub no_versions: bool,
    /// The folder or git address that the home syncs with.
    pub sync_with: Option<String>,
    /// Lets the window sync at start and after changes.
    pub sync_by_itself: bool,
    /// Lets the window look for updates at start and daily.
    pub check_updates: bool,
    /// Allows searches of the community index.
    pub market: bool,
    /// Another index to search, in place of the usual one.
    pub market_endpoint: Option<String>,
    /// Shows or leaves out an agent, by its id, whether or not it is found.
    pub agents: BTreeMap<String, bool>,
    /// Variables for the agents, since an app started from a dock has none of the shell's.
    pub env: BTreeMap<String, String>,
    /// Tools that the user has added, each with its folders of skills. A relative one is in the project.
    pub tools: BTreeMap<String, Vec<String>>,
    pub library: LibrarySettings,
    pub triggers: TriggerSettings,
}

impl Config {
    /// The defaults if there is no file. One that cannot be read is an error.
    pub fn load(env: &Environment) -> Result<Config> {
        Self::on(&Disk::default(), env)
    }

    pub fn on(disk: &Disk, env: &Environment) -> Result<Config> {
        Ok(ConfigFile::read(disk, env)?.config)
    }

    /// Changes the stored configuration and returns the result.
    pub fn update(env: &Environment, change: impl FnOnce(&mut Config)) -> Result<Config> {
        let _lock = write::lock_data_folder(&env.data_folder())?;
        let disk = Disk::default();
        let (config, text) = edited(&disk, env, change)?;
        if let Some(text) = text {
            write::save(&disk.real(&file(env)), text.as_bytes())?;
        }
        Ok(config)
    }

    fn folders_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.recent_projects.iter_mut().chain(&mut self.added_folders)
    }

    /// Puts it first among the recent ones.
    pub fn remember_project(&mut self, project: &Path) {
        self.recent_projects.retain(|known| known != project);
        self.recent_projects.insert(0, project.to_owned());
        self.recent_projects.truncate(RECENT_PROJECTS);
    }

    /// Puts the settings that bear on verdicts into `env`. Variables that are set there stay.
    pub fn apply(&self, env: &mut Environment) {
        env.context_tokens = self.context_tokens;
        env.chosen_agents.clone_from(&self.agents);
        env.tools.clone_from(&self.tools);
        env.silenced.clone_from(&self.silenced_checks);
        for (name, value) in &self.env {
            if !env.variables.contains_key(name) {
                env.variables.insert(name.clone(), value.clone());
                env.from_settings.insert(name.clone());
            }
        }
    }
}

pub fn file(env: &Environment) -> PathBuf {
    env.config_folder().join("config.toml")
}

/// The changed configuration, and its text if that differs.
pub fn edited(disk: &Disk, env: &Environment, change: impl FnOnce(&mut Config)) -> Result<(Config, Option<String>)> {
    let ConfigFile {
        source,
        mut document,
        config: old,
    } = ConfigFile::read(disk, env)?;
    let mut new = old.clone();
    change(&mut new);
    if new == old {
        return Ok((new, None));
    }
    document.entry("version").or_insert(toml_edit::value(VERSION));
    toml_text::carry_over(
        document.as_table_mut(),
        &as_written(old, env)?,
        &as_written(new.clone(), env)?,
    )
    .ok_or_else(|| {
        Error::Refused(msg!(
            "That cannot be saved: {error}.",
            error = msg!("it has no form in TOML")
        ))
    })?;
    Ok((new, Some(text::with_line_endings_of(&source, &document.to_string()))))
}

/// Folders in the home are written from `~`, so that they move with it.
fn as_written(mut config: Config, env: &Environment) -> Result<serde_json::Value> {
    for folder in config.folders_mut() {
        if folder.starts_with(&env.home) && folder.to_str().is_some() {
            *folder = env.show_from_home(folder).into();
        }
    }
    serde_json::to_value(config).map_err(|error| Error::Refused(msg!("That cannot be saved: {error}.", error)))
}

struct ConfigFile {
    source: String,
    document: DocumentMut,
    config: Config,
}

impl ConfigFile {
    fn read(disk: &Disk, env: &Environment) -> Result<Self> {
        let path = file(env);
        let source = match disk.read_settings(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            source => source.map_err(Error::reading(&path))?,
        };
        let bad = |span: Option<std::ops::Range<usize>>, cause: &str| Error::BadSettings {
            path: path.clone(),
            line: span.map(|span| text::line_at(&source, span.start)),
            cause: Phrase::verbatim(cause.trim()),
        };
        let document: DocumentMut = source
            .parse()
            .map_err(|error: toml_edit::TomlError| bad(error.span(), error.message()))?;
        if let Some(version) = document
            .get("version")
            .and_then(Item::as_integer)
            .filter(|version| *version > VERSION)
        {
            return Err(Error::Newer { path, version });
        }
        let mut config: Config =
            toml_edit::de::from_str(&source).map_err(|error| bad(error.span(), error.message()))?;
        for folder in config.folders_mut() {
            *folder = paths::tidy(&env.expand(&folder.to_string_lossy()));
        }
        Ok(Self {
            source,
            document,
            config,
        })
    }
}
