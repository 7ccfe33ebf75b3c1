//! A disk on which scans pass over most skills. Skills of different names have no say in each other's status.

use super::Survey;
use crate::base::paths;
use crate::disk::Disk;
use foldhash::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

impl Survey {
    /// Its disk, on which its roots show only the skills of these names. Whatever it has not seen shows too.
    pub fn disk_with_only(&self, names: &HashSet<String>) -> Disk {
        let disk = self.disk.aside();
        let mut kept = HashSet::default();
        for (_, skill) in names.iter().flat_map(|name| self.named(name)) {
            for way in skill.locations().chain([&skill.real]).flat_map(|path| path.ancestors()) {
                if !kept.insert(way) {
                    break;
                }
            }
        }
        let mut hidden: HashMap<PathBuf, HashSet<&OsStr>> = HashMap::default();
        for view in &self.views {
            for skills in view.skills.chunk_by(|one, other| one.root == other.root) {
                let root = &view.root_of(&skills[0]).path;
                let entries = skills
                    .iter()
                    .filter_map(|skill| skill.path.strip_prefix(root).ok()?.iter().next());
                hidden.entry(disk.real(root)).or_default().extend(entries);
            }
        }
        for at in kept.into_iter().map(|way: &Path| disk.resolve_parents(way)) {
            if let (Some(entries), Some(name)) = (hidden.get_mut(paths::parent(&at)), at.file_name()) {
                entries.remove(name);
            }
        }
        disk.hiding(&hidden)
    }
}
