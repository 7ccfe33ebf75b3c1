//! What changed after it may have been read, and before its watch was in place.

use crate::base::paths;
use crate::os::files::{self, Kind, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The coarsest disks round their times by this much.
const ROUNDING: Duration = Duration::from_secs(2);

/// Tells changes by the disk's times, which is far quicker than reading everything again.
#[derive(Clone, Copy)]
pub struct Missed {
    since: SystemTime,
}

impl Missed {
    /// Nothing may have been read before `start`.
    pub fn since(start: SystemTime) -> Self {
        Self {
            since: start - ROUNDING,
        }
    }

    fn is_touched(self, metadata: &Metadata) -> bool {
        files::changed_at(metadata).is_none_or(|changed| changed >= self.since)
    }

    /// Whether a path that counts alone, and that was or was not there, may have come, gone or changed.
    pub fn at(self, path: &Path, was_there: bool) -> bool {
        let is_parent_touched = || files::metadata(paths::parent(path)).is_ok_and(|parent| self.is_touched(&parent));
        match files::metadata(path) {
            Err(_) => was_there,
            // What happens in a folder touches it too. Only its replacement also touches the one above.
            Ok(metadata) => !was_there || (self.is_touched(&metadata) && (!metadata.is_dir() || is_parent_touched())),
        }
    }

    /// Adds the topmost paths from `path` down that may have changed.
    pub fn below(self, path: &Path, missed: &mut Vec<PathBuf>) {
        if files::metadata(path).is_ok_and(|metadata| !self.is_touched(&metadata)) {
            self.inside(path, missed);
        } else {
            missed.push(path.to_owned());
        }
    }

    fn inside(self, folder: &Path, missed: &mut Vec<PathBuf>) {
        // No scan sees into a folder that cannot be listed either, and opening it up would touch it.
        for entry in files::entries(folder).unwrap_or_default() {
            let path = paths::child(folder, &entry.name);
            if !files::metadata(&path).is_ok_and(|metadata| !self.is_touched(&metadata)) {
                missed.push(path);
            } else if entry.kind == Kind::Folder && entry.name != ".git" {
                self.inside(&path, missed);
            }
        }
    }
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{Home, tree};

    /// Counts what changes from now on, without the allowance for rounding.
    fn from_now(home: &Home) -> Missed {
        let tick = || {
            home.write("clock/hand", "");
            files::changed_at(&files::metadata(&home.path("clock/hand")).unwrap()).unwrap()
        };
        let before = tick();
        let since = std::iter::repeat_with(tick).find(|now| *now > before).unwrap();
        Missed { since }
    }

    #[test]
    fn only_what_was_edited_added_or_removed_is_read_again() {
        let home = tree(
            "
            //- skills/same = same
            //- skills/edited = edited
            //- skills/grown = grown
            //- skills/shrunk = shrunk
            //- skills/shrunk/scripts/run.py
            //- skills/same/.git/refs/main
        ",
        );
        let missed = from_now(&home);
        let below = |top: &str| {
            let mut found = Vec::new();
            missed.below(&home.path(top), &mut found);
            found.sort();
            found
        };
        assert_eq!(below("skills"), [] as [PathBuf; 0]);

        home.write("skills/edited/SKILL.md", "Edited");
        home.write("skills/grown/notes.md", "");
        home.remove("skills/shrunk/scripts/run.py");
        home.write("skills/same/.git/refs/main", "Moved on");
        let expected = ["skills/edited/SKILL.md", "skills/grown", "skills/shrunk/scripts"];
        assert_eq!(below("skills"), expected.map(|path| home.path(path)));
        assert_eq!(below("gone"), [home.path("gone")]);
    }

    #[test]
    fn a_single_path_counts_if_it_came_went_changed_or_was_replaced() {
        let home = tree("//- a/same\n//- a/edited\n//- a/busy/log\n//- b/replaced/old\n//- b/spare/new\n//- b/gone");
        let missed = from_now(&home);
        home.write("a/edited", "Edited");
        home.write("a/busy/another log", "");
        home.write("b/came", "");
        home.remove("b/gone");
        std::fs::rename(home.path("b/replaced"), home.path("b/aside")).unwrap();
        std::fs::rename(home.path("b/spare"), home.path("b/replaced")).unwrap();
        for (path, was_there, counts) in [
            ("a/same", true, false),
            ("a/busy", true, false),
            ("b/never", false, false),
            ("a/edited", true, true),
            ("b/came", false, true),
            ("b/gone", true, true),
            ("b/replaced", true, true),
        ] {
            assert_eq!(missed.at(&home.path(path), was_there), counts, "{path}");
        }
    }
}
