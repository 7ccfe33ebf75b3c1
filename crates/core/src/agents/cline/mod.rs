//! Cline: the user's copy beats the project's, the model gets names alone, and a skill's switch is in its own file.

mod plugins;

use super::kit::program::Program;
use super::kit::scan::Scan;
use super::kit::settings::{Settings, strings};
use super::kit::table::{self, Namesakes, Needs, Reach, Reading, RootSource, Table, Winner};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Places, Switches, scan};
use crate::base::reason::Code;
use crate::base::reason::Reason;
use crate::disk::Disk;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{Node, Value};
use crate::model::Status;
use crate::model::{AgentId, Skill};
use crate::os::environment::Environment;

pub const ID: AgentId = AgentId::new("cline");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Cline",
    initials: Some("Cn"),
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "cline",
        package: "cline",
        checked: "3.0.76",
    }),
    places: Places::at("${CLINE_DIR:-~/.cline}", ".cline/skills"),
    loader: Loader::Table(TABLE),
    switches: Switches::InSkill("disabled"),
    precedence: "In Cline your copy beats the project's, and .agents/skills beats .cline/skills.",
    listing_notes: &["Cline tells the model only the names of skills, and no descriptions."],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Other(plugins::managed),
        RootSource::Load(plugins::with_code),
        RootSource::Shared,
        RootSource::Own,
        RootSource::Project(Reach::GitRoot, &[".agents", ".claude", ".cline", ".clinerules"]),
        RootSource::Load(plugins::portable),
    ],
    walk: Walk {
        depths: 0..=1,
        dot_folders: true,
        ..Walk::EVERYWHERE
    },
    reading: Reading {
        fences: Fences {
            bom: true,
            lone_cr: false,
            opens: |line| (line == "---").then_some(3),
            closes: fence::line_start,
            may_stay_open: false,
            blank_lines_first: false,
        },
        wants_indents: true,
        needs: Needs {
            frontmatter: false,
            name: false,
            description: false,
            body: true,
        },
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        ignore_case: true,
        in_one_root: Winner::ByChance,
        ..Namesakes::EXACT
    },
    finish: Some(hide_all_without_the_tool),
    frame: ["Available skills: ", ""],
    entry: |skill, _| format!("{}, ", skill.name),
    ..Table::USUAL
};

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    table::check_types(fields, &["disabled", "enabled"], |value| {
        matches!(value, Value::Bool(_) | Value::Null)
    })?;
    skill.name = skill.name.trim().to_owned();
    skill.description.take_if(|description| description.is_empty());
    scan::note_ignored_flag(fields, skill);
    match fields.get("disabled") {
        Some(_) => table::off_in_file(fields, skill, "disabled", true),
        None => table::off_in_file(fields, skill, "enabled", false),
    }
    Ok(())
}

fn settings(disk: &Disk, env: &Environment) -> Settings {
    let moved = |variable| env.var(variable).map(|path| env.resolve(path, &env.project));
    let data = moved("CLINE_DATA_DIR").unwrap_or(AGENT.folder(env).join("data"));
    Settings::or_empty(
        disk,
        &moved("CLINE_GLOBAL_SETTINGS_PATH").unwrap_or(data.join("settings").join("global-settings.json")),
    )
}

fn hide_all_without_the_tool(scan: &mut Scan) {
    let settings = settings(scan.disk, scan.env);
    if strings(&settings.value["disabledTools"]).contains(&"skills") {
        let told = scan.view.skills.iter_mut().filter(|skill| skill.status.is_loaded());
        told.for_each(|skill| skill.judge(Status::Hidden, settings.reason_at(Code::WithoutTool, "skills")));
    }
}
