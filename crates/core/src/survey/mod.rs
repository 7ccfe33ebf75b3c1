//! Every agent's view from one project, and the ways to point at a skill or a root in it.

mod by_skill;
pub mod contents;
mod handle;
pub mod likeness;
pub mod mentions;
mod narrowing;
pub mod readable;
pub mod search;

pub use by_skill::BySkill;
pub use handle::{Handle, Target};

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::{paths, pattern};
use crate::disk::{Clutter, Disk, Identity};
use crate::model::{AgentId, Root, RootKind, Scope, Skill, View};
use crate::os::environment::Environment;
use crate::os::files::Kind;
use crate::store::copies::KeptCopy;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A view's index, and a skill's in it.
type Position = (usize, usize);

/// What was on the disk at one moment, as each agent sees it.
pub struct Survey {
    pub env: Environment,
    pub disk: Disk,
    /// One for each agent, in the order given.
    pub views: Vec<View>,
    /// By each handle's text, the first skill that is reached there, and the path.
    locations: OnceLock<HashMap<String, (Position, PathBuf)>>,
    /// By each real file.
    files: OnceLock<HashMap<OsString, Vec<Position>>>,
    names: OnceLock<HashMap<String, Vec<Position>>>,
    /// The folders that hold more than a `SKILL.md` in them could claim: roots, the project, the home and those above.
    containers: OnceLock<HashSet<Identity>>,
}

impl Survey {
    /// Scans the disk as each of these agents would.
    pub fn new(env: Environment, agents: &[AgentId]) -> Self {
        Self::of(Disk::default(), env, agents)
    }

    pub fn of(disk: Disk, env: Environment, agents: &[AgentId]) -> Self {
        let views = agents.par_iter().map(|agent| agent.scan(&disk, &env)).collect();
        Self::of_views(disk, env, views)
    }

    /// The same moment as these agents see it. Those that have looked already do not look again.
    pub fn widened(&self, agents: &[AgentId]) -> Self {
        let view = |agent: &AgentId| match self.view(*agent) {
            Ok(view) => view.clone(),
            Err(_) => agent.scan(&self.disk, &self.env),
        };
        Self::of_views(
            self.disk.clone(),
            self.env.clone(),
            agents.par_iter().map(view).collect(),
        )
    }

    fn of_views(disk: Disk, env: Environment, views: Vec<View>) -> Self {
        for view in &views {
            tracing::debug!(
                agent = view.agent.id(),
                roots = view.roots.len(),
                skills = view.skills.len(),
                "scanned"
            );
        }
        Self {
            env,
            disk,
            views,
            locations: OnceLock::new(),
            files: OnceLock::new(),
            names: OnceLock::new(),
            containers: OnceLock::new(),
        }
    }

    /// Fails for an agent that is not in this survey.
    pub fn view(&self, agent: AgentId) -> Result<&View> {
        self.views
            .iter()
            .find(|view| view.agent == agent)
            .ok_or_else(|| Error::Refused(msg!("{agent} is not among the agents shown.", agent = agent.title())))
    }

    /// Those of its agents that sharing with all, and sets, give skills to.
    pub fn targets(&self) -> Vec<AgentId> {
        let agents = self.views.iter().map(|view| view.agent);
        agents
            .filter(|agent| agent.gets_skills(&self.disk, &self.env))
            .collect()
    }

    /// Those of them that have a root for this scope.
    pub fn targets_in(&self, scope: Scope) -> Vec<AgentId> {
        let agents = self.targets().into_iter();
        agents
            .filter(|agent| agent.rules().has_root(&self.env, scope))
            .collect()
    }

    pub fn agents(&self) -> Vec<AgentId> {
        self.views.iter().map(|view| view.agent).collect()
    }

    /// The agents that come with a command or a skill of this name.
    pub fn having_built_in(&self, name: &str) -> Vec<AgentId> {
        Vec::from_iter(
            self.agents()
                .into_iter()
                .filter(|agent| agent.rules().built_in.contains(&name)),
        )
    }

    /// The listing that the model gets, without the agent's own sentences and bundled skills.
    pub fn listing(&self, agent: AgentId) -> String {
        agent.scan_in_full(&self.disk, &self.env).listing()
    }

    /// The message that calling a skill, as `NAME ARGUMENTS`, becomes.
    pub fn expand(&self, agent: AgentId, call: &str) -> Result<String> {
        let cannot = || agent.rules().cannot(msg!("show the message that a command becomes"));
        agent.rules().abilities.expand.ok_or_else(cannot)?(self.view(agent)?, &self.disk, call)
    }

    pub fn all_skills(&self) -> impl Iterator<Item = (&View, &Skill)> {
        self.views
            .iter()
            .flat_map(|view| view.skills.iter().map(move |skill| (view, skill)))
    }

    /// Each agent's verdict on the file at `real`, for those that come across it.
    pub fn verdicts<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = (&'a View, &'a Skill)> {
        let files = self.files.get_or_init(|| {
            let mut files: HashMap<OsString, Vec<Position>> = HashMap::new();
            for (position, skill) in self.positions() {
                files.entry(skill.real.clone().into()).or_default().push(position);
            }
            files
        });
        let positions = files.get(real.as_os_str()).into_iter().flatten();
        positions.map(|&(view, skill)| (&self.views[view], &self.views[view].skills[skill]))
    }

    fn positions(&self) -> impl Iterator<Item = (Position, &Skill)> {
        self.views.iter().enumerate().flat_map(|(at, view)| {
            view.skills
                .iter()
                .enumerate()
                .map(move |(index, skill)| ((at, index), skill))
        })
    }

    /// The location by which each agent reaches that file, once each.
    pub fn ways_to(&self, real: &Path) -> Vec<Handle> {
        let paths = self.verdicts(real).map(|(_, skill)| &*skill.path);
        BTreeSet::from_iter(paths).into_iter().map(Handle::of).collect()
    }

    /// Every agent's skills of this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (&View, &Skill)> {
        let names = self.names.get_or_init(|| {
            let mut names: HashMap<String, Vec<_>> = HashMap::new();
            for (position, skill) in self.positions() {
                names.entry(skill.name.clone()).or_default().push(position);
            }
            names
        });
        let found = names.get(name).into_iter().flatten();
        found.map(|&(view, index)| (&self.views[view], &self.views[view].skills[index]))
    }

    /// Every name that any agent has for the skill.
    pub fn names_of<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = &'a String> {
        self.verdicts(real).map(|(_, skill)| &skill.name)
    }

    /// Each agent's verdict on each file that goes by one of this file's names.
    pub fn copies_of<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = (&'a View, &'a Skill)> {
        let names = BTreeSet::from_iter(self.names_of(&target.real).chain([&target.name]));
        names.into_iter().flat_map(|name| self.named(name))
    }

    /// Finds a skill by its folder, its file or its name. A relative path starts at `from`.
    pub fn find(&self, given: &str, from: &Path, agent: Option<AgentId>) -> Result<Handle> {
        let mut copies = Vec::new();
        if !given.contains(std::path::is_separator) {
            copies = self.one_path_each(self.named(given), agent);
        }
        if copies.is_empty() {
            if let Some(file) = self.skill_file_at(&self.env.resolve(given, from)) {
                return Ok(Handle::of(&file));
            }
            let in_such_a_folder =
                |skill: &Skill| paths::is_skill_md(&skill.path) && skill.folder().file_name() == Some(given.as_ref());
            copies = self.one_path_each(self.all_skills().filter(|(_, skill)| in_such_a_folder(skill)), agent);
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

    /// One location for each file among the skills that this agent has, or that any has.
    fn one_path_each<'a>(
        &self,
        skills: impl Iterator<Item = (&'a View, &'a Skill)>,
        agent: Option<AgentId>,
    ) -> Vec<PathBuf> {
        let mut copies = BTreeMap::new();
        for (_, skill) in skills.filter(|(view, _)| agent.is_none_or(|agent| view.agent == agent)) {
            let known = copies.entry(&skill.real).or_insert(&skill.path);
            // Without an agent to go by, the name means the skill itself and not a link to it.
            if agent.is_none()
                && let Some(itself) = skill.locations().find(|path| !self.is_through_link(path))
            {
                *known = itself;
            }
        }
        copies.into_values().cloned().collect()
    }

    /// The file of the skill that is at `path`, or in it.
    fn skill_file_at(&self, path: &Path) -> Option<PathBuf> {
        let inside = self.disk.list(&self.disk.real(path)).unwrap_or_default();
        if let Some(own) = inside
            .iter()
            .find(|entry| paths::is_skill_md(entry.name.as_ref()) && entry.kind != Kind::Folder)
        {
            return Some(path.join(&own.name));
        }
        let is_markdown = self.disk.is_file(path) && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md"));
        let is_row = || {
            self.all_skills()
                .any(|(_, skill)| skill.locations().any(|known| known == path))
        };
        (is_markdown || is_row()).then(|| path.to_owned())
    }

    /// Whether the file at `path`, or its folder, is a link, or a kept copy that stands for one.
    pub fn is_through_link(&self, path: &Path) -> bool {
        (path.ancestors().take(2)).any(|part| self.disk.kind(part) == Some(Kind::Link)) || self.is_kept_copy(path)
    }

    /// For one of the locations of a skill.
    pub fn is_kept_copy(&self, path: &Path) -> bool {
        let copy = KeptCopy::at(&self.disk, &self.env, paths::parent(path));
        let original = copy.and_then(|copy| copy.original_file(&self.disk));
        original.is_some_and(|real| {
            self.verdicts(&real)
                .any(|(_, skill)| skill.locations().any(|known| known == path))
        })
    }

    pub fn target(&self, handle: &Handle) -> Result<Target> {
        let locations = self.locations.get_or_init(|| {
            let mut locations = HashMap::new();
            for (position, skill) in self.positions() {
                for path in skill.locations() {
                    locations
                        .entry(Handle::text_of(path))
                        .or_insert_with(|| (position, path.clone()));
                }
            }
            locations
        });
        if let Some(((view, skill), path)) = locations.get(&handle.text) {
            let Skill { real, name, .. } = &self.views[*view].skills[*skill];
            return Ok(Target {
                path: path.clone(),
                real: real.clone(),
                name: name.clone(),
            });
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
    pub fn skill_path(&self, file: &Path) -> PathBuf {
        let folder = paths::parent(file);
        if !paths::is_skill_md(file) || self.containers().contains(&self.disk.identity(folder)) {
            return file.to_owned();
        }
        // A file that is only ever linked to, from folders of other names, may lie among anything.
        let is_unrelated = |path: &PathBuf| {
            self.disk.link_target(path).is_some() && paths::parent(path).file_name() != folder.file_name()
        };
        let mut ways = self.verdicts(file).flat_map(|(_, skill)| skill.locations()).peekable();
        let lies_apart = ways.peek().is_some() && ways.all(is_unrelated);
        if lies_apart { file.to_owned() } else { folder.to_owned() }
    }

    fn containers(&self) -> &HashSet<Identity> {
        self.containers.get_or_init(|| {
            let mut containers = HashSet::from_iter(self.disk.lineage(&self.env.project));
            containers.extend(self.disk.lineage(&self.env.home));
            for view in &self.views {
                let mut counts = vec![0; view.roots.len()];
                view.skills.iter().for_each(|skill| counts[skill.root] += 1);
                for (root, count) in view.roots.iter().zip(counts) {
                    let names_one_skill = matches!(root.kind, RootKind::Settings | RootKind::Added) && count <= 1;
                    if root.exists && !names_one_skill {
                        containers.insert(self.disk.identity(&root.path));
                    }
                }
            }
            containers
        })
    }

    /// The real folder, or lone file, that holds everything an agent finds at the target's location.
    pub fn content_folder(&self, target: &Target) -> PathBuf {
        let holder = self.disk.real(&self.skill_path(&target.path));
        let has_own_files = self
            .disk
            .list(&holder)
            .is_ok_and(|entries| entries.iter().filter(|entry| !Clutter::is_litter(&entry.name)).count() > 1);
        if has_own_files && !self.is_kept_copy(&target.path) {
            holder
        } else {
            self.skill_path(&target.real)
        }
    }

    /// The package or plugin whose next update overwrites this file.
    pub fn owner(&self, real: &Path) -> Option<Phrase> {
        let lineage = self.disk.lineage(real);
        let mut roots = self.views.iter().flat_map(|view| &view.roots);
        let root =
            roots.find(|root| root.is_owned() && root.exists && lineage.contains(&self.disk.identity(&root.path)));
        root.map(Root::heading)
            .or_else(|| installed_under(real.strip_prefix(&self.env.project).unwrap_or(real)))
    }

    /// Where a new skill goes when the user names no root.
    pub fn default_root(&self, agent: Option<AgentId>, scope: Scope) -> Handle {
        let shared = if scope == Scope::User {
            &self.env.home
        } else {
            &self.env.project
        }
        .join(".agents")
        .join("skills");
        Handle::of(&agent.map_or(shared, |agent| agent.rules().own_root(&self.env, scope)))
    }

    /// Where an install goes when the user names no root.
    pub fn install_root(&self, agent: Option<AgentId>, scope: Scope) -> Handle {
        let own = agent
            .filter(|_| scope == Scope::User)
            .and_then(|agent| agent.rules().install_root(&self.env));
        own.map_or_else(|| self.default_root(agent, scope), |root| Handle::of(&root))
    }

    /// The roots that a skill can be put in, with the agents that read each.
    pub fn destinations(&self) -> Vec<(Root, Vec<AgentId>)> {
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
                let takes_skills =
                    !root.is_owned() && !matches!(root.kind, RootKind::Commands | RootKind::Unread | RootKind::Shelf);
                takes_skills && (usual(root) || self.disk.is_folder(&root.path))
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

    pub fn root(&self, handle: &Handle) -> Result<PathBuf> {
        let known = || {
            self.destinations()
                .into_iter()
                .map(|(root, _)| root.path)
                .find(|path| Handle::text_of(path) == handle.text)
        };
        handle
            .vetted
            .clone()
            .or_else(known)
            .ok_or_else(|| Error::Refused(msg!("{path} is not a folder that takes skills.", path = handle.text)))
    }
}

/// What a package manager or an agent has put here, though no agent loads it as such from this project.
pub fn installed_under(path: &Path) -> Option<Phrase> {
    let path = paths::slashed(path);
    let name = |pattern: &regex::Regex| Some(pattern.captures(&path)?[1].to_owned());
    let package = name(pattern!(r"(?:^|/)(?:node_modules|site-packages)/((?:@[^/]+/)?[^/]+)"));
    let plugin = || name(pattern!(r"/plugins/cache/[^/]+/([^/]+)"));
    let (kind, name) = package
        .map(|name| (RootKind::Package, name))
        .or_else(|| Some((RootKind::Plugin, plugin()?)))?;
    Some(Root::new(PathBuf::new(), kind, Scope::User).labelled(&name).heading())
}
