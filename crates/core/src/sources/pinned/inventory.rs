//! The skills of a project, and the agents that each serves.
//!
//! Every agent counts, whether or not it is on this machine, so that all machines come to the same answer.

use super::{Manifest, Pin, Synced, UsualRoots};
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::disk::private::PrivacyRule;
use crate::frontmatter::edit::{self, New};
use crate::model::{AgentId, RootKind, Scope, Skill, Status, View};
use crate::os::environment::Environment;
use crate::sources::found;
use crate::sources::record::{self, InstallRecord};
use crate::sources::tree::{self, Item, Links, OWN_FILE, Tree};
use crate::store::copies::leads_to;
use crate::store::shelf::Shelf;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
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
}

/// The copy that stands for a name.
pub struct Kept {
    /// With the agents of its twins too.
    pub held: InstalledCopy,
    /// The copies that are the same as it, as some installers make one for each agent.
    pub twins: Vec<PathBuf>,
    pub unlike: Vec<PathBuf>,
    pub tree: Tree,
    /// The paths in it of the private files that did not come with it.
    pub private: BTreeSet<String>,
    /// Without those.
    pub digest: String,
}

impl Kept {
    /// A source may have files that would be private here, so they may count or not.
    pub fn has_digest(&self, digest: &Option<String>) -> bool {
        let is_of_the_whole = |digest: &String| !self.private.is_empty() && *digest == record::digest_of(&self.tree);
        digest
            .as_ref()
            .is_some_and(|digest| *digest == self.digest || is_of_the_whole(digest))
    }

    /// The one in its `SKILL.md`.
    pub fn name(&self) -> Option<String> {
        let fields = found::fields(&String::from_utf8_lossy(self.tree.get(OWN_FILE)?.bytes()))?;
        fields.get("name")?.scalar().map(str::to_owned)
    }

    /// Whatever it has been renamed to.
    pub(super) fn is_as_installed(&self, record: &InstallRecord) -> bool {
        let mut tree = self.tree.clone();
        tree.retain(|path, _| !self.private.contains(path));
        let renamed = |own: &Item| edit::in_skill(own.bytes(), "name", New::Text(&record.name)).ok();
        tree.extend(
            tree.get(OWN_FILE)
                .and_then(renamed)
                .map(|own| (OWN_FILE.to_owned(), Item::plain(own))),
        );
        [&self.digest, &record::digest_of(&tree)].contains(&&record::digest(&record.files))
    }
}

pub struct Inventory {
    disk: Disk,
    pub(super) env: Environment,
    pub roots: UsualRoots,
    /// By the name of the folder that agents find them in.
    pub copies: BTreeMap<String, Vec<InstalledCopy>>,
    /// By real folder.
    pub records: HashMap<PathBuf, InstallRecord>,
    /// Skills that a manifest cannot hold: single files, odd names, and a project's links to elsewhere.
    pub strays: BTreeSet<PathBuf>,
    /// The real folders of the user's skills, shelved ones too.
    users_own: HashSet<PathBuf>,
}

impl Inventory {
    pub fn of(disk: &Disk, env: &Environment, records: HashMap<PathBuf, InstallRecord>) -> Result<Self> {
        let env = environment_for(env, Scope::Project);
        let has_skills = |agent: &AgentId| agent.is_recorded() || agent.is_in_the_project(disk, &env);
        let agents: Vec<_> = AgentId::built_in().filter(has_skills).collect();
        let views: Vec<View> = agents.par_iter().map(|agent| agent.scan(disk, &env)).collect();
        let mut inventory = Self {
            roots: UsualRoots::of(&views, &env, Scope::Project),
            disk: disk.clone(),
            env,
            copies: BTreeMap::new(),
            records,
            strays: BTreeSet::new(),
            users_own: (views.iter().flat_map(|view| {
                view.skills
                    .iter()
                    .filter(|skill| view.root_of(skill).scope == Scope::User)
            }))
            .map(|skill| paths::parent(&skill.real).to_owned())
            .collect(),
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

        Ok(inventory)
    }

    fn take_in(&mut self, by_folder: &mut BTreeMap<PathBuf, (String, InstalledCopy)>, view: &View, skill: &Skill) {
        let root = view.root_of(skill);
        let counts = view.agent.is_recorded() || self.roots.readers_of(&root.path).contains(&view.agent);
        if root.is_owned() || root.kind == RootKind::Commands || !counts {
            return;
        }
        let Some(file) = skill.locations().find(|path| self.env.is_in_project(path)) else {
            return;
        };
        let name = paths::folder_name(file);
        let folder = leads_to(&self.disk, &self.env, paths::parent(file));
        let is_a_root = self.roots.paths().any(|root| root == paths::parent(file));
        let is_elsewhere = !self.env.is_in_project(&folder);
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
        let read = |folder| tree::read_on(&self.disk, folder, Links::Kept).map(tree::as_installed);
        let tree = read(&first.folder)?;
        let installed = self.records.get(&first.folder).map(|record| &record.files);
        let shared = |folder: &Path, tree: &Tree| {
            let mut rule = PrivacyRule::new(&self.disk, folder);
            let mut shared = tree.clone();
            shared.retain(|path, _| installed.is_some_and(|files| files.contains_key(path)) || !rule.holds_back(path));
            shared
        };
        let own = shared(&first.folder, &tree);
        let mut kept = Kept {
            private: tree.keys().filter(|path| !own.contains_key(*path)).cloned().collect(),
            held: (*first).clone(),
            twins: Vec::new(),
            unlike: Vec::new(),
            digest: record::digest_of(&own),
            tree,
        };
        for other in others {
            if record::digest_of(&shared(&other.folder, &read(&other.folder)?)) == kept.digest {
                kept.twins.push(other.folder.clone());
                kept.held.agents.extend(&other.agents);
            } else {
                kept.unlike.push(other.folder.clone());
            }
        }
        Ok(Some(kept))
    }

    /// For a skill that the manifest lacks: its copy, if the manifest once had it and the user has not added to it.
    pub fn has_left(&self, name: &str, synced: &Synced) -> Option<Kept> {
        let base = synced.pins.get(name);
        if base.map_or(!synced.skills.contains_key(name), |base| base.pin.source.is_none()) {
            return None;
        }
        let kept = self.kept(name).ok()??;
        let is_pinned = base.is_some_and(|base| kept.has_digest(&base.pin.digest));
        let is_untouched = is_pinned
            || self
                .records
                .get(&kept.held.folder)
                .is_some_and(|record| kept.is_as_installed(record));
        let has_a_checkout = self.disk.exists(&kept.held.folder.join(".git"));
        (is_untouched && !has_a_checkout).then_some(kept)
    }

    /// For a skill that the manifest lacks: the entry that a teammate has renamed it to.
    pub fn new_name<'m>(&self, name: &str, manifest: &'m Manifest, synced: &Synced) -> Option<&'m String> {
        let origin = synced.pins.get(name)?.pin.origin()?;
        let is_new = |other: &&String| !self.copies.contains_key(*other) && !synced.pins.contains_key(*other);
        let is_akin = |other: &&String| manifest.skills[*other].is_akin_to(&origin);
        manifest
            .skills
            .keys()
            .filter(is_new)
            .find(is_akin)
            .filter(|_| !manifest.skills.contains_key(name) || self.is_displaced(name, manifest, synced))
    }

    /// Whether the copy has edits, and the team has given its name to another skill and another name to it.
    pub fn is_displaced(&self, name: &str, manifest: &Manifest, synced: &Synced) -> bool {
        let Some(origin) = synced.pins.get(name).and_then(|base| base.pin.origin()) else {
            return false;
        };
        let was_akin = |other: &String| synced.pins.get(other).is_some_and(|base| base.pin.is_akin_to(&origin));
        let has_become_it = |(other, pin): (&String, &Pin)| pin.is_akin_to(&origin) && !was_akin(other);
        let is_edited =
            |kept: Kept| (self.records.get(&kept.held.folder)).is_none_or(|record| !kept.is_as_installed(record));
        manifest.skills.get(name).is_some_and(|pin| !pin.is_akin_to(&origin))
            && manifest.skills.iter().any(has_become_it)
            && self.kept(name).ok().flatten().is_some_and(is_edited)
    }

    /// Whether a set of the manifest gets this skill from the user's home, so that the project needs no copy.
    pub fn is_in_the_home(&self, name: &str, manifest: &Manifest, synced: &Synced) -> bool {
        let pin = &manifest.skills[name];
        let base = synced
            .pins
            .get(name)
            .filter(|base| base.digest.is_none() && base.pin.origin() == pin.origin());
        !self.copies.contains_key(name)
            && manifest.sets.values().any(|set| set.skills.contains(name))
            && self
                .users_versions(name)
                .any(|digest| base.is_some() || Some(digest) == pin.digest)
    }

    /// For such a skill, whether the home has moved on to another version.
    pub fn is_updated_in_the_home(&self, name: &str, pin: &Pin) -> bool {
        self.users_versions(name).all(|digest| Some(digest) != pin.digest)
    }

    /// The digests of the versions that the user's own skills of this name were installed from.
    fn users_versions(&self, name: &str) -> impl Iterator<Item = String> {
        let is_it = move |folder: &PathBuf| folder.ends_with(name) && self.users_own.contains(folder);
        let records = self.records.iter().filter(move |(folder, _)| is_it(folder));
        records.map(|(_, record)| record::digest(&record.files))
    }

    /// Whether a manifest may write at this located path. A stranger's project can link its roots to anywhere.
    pub fn is_within_roots(&self, path: &Path) -> bool {
        let holds = |root: &Path| {
            let real = self.disk.real(root);
            let is_sound = self.env.is_in_project(&real) && real.ends_with("skills");
            is_sound && path.starts_with(&real) && path != real
        };
        self.roots.paths().any(holds)
    }
}
