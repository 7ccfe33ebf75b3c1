//! The skills of a project, or of a home, and the agents that each serves.
//!
//! Every agent counts, whether or not it is on this machine, so that all machines come to the same answer.

use super::{Manifest, Synced};
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::sources::private::Private;
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::listing::Listing;
use crate::store::shelf::Shelf;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Where a scope is seen from. In the home itself, no project's settings count.
pub fn environment_for(env: &Environment, scope: Scope) -> Environment {
    let mut env = env.clone();
    if scope == Scope::User {
        env.project = Disk::default().real(&env.home);
    }
    env.trusted = Some(true);
    env.added.clear();
    env.no_skills = false;
    env
}

/// One real folder with a skill in it.
#[derive(Clone, Default, PartialEq)]
pub struct InstalledCopy {
    pub folder: PathBuf,
    pub agents: BTreeSet<AgentId>,
    pub off: BTreeSet<AgentId>,
    pub shelved: bool,
}

/// The copy that stands for a name.
pub struct Kept {
    /// With the agents of its twins too.
    pub held: InstalledCopy,
    /// The copies that are the same as it, as some installers make one for each agent.
    pub twins: Vec<PathBuf>,
    pub unlike: Vec<PathBuf>,
    pub tree: Tree,
    /// What stays on this machine.
    pub private: Vec<Private>,
    pub digest: String,
    /// Its record's, while its files are as they were restored.
    pub locked_hash: Option<String>,
}

/// A folder that agents read unasked.
struct UsualRoot {
    path: PathBuf,
    readers: BTreeSet<AgentId>,
}

pub struct Inventory {
    disk: Disk,
    env: Environment,
    scope: Scope,
    /// The shared one first.
    roots: Vec<UsualRoot>,
    /// By the name of the folder that agents find them in.
    pub copies: BTreeMap<String, Vec<InstalledCopy>>,
    /// By real folder.
    pub records: HashMap<PathBuf, InstallRecord>,
    /// Skills that a manifest cannot hold: single files, odd names, and a project's links to elsewhere.
    pub strays: BTreeSet<PathBuf>,
    /// Whether a skill's private files count as part of it.
    pub with_private: bool,
    /// The files that the store has of each name. One that the user has included stays so.
    pinned: BTreeMap<String, Listing>,
}

impl Inventory {
    pub fn of(disk: &Disk, env: &Environment, scope: Scope, records: HashMap<PathBuf, InstallRecord>) -> Result<Self> {
        let env = environment_for(env, scope);
        let mut agents: Vec<_> = AgentId::recorded().collect();
        if scope == Scope::User {
            agents.push(AgentId::LIBRARY);
        }
        let views: Vec<View> = agents.par_iter().map(|agent| agent.scan(disk, &env)).collect();
        let mut inventory = Self {
            roots: usual_roots(&views, &env, scope),
            disk: disk.clone(),
            env,
            scope,
            copies: BTreeMap::new(),
            records,
            strays: BTreeSet::new(),
            with_private: false,
            pinned: BTreeMap::new(),
        };
        let mut by_folder = BTreeMap::new();
        for view in &views {
            for skill in view.skills.iter().filter(|skill| skill.status != Status::Skipped) {
                inventory.take_in(&mut by_folder, view, skill);
            }
        }
        for (folder, (name, held)) in &by_folder {
            // A skill inside another travels with that one.
            if !folder.ancestors().skip(1).any(|above| by_folder.contains_key(above)) {
                inventory.copies.entry(name.clone()).or_default().push(held.clone());
            }
        }
        inventory.take_in_shelf()?;
        Ok(inventory)
    }

    fn take_in(&mut self, by_folder: &mut BTreeMap<PathBuf, (String, InstalledCopy)>, view: &View, skill: &Skill) {
        let root = view.root_of(skill);
        if root.is_owned() || root.kind == RootKind::Commands {
            return;
        }
        let is_in_scope = |path: &&PathBuf| match self.scope {
            Scope::Project => self.env.is_in_project(path),
            Scope::User => root.scope == Scope::User || self.roots.iter().any(|root| path.starts_with(&root.path)),
        };
        let Some(file) = skill.locations().find(is_in_scope) else {
            return;
        };
        let name = paths::folder_name(file);
        let folder = self.disk.real(paths::parent(file));
        let is_a_root = self.roots.iter().any(|root| root.path == paths::parent(file));
        let is_elsewhere = self.scope == Scope::Project && !self.env.is_in_project(&folder);
        if !paths::is_skill_md(file)
            || is_a_root
            || is_elsewhere
            || folder == self.env.project
            || !Manifest::allows_name(&name)
        {
            // A shelved skill is linked in by its set.
            if !folder.starts_with(self.disk.real(&Shelf::folder(&self.env))) {
                self.strays.insert(file.clone());
            }
            return;
        }
        let (_, held) = by_folder
            .entry(folder.clone())
            .or_insert((name, InstalledCopy::default()));
        held.folder = folder;
        held.agents.insert(view.agent);
        if self.scope == Scope::User && skill.is_off() {
            held.off.insert(view.agent);
        }
    }

    fn take_in_shelf(&mut self) -> Result<()> {
        if self.scope == Scope::Project {
            return Ok(());
        }
        for skill in Shelf::on(&self.disk, &self.env)?.skills.into_values() {
            let ways: Vec<_> = skill.ways().map(|way| paths::parent(way)).collect();
            let folder = self.disk.real(&skill.at);

            let roots = self
                .roots
                .iter()
                .filter(|root| ways.contains(&&*self.disk.real(&root.path)));
            let held = InstalledCopy {
                folder,
                agents: roots.flat_map(|root| root.readers.clone()).collect(),
                off: skill.off.iter().flat_map(|id| id.parse()).collect(),
                shelved: true,
            };
            if self.disk.exists(&held.folder.join(OWN_FILE)) {
                let copies = self.copies.entry(paths::file_name(&held.folder)).or_default();
                // An agent that keeps a link to it has found it already.
                copies.retain(|known| known.folder != held.folder);
                copies.push(held);
            }
        }
        Ok(())
    }

    /// Of several copies, it is one with a known source, and then the one that serves most agents.
    pub fn kept(&self, name: &str) -> Result<Option<Kept>> {
        let mut copies: Vec<_> = self.copies.get(name).into_iter().flatten().collect();
        copies.sort_by_key(|held| {
            (
                !self.records.contains_key(&held.folder),
                std::cmp::Reverse(held.agents.len()),
            )
        });
        let Some((first, others)) = copies.split_first() else {
            return Ok(None);
        };
        let (tree, private) = self.read(name, &first.folder)?;
        let digest = record::digest_of(&tree);
        let record = self.records.get(&first.folder);
        let restored = record.filter(|record| record.locked_hash.is_some() && record::digest(&record.files) == digest);
        let mut kept = Kept {
            locked_hash: restored.and_then(|record| record.locked_hash.clone()),
            held: (*first).clone(),
            twins: Vec::new(),
            unlike: Vec::new(),
            digest,
            tree,
            private,
        };
        for other in others {
            kept.held.shelved |= other.shelved;
            if record::digest_of(&self.read(name, &other.folder)?.0) == kept.digest {
                kept.twins.push(other.folder.clone());
                kept.held.agents.extend(&other.agents);
                kept.held.off.extend(&other.off);
            } else {
                kept.unlike.push(other.folder.clone());
            }
        }
        Ok(Some(kept))
    }

    pub fn with_store(self, synced: &Synced) -> Self {
        Self {
            pinned: synced.skills.clone(),
            ..self
        }
    }

    /// A home's skill must stand alone on another machine. A project's links travel with the project.
    fn read(&self, name: &str, folder: &Path) -> Result<(Tree, Vec<Private>)> {
        if self.scope == Scope::Project || self.with_private {
            let links = if self.scope == Scope::User {
                Links::Followed
            } else {
                Links::Kept
            };
            return Ok((
                tree::as_installed(tree::read_on(&self.disk, folder, links)?),
                Vec::new(),
            ));
        }
        let known = [
            self.pinned.get(name),
            self.records.get(folder).map(|record| &record.files),
        ];
        let is_shared = |path: &str| {
            known
                .iter()
                .flatten()
                .any(|files| files.contains_key(path) || tree::below(files, path).next().is_some())
        };
        let (tree, private) = tree::read_to_share(&self.disk, folder, is_shared)?;

        Ok((tree::as_installed(tree), private))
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

    pub fn roots(&self) -> impl Iterator<Item = &Path> {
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

    /// Whether a manifest may write at this located path. A stranger's project can link its roots to anywhere.
    pub fn is_within_roots(&self, path: &Path) -> bool {
        let holds = |root: &UsualRoot| {
            let real = self.disk.real(&root.path);
            let is_sound = self.env.is_in_project(&real) && real.ends_with("skills");
            is_sound && path.starts_with(&real) && path != real
        };
        self.scope == Scope::User || self.roots.iter().any(holds)
    }
}

fn usual_roots(views: &[View], env: &Environment, scope: Scope) -> Vec<UsualRoot> {
    let top = if scope == Scope::User { &env.home } else { &env.project };
    let own_root = |view: &View| paths::native(&view.agent.rules().own_root(env, scope));
    let mut roots: Vec<UsualRoot> = Vec::new();
    for path in std::iter::once(top.join(".agents").join("skills")).chain(views.iter().map(own_root)) {
        let reads = |view: &&View| {
            let has_own = scope == Scope::User || view.agent.rules().reads_projects();
            (has_own && own_root(view) == path) || view.reads(&path)
        };
        let readers = views.iter().filter(reads).map(|view| view.agent).collect();
        if roots.iter().all(|known| known.path != path) {
            roots.push(UsualRoot { path, readers });
        }
    }
    roots
}
