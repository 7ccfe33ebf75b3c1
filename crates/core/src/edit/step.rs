//! The two kinds of step that every change is made of. Each can be checked, and run backwards.

use crate::store::Stored;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// File contents by their stamps.
pub type Blobs = HashMap<String, Arc<[u8]>>;

/// `mode` is the Unix permission bits, where they are to be kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Content {
    File { stamp: String, mode: Option<u32> },
    Link { target: Stored },
    Folder { mode: Option<u32> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Step {
    /// Creates, rewrites or removes one thing. A folder is removed only if it is empty.
    Put {
        path: Stored,
        before: Option<Content>,
        after: Option<Content>,
        /// An agent's lock that must be held for the write.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        lock: Option<Stored>,
    },
    Move {
        from: Stored,
        to: Stored,
    },
}

impl Step {
    pub fn put(path: &Path, before: Option<Content>, after: Option<Content>) -> Step {
        Step::Put {
            path: Stored::from(&path),
            before,
            after,
            lock: None,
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
            Step::Move { from, to } => Step::Move { from: to, to: from },
        }
    }
}

pub fn reversed(steps: &[Step]) -> Vec<Step> {
    steps.iter().rev().map(Step::reversed).collect()
}

/// Where `path` ends up once these steps have run.
pub fn destination(steps: &[Step], path: &Path) -> PathBuf {
    steps.iter().fold(path.to_owned(), |path, step| match step {
        Step::Move { from, to } => crate::base::paths::moved(&path, from, to).unwrap_or(path),
        Step::Put { .. } => path,
    })
}
