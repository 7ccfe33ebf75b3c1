//! What only some agents can do, or tell.

use super::Agent;
use super::headless::Headless;
use super::hooks::StartHooks;
use super::logs::{Logs, OwnCount};
use crate::base::error::Result;
use crate::base::language::msg;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::model::{Root, Scope, Skill, View};
use crate::os::environment::Environment;
use std::path::{Path, PathBuf};

type Expand = fn(&View, &Disk, &str) -> Result<String>;
type Hide = fn(&mut Planner, &Skill, bool) -> Result<()>;

pub struct Abilities {
    /// The command that registers an MCP server as `skillscope`, up to the server's own command.
    pub mcp_add: Option<&'static str>,
    /// The message that calling a skill becomes.
    pub expand: Option<Expand>,
    pub name_only: Option<NameOnly>,
    /// What hiding takes, beyond the frontmatter key.
    pub hide: Option<Hide>,
    pub trust: Option<fn(&mut Planner) -> Result<()>>,
    /// Writes a folder into its settings.
    pub add_root: Option<fn(&mut Planner, &Path) -> Result<()>>,
    /// The folders that its own records name as projects.
    pub projects: fn(&Disk, &Environment) -> Vec<PathBuf>,
    pub logs: Option<fn(&Environment) -> Logs>,
    /// Its own counts of uses, which outlive its logs.
    pub own_counts: fn(&Disk, &Environment) -> Vec<OwnCount>,
    /// How to run it for one request, so that it can change nothing.
    pub headless: Option<&'static Headless>,
    /// Where it takes a command to run when it starts, if we have seen it run one.
    pub start_hooks: Option<fn(&Environment) -> StartHooks>,
}

/// Makes room in the listing through its settings, and leaves the skills callable. The first skills keep their names
/// there, and the second leave it.
type MakeRoom = fn(&mut Planner, Scope, &[&Skill], &[&Skill]) -> Result<()>;

/// For an agent whose settings can list a skill by its name alone.
pub struct NameOnly {
    /// What the skill would then take of the budget.
    pub claim: fn(&View, &Skill) -> Option<u32>,
    pub make_room: MakeRoom,
}

impl Abilities {
    pub const NONE: Abilities = Abilities {
        mcp_add: None,
        expand: None,
        name_only: None,
        hide: None,
        trust: None,
        add_root: None,
        projects: |_, _| Vec::new(),
        logs: None,
        own_counts: |_, _| Vec::new(),
        headless: None,
        start_hooks: None,
    };
}

/// Takes the id of one of the view's plugins, and whether it is to be on.
type SwitchPlugin = fn(&mut Planner, &str, bool, Scope) -> Result<()>;

pub struct Plugins {
    pub switch: Option<SwitchPlugin>,
    /// Where the plugin that has this root was installed from, if its id does not say and that is no path.
    pub source: fn(&Disk, &Environment, &Root) -> Option<String>,
    /// Given an id and a source, which may be empty, the commands that install a plugin, each as its words.
    pub install: for<'a> fn(&'a str, &'a str) -> Vec<Vec<&'a str>>,
}

impl Plugins {
    pub const NONE: Plugins = Plugins {
        switch: None,
        source: |_, _, _| None,
        install: |_, _| Vec::new(),
    };
}

impl Agent {
    pub fn switch_plugin(&self, plan: &mut Planner, id: &str, on: bool, scope: Scope) -> Result<()> {
        let switch = self
            .plugins
            .switch
            .ok_or_else(|| self.cannot(msg!("switch a plugin")))?;
        switch(plan, id, on, scope)
    }

    pub fn name_only_claim(&self, view: &View, skill: &Skill) -> Option<u32> {
        (self.abilities.name_only.as_ref()?.claim)(view, skill)
    }

    pub fn make_room(&self, plan: &mut Planner, scope: Scope, name_only: &[&Skill], unlisted: &[&Skill]) -> Result<()> {
        match &self.abilities.name_only {
            Some(able) => (able.make_room)(plan, scope, name_only, unlisted),
            None => Err(self.cannot(msg!("list a skill by its name alone"))),
        }
    }

    pub fn start_hooks(&self, env: &Environment) -> Option<StartHooks> {
        Some(self.abilities.start_hooks?(env))
    }
}
