//! An agent whose rules fit a table: where it looks, how it reads a file, which namesake wins, and its switch.

mod reading;
mod sources;
mod switches;

pub use reading::{Needs, OnBadYaml, Reading, by_lines, check_types, hide_by, off_in_file, plain_name_only};
pub use sources::{Reach, RootSource, git_root};
pub use switches::{Form, SwitchFiles, Switches};

use super::edits::SettingsEdits;
use super::program::Program;
use super::scan::Scan;
use super::walk::{Found, Walk};
use super::{Agent, AgentInfo, Renaming};
use crate::agents::kit::hooks::StartHooks;
use crate::base::error::Result;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::edit::Planner;
use crate::model::{Root, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Table {
    pub info: &'static AgentInfo,
    pub program: Program,
    /// Its own folder, whose `skills` is the user's root.
    pub folder: fn(&Environment) -> PathBuf,
    /// The folder in a project whose `skills` takes what is meant for it.
    pub project_folder: &'static str,
    /// Strongest first.
    pub sources: &'static [RootSource],
    pub walk: Walk,
    /// Puts right what the walk cannot state, given the root.
    pub adjust: Option<fn(&Disk, &Root, &mut Found)>,
    pub reading: Reading,
    pub namesakes: Namesakes,
    pub switches: Switches,
    pub start_hooks: Option<fn(&Environment) -> StartHooks>,
    /// What is left to judge once every skill is read and has its rank.
    pub finish: Option<fn(&mut Scan)>,
    /// The lines before and after the entries.
    pub frame: [&'static str; 2],
    pub entry: fn(&Skill, Scope) -> String,
}

/// The first copy that the agent can read holds the name, even where it is hidden or off.
pub struct Namesakes {
    pub ignore_case: bool,
    /// A copy that it rejects holds the name too.
    pub rejected_hold: bool,
    pub in_one_root: Winner,
}

#[derive(PartialEq)]
pub enum Winner {
    FirstFolder,
    LastFolder,
    /// It depends on the order in which the disk lists them.
    ByChance,
}

impl Namesakes {
    pub const EXACT: Namesakes = Namesakes {
        ignore_case: false,
        rejected_hold: false,
        in_one_root: Winner::FirstFolder,
    };

    fn holds_name(&self, skill: &Skill) -> bool {
        match skill.reason.as_ref().map(|reason| reason.code) {
            Some(Code::AwaitsFile) => true,
            Some(Code::NoName | Code::NoFrontmatter | Code::MisplacedFrontmatter | Code::Bom) => false,
            _ => skill.status.is_accepted() || (self.rejected_hold && skill.status == Status::Rejected),
        }
    }

    /// Returns the contested copies that do not stand in for their name in the listing.
    pub fn choose_winners(&self, scan: &mut Scan) -> Vec<usize> {
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, skill) in scan
            .view
            .skills
            .iter()
            .enumerate()
            .filter(|(_, skill)| self.holds_name(skill))
        {
            let name = if self.ignore_case {
                skill.name.to_lowercase()
            } else {
                skill.name.clone()
            };
            by_name.entry(name).or_default().push(index);
        }
        let mut rivals = Vec::new();
        for copies in by_name.values() {
            let first = copies[0];
            for &other in &copies[1..] {
                let skills = &mut scan.view.skills;
                if self.in_one_root == Winner::ByChance && skills[other].root == skills[first].root {
                    for (one, rival) in [(first, other), (other, first)] {
                        let reason = Reason::at(Code::NameByChance, &skills[rival].path);
                        if skills[one].status.is_loaded() {
                            skills[one].judge(Status::Contested, reason);
                        }
                    }
                    rivals.push(other);
                } else if skills[other].status.is_loaded() {
                    scan.shadow(other, first);
                }
            }
        }
        rivals
    }
}

impl Agent for Table {
    fn start_hooks(&self, env: &Environment) -> Option<crate::agents::kit::hooks::StartHooks> {
        Some(self.start_hooks?(env))
    }

    fn info(&self) -> &'static AgentInfo {
        self.info
    }

    fn folder(&self, env: &Environment) -> PathBuf {
        (self.folder)(env)
    }

    fn program(&self) -> Option<Program> {
        Some(self.program)
    }

    fn reads_projects(&self) -> bool {
        self.sources
            .iter()
            .any(|source| matches!(source, RootSource::Project(..)))
    }

    fn admin_folder(&self, env: &Environment) -> Option<PathBuf> {
        self.switches.admin_folder(env)
    }

    fn own_root(&self, env: &Environment, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.folder(env).join("skills"),
            Scope::Project => env.project.join(self.project_folder).join("skills"),
        }
    }

    fn read(&self, disk: &Disk, document: &Document, skill: &mut Skill) -> std::result::Result<(), Reason> {
        self.reading.read(disk, document, skill)
    }

    fn scan(&self, scan: &mut Scan) {
        let disk = scan.disk;
        for source in self.sources {
            for root in source.roots(scan, &self.folder(scan.env)) {
                if scan.view.roots.iter().any(|known| known.path == root.path) {
                    continue;
                }
                let mut found = self.walk.through(disk, &root.path);
                if self.namesakes.in_one_root == Winner::LastFolder {
                    found.reverse();
                }
                if let Some(adjust) = self.adjust {
                    found.iter_mut().for_each(|found| adjust(disk, &root, found));
                }
                scan.add(root, found, |document: &_, skill: &mut Skill| {
                    self.read(disk, document, skill)
                });
            }
        }
        scan.merge_links();
        let rivals = self.namesakes.choose_winners(scan);
        self.switches.apply(scan);
        if let Some(finish) = self.finish {
            finish(scan);
        }
        let order = told(scan, &rivals);
        let scopes: Vec<_> = scan.view.roots.iter().map(|root| root.scope).collect();
        scan.view.frame = self.frame.map(str::to_owned).into();
        scan.list(&order, |skill| (self.entry)(skill, scopes[skill.root]));
    }

    fn switch_off(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        self.switches.off(self, edits, skill, scope.unwrap_or(Scope::User))
    }

    fn switch_on(&self, edits: &mut SettingsEdits, _: &View, skill: &Skill, scope: Option<Scope>) -> Result<()> {
        self.switches.on(self, edits, skill, scope)
    }

    fn switches_in_the_skill(&self) -> bool {
        matches!(self.switches, Switches::InSkill(_))
    }

    fn switches_per_project(&self) -> bool {
        self.switches.is_per_project()
    }

    fn follow(&self, plan: &mut Planner, renaming: &Renaming) -> Result<()> {
        self.switches.follow(plan, renaming)
    }
}

/// The skills that the model is told of, given what `Namesakes::choose_winners` returned.
pub fn told(scan: &Scan, rivals: &[usize]) -> Vec<usize> {
    let rivals: HashSet<_> = rivals.iter().collect();
    let is_told = |index: &usize| {
        matches!(scan.view.skills[*index].status, Status::Listed | Status::Contested) && !rivals.contains(index)
    };
    (0..scan.view.skills.len()).filter(is_told).collect()
}

/// The folders between a root and a skill's own.
pub fn folders_between<'a>(root: &Root, file: &'a Path) -> impl Iterator<Item = std::borrow::Cow<'a, str>> {
    let between = paths::parent(paths::parent(file)).strip_prefix(&root.path);
    between.into_iter().flatten().map(|name| name.to_string_lossy())
}
