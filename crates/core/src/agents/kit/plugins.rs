//! Plugins and their marketplaces, in the form that several agents share.

use super::edits::{self, SettingsEdits};
use super::scan::{self, Scan};
use super::settings::{Dialect, Settings, strings};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::frontmatter::standard;
use crate::model::{Skill, Status};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The key of the settings that says, for each `name@marketplace`, whether it is on.
pub const ENABLED: &str = "enabledPlugins";

pub struct Plugin {
    pub id: String,
    pub is_on: bool,
    /// The entry that decides this, or the file in which one is wanting.
    pub entry: Reason,
}

impl Plugin {
    /// As `file` has it.
    pub fn stated(id: &str, is_on: bool, file: &Settings) -> Self {
        Self {
            id: id.to_owned(),
            is_on,
            entry: file.reason_at(Code::PluginOff, id),
        }
    }

    pub fn name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    pub fn marketplace(&self) -> &str {
        self.id.rsplit_once('@').map_or("", |(_, marketplace)| marketplace)
    }
}

impl Scan<'_> {
    /// `load` adds the plugin's roots. Their skills are shown even while it is off.
    pub fn plugin(&mut self, plugin: &Plugin, load: impl FnOnce(&mut Self)) {
        let first = self.view.skills.len();
        if self.view.agent.rules().plugins.switch.is_some() {
            self.view.plugins.insert(plugin.id.clone(), plugin.is_on);
        }
        load(self);
        if !plugin.is_on {
            scan::overrule(&mut self.view.skills[first..], Status::Disabled, &plugin.entry);
        }
    }

    /// A plugin whose files are gone, which matters only while it is on.
    pub fn missing_plugin(&mut self, plugin: &Plugin) {
        self.view.plugins.insert(plugin.id.clone(), plugin.is_on);
        if plugin.is_on {
            self.view.problems.push(Reason {
                code: Code::PluginMissing,
                ..plugin.entry.clone()
            });
        }
    }
}

/// What a marketplace's catalogue says of one plugin.
pub struct Entry {
    pub catalogue: PathBuf,
    pub value: Value,
    /// Its folder, unless it is fetched from elsewhere.
    pub folder: Option<PathBuf>,
}

/// The marketplaces' catalogues that have been read. One can have hundreds of entries, and serve dozens of plugins.
pub struct Catalogues {
    /// Where in a marketplace the agent looks for its catalogue, in order.
    envs: &'static [&'static str],
    read: std::collections::HashMap<PathBuf, Settings>,
}

impl Catalogues {
    pub fn at(envs: &'static [&'static str]) -> Self {
        Self {
            envs,
            read: Default::default(),
        }
    }

    pub fn entry(&mut self, disk: &Disk, marketplace: &Path, name: &str) -> Option<Entry> {
        let catalogue = self
            .read
            .entry(marketplace.to_owned())
            .or_insert_with(|| first_present(disk, marketplace, self.envs));
        let entries = catalogue.value["plugins"].as_array()?;
        let value = entries.iter().find(|entry| entry["name"] == name)?;
        let folder = value["source"].as_str().map(|source| {
            let base = catalogue.value["metadata"]["pluginRoot"].as_str();
            let base = base.filter(|_| !source.starts_with('.')).unwrap_or_default();
            paths::tidy(&marketplace.join(base).join(source))
        });
        Some(Entry {
            catalogue: catalogue.path.clone(),
            value: value.clone(),
            folder,
        })
    }
}

/// The first of these files that the folder has. With none, it holds null.
pub fn first_present(disk: &Disk, folder: &Path, envs: &[&str]) -> Settings {
    let mut files = envs.iter().map(|env| paths::tidy(&folder.join(env)));
    files
        .find(|file| disk.exists(file))
        .map_or_else(Settings::default, |file| Settings::or_empty(disk, &file))
}

/// The paths under a manifest's key, which holds one or a list.
pub fn declared(value: &Value) -> Vec<&str> {
    strings(value).into_iter().chain(value.as_str()).collect()
}

pub fn set_enabled(edits: &mut SettingsEdits, file: &Path, dialect: Dialect, id: &str, on: bool) -> Result<()> {
    edits.edit(file, dialect, |root| edits::set(root, &[ENABLED], id, Some(on.into())))
}

/// The commands of an agent whose plugins come from marketplaces. `source` is the marketplace's, or empty.
pub fn from_a_marketplace<'a>(program: &'a str, verb: &'a str, id: &'a str, source: &'a str) -> Vec<Vec<&'a str>> {
    let add = (!source.is_empty()).then(|| vec![program, "plugin", "marketplace", "add", source]);
    add.into_iter().chain([vec![program, "plugin", verb, id]]).collect()
}

/// The manifest at the top of a plugin in the Agent Plugins format, which several agents take.
pub fn portable_manifest(disk: &Disk, folder: &Path) -> Option<Settings> {
    let manifest = Settings::or_empty(disk, &folder.join("plugin.json"));
    (manifest.value["$schema"] == "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json").then_some(manifest)
}

/// In such a plugin a skill must keep to the standard, and the flag that hides is not part of that.
pub fn hold_to_the_standard(skill: &mut Skill) {
    if !skill.status.is_accepted() && !skill.has_code(Code::AwaitsFile) {
        return;
    }
    let unlike = (skill.name != paths::folder_name(&skill.path)).then(|| Code::NameUnlikeFolder.into());
    let mut faults = standard::name_faults(&skill.name)
        .into_iter()
        .chain(unlike)
        .chain(standard::description_fault(skill.described()));
    skill.reason = faults.next();
    skill.status = if skill.reason.is_some() {
        Status::Rejected
    } else {
        Status::Listed
    };
}
