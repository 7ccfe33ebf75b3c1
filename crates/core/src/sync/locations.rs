//! Where a skill lies in a home, spelt so that another machine can follow it.
//!
//! `claude:team/review` is below that agent's own root, wherever a machine has that. Any other root is spelt from `~`.
//! A manifest may be a stranger's text, so a location leads only into a folder that an agent reads unasked.

use crate::base::paths;
use crate::model::{AgentId, Root, RootKind, Scope, View};
use crate::os::environment::Environment;
use crate::sources::pinned::{Manifest, UsualRoots};
use crate::survey::Survey;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct Locations {
    /// Of the home, apart from any project.
    pub survey: Survey,
    /// The roots of the agents in the survey, and every agent's own. The deepest comes first.
    roots: Vec<NamedRoot>,
    /// Every agent's view of a home without skills, for its roots.
    everyone: OnceLock<Vec<View>>,
    all_roots: OnceLock<Vec<NamedRoot>>,
}

pub struct NamedRoot {
    /// What its locations start with.
    prefix: String,
    pub path: PathBuf,
}

fn is_usual(root: &Root) -> bool {
    use RootKind::*;
    root.scope == Scope::User && matches!(root.kind, Standard | Shared | Commands | Unread)
}

fn named<'a>(env: &Environment, usual: impl Iterator<Item = &'a Root>) -> Vec<NamedRoot> {
    let from_home = |path: &Path| (format!("{}/", env.show_from_home(path)), path.to_owned());
    let mut all = vec![from_home(&Root::shared(&env.home).path)];
    for agent in AgentId::recorded().chain([AgentId::LIBRARY]) {
        let (id, rules) = (agent.id(), agent.rules());
        all.push((format!("{id}:"), paths::native(&rules.own_root(env, Scope::User))));
        all.extend(rules.install_root(env).map(|path| (format!("{id}-installed:"), path)));
    }
    let in_the_home = usual.filter(|root| is_usual(root) && root.path.starts_with(&env.home) && root.path != env.home);
    all.extend(in_the_home.map(|root| from_home(&root.path)));
    let mut roots = Vec::from_iter(all.into_iter().map(|(prefix, path)| NamedRoot {
        prefix,
        path: paths::native(&paths::tidy(&path)),
    }));
    let mut seen = BTreeSet::new();
    roots.retain(|root| seen.insert(root.prefix.clone()));
    roots.sort_by_key(|root| std::cmp::Reverse(root.path.iter().count()));
    roots
}

/// The location of `rest` below a root, unless a name in it is hidden or not allowed on every system.
fn spelt(root: &NamedRoot, rest: &Path) -> Option<String> {
    rest.to_str()?;
    let rest = paths::slashed(rest);
    rest.split('/')
        .all(Manifest::allows_name)
        .then(|| root.prefix.clone() + &rest)
}

impl Locations {
    pub fn new(survey: Survey) -> Self {
        Self {
            roots: named(&survey.env, survey.views.iter().flat_map(|view| &view.roots)),
            survey,
            everyone: OnceLock::new(),
            all_roots: OnceLock::new(),
        }
    }

    fn everyone(&self) -> &[View] {
        self.everyone.get_or_init(|| {
            let disk = self.survey.disk_with_only(&Default::default());
            let agents = Vec::from_iter(AgentId::all(&self.survey.env));
            // Not in parallel: the caller may be, and a thread that waits here would take on its other work.
            agents.iter().map(|agent| agent.scan(&disk, &self.survey.env)).collect()
        })
    }

    fn all_roots(&self) -> &[NamedRoot] {
        self.all_roots
            .get_or_init(|| named(&self.survey.env, self.everyone().iter().flat_map(|view| &view.roots)))
    }

    /// The root that `path` lies below.
    pub fn root_above(&self, path: &Path) -> Option<&NamedRoot> {
        self.roots_that_start(path)
            .find(|root| path.starts_with(&root.path) && path != root.path)
    }

    pub fn is_root(&self, path: &Path) -> bool {
        self.roots_that_start(path).any(|root| root.path == path)
    }

    /// Comparing bytes is far quicker than comparing a path's parts.
    fn roots_that_start(&self, path: &Path) -> impl Iterator<Item = &NamedRoot> + use<'_> {
        let path = paths::native(path);
        (self.roots.iter()).filter(move |root| {
            path.as_os_str()
                .as_encoded_bytes()
                .starts_with(root.path.as_os_str().as_encoded_bytes())
        })
    }

    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().map(|root| &*root.path)
    }

    pub fn spell(&self, path: &Path) -> Option<String> {
        let root = self.root_above(path)?;
        spelt(root, path.strip_prefix(&root.path).ok()?)
    }

    /// For a skill in a folder that only this machine's settings name. Elsewhere it goes into the agent's own root.
    pub fn spell_as_own(&self, agent: AgentId, rest: &Path) -> Option<String> {
        let own = paths::native(&agent.rules().own_root(&self.survey.env, Scope::User));
        self.spell(&own.join(rest))
    }

    /// `None` if no agent reads such a folder on this machine.
    pub fn root_of(&self, location: &str) -> Option<&NamedRoot> {
        let holds = |root: &&NamedRoot| location.starts_with(&root.prefix);
        (self.roots.iter().find(holds)).or_else(|| self.all_roots().iter().find(holds))
    }

    pub fn path(&self, location: &str) -> Option<PathBuf> {
        let root = self.root_of(location)?;
        let rest = &location[root.prefix.len()..];
        (rest.split('/').all(Manifest::allows_name)).then(|| paths::native(&root.path.join(rest)))
    }

    /// The agents that read the roots of these locations, whether or not they are on this machine.
    pub fn readers<'a>(&self, locations: impl IntoIterator<Item = &'a String>) -> BTreeSet<AgentId> {
        let roots = Vec::from_iter(locations.into_iter().filter_map(|location| self.root_of(location)));
        let own = |agent: AgentId| format!("{}:", agent.id());
        let reads = |view: &&View| {
            let counts = |root: &Path| {
                view.agent.is_recorded()
                    || view.agent == AgentId::LIBRARY
                    || (root == view.agent.rules().own_root(&self.survey.env, Scope::User)
                        && root != Root::shared(&self.survey.env.home).path)
            };
            (roots.iter()).any(|root| (view.reads(&root.path) && counts(&root.path)) || root.prefix == own(view.agent))
        };
        self.everyone().iter().filter(reads).map(|view| view.agent).collect()
    }

    /// For an entry that names agents and no locations: `present`, and what the agents need besides.
    pub fn for_agents(
        &self,
        name: &str,
        agents: &BTreeSet<AgentId>,
        mut present: BTreeSet<String>,
    ) -> BTreeSet<String> {
        let roots = UsualRoots::of(self.everyone(), &self.survey.env, Scope::User);
        if present.is_empty() {
            present.extend(self.spell(&roots.root_for(agents).join(name)));
        }
        let lacking = roots.roots_to_link(agents, &self.readers(&present));
        present.extend(lacking.into_iter().filter_map(|root| self.spell(&root.join(name))));
        present
    }
}
