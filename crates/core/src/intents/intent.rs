//! What a user can ask for.

use super::SetChange;
use super::{Pick, Settlement};
use crate::model::{AgentId, Scope};
use crate::sources::{Staged, Upstream};
use crate::survey::Handle;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A `scope` of `None` means the user's settings, or the project's where only those can take effect.
#[derive(Clone, Debug, Deserialize, ts_rs::TS)]
#[serde(tag = "do", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Intent {
    New {
        name: String,
        description: String,
        root: Handle,
        template: String,
    },
    Rename {
        skill: Handle,
        name: String,
    },
    Move {
        skill: Handle,
        root: Handle,
    },
    Duplicate {
        skill: Handle,
        name: String,
        root: Handle,
    },
    Hide {
        skills: Vec<Handle>,
        hidden: bool,
    },
    Switch {
        skills: Vec<Handle>,
        agent: AgentId,
        on: bool,
        scope: Option<Scope>,
    },
    /// Switches off the copies that stand in this one's way.
    Prefer {
        skill: Handle,
        agent: AgentId,
        scope: Option<Scope>,
    },
    Share {
        skills: Vec<Handle>,
        agent: AgentId,
        scope: Option<Scope>,
        copy: bool,
    },
    Trash {
        skills: Vec<Handle>,
    },
    Restore {
        item: String,
    },
    /// Replaces `skill` with a link to `keep`, which must be identical.
    ReplaceWithLink {
        skill: Handle,
        keep: Handle,
    },
    /// Keeps one of each set of identical copies whose name collides in some agent. That covers all agents, whichever is named.
    SettleIdentical {
        agent: Option<AgentId>,
    },
    /// Keeps one of each set of identical copies, whichever agents have them, and links the others to it.
    /// With no names, it takes all skills.
    Dedupe {
        names: Vec<String>,
    },
    /// For each of these copies, links the other copies of its name to it, and shares it with every agent that lacks
    /// it. Copies that differ go to the trash only with `replace_differing`.
    #[serde(rename_all = "camelCase")]
    KeepOne {
        skills: Vec<Handle>,
        replace_differing: bool,
    },
    /// Switches each agent's own copies of these skills.
    SwitchIn {
        skills: Vec<Handle>,
        agents: Vec<AgentId>,
        on: bool,
        scope: Option<Scope>,
    },
    /// Shares with those of the agents that have no skill of the name.
    ShareWith {
        skills: Vec<Handle>,
        agents: Vec<AgentId>,
        scope: Option<Scope>,
        copy: bool,
    },
    /// Makes room in an agent's listing. What `unlisted` has leaves it, by the gentlest means that the agent has.
    #[serde(rename_all = "camelCase")]
    Fit {
        agent: AgentId,
        name_only: Vec<Handle>,
        unlisted: Vec<Handle>,
    },
    /// Changes a set, which is made if need be.
    ChangeSet {
        set: String,
        change: SetChange,
    },
    /// Makes a project use these sets, or with none takes back all that we wrote for them. `project` is one that we
    /// know of; `None` means the survey's.
    UseSets {
        sets: Vec<String>,
        project: Option<Handle>,
    },
    /// Moves a set's skills out of the folders that agents always read, and links them into the projects that use it.
    /// With `shelved` false they go back.
    Shelve {
        set: String,
        shelved: bool,
    },
    /// Keeps a private note on a skill, outside its files. An empty one is removed.
    Note {
        skill: Handle,
        text: String,
    },
    /// `base` is the stamp of the file that the editing started from.
    SaveFile {
        skill: Handle,
        file: String,
        text: String,
        base: String,
    },
    AddFile {
        skill: Handle,
        file: String,
    },
    RenameFile {
        skill: Handle,
        file: String,
        to: String,
    },
    DeleteFile {
        skill: Handle,
        file: String,
    },
    /// Installs into `root`, and links into the own folders of the `share` agents.
    Install {
        #[serde(skip)]
        staged: Option<Arc<Staged>>,
        picks: Vec<Pick>,
        root: Handle,
        share: Vec<AgentId>,
    },
    /// `settled` has each skill to update, with the settlement of each of its files in conflict.
    Update {
        #[serde(skip)]
        upstreams: Vec<Upstream>,
        settled: BTreeMap<String, BTreeMap<String, Settlement>>,
    },
    Export {
        skills: Vec<Handle>,
        to: String,
    },
    InstallDraft {
        id: String,
    },
    /// Restores what the draft replaced.
    RollBackDraft {
        id: String,
    },
    DiscardDraft {
        id: String,
    },
    SaveTemplate {
        skill: Handle,
    },
    /// Applies the fixes of one check, or of all.
    Fix {
        skills: Vec<Handle>,
        code: Option<String>,
    },
    Trust {
        agent: AgentId,
    },
    /// Writes an added folder into the agent's own settings.
    AddRoot {
        agent: AgentId,
        root: Handle,
    },
}

impl Intent {
    pub(super) fn merges_copies(&self) -> bool {
        matches!(
            self,
            Intent::ReplaceWithLink { .. }
                | Intent::SettleIdentical { .. }
                | Intent::Dedupe { .. }
                | Intent::KeepOne { .. }
        )
    }
}
