//! Kilo Code: OpenCode's reading and permissions, with folders of its own. The last copy of a name that it finds wins.

mod trust;

use super::kit::family::{self, BORROWED, Family};
use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::table::{self, Namesakes, Winner};
use super::kit::walk::Walk;
use super::kit::{
    Agent, Evidence, InProjects, Loader, OwnSwitches, PerProject, Place, Places, Switch, Switches, Write,
};
use crate::base::reason::Reason;
use crate::base::{paths, pattern};
use crate::disk::{Disk, Document};
use crate::frontmatter::repair;
use crate::model::{AgentId, Root, Scope, Skill};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};
use trust::Walked;

pub const ID: AgentId = AgentId::new("kilo");

/// The weaker first, as are the lists below.
const OWN_NAMES: [&str; 2] = [".kilocode", ".kilo"];
const CONFIG_NAMES: [&str; 4] = ["kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc"];
const NAMES_IN_OWN_FOLDERS: [&str; 4] = ["kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json"];

static FAMILY: Family = Family {
    agent: &AGENT,
    variables: "KILO",
    first_agent: "code",
    // A switch is never written to a file of OpenCode's name, which OpenCode would obey too.
    config_names: CONFIG_NAMES.split_at(2).0,
    own_folders,
    config_files,
    read_settings: trust::read_settings,
};

const NAMESAKES: Namesakes = Namesakes {
    in_one_root: Winner::ByChance,
    ..Namesakes::EXACT
};

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Kilo Code",
    initials: Some("Kl"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "kilo",
        package: "@kilocode/cli",
        checked: "7.7.9",
    }),
    places: Places {
        is_installed: Some(is_installed),
        user_root: Some(Place::At("~/.kilo/skills")),
        admin: Some(Place::By(|env| FAMILY.admin_folder(env))),
        in_projects: InProjects::WhatLiesThere,
        ..Places::at("${XDG_CONFIG_HOME:-~/.config}/kilo", ".kilo/skills")
    },
    loader: Loader::Own {
        scan,
        read: |_, document, skill| read(document, skill),
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: |edits, _, skill, scope| FAMILY.deny(edits, skill, scope),
            on: |edits, _, skill, scope| FAMILY.allow(edits, skill, scope),
        },
        follow: |plan, renaming| FAMILY.follow(plan, renaming),
        per_project: Some(PerProject {
            files: |disk, env| FAMILY.project_settings(disk, env, ".kilo"),
            switched_on: |disk, env, _, skills| FAMILY.named_here(disk, env, skills),
        }),
    }),
    built_in: &["kilo-config"],
    precedence: "In Kilo Code a folder from the settings wins, then ~/.kilo, the project's .kilo, ~/.config/kilo, and last .agents and .claude.",

    ..Agent::USUAL
};

fn is_installed(disk: &Disk, env: &Environment) -> bool {
    disk.is_folder(&AGENT.folder(env)) || OWN_NAMES.iter().any(|name| disk.is_folder(&env.home.join(name)))
}

fn scan(scan: &mut Scan) {
    let layers = FAMILY.layers(scan);
    let Scan { disk, env, .. } = *scan;
    let tops = tops(disk, env);
    let mut walked = Vec::new();
    for (root, walk) in roots(disk, env) {
        let top = tops
            .iter()
            .find(|top| root.scope == Scope::Project && root.path.starts_with(top));
        walked.push(Walked::of(disk, root, walk, top));
    }
    for entry in family::added_paths(&layers) {
        let (root, is_free) = trust::added_root(disk, env, &layers, entry);
        walked.push(Walked::of(
            disk,
            root,
            &Walk::EVERYWHERE,
            Some(&tops[0]).filter(|_| !is_free),
        ));
    }
    trust::add_all(scan, walked, &tops[0]);
    trust::doubt_for_an_account(scan);
    scan.merge_links();
    let rivals = NAMESAKES.choose_winners(scan);
    FAMILY.hide_denied(scan, &layers);
    family::list(scan, table::told(scan, &rivals));
}

fn read(document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
    family::read(document, skill, |line| {
        let quoted = family::with_bare_colon(line).map(|(key, value)| repair::quoted(line, key, value));
        quoted.or_else(|| parted_after_quotes(line))
    })
}

/// Its parser lets the next key follow a closing quote on the same line.
fn parted_after_quotes(line: &str) -> Option<String> {
    let parts = pattern!(r#"^([\w-]+: +(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*")) +(\w[^:]*: .*)$"#).captures(line)?;
    Some(format!("{}\n{}", &parts[1], &parts[2]))
}

/// The top of the repository, or outside one the project itself; then, for a worktree, the top of its main checkout.
fn tops(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let top = table::git_root(disk, env);
    [top.to_owned()]
        .into_iter()
        .chain(scan::main_checkout(disk, top))
        .collect()
}

/// In a worktree, the folders of the main checkout that stand where the project and those above it do.
fn in_main_checkout(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let [top, main] = &tops(disk, env)[..] else {
        return Vec::new();
    };
    let counterpart = |folder: &Path| paths::moved(folder, top, main);
    env.project.ancestors().map_while(counterpart).collect()
}

/// All but those from the settings, weakest first. So a folder further up beats a nearer one.
fn roots(disk: &Disk, env: &Environment) -> Vec<(Root, &'static Walk)> {
    let mut borrowed = FAMILY.borrowed(env);
    borrowed.reverse();
    let mut roots = Vec::from_iter(
        borrowed
            .iter()
            .filter(|name| **name != ".claude" || !has_moved_from_claude(disk, env))
            .map(|name| (family::borrowed_from_home(env, name), &BORROWED)),
    );
    let mut folders = in_main_checkout(disk, env);
    folders.extend(
        table::Reach::UpToGitRoot
            .folders(disk, env)
            .into_iter()
            .map(Path::to_owned),
    );
    for folder in folders {
        for name in &borrowed {
            roots.push((
                Root::standard(folder.join(name).join("skills"), Scope::Project),
                &BORROWED,
            ));
        }
    }
    for (folder, scope) in own_folders(disk, env) {
        for name in ["skill", "skills"] {
            roots.push((Root::standard(folder.join(name), scope), &Walk::EVERYWHERE));
        }
    }
    roots
}

fn project_folders(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let mut folders = scan::up_to_git_root(disk, env);
    folders.retain(|_| !env.flag("KILO_DISABLE_PROJECT_CONFIG"));
    folders
}

/// Weakest first.
fn own_folders(disk: &Disk, env: &Environment) -> Vec<(PathBuf, Scope)> {
    let mut folders = vec![(AGENT.folder(env), Scope::User)];
    let mut in_project = project_folders(disk, env);
    if !in_project.is_empty() {
        in_project.splice(..0, in_main_checkout(disk, env));
    }
    for folder in in_project.iter().filter(|folder| **folder != env.home) {
        folders.extend(OWN_NAMES.map(|name| (folder.join(name), Scope::Project)));
    }
    folders.extend(OWN_NAMES.map(|name| (env.home.join(name), Scope::User)));
    let extra = env.var("KILO_CONFIG_DIR");
    folders.extend(extra.map(|folder| (env.resolve(folder, &env.project), Scope::User)));
    folders
}

fn config_files(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let global = AGENT.folder(env);
    let mut files = vec![global.join("config.json")];
    files.extend(CONFIG_NAMES.map(|name| global.join(name)));
    files.extend(env.var("KILO_CONFIG").map(|file| env.resolve(file, &env.project)));
    let in_project = project_folders(disk, env);
    for names in CONFIG_NAMES.chunks(2) {
        for folder in in_project.iter().rev() {
            files.extend(names.iter().map(|name| folder.join(name)));
        }
    }
    for (folder, _) in &own_folders(disk, env)[1..] {
        files.extend(NAMES_IN_OWN_FOLDERS.map(|name| folder.join(name)));
    }
    files
}

/// Once it has copied Claude Code's skills, it no longer reads those of the user.
fn has_moved_from_claude(disk: &Disk, env: &Environment) -> bool {
    let is_moved = [
        "CLAUDE_CONFIG_DIR",
        "KILO_CONFIG_DIR",
        "KILO_CONFIG",
        "KILO_CONFIG_CONTENT",
    ]
    .iter()
    .any(|name| env.var(name).is_some());
    !is_moved
        && disk.exists(
            &env.folder("XDG_STATE_HOME", ".local/state")
                .join("kilo")
                .join("claude-migration.json"),
        )
}
