//! Zed: the two shared folders alone, one level deep, and the standard to the letter.

use super::kit::table::{self, Reach, Reading, RootSource, Table};
use super::kit::walk::Walk;
use super::kit::{Agent, Evidence, Loader, Place, Places};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::AgentId;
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
            ..Walk::EVERYWHERE
        },
        reading: Reading {
            judge: |fields, skill| {
                table::plain_name_only(fields, skill)?;
                table::hide_by(fields, skill, &[HIDE_KEY], Node::is_true);
                Ok(())
            },
            ..Reading::STANDARD
        },
        ..Table::USUAL
    }),
    can_hide: true,
    precedence: "In Zed the project's copy beats yours.",
    ..Agent::USUAL
};
