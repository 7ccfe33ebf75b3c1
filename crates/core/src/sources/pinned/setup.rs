//! The skills that a project should have: those of a manifest, or else of another installer's lock file.

use super::origin::is_committed;
use super::{Inventory, Kept, MANIFEST, Manifest, Pin, Synced, SyncedSkill};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::paths;
use crate::disk::Disk;
use crate::model::{AgentId, Scope};
use crate::os::environment::Environment;
use crate::sources::locks::{self, APM_LOCK, Evidence, Locked, SKILLS_LOCK};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::without_secrets;
use crate::survey::Survey;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Reading it fetches nothing and writes nothing.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Its folder is real.
    pub file: PathBuf,
    pub manifest: Manifest,
    /// Where there is no manifest, the entries that stand in for one.
    pub locked: BTreeMap<String, Locked>,
    /// Those of them whose sources have shown them to be the locked versions.
    pub(super) verified: BTreeSet<String>,
}

/// How a skill's files here compare with what is pinned.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Matches,
    /// It is the pinned version, with the user's edits.
    Edited,
    OtherVersion,
    /// The user has updated it, and the manifest has not changed since.
    UpdatedHere,
}

impl Standing {
    pub fn of(
        env: &Environment,
        pin: &Pin,
        kept: &Kept,
        record: Option<&InstallRecord>,
        base: Option<&SyncedSkill>,
    ) -> Self {
        let installed = record.map(|record| record::digest(&record.files));
        let is_only_renamed = |record| {
            installed == pin.digest && pin.name.is_some() && kept.name() == pin.name && kept.is_as_installed(record)
        };
        // Git can merge one person's `edited` with another's update. A committed folder then has both, and no other does.
        let is_left_behind = |base: &SyncedSkill| {
            base.pin.digest != pin.digest
                && base.digest == pin.edited
                && installed != pin.digest
                && !is_committed(env, &kept.held.folder)
        };
        if pin.digest.is_none()
            || kept.has_digest(&pin.digest)
            || (kept.has_digest(&pin.edited) && !base.is_some_and(is_left_behind))
            || record.is_some_and(is_only_renamed)
        {
            return Standing::Matches;
        }
        match base.filter(|base| base.digest.is_some() && base.pin.origin() == pin.origin()) {
            _ if installed == pin.digest => Standing::Edited,
            Some(base) if base.installed == installed || installed.is_none() => Standing::Edited,
            Some(_) => Standing::UpdatedHere,
            None => Standing::OtherVersion,
        }
    }

    fn of_locked(locked: &Locked, kept: &Kept, record: Option<&InstallRecord>) -> Self {
        let is_of_this_version = |record: &&InstallRecord| match &locked.evidence {
            Evidence::FolderHash(hash) => record.locked_hash.as_ref() == Some(hash),
            Evidence::Commit(commit, _) => record.commit.as_ref() == Some(commit),
            _ => false,
        };
        match (record.filter(is_of_this_version), &locked.evidence) {
            // Without hashes, any files would fit.
            (None, Evidence::Commit(_, hashes)) if hashes.is_empty() && record.is_some() => Standing::OtherVersion,
            _ if locked.evidence.fits(&kept.tree) => Standing::Matches,
            (Some(record), _) if locks::is_as_installed(&record.files, &kept.tree) => Standing::Matches,
            (Some(_), _) => Standing::Edited,
            // These hashes are of the installed files, and not of the source's.
            (None, Evidence::Commit(..)) if record.is_none() => Standing::Edited,
            (None, _) => Standing::OtherVersion,
        }
    }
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
            Some(manifest) if manifest.scope() == Some(Scope::User) => Ok(None),
            Some(manifest) => Ok(Some(Self::of_manifest(file, manifest))),
            None => Self::of_locks(survey, &disk),
        }
    }

    fn of_manifest(file: PathBuf, manifest: Manifest) -> Self {
        Self {
            file,
            manifest,
            locked: BTreeMap::new(),
            verified: BTreeSet::new(),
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
        let usual = Inventory::of(disk, env, Default::default())?.roots;
        let mut setup = Self::of_manifest(file, Manifest::new(Scope::Project));
        for locked in all {
            let roots = locked
                .folders
                .iter()
                .map(|folder| paths::tidy(&env.project.join(folder).join("..")));
            let mut agents: BTreeSet<_> = roots.flat_map(|root| usual.readers_of(&root)).collect();
            if agents.is_empty() {
                // The `skills` installer does not say, and keeps its copy in the shared folder.
                agents = usual.readers_of(usual.root_for(&agents));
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
        hash(format!("{:?} {:?} {:?}", self.manifest.skills, self.manifest.sets, self.locked).as_bytes())
    }

    pub fn inventory(&self, disk: &Disk, env: &Environment) -> Result<Inventory> {
        Inventory::of(disk, env, record::by_folder(env)?)
    }

    pub fn standing(&self, name: &str, kept: &Kept, inventory: &Inventory, synced: &Synced) -> Standing {
        let record = inventory.records.get(&kept.held.folder);
        match self.locked.get(name) {
            Some(_) if self.verified.contains(name) => Standing::Matches,
            Some(locked) => Standing::of_locked(locked, kept, record),
            None => Standing::of(
                &inventory.env,
                &self.manifest.skills[name],
                kept,
                record,
                synced.pins.get(name),
            ),
        }
    }
}
