//! The steps that agents have in common, from walking a root to writing the listing.

use super::walk::{Found, Shape, Walk};
use crate::base::language::{Phrase, msg};
use crate::base::reason::{Code, Reason};
use crate::base::{paths, text};
use crate::disk::{Disk, Document};
use crate::frontmatter::fence::{Fences, LOOSE};
use crate::frontmatter::{HIDE_KEY, Node, edit};
use crate::model::{AgentId, PromptEntry, Root, Skill, Status, View};
use crate::os::environment::Environment;
use crate::store::copies::{KeptCopy, Standing};
use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Past this size we cannot say what an agent would do with a file.
const SKILL_FILE_LIMIT: u64 = 256 << 20;

/// Fills in a skill that starts out listed under its folder's name, or says why it is refused. Its answer depends
/// on the file and its root, and never on the project.
pub trait Reader: Fn(&Document, &mut Skill) -> Result<(), Reason> + Sync {}
impl<F: Fn(&Document, &mut Skill) -> Result<(), Reason> + Sync> Reader for F {}

/// One agent's view while it is being worked out.
pub struct Scan<'a> {
    pub disk: &'a Disk,
    pub env: &'a Environment,
    pub view: View,
    /// Whether the listing's text is kept, or only its size.
    pub in_full: bool,
}

impl<'a> Scan<'a> {
    pub fn new(agent: AgentId, disk: &'a Disk, env: &'a Environment) -> Self {
        let view = View {
            agent,
            roots: Vec::new(),
            skills: Vec::new(),
            problems: Vec::new(),
            trusted: true,
            plugins: Default::default(),
            budget: None,
            frame: ("<available_skills>\n".into(), "</available_skills>".into()),
            suggests_commands: None,
            descriptions_need: None,
        };
        Self {
            disk,
            env,
            view,
            in_full: false,
        }
    }

    pub fn finish(mut self) -> View {
        if !self.view.skills.is_sorted_by_key(|skill| skill.root) {
            self.view.skills.sort_by_key(|skill| skill.root);
        }
        self.view.skills.shrink_to_fit();
        self.view
    }

    /// Walks a root and reads what it holds. Returns the new skills. A root counts once.
    pub fn root(&mut self, root: Root, walk: &Walk, read: impl Reader) -> &mut [Skill] {
        if self.view.roots.iter().any(|known| known.path == root.path) {
            return &mut [];
        }
        let found = walk.through(self.disk, &root.path);
        self.add(root, found, read)
    }

    pub fn add(&mut self, mut root: Root, mut found: Vec<Found>, read: impl Reader) -> &mut [Skill] {
        root.exists = self.disk.exists(&root.path);
        let disk = self.disk;
        let index = self.view.roots.len();
        let first = self.view.skills.len();
        let loops = found.extract_if(.., |found| {
            found.skip.as_ref().is_some_and(|skip| skip.code == Code::LinkLoop)
        });
        self.view
            .problems
            .extend(loops.map(|found| Reason::at(Code::LinkLoop, &found.path)));
        let judge_all = |found: Vec<Found>| {
            found
                .into_par_iter()
                .filter_map(|found| judge(disk, found, index, &read))
                .collect::<Vec<_>>()
        };
        let key = (self.view.agent, root.kind, root.scope, &root.label);
        let known = disk
            .is_for_many_projects()
            .then(|| disk.once_for_root(&root.path, &key, || Arc::new((found.clone(), judge_all(found.clone())))));
        match known.filter(|known| known.0 == found) {
            Some(known) => self.view.skills.extend(known.1.iter().map(|skill| Skill {
                root: index,
                ..skill.clone()
            })),
            None => self.view.skills.extend(judge_all(found)),
        }
        if root.exists && KeptCopy::are_any_in(disk, self.env, &root.path) {
            (self.view.skills[first..].par_iter_mut()).for_each(|skill| see_through_a_copy(disk, self.env, skill));
        }
        self.view.roots.push(root);
        &mut self.view.skills[first..]
    }

    /// Makes one skill of each file that was reached by several ways. The first way that was read stays.
    pub fn merge_links(&mut self) {
        self.merge_links_by(|_, _| "");
    }

    /// The same, for an agent that tells ways to one file apart where their keys differ.
    pub fn merge_links_by(&mut self, key: impl for<'s> Fn(&Root, &'s Skill) -> &'s str) {
        let mut seen = HashMap::with_capacity(self.view.skills.len());
        let mut repeats = Vec::new();
        for (index, skill) in self.view.skills.iter().enumerate() {
            let first = *seen
                .entry((skill.real.as_os_str(), key(self.view.root_of(skill), skill)))
                .or_insert(index);
            repeats.extend((first != index).then_some((first, index)));
        }
        let skills = &mut self.view.skills;
        let mut keepers = HashMap::new();
        let mut stays = vec![true; skills.len()];
        for (first, index) in repeats {
            let keeper = keepers.entry(first).or_insert(first);
            let gone = if distance(&skills[index]) < distance(&skills[*keeper]) {
                std::mem::replace(keeper, index)
            } else {
                index
            };
            stays[gone] = false;
            for path in [std::mem::take(&mut skills[gone].path)]
                .into_iter()
                .chain(std::mem::take(&mut skills[gone].also_at))
            {
                if !skills[*keeper]
                    .locations()
                    .any(|known| known.as_os_str() == path.as_os_str())
                {
                    skills[*keeper].also_at.push(path);
                }
            }
        }
        let mut stays = stays.into_iter();
        skills.retain(|_| stays.next().unwrap_or(true));
    }

    /// Marks the verdicts that may not hold, since they also depend on something that no file tells.
    pub fn doubt(&mut self, concerns: impl Fn(&Root, &Skill) -> bool, why: Phrase) {
        let reason = Reason::from(Code::Uncertain).detail(why);
        let View { roots, skills, .. } = &mut self.view;
        for skill in skills
            .iter_mut()
            .filter(|skill| skill.status.is_loaded() && concerns(&roots[skill.root], skill))
        {
            skill.warnings.push(reason.clone());
        }
    }

    /// The loaded skills that share a name, as indices in scan order.
    pub fn namesakes(&self) -> Vec<Vec<usize>> {
        self.view.namesakes(|skill| skill.status.is_loaded())
    }

    pub fn shadow(&mut self, loser: usize, winner: usize) {
        let reason = Reason::at(Code::NameTaken, &self.view.skills[winner].path);
        self.view.skills[loser].judge(Status::Shadowed, reason);
    }

    pub fn first_of_each_name_wins(&mut self) {
        for copies in self.namesakes() {
            copies[1..].iter().for_each(|&loser| self.shadow(loser, copies[0]));
        }
    }

    /// Indices of the skills that the model is told of, in scan order.
    pub fn listed(&self) -> Vec<usize> {
        (0..self.view.skills.len())
            .filter(|&index| self.view.skills[index].status == Status::Listed)
            .collect()
    }

    pub fn list(&mut self, order: &[usize], entry: impl Fn(&Skill) -> String + Sync) {
        let entry = |(position, &index): (usize, &usize)| {
            PromptEntry::new(position, entry(&self.view.skills[index]), self.in_full)
        };
        for (entry, &index) in order
            .par_iter()
            .enumerate()
            .map(entry)
            .collect::<Vec<_>>()
            .into_iter()
            .zip(order)
        {
            self.view.skills[index].entry = Some(entry);
        }
    }

    /// The project folder and those above it, up to and including the first that `is_top`.
    pub fn ancestors(&self, is_top: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        ancestors(self.env, is_top)
    }

    pub fn up_to_git_root(&self) -> Vec<PathBuf> {
        up_to_git_root(self.disk, self.env)
    }
}

fn ancestors(env: &Environment, is_top: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let all: Vec<_> = env.project.ancestors().collect();
    let count = all
        .iter()
        .position(|folder| is_top(folder))
        .map_or(all.len(), |top| top + 1);
    all[..count].iter().map(PathBuf::from).collect()
}

/// Outside a repository, all the folders above the project.
pub fn up_to_git_root(disk: &Disk, env: &Environment) -> Vec<PathBuf> {
    ancestors(env, |folder| disk.exists(&folder.join(".git")))
}

/// `None` unless `top` is a linked worktree.
pub fn main_checkout(disk: &Disk, top: &Path) -> Option<PathBuf> {
    let pointer = disk.read_text(&top.join(".git")).ok()?;
    let git = paths::tidy(&top.join(pointer.strip_prefix("gitdir:")?.trim()));
    let main = git.ancestors().nth(3)?;
    git.parent()?.ends_with(".git/worktrees").then(|| main.to_owned())
}

/// A kept copy is one more way to its original, as a link is. The verdict is on the copy's own file.
fn see_through_a_copy(disk: &Disk, env: &Environment, skill: &mut Skill) {
    let Some(copy) = KeptCopy::at(disk, env, skill.folder()).filter(|_| paths::is_skill_md(&skill.path)) else {
        return;
    };
    let standing = copy.standing(disk, env);
    let warning = match standing {
        Standing::Behind => Some(Code::CopyBehind),
        Standing::Edited => Some(Code::CopyEdited),
        _ => None,
    };
    skill.warnings.extend(warning.map(|code| Reason::at(code, &copy.of)));
    if let Some(original) = copy.original_file(disk).filter(|_| standing.follows()) {
        skill.real = original;
    }
}

/// How far the agent is from reading a file by this way to it.
fn distance(skill: &Skill) -> u8 {
    match &skill.reason {
        _ if skill.status == Status::Skipped => 2,
        Some(reason) if matches!(reason.code, Code::PluginOff | Code::LinksUnknown | Code::RuleUnknown) => 1,
        _ => 0,
    }
}

/// Gives a verdict to those of the skills that the agent would otherwise have read.
pub fn overrule(skills: &mut [Skill], status: Status, reason: &Reason) {
    for skill in skills.iter_mut().filter(|skill| skill.status != Status::Skipped) {
        skill.judge(status, reason.clone());
    }
}

/// An entry in the XML form that Pi, Gemini CLI and OpenCode share.
pub fn xml_entry(name: &str, description: &str, location: &str) -> String {
    [
        "  <skill>\n    <name>",
        name,
        "</name>\n    <description>",
        description,
        "</description>\n    <location>",
        location,
        "</location>\n  </skill>\n",
    ]
    .concat()
}

/// Where the YAML stands, by one agent's fences.
pub fn yaml_range(document: &Document, fences: &Fences) -> Result<Range<usize>, Reason> {
    if document.utf16 {
        Err(Code::Utf16.into())
    } else {
        Ok(fences.find(&document.head)?.yaml)
    }
}

/// The frontmatter for an agent that takes no YAML error and no repeated key.
pub fn strict_fields(document: &Document, range: Range<usize>) -> Result<Node, Reason> {
    match &*document.yaml(range) {
        Ok(yaml) => yaml.repeated.clone().map_or_else(|| Ok(yaml.root.clone()), Err),
        Err(reason) => Err(reason.clone()),
    }
}

pub fn too_big(limit: u64) -> Reason {
    Reason::from(Code::TooBig).detail(msg!("{limit} bytes", limit))
}

pub fn wrong_type(fields: &Node, key: &str) -> Reason {
    Reason::from(Code::WrongType).line(fields.line_of(key)).detail(key)
}

/// For an agent that lists a skill although its author asked for it to be hidden.
pub fn note_ignored_flag(fields: &Node, skill: &mut Skill) {
    if fields.get(HIDE_KEY).is_some_and(Node::is_true) {
        skill
            .warnings
            .push(Reason::from(Code::HideFlagIgnored).line(fields.line_of(HIDE_KEY)));
    }
}

fn judge(disk: &Disk, found: Found, root: usize, read: &impl Reader) -> Option<Skill> {
    let Found {
        path,
        real,
        skip,
        shape,
    } = found;
    let is_whole_folder = shape == Shape::Closed && !paths::is_skill_md(&path);
    let name = if is_whole_folder {
        paths::file_name(&path)
    } else {
        paths::folder_name(&path)
    };
    let mut skill = Skill::unread(name, path, real, root);
    let document = (shape != Shape::Closed).then(|| disk.document(&skill.real));
    let (status, reason) = match (skip, &document) {
        (Some(skip), _) => (Status::Skipped, skip),
        (None, Some(Ok(document))) if document.size > SKILL_FILE_LIMIT => (
            Status::Unknown,
            Reason::from(Code::PastLimit).detail(msg!("it is larger than 256 MiB")),
        ),
        (None, Some(Ok(document))) => match read(document, &mut skill) {
            Ok(()) => {
                skill.description = skill.description.map(|own| document.shared(own));
                return Some(skill);
            }
            Err(reason) => (Status::Rejected, reason),
        },
        (None, error) => (
            Status::Unknown,
            Reason::from(Code::Unreadable).detail(error.clone()?.err()?),
        ),
    };
    let status = match reason.code {
        Code::PastLimit | Code::Unreadable | Code::RuleUnknown => Status::Unknown,
        Code::TooBig => Status::Skipped,
        _ => status,
    };
    skill.judge(status, reason);
    let document = document.and_then(Result::ok);
    if shape == Shape::Loose {
        let head = &document.as_ref()?.head;
        text::lines(&head[LOOSE.find(head).ok()?.yaml]).find(|(_, line)| line.starts_with("description:"))?;
        skill.name = skill.path.file_stem()?.to_string_lossy().into_owned();
    }
    if let Some(document) = document {
        read_name_and_description(&document, &mut skill);
    }
    Some(skill)
}

/// Takes the name and description that the author meant, for a skill that the agent did not load.
fn read_name_and_description(document: &Document, skill: &mut Skill) {
    let Ok(block) = LOOSE.find(&document.head) else { return };
    let (fields, exact) = match &*document.yaml(block.yaml.clone()) {
        Ok(yaml) => (Ok(yaml.root.clone()), true),
        Err(_) => (edit::read_forgivingly(&document.head, block.yaml), false),
    };
    let value = |key: &str| {
        let node = fields.as_ref().ok()?.get(key)?;
        let as_written = || {
            text::lines(&document.head)
                .nth(node.line as usize - 1)
                .and_then(|(_, line)| crate::frontmatter::repair::split(line))
        };
        let text = if exact || !node.plain {
            node.text()?
        } else {
            as_written()?.1
        };
        (!text.is_empty()).then(|| text.to_owned())
    };
    skill.name = value("name").unwrap_or_else(|| std::mem::take(&mut skill.name));
    skill.description = value("description").map(|own| document.shared(own.into()));
}
