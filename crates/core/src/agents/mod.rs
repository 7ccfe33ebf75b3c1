//! The agents. Each is one module that states its rules; the walk and the parser are shared.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod glob;
mod ignores;
mod library;
mod opencode;
mod others;
mod pi;
mod scan;
mod settings;
pub(crate) mod standard;
mod walk;

use crate::change::Planner;
use crate::disk::Disk;
use crate::error::{Error, Result};
use crate::language::{local, say};
use crate::place::Place;
use crate::usage::Logs;
use crate::verdict::{Scope, Skill, View};
use scan::Scan;
pub(crate) use scan::xml_entry;
use std::path::{Path, PathBuf};

/// The reference agent comes first.
const AGENTS: [&dyn Agent; 8] = [
    &pi::Pi,
    &claude::Claude,
    &codex::Codex,
    &gemini::Gemini,
    &opencode::OpenCode,
    &copilot::Copilot,
    &library::Library,
    &others::Others,
];

pub(crate) struct About {
    pub id: &'static str,
    pub name: &'static str,
    /// The version these rules were checked against; `None` if they never were.
    pub version: Option<&'static str>,
    pub switch: Switch,
    /// Whether something in a skill's own files can keep it out of the prompt.
    pub can_hide: bool,
    /// Its own commands and skills that a skill of the same name replaces.
    pub built_in: &'static [&'static str],
    /// How it chooses between copies of one name.
    pub precedence: &'static str,
    /// What a reader of its listing should know.
    pub listing_notes: &'static [&'static str],
    /// The command that registers an MCP server as `skillscope`, up to the server's own command.
    pub mcp_add: Option<&'static str>,
}

/// What an entry in the agent's settings can switch off.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Switch {
    OneCopy,
    EveryCopyOfTheName,
    Nothing,
}

/// A skill that a plan has renamed or moved, for agents whose settings mention it.
pub(crate) struct Renaming<'a> {
    /// Each location of its file, before and after.
    pub files: &'a [(PathBuf, PathBuf)],
    /// Its name in this agent's eyes, before and after, if that changes.
    pub names: Option<(&'a str, &'a str)>,
    /// Another skill still has the old name, so entries for that name must stay.
    pub name_shared: bool,
}

pub(crate) trait Agent: Sync {
    fn about(&self) -> &'static About;

    /// Its own configuration folder.
    fn folder(&self, place: &Place) -> PathBuf;

    fn is_found(&self, disk: &Disk, place: &Place) -> bool {
        disk.is_folder(&self.folder(place))
    }

    /// Where a skill meant for this agent goes.
    fn own_root(&self, place: &Place, scope: Scope) -> PathBuf;

    /// Where installs for it go, if that is not its own root.
    fn install_root(&self, _place: &Place) -> Option<PathBuf> {
        None
    }

    fn look(&self, scan: &mut Scan);

    /// The message that calling a skill becomes, where we know it.
    fn expand(&self, _view: &View, _disk: &Disk, _call: &str) -> Result<String> {
        Err(self.cannot(&say!("show the message that a command becomes")))
    }

    fn switch_off(&self, _plan: &mut Planner, _view: &View, _skill: &Skill, _scope: Option<Scope>) -> Result<()> {
        Err(self.cannot(&say!("switch a skill off")))
    }

    /// Takes back the entry that the skill's reason names. It is called again while one remains.
    fn switch_on(&self, _plan: &mut Planner, _view: &View, _skill: &Skill, _scope: Option<Scope>) -> Result<()> {
        Err(self.cannot(&say!("switch a skill on")))
    }

    /// What hiding takes for this agent, beyond the frontmatter key.
    fn hide(&self, _plan: &mut Planner, _skill: &Skill, _hidden: bool) -> Result<()> {
        Ok(())
    }

    fn follow(&self, _plan: &mut Planner, _renaming: &Renaming) -> Result<()> {
        Ok(())
    }

    /// Its conversation logs, if we know how to read them.
    fn logs(&self, _place: &Place) -> Option<Logs> {
        None
    }

    fn trust(&self, _plan: &mut Planner) -> Result<()> {
        Err(self.cannot(&say!("trust a project")))
    }

    fn add_root(&self, _plan: &mut Planner, _folder: &Path) -> Result<()> {
        Err(self.cannot(&say!("add a folder to the settings")))
    }

    fn cannot(&self, what: &str) -> Error {
        Error::Unsupported { agent: local(self.about().name), what: what.to_owned() }
    }
}

/// Every skill file below a folder, by no agent's rules. Dependencies and git's own files are left out.
pub(crate) fn skill_files(disk: &Disk, folder: &Path) -> Vec<PathBuf> {
    let walk = walk::Walk { dot_folders: true, node_modules: false, ..walk::Walk::EVERYWHERE };
    let is_foreign = |path: &Path| {
        path.strip_prefix(folder).is_ok_and(|rest| rest.iter().any(|part| part == "node_modules" || part == ".git"))
    };
    let mut seen = std::collections::HashSet::new();
    let found = walk
        .through(disk, folder)
        .into_iter()
        .filter(|found| found.shape == walk::Shape::SkillFile && !is_foreign(&found.path));
    found.filter(|found| seen.insert(found.real.clone())).map(|found| found.path).collect()
}

/// One of the agents that Skillscope knows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, ts_rs::TS)]
#[ts(type = "string")]
pub struct AgentId(usize);

impl AgentId {
    pub const REFERENCE: AgentId = AgentId(0);
    pub const LIBRARY: AgentId = AgentId(6);

    pub fn all() -> impl Iterator<Item = AgentId> {
        (0..AGENTS.len()).map(AgentId)
    }

    pub fn id(self) -> &'static str {
        self.about().id
    }

    pub fn name(self) -> &'static str {
        local(self.about().name)
    }

    /// The command line that registers the Library with this agent. `program` is our own command line's.
    pub fn registration(self, program: &str) -> Option<String> {
        Some(format!("{} {} mcp", self.about().mcp_add?, shlex::try_quote(program).ok()?))
    }

    pub(crate) fn about(self) -> &'static About {
        self.rules().about()
    }

    pub(crate) fn rules(self) -> &'static dyn Agent {
        AGENTS[self.0]
    }

    pub(crate) fn look(self, disk: &Disk, place: &Place) -> View {
        let mut scan = Scan::new(self, disk, place);
        self.rules().look(&mut scan);
        scan.finish()
    }

    /// With the text of its listing.
    pub(crate) fn look_in_full(self, disk: &Disk, place: &Place) -> View {
        let mut scan = Scan { in_full: true, ..Scan::new(self, disk, place) };
        self.rules().look(&mut scan);
        scan.finish()
    }
}

impl std::str::FromStr for AgentId {
    type Err = String;

    fn from_str(id: &str) -> std::result::Result<Self, String> {
        let known = || AgentId::all().map(AgentId::id).collect::<Vec<_>>().join(", ");
        AgentId::all().find(|agent| agent.id() == id).ok_or_else(|| format!("the agents are {}", known()))
    }
}

impl std::fmt::Debug for AgentId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.id())
    }
}

impl serde::Serialize for AgentId {
    fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        out.serialize_str(self.id())
    }
}

impl<'de> serde::Deserialize<'de> for AgentId {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}
