//! OpenClaw: works in a workspace of its own and in no project, and loads a skill only if what it asks for is there.

use super::kit::program::Program;
use super::kit::scan::{self, Scan};
use super::kit::settings::{Dialect, Settings, strings};
use super::kit::table::{self, Namesakes, Needs, OnBadYaml, Reading, RootSource, Table, Winner};
use super::kit::walk::{Found, Walk};
use super::kit::{Agent, Evidence, InProjects, Loader, Place, Places};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{self, HIDE_KEY};
use crate::model::{AgentId, Root, RootKind, Scope, Status};
use crate::os::environment::Environment;
use crate::os::platform;
use serde_json::Value;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("openclaw");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "OpenClaw",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "openclaw",
        package: "openclaw",
        checked: "2026.9.6",
    }),
    places: Places {
        folder: Place::By(folder),
        in_projects: InProjects::Nothing,
        ..Places::USUAL
    },
    loader: Loader::Table(TABLE),
    can_hide: true,
    precedence: "In OpenClaw the workspace's copy wins, then ~/.agents/skills, then its own folder. It reads no project.",
    listing_notes: &[
        "These are the skills that OpenClaw says it shows the model, in a usual form. Its budget is not shown here.",
    ],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Other(workspace_and_shared),
        RootSource::Own,
        RootSource::Other(added),
    ],
    walk: Walk {
        depths: 0..=6,
        stops_at_skill: true,
        node_modules: false,
        opens_by_name: true,
        ..Walk::EVERYWHERE
    },
    adjust: Some(keep_links_inside),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: true,
            opens: fence::whole_line,
            closes: |line| fence::whole_line(line).map(|_| 0),
            may_stay_open: false,
        },
        on_bad_yaml: OnBadYaml::QuoteDescription,
        needs: Needs {
            name: false,
            ..Needs::NAME_AND_DESCRIPTION
        },
        takes_any_value: true,
        judge: |fields, skill| {
            skill.name = skill.name.trim().to_owned();
            if let Some(list) = fields.get("description").filter(|node| node.scalar().is_none()) {
                skill.description = Some(list.key().into());
            }
            table::hide_by(fields, skill, &[HIDE_KEY], frontmatter::means_yes);
            Ok(())
        },
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        in_one_root: Winner::LastFolder,
        ..Namesakes::EXACT
    },
    finish: Some(check_requirements),
    entry: |skill, _| {
        let [name, description] = [&skill.name, skill.described()].map(text::escape_xml);
        scan::xml_entry(&name, &description, &paths::text(&skill.path))
    },
    ..Table::USUAL
};

fn folder(env: &Environment) -> PathBuf {
    env.folder("OPENCLAW_STATE_DIR", ".openclaw")
}

fn settings_file(env: &Environment) -> PathBuf {
    folder(env).join("openclaw.json")
}

fn settings(scan: &Scan) -> Value {
    Settings::read(scan.disk, &settings_file(scan.env), Dialect::Loose)
        .unwrap_or_default()
        .value
}

/// With its own folder moved, it leaves the shared one alone.
fn workspace_and_shared(scan: &mut Scan) -> Vec<Root> {
    let env = scan.env;
    let workspace = match settings(scan)["agents"]["defaults"]["workspace"].as_str() {
        Some(moved) => env.resolve(moved, &env.home),
        None => folder(env).join("workspace"),
    };
    let root = |path| Root::standard(workspace.join(path), Scope::User).labelled(env.language.local("Workspace"));
    let mut roots = vec![root("skills"), root(".agents/skills")];
    roots.extend((folder(env) == env.home.join(".openclaw")).then(|| Root::shared(&env.home)));
    roots
}

fn added(scan: &mut Scan) -> Vec<Root> {
    let env = scan.env;
    let settings = settings(scan);
    let written = strings(&settings["skills"]["load"]["extraDirs"]).into_iter();
    written
        .map(|path| Root::new(env.resolve(path, &env.home), RootKind::Settings, Scope::User))
        .collect()
}

/// A skill's file must lie in its folder. In the workspace and in added roots, that folder must lie in the root too.
fn keep_links_inside(disk: &Disk, root: &Root, found: &mut Found) {
    let is_strict = root.label.is_some() || root.kind == RootKind::Settings;
    if found.skip.is_some() {
        return;
    }
    if !found.real.starts_with(disk.real(paths::parent(&found.path))) {
        found.skip = Some(Code::LinkedFile.into());
    } else if is_strict && !found.real.starts_with(disk.real(&root.path)) {
        found.skip = Some(Reason::at(Code::LinkLeavesRoot, &root.path));
    }
}

fn check_requirements(scan: &mut Scan) {
    let disk = scan.disk;
    let env = scan.env;
    let settings = settings(scan);
    for skill in scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded()) {
        let metadata = TABLE.reading.field(disk, skill, "metadata").map(|node| node.to_json());
        // `clawdbot` is its earlier name.
        let asked = metadata
            .iter()
            .flat_map(|all| ["openclaw", "clawdbot"].map(|key| &all[key]))
            .find(|asked| asked.is_object());
        let entry = &settings["skills"]["entries"][&skill.name];
        if let Some(lacking) = asked.and_then(|asked| first_unmet(asked, entry, &settings, disk, env)) {
            skill.judge(Status::Disabled, Reason::from(Code::Unmet).detail(lacking));
        }
    }
}

/// `entry` is the skill's own part of the settings, which can supply variables.
fn first_unmet(asked: &Value, entry: &Value, settings: &Value, disk: &Disk, env: &Environment) -> Option<String> {
    let systems = strings(&asked["os"]);
    if !systems.is_empty() && !systems.iter().any(|system| platform::NAMES.contains(system)) {
        return Some(systems.join(" / "));
    }
    if asked["always"] == true {
        return None;
    }
    let needs = |key: &str| strings(&asked["requires"][key]);
    let is_installed = |name: &str| super::kit::program::on_path(disk, &env.search_path(), name).is_some();
    let is_set = |name: &str| {
        env.var(name).is_some()
            || entry["env"][name].is_string()
            || (asked["primaryEnv"] == name && !entry["apiKey"].is_null())
    };
    let is_configured = |path: &str| {
        let value = path.split('.').fold(settings, |value, key| &value[key]);
        !value.is_null() && *value != false && *value != "" && *value != 0
    };
    let any_of = needs("anyBins");
    if !any_of.is_empty() && !any_of.iter().any(|name| is_installed(name)) {
        return Some(any_of.join(" / "));
    }
    let lacking = |key, is_there: &dyn Fn(&str) -> bool| needs(key).into_iter().find(|name| !is_there(name));
    let first = lacking("bins", &is_installed)
        .or(lacking("env", &is_set))
        .or(lacking("config", &is_configured));
    first.map(str::to_owned)
}
