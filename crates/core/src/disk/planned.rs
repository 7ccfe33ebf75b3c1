//! The differences between the disk and the state that a plan would leave.

use super::built_in;
use crate::base::paths;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub enum Node {
    File(Arc<[u8]>),
    /// A new folder, holding only what is planned in it.
    Folder,
    Link(PathBuf),
    /// Whatever the disk has at this other path.
    Real(PathBuf),
}

/// `None` marks a path that is removed.
#[derive(Clone, Default)]
pub struct Planned(BTreeMap<PathBuf, Option<Node>>);

impl Planned {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// True only if neither a plan nor the built-in skills have a say in `path`.
    pub fn leaves_alone(&self, path: &Path) -> bool {
        self.is_empty() && !built_in::holds(path)
    }

    pub fn at(&self, path: &Path) -> Option<Node> {
        if built_in::holds(path) {
            return built_in::at(path);
        } else if self.is_empty() {
            return Some(Node::Real(path.to_owned()));
        }
        match path.ancestors().find_map(|above| self.0.get_key_value(above)) {
            None => Some(Node::Real(path.to_owned())),
            Some((above, Some(Node::Real(source)))) => paths::moved(path, above, source).map(Node::Real),
            Some((above, node)) => node.clone().filter(|_| above == path),
        }
    }

    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let after = self.0.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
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

    fn take_below(&mut self, folder: &Path) -> Vec<(PathBuf, Option<Node>)> {
        let below: Vec<_> = self.below(folder).cloned().collect();
        below.iter().filter_map(|path| self.0.remove_entry(path)).collect()
    }

    pub fn put(&mut self, path: &Path, node: Option<Node>) {
        self.take_below(path);
        self.0.insert(path.to_owned(), node);
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        let node = self.at(from);
        let below = self.take_below(from);
        self.put(from, None);
        self.put(to, node);
        self.0.extend(
            below
                .into_iter()
                .filter_map(|(path, node)| Some((paths::moved(&path, from, to)?, node))),
        );
    }
}
