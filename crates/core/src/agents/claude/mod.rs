//! Claude Code: a skill's name is its folder's, a personal copy beats the project's, and no
//! content is bad enough to be refused.

mod headless;
mod layers;
mod listing;
mod logs;
mod plugin_contents;
mod plugins;
mod read;
mod synced;

use super::kit::plugins::{ENABLED, from_a_marketplace, set_enabled};
use super::kit::scan::{self, Scan};
use super::kit::settings::{self, Dialect, Settings};
use super::kit::walk::{ANY_DEPTH, Found, Shape, Walk};
use super::kit::{
    Abilities, Agent, Evidence, Loader, NameOnly, OwnSwitches, PerProject, Place, Places, Plugins, Renaming, Switch,
    Switches, Write,
};
use crate::agents::kit::edits::{self, SettingsEdits};
use crate::agents::kit::program::Program;
use crate::disk::Disk;
use crate::model::AgentId;

use super::kit::hooks::StartHooks;
use crate::base::error::Result;
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::edit::Planner;
use crate::model::{Root, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use layers::Layers;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("claude");

const SKILLS: Walk = Walk {
    depths: 1..=1,
    dot_folders: true,
    opens_by_name: true,
    ..Walk::EVERYWHERE
};
const COMMANDS: Walk = Walk {
    loose: Some(ANY_DEPTH),
    dot_folders: true,
    ..Walk::EVERYWHERE
};
const RESERVED_FOLDERS: [&str; 2] = ["synced", "anthropic-skills"];
/// Those that it reports without a terminal, and then some that it knows by name and offers only in one.
#[rustfmt::skip]
const BUILT_IN: [&str; 75] = [
    "agents", "auto-mode-setup", "autocompact", "batch", "claude-api", "clear", "code-review",
    "color", "compact", "config", "context", "dataviz", "debug", "deep-research",
    "doctor", "effort", "fast", "fewer-permission-prompts", "focus", "goal", "heapdump",
    "init", "insights", "list-agents", "loop", "mcp", "model", "output-style",
    "plugin-authoring", "recap", "reload-plugins", "reload-skills", "rename", "run", "run-skill-generator",
    "security-review", "simplify", "team-onboarding", "update-config", "usage", "verify", "workflow-authoring",

    "add-dir", "branch", "btw", "bug", "copy", "cost", "diff", "exit", "export", "feedback", "fork", "help", "hooks",
    "ide", "login", "logout", "memory", "permissions", "plan", "plugin", "release-notes", "resume", "rewind", "sandbox",
    "skills", "stats", "status", "statusline", "tasks", "terminal-setup", "theme", "upgrade", "vim",
];
const SAFE_MODE: &str = "CLAUDE_CODE_SAFE_MODE";
const OVERRIDES: &str = "skillOverrides";

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Claude Code",
    initials: Some("CC"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "claude",
        package: "@anthropic-ai/claude-code",
        checked: "2.1.358",
    }),
    places: Places {
        admin: Some(Place::By(layers::managed_folder)),
        reads_shared: false,
        ..Places::at("${CLAUDE_CONFIG_DIR:-~/.claude}", ".claude/skills")
    },
    loader: Loader::Own {
        scan,
        read: |disk, document, skill| {
            read::read(disk, document, skill, false);
            Ok(())
        },
    },
    switches: Switches::Own(OwnSwitches {
        reach: Switch::EveryCopyOfTheName,
        write: Write::Each {
            off: switch_off,
            on: switch_on,
        },
        follow,
        per_project: Some(PerProject {
            files: project_settings,
            switched_on: switched_on_here,
        }),
    }),
    can_hide: true,
    built_in: &BUILT_IN,
    precedence: "Claude Code goes by folder name. Your own copy beats the project's, and any skill beats a command.",
    listing_notes: &[
        "The budget grows with the model's context. Over it, Claude Code keeps every name and drops whole descriptions, sparing the skills you have used.",
    ],
    plugins: Plugins {
        switch: Some(switch_plugin),
        source: plugin_source,
        install: |id, source| from_a_marketplace("claude", "install", id, source),
    },
    abilities: Abilities {
        mcp_add: Some("claude mcp add --scope user skillscope --"),
        name_only: Some(NameOnly {
            claim: name_only_claim,
            make_room,
        }),
        projects,
        logs: Some(logs::logs),
        own_counts: logs::own_counts,
        headless: Some(&headless::HEADLESS),
        start_hooks: Some(|env| StartHooks::new(personal_file(env, Scope::User), Dialect::Strict)),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

fn scan(scan: &mut Scan) {
    let layers = Layers::load(scan);
    let user = AGENT.folder(scan.env);
    let projects = project_bases(scan);
    let managed = layers::managed_folder(scan.env).join(".claude").join("skills");
    let in_projects = |name| projects.iter().map(move |base| (base.join(name), Scope::Project));
    let own = |name| std::iter::once((user.join(name), Scope::User)).chain(in_projects(name));
    if scan.disk.exists(&managed) {
        skills_in(scan, Root::new(managed, RootKind::Managed, Scope::User));
    }
    for (path, scope) in own("skills") {
        skills_in(scan, Root::standard(path, scope));
    }
    for (path, scope) in own("commands") {
        commands_in(scan, Root::new(path, RootKind::Commands, scope), "");
    }
    apply_settings(scan, &layers);
    plugins::load(scan, &layers);
    synced::load(scan, &layers);
    if layers
        .variable(scan.env, SAFE_MODE)
        .is_some_and(|value| value == "1" || value == "true")
    {
        let reason = Reason::from(Code::OffByVariable).detail(SAFE_MODE);
        scan::overrule(&mut scan.view.skills, Status::Disabled, &reason);
    }
    // A command that two plugins name is listed for each.
    scan.merge_links_by(|root, skill| {
        if root.kind == RootKind::Plugin && !paths::is_skill_md(&skill.path) {
            &skill.name
        } else {
            ""
        }
    });
    settle_names(scan);
    listing::write(scan, &layers);
    let from_a_server = scan
        .disk
        .read_settings(&user.join("remote-settings.json"))
        .unwrap_or_default();
    if crate::base::pattern!("(?i)skill|plugin").is_match(&from_a_server) {
        scan.doubt(|_, _| true, msg!("an organisation's account may switch it off"));
    }
}

fn switch_off(edits: &mut SettingsEdits, view: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    if view.root_of(skill).kind == RootKind::Plugin {
        return Err(AGENT.cannot(msg!("switch off one skill of a plugin; switch off the whole plugin")));
    }
    set_override(
        edits,
        &file_to_write(edits.plan, scope.unwrap_or(Scope::User)),
        skill,
        Some("off"),
    )
}

fn switch_on(edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
    let Some(Reason {
        code: Code::SwitchedOff | Code::UserOnly | Code::NameOnly,
        path: Some(file),
        ..
    }) = &skill.reason
    else {
        return Err(AGENT.cannot(msg!("switch this skill on by itself")));
    };
    if scope == Some(Scope::Project) && *file == personal_file(edits.env, Scope::User) {
        return set_override(edits, &file_to_write(edits.plan, Scope::Project), skill, Some("on"));
    }
    let earlier = if skill.is_off() {
        edits.earlier_word(file, &[OVERRIDES, &skill.name], "off")
    } else {
        None
    };
    set_override(edits, file, skill, earlier.as_deref())
}

fn plugin_source(disk: &Disk, env: &Environment, root: &Root) -> Option<String> {
    let markets = Settings::or_empty(disk, &AGENT.folder(env).join("plugins").join("known_marketplaces.json")).value;
    let source = &markets[root.label.as_ref()?.rsplit_once('@')?.1]["source"];
    source["repo"].as_str().or(source["url"].as_str()).map(str::to_owned)
}

fn switch_plugin(plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
    // A plugin's switch goes where Claude Code's own command puts it, which is the stronger of the local files.
    let file = match layers::repository_file(&plan.disk, plan.env) {
        Some(file) if scope == Scope::Project && plan.project_settings.is_none() => file,
        _ => file_to_write(plan, scope),
    };
    edits::editing(plan, |edits| set_enabled(edits, &file, Dialect::Strict, id, on))
}

fn project_settings(_: &Disk, env: &Environment) -> Vec<PathBuf> {
    vec![
        personal_file(env, Scope::Project),
        base(env, Scope::Project).join("settings.json"),
    ]
}

fn switched_on_here(disk: &Disk, env: &Environment, view: &View, skills: &[&Skill]) -> Vec<PathBuf> {
    let files = layers::own_files(disk, env)
        .into_iter()
        .filter(|file| env.is_in_project(file));
    let files: Vec<_> = files.map(|file| Settings::or_empty(disk, &file)).collect();
    let is_named = |skill: &&&Skill| {
        files.iter().any(|file| match view.plugin_of(skill) {
            Some(plugin) => file.value[ENABLED][plugin] == true,
            None => file.value[OVERRIDES][&skill.name] == "on",
        })
    };
    skills.iter().filter(is_named).map(|skill| skill.real.clone()).collect()
}

fn name_only_claim(view: &View, skill: &Skill) -> Option<u32> {
    (view.root_of(skill).kind != RootKind::Plugin).then(|| listing::width(&listing::bare_entry(skill)) as u32)
}

fn make_room(plan: &mut Planner, scope: Scope, name_only: &[&Skill], unlisted: &[&Skill]) -> Result<()> {
    let file = personal_file(plan.env, scope);
    edits::editing(plan, |edits| {
        for (skills, value) in [(name_only, "name-only"), (unlisted, "user-invocable-only")] {
            for skill in skills {
                set_override(edits, &file, skill, Some(value))?;
            }
        }
        Ok(())
    })
}

fn projects(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    settings::folder_keys(&Settings::or_empty(disk, &state_file(env)).value["projects"])
}

fn follow(plan: &mut Planner, renaming: &Renaming) -> Result<()> {
    let Some((old, new)) = renaming.names else {
        return Ok(());
    };
    // A permission rule names a skill as `Skill(name)`, or with its arguments as `Skill(name *)`.
    let renamed_rule = |rule: &str| {
        let (start, rest) = ["Skill(/", "Skill("]
            .iter()
            .find_map(|start| Some((start, rule.strip_prefix(start)?)))?;
        let rest = rest.strip_prefix(old)?;
        (rest.starts_with([')', ' ']) || rest.starts_with(":*")).then(|| format!("{start}{new}{rest}"))
    };
    edits::editing(plan, |edits| {
        for file in &layers::own_files(&edits.plan.disk, edits.env) {
            edits.edit_if_usable(file, Dialect::Strict, |root| {
                edits::rename_key(root, &[OVERRIDES], renaming);
                for list in ["allow", "ask", "deny"] {
                    edits::rename_entries(root, &["permissions", list], renaming, renamed_rule);
                }
            })?;
        }
        Ok(())
    })
}

fn base(env: &Environment, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => AGENT.folder(env),
        Scope::Project => env.project.join(".claude"),
    }
}

/// The settings of a scope that are not shared with a team.
fn personal_file(env: &Environment, scope: Scope) -> PathBuf {
    base(env, scope).join(if scope == Scope::User {
        "settings.json"
    } else {
        "settings.local.json"
    })
}

fn file_to_write(plan: &Planner, scope: Scope) -> PathBuf {
    let chosen = plan.project_settings.clone().filter(|_| scope == Scope::Project);
    chosen.unwrap_or_else(|| personal_file(plan.env, scope))
}

/// Claude Code's record of trust and of which skills were used.
fn state_file(env: &Environment) -> PathBuf {
    env.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

fn set_override(edits: &mut SettingsEdits, file: &Path, skill: &Skill, value: Option<&str>) -> Result<()> {
    edits.edit(file, Dialect::Strict, |root| {
        edits::set(root, &[OVERRIDES], &skill.name, value.map(Into::into))
    })
}

/// The `.claude` folders from the project upwards, to the git root or to just below the home.
fn project_bases(scan: &Scan) -> Vec<PathBuf> {
    let home = scan.disk.real(&scan.env.home);
    let mut folders = scan.ancestors(|folder| folder == home || scan.disk.exists(&folder.join(".git")));
    folders.retain(|folder| *folder != home);
    // A linked worktree without skills of its own borrows the main checkout's.
    let main = folders
        .last()
        .filter(|top| !scan.disk.exists(&top.join(".claude/skills")))
        .and_then(|top| scan::main_checkout(scan.disk, top));
    folders
        .iter()
        .chain(&main)
        .map(|folder| folder.join(".claude"))
        .collect()
}

fn skills_in(scan: &mut Scan, root: Root) {
    let mut found = SKILLS.through(scan.disk, &root.path);
    for found in found.iter_mut().filter(|found| found.skip.is_none()) {
        let folder = paths::folder_name(&found.path);
        found.skip = RESERVED_FOLDERS
            .contains(&folder.to_lowercase().as_str())
            .then(|| Reason::from(Code::FolderSkipped).detail(folder));
    }
    if root.scope == Scope::User {
        let synced = synced::folder(scan.env);
        found.retain(|found| !synced::is_skill_in(&synced, &found.path));
    }
    add(scan, root, found, "", paths::folder_name);
}

/// Legacy commands: `sub/x.md` is named `sub:x`, and a folder with a `SKILL.md` is one skill.
fn commands_in<'a>(scan: &'a mut Scan, root: Root, prefix: &str) -> &'a mut [Skill] {
    let mut found = COMMANDS.through(scan.disk, &root.path);
    let skill_folders: Vec<_> = found
        .iter()
        .filter(|found| paths::is_skill_md(&found.path))
        .map(|found| paths::parent(&found.path).to_owned())
        .collect();
    found.retain(|found| {
        found.shape != Shape::Loose || !skill_folders.iter().any(|folder| folder == paths::parent(&found.path))
    });
    let top = root.path.clone();
    add(scan, root, found, prefix, move |path| {
        let named = if paths::is_skill_md(path) {
            paths::parent(path).to_owned()
        } else {
            path.with_extension("")
        };
        paths::slashed(&paths::relative(&named, &top)).replace('/', ":")
    })
}

fn add<'a>(
    scan: &'a mut Scan,
    root: Root,
    found: Vec<Found>,
    prefix: &str,
    name: impl Fn(&Path) -> String + Sync,
) -> &'a mut [Skill] {
    let disk = scan.disk;
    let in_plugin = root.kind == RootKind::Plugin;
    let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
        skill.name = format!("{prefix}{}", name(&skill.path));
        read::read(disk, document, skill, in_plugin);
        if in_plugin {
            Ok(())
        } else {
            read::check_name(document, skill)
        }
    });
    for skill in skills
        .iter_mut()
        .filter(|skill| skill.status == Status::Skipped && paths::is_skill_md(&skill.path))
    {
        skill.name = format!("{prefix}{}", name(&skill.path));
    }
    skills
}

/// Overrides hit every copy of a name, but no plugin's skills.
fn apply_settings(scan: &mut Scan, layers: &Layers) {
    const ONLY_PLUGINS: &str = "strictPluginOnlyCustomization";
    if let Some(file) = layers.managed().find(|file| {
        file.value[ONLY_PLUGINS] == true || settings::strings(&file.value[ONLY_PLUGINS]).contains(&"skills")
    }) {
        let first = scan
            .view
            .skills
            .iter()
            .take_while(|skill| scan.view.roots[skill.root].kind == RootKind::Managed)
            .count();
        scan::overrule(
            &mut scan.view.skills[first..],
            Status::Disabled,
            &file.reason_at(Code::SkillsOff, ONLY_PLUGINS),
        );
    }
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let Some((file, value)) = layers.get(&[OVERRIDES, &skill.name]) else {
            continue;
        };
        let (status, code) = match (value.as_str(), skill.status) {
            (Some("off"), _) => (Status::Disabled, Code::SwitchedOff),
            (Some("user-invocable-only"), Status::Listed) => (Status::Hidden, Code::UserOnly),
            (Some("name-only"), Status::Listed) => (Status::Listed, Code::NameOnly),
            _ => continue,
        };
        skill.judge(status, file.reason_at(code, &skill.name));
    }
}

/// The user and the model each get the first copy that is open to them.
fn settle_names(scan: &mut Scan) {
    for copies in scan.namesakes() {
        let skills = &scan.view.skills;
        let for_user = copies[0];
        let for_model = copies
            .iter()
            .copied()
            .find(|&index| skills[index].status == Status::Listed);
        copies
            .iter()
            .filter(|&&index| index != for_user && Some(index) != for_model)
            .for_each(|&loser| scan.shadow(loser, for_user));
    }
}
