//! Amp: reads Claude Code's folders too, down to every version of every plugin in its cache.

use super::kit::Rule;
use super::kit::family::wildcard;
use super::kit::program::Program;
use super::kit::scan::Scan;
use super::kit::settings::strings;
use super::kit::settings::{Dialect, Settings};
use super::kit::table::{self, Namesakes, Reach, Reading, RootSource, Table, Winner};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, Loader, Places, SHARED_ROOT};
use crate::base::language::msg;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::frontmatter::Node;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{Value, standard};
use crate::model::Status;
use crate::model::{AgentId, Root, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use crate::os::platform;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("amp");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Amp",
    evidence: Evidence::Recorded,
    unknown: &[Rule::Hiding, Rule::Budget],
    program: Some(Program {
        command: "amp",
        package: "@ampcode/cli",
        checked: "0.0.1790142911-g7618fb",
    }),
    places: Places::at("~/.config/amp", SHARED_ROOT),
    loader: Loader::Table(TABLE),
    precedence: "In Amp your copy beats the project's, and any other folder beats Claude Code's.",
    listing_notes: &[
        "Amp's prompt cannot be seen without an account. These are the skills that it loads, in a usual form.",
    ],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Other(shared),
        RootSource::Own,
        RootSource::Project(Reach::AllAbove, &[".agents"]),
        RootSource::Other(of_claude_code),
        RootSource::Other(added),
    ],
    walk: Walk {
        depths: 0..=5,
        dot_folders: true,
        node_modules: false,
        ..Walk::EVERYWHERE
    },
    adjust: Some(any_letter_case),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: fence::whole_line,
            closes: |line| fence::whole_line(line).map(|_| 0),
            may_stay_open: false,
            blank_lines_first: false,
        },
        wants_indents: true,
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        in_one_root: Winner::ByChance,
        ..Namesakes::EXACT
    },
    finish: Some(doubt),
    ..Table::USUAL
};

/// Strongest first. Of a project's, only the nearest counts.
fn settings_files(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    let present = |folder: PathBuf| {
        ["settings.json", "settings.jsonc"]
            .map(|name| folder.join(name))
            .into_iter()
            .find(|file| disk.exists(file))
    };
    let admin = env.system_path(platform::pick(
        "/etc/ampcode",
        "/Library/Application Support/ampcode",
        r"C:\ProgramData\ampcode",
    ));
    let top = table::git_root(disk, env);
    let mut folders = env.project.ancestors().take_while(|folder| folder.starts_with(top));
    let nearest = folders.find_map(|folder| present(folder.join(".amp")));
    let moved = env.var("AMP_SETTINGS_FILE").map(|file| env.resolve(file, &env.project));
    let user = moved.or_else(|| present(env.folder("XDG_CONFIG_HOME", ".config").join("amp")));
    [Some(admin.join("managed-settings.json")), nearest, user]
        .into_iter()
        .flatten()
        .collect()
}

/// The strongest file that sets it decides.
fn setting(scan: &Scan, key: &str) -> serde_json::Value {
    let files = settings_files(scan.disk, scan.env).into_iter();
    let mut files = files.flat_map(|file| Settings::read(scan.disk, &file, Dialect::Commented));
    files
        .find_map(|file| file.value.get(format!("amp.{key}")).cloned())
        .unwrap_or_default()
}

/// Its server writes the prompt, and its account has settings of its own.
fn doubt(scan: &mut Scan) {
    let Scan { disk, env, .. } = *scan;
    let [disabled, enabled] = ["tools.disable", "tools.enable"].map(|key| setting(scan, key));
    let names_it = |list| {
        strings(list)
            .iter()
            .any(|tool| wildcard(tool.trim_start_matches("builtin:"), "skill"))
    };
    if names_it(&disabled) || !(strings(&enabled).is_empty() || names_it(&enabled)) {
        scan.doubt(|_, _| true, msg!("its settings turn its tool for skills off"));
    }
    let data = disk.real(&env.folder("XDG_DATA_HOME", ".local/share").join("amp"));
    let entries = disk
        .is_folder(&data)
        .then(|| disk.list(&data).ok())
        .flatten()
        .unwrap_or_default();
    let mut managed = entries
        .iter()
        .filter(|entry| entry.name.to_string_lossy().starts_with("workspace-managed-settings-"));
    if managed.any(|entry| {
        disk.read_settings(&data.join(&entry.name))
            .is_ok_and(|text| text.contains("skills."))
    }) {
        scan.doubt(|_, _| true, msg!("an organisation's account may switch it off"));
    }
}

fn shared(scan: &mut Scan) -> Vec<Root> {
    if setting(scan, "skills.disableGlobalAgentsSkills") == true {
        return Vec::new();
    }
    let home = &scan.env.home;
    vec![
        Root::standard(home.join(".config/agents/skills"), Scope::User),
        Root::shared(home),
    ]
}

fn of_claude_code(scan: &mut Scan) -> Vec<Root> {
    if setting(scan, "skills.disableClaudeCodeSkills") == true {
        return Vec::new();
    }
    let folders = Reach::AllAbove.folders(scan.disk, scan.env).into_iter();
    let mut roots: Vec<_> = folders
        .map(|folder| Root::standard(folder.join(".claude/skills"), Scope::Project))
        .collect();
    let user = scan.env.home.join(".claude");
    roots.push(Root::standard(user.join("skills"), Scope::User));
    roots.push(Root::new(user.join("plugins/cache"), RootKind::Plugin, Scope::User).labelled("Claude Code"));
    roots
}

fn added(scan: &mut Scan) -> Vec<Root> {
    let env = scan.env;
    for file in settings_files(scan.disk, env) {
        scan.settings(&file, Dialect::Commented);
    }
    let list = setting(scan, "skills.path");
    let written = list.as_str().into_iter().flat_map(std::env::split_paths);
    let written = written.filter(|path| !paths::text(path).trim().is_empty());
    let root = |path: PathBuf| {
        Root::new(
            env.resolve(paths::text(&path).trim(), &env.project),
            RootKind::Settings,
            Scope::User,
        )
    };
    written.map(root).collect()
}

fn any_letter_case(_: &Disk, _: &Root, found: &mut Found) {
    found.skip.take_if(|skip| skip.code == Code::WrongFileName);
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    if let Some(fault) = standard::name_faults(&skill.name).into_iter().next() {
        return Err(fault.line(fields.line_of("name")));
    }
    let is_set = |node: &Node| match &node.value {
        Value::Null | Value::Bool(false) => false,
        Value::Text(text) => !text.is_empty(),
        _ => node.scalar() != Some("0"),
    };
    if fields.get("isolatedContext").is_some_and(is_set) {
        let reason = Reason::from(Code::SkippedByKey).line(fields.line_of("isolatedContext"));
        skill.judge(Status::Skipped, reason.detail("isolatedContext"));
    }
    Ok(())
}
