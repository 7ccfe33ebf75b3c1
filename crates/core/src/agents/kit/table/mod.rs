//! A loader that fits a table: where the agent looks, how it reads a file, which namesake wins, and what it sends.

mod namesakes;
mod reading;
mod sources;

pub use namesakes::{Namesakes, Winner};
pub use reading::{Needs, OnBadYaml, Reading, by_lines, check_types, hide_by, off_in_file, plain_name_only};
pub use sources::{Reach, RootSource, git_root};

use super::scan::{self, Scan};
use super::walk::{Found, Walk};
use super::{Agent, Rule, Switches};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::{Disk, Document};
use crate::frontmatter::{HIDE_KEY, Node};
use crate::model::{Root, RootKind, Skill, Status};
use crate::os::files::Kind;
use std::collections::HashSet;
use std::path::Path;

/// For each folder on the way to a skill, its group among its neighbours, and its name.
pub type Rank = Vec<(u8, std::ffi::OsString)>;

pub struct Table {
    /// Strongest first.
    pub sources: &'static [RootSource],
    pub walk: Walk,
    /// Puts right what the walk cannot state, given the root.
    pub adjust: Option<fn(&Disk, &Root, &mut Found)>,
    /// The order in which it takes what it finds in a root, if not by name.
    pub order: Option<fn(&Root, &Found) -> Rank>,
    pub reading: Reading,
    pub namesakes: Namesakes,
    /// What is left to judge once every skill is read and has its rank.
    pub finish: Option<fn(&mut Scan)>,
    /// The lines before and after the entries.
    pub frame: [&'static str; 2],
    pub entry: fn(&Skill, &Root) -> String,
    /// Writes the listing of these skills in place of those two, for an agent with a budget.
    pub list: Option<fn(&mut Scan, Vec<usize>)>,
}

impl Table {
    /// As the standard has it.
    pub const USUAL: Table = Table {
        sources: &[RootSource::OwnInProject, RootSource::Own],
        walk: Walk {
            depths: 1..=usize::MAX,
            stops_at_skill: true,
            node_modules: false,
            ..Walk::EVERYWHERE
        },
        adjust: None,
        order: None,
        reading: Reading::STANDARD,
        namesakes: Namesakes::EXACT,
        finish: None,
        list: None,
        frame: ["<available_skills>\n", "</available_skills>"],
        entry: |skill, _| scan::xml_entry(&skill.name, skill.described(), &paths::text(&skill.path)),
    };

    pub fn read(&self, agent: &Agent, disk: &Disk, document: &Document, skill: &mut Skill) -> Result<(), Reason> {
        match self.reading.read(disk, document, skill) {
            Err(fault) if fault.code != Code::PastLimit && !agent.knows(Rule::BadFiles) => {
                Err(Rule::BadFiles.as_reason().line(fault.line))
            }
            Err(fault) => Err(fault),
            Ok(fields) => {
                if !agent.knows(Rule::Hiding) && fields.get(HIDE_KEY).is_some_and(Node::is_true) {
                    skill.warnings.push(Rule::Hiding.as_reason());
                }
                Ok(())
            }
        }
    }

    pub fn scan(&self, agent: &Agent, scan: &mut Scan) {
        for source in self.sources {
            for root in source.roots(agent, scan) {
                self.add(agent, scan, root);
            }
            if let RootSource::Load(load) = source {
                load(scan);
            }
        }
        for (folder, scope) in agent.given_folders(scan.env) {
            self.add(agent, scan, Root::new(folder, RootKind::Standard, scope));
        }
        scan.merge_links();
        let rivals = self.namesakes.choose_winners(scan);
        if let Switches::InSettings(files) = &agent.switches {
            files.apply(scan);
        }
        if let Some(finish) = self.finish {
            finish(scan);
        }
        let order = told(scan, &rivals);
        if let Some(list) = self.list {
            return list(scan, order);
        }
        let roots = scan.view.roots.clone();
        scan.view.frame = self.frame.map(str::to_owned).into();
        scan.list(&order, |skill| (self.entry)(skill, &roots[skill.root]));
    }

    /// Returns the new skills.
    pub fn add<'s>(&self, agent: &Agent, scan: &'s mut Scan, root: Root) -> &'s mut [Skill] {
        let disk = scan.disk;
        if scan.view.roots.iter().any(|known| known.path == root.path) {
            return &mut [];
        }
        let mut found = self.walk.through(disk, &root.path);
        if let Some(order) = self.order {
            found.sort_by_cached_key(|found| order(&root, found));
        }
        if let Some(adjust) = self.adjust {
            found.iter_mut().for_each(|found| adjust(disk, &root, found));
        }
        let top = root.path.clone();
        let skills = scan.add(root, found, |document: &_, skill: &mut Skill| {
            self.read(agent, disk, document, skill)
        });
        if !agent.knows(Rule::Links) || !agent.knows(Rule::Depth) {
            for skill in skills.iter_mut().filter(|skill| skill.status.is_accepted()) {
                if let Some(rule) = unknown_on_the_way(agent, disk, &top, skill) {
                    skill.judge(Status::Unknown, rule.as_reason());
                }
            }
        }
        skills
    }
}

/// The rule that decides whether the agent gets as far as the skill, if we do not know it.
fn unknown_on_the_way(agent: &Agent, disk: &Disk, root: &Path, skill: &Skill) -> Option<Rule> {
    let mut way = skill.path.ancestors().take_while(|part| *part != root);
    if !agent.knows(Rule::Links) && skill.path != skill.real && way.any(|part| disk.kind(part) == Some(Kind::Link)) {
        return Some(Rule::Links);
    }
    (!agent.knows(Rule::Depth) && paths::parent(skill.folder()) != root).then_some(Rule::Depth)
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

/// Skips what lies in or below a folder of such a name.
pub fn pass_over(root: &Root, found: &mut Found, is_skipped: impl Fn(&str) -> bool) {
    let mut folders = found
        .path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.as_os_str().len() > root.path.as_os_str().len());
    if let Some(name) = folders.find_map(|folder| folder.file_name()?.to_str().filter(|name| is_skipped(name))) {
        found.skip.get_or_insert(Reason::from(Code::FolderSkipped).detail(name));
    }
}
