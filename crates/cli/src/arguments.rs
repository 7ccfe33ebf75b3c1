//! The commands and their options. Programs rely on them: add, but never change or remove.

use crate::triggers::Asking;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use skillscope_core::changes::Resolution;
use skillscope_core::model::{AgentId, Scope};
use skillscope_core::survey::Survey;
use std::path::PathBuf;

/// Shows every agent skill as each coding agent really sees it, says why, and puts it right.
///
/// SKILL is a folder, a file or a name. Every change can be undone.
#[derive(Parser)]
#[command(name = "skillscope", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Where to look from")]
pub struct Options {
    /// Judge by this agent, whether or not it is found. `skillscope agents` lists the ids
    #[arg(long, global = true, value_name = "ID", value_parser = crate::agents::IdParser, hide_possible_values = true)]
    pub agent: Option<AgentId>,
    /// The folder that the agent runs in [default: the current folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Take the project as trusted
    #[arg(long, global = true, conflicts_with = "assume_untrusted")]
    pub assume_trusted: bool,
    /// Take the project as untrusted
    #[arg(long, global = true)]
    pub assume_untrusted: bool,
    /// Add a file or folder, as Pi's --skill does
    #[arg(long = "skill", id = "added", global = true, value_name = "PATH")]
    pub skill: Vec<PathBuf>,
    /// Leave out all but the --skill paths, as Pi's --no-skills does
    #[arg(long, global = true)]
    pub no_skills: bool,
    /// Print the log to standard error
    #[arg(long, global = true)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Write {
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// With --dry-run, print the preview as JSON
    #[arg(long, requires = "dry_run")]
    pub json: bool,
}

#[derive(Args)]
pub struct Scoped {
    /// Whose settings or folder to use [default: user, or project where only that can take effect]
    #[arg(long, value_parser = scope())]
    pub scope: Option<Scope>,
    #[command(flatten)]
    pub write: Write,
}

#[derive(Args)]
pub struct Skills {
    #[arg(required = true, value_name = "SKILL")]
    pub skills: Vec<String>,
    /// Leave out the skills that do not fit, and exit with 1 if there were any
    #[arg(long)]
    pub keep_going: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window
    Open {
        /// [default: the current folder]
        #[arg(value_name = "PROJECT")]
        folder: Option<PathBuf>,
    },
    /// List every skill with its status
    List {
        /// Print one entry for each skill and agent, as JSON
        #[arg(long)]
        json: bool,
    },
    /// Give each agent's verdict on a skill, and its cause
    Why { skill: String },
    /// Print the listing that an agent sends to the model
    Prompt {
        /// Print instead the message that /skill:NAME ARGS becomes
        #[arg(long, value_name = "NAME ARGS", allow_hyphen_values = true)]
        expand: Option<String>,
    },
    /// Report what is wrong with skills, and exit with 1 while an error remains
    Check(crate::check::Check),
    /// Say what skills can do, line by line, and which need review
    Review(ReviewSkills),
    /// Search every text file of every skill
    Find {
        /// Taken as it is, in any case
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Print the matches as JSON
        #[arg(long)]
        json: bool,
    },
    #[command(flatten)]
    Change(Change),
    /// List the agents, with the version that each was checked against and the one that is installed
    Agents {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// List agents' plugins, and switch them off and on
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Say what is most worth doing, across all agents
    Doctor {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Say how often each skill was loaded, from the agents' logs
    Usage {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Bring an agent under its budget, starting with the skills that are used least
    Fit {
        #[command(flatten)]
        consent: Consent,
    },
    /// Say which skill a model, or the agent itself, picks for a request
    Try {
        request: String,
        #[command(flatten)]
        asking: Asking,
    },
    /// Run skills' examples of requests, and exit with 1 if one fails or cannot be run
    Test {
        /// [default: every skill that the agent loads]
        #[arg(value_name = "SKILL")]
        skills: Vec<String>,
        #[command(flatten)]
        asking: Asking,
    },
    /// Group skills into sets, and choose the sets that a project uses
    #[command(subcommand)]
    Set(SetCommand),
    /// Keep one of each set of identical copies, and link the others to it
    Dedupe {
        /// [default: all skills]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Also those with a script that reaches outside its folder
        #[arg(long)]
        anyway: bool,
        #[command(flatten)]
        consent: Consent,
    },
    /// Fetch skills, show what they hold, and install them
    Install(Install),
    /// Check installed skills for updates, and merge them with your edits
    Update(Update),
    /// Write what has changed in this project, or in your whole home, into skillscope.toml
    Pin(Pin),
    /// Take what has changed in skillscope.toml, or sync your home with other machines
    Sync(Sync),
    /// Search the community index
    Search {
        text: String,
        /// Turn the market on, which lets searches go to its server
        #[arg(long)]
        enable: bool,
        /// Print the results as JSON
        #[arg(long)]
        json: bool,
    },
    /// Pack skills into a zip
    Export {
        #[command(flatten)]
        given: Skills,
        /// The zip to create
        #[arg(long, value_name = "FILE")]
        to: String,
        /// Include .env and its like, ignored files, and those that only you may read
        #[arg(long)]
        with_private: bool,
        #[command(flatten)]
        consent: Consent,
    },
    /// Put a skill under skills/ in a git checkout, for others to install. It commits and pushes nothing
    Publish(crate::publish::Publish),
    /// Serve the Library over standard input and output
    Mcp {
        /// Print instead the command that registers it with each agent
        #[arg(long)]
        setup: bool,
    },
    /// Show a Library skill's scripts, and allow a model to run them
    Approve(Approve),
    /// Store the value of a skill's variable in the system's keychain, read from standard input
    Secret {
        skill: String,
        name: String,
        /// Remove the value instead
        #[arg(long)]
        clear: bool,
        /// Give the skill the value that an earlier release stored for any skill
        #[arg(long, conflicts_with = "clear")]
        earlier: bool,
        #[command(flatten)]
        write: Write,
    },
    /// Record a version of every skill that differs from its last one, and print nothing
    Snapshot,
    /// List what has changed outside Skillscope since --seen was last given
    Changes {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
        /// Mark what is listed as seen
        #[arg(long)]
        seen: bool,
    },
    /// List the kept versions of a skill, which may be gone
    Versions {
        skill: String,
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Bring back skills as they were last seen. SKILL may be one that is gone, or a root
    Restore(Restore),
    /// Erase a skill's versions for good
    Forget {
        skill: String,
        #[command(flatten)]
        consent: Consent,
    },
    /// Have an agent run `snapshot` whenever it starts
    Hook {
        /// Take the hook out
        #[arg(long)]
        off: bool,
        #[command(flatten)]
        write: Write,
    },
    /// List the changes made, the latest first
    History {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Take back the latest change, or the one with this number
    Undo {
        id: Option<u32>,
        #[command(flatten)]
        write: Write,
    },
    /// Take back a change that stopped partway, which every command also tries
    Recover {
        /// Leave the files as they are instead, and set the change aside with their old contents
        #[arg(long)]
        give_up: bool,
        #[command(flatten)]
        write: Write,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Make the change that was undone last again, or the one with this number
    Redo {
        id: Option<u32>,
        #[command(flatten)]
        write: Write,
    },
}

#[derive(Subcommand)]
pub enum Change {
    /// Create a skill
    New {
        name: String,
        /// What it does and when to use it [default with --from or --from-file: the one there]
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_unless_present_any = ["from", "from_file"])]
        description: Option<String>,
        /// The folder to create it in [default: the scope's .agents/skills, or the agent's own folder]
        #[arg(long = "in", value_name = "ROOT")]
        root: Option<String>,
        /// minimal, steps, script or references
        #[arg(long, value_name = "ID", default_value = "minimal")]
        template: String,
        /// Start from a copy of this skill
        #[arg(long, value_name = "SKILL", conflicts_with_all = ["template", "from_file"])]
        from: Option<String>,
        /// Start from this Markdown file, or with - from standard input
        #[arg(long, value_name = "FILE", conflicts_with = "template")]
        from_file: Option<String>,
        #[command(flatten)]
        share: Sharing,
        /// Add it to this set
        #[arg(long = "set", value_name = "SET")]
        sets: Vec<String>,
        #[command(flatten)]
        scoped: Scoped,
    },
    /// Rename a skill, with the links and settings that name it
    Rename {
        skill: String,
        new: String,
        #[command(flatten)]
        write: Write,
    },
    /// Keep skills out of the model's prompt
    Hide(Many),
    /// Show skills to the model again
    Unhide(Many),
    /// Move skills to Skillscope's trash
    Remove {
        #[command(flatten)]
        many: Many,
        /// Also those in a git checkout, which are otherwise only switched off, and those that hold a linked skill
        #[arg(long)]
        anyway: bool,
    },
    /// Make an agent use this copy, by switching off the stronger ones
    Prefer {
        skill: String,
        #[command(flatten)]
        scoped: Scoped,
    },
    /// Switch skills off in an agent's settings
    Disable(ManyScoped),
    /// Switch skills on in an agent's settings
    Enable(ManyScoped),
    /// Link skills into a folder that an agent reads
    Share {
        #[command(flatten)]
        many: ManyScoped,
        /// Copy them instead
        #[arg(long)]
        copy: bool,
        /// Also where the agent would then use it in place of a project's own skill
        #[arg(long)]
        anyway: bool,
        /// In a copy that git would commit, include .env and its like
        #[arg(long)]
        with_private: bool,
    },
}

#[derive(Subcommand)]
pub enum PluginCommand {
    /// List the plugins
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Switch a plugin on, in the agent given or else the first that has it
    Enable(OnePlugin),
    /// Switch a plugin off, in the agent given or else the first that has it
    Disable(OnePlugin),
}

#[derive(Args)]
pub struct OnePlugin {
    /// Its id, such as NAME@MARKETPLACE
    pub plugin: String,
    #[command(flatten)]
    pub scoped: Scoped,
}

#[derive(Subcommand)]
pub enum SetCommand {
    /// Add skills to a set, which is made if need be. A root's folder adds all that is in it
    Add {
        set: String,
        #[arg(required = true, value_name = "SKILL")]
        skills: Vec<String>,
        #[command(flatten)]
        write: Write,
    },
    /// Take skills out of a set, or with none given remove the set
    Remove {
        set: String,
        #[arg(value_name = "SKILL")]
        skills: Vec<String>,
        #[command(flatten)]
        write: Write,
    },
    /// List the sets
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Give this project these sets, and switch off your other skills. With no set, take that back
    Use {
        #[arg(value_name = "SET")]
        sets: Vec<String>,
        /// Also do what the preview offers under this id, such as shelve:SET
        #[arg(long, value_name = "ID")]
        with: Vec<String>,
        #[command(flatten)]
        consent: Consent,
    },
    /// Keep a skill on in this project, beside its sets
    Keep {
        skill: String,
        /// Leave it to the sets again
        #[arg(long)]
        off: bool,
        #[command(flatten)]
        write: Write,
    },
    /// Bring every project in line with its sets
    Repair {
        #[command(flatten)]
        consent: Consent,
    },
    /// Keep a set on in every project that uses any
    Always {
        set: String,
        /// Make it a choice for each project again
        #[arg(long)]
        off: bool,
        #[command(flatten)]
        write: Write,
    },
    /// Move a set out of the folders that agents always read, and link it into the projects that use it
    Shelve {
        set: String,
        /// Move it back
        #[arg(long)]
        off: bool,
        #[command(flatten)]
        consent: Consent,
    },
}

#[derive(Args)]
pub struct Many {
    #[command(flatten)]
    pub given: Skills,
    #[command(flatten)]
    pub write: Write,
}

#[derive(Args)]
pub struct ManyScoped {
    #[command(flatten)]
    pub given: Skills,
    #[command(flatten)]
    pub scoped: Scoped,
}

fn scope() -> impl TypedValueParser<Value = Scope> {
    PossibleValuesParser::new(["user", "project"])
        .map(|scope| if scope == "user" { Scope::User } else { Scope::Project })
}

#[derive(Args)]
pub struct Consent {
    /// Go ahead without asking
    #[arg(long)]
    pub yes: bool,
    #[command(flatten)]
    pub write: Write,
}

#[derive(Args)]
pub struct ReviewSkills {
    /// [default: every skill that an agent comes across]
    #[arg(value_name = "SKILL")]
    pub skills: Vec<String>,
    /// Accept this skill's present points, so that only new ones show from now on
    #[arg(long, value_name = "NAME", conflicts_with = "skills")]
    pub accept: Vec<String>,
    /// Print the review as JSON
    #[arg(long, conflicts_with = "accept")]
    pub json: bool,
    /// Show what would be accepted, and change nothing
    #[arg(long, requires = "accept")]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Restore {
    #[command(flatten)]
    pub given: Skills,
    /// Bring back this version, as `versions` numbers them
    #[arg(long, value_name = "N")]
    pub version: Option<u32>,
    /// Bring back only this file, by its path in the skill
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args)]
pub struct Install {
    /// A folder, a .zip, .skill or .tar.gz, a git URL, owner/repo[/path][@skill][#ref], or a site
    pub source: String,
    /// Install only the skill of this name [default: all in the source]
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// The folder to install in [default: the scope's .agents/skills, or the agent's own folder]
    #[arg(long = "in", value_name = "ROOT")]
    pub root: Option<String>,
    /// Whose folder to install in [default: user]
    #[arg(long, value_parser = scope())]
    pub scope: Option<Scope>,
    /// Install under another name
    #[arg(long = "as", value_name = "NAME")]
    pub rename: Option<String>,
    /// Move a skill that has the name to the trash, instead of keeping it
    #[arg(long)]
    pub replace: bool,
    /// Leave out the skills that do not fit, and exit with 1 if there were any
    #[arg(long)]
    pub keep_going: bool,
    /// Add what is installed to this set
    #[arg(long = "set", value_name = "SET")]
    pub sets: Vec<String>,
    #[command(flatten)]
    pub share: Sharing,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args)]
pub struct Sharing {
    /// Also link it into this agent's own folder, or with `all` into that of each agent that lacks it
    #[arg(long, value_name = "ID", value_parser = agent_or_all)]
    share: Vec<Option<AgentId>>,
}

impl Sharing {
    pub fn agents(&self, survey: &Survey) -> Vec<AgentId> {
        let named: Option<Vec<_>> = self.share.iter().copied().collect();
        named.unwrap_or_else(|| survey.targets())
    }
}

/// `None` stands for all.
fn agent_or_all(text: &str) -> Result<Option<AgentId>, String> {
    (text != "all").then(|| crate::agents::by_id(text)).transpose()
}

fn side() -> impl TypedValueParser<Value = Resolution> {
    PossibleValuesParser::new(["mine", "theirs"]).map(|side| {
        if side == "mine" {
            Resolution::Mine
        } else {
            Resolution::Theirs
        }
    })
}

#[derive(Args)]
pub struct Update {
    /// [default: all that have a recorded source]
    #[arg(value_name = "SKILL")]
    pub skills: Vec<String>,
    /// Whose lines to take where both changed the same ones
    #[arg(long, value_parser = side())]
    pub keep: Option<Resolution>,
    /// Take this skill's new version although it needs review
    #[arg(long, value_name = "NAME")]
    pub accept: Vec<String>,
    /// Give one skill this source, from now on
    #[arg(long, value_name = "SOURCE", requires = "skills")]
    pub from: Option<String>,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args)]
pub struct Pin {
    /// Whose skills to pin [default: project]
    #[arg(long, value_parser = scope())]
    pub scope: Option<Scope>,
    /// With --scope user, the folder to keep the set-up in
    #[arg(long, value_name = "DIR")]
    pub to: Option<String>,
    #[command(flatten)]
    pub including: Including,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args)]
pub struct Including {
    /// Send this skill although it was left out, with its private files; in a project, pin it to be committed
    #[arg(long, value_name = "NAME")]
    pub include: Vec<String>,
    /// Include keys, .env and its like, ignored files, and those that only you may read
    #[arg(long)]
    pub with_private: bool,
}

#[derive(Args)]
pub struct Sync {
    /// Whose skills to restore [default: project]
    #[arg(long, value_parser = scope())]
    pub scope: Option<Scope>,
    /// With --scope user, the folder or git address to sync with in both directions [default: the last one]
    #[arg(long, value_name = "PLACE", conflicts_with = "from")]
    pub with: Option<String>,
    /// With --scope user, only take what has changed in this folder
    #[arg(long, value_name = "DIR")]
    pub from: Option<String>,
    /// Change nothing, and exit with 1 on any difference
    #[arg(long)]
    pub check: bool,
    /// Whose lines to take where you and the pinned version changed the same ones
    #[arg(long, value_parser = side())]
    pub keep: Option<Resolution>,
    /// Limit --keep to this skill, and settle by it what the skill waits for
    #[arg(long = "for", value_name = "NAME", requires = "keep")]
    pub keep_for: Vec<String>,
    /// Take this skill's new version although it needs review
    #[arg(long, value_name = "NAME")]
    pub accept: Vec<String>,
    /// In a project, leave out the skills that fail, and exit with 1 if there were any
    #[arg(long)]
    pub keep_going: bool,
    #[command(flatten)]
    pub including: Including,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args)]
pub struct Approve {
    pub skill: String,
    /// Confirm that its scripts may have this secret; --yes alone never does
    #[arg(long, value_name = "NAME")]
    pub secret: Vec<String>,
    /// Take the approval back
    #[arg(long)]
    pub revoke: bool,
    #[command(flatten)]
    pub consent: Consent,
}
