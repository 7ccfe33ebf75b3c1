//! Codex's `config.toml`: what it says about skills, and edits of its `[[skills.config]]` entries.

use super::Codex;
use crate::agents::kit::{Agent, Renaming};
use crate::base::language::Phrase;

use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{Skill, Status};
use crate::os::place::Place;
use std::path::{Path, PathBuf};
use toml_edit::{Document, DocumentMut, InlineTable, Item, Table, TableLike};

pub struct CodexConfig {
    pub path: PathBuf,
    pub root_markers: Vec<String>,
    pub bundled: bool,
    pub sends_listing: bool,
    pub sends_descriptions: bool,
    pub context_tokens: Option<i64>,
    pub budget_tokens: Option<i64>,
    /// Each plugin's id, and whether it is on.
    pub plugins: Vec<(String, bool)>,
    switches: Vec<SwitchEntry>,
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

impl SwitchEntry {
    fn hits(&self, skill: &Skill) -> bool {
        match &self.target {
            Target::File(_, real) => real.as_os_str() == skill.real.as_os_str(),
            Target::Name(name) => *name == skill.name,
        }
    }
}

fn file(place: &Place) -> PathBuf {
    Codex.folder(place).join("config.toml")
}

impl Default for CodexConfig {
    fn default() -> Self {
        Self::from_table(PathBuf::new(), &Item::None, Vec::new())
    }
}

impl CodexConfig {
    pub fn read(disk: &Disk, place: &Place) -> std::result::Result<CodexConfig, Reason> {
        let path = file(place);
        let source = match disk.read_text(&path) {
            Ok(source) => source,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            Err(error) => return Err(Reason::at(Code::SettingsFatal, &path).detail(Phrase::of_io(&error))),
        };
        let line = |span: Option<std::ops::Range<usize>>| span.map(|span| text::line_at(&source, span.start));
        let fatal = |span, message: Phrase| Reason::at(Code::SettingsFatal, &path).line(line(span)).detail(message);
        let document = Document::parse(source.as_str())
            .map_err(|error| fatal(error.span(), Phrase::verbatim(error.message().trim())))?;
        let list = at(document.as_item(), &["skills", "config"]);
        let mut switches = Vec::new();
        for (index, entry) in (0..).map_while(|index| list?.get(index)).enumerate() {
            let enabled = entry.get("enabled").and_then(Item::as_bool);
            let enabled = enabled.ok_or_else(|| {
                fatal(
                    entry.span(),
                    say!("a skills.config entry needs enabled = true or false"),
                )
            })?;
            let target = match ["path", "name"].map(|key| entry.get(key).and_then(Item::as_str)) {
                [Some(written), None] => {
                    let written = place.resolve(written, paths::parent(&path));
                    Target::File(written.clone(), disk.real(&written))
                }
                [None, Some(name)] => Target::Name(name.trim().to_owned()),
                _ => continue,
            };
            switches.push(SwitchEntry {
                index,
                target,
                enabled,
                line: line(entry.span()),
            });
        }
        Ok(Self::from_table(path, document.as_item(), switches))
    }

    fn from_table(path: PathBuf, top: &Item, switches: Vec<SwitchEntry>) -> Self {
        let is_on = |item: &Item, keys: &[&str]| at(item, keys).and_then(Item::as_bool) != Some(false);
        let markers = top.get("project_root_markers").and_then(Item::as_array);
        let plugins = top
            .get("plugins")
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(TableLike::iter);
        Self {
            path,
            root_markers: markers.map_or(vec![".git".into()], |list| {
                list.iter()
                    .filter_map(|marker| marker.as_str().map(Into::into))
                    .collect()
            }),
            bundled: is_on(top, &["skills", "bundled", "enabled"]),
            sends_listing: is_on(top, &["skills", "include_instructions"]),
            sends_descriptions: !is_on(top, &["features", "omit_skill_descriptions"]),
            context_tokens: top.get("model_context_window").and_then(Item::as_integer),
            budget_tokens: at(top, &["skills", "max_context_tokens"]).and_then(Item::as_integer),
            plugins: plugins
                .map(|(id, plugin)| (id.to_owned(), is_on(plugin, &["enabled"])))
                .collect(),
            switches,
        }
    }

    /// A later entry beats an earlier one.
    pub fn apply(&self, skills: &mut [Skill]) {
        for skill in skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
            if let Some(entry) = self
                .switches
                .iter()
                .rfind(|entry| entry.hits(skill))
                .filter(|entry| !entry.enabled)
            {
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

fn at<'a>(item: &'a Item, keys: &[&str]) -> Option<&'a Item> {
    keys.iter().try_fold(item, |item, key| item.get(key))
}

fn edit(plan: &mut Planner, change: impl FnOnce(&CodexConfig, &mut DocumentMut) -> Option<()>) -> Result<()> {
    let path = file(plan.place);
    let refuse = |line, cause: Phrase| Error::BadSettings {
        path: path.clone(),
        line,
        cause: cause.english(),
    };
    let config = CodexConfig::read(&plan.disk, plan.place).map_err(|reason| refuse(reason.line, reason.told()))?;
    let before = plan.read_if_present(&path)?;
    let old =
        String::from_utf8(before.clone().unwrap_or_default()).map_err(|_| refuse(None, say!("it is not UTF-8")))?;
    let mut document: DocumentMut = old
        .parse()
        .map_err(|error: toml_edit::TomlError| refuse(None, Phrase::verbatim(error.message().trim())))?;
    let unchanged = document.to_string();
    change(&config, &mut document).ok_or_else(|| refuse(None, say!("skills.config is not a list of tables")))?;
    if document.to_string() == unchanged {
        return Ok(());
    }
    // The TOML writer drops a BOM and carriage returns.
    plan.replace(
        &path,
        before,
        text::dressed_like(&old, &document.to_string()).into_bytes(),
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
    let around = slot.decor().clone();
    *slot = value.into();
    *slot.decor_mut() = around;
    Some(())
}

pub fn switch(plan: &mut Planner, skill: &Skill, enabled: bool) -> Result<()> {
    edit(plan, |config, document| {
        let Some(entry) = config
            .switches
            .iter()
            .rfind(|entry| entry.hits(skill))
            .filter(|entry| matches!(entry.target, Target::File(..)))
        else {
            return append(document, "path", &skill.path.to_string_lossy(), enabled);
        };
        // An entry that we could have written goes again; one with a comment stays and is flipped.
        let list = document.get_mut("skills")?.get_mut("config")?.as_array_of_tables_mut();
        let is_bare = |table: &Table| !format!("{table}{:?}", table.decor()).contains('#');
        match list.filter(|list| enabled && list.get(entry.index).is_some_and(is_bare)) {
            Some(list) => drop(list.remove(entry.index)),
            None => set(document, entry.index, "enabled", enabled)?,
        }
        Some(())
    })
}

pub fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    if CodexConfig::read(&plan.disk, plan.place).is_err() {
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
