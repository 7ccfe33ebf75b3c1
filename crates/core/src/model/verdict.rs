//! What one agent makes of the disk: its roots, and a verdict on each skill in them.

use super::AgentId;
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use ts_rs::TS;

/// Ordered from the most present in the agent to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The model is told of it.
    Listed,
    /// It is loaded, but the model is not told.
    Hidden,
    /// The agent picks at random between it and a namesake.
    Contested,
    /// A namesake comes first.
    Shadowed,
    /// It is switched off.
    Disabled,
    /// The agent reads the file, and does not accept it.
    Rejected,
    /// Skillscope cannot tell.
    Unknown,
    /// The agent never reads it.
    Skipped,
}

impl Status {
    /// It is loaded, or would be but for a namesake.
    pub fn claims_name(self) -> bool {
        self.is_loaded() || self == Status::Shadowed
    }

    /// The agent reads it and finds a skill there, whatever it then does with it.
    pub fn is_accepted(self) -> bool {
        self.claims_name() || self == Status::Disabled
    }

    /// The agent has the skill in hand, whether or not it tells the model.
    pub fn is_loaded(self) -> bool {
        matches!(self, Status::Listed | Status::Hidden | Status::Contested)
    }
}

/// Where a root or a setting holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// In every project.
    User,
    /// In this project alone.
    Project,
}

/// How an agent comes to read a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RootKind {
    /// A folder that the agent reads unasked.
    Standard,
    /// `~/.agents/skills`, which most agents read.
    Shared,
    /// Named in a settings file or a variable.
    Settings,
    /// Part of an installed package.
    Package,
    /// Part of a plugin or an extension.
    Plugin,
    /// Given with `--skill`, or added in the window.
    Added,
    /// A folder of legacy slash commands.
    Commands,
    /// Put there by an administrator.
    Managed,
    /// Comes with the program.
    BuiltIn,
    /// An `.agents/skills` that neither this agent nor any other that is shown reads.
    Unread,
    /// Where the skills of sets lie that load only in their projects.
    Shelf,
}

/// A folder or file that an agent takes skills from.
#[derive(Clone, Debug)]
pub struct Root {
    /// By the way the agent reaches it.
    pub path: PathBuf,
    pub kind: RootKind,
    pub scope: Scope,
    /// The package, plugin or tool that it belongs to.
    pub label: Option<String>,
    /// An agent also looks in folders that are not there yet.
    pub exists: bool,
}

impl Root {
    pub fn new(path: PathBuf, kind: RootKind, scope: Scope) -> Self {
        Self {
            path: crate::base::paths::native(&path),
            kind,
            scope,
            label: None,
            exists: false,
        }
    }

    pub fn standard(path: PathBuf, scope: Scope) -> Self {
        Self::new(path, RootKind::Standard, scope)
    }

    pub fn shared(home: &Path) -> Self {
        Self::new(home.join(".agents").join("skills"), RootKind::Shared, Scope::User)
    }

    pub fn labelled(self, label: &str) -> Self {
        Self {
            label: Some(label.to_owned()),
            ..self
        }
    }

    /// Something else installs these files, and its next update overwrites them.
    pub fn is_owned(&self) -> bool {
        matches!(
            self.kind,
            RootKind::Package | RootKind::Plugin | RootKind::Managed | RootKind::BuiltIn
        )
    }
}

/// One skill file, as one agent sees it.
#[derive(Clone, Debug)]
pub struct Skill {
    /// What this agent calls it.
    pub name: String,
    /// Shared with the other agents, where they read it alike.
    pub description: Option<Arc<str>>,
    /// The file, by the way the agent reaches it.
    pub path: PathBuf,
    /// The file with links resolved. It is the same for all agents.
    pub real: PathBuf,
    /// Other ways by which this agent reaches the same file.
    pub also_at: Vec<PathBuf>,
    /// An index into the view's roots.
    pub root: usize,
    pub status: Status,
    /// What decided the status.
    pub reason: Option<Reason>,
    /// What is amiss, but does not decide it.
    pub warnings: Vec<Reason>,
    pub entry: Option<PromptEntry>,
    /// What its entry would take of the agent's budget if there were room, in the budget's units.
    pub claim: u32,
}

/// What the model gets for one skill.
#[derive(Clone, Debug)]
pub struct PromptEntry {
    /// Its place in the listing.
    pub position: u32,
    pub tokens: u32,
    /// In UTF-16 units.
    pub length: u32,
    /// Empty unless the view was asked for in full, since it would double the size of one.
    pub text: Box<str>,
}

impl PromptEntry {
    pub fn new(position: usize, text: String, in_full: bool) -> Self {
        let tokens = text::tokens(&text);
        let length = text::js_len(&text) as u32;
        Self {
            position: position as u32,
            tokens,
            length,
            text: if in_full { text.into() } else { Box::default() },
        }
    }
}

impl Skill {
    /// As it is before an agent has read its file: listed, with nothing against it.
    pub fn unread(name: String, path: PathBuf, real: PathBuf, root: usize) -> Self {
        Self {
            name,
            description: None,
            path,
            real,
            also_at: Vec::new(),
            root,
            status: Status::Listed,
            reason: None,
            warnings: Vec::new(),
            entry: None,
            claim: 0,
        }
    }

    pub fn judge(&mut self, status: Status, reason: impl Into<Reason>) {
        self.status = status;
        self.reason = Some(reason.into());
    }

    /// Whether the agent's settings hold it back. For OpenCode, that leaves it `hidden`.
    pub fn is_off(&self) -> bool {
        self.status == Status::Disabled || self.has_code(Code::Denied) || self.has_code(Code::NotAllowed)
    }

    pub fn has_code(&self, code: Code) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.code == code)
    }

    /// The agent has it in hand, and nothing in its settings holds it back.
    pub fn is_usable(&self) -> bool {
        self.status.is_loaded() && !self.is_off()
    }

    /// The agent comes as far as the file, whatever it then makes of it.
    pub fn is_reached(&self) -> bool {
        self.status != Status::Skipped && !self.has_code(Code::LinksUnknown)
    }

    pub fn locations(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.path).chain(&self.also_at)
    }

    pub fn described(&self) -> &str {
        self.description.as_deref().unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }

    /// An estimate of what it adds to every request.
    pub fn tokens(&self) -> u32 {
        self.entry.as_ref().map_or(0, |entry| entry.tokens)
    }
}

/// How much of its room for skills an agent would need to list them all in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Budget {
    pub needed: usize,
    pub limit: usize,
    /// The part of `needed` that the agent's bundled skills take.
    pub bundled: usize,
}

impl Budget {
    /// In percent, rounded up so that 100 still fits.
    pub fn share(self) -> usize {
        (100 * self.needed).div_ceil(self.limit.max(1))
    }
}

/// Everything one agent sees from one place.
#[derive(Clone, Debug)]
pub struct View {
    pub agent: AgentId,
    /// Strongest first, where the agent has such an order.
    pub roots: Vec<Root>,
    /// In the order of their roots.
    pub skills: Vec<Skill>,
    /// What is wrong with its roots and settings.
    pub problems: Vec<Reason>,
    /// False while the agent holds back the project's files for want of trust.
    pub trusted: bool,
    /// The plugins that its settings can switch, by the id that their roots have as a label, and whether each is on.
    pub plugins: BTreeMap<String, bool>,
    pub budget: Option<Budget>,
    /// The lines before and after the entries.
    pub frame: (String, String),
    /// Whether it suggests skills as commands, for an agent that has such a setting.
    pub suggests_commands: Option<bool>,
    /// The setting that would give the model descriptions, where the agent sends it names alone.
    pub descriptions_need: Option<&'static str>,
}

impl View {
    /// How many skills the model is told of.
    pub fn listed(&self) -> usize {
        self.skills.iter().filter(|skill| skill.entry.is_some()).count()
    }

    /// For a view in full.
    pub fn listing(&self) -> String {
        let mut entries: Vec<_> = self.skills.iter().filter_map(|skill| skill.entry.as_ref()).collect();
        entries.sort_by_key(|entry| entry.position);
        let entries: String = entries.iter().map(|entry| &*entry.text).collect();
        if entries.is_empty() {
            entries
        } else {
            format!("{}{entries}{}", self.frame.0, self.frame.1)
                .trim_end()
                .to_owned()
        }
    }

    /// For looking up many. `skill` is quicker for one.
    pub fn by_file(&self) -> HashMap<&Path, &Skill> {
        self.skills.iter().map(|skill| (&*skill.real, skill)).collect()
    }

    pub fn skill(&self, real: &Path) -> Option<&Skill> {
        self.skills
            .iter()
            .find(|skill| skill.real.as_os_str() == real.as_os_str())
    }

    /// The copies of each name that more than one skill lays claim to, in the agent's order.
    pub fn collisions(&self) -> Vec<Vec<&Skill>> {
        let claims = |skill: &Skill| skill.status.claims_name();
        let copies = |indices: Vec<usize>| indices.into_iter().map(|index| &self.skills[index]).collect::<Vec<_>>();
        let mut collisions: Vec<_> = self.namesakes(claims).into_iter().map(copies).collect();
        collisions.sort_by_key(|copies| &copies[0].name);
        collisions
    }

    /// Of the skills that `count`, those that share a name, as indices in order.
    pub fn namesakes(&self, count: impl Fn(&Skill) -> bool) -> Vec<Vec<usize>> {
        self.namesakes_by(|skill| count(skill).then_some(skill.name.as_str()))
    }

    /// The same by any key. A skill without one does not count.
    pub fn namesakes_by<'a, K: Eq + std::hash::Hash>(
        &'a self,
        key: impl Fn(&'a Skill) -> Option<K>,
    ) -> Vec<Vec<usize>> {
        let mut first = HashMap::with_capacity(self.skills.len());
        let mut shared = BTreeMap::new();
        for (index, skill) in self.skills.iter().enumerate() {
            let Some(key) = key(skill) else { continue };
            let first = *first.entry(key).or_insert(index);
            if first != index {
                shared.entry(first).or_insert_with(|| vec![first]).push(index);
            }
        }
        shared.into_values().collect()
    }

    /// Whether the agent looks for skills in this folder.
    pub fn reads(&self, folder: &Path) -> bool {
        self.roots
            .iter()
            .any(|root| root.path == folder && !matches!(root.kind, RootKind::Unread | RootKind::Shelf))
    }

    /// The plugin that the skill comes with, if the agent's settings can switch it.
    pub fn plugin_of(&self, skill: &Skill) -> Option<&str> {
        let root = self.root_of(skill);
        let id = root.label.as_deref().filter(|_| root.kind == RootKind::Plugin)?;
        self.plugins.contains_key(id).then_some(id)
    }

    pub fn root_of(&self, skill: &Skill) -> &Root {
        &self.roots[skill.root]
    }
}
