//! Finds, in a source's history, the version of a skill that something else installed.

use super::fetcher::{FetchedSource, Fetcher};
use super::locks::{self, Evidence, Locked};
use super::source::Source;
use super::tree::{self, Item, OWN_FILE, Tree};
use crate::base::error::Result;
use crate::store::listing::{FileState, Listing};
use std::collections::{BTreeMap, HashSet};

/// A skill as it once was in its source.
pub struct Version {
    pub commit: Option<String>,
    pub subpath: String,
    pub tree: Tree,
}

pub struct Search<'a> {
    pub source: &'a Source,
    /// Where the skill was when it was installed.
    pub subpath: &'a str,
    pub evidence: &'a Evidence,
    /// The installed files, if there are any.
    pub mine: Option<&'a Tree>,
}

pub enum Traced {
    Certain(Version),
    /// No version fits, and this one comes closest to the installed files.
    Closest(Version),
    Lost,
}

struct Closest {
    distance: usize,
    version: Version,
}

/// The folder of the skill that another installer knows by its path, or else by its name. It lies `within` that folder.
pub fn locate(snapshot: &FetchedSource, locked: &Locked, within: &str) -> Result<Option<String>> {
    let (subpath, name) = (locked.subpath.as_deref(), &locked.name);
    let all = Vec::from_iter(
        snapshot
            .skills()?
            .iter()
            .filter(|found| tree::is_within(&found.subpath, within)),
    );
    let at_its_path = all.iter().find(|found| Some(&*found.subpath) == subpath);
    let named = all.iter().filter(|found| found.is_named(name));
    let found = at_its_path.or(named.min_by_key(|found| (found.is_fixture(""), found.rank())));
    Ok(found.map(|found| found.subpath.clone()))
}

impl Search<'_> {
    pub fn run(&self, fetcher: &mut Fetcher) -> Result<Traced> {
        if let Evidence::Commit(commit, _) = self.evidence {
            return Ok(self
                .version(fetcher, Some(commit))?
                .map_or(Traced::Lost, Traced::Certain));
        }
        let latest = self.version(fetcher, None)?;
        let mut closest = None;
        if let Some(certain) = self.weigh(fetcher, latest, &mut closest)? {
            return Ok(Traced::Certain(certain));
        }
        for commit in self.history(fetcher)? {
            let version = self.version(fetcher, Some(&commit))?;
            if let Some(certain) = self.weigh(fetcher, version, &mut closest)? {
                return Ok(Traced::Certain(certain));
            }
        }
        // A source without a history still has an original, if the installed files are untouched.
        if let (Evidence::FolderHash(hash), Some(mine)) = (self.evidence, self.mine)
            && locks::has_folder_hash(mine, hash)
        {
            return Ok(Traced::Certain(Version {
                commit: None,
                subpath: self.subpath.to_owned(),
                tree: mine.clone(),
            }));
        }
        Ok(closest.map_or(Traced::Lost, |closest| Traced::Closest(closest.version)))
    }

    /// The version among `later`, the latest first, that something else has brought the installed files up to since
    /// they were `base`. Its changes are then no edits of the user's.
    pub fn overtaking(&self, fetcher: &mut Fetcher, base: &Listing, later: &[String]) -> Result<Option<Version>> {
        let Some(mine) = self.mine.filter(|mine| !locks::is_as_installed(base, mine)) else {
            return Ok(None);
        };
        if let (Evidence::FolderHash(hash), false) = (self.evidence, matches!(self.source, Source::Git { .. })) {
            let own = || Version {
                commit: None,
                subpath: self.subpath.to_owned(),
                tree: mine.clone(),
            };
            return Ok(locks::has_folder_hash(mine, hash).then(own));
        }
        let mine = comparable(mine);
        let hashes = |tree: &Tree| {
            BTreeMap::from_iter(
                tree.iter()
                    .map(|(path, item)| (path.clone(), item.state().plain_hash())),
            )
        };
        let (now, was) = (hashes(&mine), |path: &String| base.get(path).map(FileState::plain_hash));
        for commit in later {
            let Some(version) = self.version(fetcher, Some(commit))? else {
                continue;
            };
            // A lock file can arrive without its files, as with a teammate's commit. Then none of them has changed.
            let mut changed = hashes(&comparable(&version.tree))
                .into_iter()
                .filter(|(path, hash)| was(path).as_ref() != Some(hash));
            let has_arrived = changed.all(|(path, _)| now.get(&path) != was(&path).as_ref());
            if self.distance(&version) == Some(0) || (has_arrived && self.is_recorded(fetcher, &version)?) {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }

    /// Returns the version if it is the one, and else keeps it if it is the closest so far.
    fn weigh(
        &self,
        fetcher: &mut Fetcher,
        version: Option<Version>,
        closest: &mut Option<Closest>,
    ) -> Result<Option<Version>> {
        let Some(version) = version else {
            return Ok(None);
        };
        let distance = self.distance(&version);
        if distance == Some(0) || self.is_recorded(fetcher, &version)? {
            return Ok(Some(version));
        }
        // In a tie the older is safer: what came after it is then merged in, and not taken for the user's undoing.
        if let Some(distance) = distance
            && closest.as_ref().is_none_or(|closest| distance <= closest.distance)
        {
            *closest = Some(Closest { distance, version });
        }
        Ok(None)
    }

    fn history(&self, fetcher: &mut Fetcher) -> Result<Vec<String>> {
        let (Source::Git { url, .. }, Some(tip)) = (self.source, fetcher.latest(self.source)?.commit.clone()) else {
            return Ok(Vec::new());
        };
        let Some(repository) = fetcher.repository_if_any(url)? else {
            return Ok(Vec::new());
        };
        repository.borrow_mut().fetch_history()?;
        repository.borrow().versions(&tip, self.subpath)
    }

    fn version(&self, fetcher: &mut Fetcher, commit: Option<&str>) -> Result<Option<Version>> {
        let snapshot = fetcher.at(self.source, commit)?;
        Ok(snapshot.contents(self.subpath)?.map(|contents| Version {
            commit: snapshot.commit.clone(),
            subpath: self.subpath.to_owned(),
            tree: contents.tree,
        }))
    }

    fn is_recorded(&self, fetcher: &mut Fetcher, version: &Version) -> Result<bool> {
        Ok(match (self.evidence, self.source, &version.commit) {
            (Evidence::FolderHash(hash), _, _) => {
                // The latest is known by its source, whatever its commit.
                let is_latest = fetcher.latest(self.source)?.commit == version.commit;
                let commit = version.commit.as_deref().filter(|_| !is_latest);
                fetcher.at(self.source, commit)?.has_folder_hash(self.subpath, hash)?
            }
            (Evidence::TreeId(id), Source::Git { url, .. }, Some(commit)) => {
                let repository = fetcher.repository_if_any(url)?;
                let found = repository
                    .map(|repository| repository.borrow().tree_id(commit, self.subpath))
                    .transpose()?;
                found.flatten().as_ref() == Some(id)
            }
            (Evidence::Commit(id, _), _, Some(commit)) => id == commit,
            _ => false,
        })
    }

    /// How many lines set the version apart from the installed files.
    fn distance(&self, version: &Version) -> Option<usize> {
        let mine = comparable(self.mine?);
        let theirs = comparable(&version.tree);
        let mut distance = theirs.keys().filter(|path| !mine.contains_key(*path)).count();
        for (path, own) in &mine {
            distance += match theirs.get(path) {
                Some(other) if own.state().plain_hash() == other.state().plain_hash() => 0,
                Some(other) => changed_lines(own, other),
                None => 1,
            };
        }
        mine.contains_key(OWN_FILE).then_some(distance)
    }
}

/// The `skills` installer turns links into files, and leaves out every `metadata.json`.
pub fn comparable(tree: &Tree) -> Tree {
    let mut flat = tree::without_links(tree, Item::target);
    flat.retain(|path, _| !locks::is_left_out_by_skills(path));
    flat
}

fn changed_lines(one: &Item, other: &Item) -> usize {
    let [one, other] = [one, other].map(|item| String::from_utf8_lossy(item.bytes()));
    let [one, other] = [&one, &other].map(|text| text.lines().collect::<HashSet<_>>());
    one.symmetric_difference(&other).count().max(1)
}
