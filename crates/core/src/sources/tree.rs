//! A skill's files held in memory, by their paths inside it.

use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::paths;
use crate::disk::Clutter;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::files::{Kind, is_executable};
use std::collections::BTreeMap;
use std::path::Path;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    File { bytes: Vec<u8>, executable: bool },
    Link(String),
}

pub type Tree = BTreeMap<String, Item>;

impl Item {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Item::File { bytes, .. } => bytes,
            Item::Link(target) => target.as_bytes(),
        }
    }

    pub fn plan_at(&self, plan: &mut Planner, path: &Path) -> Result<()> {
        match self {
            Item::File { bytes, executable } => plan.create(path, bytes.clone(), *executable),
            Item::Link(target) => plan.link(path, Path::new(target)),
        }
    }
}

/// What becomes of the links in a folder.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    Kept,
    /// The result stands alone: a link to a file elsewhere in this source becomes the file, and any other link out of
    /// the folder is refused.
    WithinSource(&'a Path),
    /// The result is for another machine: a link out of the folder becomes what it leads to.
    Followed,
}

/// Reads the real `folder`.
pub fn read(folder: &Path, links: Links, language: Language) -> Result<Tree> {
    let mut reader = Reader {
        disk: &Disk::default(),
        links,
        language,
        tree: Tree::new(),
        room: TREE_BYTES,
        above: Vec::new(),
    };
    reader.folder(folder, Path::new(""))?;
    Ok(reader.tree)
}

struct Reader<'a> {
    disk: &'a Disk,
    links: Links<'a>,
    language: Language,
    tree: Tree,
    room: u64,
    /// The real folders being read: the skill's own, and those that links have led to.
    above: Vec<PathBuf>,
}

impl Reader<'_> {
    /// `prefix` is the folder's path in the tree.
    fn folder(&mut self, folder: &Path, prefix: &Path) -> Result<()> {
        self.above.push(folder.to_owned());
        for walked in self.disk.walk(folder, &[Clutter::Litter, Clutter::Cache, Clutter::Git]) {
            let walked = walked?;
            let name = prefix.join(paths::relative(&walked.path, folder));
            match walked.kind {
                Kind::File => self.file(&walked.path, &name)?,
                Kind::Link => self.link(&walked.path, &name)?,
                _ => {}
            }
            if self.tree.len() > TREE_FILES {
                return Err(self.refuse(say!("{path} holds more than 20,000 files.", path = folder.display())));
            }
        }
        self.above.pop();
        Ok(())
    }

    fn file(&mut self, real: &Path, name: &Path) -> Result<()> {
        let bytes = self.disk.read_in_real(real, self.room).map_err(Error::reading(real))?;
        self.room -= bytes.len() as u64;
        let executable = self.disk.about(real).as_ref().is_some_and(is_executable);
        self.tree.insert(paths::slashed(name), Item::File { bytes, executable });
        Ok(())
    }

    fn link(&mut self, at: &Path, name: &Path) -> Result<()> {
        let top = &self.above[0];
        let target = self.disk.link_target(at).unwrap_or_default();
        let (real, kind) = self.disk.resolve(at);
        let as_written = paths::tidy(&Path::new("/top").join(name).with_file_name(&target));
        let stays_inside = self.above.len() == 1 && real.starts_with(top) && as_written.starts_with("/top");
        if stays_inside || matches!(self.links, Links::Kept) {
            self.tree
                .insert(paths::slashed(name), Item::Link(paths::slashed(&target)));
            return Ok(());
        }
        let is_loop = self.above.iter().any(|folder| folder.starts_with(&real));
        match (self.links, kind) {
            (Links::Followed, Some(Kind::File)) => self.file(&real, name),
            (Links::Followed, Some(Kind::Folder)) if !is_loop => self.folder(&real, name),
            (Links::WithinSource(source), Some(Kind::File)) if real.starts_with(source) => self.file(&real, name),
            _ => Err(self.refuse(say!(
                "{name} in {path} is a link that leaves the skill's folder.",
                name = paths::slashed(name),
                path = paths::file_name(top)
            ))),
        }
    }

    fn refuse(&self, why: Phrase) -> Error {
        Error::Refused(why.to(self.language))
    }
}
