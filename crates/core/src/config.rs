//! Skillscope's own `config.toml`. Comments and keys that we do not know survive an update.

use crate::agents::AgentId;
use crate::change::store;
use crate::disk::Disk;
use crate::error::{Error, Result};
use crate::place::Place;
use crate::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;
use ts_rs::TS;

const VERSION: i64 = 1;
const RECENT_PROJECTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Config {
    pub theme: Theme,
    /// The list that the window showed last: an agent's id, or `all`.
    pub last_agent: Option<String>,
    /// The latest first.
    pub recent_projects: Vec<PathBuf>,
    /// Folders that the window adds for Pi, as `--skill` would.
    pub added_folders: Vec<PathBuf>,
    pub context_tokens: Option<u32>,
    pub silenced_checks: Vec<String>,
    /// Leaves the agents' conversation logs unread.
    pub no_usage: bool,
    /// Allows searches of the community index.
    pub market: bool,
    pub market_endpoint: Option<String>,
    /// Shows or leaves out an agent, by its id, whether or not it is found.
    pub agents: BTreeMap<String, bool>,
    /// Variables for the agents, since an app started from a dock has none of the shell's.
    pub env: BTreeMap<String, String>,
}

impl Config {
    pub fn load(place: &Place) -> Result<Config> {
        Ok(read(&file(place))?.2)
    }

    /// Changes the stored configuration and returns the result.
    pub fn update(place: &Place, change: impl FnOnce(&mut Config)) -> Result<Config> {
        let path = file(place);
        let (source, mut document, old) = read(&path)?;
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return Ok(new);
        }
        let encode = |config: &Config| {
            toml_edit::ser::to_document(config)
                .map_err(|error| Error::Refused(format!("That cannot be saved: {error}.")))
        };
        let (before, after) = (encode(&old)?, encode(&new)?);
        document.entry("version").or_insert(toml_edit::value(VERSION));
        for (key, _) in before.iter().chain(after.iter()) {
            match after.get(key) {
                None => drop(document.remove(key)),
                Some(item) if before.get(key).map(ToString::to_string) != Some(item.to_string()) => {
                    document[key] = item.clone()
                }
                Some(_) => {}
            }
        }
        store::save(&Disk::default().real(&path), text::dressed_like(&source, &document.to_string()).as_bytes())?;
        Ok(new)
    }

    pub fn remember_project(&mut self, project: &Path) {
        self.recent_projects.retain(|known| known != project);
        self.recent_projects.insert(0, project.to_owned());
        self.recent_projects.truncate(RECENT_PROJECTS);
    }

    /// Puts the settings that bear on verdicts into `place`. Variables that are set there stay.
    pub fn apply(&self, place: &mut Place) {
        place.context_tokens = self.context_tokens;
        place.silenced.clone_from(&self.silenced_checks);
        for (name, value) in self.env.iter().filter(|(name, _)| name.as_str() != "XDG_DATA_HOME") {
            place.env.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    /// The agents to show: those found, unless the settings say otherwise, and Pi if that leaves none.
    pub fn agents(&self, place: &Place) -> Vec<AgentId> {
        let disk = Disk::default();
        let is_shown = |agent: &AgentId| {
            self.agents.get(agent.id()).copied().unwrap_or_else(|| agent.rules().is_found(&disk, place))
        };
        let mut shown: Vec<_> = AgentId::all().filter(is_shown).collect();
        if shown.iter().all(|agent| agent.about().version.is_none()) {
            shown.insert(0, AgentId::REFERENCE);
        }
        shown
    }
}

fn file(place: &Place) -> PathBuf {
    place.config_folder().join("config.toml")
}

fn read(path: &Path) -> Result<(String, DocumentMut, Config)> {
    let source = match Disk::default().read_text(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
        source => source.map_err(Error::reading(path))?,
    };
    let bad = |span: Option<std::ops::Range<usize>>, cause: &str| Error::BadSettings {
        path: path.to_owned(),
        line: span.map(|span| text::line_at(&source, span.start)),
        cause: cause.trim().to_owned(),
    };
    let document: DocumentMut =
        source.parse().map_err(|error: toml_edit::TomlError| bad(error.span(), error.message()))?;
    if let Some(version) =
        document.get("version").and_then(toml_edit::Item::as_integer).filter(|version| *version > VERSION)
    {
        return Err(Error::Newer { path: path.to_owned(), version });
    }
    let config = toml_edit::de::from_str(&source).map_err(|error| bad(error.span(), error.message()))?;
    Ok((source, document, config))
}
