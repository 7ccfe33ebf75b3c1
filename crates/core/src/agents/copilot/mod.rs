//! GitHub Copilot CLI: the strictest reader. One value of the wrong type drops the whole skill.

mod logs;
mod plugins;
mod read;

use super::kit::edits::{self, SettingsEdits};
use super::kit::hooks::StartHooks;
use super::kit::plugins::from_a_marketplace;
use super::kit::program::Program;
use super::kit::scan::Scan;
use super::kit::settings::{Dialect, Settings, strings};
use super::kit::walk::Walk;
use super::kit::{Abilities, Agent, Evidence, Loader, OwnSwitches, Places, Plugins, Renaming, Switch, Switches, Write};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{AgentId, Budget, PromptEntry, Root, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::os::files::FolderEntry;
use std::collections::HashSet;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("copilot");

const SKILLS: Walk = Walk {
    stops_at_skill: true,
    ..Walk::EVERYWHERE
};
const COMMANDS: Walk = Walk {
    depths: usize::MAX..=usize::MAX,
    loose: Some(0..=0),
    ..Walk::EVERYWHERE
};
/// In characters of entries.
const BUDGET: usize = 15_000;
/// For the line of bare names that follows them.
const NAMES_BUDGET: usize = 4_954;

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Copilot CLI",
    initials: Some("Cp"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "copilot",
        package: "@github/copilot",
        checked: "1.0.102",
    }),
    places: Places {
        is_installed: Some(is_installed),
        ..Places::at("${COPILOT_HOME:-~/.copilot}", ".github/skills")
    },
    loader: Loader::Own { scan, read: read::read },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: switch_off,
            on: switch_on,
        },
        follow,
        per_project: None,
    }),
    can_hide: true,
    built_in: &["customize-cloud-agent", "github-pr-media"],
    precedence: "Copilot CLI keeps the first copy: the project's .github, .agents and .claude folders, then yours.",
    listing_notes: &[
        "Past about 15,000 characters of entries, Copilot CLI sends 5,000 characters of bare names, and leaves the rest out.",
    ],
    plugins: Plugins {
        switch: Some(switch_plugin),
        install: |id, source| from_a_marketplace("copilot", "install", id, source),
        ..Plugins::NONE
    },
    abilities: Abilities {
        mcp_add: Some("copilot mcp add skillscope --"),
        logs: Some(logs::logs),
        start_hooks: Some(|env| StartHooks::new(settings_file(env), Dialect::Commented)),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

/// VS Code keeps the user's skills in this folder too.
fn is_installed(disk: &Disk, env: &Environment) -> bool {
    let holds_more = |entries: &[FolderEntry]| entries.iter().any(|entry| entry.name != "skills");
    (disk.list(&disk.real(&AGENT.folder(env))))
        .is_ok_and(|entries| holds_more(&entries) || !super::vscode::AGENT.is_installed(disk, env))
}

fn scan(scan: &mut Scan) {
    let disk = scan.disk;
    let env = scan.env;
    let settings = scan.settings(&settings_file(env), Dialect::Commented);
    let ancestors = scan.up_to_git_root();
    let home = disk.real(&env.home);
    let in_project = |name: &'static str| {
        ancestors
            .iter()
            .map(move |folder| Root::standard(folder.join(name).join("skills"), Scope::Project))
    };
    let mut roots: Vec<_> = [".github", ".agents", ".claude"]
        .into_iter()
        .flat_map(in_project)
        .collect();
    roots.push(Root::standard(AGENT.own_root(env, Scope::User), Scope::User));
    roots.extend((AGENT.folder(env) == env.home.join(".copilot")).then(|| Root::shared(&env.home)));
    let from_variable = env
        .var("COPILOT_SKILLS_DIRS")
        .into_iter()
        .flat_map(|list| list.split(','))
        .map(str::trim);
    let extra = strings(&settings.value["skillDirectories"])
        .into_iter()
        .chain(from_variable);
    let mut after_plugins: Vec<_> = extra
        .map(|entry| Root::new(env.resolve(entry, &env.project), RootKind::Settings, Scope::User))
        .collect();
    after_plugins.extend(ancestors.iter().map(|folder| {
        Root::new(
            folder.join(".claude").join("commands"),
            RootKind::Commands,
            Scope::Project,
        )
    }));
    // On the way up from a project, the home's `.github` counts and its other folders do not.
    let is_the_homes = |root: &Root| {
        [".agents", ".claude"]
            .iter()
            .any(|name| paths::parent(&root.path) == home.join(name))
    };
    let counts = |root: &Root| root.scope == Scope::User || !is_the_homes(root);
    for root in roots.into_iter().filter(counts) {
        add(scan, root, &SKILLS);
    }
    plugins::load(scan, &settings);
    for root in after_plugins.into_iter().filter(counts) {
        let walk = if root.kind == RootKind::Commands {
            &COMMANDS
        } else {
            &SKILLS
        };
        add(scan, root, walk);
    }
    scan.merge_links();
    plugins::tell_namesakes_apart(scan);
    scan.first_of_each_name_wins();
    let disabled: HashSet<_> = strings(&settings.value[switch_key(&settings)]).into_iter().collect();
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        // A plugin's skill answers to its bare name too.
        let in_plugin = scan.view.roots[skill.root].kind == RootKind::Plugin;
        let bare = skill.name.split_once(':').filter(|_| in_plugin).map(|(_, bare)| bare);
        if let Some(entry) = disabled.get(&*skill.name).or_else(|| disabled.get(bare?)) {
            skill.judge(Status::Disabled, settings.reason_at(Code::SwitchedOff, entry));
        }
    }
    write_listing(scan);
}

fn switch_off(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if scope == Some(Scope::Project) {
        return Err(AGENT.cannot(msg!(
            "switch a skill off for one project: it still sends such a skill to the model"
        )));
    }
    let key = key_in_use(&edits.plan.disk, edits.env);
    edits.edit(&settings_file(edits.env), Dialect::Commented, |root| {
        edits::add(root, &[key], &skill.name)
    })
}

fn switch_on(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if scope == Some(Scope::Project) {
        return Err(AGENT.cannot(msg!("switch a skill on for one project")));
    }
    let Some(Reason {
        code: Code::SwitchedOff,
        detail: entry,
        ..
    }) = &skill.reason
    else {
        return Err(AGENT.cannot(msg!("switch this skill on by itself")));
    };
    let entry = entry.as_deref();
    let key = key_in_use(&edits.plan.disk, edits.env);
    edits.edit(&settings_file(edits.env), Dialect::Commented, |root| {
        edits::remove(root, &[key], |name| Some(name) == entry)
    })
}

fn switch_plugin(plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
    if scope == Scope::Project {
        return Err(AGENT.cannot(msg!("switch a plugin for one project")));
    }
    edits::editing(plan, |edits| plugins::switch(edits, id, on))
}

fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let Some((old, new)) = renaming.names else {
        return Ok(());
    };
    edits::editing(plan, |edits| {
        let key = key_in_use(&edits.plan.disk, edits.env);
        edits.edit_if_usable(&settings_file(edits.env), Dialect::Commented, |root| {
            edits::rename_entries(root, &[key], renaming, |name| (name == old).then(|| new.to_owned()));
        })
    })
}

fn settings_file(env: &Environment) -> PathBuf {
    AGENT.folder(env).join("settings.json")
}

/// Where a file has both spellings, the older counts.
fn switch_key(settings: &Settings) -> &'static str {
    const OLDER: &str = "disabled_skills";
    if settings.value[OLDER].is_null() {
        "disabledSkills"
    } else {
        OLDER
    }
}

fn key_in_use(disk: &Disk, env: &Environment) -> &'static str {
    switch_key(&Settings::read(disk, &settings_file(env), Dialect::Commented).unwrap_or_default())
}

/// Files count in the order of their whole paths, so `notes-2/` comes before `notes/`.
fn add(scan: &mut Scan, root: Root, walk: &Walk) {
    let disk = scan.disk;
    if scan.view.roots.iter().any(|known| known.path == root.path) {
        return;
    }
    let mut found = walk.through(disk, &root.path);
    found.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    scan.add(root, found, |document: &_, skill: &mut Skill| {
        read::read(disk, document, skill)
    });
}

fn write_listing(scan: &mut Scan) {
    let limit = scan
        .env
        .var("SKILL_CHAR_BUDGET")
        .and_then(|limit| limit.parse().ok())
        .filter(|limit| *limit > 0)
        .unwrap_or(BUDGET);
    let mut needed = 0;
    let mut has_room = true;
    let mut in_names = 0;
    for (position, index) in scan.listed().into_iter().enumerate() {
        let skill = &mut scan.view.skills[index];
        let location = if scan.view.roots[skill.root].scope == Scope::Project {
            "project"
        } else {
            "user"
        };
        let name = text::escape_xml(&skill.name);
        let description = text::escape_xml(skill.described());
        let mut entry = format!(
            "<skill>\n  <name>{name}</name>\n  <description>{description}</description>\n  <location>{location}</location>\n</skill>\n"
        );
        skill.claim = text::js_len(&entry) as u32;
        needed += text::js_len(&entry);
        if needed > limit {
            entry = if std::mem::take(&mut has_room) {
                name
            } else {
                format!(", {name}")
            };
            in_names += text::js_len(&entry);
            if in_names > NAMES_BUDGET {
                skill.judge(Status::Hidden, Code::LeftOut);
                continue;
            }
            skill.judge(Status::Listed, Code::NoRoom);
        }
        skill.entry = Some(PromptEntry::new(position, entry, scan.in_full));
    }
    if !has_room {
        scan.view.frame.1.insert(0, '\n');
    }
    scan.view.budget = Some(Budget {
        needed,
        limit,
        bundled: 0,
    });
}
