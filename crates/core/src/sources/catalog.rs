//! The names in a commit or an archive, from which any one skill can be read.
//!
//! They are never laid out on the disk as a whole. So a link, or a name that this system cannot hold, matters only to
//! the skill that has it.

use super::tree::{self, Item, Mode, Tree};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::disk::Clutter;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub enum Blob {
    Staged(PathBuf),
    /// By its id.
    InGit(String),
}

#[derive(Clone, Debug)]
pub enum Entry {
    File {
        blob: Blob,
        size: u64,
        mode: Mode,
    },
    Link(String),
    Submodule,
    /// Its name is not UTF-8.
    Misnamed,
}

/// By path, with `/` between the parts. Folders are implied.
#[derive(Debug, Default)]
pub struct Catalog(pub BTreeMap<String, Entry>);

/// A skill's files, and what the user should know is not among them.
pub struct Contents {
    pub tree: Tree,
    pub gaps: Vec<Phrase>,
}

impl Catalog {
    /// Where `path` leads through any links, unless that is out of the source.
    pub fn resolve(&self, path: &str) -> Option<String> {
        tree::resolve(path, |path| match self.0.get(path) {
            Some(Entry::Link(target)) => Some(target.clone()),
            _ => None,
        })
    }

    /// A link that leads out of the source, or that has entries below it.
    pub fn escaping_link(&self) -> Option<&str> {
        let mut links = self.0.iter().filter(|(_, entry)| matches!(entry, Entry::Link(_)));
        let escapes = |path: &str| self.resolve(path).is_none() || tree::below(&self.0, path).next().is_some();
        links.find(|(path, _)| escapes(path)).map(|(path, _)| path.as_str())
    }

    pub fn submodules(&self) -> Vec<&str> {
        let submodules = self.0.iter().filter(|(_, entry)| matches!(entry, Entry::Submodule));
        submodules.map(|(path, _)| path.as_str()).collect()
    }

    /// The folder as a tree that stands alone: what its links lead to elsewhere in the source is copied in.
    pub fn contents(&self, folder: &str, read: &dyn Fn(&Blob) -> Result<Vec<u8>>) -> Result<Contents> {
        let mut reader = Reader {
            catalog: self,
            read,
            room: TREE_BYTES,
            steps: 0,
            above: Vec::new(),
            contents: Contents {
                tree: Tree::new(),
                gaps: Vec::new(),
            },
        };
        reader.folder(&self.resolve(folder).unwrap_or_else(|| folder.to_owned()), "")?;
        Ok(reader.contents)
    }
}

struct Reader<'a> {
    catalog: &'a Catalog,
    read: &'a dyn Fn(&Blob) -> Result<Vec<u8>>,
    room: u64,
    steps: usize,
    /// The folders being read: the skill's own, and those that links have led to.
    above: Vec<String>,
    contents: Contents,
}

impl Reader<'_> {
    /// `prefix` is the folder's path in the tree.
    fn folder(&mut self, folder: &str, prefix: &str) -> Result<()> {
        self.above.push(folder.to_owned());
        for (rest, entry) in tree::below(&self.catalog.0, folder) {
            let is_left_out =
                |part: &str| Clutter::of(part.as_ref()).is_some_and(|kind| tree::LEFT_OUT.contains(&kind));
            if !rest.split('/').any(is_left_out) {
                self.entry(&tree::join(folder, rest), entry, tree::join(prefix, rest))?;
            }
        }
        self.above.pop();
        Ok(())
    }

    fn entry(&mut self, path: &str, entry: &Entry, name: String) -> Result<()> {
        self.steps += 1;
        if self.steps > TREE_FILES {
            return Err(Error::Refused(msg!("The skill holds more than 20,000 files.")));
        }
        match entry {
            Entry::File { blob, size, mode } => {
                let too_large = || Error::Refused(msg!("The skill is larger than 512 MiB."));
                self.room = self.room.checked_sub(*size).ok_or_else(too_large)?;
                let bytes = (self.read)(blob)?;
                if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
                    let gap = msg!("{path} is kept in Git LFS, so only its pointer is installed.", path);
                    self.contents.gaps.push(gap);
                }
                self.contents.tree.insert(name, Item::File { bytes, mode: *mode });
            }
            Entry::Link(target) => self.link(path, target, name)?,
            Entry::Submodule => {
                let gap = msg!("{path} is a git submodule, whose files are not installed.", path);
                self.contents.gaps.push(gap);
            }
            Entry::Misnamed => return Err(Error::Refused(tree::misnamed(path))),
        }
        Ok(())
    }

    fn link(&mut self, path: &str, target: &str, name: String) -> Result<()> {
        let catalog = self.catalog;
        let Some(real) = catalog.resolve(path) else {
            return Err(Error::Refused(msg!(
                "{path} is a link that leads out of its source.",
                path
            )));
        };
        let own = &self.above[0];
        let by_way_of_own = tree::resolve(&name, |inner| match catalog.0.get(&tree::join(own, inner)) {
            Some(Entry::Link(target)) => Some(target.clone()),
            _ => None,
        });
        if self.above.len() == 1 && by_way_of_own.is_some() && !crate::base::paths::is_skill_md(name.as_ref()) {
            self.contents.tree.insert(name, Item::Link(target.to_owned()));
            return Ok(());
        }
        let is_loop = self.above.iter().any(|folder| tree::is_within(folder, &real));
        match catalog.0.get(&real) {
            Some(entry) => self.entry(&real, entry, name),
            None if !is_loop && tree::below(&catalog.0, &real).next().is_some() => self.folder(&real, &name),
            None => {
                let gap = msg!(
                    "{path} is a link to nothing, or to a folder above it, and is not installed.",
                    path
                );
                self.contents.gaps.push(gap);
                Ok(())
            }
        }
    }
}
