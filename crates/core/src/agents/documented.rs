//! The editors that we know from their makers' docs. Those name the folders, and say little of the rest.

use super::kit::table::{Needs, Reach, Reading, RootSource, Table};
use super::kit::{Agent, Evidence, Loader, Place, Places, Rule};
use crate::model::AgentId;
use crate::os::platform;

const FROM_DOCS: Agent = Agent {
    evidence: Evidence::Docs,
    listing_notes: &["What this tool sends to its model is not known. These are its skills, in a usual form."],
    ..Agent::USUAL
};

pub static WINDSURF: Agent = Agent {
    id: AgentId::new("windsurf"),
    name: "Windsurf",
    unknown: Rule::ALL,
    places: Places::at("~/.codeium/windsurf", ".windsurf/skills"),
    loader: Loader::Table(Table {
        sources: &[
            RootSource::Project(Reach::Here, &[".windsurf", ".agents"]),
            RootSource::Own,
            RootSource::Shared,
            RootSource::Managed(Place::At(platform::pick(
                "/etc/windsurf/skills",
                "/Library/Application Support/Windsurf/skills",
                r"C:\ProgramData\Windsurf\skills",
            ))),
        ],
        ..Table::USUAL
    }),
    ..FROM_DOCS
};

pub static KIRO: Agent = Agent {
    id: AgentId::new("kiro"),
    name: "Kiro",
    initials: Some("Kr"),
    unknown: {
        use Rule::*;
        &[OtherFolders, Depth, Links, BadFiles, Hiding, Switch, Budget]
    },
    places: Places {
        reads_shared: false,
        ..Places::at("${KIRO_HOME:-~/.kiro}", ".kiro/skills")
    },
    precedence: "In Kiro the project's copy beats yours.",
    ..FROM_DOCS
};

pub static JUNIE: Agent = Agent {
    id: AgentId::new("junie"),
    name: "Junie",
    unknown: {
        use Rule::*;
        &[OtherFolders, Depth, Links, Hiding, OrderOfFolders, Switch, Budget]
    },
    places: Places::at("${JUNIE_HOME:-~/.junie}", ".junie/skills"),
    loader: Loader::Table(Table {
        sources: &[
            RootSource::Project(Reach::Here, &[".junie", ".agents"]),
            RootSource::Own,
            RootSource::Shared,
        ],
        reading: Reading {
            needs: Needs {
                description: false,
                ..Needs::NAME_AND_DESCRIPTION
            },
            describes_by_first_line: true,
            ..Reading::STANDARD
        },
        ..Table::USUAL
    }),
    precedence: "In Junie the project's copy beats yours.",
    ..FROM_DOCS
};

pub static TRAE: Agent = Agent {
    id: AgentId::new("trae"),
    name: "Trae",
    unknown: Rule::ALL,
    places: Places {
        reads_shared: false,
        ..Places::at("~/.trae", ".trae/skills")
    },
    ..FROM_DOCS
};
