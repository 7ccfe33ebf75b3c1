//! A file-syncing tool. It carries files one by one and in any order, and of two writes to one file it keeps only one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Default)]
pub struct Carrier {
    /// Some tools keep the other write beside it.
    pub keeps_copies: bool,
    cloud: Files,
    /// By each machine's folder, what it last had in common with the cloud.
    carried: BTreeMap<PathBuf, Files>,
    pub clashes: usize,
}

pub fn files_in(top: &Path) -> Files {
    let mut files = Files::new();
    let mut waiting = vec![top.to_owned()];
    while let Some(folder) = waiting.pop() {
        for path in fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                waiting.push(path);
            } else if !crate::os::write::is_staged(&path) {
                files.insert(path.strip_prefix(top).unwrap().to_owned(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

impl Carrier {
    /// Carries the files whose bit is set in `which`, both ways.
    pub fn carry(&mut self, top: &Path, which: u64) {
        let own = files_in(top);
        let carried = self.carried.entry(top.to_owned()).or_default();
        let paths = BTreeSet::from_iter(own.keys().chain(self.cloud.keys()).chain(carried.keys()).cloned());
        for (_, path) in paths
            .into_iter()
            .enumerate()
            .filter(|(index, _)| which >> (index % 64) & 1 == 1)
        {
            let [mine, theirs, base] = [&own, &self.cloud, carried].map(|files| files.get(&path).cloned());
            let kept = if theirs == base || (theirs.is_none() && mine != base) {
                mine.clone()
            } else {
                theirs
            };
            if let Some(lost) = mine.clone().filter(|_| mine != base && mine != kept) {
                self.clashes += 1;
                if self.keeps_copies {
                    self.cloud
                        .insert(path.with_extension(format!("conflict-{}", self.clashes)), lost);
                }
            }
            for files in [&mut self.cloud, carried] {
                files.remove(&path);
                files.extend(kept.clone().map(|bytes| (path.clone(), bytes)));
            }
            match kept {
                _ if kept == mine => {}
                Some(bytes) => crate::os::write::save(&top.join(&path), &bytes).unwrap(),
                None => fs::remove_file(top.join(&path)).unwrap(),
            }
        }
    }
}
