//! Qwen Code: one level deep, the working folder only, and forgiving of bad YAML.

use super::kit::hooks::StartHooks;
use super::kit::program::Program;
use super::kit::scan::{Scan, wrong_type};
use super::kit::settings::{Dialect, Settings, strings};
use super::kit::table::{self, OnBadYaml, Reach, Reading, RootSource, Table};
use super::kit::walk::Walk;
use super::kit::{Abilities, Agent, Evidence, Loader, Place, Places, SwitchFiles, Switches};
use crate::base::reason::{Code, Reason};
use crate::base::{pattern, text};
use crate::frontmatter::fence::Fences;
use crate::frontmatter::{HIDE_KEY, Node, Value};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, Status};
use crate::os::platform;

pub const ID: AgentId = AgentId::new("qwen");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Qwen Code",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "qwen",
        package: "@qwen-code/qwen-code",
        checked: "0.24.4",
    }),
    places: Places {
        admin: Some(Place::At(ADMIN_FOLDER)),
        ..Places::at("${QWEN_HOME:-~/.qwen}", ".qwen/skills")
    },
    loader: Loader::Table(TABLE),
    switches: Switches::InSettings(SETTINGS),
    can_hide: true,
    precedence: "In Qwen Code the project's copy beats yours, and .qwen/skills beats .agents/skills.",
    listing_notes: &[
        "Past 8,000 characters, most of which its own skills take, Qwen Code sends only the first line of each description.",
    ],
    abilities: Abilities {
        start_hooks: Some(|env| StartHooks::new(SETTINGS.user.path(env), SETTINGS.dialect)),
        ..Abilities::NONE
    },
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Project(Reach::Here, &[".qwen", ".agents"]),
        RootSource::Own,
        RootSource::Shared,
        RootSource::Other(added),
    ],
    walk: Walk {
        depths: 1..=1,
        dot_folders: true,
        opens_by_name: true,
        ..Walk::EVERYWHERE
    },
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: true,
            opens: |line| (line == "---").then_some(3),
            closes: |line| (line == "---").then_some(0),
            may_stay_open: false,
        },
        on_bad_yaml: OnBadYaml::ReadLines,
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    finish: Some(|scan| {
        off_by_default(scan);
        fit_listing(scan);
    }),
    entry,
    ..Table::USUAL
};

const SETTINGS: SwitchFiles = SwitchFiles {
    keys: &["skills", "disabled"],
    dialect: Dialect::Commented,
    user: Place::By(|env| AGENT.folder(env).join("settings.json")),
    project: Some(|disk, env| {
        let folders = Reach::Here.folders(disk, env).into_iter();
        folders
            .map(|folder| folder.join(".qwen").join("settings.json"))
            .collect()
    }),
    admin: |env| vec![env.system_path(ADMIN_FOLDER).join("settings.json")],
};

const ADMIN_FOLDER: &str = platform::pick(
    "/etc/qwen-code",
    "/Library/Application Support/QwenCode",
    r"C:\ProgramData\qwen-code",
);

/// In characters of entries. Past it, descriptions are cut to their first line, and nothing is left out.
const BUDGET: usize = 8_000;
/// What the bundled skills take of that.
const BUNDLED: usize = 5_856;

fn settings(scan: &Scan) -> Vec<Settings> {
    let files = SETTINGS.all(scan.disk, scan.env);
    files
        .iter()
        .flat_map(|file| Settings::read(scan.disk, file, SETTINGS.dialect))
        .collect()
}

fn added(scan: &mut Scan) -> Vec<Root> {
    let env = scan.env;
    let files = settings(scan);
    let written = files
        .iter()
        .flat_map(|file| strings(&file.value["skills"]["directories"]));
    written
        .map(|path| Root::new(env.resolve(path, &env.project), RootKind::Settings, Scope::User))
        .collect()
}

/// `defaultDisabled` holds unless `enabled` names the skill.
fn off_by_default(scan: &mut Scan) {
    let files = settings(scan);
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let naming = |key: &str| {
            let is_it = |name: &&str| name.eq_ignore_ascii_case(&skill.name);
            files
                .iter()
                .find(|file| strings(&file.value["skills"][key]).iter().any(is_it))
        };
        if let Some(file) = naming("defaultDisabled").filter(|_| naming("enabled").is_none()) {
            skill.judge(Status::Disabled, file.reason_at(Code::SwitchedOff, "defaultDisabled"));
        }
    }
}

/// Within the budget, `when_to_use` follows the description.
fn fit_listing(scan: &mut Scan) {
    let listed = scan.listed();
    let mut whole = Vec::new();
    let mut needed = BUNDLED;
    for &index in &listed {
        let mut skill = scan.view.skills[index].clone();
        if let Some(when) = TABLE
            .reading
            .field(scan.disk, &skill, "when_to_use")
            .as_ref()
            .and_then(Node::text)
        {
            skill.description = Some(format!("{} — {when}", skill.described()).into());
        }
        needed += text::js_len(&entry(&skill, scan.view.root_of(&skill).scope));
        whole.push(skill.description);
    }
    for (index, whole) in listed.into_iter().zip(whole) {
        let skill = &mut scan.view.skills[index];
        let first_line = skill.described().lines().next().map(|line| line.trim().into());
        skill.description = if needed <= BUDGET { whole.clone() } else { first_line };
        if skill.description != whole {
            skill.judge(Status::Listed, Code::Shortened);
        }
    }
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    if !pattern!(r"^[\p{L}\p{N}_:.-]+$").is_match(&skill.name) {
        return Err(Reason::from(Code::NameCharacters).line(fields.line_of("name")));
    }
    table::check_types(fields, &["model"], |value| {
        matches!(value, Value::Text(_) | Value::Null)
    })?;
    match fields.get("paths").map(|paths| &paths.value) {
        Some(Value::List(globs)) if !globs.is_empty() => {
            let globs = Vec::from_iter(globs.iter().map(Node::key)).join(", ");
            skill.judge(
                Status::Skipped,
                Reason::from(Code::AwaitsFile)
                    .line(fields.line_of("paths"))
                    .detail(globs),
            );
        }
        None | Some(Value::List(_) | Value::Null) => {}
        Some(_) => return Err(wrong_type(fields, "paths")),
    }
    table::hide_by(fields, skill, &[HIDE_KEY], |flag| flag.scalar() == Some("true"));
    Ok(())
}

fn entry(skill: &Skill, scope: Scope) -> String {
    let [name, description] = [&skill.name, skill.described()].map(text::escape_xml);
    let level = if scope == Scope::User { "user" } else { "project" };
    format!(
        "<skill>\n<name>\n{name}\n</name>\n<description>\n{description} ({level})\n</description>\n<location>\n{level}\n</location>\n</skill>\n"
    )
}
