//! What a file is, however its path is spelt and wherever its folder is mounted.

use super::{Disk, PlannedEntry};
use crate::os::files::{self, FileId, Kind};
use std::ffi::OsString;
use std::path::Path;

/// Equal for two paths if removing the one removes the other. Two hard links are therefore not equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    /// Of the nearest folder that has one.
    folder: Option<FileId>,
    /// The names below that folder, the innermost first, as the disk spells them.
    names: Vec<OsString>,
}

impl Disk {
    /// Of what `path` leads to.
    pub fn identity(&self, path: &Path) -> Identity {
        self.identity_at(&self.real(path))
    }

    /// Whether `path` leads to `folder`, or to something inside it.
    pub fn is_within(&self, path: &Path, folder: &Path) -> bool {
        self.lineage(path).contains(&self.identity(folder))
    }

    /// The identities of what `path` leads to and of each folder above it.
    pub fn lineage(&self, path: &Path) -> Vec<Identity> {
        self.real(path)
            .ancestors()
            .map(|above| self.identity_at(above))
            .collect()
    }

    fn identity_at(&self, real: &Path) -> Identity {
        let mut names = Vec::new();
        for above in real.ancestors() {
            if let Some(id) = self.folder_id(above) {
                return Identity {
                    folder: Some(id),
                    names,
                };
            }
            names.push(above.file_name().unwrap_or(above.as_os_str()).to_owned());
        }
        Identity { folder: None, names }
    }

    fn folder_id(&self, real: &Path) -> Option<FileId> {
        match self.planned.at(real)? {
            PlannedEntry::Real(source) if self.probe(real)?.kind == Kind::Folder => {
                self.cache.ids.get(&source, || files::id(&source))
            }
            _ => None,
        }
    }
}
