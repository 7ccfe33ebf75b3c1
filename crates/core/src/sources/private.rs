//! The one rule for the files of a skill that stay on this machine.

use crate::base::{paths, pattern};
use crate::disk::{Clutter, Disk, IgnoreFiles};
use crate::os::files;
use std::path::{Path, PathBuf};

const IGNORE_FILES: [&str; 4] = [".gitignore", ".ignore", ".skillignore", ".clawhubignore"];

/// A file or folder that stays home.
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

    /// `name` is a path from the skill's folder. A link counts as what it leads to as well.
    pub fn judge(&mut self, name: &Path) -> Option<Private> {
        let path = self.top.join(name);
        let real = self.disk.real(&path);
        let is_folder = self.disk.is_folder(&real);
        let is_cache = path.file_name().and_then(Clutter::of).is_some();
        let is_private = [&path, &real]
            .iter()
            .any(|path| is_for_secrets(&paths::file_name(path)))
            || self.ignore_files.verdict(&path, is_folder).is_ignore()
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
        .is_some_and(|mode| mode & 0o044 == 0)
}

fn is_for_secrets(name: &str) -> bool {
    let usual = pattern!(
        r"(?ix)^(?: \.env(?:rc|[._-].*)? | .+\.env | \.dev\.vars | [._]netrc | \.(?:npmrc|pypirc|pgpass|git-credentials|ssh|aws|gnupg)
        | id_(?:rsa|dsa|ecdsa|ed25519) | .+\.(?:pem|key|p12|pfx|keystore)
        | \.?(?:credentials?|secrets?|token|client_secret.*)\.(?:json|ya?ml|toml|txt) )$"
    );
    usual.is_match(name) && !pattern!(r"(?i)\b(?:example|sample|template|dist)\b").is_match(name)
}
