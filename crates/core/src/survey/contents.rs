//! The files of a skill: which there are, and how to reach one safely.

use super::{Survey, Target};
use crate::base::error::{Error, Result};
use crate::base::limits::TREE_FILES;
use crate::base::paths;
use crate::disk::{Clutter, Disk};
use crate::os::files::Kind;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

impl Survey {
    /// A skill's files by their paths within it, and whether that is all of them. Links are not followed.
    pub fn files_of(&self, disk: &Disk, real: &Path) -> (BTreeMap<String, PathBuf>, bool) {
        let skill_path = self.skill_path(real);
        if skill_path == real {
            return (BTreeMap::from([(paths::file_name(real), skill_path)]), true);
        }
        let mut files = BTreeMap::new();
        let mut is_complete = true;
        for walked in disk.walk(&skill_path, &[Clutter::Litter, Clutter::Git]) {
            match walked {
                Ok(walked) if walked.kind == Kind::Folder => {}
                // Two names that are not UTF-8 can read alike.
                Ok(walked) => {
                    is_complete &= files
                        .insert(paths::slashed(&paths::relative(&walked.path, &skill_path)), walked.path)
                        .is_none()
                }
                Err(_) => is_complete = false,
            }
            if files.len() > TREE_FILES {
                return (files, false);
            }
        }
        (files, is_complete)
    }

    /// Where the entry named `file` is in the skill. It may be a link, but the way to it does not leave the folder.
    pub fn entry_of(&self, target: &Target, file: &str) -> Result<PathBuf> {
        let skill_path = self.skill_path(&target.real);
        let at = paths::inside(file).map(|file| self.disk.resolve_parents(&paths::parent(&target.real).join(file)));
        at.filter(|at| at.starts_with(&skill_path))
            .ok_or_else(|| Error::OutsideSkill(file.to_owned()))
    }

    /// The real file whose contents `file` names. A link out of the folder is not followed.
    pub fn contents_of(&self, target: &Target, file: &str) -> Result<PathBuf> {
        let real = self.disk.real(&self.entry_of(target, file)?);
        if real.starts_with(self.skill_path(&target.real)) {
            Ok(real)
        } else {
            Err(Error::OutsideSkill(file.to_owned()))
        }
    }
}
