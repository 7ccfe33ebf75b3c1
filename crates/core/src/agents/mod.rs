//! The agents. Each is one module that states its rules with the tools in `kit`, and one line in `AGENTS`.

pub mod kit;
mod unread;

pub use kit::scan::xml_entry;
pub use kit::walk::skill_files;
pub use kit::{Agent, AgentInfo, Basis, Renaming, Switch};

use crate::base::language::Phrase;
use crate::base::reason::Reason;
use crate::base::sentences;
use crate::disk::Disk;
use crate::model::{AgentId, View};
use crate::os::environment::Environment;
use crate::store::config::Config;
use kit::scan::Scan;

pub mod amp;
pub mod claude;
pub mod cline;
pub mod codex;
pub mod copilot;
pub mod droid;
pub mod gemini;
pub mod hermes;
pub mod kilo;
pub mod kimi;
pub mod library;
pub mod openclaw;
pub mod opencode;
pub mod others;
pub mod pi;
pub mod qwen;

/// In the order in which they are shown.
const AGENTS: &[&dyn Agent] = &[
    &pi::Pi,
    &claude::Claude,
    &codex::Codex,
    &gemini::Gemini,
    &opencode::OpenCode,
    &copilot::Copilot,
    &qwen::QWEN,
    &kimi::KIMI,
    &cline::CLINE,
    &droid::DROID,
    &amp::AMP,
    &openclaw::OPENCLAW,
    &hermes::Hermes,
    &kilo::Kilo,
    &library::OurLibrary,
    &others::Others,
];

impl AgentId {
    /// Pi, which is shown where no agent is found.
    pub const REFERENCE: AgentId = pi::ID;
    /// Skillscope's own registry.
    pub const LIBRARY: AgentId = library::ID;

    /// Every agent, the reference first.
    pub fn all() -> impl Iterator<Item = AgentId> {
        AGENTS.iter().map(|agent| agent.info().id)
    }

    /// The agents whose rules were recorded from the real program.
    pub fn recorded() -> impl Iterator<Item = AgentId> {
        Self::all().filter(|agent| agent.is_recorded())
    }

    pub fn is_recorded(self) -> bool {
        matches!(self.info().basis, Basis::Recorded(_))
    }

    /// The version that its rules were checked against.
    pub fn checked_version(self) -> Option<&'static str> {
        self.info().version()
    }

    /// The version that is installed, where that can be read without running anything.
    pub fn installed_version(self, env: &Environment) -> Option<String> {
        self.rules().program()?.installed_version(&Disk::default(), env)
    }

    /// What people call it, in English.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// Its name, for use in a sentence.
    pub fn title(self) -> Phrase {
        Phrase::fixed(self.name())
    }

    /// The command line that registers the Library with this agent. `program` is our own command line's.
    pub fn registration(self, program: &str) -> Option<String> {
        Some(format!(
            "{} {} mcp",
            self.info().mcp_add?,
            crate::os::command_text::quote(program)?
        ))
    }

    pub fn info(self) -> &'static AgentInfo {
        self.rules().info()
    }

    pub fn is_verified(self) -> bool {
        self.info().basis != Basis::Unverified
    }

    pub fn rules(self) -> &'static dyn Agent {
        AGENTS[self.rank()]
    }

    fn rank(self) -> usize {
        AGENTS
            .iter()
            .position(|agent| agent.info().id == self)
            .expect("every agent's module is in the registry")
    }

    pub fn scan(self, disk: &Disk, env: &Environment) -> View {
        self.carry_out(Scan::new(self, disk, env))
    }

    /// With the text of its listing.
    pub fn scan_in_full(self, disk: &Disk, env: &Environment) -> View {
        self.carry_out(Scan {
            in_full: true,
            ..Scan::new(self, disk, env)
        })
    }

    fn carry_out(self, mut scan: Scan) -> View {
        self.rules().scan(&mut scan);
        unread::add(&mut scan);
        scan.finish()
    }

    /// One of this agent's reasons in a plain sentence, with paths as `env` shows them.
    pub fn explain(self, reason: &Reason, env: &Environment) -> Phrase {
        sentences::sentence(reason, self.title(), &|path| env.show(path))
    }
}

/// The agents to show: those found, unless the settings say otherwise, and the reference if that leaves no real one.
pub fn shown(config: &Config, env: &Environment) -> Vec<AgentId> {
    let disk = Disk::default();
    let mut shown: Vec<_> = AgentId::all()
        .filter(|agent| is_chosen(*agent, config, &disk, env))
        .collect();
    if !AgentId::recorded().any(|agent| shown.contains(&agent)) {
        shown.insert(0, AgentId::REFERENCE);
    }
    shown
}

fn is_chosen(agent: AgentId, config: &Config, disk: &Disk, env: &Environment) -> bool {
    config
        .agents
        .get(agent.id())
        .copied()
        .unwrap_or_else(|| agent.rules().is_found(disk, env))
}

impl Ord for AgentId {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for AgentId {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl std::str::FromStr for AgentId {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let known = || AgentId::all().map(AgentId::id).collect::<Vec<_>>().join(", ");
        AgentId::all()
            .find(|agent| agent.id() == id)
            .ok_or_else(|| format!("the agents are {}", known()))
    }
}

impl<'de> serde::Deserialize<'de> for AgentId {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

/// The folders of the tools that we have not run, whether or not they are there.
pub fn roots_of_other_tools(disk: &Disk, env: &Environment) -> impl Iterator<Item = crate::model::Root> {
    others::roots(disk, env)
}

/// The existing folders that any agent's own records name as projects.
pub fn recorded_projects(disk: &Disk, env: &Environment) -> Vec<std::path::PathBuf> {
    let named = AgentId::all().flat_map(|agent| agent.rules().projects(disk, env));
    named
        .filter(|folder| folder.is_absolute() && disk.is_folder(folder))
        .map(|folder| disk.real(&folder))
        .collect()
}
