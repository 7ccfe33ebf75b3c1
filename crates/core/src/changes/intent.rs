//! What a user can ask for.

use super::{Pick, Resolution, SetChange, WantedVersion};
use crate::model::{AgentId, Scope};
use crate::sources::pinned::Restoration;
use crate::sources::{Staged, Upstream};
use crate::survey::Handle;
use crate::sync::Comparison;
use crate::triggers::examples::Example;
use crate::versions::history::SkillId;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A `scope` of `None` means the user's settings, or the project's where only those can take effect.
#[derive(Clone, Debug, Deserialize, ts_rs::TS)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Intent {
    /// Makes a skill in `root`, and links it into the own folders of the `share` agents.
    New {
        name: String,
        /// If it is empty, the one that `start` has stays.
        description: String,
        root: Handle,
        start: Start,
        share: Vec<AgentId>,
    },
    /// Renames a skill and its folder. Links and settings follow.
    Rename { skill: Handle, name: String },
    /// Moves a skill to another root. Links and settings follow.
    Move { skill: Handle, root: Handle },
    /// Copies a skill.
    Duplicate { skill: Handle, name: String, root: Handle },
    /// Keeps skills out of the prompt, by a flag in their own files.
    Hide { skills: Vec<Handle>, hidden: bool },
    /// Switches skills on or off in agents' settings.
    Switch {
        skills: Vec<Handle>,
        copies: Copies,
        agents: Vec<AgentId>,
        on: bool,
        scope: Option<Scope>,
    },
    /// Switches a whole plugin, by its id in the agent's view.
    SwitchPlugin {
        agent: AgentId,
        /// As in `name@marketplace`.
        plugin: String,
        on: bool,
        scope: Option<Scope>,
    },
    /// Switches the skills of one source in every agent that has them.
    SwitchSource {
        /// Its key.
        source: String,
        skills: Vec<Handle>,
        on: bool,
        scope: Option<Scope>,
    },
    /// Switches off the copies that stand in this one's way.
    Prefer {
        skill: Handle,
        agent: AgentId,
        scope: Option<Scope>,
    },
    /// Links or copies skills into a folder of each agent that lacks them.
    Share {
        skills: Vec<Handle>,
        agents: Vec<AgentId>,
        scope: Option<Scope>,
        copy: bool,
    },
    /// Moves skills to Skillscope's trash. What belongs to something else is switched off instead.
    Trash { skills: Vec<Handle> },
    /// Brings something back from the trash.
    Restore { item: String },
    /// Brings back kept versions of skills or of single files, and the links that led to the skills.
    RestoreVersions { wanted: Vec<WantedVersion> },
    /// Merges an edit that was overwritten into the present version. `resolved` is by file.
    MergeEdit {
        skill: SkillId,
        resolved: BTreeMap<String, Resolution>,
    },
    /// Has the agent run `snapshot` when it starts, or ends that.
    StartHook {
        agent: AgentId,
        on: bool,
        /// Our command line. `None` means the one beside this program.
        #[serde(skip)]
        program: Option<std::path::PathBuf>,
    },
    /// Replaces `skill` with a link to `keep`, which must be identical.
    ReplaceWithLink { skill: Handle, keep: Handle },

    /// Keeps one of each set of identical copies, whichever agents have them, and links the others to it.
    /// With no names, it takes all skills.
    Dedupe { names: Vec<String> },
    /// For each of these copies, links the other copies of its name to it, and shares it with every agent that lacks
    /// it. Copies that differ go to the trash only with `replace_differing`.
    #[serde(rename_all = "camelCase")]
    KeepOne {
        skills: Vec<Handle>,
        replace_differing: bool,
    },

    /// Makes room in an agent's listing. What `unlisted` has leaves it, by the gentlest means that the agent has.
    #[serde(rename_all = "camelCase")]
    Fit {
        agent: AgentId,
        /// The skills that stay listed without their descriptions.
        name_only: Vec<Handle>,
        unlisted: Vec<Handle>,
    },
    /// Changes a set, which is made if need be.
    ChangeSet { set: String, change: SetChange },
    /// Makes a project use these sets, or with none takes back all that we wrote for them. `project` is one that we
    /// know of; `None` means the survey's.
    UseSets { sets: Vec<String>, project: Option<Handle> },
    /// Keeps the skill of this name on in a project beside its sets, or ends that.
    KeepOn {
        skill: String,
        kept: bool,
        project: Option<Handle>,
    },
    /// Brings the shelf and every project in step with the sets.
    RepairSets,
    /// Moves a set's skills out of the folders that agents always read, and links them into the projects that use it.
    /// With `shelved` false they go back.
    Shelve { set: String, shelved: bool },
    /// Keeps a private note on a skill, outside its files. An empty one is removed.
    Note { skill: Handle, text: String },
    /// `base` is the hash of the file that the editing started from.
    SaveFile {
        skill: Handle,
        file: String,
        /// The whole file. It gets the line ends that the file has.
        text: String,
        base: String,
    },
    /// Changes the skill's `evals/trigger-evals.json`.
    ChangeExamples {
        skill: Handle,
        /// One whose request is there already takes its place.
        add: Vec<Example>,
        /// The requests of those to take out.
        remove: Vec<String>,
    },
    /// Gives a skill another description, in place of the one whose hash is `base`.
    Describe {
        skill: Handle,
        description: String,
        base: String,
    },
    /// Writes unsaved text to its file, which has gone.
    SaveBack { id: String },
    /// Adds an empty file to a skill.
    AddFile { skill: Handle, file: String },
    /// Renames a file inside a skill.
    RenameFile { skill: Handle, file: String, to: String },
    /// Moves one file of a skill to the trash.
    DeleteFile { skill: Handle, file: String },
    /// Installs into `root`, and links into the own folders of the `share` agents.
    Install {
        #[serde(skip)]
        staged: Option<Arc<Staged>>,
        picks: Vec<Pick>,
        root: Handle,
        share: Vec<AgentId>,
    },
    /// `resolved` has each skill to update, with the resolution of each of its files in conflict.
    Update {
        #[serde(skip)]
        upstreams: Vec<Upstream>,
        /// By skill, and then by file.
        resolved: BTreeMap<String, BTreeMap<String, Resolution>>,
    },
    /// Accepts points of the review, by their keys, so that only new ones show from now on.
    Accept { shown: Vec<(Handle, Vec<String>)> },
    /// Writes into the project's manifest what has changed here.
    Pin {
        /// As `sources::adoptable` gives them.
        #[serde(skip)]
        adopted: Vec<Upstream>,
    },
    /// Gives the project what has changed in its manifest. `keep` is the side to take in every conflict.
    Sync {
        /// As `Setup::fetch` gives it.
        #[serde(skip)]
        restoration: Option<Arc<Restoration>>,
        /// Without it or a resolution, a skill with a conflict is left as it is.
        #[serde(skip)]
        keep: Option<Resolution>,
        /// By the skill's name, and then by file.
        resolved: BTreeMap<String, BTreeMap<String, Resolution>>,
    },
    /// Gives the home what has changed in its place.
    #[serde(skip)]
    Take(Arc<Comparison>),
    /// Gives that place what has changed in the home.
    #[serde(skip)]
    Give(Arc<Comparison>),
    /// Packs skills into a zip file.
    Export {
        skills: Vec<Handle>,
        /// The file's path, which ends in `.zip`.
        to: String,
    },
    /// Puts a skill under `skills/` in a checkout.
    Publish { skill: Handle, to: String },
    /// Installs a skill that an agent has proposed.
    InstallDraft { id: String },
    /// Restores what the draft replaced.
    RollBackDraft { id: String },
    /// Removes a draft.
    DiscardDraft { id: String },
    /// Copies a skill to the user's templates.
    SaveTemplate { skill: Handle },
    /// Applies the fixes of one check, or of all.
    Fix { skills: Vec<Handle>, code: Option<String> },
    /// Records in the agent's own files that it trusts the project.
    Trust { agent: AgentId, project: Option<Handle> },
    /// Writes an added folder into the agent's own settings.
    AddRoot { agent: AgentId, root: Handle },
}

/// What a new skill is made from.
#[derive(Clone, Debug, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// The id of a built-in template, or of one of the user's.
    Template(String),
    Skill(Handle),
    Markdown(String),
}

/// Which files a skill stands for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "kebab-case")]
pub enum Copies {
    TheOneGiven,
    EveryOneOfItsName,
}
