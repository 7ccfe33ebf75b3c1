//! Fetches what a set-up needs and this machine lacks. Each repository is fetched once.

use super::{Inventory, Kept, Pin, Setup, Standing, Synced};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::sources::Progress;
use crate::sources::fetcher::Fetcher;
use crate::sources::locks::{Evidence, Locked};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::{Source, without_secrets};
use crate::sources::trace::{self, Search, Traced, Version};
use crate::sources::tree::Tree;
use crate::sources::upstream::adopted;
use crate::store::listing::Listing;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A set-up with all that is needed to make this machine match it.
#[derive(Debug)]
pub struct Restoration {
    pub setup: Setup,
    /// A failure is kept as its sentence.
    pub arrivals: BTreeMap<String, std::result::Result<Arrival, Phrase>>,
}

#[derive(Debug, Default)]
pub struct Arrival {
    /// What the skill's files should be. `None` leaves them as they are.
    pub files: Option<Tree>,
    /// What the files that are here started from.
    pub base: Listing,
    /// The record that it should have from now on, but for its folder.
    pub record: Option<InstallRecord>,
    /// Its files in the store.
    pub stored: Listing,
    pub notes: Vec<Phrase>,
}

/// What is known of one pinned skill without the network.
struct Local<'a> {
    name: &'a str,
    pin: &'a Pin,
    source: Option<Source>,
    kept: Option<Kept>,
    record: Option<&'a InstallRecord>,
    stored: Option<Tree>,
    base: Option<&'a Listing>,
    /// `None` if it is missing.
    standing: Option<Standing>,
}

impl Setup {
    /// Fetches what this machine lacks. One skill's failure is kept for the plan to report.
    pub fn fetch(self, env: &Environment, progress: &Progress) -> Result<Restoration> {
        let inventory = self.inventory(&Disk::default(), env)?;
        let synced = Synced::of(&Disk::default(), env, self.top())?;
        let scan = |name| self.inspect(env, name, &inventory, &synced);
        let locals: Vec<_> = self.manifest.skills.keys().map(|name| (name, scan(name))).collect();
        let mut fetcher = Fetcher::new(env, progress);
        fetch_commits(&mut fetcher, locals.iter().flat_map(|(_, local)| local));
        let mut arrivals = BTreeMap::new();
        for (name, local) in locals {
            let arrival = local.and_then(|local| match self.locked.get(name) {
                Some(_) if local.kept.is_some() => Ok(Arrival::default()),
                Some(locked) => as_locked(&mut fetcher, locked),
                None => local.arrival(&mut fetcher),
            });
            progress.advance(0)?;
            arrivals.insert(name.clone(), arrival.map_err(|error| error.phrase()));
        }
        Ok(Restoration { setup: self, arrivals })
    }

    fn inspect<'a>(
        &'a self,
        env: &Environment,
        name: &'a str,
        inventory: &'a Inventory,
        synced: &'a Synced,
    ) -> Result<Local<'a>> {
        let pin = &self.manifest.skills[name];
        let kept = inventory.kept(name)?;
        let stored = self.stored(env, name)?;
        let record = kept.as_ref().and_then(|kept| inventory.records.get(&kept.held.folder));
        let base = kept.as_ref().and_then(|kept| Self::base(name, kept, inventory, synced));
        let mut source = pin.source(env, self.top())?;
        // The record's address may have the credentials that the manifest leaves out.
        if let Some(record) =
            record.filter(|record| source.iter().any(|own| own.title(env) == record.source.title(env)))
        {
            source = Some(record.source.clone());
        }
        Ok(Local {
            standing: kept
                .as_ref()
                .map(|kept| self.standing(name, kept, stored.as_ref(), base)),
            name,
            pin,
            source,
            kept,
            record,
            stored,
            base,
        })
    }
}

/// Skills of one repository may be pinned at different commits. What fails here fails again for its skill.
fn fetch_commits<'a>(fetcher: &mut Fetcher, locals: impl Iterator<Item = &'a Local<'a>>) {
    let mut wanted: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for local in locals.filter(|local| local.needs_original()) {
        if let (Some(Source::Git { url, .. }), Some(commit)) = (&local.source, &local.pin.commit) {
            wanted.entry(url).or_default().insert(commit);
        }
    }
    for (url, commits) in wanted.into_iter().filter(|(_, commits)| commits.len() > 1) {
        if let Ok(repository) = fetcher.repository(url) {
            repository.borrow_mut().try_to_fetch(&Vec::from_iter(commits));
        }
    }
}

impl Local<'_> {
    fn has_pinned_record(&self) -> bool {
        self.record
            .is_some_and(|record| Some(record::digest(&record.files)) == self.pin.digest)
    }

    fn needs_files(&self) -> bool {
        matches!(self.standing, None | Some(Standing::OtherVersion))
    }

    /// The files that are here, if they are exactly the source's.
    fn untouched(&self) -> Option<&Tree> {
        let kept = self.kept.as_ref()?;
        (self.pin.digest.as_ref() == Some(&kept.digest)).then_some(&kept.tree)
    }

    fn needs_original(&self) -> bool {
        let is_for_files = self.needs_files() && self.stored.is_none();
        let keeps_record =
            self.has_pinned_record() || (self.record.is_some() && self.standing == Some(Standing::Edited));
        self.untouched().is_none() && (is_for_files || !keeps_record)
    }

    fn arrival(self, fetcher: &mut Fetcher) -> Result<Arrival> {
        let mut arrival = Arrival {
            stored: self.stored.iter().flat_map(record::originals).collect(),
            base: self.base.cloned().unwrap_or_default(),
            ..Arrival::default()
        };
        let mut original = None;
        if let Some(source) = &self.source {
            match self.original(fetcher, source, &mut arrival.notes) {
                Ok(found) => original = found,
                // The files can do without their source, and only the next update cannot.
                Err(error) if self.stored.is_some() || !self.needs_files() => arrival.notes.push(msg!(
                    "{name} cannot be updated until its source is reached. {cause}",
                    name = self.name,
                    cause = error.phrase()
                )),
                Err(error) => return Err(error),
            }
            if let Some(tree) = &original {
                arrival.record = self.record_of(source, tree);
                if self.base.is_none() && self.needs_files() {
                    arrival.base = self.traced_base(fetcher, source, tree)?;
                }
            }
        }
        if self.needs_files() {
            arrival.files = self.stored.or(original);
        }
        Ok(arrival)
    }

    /// The pinned version's files, unless nothing needs them.
    fn original(&self, fetcher: &mut Fetcher, source: &Source, notes: &mut Vec<Phrase>) -> Result<Option<Tree>> {
        if !self.needs_original() {
            return Ok(self.untouched().cloned());
        }
        let env = fetcher.env;
        let name = self.name;
        let Some(pinned) = &self.pin.digest else {
            return Err(Error::Refused(msg!(
                "{name} has a source but no digest. Install it, and pin again.",
                name
            )));
        };
        let snapshot = fetcher.at(source, self.pin.commit.as_deref())?;
        let contents = snapshot
            .contents(&self.pin.path)?
            .ok_or_else(|| gone(env, source, name))?;
        let found = record::digest_of(&contents.tree);
        if found != *pinned {
            return Err(Error::Refused(msg!(
                "{name} in {source} is not what was pinned: its digest is {found}, and not {pinned}.",
                name,
                source = source.title(env),
                found,
                pinned
            )));
        }
        notes.extend(contents.gaps);
        Ok(Some(contents.tree))
    }

    /// `None` if the record that it has is right.
    fn record_of(&self, source: &Source, tree: &Tree) -> Option<InstallRecord> {
        if self.has_pinned_record() && self.record.is_some_and(|record| record.source == *source) {
            return None;
        }
        let version = Version {
            commit: self.pin.commit.clone(),
            subpath: self.pin.path.clone(),
            tree: tree.clone(),
        };
        Some(adopted(Path::new(""), source, self.name, version))
    }

    /// For a copy that we have no record of, the version that is closest to it.
    fn traced_base(&self, fetcher: &mut Fetcher, source: &Source, pinned: &Tree) -> Result<Listing> {
        let Some(kept) = &self.kept else {
            return Ok(Listing::new());
        };
        let search = Search {
            source,
            subpath: &self.pin.path,
            evidence: &Evidence::Nothing,
            mine: Some(&kept.tree),
        };
        Ok(match search.run(fetcher)? {
            Traced::Certain(version) | Traced::Closest(version) => record::originals(&version.tree),
            Traced::Lost => record::originals(pinned),
        })
    }
}

fn gone(env: &Environment, source: &Source, name: &str) -> Error {
    Error::Refused(msg!(
        "{source} no longer holds {name}.",
        source = source.title(env),
        name
    ))
}

/// The version that another installer locked, if the source still has it, and else the latest.
fn as_locked(fetcher: &mut Fetcher, locked: &Locked) -> Result<Arrival> {
    let env = fetcher.env;
    let name = &locked.name;
    let source = locked.source(env)?;
    let commit = match &locked.evidence {
        Evidence::Commit(commit, _) => Some(commit.as_str()),
        _ => None,
    };
    let snapshot = fetcher.at(&source, commit)?;
    let subpath =
        trace::resolve_parents(&snapshot, locked.subpath.as_deref(), name)?.ok_or_else(|| gone(env, &source, name))?;
    let contents = snapshot.contents(&subpath)?.ok_or_else(|| gone(env, &source, name))?;
    let mut notes = contents.gaps;
    let mut version = Version {
        commit: snapshot.commit.clone(),
        subpath,
        tree: contents.tree,
    };
    let mut is_as_locked = match &locked.evidence {
        Evidence::FolderHash(hash) => snapshot.folder_hash(&version.subpath)? == *hash,
        evidence => evidence.fits(&version.tree),
    };
    if !is_as_locked {
        let search = Search {
            source: &source,
            subpath: locked.subpath.as_deref().unwrap_or(&version.subpath),
            evidence: &locked.evidence,
            mine: None,
        };
        let label = without_secrets(&locked.label);
        match search.run(fetcher)? {
            Traced::Certain(earlier) if commit.is_none() => {
                notes.push(msg!(
                    "The hash of {name} in {label} has changed since it was locked. The locked version is taken from the source's history.",
                    name,
                    label
                ));
                version = earlier;
                is_as_locked = true;
            }
            _ => notes.push(msg!(
                "The hash of {name} has changed: {label} has no version with the one that was locked. What is installed is another, so read it first.",
                name,
                label
            )),
        }
    }
    let files = Some(version.tree.clone());
    let mut record = adopted(Path::new(""), &source, name, version);
    if is_as_locked && let Evidence::FolderHash(hash) = &locked.evidence {
        record.locked_hash = Some(hash.clone());
    }
    Ok(Arrival {
        files,
        record: Some(record),
        notes,
        ..Arrival::default()
    })
}
