//! Codex's `config.toml`: what it says about skills, and edits of its `[[skills.config]]` entries.

use super::AGENT;
use super::layers::{Layer, Layers};
use crate::agents::kit::Renaming;
use crate::agents::kit::plugins::Plugin;
use crate::base::language::Phrase;
use std::collections::{HashMap, HashSet};

use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{Skill, Status};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};
use toml_edit::{Document, DocumentMut, InlineTable, Item, Table, TableLike};

pub struct CodexConfig {
    pub path: PathBuf,
    pub root_markers: Vec<String>,
    pub projects: Vec<PathBuf>,
    /// Why the bundled skills are off, if they are.
    pub bundled_off: Option<Reason>,
    /// Why no listing is sent, if none is.
    pub listing_off: Option<Reason>,
    /// Why all plugins are off, if they are.
    pub plugins_off: Option<Reason>,
    pub sends_descriptions: bool,
    pub context_tokens: Option<i64>,
    pub budget_tokens: Option<i64>,
    pub plugins: Vec<Plugin>,
    switches: Vec<SwitchEntry>,
    /// The last of the `switches` for each real file, and for each name.
    by_file: HashMap<PathBuf, usize>,
    by_name: HashMap<String, usize>,
}

struct SwitchEntry {
    /// The position in the `skills.config` list.
    index: usize,
    target: Target,
    enabled: bool,
    line: Option<u32>,
}

enum Target {
    /// As written, and with links resolved.
    File(PathBuf, PathBuf),
    Name(String),
}

pub(super) fn file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("config.toml")
}

impl Default for CodexConfig {
    fn default() -> Self {
        Self::from_table(PathBuf::new(), &Layers::default(), Vec::new())
    }
}

impl CodexConfig {
    pub fn read(disk: &Disk, env: &Environment) -> std::result::Result<CodexConfig, Reason> {
        let path = file(env);
        let source = match disk.read_settings(&path) {
            Ok(source) => source,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            Err(error) => return Err(Reason::at(Code::SettingsFatal, &path).detail(Phrase::of_io(&error))),
        };
        let starts: Vec<_> = text::lines(&source).map(|(start, _)| start).collect();
        let line = |span: Option<std::ops::Range<usize>>| {
            span.map(|span| starts.partition_point(|start| *start <= span.start).max(1) as u32)
        };
        let fatal = |span, message: Phrase| Reason::at(Code::SettingsFatal, &path).line(line(span)).detail(message);
        let document = Document::parse(source.as_str())
            .map_err(|error| fatal(error.span(), Phrase::verbatim(error.message().trim())))?;
        let list = at(document.as_item(), &["skills", "config"]);
        let mut switches = Vec::new();
        for (index, (entry, span)) in list.into_iter().flat_map(tables_in).enumerate() {
            let enabled = entry.get("enabled").and_then(Item::as_bool);
            let enabled = enabled.ok_or_else(|| {
                fatal(
                    span.clone(),
                    msg!("a skills.config entry needs enabled = true or false"),
                )
            })?;
            let target = match ["path", "name"].map(|key| entry.get(key).and_then(Item::as_str)) {
                [Some(written), None] => {
                    let written = env.resolve(written, paths::parent(&path));
                    Target::File(written.clone(), disk.real(&written))
                }
                [None, Some(name)] => Target::Name(name.trim().to_owned()),
                _ => continue,
            };
            switches.push(SwitchEntry {
                index,
                target,
                enabled,
                line: line(span),
            });
        }
        let user = Layer {
            path: path.clone(),
            top: document.as_item().clone(),
        };
        Ok(Self::from_table(path, &Layers::around(user, disk, env), switches))
    }

    /// Only the user's own file can switch single skills.
    fn from_table(path: PathBuf, layers: &Layers, switches: Vec<SwitchEntry>) -> Self {
        let value = |keys: &[&str]| layers.find(keys).map(|(_, item)| item);
        let off = |code, keys: &[&str], detail: &str| {
            let (file, item) = layers.find(keys)?;
            (item.as_bool() == Some(false)).then(|| Reason::at(code, file).detail(detail))
        };
        let plugin = |(file, id): (&Path, &str)| {
            let stated = layers.find(&["plugins", id, "enabled"]);
            Plugin {
                id: id.to_owned(),
                is_on: stated.is_none_or(|(_, item)| item.as_bool() != Some(false)),
                entry: Reason::at(Code::PluginOff, stated.map_or(file, |(file, _)| file)).detail(id),
            }
        };
        let markers = value(&["project_root_markers"]).and_then(Item::as_array);
        let mut by_file = HashMap::new();
        let mut by_name = HashMap::new();
        for (position, entry) in switches.iter().enumerate() {
            match &entry.target {
                Target::File(_, real) => by_file.insert(real.clone(), position),
                Target::Name(name) => by_name.insert(name.clone(), position),
            };
        }
        Self {
            by_file,
            by_name,
            path,
            root_markers: markers.map_or(vec![".git".into()], |list| {
                list.iter()
                    .filter_map(|marker| marker.as_str().map(Into::into))
                    .collect()
            }),
            projects: layers
                .keys("projects")
                .into_iter()
                .map(|(_, folder)| folder.into())
                .collect(),
            bundled_off: off(Code::SkillsOff, &["skills", "bundled", "enabled"], "skills.bundled"),
            listing_off: off(
                Code::ListingOff,
                &["skills", "include_instructions"],
                "include_instructions",
            ),
            plugins_off: off(Code::SkillsOff, &["features", "plugins"], "features.plugins"),
            sends_descriptions: value(&["features", "omit_skill_descriptions"]).and_then(Item::as_bool) == Some(false),
            context_tokens: value(&["model_context_window"]).and_then(Item::as_integer),
            budget_tokens: value(&["skills", "max_context_tokens"]).and_then(Item::as_integer),
            plugins: layers.keys("plugins").into_iter().map(plugin).collect(),
            switches,
        }
    }

    /// A later entry beats an earlier one.
    fn entry_for(&self, skill: &Skill) -> Option<&SwitchEntry> {
        let last = self.by_file.get(&skill.real).max(self.by_name.get(&skill.name))?;
        Some(&self.switches[*last])
    }

    pub fn apply(&self, skills: &mut [Skill]) {
        for skill in skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
            if let Some(entry) = self.entry_for(skill).filter(|entry| !entry.enabled) {
                skill.judge(
                    Status::Disabled,
                    Reason::at(Code::SwitchedOff, &self.path)
                        .line(entry.line)
                        .detail("[[skills.config]]"),
                );
            }
        }
    }
}

pub fn at<'a>(item: &'a Item, keys: &[&str]) -> Option<&'a Item> {
    keys.iter().try_fold(item, |item, key| item.get(key))
}

fn edit(plan: &mut Planner, change: impl FnOnce(&CodexConfig, &mut DocumentMut) -> Option<()>) -> Result<()> {
    let env = plan.env;
    let path = file(env);
    let refuse = |line, cause: Phrase| Error::BadSettings {
        path: path.clone(),
        line,
        cause,
    };
    let config =
        CodexConfig::read(&plan.disk, plan.env).map_err(|reason| refuse(reason.line, reason.detail_phrase()))?;
    let before = plan.read_if_present(&path)?;
    let old =
        String::from_utf8(before.clone().unwrap_or_default()).map_err(|_| refuse(None, msg!("it is not UTF-8")))?;
    let mut document: DocumentMut = old
        .parse()
        .map_err(|error: toml_edit::TomlError| refuse(None, Phrase::verbatim(error.message().trim())))?;
    let unchanged = document.to_string();
    change(&config, &mut document)
        .ok_or_else(|| refuse(None, msg!("a key that must change holds the wrong kind of value")))?;
    if document.to_string() == unchanged {
        return Ok(());
    }
    // The TOML writer drops a BOM and carriage returns.
    plan.replace(
        &path,
        before,
        text::with_line_endings_of(&old, &document.to_string()).into_bytes(),
    )
}

fn append(document: &mut DocumentMut, key: &str, value: &str, enabled: bool) -> Option<()> {
    let mut entry = InlineTable::new();
    entry.insert(key, value.into());
    entry.insert("enabled", enabled.into());
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let skills = document.entry("skills").or_insert(implicit.into());
    let empty = if skills.is_table() {
        toml_edit::array()
    } else {
        toml_edit::value(toml_edit::Array::new())
    };
    match skills.as_table_like_mut()?.entry("config").or_insert(empty) {
        Item::ArrayOfTables(list) => list.push(entry.into_table()),
        list => list.as_array_mut()?.push(entry),
    }
    Some(())
}

fn set(document: &mut DocumentMut, index: usize, key: &str, value: impl Into<toml_edit::Value>) -> Option<()> {
    let slot = document
        .get_mut("skills")?
        .get_mut("config")?
        .get_mut(index)?
        .get_mut(key)?
        .as_value_mut()?;
    replace(slot, value.into());
    Some(())
}

/// The spaces and comments around it stay.
fn replace(slot: &mut toml_edit::Value, value: toml_edit::Value) {
    let around = slot.decor().clone();
    *slot = value;
    *slot.decor_mut() = around;
}

pub fn switch(plan: &mut Planner, skills: &[&Skill], enabled: bool) -> Result<()> {
    edit(plan, |config, document| {
        let mut spent = HashSet::new();
        for skill in skills {
            match config
                .entry_for(skill)
                .filter(|entry| matches!(entry.target, Target::File(..)))
            {
                None => append(document, "path", &skill.path.to_string_lossy(), enabled)?,
                // An entry that we could have written goes again; one with a comment stays and is flipped.
                Some(entry) if enabled && is_bare(document, entry.index) => drop(spent.insert(entry.index)),
                Some(entry) => set(document, entry.index, "enabled", enabled)?,
            }
        }
        if let Some(list) = document.get_mut("skills")?.get_mut("config")?.as_array_of_tables_mut() {
            let mut indices = 0..;
            list.retain(|_| indices.next().is_none_or(|index| !spent.contains(&index)));
        }
        Some(())
    })
}

pub fn switch_plugin(plan: &mut Planner, id: &str, enabled: bool) -> Result<()> {
    edit(plan, |_, document| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let plugins = document.entry("plugins").or_insert(implicit.into());
        let empty = if plugins.is_table() {
            toml_edit::table()
        } else {
            toml_edit::value(InlineTable::new())
        };
        let plugin = plugins.as_table_like_mut()?.entry(id).or_insert(empty);
        let slot = plugin
            .as_table_like_mut()?
            .entry("enabled")
            .or_insert(toml_edit::value(enabled));
        replace(slot.as_value_mut()?, enabled.into());
        Some(())
    })
}

fn is_bare(document: &DocumentMut, index: usize) -> bool {
    let table = at(document.as_item(), &["skills", "config"]).and_then(|list| list.as_array_of_tables()?.get(index));
    table.is_some_and(|table| !format!("{table}{:?}", table.decor()).contains('#'))
}

pub fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    if CodexConfig::read(&plan.disk, plan.env).is_err() {
        return Ok(());
    }
    let moved = |path: &Path| {
        renaming
            .files
            .iter()
            .find(|(old, new)| old == path && old != new)
            .map(|(_, new)| new.to_string_lossy())
    };
    edit(plan, |config, document| {
        for entry in &config.switches {
            match (&entry.target, renaming.names) {
                (Target::File(written, real), _) if let Some(new) = moved(written).or(moved(real)) => {
                    set(document, entry.index, "path", &*new)?
                }
                (Target::Name(name), Some((old, new))) if name == old && renaming.name_shared => {
                    append(document, "name", new, entry.enabled)?
                }
                (Target::Name(name), Some((old, new))) if name == old => set(document, entry.index, "name", new)?,
                _ => {}
            }
        }
        Some(())
    })
}

/// The entries of a list that is written either way, each with its place in the file. Any other value is an empty one.
fn tables_in(list: &Item) -> Vec<(&dyn TableLike, Option<std::ops::Range<usize>>)> {
    static EMPTY: std::sync::LazyLock<Table> = std::sync::LazyLock::new(Table::new);
    let mut tables: Vec<(&dyn TableLike, _)> = Vec::new();
    for table in list.as_array_of_tables().into_iter().flatten() {
        tables.push((table, table.span()));
    }
    for value in list.as_array().into_iter().flatten() {
        match value.as_inline_table() {
            Some(table) => tables.push((table, value.span())),
            None => tables.push((&*EMPTY, value.span())),
        }
    }
    tables
}
