//! The one walk through everything below a folder. Agents' walks through their roots have rules of their own.

use super::{Clutter, Disk};
use crate::base::error::{Error, Result};
use crate::os::files::Kind;
use std::path::{Path, PathBuf};

pub struct Walked {
    pub path: PathBuf,
    pub kind: Kind,
}

/// Yields each folder before what it holds, in the order of names. A folder that cannot be listed is an error.
pub struct TreeWalk<'a> {
    disk: &'a Disk,
    left_out: &'a [Clutter],
    waiting: Vec<Walked>,
    /// The folder that was yielded last, and is listed next.
    entering: Option<PathBuf>,
}

impl Disk {
    /// Walks below the real folder `top`. Links are not followed.
    pub fn walk<'a>(&'a self, top: &Path, left_out: &'a [Clutter]) -> TreeWalk<'a> {
        TreeWalk {
            disk: self,
            left_out,
            waiting: Vec::new(),
            entering: Some(top.to_owned()),
        }
    }
}

impl TreeWalk<'_> {
    /// Leaves out what is in the folder that was just yielded.
    pub fn skip_folder(&mut self) {
        self.entering = None;
    }
}

impl Iterator for TreeWalk<'_> {
    type Item = Result<Walked>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(folder) = self.entering.take() {
            let entries = match self.disk.list(&folder) {
                Ok(entries) => entries,
                Err(cause) => return Some(Err(Error::reading(&folder)(cause.into_io(std::io::ErrorKind::Other)))),
            };
            for entry in entries.iter().rev() {
                if Clutter::of(&entry.name).is_none_or(|clutter| !self.left_out.contains(&clutter)) {
                    self.waiting.push(Walked {
                        path: folder.join(&entry.name),
                        kind: entry.kind,
                    });
                }
            }
        }
        let walked = self.waiting.pop()?;
        if walked.kind == Kind::Folder {
            self.entering = Some(walked.path.clone());
        }
        Some(Ok(walked))
    }
}
