//! Goose: any depth, the first root wins, and nothing hides a skill.

use super::kit::plugins::{self, Plugin};
use super::kit::scan::{self, Scan};
use super::kit::settings::{Dialect, Settings, strings};
use super::kit::table::{self, Namesakes, Needs, Reach, Reading, RootSource, Table, Winner};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Place, Places};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::frontmatter::fence::Fences;
use crate::frontmatter::{Node, Value};
use crate::model::{AgentId, Root, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use crate::os::platform;
use std::path::{Path, PathBuf};

pub const ID: AgentId = AgentId::new("goose");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Goose",
    evidence: Evidence::Source,
    places: Places {
        folder: Place::By(folder),
        project_root: ".goose/skills",
        ..Places::USUAL
    },
    loader: Loader::Table(TABLE),
    precedence: "In Goose the project's copy beats yours, and .agents/skills beats its own folders.",
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Project(Reach::Here, &[".agents", ".goose", ".claude"]),
        RootSource::Load(|scan| {
            for folder in Reach::Here.folders(scan.disk, scan.env) {
                add_plugins(scan, folder, Scope::Project);
            }
        }),
        RootSource::Shared,
        RootSource::Own,
        RootSource::User(Place::At("~/.claude/skills")),
        RootSource::User(Place::At("~/.config/agents/skills")),
        RootSource::Load(|scan| add_plugins(scan, &scan.env.folder(MOVED_BY, ""), Scope::User)),
    ],
    walk: Walk {
        dot_folders: true,
        ..Walk::EVERYWHERE
    },
    adjust: Some(|_, root, found| table::pass_over(root, found, |name| [".git", ".hg", ".svn"].contains(&name))),
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: |line| {
                line.find("---").map(|at| {
                    if line.trim_end().ends_with("---") {
                        line.len()
                    } else {
                        at + 3
                    }
                })
            },
            closes: |line| line.find("---"),
            may_stay_open: false,
            blank_lines_first: true,
        },
        needs: Needs {
            description: false,
            ..Needs::NAME_AND_DESCRIPTION
        },
        takes_any_value: true,
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        in_one_root: Winner::ByChance,
        ..Namesakes::EXACT
    },
    frame: ["", ""],
    entry: |skill, _| format!("• {} - {}\n", skill.name, skill.described()),
    ..Table::USUAL
};

const MOVED_BY: &str = "GOOSE_PATH_ROOT";

fn folder(env: &Environment) -> PathBuf {
    let usual = "${XDG_CONFIG_HOME:-~/.config}/goose";
    let usual = Place::At(platform::pick(
        usual,
        usual,
        "${APPDATA:-~/AppData/Roaming}/Block/goose/config",
    ));
    (env.var(MOVED_BY)).map_or_else(|| usual.path(env), |_| env.folder(MOVED_BY, "").join("config"))
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    table::check_types(fields, &["name", "description"], |value| {
        !matches!(value, Value::List(_) | Value::Map(_))
    })?;
    table::check_types(fields, &["metadata"], |value| {
        matches!(value, Value::Map(_) | Value::Null)
    })?;
    if skill.name.contains('/') {
        return Err(Reason::from(Code::NameCharacters).line(fields.line_of("name")));
    }
    scan::note_ignored_flag(fields, skill);
    Ok(())
}

fn add_plugins(scan: &mut Scan, base: &Path, scope: Scope) {
    let Scan { disk, env, .. } = *scan;
    for folder in disk.folders_in(&base.join(".agents").join("plugins")) {
        let name = paths::file_name(&folder);
        let config = Settings::read(disk, &AGENT.folder(env).join("config.yaml"), Dialect::Yaml).unwrap_or_default();
        let files = [
            (&env.project, "settings.local.json"),
            (&env.project, "settings.json"),
            (&env.home, "settings.json"),
        ];
        let files = files.map(|(base, file)| Settings::or_empty(disk, &base.join(".config/goose").join(file)));
        let names = |file: &Settings, key: &str| strings(&file.value[key]).contains(&&*name);
        let plugin = match files
            .iter()
            .find(|file| names(file, "disabledPlugins") || names(file, plugins::ENABLED))
        {
            Some(file) if names(file, "disabledPlugins") => Plugin::stated(&name, false, file),
            _ => Plugin::stated(
                &name,
                config.value["plugins"][&*paths::text(&folder)]["enabled"] != false,
                &config,
            ),
        };
        let root = Root::new(folder.join("skills"), RootKind::Plugin, scope).labelled(&name);
        scan.plugin(&plugin, |scan| _ = TABLE.add(&AGENT, scan, root));
    }
}
