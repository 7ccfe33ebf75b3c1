//! What a disk has read so far: for the watches, and for copies that keep all, some or none of it.

use super::{Cache, Disk};
use crate::base::paths::folders_above;
use foldhash::{HashMap, HashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Disk {
    /// Every link that was followed, by its own location, with its target as written.
    pub fn links(&self) -> BTreeMap<PathBuf, PathBuf> {
        self.cache
            .probes
            .all()
            .into_iter()
            .filter_map(|(at, found)| Some((PathBuf::from(&*at), found?.target?)))
            .collect()
    }

    /// The topmost folders that were listed, and the single paths asked about outside them, with whether each was there.
    pub fn seen(&self) -> (BTreeSet<PathBuf>, BTreeMap<PathBuf, bool>) {
        let listings = self.cache.listings.all();
        let probes = self.cache.probes.all();
        let listed: HashSet<&OsStr> = listings
            .iter()
            .filter(|(_, listing)| listing.is_ok())
            .map(|(path, _)| &**path)
            .collect();
        let is_topmost = |path: &&OsStr| !folders_above(path).any(|above| listed.contains(above));
        let singles = probes.iter().filter(|(path, _)| is_topmost(&&**path));
        (
            listed.iter().copied().filter(is_topmost).map(PathBuf::from).collect(),
            singles
                .map(|(path, found)| (PathBuf::from(&**path), found.is_some()))
                .collect(),
        )
    }

    /// The same disk, having forgotten these real paths, what is below them, and the listings that they are in.
    pub fn without(&self, changed: &[PathBuf]) -> Disk {
        let parents: HashSet<_> = changed
            .iter()
            .filter_map(|path| Some(path.parent()?.as_os_str()))
            .collect();
        let changed: HashSet<_> = changed.iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        let lengths: BTreeSet<_> = changed.iter().map(|path| path.len()).collect();
        let is_stale = |path: &OsStr| {
            let path = path.as_encoded_bytes();
            let ends_a_name = |length: &&usize| {
                path.get(**length)
                    .is_none_or(|byte| std::path::is_separator(char::from(*byte)))
            };
            lengths
                .range(..=path.len())
                .filter(ends_a_name)
                .any(|&length| changed.contains(&path[..length]))
        };
        // Single paths are few, and one that was first asked about after the scan has had no watch.
        let is_single = |path: &OsStr| {
            folders_above(path)
                .next()
                .is_none_or(|above| self.cache.listings.known(above.as_ref()).is_none())
        };
        let (listings, (documents, probes)) = rayon::join(
            || {
                self.cache
                    .listings
                    .without(|path| is_stale(path) || parents.contains(path))
            },
            || {
                (
                    self.cache.documents.without(is_stale),
                    self.cache.probes.without(|path| is_stale(path) || is_single(path)),
                )
            },
        );
        Disk {
            cache: Arc::new(Cache {
                listings,
                documents,
                probes,
                ..Cache::default()
            }),
            planned: self.planned.clone(),
            roots: None,
        }
    }

    /// A copy whose listings of these real folders lack these entries, so that scans pass over them.
    pub fn hiding(&self, hidden: &HashMap<PathBuf, HashSet<&OsStr>>) -> Disk {
        let copy = self.aside();
        for (folder, names) in hidden {
            if let Some(Ok(entries)) = self.cache.listings.known(folder) {
                let shown = entries.iter().filter(|entry| !names.contains(&*entry.name));
                copy.cache.listings.set(folder, Ok(shown.cloned().collect()));
            }
        }
        copy
    }

    /// This disk as the plan behind `planned` would leave it.
    pub fn with_plan_of(&self, planned: &Disk) -> Disk {
        Disk {
            planned: planned.planned.clone(),
            roots: None,
            ..self.clone()
        }
    }

    /// The same disk, on which the user's roots are walked and read once for any number of projects.
    pub fn for_many_projects(&self) -> Disk {
        Disk {
            roots: Some(Arc::default()),
            ..self.clone()
        }
    }

    pub fn is_for_many_projects(&self) -> bool {
        self.roots.is_some()
    }

    /// `work` on a root, or on a disk for many projects what it gave before. `key` names all else that it depends on.
    pub fn once_for_root<T: Clone + Send + Sync + 'static>(
        &self,
        root: &Path,
        key: &dyn Debug,
        work: impl Fn() -> T,
    ) -> T {
        let known = self
            .roots
            .as_ref()
            .map(|roots| roots.get(&root.join(format!("{key:?}")), || Arc::new(work())));
        known
            .and_then(|known| known.downcast_ref().cloned())
            .unwrap_or_else(work)
    }

    /// The same disk with nothing cached, for work that must see it as it is now.
    pub fn fresh(&self) -> Disk {
        Disk {
            cache: Arc::default(),
            roots: None,
            ..self.clone()
        }
    }

    /// The same disk with what it has read so far. What is asked of the copy is not kept here, or watched.
    pub fn aside(&self) -> Disk {
        Disk {
            cache: Arc::new(Cache::clone(&self.cache)),
            roots: None,
            ..self.clone()
        }
    }
}
