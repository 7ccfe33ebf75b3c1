//! The two kinds of step that every change is made of. Each can be checked, and run backwards.

use crate::base::error::Result;
use crate::base::paths;
use crate::store::{Relocation, StoredPath};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Gives a step's file contents by their hash.
pub type Contents<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// `mode` is the Unix permission bits, where they are to be kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Content {
    File {
        #[serde(rename = "stamp")]
        hash: String,
        mode: Option<u32>,
    },
    Link {
        target: StoredPath,
    },
    Folder {
        mode: Option<u32>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Step {
    /// Creates, rewrites or removes one thing. A folder is removed only if it is empty.
    Put {
        path: StoredPath,
        before: Option<Content>,
        after: Option<Content>,
        /// An agent's lock that must be held for the write.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        lock: Option<StoredPath>,
    },
    Move {
        from: StoredPath,
        to: StoredPath,
        /// For a move to or from the trash: the digest of what last left it, which alone a redo may put back there.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        digest: Option<String>,
    },
}

impl Content {
    pub fn hash(&self) -> Option<&str> {
        match self {
            Content::File { hash, .. } => Some(hash),
            _ => None,
        }
    }
}

impl Step {
    pub fn put(path: &Path, before: Option<Content>, after: Option<Content>) -> Step {
        Step::Put {
            path: StoredPath::from(&path),
            before,
            after,
            lock: None,
        }
    }

    /// The real paths that it writes, moves or removes.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let ends = match self {
            Step::Put { path, .. } => [Some(&**path), None],
            Step::Move { from, to, .. } => [Some(&**from), Some(&**to)],
        };
        ends.into_iter().flatten()
    }

    /// The hashes of the file contents that it needs, in either direction.
    pub fn hashes(&self) -> impl Iterator<Item = &str> {
        let sides = match self {
            Step::Put { before, after, .. } => [before.as_ref(), after.as_ref()],
            Step::Move { .. } => [None, None],
        };
        sides.into_iter().flatten().filter_map(Content::hash)
    }

    /// A link's target is left alone: it is text on the disk, which did not change when the home moved.
    pub fn relocate(&mut self, relocation: &Relocation) {
        match self {
            Step::Put { path, lock, .. } => std::iter::once(path)
                .chain(lock)
                .for_each(|path| relocation.stored(path)),
            Step::Move { from, to, .. } => [from, to].into_iter().for_each(|path| relocation.stored(path)),
        }
    }

    pub fn reversed(&self) -> Step {
        match self.clone() {
            Step::Put {
                path,
                before,
                after,
                lock,
            } => Step::Put {
                path,
                before: after,
                after: before,
                lock,
            },
            Step::Move { from, to, digest } => Step::Move {
                from: to,
                to: from,
                digest,
            },
        }
    }
}

pub fn reversed(steps: &[Step]) -> Vec<Step> {
    steps.iter().rev().map(Step::reversed).collect()
}

/// The moves among some steps, by where each starts.
pub struct Moves(HashMap<PathBuf, Vec<(usize, PathBuf)>>);

impl Moves {
    pub fn of(steps: &[Step]) -> Self {
        let mut moves: HashMap<PathBuf, Vec<_>> = HashMap::new();
        for (index, step) in steps.iter().enumerate() {
            if let Step::Move { from, to, .. } = step {
                moves
                    .entry(from.to_path_buf())
                    .or_default()
                    .push((index, to.to_path_buf()));
            }
        }
        Self(moves)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where `path` ends up once they have run.
    pub fn destination(&self, path: &Path) -> PathBuf {
        self.destination_from(0, path)
    }

    /// The same, for a path as it is when `next_step` is about to run.
    pub fn destination_from(&self, mut next_step: usize, path: &Path) -> PathBuf {
        let mut path = path.to_owned();
        while let Some((index, moved)) = self.first_move(&path, next_step) {
            path = moved;
            next_step = index + 1;
        }
        path
    }

    fn first_move(&self, path: &Path, from_step: usize) -> Option<(usize, PathBuf)> {
        let from_here = |from: &Path| {
            let (index, to) = self.0.get(from)?.iter().find(|(index, _)| *index >= from_step)?;
            Some((*index, paths::moved(path, from, to)?))
        };
        // With few moves, comparing is quicker than hashing each folder above.
        let may_move = self.0.len() > 8
            || self.0.keys().any(|from| {
                path.as_os_str()
                    .as_encoded_bytes()
                    .starts_with(from.as_os_str().as_encoded_bytes())
            });
        if !may_move {
            None
        } else {
            path.ancestors().filter_map(from_here).min()
        }
    }
}
