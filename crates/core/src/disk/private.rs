//! The one rule for the files of a skill that stay on this machine.

use crate::base::error::Result;
use crate::base::{paths, secrets};
use crate::disk::{Clutter, Disk, IgnoreFiles};
use crate::os::files;
use std::path::{Path, PathBuf};

pub const IGNORE_FILES: [&str; 4] = [".gitignore", ".ignore", ".skillignore", ".clawhubignore"];

/// A file or folder that stays home.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Private {
    /// From the skill's folder. A folder's ends in a slash.
    pub name: String,
    /// A tool makes it again, so nothing is lost without it.
    pub is_cache: bool,
}

pub struct PrivacyRule<'a> {
    disk: &'a Disk,
    top: PathBuf,
    ignore_files: IgnoreFiles<'a>,
    /// Where even `SKILL.md` is for its owner alone, that is the user's umask and no choice.
    heeds_permissions: bool,
}

impl<'a> PrivacyRule<'a> {
    /// For the skill in the real folder `top`.
    pub fn new(disk: &'a Disk, top: &Path) -> Self {
        Self {
            disk,
            top: top.to_owned(),
            ignore_files: IgnoreFiles::new(disk, top, &IGNORE_FILES),
            heeds_permissions: !is_for_its_owner(disk, &disk.real(&top.join("SKILL.md"))),
        }
    }

    /// All that it holds back in the skill, without what lies in a folder that is held back.
    pub fn all(&mut self) -> Result<Vec<Private>> {
        let (disk, top) = (self.disk, self.top.clone());
        let mut walk = disk.walk(&top, &[Clutter::Litter]);
        let mut private = Vec::new();
        while let Some(walked) = walk.next() {
            if let Some(found) = self.judge(&paths::relative(&walked?.path, &top)) {
                walk.skip_folder();
                private.push(found);
            }
        }
        Ok(private)
    }

    /// Whether it holds back the file at this path in the skill, or a folder above it.
    pub fn holds_back(&mut self, path: &str) -> bool {
        let mut ways = Path::new(path).ancestors().filter(|way| !way.as_os_str().is_empty());
        ways.any(|way| self.judge(way).is_some())
    }

    /// `name` is a path from the skill's folder. A link counts as what it leads to as well.
    pub fn judge(&mut self, name: &Path) -> Option<Private> {
        let path = self.top.join(name);
        let real = self.disk.real(&path);
        let is_folder = self.disk.is_folder(&real);
        let is_cache = path.file_name().and_then(Clutter::of).is_some();
        let way = paths::relative(&real, &self.top);
        let is_private = name
            .iter()
            .chain(&way)
            .any(|part| secrets::is_for_secrets(&part.to_string_lossy()))
            || self.ignore_files.verdict(&path, is_folder).is_ignore()
            || (real != path && real.starts_with(&self.top) && self.ignore_files.ignores(&real))
            || (self.heeds_permissions && is_for_its_owner(self.disk, &real));
        let stays = (is_cache || is_private) && !name.as_os_str().eq_ignore_ascii_case("SKILL.md");
        stays.then(|| Private {
            name: paths::slashed(name) + if is_folder { "/" } else { "" },
            is_cache,
        })
    }
}

fn is_for_its_owner(disk: &Disk, real: &Path) -> bool {
    disk.metadata(real)
        .as_ref()
        .and_then(files::mode)
        .is_some_and(files::is_for_its_owner)
}
