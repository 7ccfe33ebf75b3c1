//! What an agent's module provides.

use super::edits::{self, SettingsEdits};
use super::logs::{Logs, OwnCount};
use super::program::Program;
use super::scan::Scan;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::reason::Reason;
use crate::disk::{Disk, Document};
use crate::edit::Planner;
use crate::model::{AgentId, Root, Scope, Skill, View};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

pub struct AgentInfo {
    pub id: AgentId,
    pub name: &'static str,
    pub basis: Basis,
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

/// What an agent's rules rest on.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// The real agent was run, at this version.
    Recorded(&'static str),
    /// It is part of Skillscope.
    Ours,
    /// The standard alone.
    Unverified,
}

impl AgentInfo {
    /// The version that the rules are known to hold for.
    pub fn version(&self) -> Option<&'static str> {
        match self.basis {
            Basis::Recorded(version) => Some(version),
            Basis::Ours => Some(env!("CARGO_PKG_VERSION")),
            Basis::Unverified => None,
        }
    }
}

/// What an entry in the agent's settings can switch off.
#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    OneCopy,
    EveryCopyOfTheName,
    Nothing,
}

/// A skill that a plan has renamed or moved, for agents whose settings mention it.
pub struct Renaming<'a> {
    /// Each location of its file, before and after.
    pub files: &'a [(PathBuf, PathBuf)],
    /// Its name in this agent's eyes, before and after, if that changes.
    pub names: Option<(&'a str, &'a str)>,
    /// Another skill still has the old name, so entries for that name must stay.
    pub name_shared: bool,
}

pub struct Switching<'a> {
    pub view: &'a View,
    pub skills: &'a [&'a Skill],
    pub on: bool,
    /// `None` leaves the choice to the agent.
    pub scope: Option<Scope>,
}

/// Why one skill cannot be switched.
pub struct Refusal {
    pub real: PathBuf,
    pub name: String,
    pub error: Error,
}

impl Refusal {
    pub fn of(skill: &Skill, error: Error) -> Self {
        Self {
            real: skill.real.clone(),
            name: skill.name.clone(),
            error,
        }
    }
}

pub trait Agent: Sync {
    fn info(&self) -> &'static AgentInfo;

    /// Its own configuration folder.
    fn folder(&self, env: &Environment) -> PathBuf;

    fn is_found(&self, disk: &Disk, env: &Environment) -> bool {
        disk.is_folder(&self.folder(env))
    }

    /// How it is installed, if it is a program of its own.
    fn program(&self) -> Option<Program> {
        None
    }

    /// Whether it reads `~/.agents/skills` and a project's `.agents/skills`.
    fn reads_shared(&self) -> bool {
        true
    }

    /// If not, its `own_root` for a project is the shared folder, which it does not read either.
    fn reads_projects(&self) -> bool {
        true
    }

    /// Whether a link in a project can give it a skill that lies outside.
    fn takes_links_in_projects(&self) -> bool {
        self.reads_projects()
    }

    /// The folder of the settings that only the machine's administrator may change.
    fn admin_folder(&self, _place: &Environment) -> Option<PathBuf> {
        None
    }

    /// Where a skill meant for this agent goes.
    fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf;

    /// Where installs for it go, if that is not its own root.
    fn install_root(&self, _place: &Environment) -> Option<PathBuf> {
        None
    }

    fn scan(&self, scan: &mut Scan);

    /// What it makes of one file, wherever that lies. The skill starts out listed under its folder's name.
    fn read(&self, disk: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason>;

    /// The message that calling a skill becomes, where we know it.
    fn expand(&self, _view: &View, _disk: &Disk, _place: &Environment, _call: &str) -> Result<String> {
        Err(self.cannot(msg!("show the message that a command becomes")))
    }

    /// Writes the switches of these skills, and returns those that it cannot write.
    fn switch(&self, plan: &mut Planner, asked: &Switching) -> Result<Vec<Refusal>> {
        edits::editing(plan, |edits| {
            let mut refusals = Vec::new();
            let admin = self.admin_folder(edits.env);
            // What a variable sets has the variable's name for a path.
            let is_locked = |file: &PathBuf| file.is_relative() || admin.iter().any(|admin| file.starts_with(admin));
            for skill in asked.skills {
                if asked.on && skill.reason.iter().flat_map(|reason| &reason.path).any(is_locked) {
                    let what = msg!("switch on a skill that an administrator or a variable has switched off");
                    refusals.push(Refusal::of(skill, self.cannot(what)));
                    continue;
                }
                let switch = if asked.on { Self::switch_on } else { Self::switch_off };
                match switch(self, edits, asked.view, skill, asked.scope) {
                    Err(error @ Error::Unsupported { .. }) => refusals.push(Refusal::of(skill, error)),
                    other => other?,
                }
            }
            Ok(refusals)
        })
    }

    /// For an agent whose settings are JSON. Any other has a `switch` of its own.
    fn switch_off(&self, _: &mut SettingsEdits, _: &View, _: &Skill, _: Option<Scope>) -> Result<()> {
        Err(self.cannot(msg!("switch a skill off")))
    }

    /// Takes back the entry that the skill's reason names. It is called again while one remains.
    fn switch_on(&self, _: &mut SettingsEdits, _: &View, _: &Skill, _: Option<Scope>) -> Result<()> {
        Err(self.cannot(msg!("switch a skill on")))
    }

    /// `id` is one of its view's plugins.
    fn switch_plugin(&self, _: &mut Planner, _id: &str, _on: bool, _scope: Scope) -> Result<()> {
        Err(self.cannot(msg!("switch a plugin")))
    }

    /// Where the plugin that has this root was installed from, if its id does not say and that is no path.
    fn plugin_source(&self, _: &Disk, _: &Environment, _root: &Root) -> Option<String> {
        None
    }

    /// The commands that install a plugin, each as its words. `source` is empty where it is not known.
    fn install_plugin<'a>(&self, _id: &'a str, _source: &'a str) -> Vec<Vec<&'a str>> {
        Vec::new()
    }

    /// Whether its switch is a key in the skill's own file.
    fn switches_in_the_skill(&self) -> bool {
        false
    }

    /// Whether a project's own settings can switch off one of the user's skills.
    fn switches_per_project(&self) -> bool {
        false
    }

    /// The files of a project that can hold its switches, the best first, if it has a choice.
    fn project_settings(&self, _disk: &Disk, _place: &Environment) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Of these skills, the real files of those that the project's settings switch on in so many words.
    fn switched_on_here(&self, _disk: &Disk, _place: &Environment, _: &View, _: &[&Skill]) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What the skill would take of the budget with its name alone, if a setting can ask for that.
    fn name_only_claim(&self, _view: &View, _skill: &Skill) -> Option<u32> {
        None
    }

    /// Makes room in the listing through its settings, and leaves the skills callable.
    fn make_room(&self, _: &mut Planner, _: Scope, _name_only: &[&Skill], _unlisted: &[&Skill]) -> Result<()> {
        Err(self.cannot(msg!("list a skill by its name alone")))
    }

    /// The folders that its own records name as projects.
    fn projects(&self, _disk: &Disk, _place: &Environment) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What hiding takes for this agent, beyond the frontmatter key.
    fn hide(&self, _plan: &mut Planner, _skill: &Skill, _hidden: bool) -> Result<()> {
        Ok(())
    }

    /// Carries a rename or a move into the settings that name the skill.
    fn follow(&self, _plan: &mut Planner, _renaming: &Renaming) -> Result<()> {
        Ok(())
    }

    /// Its conversation logs, if we know how to read them.
    fn logs(&self, _place: &Environment) -> Option<Logs> {
        None
    }

    /// Its own counts of uses, if it keeps any. They outlive its logs.
    fn own_counts(&self, _disk: &Disk, _place: &Environment) -> Vec<OwnCount> {
        Vec::new()
    }

    /// How to run it for one request, if that can be done without letting it change anything.
    fn headless(&self) -> Option<&'static super::headless::Headless> {
        None
    }

    /// Where it takes a command to run when it starts, if we have seen it run one.
    fn start_hooks(&self, _env: &Environment) -> Option<super::hooks::StartHooks> {
        None
    }

    fn trust(&self, _: &mut Planner) -> Result<()> {
        Err(self.cannot(msg!("trust a project")))
    }

    fn add_root(&self, _: &mut Planner, _folder: &Path) -> Result<()> {
        Err(self.cannot(msg!("add a folder to the settings")))
    }

    fn cannot(&self, what: Phrase) -> Error {
        Error::Unsupported {
            agent: self.info().name,
            what,
        }
    }
}
