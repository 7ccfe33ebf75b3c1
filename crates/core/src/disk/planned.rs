//! The differences between the disk and the state that a plan would leave.

use super::built_in;
use crate::base::paths;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub enum PlannedEntry {
    File(Arc<[u8]>),
    /// A new folder, holding only what is planned in it.
    Folder,
    Link(PathBuf),
    /// Whatever the disk has at this other path.
    Real(PathBuf),
}

type Names = foldhash::HashSet<Box<[u8]>>;

#[derive(Clone, Default)]
pub struct Planned {
    /// `None` marks a path that is removed.
    nodes: BTreeMap<PathBuf, Option<PlannedEntry>>,
    /// The last name of each of those paths, and of the folder that it is in. Comparing paths is slow, and these rule
    /// out nearly all.
    names: Names,
    folder_names: Names,
}

impl Planned {
    fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// True only if neither a plan nor the built-in skills have a say in `path`, or in what it holds directly.
    pub fn leaves_alone(&self, path: &Path) -> bool {
        let may_hold_a_change = || name_of(path).is_none_or(|name| self.folder_names.contains(name));
        !built_in::holds(path) && (self.is_empty() || !(self.may_lead_through(path) || may_hold_a_change()))
    }

    fn may_lead_through(&self, path: &Path) -> bool {
        let bytes = path.as_os_str().as_encoded_bytes();
        let mut names = bytes.split(|byte| std::path::is_separator(char::from(*byte)));
        names.any(|name| self.names.contains(name))
    }

    pub fn at(&self, path: &Path) -> Option<PlannedEntry> {
        if built_in::holds(path) {
            return built_in::at(path);
        } else if self.is_empty() || !self.may_lead_through(path) {
            return Some(PlannedEntry::Real(path.to_owned()));
        }
        let may_be_planned = |above: &&Path| name_of(above).is_some_and(|name| self.names.contains(name));
        match path
            .ancestors()
            .filter(may_be_planned)
            .find_map(|above| self.nodes.get_key_value(above))
        {
            None => Some(PlannedEntry::Real(path.to_owned())),
            Some((above, Some(PlannedEntry::Real(source)))) => {
                paths::moved(path, above, source).map(PlannedEntry::Real)
            }
            Some((above, node)) => node.clone().filter(|_| above == path),
        }
    }

    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let after = self.nodes.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after
            .map(|(path, _)| path)
            .take_while(move |path| path.starts_with(folder))
    }

    /// The names directly in `folder` that the plan adds, changes or removes.
    pub fn children(&self, folder: &Path) -> Vec<OsString> {
        if built_in::holds(folder) {
            return built_in::children(folder);
        }
        let direct = self.below(folder).filter(|path| path.parent() == Some(folder));
        direct.filter_map(|path| path.file_name().map(Into::into)).collect()
    }

    fn take_below(&mut self, folder: &Path) -> Vec<(PathBuf, Option<PlannedEntry>)> {
        let below: Vec<_> = self.below(folder).cloned().collect();
        below.iter().filter_map(|path| self.nodes.remove_entry(path)).collect()
    }

    pub fn put(&mut self, path: &Path, node: Option<PlannedEntry>) {
        self.take_below(path);
        self.insert(path.to_owned(), node);
    }

    fn insert(&mut self, path: PathBuf, node: Option<PlannedEntry>) {
        self.names.extend(name_of(&path).map(Into::into));
        self.folder_names.extend(name_of(paths::parent(&path)).map(Into::into));
        self.nodes.insert(path, node);
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        let node = self.at(from);
        let below = self.take_below(from);
        self.put(from, None);
        self.put(to, node);
        for (path, node) in below {
            if let Some(moved) = paths::moved(&path, from, to) {
                self.insert(moved, node);
            }
        }
    }
}

fn name_of(path: &Path) -> Option<&[u8]> {
    Some(path.file_name()?.as_encoded_bytes())
}
