//! One project while it is reconciled: what it wants, where we may write, and what has been done so far.

use super::unmet::{Cause, UnmetStep};
use super::{Catalog, Project, Projects};
use crate::base::language::{Phrase, msg};
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Scope, Skill, View};
use crate::os::environment::Environment;
use crate::projects::git::{Git, Repository, Standing};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Context<'a> {
    pub catalog: &'a Catalog,
    pub projects: &'a Projects,
    pub git: &'a Git<'a>,
    /// As it is before the plan.
    pub before: &'a Disk,
    /// What the user has just said of writing to a project's file that git would commit.
    pub consent: &'a (dyn Fn(&Path, &str) -> Option<bool> + Sync),
    /// Only a repair writes again what git may have stashed.
    pub is_repair: bool,
    /// Without it, a report has only the faults among what is unmet.
    pub tells_unmet: bool,
}

impl Context<'_> {
    pub(super) fn agents(&self) -> Vec<AgentId> {
        self.catalog.home.targets()
    }

    pub(super) fn scan(&self, disk: &Disk, env: &Environment) -> Vec<View> {
        self.agents().par_iter().map(|agent| agent.scan(disk, env)).collect()
    }
}

/// Why nothing personal may be written at a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacle {
    /// Through a link, it would count in other projects too.
    NotItsOwn,
    Git,
    /// To exclude it would hide from git the file that another checkout has there.
    TheirsElsewhere,
}

pub(super) struct Work<'a> {
    pub context: &'a Context<'a>,
    pub project: Project,
    /// The project as it is once trusted, since its settings count from then on.
    pub env: Environment,
    pub has_sets: bool,
    /// The names in its sets.
    pub members: BTreeSet<String>,
    pub kept_on: BTreeMap<String, BTreeSet<String>>,
    /// The real files that go by those names in the home, since an agent may call a link to one by another.
    names_of_files: HashMap<&'a Path, &'a String>,
    /// The real paths by which this project's folders are the user's own too.
    users_own: Vec<PathBuf>,
    /// The located paths of the links that we make.
    pub links: BTreeSet<PathBuf>,
    /// Copies that we made, and that are no longer ours to replace. They are still personal, and stay out of git.
    pub left_copies: BTreeSet<PathBuf>,
    /// The real settings files that we write, each as it was without our entries.
    pub files: BTreeMap<PathBuf, Option<String>>,
    pub off: BTreeMap<String, BTreeSet<String>>,
    pub plugins_off: BTreeSet<(AgentId, String)>,
    /// The files that git would commit and that an agent needs, each with whether we may write it.
    pub shared_files: BTreeMap<String, (AgentId, bool)>,
    /// Why an agent cannot be made to have a name, or to lose it.
    pub causes: HashMap<(AgentId, String), Cause>,
    pub faults: Vec<Phrase>,
}

impl<'a> Work<'a> {
    pub fn new(context: &'a Context<'a>, project: &Project) -> Self {
        let Context {
            catalog,
            projects,
            before,
            ..
        } = *context;
        let folder = &project.env.project;
        let chosen = projects.chosen(folder);
        let in_force = catalog.sets.in_force(chosen).map(|(name, _)| &catalog.lists[name]);
        let members = BTreeSet::from_iter(in_force.flat_map(|set| set.skills.iter().cloned()));
        let kept_on = if chosen.is_empty() {
            BTreeMap::new()
        } else {
            projects.kept_on(folder)
        };
        let named = members
            .iter()
            .chain(kept_on.keys())
            .flat_map(|name| catalog.home.named(name));
        let mut users_own = Vec::new();
        for own in crate::agents::present(before, &catalog.home.env)
            .into_iter()
            .map(|agent| before.real(&agent.rules().folder(&catalog.home.env)))
        {
            let entries = before.list(&own).unwrap_or_default();
            let links = entries
                .iter()
                .filter(|entry| entry.kind == crate::os::files::Kind::Link);
            users_own.extend(links.map(|entry| before.real(&own.join(&entry.name))));
            users_own.push(own);
        }
        users_own.retain(|path| path.starts_with(folder) && path != folder);
        Self {
            context,
            project: project.clone(),
            env: project.env.as_trusted(),
            has_sets: !chosen.is_empty(),
            names_of_files: named.map(|(_, skill)| (&*skill.real, &skill.name)).collect(),
            members,
            kept_on,
            users_own,
            links: BTreeSet::new(),
            left_copies: BTreeSet::new(),
            files: BTreeMap::new(),
            off: BTreeMap::new(),
            plugins_off: BTreeSet::new(),
            shared_files: BTreeMap::new(),
            causes: HashMap::new(),
            faults: Vec::new(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.members
            .iter()
            .chain(self.kept_on.keys().filter(|name| !self.members.contains(*name)))
    }

    pub fn wants_name(&self, agent: AgentId, name: &str) -> bool {
        let is_for_it = |agents: &BTreeSet<String>| agents.is_empty() || agents.contains(agent.id());
        !self.has_sets || self.members.contains(name) || self.kept_on.get(name).is_some_and(is_for_it)
    }

    /// By its sets, or by name. The user's own switch stands.
    pub fn wants(&self, agent: AgentId, skill: &Skill) -> bool {
        let by_file = || {
            self.names_of_files
                .get(&*skill.real)
                .is_some_and(|name| self.wants_name(agent, name))
        };
        let is_off = self.has_sets && self.context.catalog.is_off_by_path(agent, &skill.real);
        (self.wants_name(agent, &skill.name) || by_file()) && !is_off
    }

    /// It lies in the project, or the user has linked it there. `ours` are the links that sets have made.
    pub fn is_its_own(&self, disk: &Disk, ours: &HashSet<PathBuf>, view: &View, skill: &Skill) -> bool {
        let is_in_a_root_of_it = |path: &&PathBuf| {
            self.env.is_in_project(path)
                || (view.root_of(skill).scope == Scope::Project && !self.context.catalog.is_found_at(&skill.real, path))
        };
        let is_ours = |path: &PathBuf| {
            path.ancestors()
                .take(2)
                .any(|way| ours.contains(&disk.resolve_parents(way)))
        };
        self.env.is_in_project(&skill.real) || skill.locations().filter(is_in_a_root_of_it).any(|path| !is_ours(path))
    }

    /// The user's skills that the agent has on here, and should not.
    pub fn unwanted<'v>(&self, disk: &Disk, ours: &HashSet<PathBuf>, view: &'v View) -> Vec<&'v Skill> {
        let on = view
            .skills
            .iter()
            .filter(|skill| skill.status.claims_name() && !skill.is_off());
        let (own, others): (Vec<_>, Vec<_>) = on.partition(|skill| self.is_its_own(disk, ours, view, skill));
        let own = HashSet::<&String>::from_iter(own.iter().map(|skill| &skill.name));
        let is_unwanted = |skill: &&Skill| {
            let is_the_users = !matches!(
                view.root_of(skill).kind,
                RootKind::BuiltIn | RootKind::Managed | RootKind::Added
            );
            is_the_users && !own.contains(&skill.name) && !self.wants(view.agent, skill)
        };
        others.into_iter().filter(is_unwanted).collect()
    }

    /// For the located path `at`. Git is asked about all of `asked` at once.
    pub fn obstacle(&self, disk: &Disk, at: &Path, asked: &Path) -> Option<Obstacle> {
        if !self.env.is_in_project(at) || self.users_own.iter().any(|own| at.starts_with(own)) {
            return Some(Obstacle::NotItsOwn);
        }
        // A file that is named as local is meant for no commit, and is excluded like ours.
        let is_personal = || {
            let written = &self.project.record.written;
            let mut known = written
                .files
                .iter()
                .map(|file| &file.path)
                .chain(written.links.iter().map(|link| &link.path));
            paths::file_name(at).contains(".local.") || known.any(|path| self.project.located(path) == at)
        };
        let is_committed = match self.context.git.standing(at, asked) {
            Some(Standing::Tracked) => true,
            Some(Standing::Unnoticed) => false,
            Some(Standing::Untracked) | None => !is_personal(),
        };
        let is_insisted_on =
            || Repository::around(disk, paths::parent(at)).is_some_and(|around| around.insists_on(disk, at));
        if is_committed || is_insisted_on() {
            return Some(Obstacle::Git);
        }
        (at == asked && !is_personal() && self.waits_in_another_checkout(disk, at)).then_some(Obstacle::TheirsElsewhere)
    }

    fn waits_in_another_checkout(&self, disk: &Disk, at: &Path) -> bool {
        let Some(repository) = Repository::around(disk, paths::parent(at)) else {
            return false;
        };
        let same_place = repository
            .worktrees(disk)
            .into_iter()
            .filter_map(|top| paths::moved(at, &repository.top, &top));
        let mut others = same_place.filter(|other| other != at && self.context.before.exists(other));
        others.any(|other| self.context.git.standing(&other, &other) == Some(Standing::Untracked))
    }

    /// `path` is as the agent spells it, or else the real one.
    pub fn explain(&self, obstacle: Obstacle, path: &Path) -> Phrase {
        let path = self.env.show(path);
        match obstacle {
            Obstacle::NotItsOwn => msg!(
                "A link leads from this project to {path}, which other projects use too.",
                path
            ),
            Obstacle::TheirsElsewhere => msg!(
                "Another checkout has a {path} of its own that is not committed yet, and git would stop seeing it.",
                path
            ),
            Obstacle::Git => msg!("Git would commit {path}, and with it the names of your skills.", path),
        }
    }

    /// The first cause that is found for a skill stands.
    pub fn blame(&mut self, agent: AgentId, skills: &[&Skill], why: Phrase, step: Option<UnmetStep>) {
        let cause = Cause { why, step };
        for skill in skills {
            self.causes
                .entry((agent, skill.name.clone()))
                .or_insert_with(|| cause.clone());
        }
    }

    pub fn inside(&self, path: &Path) -> String {
        paths::slashed(&paths::relative(path, &self.env.project))
    }
}
