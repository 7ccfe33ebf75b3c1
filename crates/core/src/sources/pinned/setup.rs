//! The skills that should be here: those of a manifest, or else of another installer's lock file.

use super::{Inventory, Kept, MANIFEST, Manifest, Pin, STORE, Synced};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::sources::locks::{self, APM_LOCK, Evidence, Locked, SKILLS_LOCK};
use crate::sources::record;
use crate::sources::source::without_secrets;
use crate::sources::tree::{self, Links, OWN_FILE, Tree};
use crate::store::listing::Listing;
use crate::survey::Survey;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Reading it fetches nothing and writes nothing.
#[derive(Clone, Debug)]
pub struct Setup {
    pub scope: Scope,
    /// Its folder is real.
    pub file: PathBuf,
    pub manifest: Manifest,
    /// Where there is no manifest, the entries that stand in for one.
    pub locked: BTreeMap<String, Locked>,
}

/// How a skill's files here compare with what is pinned.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Matches,
    /// It is the pinned version, with the user's edits.
    Edited,
    OtherVersion,
}

impl Setup {
    /// The project's, if it has one.
    pub fn of_project(survey: &Survey) -> Result<Option<Setup>> {
        let env = &survey.env;
        let disk = Disk::default();
        if !env.is_in_project(&env.project) {
            return Ok(None);
        }
        let file = env.project.join(MANIFEST);
        match Manifest::read(&disk, &file)? {
            Some(manifest) => Ok(Some(Self::of_manifest(Scope::Project, file, manifest))),
            None => Self::of_locks(survey, &disk),
        }
    }

    /// A whole home's, from the folder that it was pinned to.
    pub fn of_home(folder: &Path) -> Result<Setup> {
        let disk = Disk::default();
        let file = disk.real(folder).join(MANIFEST);
        let absent = || Error::reading(&file)(std::io::ErrorKind::NotFound.into());
        let manifest = Manifest::read(&disk, &file)?.ok_or_else(absent)?;
        Ok(Self::of_manifest(Scope::User, file, manifest))
    }

    fn of_manifest(scope: Scope, file: PathBuf, mut manifest: Manifest) -> Self {
        if scope == Scope::Project {
            // A project has no say in the user's switches or shelf, and has no store.
            for pin in manifest.skills.values_mut() {
                pin.off.clear();
                pin.shelved = false;
                pin.stored = false;
            }
        }
        Self {
            scope,
            file,
            manifest,
            locked: BTreeMap::new(),
        }
    }

    fn of_locks(survey: &Survey, disk: &Disk) -> Result<Option<Setup>> {
        let env = &survey.env;
        let of_apm = locks::of_apm(disk, &env.project.join(APM_LOCK))?;
        let file = env.project.join(if of_apm.is_empty() { SKILLS_LOCK } else { APM_LOCK });
        let all = [locks::of_skills(disk, &env.project.join(SKILLS_LOCK))?, of_apm].concat();
        if all.is_empty() {
            return Ok(None);
        }
        let inventory = Inventory::of(disk, env, Scope::Project, Default::default())?;
        let mut setup = Self::of_manifest(Scope::Project, file, Manifest::default());
        for locked in all {
            let roots = locked
                .folders
                .iter()
                .map(|folder| paths::tidy(&env.project.join(folder).join("..")));
            let mut agents: BTreeSet<_> = roots.flat_map(|root| inventory.readers_of(&root)).collect();
            if agents.is_empty() {
                // The `skills` installer does not say, and keeps its copy in the shared folder.
                agents = inventory.readers_of(inventory.root_for(&agents));
                agents.extend(AgentId::recorded().filter(|agent| survey.view(*agent).is_ok()));
            }
            let name = locked.folder_name();
            let pin = Pin {
                source: Some(locked.address.clone()),
                agents: agents.iter().map(|agent| agent.id().to_owned()).collect(),
                ..Pin::default()
            };
            setup.manifest.skills.insert(name.clone(), pin);
            setup.locked.insert(name, locked);
        }
        match setup.manifest.fault() {
            Some(fault) => Err(Error::BadSettings {
                path: setup.file,
                line: None,
                cause: fault,
            }),
            None => Ok(Some(setup)),
        }
    }

    pub fn top(&self) -> &Path {
        paths::parent(&self.file)
    }

    pub fn is_manifest(&self) -> bool {
        self.locked.is_empty()
    }

    /// Every address that a sync may fetch from.
    pub fn sources(&self) -> BTreeSet<String> {
        let pins = self.manifest.skills.values();
        pins.filter_map(|pin| pin.source.as_deref())
            .map(without_secrets)
            .collect()
    }

    /// Changes whenever what a sync would fetch does.
    pub fn hash(&self) -> String {
        hash(self.manifest.to_toml().as_bytes())
    }

    pub fn inventory(&self, disk: &Disk, env: &Environment) -> Result<Inventory> {
        let synced = Synced::of(disk, env, self.top())?;
        Ok(Inventory::of(disk, env, self.scope, record::by_folder(env)?)?.with_store(&synced))
    }

    /// The skill's files in the store, if it is stored.
    pub fn stored(&self, env: &Environment, name: &str) -> Result<Option<Tree>> {
        if !self.manifest.skills[name].stored {
            return Ok(None);
        }
        let disk = Disk::default();
        let folder = disk.real(&self.top().join(STORE).join(name));
        let mut tree = Tree::new();
        if folder.starts_with(self.top()) && disk.is_folder(&folder) {
            tree = tree::as_installed(tree::read(&folder, Links::WithinSource(self.top()))?);
        }
        if !tree.contains_key(OWN_FILE) {
            let path = env.show(&self.top().join(STORE));
            return Err(Error::Refused(msg!("{path} does not hold {name}.", path, name)));
        }
        Ok(Some(tree))
    }

    /// The files that the skill's own started from, if we know.
    pub fn base<'a>(name: &str, kept: &Kept, inventory: &'a Inventory, synced: &'a Synced) -> Option<&'a Listing> {
        let installed = || Some(&inventory.records.get(&kept.held.folder)?.files);
        synced.stored(name).or_else(installed)
    }

    /// `stored` and `base` are as the methods of those names give them.
    pub fn standing(&self, name: &str, kept: &Kept, stored: Option<&Tree>, base: Option<&Listing>) -> Standing {
        if let Some(locked) = self.locked.get(name) {
            let restored_by = kept.locked_hash.clone().map(Evidence::FolderHash);
            let is_as_locked = restored_by.as_ref() == Some(&locked.evidence) || locked.evidence.fits(&kept.tree);
            return if is_as_locked {
                Standing::Matches
            } else {
                Standing::Edited
            };
        }
        let pin = &self.manifest.skills[name];
        let Some(wanted) = stored.map(record::digest_of).or(pin.digest.clone()) else {
            return Standing::Matches;
        };
        if kept.digest == wanted || pin.edited.as_ref() == Some(&kept.digest) {
            Standing::Matches
        } else if base.map(record::digest) == Some(wanted) {
            Standing::Edited
        } else {
            Standing::OtherVersion
        }
    }
}
