//! Which paths matter, and which watches cover them on each system.

use super::missed::Missed;
use crate::os::environment::Environment;
use crate::os::platform::{IS_MACOS, IS_WINDOWS};
use notify::RecursiveMode;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What a scan looked at.
#[derive(Clone, Default)]
pub struct Sources {
    /// Folders that count with all that is in them.
    folders: BTreeSet<PathBuf>,
    /// Paths that count alone, and whether each was there.
    singles: BTreeMap<PathBuf, bool>,
    home: PathBuf,
    project: PathBuf,
}

/// How the system watches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mechanism {
    /// Linux: one cheap watch for each folder.
    PerFolder,
    /// macOS: a watch hears all that is below it, and the rest is filtered out afterwards.
    Stream,
    /// Windows: a watch is an open handle, and no folder above it can be renamed.
    Handles,
}

impl Mechanism {
    pub const HERE: Mechanism = if IS_WINDOWS {
        Mechanism::Handles
    } else if IS_MACOS {
        Mechanism::Stream
    } else {
        Mechanism::PerFolder
    };
}

impl Sources {
    /// Takes the folders that were listed, and the single paths that were asked about.
    pub fn new(env: &Environment, (folders, singles): (BTreeSet<PathBuf>, BTreeMap<PathBuf, bool>)) -> Self {
        Self {
            folders,
            singles,
            home: crate::os::files::canonical(&env.home),
            project: env.project.clone(),
        }
    }

    /// Whether a change at this path could change what a scan finds.
    pub(super) fn include(&self, path: &Path) -> bool {
        if self.singles.contains_key(path) {
            return true;
        }
        for above in path.ancestors() {
            if self.folders.contains(above) {
                return true;
            }
            if above != path && above.ends_with(".git") {
                return false;
            }
        }
        false
    }

    /// What a new watch on this folder has come too late for.
    pub(super) fn missed_by(&self, folder: &Path, mode: RecursiveMode, missed: Missed) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        if mode == RecursiveMode::Recursive {
            missed.below(folder, &mut paths);
        } else {
            let inside = self.singles.iter().filter(|(path, _)| path.parent() == Some(folder));
            let changed = inside.filter(|(path, was_there)| missed.at(path, **was_there));
            paths.extend(changed.map(|(path, _)| path.clone()));
        }
        paths
    }

    /// The folders to watch.
    pub(super) fn watches(&self, mechanism: Mechanism) -> BTreeMap<PathBuf, RecursiveMode> {
        let mut wanted = BTreeMap::new();
        for parent in self.singles.keys().filter_map(|single| single.parent()) {
            // A stream there would hear the whole disk. Every scan asks about single paths again in any case.
            let is_too_wide = mechanism == Mechanism::Stream && self.is_above_home(parent);
            if !is_too_wide {
                wanted.insert(parent.to_owned(), RecursiveMode::NonRecursive);
            }
        }
        for folder in &self.folders {
            wanted.insert(folder.clone(), RecursiveMode::Recursive);
        }
        if mechanism == Mechanism::Handles {
            wanted = self.lifted(wanted);
        }
        wanted
    }

    fn is_above_home(&self, folder: &Path) -> bool {
        folder != self.home && self.home.starts_with(folder)
    }

    /// Replaces the watches inside the project and inside packages by one on the whole, so that they can be renamed.
    fn lifted(&self, wanted: BTreeMap<PathBuf, RecursiveMode>) -> BTreeMap<PathBuf, RecursiveMode> {
        let mut lifted = BTreeMap::new();
        for (folder, mode) in wanted {
            if let Some(holder) = self.holder_of(&folder) {
                lifted.insert(holder.to_owned(), RecursiveMode::Recursive);
            } else {
                lifted.entry(folder).or_insert(mode);
            }
        }
        lifted
    }

    /// The project, or else the topmost folder such as `.claude` or `node_modules`, that `folder` is in.
    fn holder_of<'a>(&'a self, folder: &'a Path) -> Option<&'a Path> {
        if folder.starts_with(&self.project) && !self.home.starts_with(&self.project) {
            return Some(&self.project);
        }
        let holds_packages = |above: &&Path| {
            let name = crate::base::paths::file_name(above);
            (name.starts_with('.') || name == "node_modules") && !self.home.starts_with(above)
        };
        folder.ancestors().filter(holds_packages).last()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources() -> Sources {
        let paths = |all: &[&str]| all.iter().map(PathBuf::from).collect();
        Sources {
            folders: paths(&["/u/me/shop/.agents/skills", "/u/me/.claude/plugins/a/skills"]),
            singles: ["/u", "/u/me", "/u/me/.pi", "/u/me/shop/.pi/settings.json"]
                .map(|path| (path.into(), true))
                .into(),
            home: "/u/me".into(),
            project: "/u/me/shop".into(),
        }
    }

    /// A recursive watch ends in `/**`.
    fn watches(mechanism: Mechanism) -> Vec<String> {
        let shown = |(path, mode): (PathBuf, _)| match mode {
            RecursiveMode::Recursive => format!("{}/**", path.display()),
            RecursiveMode::NonRecursive => path.display().to_string(),
        };
        sources().watches(mechanism).into_iter().map(shown).collect()
    }

    #[test]
    fn a_single_path_counts_alone_and_a_folder_with_all_but_the_inside_of_git() {
        for (path, counts) in [
            ("/u/me/.pi", true),
            ("/u/me/.pi/log", false),
            ("/u/me/notes.txt", false),
            ("/u/me/shop/.agents/skills", true),
            ("/u/me/shop/.agents/skills/a/SKILL.md", true),
            ("/u/me/shop/.agents/skills/a/.git", true),
            ("/u/me/shop/.agents/skills/a/.git/index", false),
        ] {
            assert_eq!(sources().include(Path::new(path)), counts, "{path}");
        }
    }

    #[test]
    fn a_stream_never_starts_above_the_home() {
        let below = [
            "/u/me",
            "/u/me/.claude/plugins/a/skills/**",
            "/u/me/shop/.agents/skills/**",
            "/u/me/shop/.pi",
        ];
        assert_eq!(watches(Mechanism::Stream), below);
        assert_eq!(watches(Mechanism::PerFolder), [&["/", "/u"], &below[..]].concat());
    }

    #[test]
    fn no_handle_is_held_inside_the_project_or_a_package() {
        assert_eq!(
            watches(Mechanism::Handles),
            ["/", "/u", "/u/me", "/u/me/.claude/**", "/u/me/shop/**"]
        );
    }
}
