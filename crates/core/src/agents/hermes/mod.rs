//! Hermes Agent: reads no project, files skills under their folders as categories, and tells 60 characters of each.

mod conditions;
mod read;

use super::kit::edits::{self, Object, SettingsEdits};
use super::kit::program::Program;
use super::kit::scan::Scan;
use super::kit::settings::{Dialect, Settings};
use super::kit::variables;
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, InProjects, Loader, OwnSwitches, Place, Places, Renaming, Switch, Switches, Write};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{AgentId, PromptEntry, Root, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("hermes");

const WALK: Walk = Walk {
    dot_folders: true,
    node_modules: false,
    ..Walk::EVERYWHERE
};
const PASSED_OVER: [&str; 13] = [
    ".git",
    ".github",
    ".hub",
    ".archive",
    ".venv",
    "venv",
    "site-packages",
    "__pycache__",
    ".tox",
    ".nox",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
];
/// Directly inside a skill, these hold its own files and no skills.
const SUPPORTING: [&str; 4] = ["references", "templates", "assets", "scripts"];
/// In characters.
const DESCRIPTION_LIMIT: usize = 60;
const DISABLED: [&str; 2] = ["skills", "disabled"];

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Hermes Agent",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "hermes",
        package: "hermes-agent",
        checked: "0.19.0",
    }),
    places: Places {
        folder: Place::By(|env| profile(&Disk::default(), env)),
        reads_shared: false,
        in_projects: InProjects::Nothing,
        ..Places::USUAL
    },
    loader: Loader::Own {
        scan,
        read: |_, document, skill| read::read(document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: switch_off,
            on: switch_on,
        },
        follow,
        per_project: None,
    }),
    precedence: "In Hermes Agent its own folder beats those that its settings add. There it lists a name once in each category.",
    listing_notes: &["Hermes Agent sends the first 60 characters of each description."],

    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let env = scan.env;
    let folder = profile(scan.disk, env);
    let settings = scan.settings(&folder.join("config.yaml"), Dialect::Yaml);
    add(scan, Root::standard(folder.join("skills"), Scope::User));
    let variables = Variables::of(scan.disk, env, &folder);
    for entry in one_or_many(&settings.value["skills"]["external_dirs"]) {
        let path = env.resolve(&variables::filled(entry.trim(), |name| variables.get(name)), &folder);
        add(scan, Root::new(path, RootKind::Settings, Scope::User));
    }
    scan.merge_links();
    apply_switches(scan, &settings, &variables);
    conditions::apply(scan, &settings, &variables);
    settle_namesakes(scan);
    list(scan);
}

fn switch_off(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if scope == Some(Scope::Project) {
        return Err(AGENT.cannot(msg!("switch a skill off for one project")));
    }
    edit_switches(edits, |root| edits::add(root, &DISABLED, &skill.name))
}

fn switch_on(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let Some(Reason {
        code: Code::SwitchedOff,
        detail: Some(entry),
        ..
    }) = &skill.reason
    else {
        return Err(AGENT.cannot(msg!("switch this skill on by itself")));
    };
    if scope == Some(Scope::Project) {
        let what = msg!("switch on for one project a skill that is off for the user");
        return Err(AGENT.cannot(what));
    }
    let variables = Variables::of(&edits.plan.disk, edits.env, &profile(&edits.plan.disk, edits.env));
    edit_switches(edits, |root| {
        if let Some(platform) = variables.platform() {
            edits::remove(root, &["skills", "platform_disabled", platform], |known| known == entry)?;
        }
        edits::remove(root, &DISABLED, |known| known == entry)
    })
}

fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let Some((old, new)) = renaming.names else {
        return Ok(());
    };
    let file = profile(&plan.disk, plan.env).join("config.yaml");
    let renamed = |entry: &str| (entry.trim() == old).then(|| new.to_owned());
    edits::editing(plan, |edits| {
        edits.edit_if_usable(&file, Dialect::Yaml, |root| {
            edits::rename_entries(root, &DISABLED, renaming, renamed);
        })
    })
}

/// The folder of the profile in use.
fn profile(disk: &Disk, env: &Environment) -> PathBuf {
    let top = if platform::IS_WINDOWS && env.var("HERMES_HOME").is_none() {
        env.folder("LOCALAPPDATA", "AppData/Local").join("hermes")
    } else {
        env.folder("HERMES_HOME", ".hermes")
    };
    if paths::parent(&top).ends_with("profiles") {
        return top;
    }
    let chosen = disk.read_text(&top.join("active_profile")).unwrap_or_default();
    match paths::inside(chosen.trim()) {
        Some(name) if name != "default" => top.join("profiles").join(name),
        _ => top,
    }
}

/// One text stands for a list of it, and a number for its digits.
fn one_or_many(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(one_or_many).collect(),
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

fn edit_switches(edits: &mut SettingsEdits, change: impl FnOnce(&mut Object) -> Option<()>) -> Result<()> {
    let file = profile(&edits.plan.disk, edits.env).join("config.yaml");
    edits.edit(&file, Dialect::Yaml, |root| {
        let written = edits::object_at(root, &DISABLED[..1]).and_then(|skills| skills.get_mut(DISABLED[1]));
        if let Some(one) = written.filter(|value| value.is_string()) {
            *one = vec![one.take()].into();
        }
        change(root)
    })
}

/// Those in the profile's `.env` beat the process's.
struct Variables<'a> {
    env: &'a Environment,
    own: HashMap<String, String>,
}

impl<'a> Variables<'a> {
    fn of(disk: &Disk, env: &'a Environment, profile: &Path) -> Self {
        let written = variables::in_env_file(disk, &profile.join(".env"));
        let fill = |text: &str| variables::filled(text, |name| written.get(name).map(String::as_str).or(env.var(name)));
        Self {
            env,
            own: written
                .iter()
                .map(|(name, value)| (name.clone(), fill(value)))
                .collect(),
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.own
            .get(name)
            .map(String::as_str)
            .or(self.env.var(name))
            .filter(|value| !value.is_empty())
    }

    /// The command line names none.
    fn platform(&self) -> Option<&str> {
        self.get("HERMES_PLATFORM").or(self.get("HERMES_SESSION_PLATFORM"))
    }
}

fn add(scan: &mut Scan, root: Root) {
    if scan.view.roots.iter().any(|known| known.path == root.path) {
        return;
    }
    let mut found = WALK.through(scan.disk, &root.path);
    found.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    for found in found.iter_mut().filter(|found| found.skip.is_none()) {
        found.skip = passed_over(scan.disk, &root.path, found);
    }
    scan.add(root, found, read::read);
}

fn passed_over(disk: &Disk, root: &Path, found: &Found) -> Option<Reason> {
    let mut folders = found.path.ancestors().skip(1).take_while(|folder| *folder != root);
    folders.find_map(|folder| {
        let name = paths::file_name(folder);
        let is_supporting = SUPPORTING.contains(&&*name) && disk.is_file(&folder.with_file_name("SKILL.md"));
        (is_supporting || PASSED_OVER.contains(&&*name)).then(|| Reason::from(Code::FolderSkipped).detail(name))
    })
}

/// An entry names a skill or its folder.
fn apply_switches(scan: &mut Scan, settings: &Settings, variables: &Variables) {
    let mut entries = one_or_many(&settings.value[DISABLED[0]][DISABLED[1]]);
    entries.extend(
        variables
            .platform()
            .into_iter()
            .flat_map(|platform| one_or_many(&settings.value["skills"]["platform_disabled"][platform])),
    );
    let entries: HashMap<_, _> = entries.iter().map(|entry| (entry.trim(), entry)).collect();
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let by_folder = || entries.get(&*paths::folder_name(&skill.path));
        if let Some(entry) = entries.get(&*skill.name).or_else(by_folder) {
            skill.judge(Status::Disabled, settings.reason_at(Code::SwitchedOff, entry));
        }
    }
}

/// The folders above the skill's own, or for one directly in the root that folder itself.
fn category(view: &View, skill: &Skill) -> String {
    let folder = paths::slashed(&paths::relative(skill.folder(), &view.root_of(skill).path));
    match folder.rsplit_once('/') {
        Some((above, _)) => above.to_owned(),
        None if skill.folder() == view.root_of(skill).path => "general".into(),
        None => folder,
    }
}

fn settle_namesakes(scan: &mut Scan) {
    for copies in scan.namesakes() {
        let mut categories = HashMap::new();
        for &index in &copies {
            let skill = &scan.view.skills[index];
            let winner = match skill.root {
                0 => *categories.entry(category(&scan.view, skill)).or_insert(index),
                _ => copies[0],
            };
            if winner != index {
                scan.shadow(index, winner);
            }
        }
        let listed = Vec::from_iter(
            copies
                .iter()
                .filter(|&&index| scan.view.skills[index].status.is_loaded()),
        );
        if let [&first, &second, ..] = listed[..] {
            for &index in listed {
                let twin = &scan.view.skills[if index == first { second } else { first }].path;
                scan.view.skills[index].reason = Some(Reason::at(Code::ListedTwice, twin));
            }
        }
    }
}

/// The first entry of each category bears its heading.
fn list(scan: &mut Scan) {
    let view = &mut scan.view;
    let key = |index: usize| {
        (
            category(view, &view.skills[index]),
            view.skills[index].name.clone(),
            index,
        )
    };
    let listed = (0..view.skills.len()).filter(|&index| view.skills[index].status == Status::Listed);
    let mut order = Vec::from_iter(listed.map(key));
    order.sort();
    let mut headed = HashSet::new();
    for (position, (category, name, index)) in order.iter().enumerate() {
        let skill = &mut view.skills[*index];
        let mut entry = String::new();
        if headed.insert(category) {
            entry += &format!("  {category}:\n");
        }
        entry += &format!("    - {name}");
        let description = skill.described();
        if description.chars().count() > DESCRIPTION_LIMIT {
            let start = String::from_iter(description.chars().take(DESCRIPTION_LIMIT - 3));
            entry += &format!(": {start}...");
            skill.reason.get_or_insert(Code::Shortened.into());
        } else if !description.is_empty() {
            entry += &format!(": {description}");
        }
        skill.entry = Some(PromptEntry::new(position, entry + "\n", scan.in_full));
    }
}
