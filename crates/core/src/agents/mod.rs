//! The agents. Each is one `Agent` in a module, with a line in `AGENTS`, or one row of `tools.tsv`.

mod documented;
pub mod kit;
mod presence;
mod tools;
mod unread;

pub use kit::scan::xml_entry;
pub use kit::walk::skill_files;
pub use kit::{Agent, Evidence, Renaming, Rule, Switch};
pub use presence::{present, shown};

use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::base::sentences;
use crate::disk::Disk;
use crate::model::{AgentId, View};
use crate::os::environment::Environment;
use kit::scan::Scan;
use std::sync::LazyLock;

pub mod amp;
pub mod antigravity;
pub mod claude;
pub mod cline;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod droid;
pub mod gemini;
pub mod goose;
pub mod hermes;
pub mod kilo;
pub mod kimi;
pub mod library;
pub mod openclaw;
pub mod opencode;
pub mod opencode2;
pub mod pi;
pub mod qwen;
pub mod vscode;
pub mod zed;

/// In the order in which they are shown. The tools of the table come after them, and last the user's own.
static AGENTS: &[&Agent] = &[
    &pi::AGENT,
    &claude::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &opencode::AGENT,
    &opencode2::AGENT,
    &copilot::AGENT,
    &qwen::AGENT,
    &kimi::AGENT,
    &cline::AGENT,
    &droid::AGENT,
    &amp::AGENT,
    &openclaw::AGENT,
    &hermes::AGENT,
    &kilo::AGENT,
    &vscode::AGENT,
    &cursor::AGENT,
    &antigravity::AGENT,
    &zed::AGENT,
    &goose::AGENT,
    &documented::WINDSURF,
    &documented::KIRO,
    &documented::JUNIE,
    &documented::TRAE,
    &library::AGENT,
];

static BUILT_IN: LazyLock<Vec<&Agent>> =
    LazyLock::new(|| AGENTS.iter().copied().chain(&*tools::listed().leak()).collect());

/// `None` for one of the user's own tools.
fn rank(id: &str) -> Option<usize> {
    static RANKS: LazyLock<foldhash::HashMap<&str, usize>> =
        LazyLock::new(|| AgentId::built_in().map(AgentId::id).zip(0..).collect());
    RANKS.get(id).copied()
}

fn by_id(id: &str) -> Option<&'static Agent> {
    rank(id).map_or_else(|| tools::users_own_by_id(id), |rank| Some(BUILT_IN[rank]))
}

impl AgentId {
    /// Pi, which is shown where no agent is found.
    pub const REFERENCE: AgentId = pi::ID;
    /// Skillscope's own registry.
    pub const LIBRARY: AgentId = library::ID;

    /// Those that are the same on every machine, the reference first.
    pub fn built_in() -> impl Iterator<Item = AgentId> {
        BUILT_IN.iter().map(|agent| agent.id)
    }

    /// With the user's own tools.
    pub fn all(env: &Environment) -> impl Iterator<Item = AgentId> + use<> {
        Self::built_in().chain(tools::users_own(env))
    }

    /// The agents whose rules were recorded from the real program.
    pub fn recorded() -> impl Iterator<Item = AgentId> {
        AGENTS.iter().map(|agent| agent.id).filter(|agent| agent.is_recorded())
    }

    pub fn is_recorded(self) -> bool {
        self.rules().evidence == Evidence::Recorded
    }

    /// The version that its rules were checked against.
    pub fn checked_version(self) -> Option<&'static str> {
        match self {
            Self::LIBRARY => Some(env!("CARGO_PKG_VERSION")),
            _ => Some(self.rules().program?.checked),
        }
    }

    /// The version that is installed, where that can be read without running anything.
    pub fn installed_version(self, env: &Environment) -> Option<String> {
        self.rules().program?.installed_version(&Disk::default(), env)
    }

    /// What people call it, in English.
    pub fn name(self) -> &'static str {
        self.rules().name
    }

    /// Its name, for use in a sentence.
    pub fn title(self) -> Phrase {
        match self {
            Self::LIBRARY => msg!("Library"),
            _ => Phrase::verbatim(self.name()),
        }
    }

    /// The command line that registers the Library with this agent. `program` is our own command line's.
    pub fn registration(self, program: &str) -> Option<String> {
        let start = self.rules().abilities.mcp_add?;
        Some(format!("{start} {} mcp", crate::os::command_text::quote(program)?))
    }

    pub fn rules(self) -> &'static Agent {
        by_id(self.id()).expect("every id comes from the registry")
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
        if scan
            .view
            .problems
            .iter()
            .any(|problem| problem.code == Code::SettingsFatal)
        {
            scan.doubt(|_, _| true, msg!("it does not start until its settings are fixed"));
        }
        scan.doubt(
            |_, skill| skill.path.as_os_str() != skill.real.as_os_str() && crate::os::links::is_guarded(&skill.path),
            msg!("Windows refuses its link to programs that are started here, so use another terminal or share a copy"),
        );
        unread::add(&mut scan);
        scan.finish()
    }

    /// One of this agent's reasons in a plain sentence, with paths as `env` shows them.
    pub fn explain(self, reason: &Reason, env: &Environment) -> Phrase {
        sentences::sentence(reason, self.title(), &|path| env.show(path))
    }
}

impl Ord for AgentId {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let key = |agent: &Self| (rank(agent.id()).unwrap_or(usize::MAX), agent.id());
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for AgentId {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// One of the user's own tools is known once `AgentId::all` has named it.
impl std::str::FromStr for AgentId {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let unknown = || "`skillscope agents` lists the ids of the agents".to_owned();
        by_id(id).map(|agent| agent.id).ok_or_else(unknown)
    }
}

impl<'de> serde::Deserialize<'de> for AgentId {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

/// The existing folders that any agent's own records name as projects.
pub fn recorded_projects(disk: &Disk, env: &Environment) -> Vec<std::path::PathBuf> {
    let named = AGENTS.iter().flat_map(|agent| (agent.abilities.projects)(disk, env));
    named
        .filter(|folder| folder.is_absolute() && disk.is_folder(folder))
        .map(|folder| disk.real(&folder))
        .collect()
}
