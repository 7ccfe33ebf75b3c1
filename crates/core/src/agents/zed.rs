//! Zed: the two shared folders alone, one level deep, and plain names only.

use super::kit::scan::{self, Scan};
use super::kit::table::{self, Reach, Reading, RootSource, Table};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Place, Places};
use crate::base::language::msg;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::frontmatter::fence::Fences;
use crate::frontmatter::{HIDE_KEY, Node, Value, standard};
use crate::model::{AgentId, Budget, Scope, Skill, Status};
use crate::os::platform;

pub const ID: AgentId = AgentId::new("zed");

pub static AGENT: Agent = Agent {
    id: ID,
    name: "Zed",
    evidence: Evidence::Source,
    places: Places {
        folder: Place::At(platform::pick(
            "${XDG_CONFIG_HOME:-~/.config}/zed",
            "~/.config/zed",
            "${APPDATA:-~/AppData/Roaming}/Zed",
        )),
        user_root: Some(Place::At("~/.agents/skills")),
        ..Places::USUAL
    },
    loader: Loader::Table(Table {
        sources: &[RootSource::Project(Reach::Here, &[".agents"]), RootSource::Shared],
        walk: Walk {
            depths: 1..=1,
            dot_folders: true,
            ..Walk::EVERYWHERE
        },
        reading: Reading {
            fences: Fences {
                bom: false,
                lone_cr: false,
                opens: |line| line.starts_with("---").then_some(line.len()),
                closes: |line| (line == "---").then_some(0),
                may_stay_open: false,
                blank_lines_first: true,
            },
            size_limit: Some(102_400),
            takes_any_value: true,
            judge,
            ..Reading::STANDARD
        },
        finish: Some(|scan| {
            scan.doubt(
                |root, _| root.scope == Scope::Project,
                msg!("it reads a project's skills only once you trust the project"),
            )
        }),
        list: Some(list),
        ..Table::USUAL
    }),
    can_hide: true,
    built_in: &["create-skill"],
    precedence: "In Zed the project's copy beats yours.",
    listing_notes: &["Past 50 KiB of names and descriptions, Zed leaves the remaining skills out."],
    ..Agent::USUAL
};

/// In bytes of names and descriptions.
const BUDGET: usize = 51_200;

fn judge(fields: &Node, skill: &mut Skill) -> Result<(), Reason> {
    table::check_types(fields, &["name", "description"], |value| {
        !matches!(value, Value::List(_) | Value::Map(_))
    })?;
    table::check_types(fields, &[HIDE_KEY], |value| matches!(value, Value::Bool(_)))?;
    let mut faults = standard::name_faults(&skill.name).into_iter();
    if let Some(fault) = faults.find(|fault| fault.code != Code::NameDoubleHyphen) {
        return Err(fault.line(fields.line_of("name")));
    }
    table::hide_by(fields, skill, &[HIDE_KEY], Node::is_true);
    Ok(())
}

/// The user's skills come first. The first that does not fit ends the listing.
fn list(scan: &mut Scan, mut order: Vec<usize>) {
    let view = &mut scan.view;
    order.sort_by_key(|&index| view.root_of(&view.skills[index]).scope == Scope::Project);
    let mut needed = 0;
    order.retain(|&index| {
        let skill = &mut view.skills[index];
        skill.claim = (skill.name.len() + skill.described().len()) as u32;
        needed += skill.claim as usize;
        if needed > BUDGET {
            skill.judge(Status::Hidden, Code::LeftOut);
        }
        needed <= BUDGET
    });
    view.budget = Some(Budget {
        needed,
        limit: BUDGET,
        bundled: 0,
    });
    scan.list(&order, |skill| {
        scan::xml_entry(
            &skill.name,
            &text::escape_xml(skill.described()),
            &paths::text(&skill.path),
        )
    });
}
