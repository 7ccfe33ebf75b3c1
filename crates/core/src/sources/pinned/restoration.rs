//! Fetches what a set-up needs and this machine lacks. Each repository is fetched once.

use super::{Inventory, Kept, Origin, Setup, Standing, Synced};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::sources::fetcher::Fetcher;
use crate::sources::locks::{self, Evidence, Locked};
use crate::sources::merge::{self, Merged};
use crate::sources::record::{self, InstallRecord};
use crate::sources::source::{Source, without_secrets};
use crate::sources::trace::{self, Search, Traced, Version};
use crate::sources::tree::Tree;
use crate::sources::upstream::adopted;
use crate::sources::{FileUpdate, Progress};
use crate::store::listing::Listing;
use std::collections::BTreeMap;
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
    /// The name that it has here, if a teammate has renamed it.
    pub former_name: Option<String>,
    /// Why it cannot come in this sync.
    pub waits: Option<Phrase>,
    pub notes: Vec<Phrase>,
}

#[derive(serde::Serialize, ts_rs::TS)]
pub struct SkillConflicts {
    pub name: String,
    pub files: Vec<FileUpdate>,
}

/// What is known of one pinned skill without the network.
struct Local<'a> {
    name: &'a str,
    former_name: Option<&'a String>,
    source: Option<(Origin, Source)>,
    kept: Option<Kept>,
    record: Option<&'a InstallRecord>,
    /// `None` if it is missing.
    standing: Option<Standing>,
}

impl Setup {
    /// Fetches what this machine lacks. One skill's failure is kept for the plan to report.
    pub fn fetch(self, env: &Environment, progress: &Progress) -> Result<Restoration> {
        let inventory = self.inventory(&Disk::default(), env)?;
        let synced = Synced::of(&Disk::default(), env, self.top())?;
        let names =
            (self.manifest.skills.keys()).filter(|name| !inventory.is_in_the_home(name, &self.manifest, &synced));
        let locals = Vec::from_iter(names.map(|name| (name, self.inspect(env, name, &inventory, &synced))));
        let mut fetcher = Fetcher::new(env, progress);
        let lacking = locals
            .iter()
            .flat_map(|(_, local)| local)
            .filter(|local| local.needs_original());
        let sources = lacking.filter_map(|local| local.source.as_ref());
        fetcher.prefetch(sources.filter_map(|(origin, source)| Some((source, origin.commit.as_deref()?))));
        let mut arrivals = BTreeMap::new();
        for (name, local) in locals {
            let arrival = local.and_then(|local| match self.locked.get(name) {
                None if inventory.is_displaced(name, &self.manifest, &synced) => {
                    Ok(Arrival::displaced(inventory.new_name(name, &self.manifest, &synced)))
                }
                Some(locked) => local.arrival_as_locked(&mut fetcher, locked),
                None => local.arrival(&mut fetcher),
            });
            progress.advance(0)?;
            arrivals.insert(name.clone(), arrival.map_err(|error| error.phrase()));
        }
        Ok(Restoration { setup: self, arrivals })
    }

    /// The `skills` installer hashes files that it then leaves out, so only the source can tell whether a copy with another
    /// hash is the locked one. This asks it, for those copies alone.
    pub fn verify(&mut self, env: &Environment, progress: &Progress) -> Result<()> {
        let inventory = self.inventory(&Disk::default(), env)?;
        let synced = Synced::of(&Disk::default(), env, self.top())?;
        let mut fetcher = Fetcher::new(env, progress);
        for (name, locked) in &self.locked {
            let is_in_doubt = |kept: &Kept| {
                !inventory.records.contains_key(&kept.held.folder)
                    && self.standing(name, kept, &inventory, &synced) == Standing::OtherVersion
            };
            if let Some(kept) = inventory.kept(name)?.filter(is_in_doubt)
                && let Ok(Arrival {
                    record: Some(record), ..
                }) = as_locked(&mut fetcher, locked)
                && locks::is_as_installed(&record.files, &kept.tree)
            {
                self.verified.insert(name.clone());
            }
        }
        progress.advance(0)
    }

    fn inspect<'a>(
        &'a self,
        env: &Environment,
        name: &'a str,
        inventory: &'a Inventory,
        synced: &'a Synced,
    ) -> Result<Local<'a>> {
        let is_renamed = |old: &&String| {
            inventory
                .new_name(old, &self.manifest, synced)
                .is_some_and(|new| new == name)
        };
        let former_name = inventory.copies.keys().find(is_renamed);
        let kept = inventory.kept(former_name.map_or(name, |old| old))?;
        let record = kept.as_ref().and_then(|kept| inventory.records.get(&kept.held.folder));
        let origin = self.manifest.skills[name].origin().filter(|_| self.is_manifest());
        let mut source = origin
            .as_ref()
            .map(|origin| origin.source(env, self.top()))
            .transpose()?;
        // The record's address may have the credentials that the manifest leaves out.
        if let Some(record) =
            record.filter(|record| source.iter().any(|own| own.title(env) == record.source.title(env)))
        {
            source = Some(record.source.clone());
        }
        Ok(Local {
            standing: kept.as_ref().map(|kept| self.standing(name, kept, inventory, synced)),
            name,
            former_name,
            source: origin.zip(source),
            kept,
            record,
        })
    }
}

impl Arrival {
    /// For a name that an edited copy of another skill still has here. `new` is the name that this sync gives that.
    fn displaced(new: Option<&String>) -> Self {
        let waits = Some(match new {
            Some(new) => msg!(
                "The team has given this name to another skill. Sync again once yours has become {new}.",
                new
            ),
            None => msg!(
                "The team has given this name to another skill, and your copy has edits. Move that out of the way first."
            ),
        });
        Self {
            waits,
            ..Self::default()
        }
    }
}

impl Restoration {
    /// The skills whose edits here meet the changes that they would get.
    pub fn conflicts(&self, env: &Environment) -> Result<Vec<SkillConflicts>> {
        let inventory = self.setup.inventory(&Disk::default(), env)?;
        let mut all = Vec::new();
        for (name, arrival) in &self.arrivals {
            let Ok(Arrival {
                files: Some(theirs),
                base,
                former_name,
                ..
            }) = arrival
            else {
                continue;
            };
            let Some(Kept { tree: mine, .. }) = inventory.kept(former_name.as_ref().unwrap_or(name))? else {
                continue;
            };
            let mut merged = merge::files(env, base, &mine, theirs);
            merged.retain(|(_, merged)| !matches!(merged, Merged::Clean(_)));
            let update =
                |(file, merged): &(String, Merged)| FileUpdate::of(file, merged, mine.get(file), theirs.get(file));
            let (name, files) = (name.clone(), Vec::from_iter(merged.iter().map(update)));
            all.extend((!files.is_empty()).then_some(SkillConflicts { name, files }));
        }
        Ok(all)
    }
}

impl Local<'_> {
    fn has_pinned_record(&self) -> bool {
        let pinned = self.source.as_ref().and_then(|(origin, _)| origin.digest.clone());
        self.record
            .is_some_and(|record| Some(record::digest(&record.files)) == pinned)
    }

    fn needs_files(&self) -> bool {
        matches!(self.standing, None | Some(Standing::OtherVersion))
    }

    /// The files that are here, if they are exactly the source's.
    fn untouched(&self) -> Option<&Tree> {
        let (kept, (origin, _)) = self.kept.as_ref().zip(self.source.as_ref())?;
        (origin.digest == Some(record::digest_of(&kept.tree))).then_some(&kept.tree)
    }

    fn needs_original(&self) -> bool {
        let keeps_record = self.has_pinned_record() || self.standing == Some(Standing::UpdatedHere);
        self.untouched().is_none() && (self.needs_files() || !keeps_record)
    }

    fn arrival(self, fetcher: &mut Fetcher) -> Result<Arrival> {
        let mut arrival = Arrival {
            former_name: self.former_name.cloned(),
            ..Arrival::default()
        };
        let Some((origin, source)) = &self.source else {
            return Ok(arrival);
        };
        let mut original = self.untouched().cloned();
        if self.needs_original() {
            match origin.fetch(fetcher, source, self.name) {
                Ok(contents) => (original, arrival.notes) = (Some(contents.tree), contents.gaps),
                // The files can do without their source, and only the next update cannot.
                Err(error) if !self.needs_files() => arrival.notes.push(msg!(
                    "{name} cannot be updated until its source is reached. {cause}",
                    name = self.name,
                    cause = error.phrase()
                )),
                Err(error) => return Err(error),
            }
        }
        let Some(tree) = original else {
            return Ok(arrival);
        };
        if !self.has_pinned_record() || self.record.is_some_and(|record| record.source != *source) {
            let version = Version {
                commit: origin.commit.clone(),
                subpath: origin.path.clone(),
                tree: tree.clone(),
            };
            arrival.record = Some(adopted(Path::new(""), source, self.name, version));
        }
        if self.needs_files() {
            arrival.base = self.base(fetcher, source, &origin.path, &tree)?;
            arrival.files = Some(tree);
        }
        Ok(arrival)
    }

    fn arrival_as_locked(self, fetcher: &mut Fetcher, locked: &Locked) -> Result<Arrival> {
        if !self.needs_files() {
            return Ok(Arrival::default());
        }
        let mut arrival = as_locked(fetcher, locked)?;
        if let (Some(record), Some(files)) = (&arrival.record, &arrival.files) {
            arrival.base = self.base(fetcher, &record.source, &record.subpath, files)?;
        }
        Ok(arrival)
    }

    /// What the files here started from. Where no record can tell, it is the source's version that is closest to them.
    fn base(&self, fetcher: &mut Fetcher, source: &Source, subpath: &str, wanted: &Tree) -> Result<Listing> {
        let Some(kept) = &self.kept else {
            return Ok(Listing::new());
        };
        let holds =
            |record: &&InstallRecord| !super::is_brought_by_git(fetcher.env, &kept.held.folder, &kept.digest, record);
        if let Some(record) = self.record.filter(holds) {
            return Ok(record.files.clone());
        }
        let search = Search {
            source,
            subpath,
            evidence: &Evidence::Nothing,
            mine: Some(&kept.tree),
        };
        let wanted = record::originals(wanted);
        if locks::is_as_installed(&wanted, &kept.tree) {
            return Ok(wanted);
        }
        Ok(match search.run(fetcher)? {
            Traced::Certain(version) | Traced::Closest(version) => record::originals(&version.tree),
            Traced::Lost => wanted,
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

/// The version that another installer locked. No other will do.
fn as_locked(fetcher: &mut Fetcher, locked: &Locked) -> Result<Arrival> {
    let env = fetcher.env;
    let name = &locked.name;
    let wanted = locked.wanted(env)?;
    let source = wanted.source;
    let commit = match &locked.evidence {
        Evidence::Commit(commit, _) => Some(commit.as_str()),
        _ => None,
    };
    let snapshot = fetcher.at(&source, commit)?;
    let subpath = trace::locate(&snapshot, locked, &wanted.subpath)?.ok_or_else(|| gone(env, &source, name))?;
    let contents = snapshot.contents(&subpath)?.ok_or_else(|| gone(env, &source, name))?;
    let mut notes = contents.gaps;
    let mut version = Version {
        commit: snapshot.commit.clone(),
        subpath,
        tree: contents.tree,
    };
    let is_as_locked = match &locked.evidence {
        Evidence::FolderHash(hash) => {
            snapshot.has_folder_hash(&version.subpath, hash)? || locked.evidence.fits(&version.tree)
        }
        evidence => evidence.fits_the_source(&version.tree),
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
            }
            _ => {
                return Err(Error::Refused(msg!(
                    "{label} has no version of {name} with the hash that was locked, so none is installed.",
                    name,
                    label
                )));
            }
        }
    }
    let files = Some(version.tree.clone());
    let mut record = adopted(Path::new(""), &source, name, version);
    if let Evidence::FolderHash(hash) = &locked.evidence {
        record.locked_hash = Some(hash.clone());
    }
    Ok(Arrival {
        files,
        record: Some(record),
        notes,
        ..Arrival::default()
    })
}
