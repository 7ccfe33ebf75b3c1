//! Cline: the user's copy beats the project's, the model gets names alone, and a skill's switch is in its own file.

use super::kit::program::Program;
use super::kit::table::{self, Namesakes, Needs, Reach, Reading, RootSource, Table, Winner};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Places, Switches, scan};
use crate::base::reason::Reason;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{Node, Value};
use crate::model::{AgentId, Skill};

pub const ID: AgentId = AgentId::new("cline");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Cline",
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
        RootSource::Shared,
        RootSource::Own,
        RootSource::Project(Reach::GitRoot, &[".agents", ".claude", ".cline", ".clinerules"]),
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
        },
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
