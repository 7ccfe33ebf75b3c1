//! The roots that agents read unasked, and which of them give a skill to a given set of agents.

use crate::base::paths;
use crate::model::{AgentId, Scope, View};
use crate::os::environment::Environment;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

struct UsualRoot {
    path: PathBuf,
    readers: BTreeSet<AgentId>,
}

pub struct UsualRoots {
    /// The shared one first.
    roots: Vec<UsualRoot>,
}

impl UsualRoots {
    pub fn of(views: &[View], env: &Environment, scope: Scope) -> Self {
        let views = Vec::from_iter(
            views
                .iter()
                .filter(|view| view.agent.is_recorded() || view.agent == AgentId::LIBRARY),
        );
        let top = if scope == Scope::User { &env.home } else { &env.project };
        let own_root = |view: &View| paths::native(&view.agent.rules().own_root(env, scope));
        let mut roots: Vec<UsualRoot> = Vec::new();
        for path in std::iter::once(top.join(".agents").join("skills")).chain(views.iter().copied().map(own_root)) {
            let reads =
                |view: &&View| (view.agent.rules().has_root(env, scope) && own_root(view) == path) || view.reads(&path);
            let readers = views.iter().copied().filter(reads).map(|view| view.agent).collect();
            if roots.iter().all(|known| known.path != path) {
                roots.push(UsualRoot { path, readers });
            }
        }
        // Of a tool that we have not run, only a root of its own counts. Manifests would fill up with its name otherwise.
        for agent in AgentId::built_in().filter(|agent| !agent.is_recorded() && *agent != AgentId::LIBRARY) {
            let path = paths::native(&agent.rules().own_root(env, scope));
            match roots.iter_mut().find(|known| known.path == path) {
                None => roots.push(UsualRoot {
                    path,
                    readers: BTreeSet::from([agent]),
                }),
                Some(known) if known.readers.iter().all(|other| !other.is_recorded()) => {
                    known.readers.insert(agent);
                }
                Some(_) => {}
            }
        }
        Self { roots }
    }

    /// The root for a skill's one copy: the narrowest that all these agents read, or else the shared one.
    pub fn root_for(&self, agents: &BTreeSet<AgentId>) -> &Path {
        let fitting = self
            .roots
            .iter()
            .filter(|root| !agents.is_empty() && root.readers.is_superset(agents));
        &fitting
            .min_by_key(|root| root.readers.len())
            .unwrap_or(&self.roots[0])
            .path
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().map(|root| &*root.path)
    }

    pub fn readers_of(&self, root: &Path) -> BTreeSet<AgentId> {
        let roots = self.roots.iter().filter(|usual| usual.path == root);
        roots.flat_map(|usual| usual.readers.clone()).collect()
    }

    /// The roots that need a link for the `wanted` agents, apart from those that are `served` already.
    pub fn roots_to_link(&self, wanted: &BTreeSet<AgentId>, served: &BTreeSet<AgentId>) -> Vec<&Path> {
        let mut waiting = wanted - served;
        let mut chosen = Vec::new();
        loop {
            let reach = |root: &UsualRoot| root.readers.intersection(&waiting).count();
            let best = self.roots.iter().filter(|root| reach(root) > 0);
            let Some(best) = best.max_by_key(|root| (root.readers.is_subset(wanted), reach(root))) else {
                return chosen;
            };
            waiting = &waiting - &best.readers;
            chosen.push(&*best.path);
        }
    }
}
