//! Gemini CLI: one level deep, the project folder only, and no way to hide a skill.

mod extensions;
mod logs;
mod read;

use super::kit::edits::{self, SettingsEdits};
use super::kit::hooks::StartHooks;
use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::settings::{self, Dialect, Settings, strings};
use super::kit::walk::Walk;
use super::kit::{
    Abilities, Agent, Evidence, Loader, OwnSwitches, PerProject, Place, Places, Plugins, Renaming, Switch, Switches,
    Write,
};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{AgentId, Root, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::os::platform;
use std::collections::HashMap;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("gemini");

const WALK: Walk = Walk {
    depths: 0..=1,
    node_modules: false,
    opens_by_name: true,
    ..Walk::EVERYWHERE
};
const DISABLED: [&str; 2] = ["skills", "disabled"];

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Gemini CLI",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "gemini",
        package: "@google/gemini-cli",
        checked: "0.72.0",
    }),
    places: Places {
        is_installed: Some(is_installed),
        admin: Some(Place::By(|env| paths::parent(&admin_files(env)[0]).to_owned())),
        ..Places::at("${GEMINI_CLI_HOME:-~}/.gemini", ".gemini/skills")
    },
    loader: Loader::Own { scan, read: read::read },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: switch_off,
            on: switch_on,
        },
        follow,
        per_project: Some(PerProject::OFF_ONLY),
    }),
    built_in: &["antigravity-support", "skill-creator"],
    precedence: "In Gemini CLI the project's copy beats yours, and .agents/skills beats .gemini/skills.",
    listing_notes: &["Gemini CLI has no budget, and no way to keep a loaded skill out of the prompt."],
    plugins: Plugins {
        switch: Some(switch_plugin),
        source: plugin_source,
        install: install_plugin,
    },
    abilities: Abilities {
        mcp_add: Some("gemini mcp add --scope user skillscope"),
        trust: Some(trust),
        projects,
        logs: Some(logs::logs),
        start_hooks: Some(|env| StartHooks {
            are_off: |settings| settings["hooksConfig"]["enabled"] == false,
            ..StartHooks::new(settings_file(env, Scope::User), Dialect::Commented)
        }),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let env = scan.env;
    let [system, defaults] = admin_files(env).map(|file| admin_settings(scan, &file));
    // Strongest first.
    let mut files = vec![system, load_settings(scan, Scope::User), defaults];
    scan.view.trusted = is_trusted(scan, &files);
    if scan.view.trusted && settings_file(env, Scope::Project) != settings_file(env, Scope::User) {
        files.insert(1, load_settings(scan, Scope::Project));
    }
    if env.project != base(env, Scope::User) {
        add(
            scan,
            Root::standard(env.project.join(".agents").join("skills"), Scope::Project),
        );
        add(
            scan,
            Root::standard(AGENT.own_root(env, Scope::Project), Scope::Project),
        );
    }
    if !scan.view.trusted {
        scan::overrule(
            &mut scan.view.skills,
            Status::Skipped,
            &Reason::at(Code::Untrusted, &trust_file(env)),
        );
    }
    add(scan, Root::shared(&base(env, Scope::User)));
    add(scan, Root::standard(AGENT.own_root(env, Scope::User), Scope::User));
    extensions::load(scan);
    scan.merge_links();
    scan.first_of_each_name_wins();
    // Switching off comes after collisions, so it never brings back a shadowed copy.
    let all_off = files
        .iter()
        .find(|file| file.value["skills"]["enabled"].is_boolean())
        .filter(|file| file.value["skills"]["enabled"] == false);
    let mut names = HashMap::new();
    for file in &files {
        for name in strings(&file.value["skills"]["disabled"]) {
            names.entry(name.to_lowercase()).or_insert((file, name));
        }
    }
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let named = || {
            names
                .get(&skill.name.to_lowercase())
                .map(|(file, name)| file.reason_at(Code::SwitchedOff, name))
        };
        if let Some(reason) = all_off
            .map(|file| file.reason_at(Code::SkillsOff, "enabled"))
            .or_else(named)
        {
            skill.judge(Status::Disabled, reason);
        }
    }
    let mut order = scan.listed();
    order.sort_by_key(|&index| std::cmp::Reverse(scan.view.skills[index].root));
    scan.list(&order, |skill| {
        scan::xml_entry(&skill.name, skill.described(), &crate::base::paths::text(&skill.path))
    });
}

fn switch_off(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let file = settings_file(edits.env, scope.unwrap_or(Scope::User));
    edits.edit(&file, Dialect::Commented, |root| {
        edits::add(root, &DISABLED, &skill.name)
    })
}

fn switch_on(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let Some(Reason {
        code: Code::SwitchedOff,
        path: Some(file),
        ..
    }) = &skill.reason
    else {
        return Err(AGENT.cannot(msg!("switch this skill on by itself")));
    };
    if scope == Some(Scope::Project) && *file != settings_file(edits.env, Scope::Project) {
        return Err(AGENT.cannot(msg!("switch on for one project a skill that is off for the user")));
    }
    edits.edit(file, Dialect::Commented, |root| {
        edits::remove(root, &DISABLED, |name| same_name(name, &skill.name))
    })
}

fn plugin_source(disk: &Disk, _: &Environment, root: &Root) -> Option<String> {
    let install = Settings::or_empty(disk, &root.path.with_file_name(".gemini-extension-install.json")).value;
    let is_a_path = matches!(install["type"].as_str(), Some("link" | "local"));
    install["source"].as_str().filter(|_| !is_a_path).map(str::to_owned)
}

fn install_plugin<'a>(_: &'a str, source: &'a str) -> Vec<Vec<&'a str>> {
    Vec::from_iter((!source.is_empty()).then(|| vec!["gemini", "extensions", "install", source]))
}

fn switch_plugin(plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
    edits::editing(plan, |edits| extensions::switch(edits, id, on, scope))
}

fn projects(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let registry = Settings::or_empty(disk, &AGENT.folder(env).join("projects.json"));
    [
        &registry.value["projects"],
        &Settings::or_empty(disk, &trust_file(env)).value,
    ]
    .into_iter()
    .flat_map(settings::folder_keys)
    .collect()
}

fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let Some((old, new)) = renaming.names else {
        return Ok(());
    };
    edits::editing(plan, |edits| {
        for scope in [Scope::User, Scope::Project] {
            edits.edit_if_usable(&settings_file(edits.env, scope), Dialect::Commented, |root| {
                edits::rename_entries(root, &DISABLED, renaming, |name| {
                    same_name(name, old).then(|| new.to_owned())
                });
            })?;
        }
        Ok(())
    })
}

fn trust(plan: &mut Planner) -> Result<()> {
    let env = plan.env;
    let grant = |root: &mut _| edits::set(root, &[], &env.project.to_string_lossy(), Some("TRUST_FOLDER".into()));
    edits::editing(plan, |edits| edits.edit(&trust_file(env), Dialect::Commented, grant))
}

/// Antigravity keeps its things in the same folder.
fn is_installed(disk: &Disk, env: &Environment) -> bool {
    let Ok(entries) = disk.list(&disk.real(&AGENT.folder(env))) else {
        return disk.is_folder(&AGENT.folder(env));
    };
    let names = entries.iter().map(|entry| entry.name.to_string_lossy());
    let (theirs, own): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with("antigravity") || name == "config");
    theirs.is_empty() || own.iter().any(|name| name != "GEMINI.md" && !name.starts_with('.'))
}

fn base(env: &Environment, scope: Scope) -> PathBuf {
    if scope == Scope::User {
        env.folder("GEMINI_CLI_HOME", "")
    } else {
        env.project.clone()
    }
}

fn settings_file(env: &Environment, scope: Scope) -> PathBuf {
    base(env, scope).join(".gemini").join("settings.json")
}

fn trust_file(env: &Environment) -> PathBuf {
    match env.var("GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
        Some(moved) => env.resolve(moved, &env.project),
        None => AGENT.folder(env).join("trustedFolders.json"),
    }
}

/// The administrator's settings, which beat all others, and their defaults, which all others beat.
fn admin_files(env: &Environment) -> [PathBuf; 2] {
    let moved = |variable| env.var(variable).map(|path| env.system_path(env.project.join(path)));
    let settings = moved("GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or_else(|| {
        env.system_path(platform::pick(
            "/etc/gemini-cli/settings.json",
            "/Library/Application Support/GeminiCli/settings.json",
            r"C:\ProgramData\gemini-cli\settings.json",
        ))
    });
    let defaults =
        moved("GEMINI_CLI_SYSTEM_DEFAULTS_PATH").unwrap_or_else(|| settings.with_file_name("system-defaults.json"));
    [settings, defaults]
}

/// Gemini CLI passes over such a file if anyone but the administrator could change it.
fn admin_settings(scan: &mut Scan, file: &std::path::Path) -> Settings {
    let is_moved = scan.env.system_path("/") != std::path::Path::new("/");
    let is_open =
        !is_moved && scan.disk.exists(file) && !crate::os::files::is_the_administrators_alone(&scan.disk.real(file));
    if file.starts_with(&scan.env.home) || is_open {
        return Settings::empty(file);
    }
    scan.vital_settings(file, Dialect::Commented)
}

fn add(scan: &mut Scan, root: Root) {
    let disk = scan.disk;
    scan.root(root, &WALK, |document: &_, skill: &mut Skill| {
        read::read(disk, document, skill)
    });
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars()
        .flat_map(char::to_lowercase)
        .eq(b.chars().flat_map(char::to_lowercase))
}

fn load_settings(scan: &mut Scan, scope: Scope) -> Settings {
    scan.vital_settings(&settings_file(scan.env, scope), Dialect::Commented)
}

fn is_trusted(scan: &mut Scan, files: &[Settings]) -> bool {
    let env = scan.env;
    let by_variable = env
        .var("GEMINI_CLI_TRUST_WORKSPACE")
        .and_then(|value| value.parse().ok());
    let asks = |file: &Settings| file.value["security"]["folderTrust"]["enabled"].as_bool();
    let by_setting = (files.iter().find_map(asks) == Some(false)).then_some(true);
    let restricted = (env.var("GEMINI_RESTRICTED_MODE") == Some("true")).then_some(false);
    env.trusted
        .or(restricted)
        .or(by_variable)
        .or(by_setting)
        .unwrap_or_else(|| {
            let rules = scan.vital_settings(&trust_file(env), Dialect::Commented).value;
            let covering = super::kit::extensions::trust_rules(scan.disk, env, &rules).into_iter();
            covering
                .max_by_key(|(written, ..)| written.len())
                .is_some_and(|(.., trusts)| trusts)
        })
}
