//! Droid: any depth, plain names only, and a copy that it rejects still keeps its namesakes out.

mod listing;
mod settings;

use super::kit::program::Program;
use super::kit::scan::Scan;
use super::kit::table::{self, Namesakes, Needs, OnBadYaml, Reach, Reading, RootSource, Table};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Places, Switches};
use crate::base::reason::{Code, Reason};
use crate::base::text;
use crate::frontmatter::fence::{self, Fences};
use crate::frontmatter::{HIDE_KEY, Node, Value};
use crate::model::{AgentId, Root, RootKind, Scope, Skill};
use crate::os::environment::Environment;
use std::path::PathBuf;

pub const ID: AgentId = AgentId::new("droid");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Droid",
    evidence: Evidence::Recorded,
    program: Some(Program {
        command: "droid",
        package: "droid",
        checked: "0.225.2",
    }),
    places: Places {
        admin: Some(settings::ADMIN_FOLDER),
        ..Places::at("${FACTORY_HOME_OVERRIDE:-~}/.factory", ".factory/skills")
    },
    loader: Loader::Table(TABLE),
    switches: Switches::InSettings(settings::FILES),
    can_hide: true,
    precedence: "In Droid the copy in the nearest folder wins, and .factory/skills beats .agents/skills.",
    listing_notes: &[
        "Droid's budget is 6% of the size at which it compacts a conversation. Over it, skills go by name alone.",
    ],
    ..Agent::USUAL
};

const TABLE: Table = Table {
    sources: &[
        RootSource::Load(|scan| settings::add_plugins(scan, 0)),
        RootSource::Project(Reach::UpToGitRoot, &[".factory", ".agents", ".agent"]),
        RootSource::Load(|scan| settings::add_plugins(scan, 1)),
        RootSource::Own,
        RootSource::Other(shared),
        RootSource::Load(|scan| settings::add_plugins(scan, 2)),
    ],
    walk: Walk {
        depths: 1..=usize::MAX,
        stops_at_skill: true,
        dot_folders: true,
        opens_by_name: true,
        ..Walk::EVERYWHERE
    },
    reading: Reading {
        fences: Fences {
            bom: false,
            lone_cr: false,
            opens: |line| (line == "---").then_some(3),
            closes: fence::line_start,
            may_stay_open: false,
            blank_lines_first: false,
        },
        on_bad_yaml: OnBadYaml::ReadLines,
        needs: Needs {
            frontmatter: true,
            name: true,
            description: false,
            body: true,
        },
        judge,
        ..Reading::STANDARD
    },
    namesakes: Namesakes {
        ignore_case: true,
        rejected_hold: true,
        ..Namesakes::EXACT
    },
    finish: Some(settings::doubt_for_an_account),
    list: Some(listing::write),
    ..Table::USUAL
};

fn home(env: &Environment) -> PathBuf {
    env.folder("FACTORY_HOME_OVERRIDE", "")
}

fn shared(scan: &mut Scan) -> Vec<Root> {
    let home = home(scan.env);
    vec![
        Root::shared(&home),
        Root::new(home.join(".agent").join("skills"), RootKind::Standard, Scope::User),
    ]
}

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    table::plain_name_only(fields, skill)?;
    table::check_types(fields, &["license", "compatibility"], |value| {
        matches!(value, Value::Text(_))
    })?;
    table::check_types(fields, &["allowed-tools", "tools"], |value| match value {
        Value::List(items) => items.iter().all(|item| item.text().is_some()),
        other => matches!(other, Value::Text(_)),
    })?;
    table::check_types(fields, &["metadata"], |value| matches!(value, Value::Map(_)))?;
    table::check_types(fields, &[HIDE_KEY, "user-invocable", "enabled"], |value| {
        matches!(value, Value::Bool(_))
    })?;
    let description = match skill.description.as_deref() {
        None => return Err(Reason::from(Code::NoDescription).line(fields.line_of("description"))),
        Some("") => "No description provided".into(),
        Some(description) => text::one_line(description),
    };
    skill.description = Some(description.into());
    table::hide_by(fields, skill, &[HIDE_KEY], Node::is_true);
    table::off_in_file(fields, skill, "enabled", false);
    Ok(())
}
