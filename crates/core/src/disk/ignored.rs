//! What ignore files say of a path, by git's rules.

use super::Disk;
use crate::base::text;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The ignore files in and below one real folder, each read once.
pub struct IgnoreFiles<'a> {
    disk: &'a Disk,
    top: PathBuf,
    names: &'a [&'a str],
    read: HashMap<PathBuf, Gitignore>,
}

impl<'a> IgnoreFiles<'a> {
    /// `names` are what such a file is called.
    pub fn new(disk: &'a Disk, top: &Path, names: &'a [&'a str]) -> Self {
        Self {
            disk,
            top: top.to_owned(),
            names,
            read: HashMap::new(),
        }
    }

    /// The nearest file that names `path` itself decides. The folders above it are not asked about.
    pub fn verdict(&mut self, path: &Path, is_folder: bool) -> Match<()> {
        for folder in path
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&self.top))
        {
            let rules = self
                .read
                .entry(folder.to_owned())
                .or_insert_with(|| rules_in(self.disk, folder, self.names));
            let verdict = rules.matched(path, is_folder);
            if !verdict.is_none() {
                return verdict.map(drop);
            }
        }
        Match::None
    }

    /// Whether `path` is named, or a folder above it.
    pub fn ignores(&mut self, path: &Path) -> bool {
        let ways = Vec::from_iter(path.ancestors().take_while(|above| *above != self.top));
        ways.into_iter()
            .any(|way| self.verdict(way, self.disk.is_folder(way)).is_ignore())
    }
}

fn rules_in(disk: &Disk, folder: &Path, names: &[&str]) -> Gitignore {
    let mut rules = GitignoreBuilder::new(folder);
    for written in names.iter().flat_map(|name| disk.read_text(&folder.join(name))) {
        for line in text::without_bom(&written).lines() {
            // As in git, a line that is no pattern matches nothing.
            let _ = rules.add_line(None, line);
        }
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}
