//! An agent, as data. Each starts from `Agent::USUAL`, a tool that keeps to the standard, and states where it differs.

use super::abilities::{Abilities, Plugins};
use super::evidence::{Evidence, Rule};
use super::places::{InProjects, Places};
use super::program::Program;
use super::scan::Scan;
use super::switches::Switches;
use super::table::Table;
use crate::base::error::Error;
use crate::base::language::Phrase;
use crate::base::reason::Reason;
use crate::disk::{Disk, Document};
use crate::model::{AgentId, Skill};

pub struct Agent {
    pub id: AgentId,
    pub name: &'static str,
    /// Its mark in the window, where the first two letters of its name would not tell it.
    pub initials: Option<&'static str>,
    pub evidence: Evidence,
    /// The rules on which the evidence is silent. A verdict that turns on one of them says so.
    pub unknown: &'static [Rule],
    /// How it is installed, if it has a command.
    pub program: Option<Program>,
    pub places: Places,
    pub loader: Loader,
    pub switches: Switches,
    /// Whether something in a skill's own files can keep it out of the prompt.
    pub can_hide: bool,
    /// Its own commands and skills that a skill of the same name replaces.
    pub built_in: &'static [&'static str],
    /// How it chooses between copies of one name.
    pub precedence: &'static str,
    /// What a reader of its listing should know.
    pub listing_notes: &'static [&'static str],
    pub plugins: Plugins,
    pub abilities: Abilities,
}

pub enum Loader {
    Table(Table),
    /// For rules that fit no table.
    Own {
        scan: fn(&mut Scan),
        read: fn(&Disk, &Document, &mut Skill) -> Result<(), Reason>,
    },
}

impl Agent {
    pub const USUAL: Agent = Agent {
        id: AgentId::new(""),
        name: "",
        initials: None,
        evidence: Evidence::Standard,
        unknown: &[],
        program: None,
        places: Places::USUAL,
        loader: Loader::Table(Table::USUAL),
        switches: Switches::None,
        can_hide: false,
        built_in: &[],
        precedence: "",
        listing_notes: &[],
        plugins: Plugins::NONE,
        abilities: Abilities::NONE,
    };

    pub fn scan(&self, scan: &mut Scan) {
        match &self.loader {
            Loader::Table(table) => table.scan(self, scan),
            Loader::Own { scan: own, .. } => own(scan),
        }
    }

    /// What it makes of one file, wherever that lies. The skill starts out listed under its folder's name.
    pub fn read(&self, disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
        match &self.loader {
            Loader::Table(table) => table.read(self, disk, document, skill),
            Loader::Own { read, .. } => read(disk, document, skill),
        }
    }

    pub fn knows(&self, rule: Rule) -> bool {
        !self.unknown.contains(&rule)
    }

    /// Whether it gets copies where others get links.
    pub fn needs_copies(&self) -> bool {
        !self.knows(Rule::Links)
    }

    /// Whether a project can give it a skill that lies outside, by a link or a copy.
    pub fn is_served_by_projects(&self) -> bool {
        self.places.in_projects == InProjects::Everything
    }

    pub fn cannot(&self, what: Phrase) -> Error {
        Error::Unsupported { agent: self.name, what }
    }
}
