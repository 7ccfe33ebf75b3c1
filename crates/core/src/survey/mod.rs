//! Every agent's view from one place, and the ways to point at a skill or a root in it.

pub mod contents;

use crate::base::error::{Error, Result};
use crate::base::language::say;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, Root, RootKind, Scope, Skill, View};
use crate::os::files::Kind;
use crate::os::place::Place;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A skill's location or a root. One that arrives as text counts only if the survey knows it,
/// so the web view cannot point at any other path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(from = "String", into = "String")]
#[ts(type = "string")]
pub struct Handle {
    text: String,
    vetted: Option<PathBuf>,
}

impl Handle {
    /// For a path that the user gave in person.
    pub fn of(path: &Path) -> Self {
        Self {
            text: Self::text_of(path),
            vetted: Some(path.to_owned()),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn text_of(path: &Path) -> String {
        path.to_str().map_or_else(|| format!("{path:?}"), str::to_owned)
    }
}

impl From<String> for Handle {
    fn from(text: String) -> Self {
        Self { text, vetted: None }
    }
}

impl From<Handle> for String {
    fn from(handle: Handle) -> Self {
        handle.text
    }
}

/// A skill by one of its locations.
#[derive(Clone)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub real: PathBuf,
    pub name: String,
}

/// Hashes of paths, each with a view and a skill in it, sorted. A hit still has to be compared.
struct Index(Vec<(u64, u32, u32)>);

impl Index {
    fn of<'a, P: Iterator<Item = &'a PathBuf>>(views: &'a [View], paths: impl Fn(&'a Skill) -> P) -> Self {
        let mut entries = Vec::new();
        for (view, skills) in (0..).zip(views.iter().map(|view| &view.skills)) {
            for (index, skill) in (0..).zip(skills) {
                entries.extend(paths(skill).map(|path| (Self::hash(path), view, index)));
            }
        }
        entries.sort_unstable();
        Self(entries)
    }

    /// A path that is not UTF-8 is known to the window by other text, so those all share one hash.
    fn hash(path: &Path) -> u64 {
        path.to_str()
            .filter(|text| !text.starts_with('"'))
            .map_or(0, |text| foldhash::fast::FixedState::default().hash_one(text))
    }

    fn find<'a>(&'a self, views: &'a [View], path: &Path) -> impl Iterator<Item = (&'a View, &'a Skill)> + use<'a> {
        let hash = Self::hash(path);
        let hits = self.0[self.0.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(move |entry| entry.0 == hash);
        hits.map(|&(_, view, index)| (&views[view as usize], &views[view as usize].skills[index as usize]))
    }
}

/// What was on the disk at one moment, as each agent sees it.
pub struct Survey {
    pub(crate) place: Place,
    pub(crate) disk: Disk,
    pub(crate) views: Vec<View>,
    locations: OnceLock<Index>,
    files: OnceLock<Index>,
}

impl Survey {
    pub fn new(place: Place, agents: &[AgentId]) -> Self {
        Self::of(Disk::default(), place, agents)
    }

    pub(crate) fn of(disk: Disk, place: Place, agents: &[AgentId]) -> Self {
        let views = agents.par_iter().map(|agent| agent.look(&disk, &place)).collect();
        Self {
            place,
            disk,
            views,
            locations: OnceLock::new(),
            files: OnceLock::new(),
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn views(&self) -> &[View] {
        &self.views
    }

    pub fn view(&self, agent: AgentId) -> Result<&View> {
        self.views.iter().find(|view| view.agent == agent).ok_or_else(|| {
            self.place
                .refuse(say!("{agent} is not among the agents shown.", agent = agent.title()))
        })
    }

    pub(crate) fn agents(&self) -> Vec<AgentId> {
        self.views.iter().map(|view| view.agent).collect()
    }

    /// The listing that the model gets, without the agent's own sentences and bundled skills.
    pub fn listing(&self, agent: AgentId) -> String {
        agent.look_in_full(&self.disk, &self.place).listing()
    }

    /// The message that calling a skill, as `NAME ARGUMENTS`, becomes.
    pub fn expand(&self, agent: AgentId, call: &str) -> Result<String> {
        agent.rules().expand(self.view(agent)?, &self.disk, &self.place, call)
    }

    pub(crate) fn all_skills(&self) -> impl Iterator<Item = (&View, &Skill)> {
        self.views
            .iter()
            .flat_map(|view| view.skills.iter().map(move |skill| (view, skill)))
    }

    /// Each agent's verdict on the file at `real`, for those that come across it.
    pub(crate) fn verdicts<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = (&'a View, &'a Skill)> {
        let files = self
            .files
            .get_or_init(|| Index::of(&self.views, |skill| std::iter::once(&skill.real)));
        files
            .find(&self.views, real)
            .filter(move |(_, skill)| skill.real.as_os_str() == real.as_os_str())
    }

    /// Finds a skill by its folder, its file or its name. A relative path starts at `from`.
    pub fn find(&self, given: &str, from: &Path, agent: Option<AgentId>) -> Result<Handle> {
        let path = self.place.resolve(given, from);
        let by_path = || {
            let inside = self.disk.list(&self.disk.real(&path)).unwrap_or_default();
            let own = inside
                .iter()
                .filter(|entry| entry.name.eq_ignore_ascii_case("SKILL.md") && entry.kind != Kind::Folder)
                .min_by_key(|entry| &entry.name);
            let is_row = || {
                self.all_skills()
                    .any(|(_, skill)| skill.locations().any(|known| *known == path))
            };
            let is_markdown = self.disk.resolve(&path).1 == Some(Kind::File)
                && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md"));
            own.map(|entry| path.join(&entry.name))
                .or_else(|| (is_markdown || is_row()).then(|| path.clone()))
                .map(|file| Handle::of(&file))
        };
        let named = |matches: &dyn Fn(&Skill) -> bool| {
            let mut copies = BTreeMap::new();
            for (_, skill) in self
                .all_skills()
                .filter(|(view, skill)| agent.is_none_or(|agent| view.agent == agent) && matches(skill))
            {
                // Without an agent to go by, the name means the skill itself and not a link to it.
                let itself = skill
                    .locations()
                    .find(|path| agent.is_none() && !self.is_through_link(path));
                let known = copies.entry(&skill.real).or_insert(&skill.path);
                *known = itself.unwrap_or(known);
            }
            copies.into_values().cloned().collect::<Vec<_>>()
        };
        let mut copies = if given.contains(std::path::is_separator) {
            Vec::new()
        } else {
            named(&|skill| skill.name == given)
        };
        if copies.is_empty() {
            if let Some(handle) = by_path() {
                return Ok(handle);
            }
            copies = named(&|skill| paths::is_skill_md(&skill.path) && paths::folder_name(&skill.path) == given);
        }
        match &copies[..] {
            // With `--agent`, the skill may be one that only others see, as when it is to be shared.
            [] if agent.is_some() => self.find(given, from, None),
            [] => Err(Error::NoSuchSkill(given.to_owned())),
            [only] => Ok(Handle::of(only)),
            _ => Err(Error::Ambiguous {
                name: given.to_owned(),
                paths: copies,
            }),
        }
    }

    /// Whether the file at `path`, or its folder, is a link.
    pub(crate) fn is_through_link(&self, path: &Path) -> bool {
        path.ancestors()
            .take(2)
            .any(|part| self.disk.kind(part) == Some(Kind::Link))
    }

    pub(crate) fn target(&self, handle: &Handle) -> Result<Target> {
        let locations = self.locations.get_or_init(|| Index::of(&self.views, Skill::locations));
        for (_, skill) in locations.find(&self.views, Path::new(&handle.text)) {
            if let Some(path) = skill.locations().find(|path| Handle::text_of(path) == handle.text) {
                return Ok(Target {
                    path: path.clone(),
                    real: skill.real.clone(),
                    name: skill.name.clone(),
                });
            }
        }
        let path = handle
            .vetted
            .clone()
            .ok_or_else(|| Error::NoSuchSkill(handle.text.clone()))?;
        let real = self.disk.real(&path);
        let name = self
            .verdicts(&real)
            .next()
            .map_or_else(|| paths::folder_name(&path), |(_, skill)| skill.name.clone());
        Ok(Target { path, real, name })
    }

    /// What a skill consists of: its folder, unless it is a loose file or the folder holds much else.
    pub(crate) fn extent(&self, file: &Path) -> PathBuf {
        let folder = paths::parent(file);
        let real = self.disk.real(folder);
        let holds_more = |view: &View| {
            let is_container = |(index, root): (usize, &Root)| {
                let names_one_skill = || {
                    matches!(root.kind, RootKind::Settings | RootKind::Added)
                        && view.skills.iter().filter(|skill| skill.root == index).count() <= 1
                };
                root.exists
                    && root.path.file_name() == folder.file_name()
                    && self.disk.real(&root.path) == real
                    && !names_one_skill()
            };
            view.roots.iter().enumerate().any(is_container)
        };
        let is_home = self.place.project.starts_with(&real) || self.disk.real(&self.place.home).starts_with(&real);
        // A file that is only ever linked to, from folders of other names, may lie among anything.
        let is_unrelated = |path: &PathBuf| {
            self.disk.link_target(path).is_some() && paths::parent(path).file_name() != folder.file_name()
        };
        let mut ways = self.verdicts(file).flat_map(|(_, skill)| skill.locations()).peekable();
        let lies_apart = ways.peek().is_some() && ways.all(is_unrelated);
        if paths::is_skill_md(file) && !is_home && !lies_apart && !self.views.iter().any(holds_more) {
            folder
        } else {
            file
        }
        .to_owned()
    }

    /// The real folder, or lone file, that holds everything an agent finds at the target's location.
    pub(crate) fn whole(&self, target: &Target) -> PathBuf {
        let holder = self.disk.real(&self.extent(&target.path));
        let has_own_files = self.disk.list(&holder).is_ok_and(|entries| entries.len() > 1);
        if has_own_files {
            holder
        } else {
            self.extent(&target.real)
        }
    }

    /// The package or plugin whose next update overwrites this file.
    pub(crate) fn owner(&self, real: &Path) -> Option<&Root> {
        self.views
            .iter()
            .flat_map(|view| &view.roots)
            .find(|root| root.is_owned() && root.exists && real.starts_with(self.disk.real(&root.path)))
    }

    /// Where a new skill goes when the user names no root.
    pub fn default_root(&self, agent: Option<AgentId>, scope: Scope) -> Handle {
        let shared = if scope == Scope::User {
            &self.place.home
        } else {
            &self.place.project
        }
        .join(".agents")
        .join("skills");
        Handle::of(&agent.map_or(shared, |agent| agent.rules().own_root(&self.place, scope)))
    }

    /// Where an install goes when the user names no root.
    pub fn install_root(&self, agent: Option<AgentId>, scope: Scope) -> Handle {
        let own = agent
            .filter(|_| scope == Scope::User)
            .and_then(|agent| agent.rules().install_root(&self.place));
        own.map_or_else(|| self.default_root(agent, scope), |root| Handle::of(&root))
    }

    /// The roots that a skill can be put in, with the agents that read each.
    pub(crate) fn destinations(&self) -> Vec<(Root, Vec<AgentId>)> {
        let mut destinations: Vec<(Root, Vec<AgentId>)> = Vec::new();
        for view in &self.views {
            let usual = |root: &Root| {
                let agent = Some(view.agent);
                [
                    self.default_root(None, root.scope),
                    self.default_root(agent, root.scope),
                    self.install_root(agent, root.scope),
                ]
                .contains(&Handle::of(&root.path))
            };
            let is_open = |root: &&Root| {
                !root.is_owned() && root.kind != RootKind::Commands && (usual(root) || self.disk.is_folder(&root.path))
            };
            for root in view
                .roots
                .iter()
                .filter(is_open)
                .filter(|root| !self.disk.exists(&root.path.join("SKILL.md")))
            {
                match destinations.iter_mut().find(|(known, _)| known.path == root.path) {
                    Some((_, readers)) if readers.contains(&view.agent) => {}
                    Some((_, readers)) => readers.push(view.agent),
                    None => destinations.push((root.clone(), vec![view.agent])),
                }
            }
        }
        destinations
    }

    pub(crate) fn root(&self, handle: &Handle) -> Result<PathBuf> {
        let known = || {
            self.destinations()
                .into_iter()
                .map(|(root, _)| root.path)
                .find(|path| Handle::text_of(path) == handle.text)
        };
        handle.vetted.clone().or_else(known).ok_or_else(|| {
            self.place
                .refuse(say!("{path} is not a folder that takes skills.", path = handle.text))
        })
    }
}
