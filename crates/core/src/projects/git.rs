//! What git says of a path: which repository it is in, and whether it is tracked or ignored.

use crate::base::mutex::locked;
use crate::base::{paths, pattern};
use crate::disk::{Disk, IgnoreFiles};
use crate::os::environment::Environment;
use crate::os::git;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

/// A `.gitignore` that keeps its whole folder out of commits, itself included.
pub const IGNORE_ALL: &[u8] = b"*\n";

/// A checkout: a clone, one of its worktrees, or a submodule.
#[derive(PartialEq)]
pub struct Repository {
    pub top: PathBuf,
    /// Git's folder for this checkout alone.
    pub own: PathBuf,
    /// Git's folder that a clone shares with its worktrees.
    pub common: PathBuf,
}

impl Repository {
    /// The innermost one that this real folder is in.
    pub fn around(disk: &Disk, folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|above| disk.exists(&above.join(".git")))?;
        let own = named_in(disk, &top.join(".git"), "gitdir:").unwrap_or_else(|| disk.real(&top.join(".git")));
        let common = named_in(disk, &own.join("commondir"), "").unwrap_or_else(|| own.clone());
        Some(Self {
            top: top.to_owned(),
            own,
            common,
        })
    }

    /// Patterns that git ignores on this machine alone. It counts for every worktree.
    pub fn exclude_file(&self) -> PathBuf {
        self.common.join("info").join("exclude")
    }

    /// The line of the exclude file that names this located path, and nothing else.
    pub fn exclude_line(&self, at: &Path) -> String {
        let inside = paths::slashed(&paths::relative(at, &self.top));
        format!("/{}", pattern!(r"[\\*?\[]| $").replace_all(&inside, r"\$0"))
    }

    /// Whether a `.gitignore` has git commit this located path, whatever the exclude file says.
    pub fn insists_on(&self, disk: &Disk, at: &Path) -> bool {
        let mut files = self.ignore_files(disk);
        files.verdict(at, false).is_whitelist() && !files.ignores(at)
    }

    /// The full name of the branch that is checked out, or else the commit.
    pub fn head(&self, disk: &Disk) -> Option<String> {
        let written = disk.read_text(&self.own.join("HEAD")).ok()?;
        Some(written.trim_start_matches("ref:").trim().to_owned())
    }

    /// The commit that a branch is at, by its full name, without starting git. A reftable gives none.
    pub fn commit_of(&self, disk: &Disk, branch: &str) -> Option<String> {
        let packed = || {
            let all = disk.read_text(&self.common.join("packed-refs")).ok()?;
            all.lines()
                .find_map(|line| Some(line.strip_suffix(branch)?.strip_suffix(' ')?.to_owned()))
        };
        let loose = disk.read_text(&self.common.join(paths::inside(branch)?)).ok();
        loose.map(|commit| commit.trim().to_owned()).or_else(packed)
    }

    pub fn has_a_stash(&self, disk: &Disk) -> bool {
        disk.exists(&self.common.join("logs").join("refs").join("stash"))
    }

    /// Not so for a copy of a worktree, which still names the folder of the original.
    pub fn owns_its_folder(&self, disk: &Disk) -> bool {
        named_in(disk, &self.own.join("gitdir"), "").is_none_or(|back| back == self.top.join(".git"))
    }

    /// For a linked worktree, the top of its main checkout.
    pub fn main_checkout(&self) -> Option<&Path> {
        (self.own != self.common && self.common.ends_with(".git")).then(|| paths::parent(&self.common))
    }

    /// The top of each checkout that shares its folder, its own included.
    pub fn worktrees(&self, disk: &Disk) -> Vec<PathBuf> {
        let linked = disk.folders_in(&self.common.join("worktrees"));
        let pointers = linked
            .iter()
            .filter_map(|folder| named_in(disk, &folder.join("gitdir"), ""));
        let tops = pointers
            .chain([self.common.clone()])
            .map(|git| paths::parent(&git).to_owned());
        tops.chain([self.top.clone()]).collect()
    }

    /// The repository's own `.gitignore` files. They overrule the exclude file.
    pub fn ignore_files<'a>(&self, disk: &'a Disk) -> IgnoreFiles<'a> {
        IgnoreFiles::new(disk, &self.top, &[".gitignore"])
    }
}

/// The real path that one of git's small files holds.
fn named_in(disk: &Disk, file: &Path, prefix: &str) -> Option<PathBuf> {
    let written = disk.read_text(file).ok()?;
    Some(disk.real(&paths::parent(file).join(written.strip_prefix(prefix)?.trim())))
}

/// The entries of a folder that are tracked or hold a tracked file. `None` where git gave no answer.
type Tracked = Option<HashSet<OsString>>;

/// Each file that git would commit, and whether it is tracked. `None` where git gave no answer.
type ToCommit = Option<Arc<BTreeMap<PathBuf, bool>>>;

/// What git would do with what is written at a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// Nothing is there, or it is ignored, or in no repository.
    Unnoticed,
    Untracked,
    Tracked,
}

/// Asks git once for each folder.
pub struct Git<'a> {
    env: &'a Environment,
    disk: Disk,
    tracked: Mutex<HashMap<PathBuf, Arc<OnceLock<Tracked>>>>,
    to_commit: Mutex<HashMap<PathBuf, ToCommit>>,
}

impl<'a> Git<'a> {
    pub fn new(env: &'a Environment) -> Self {
        Self {
            env,
            disk: Disk::default(),
            tracked: Mutex::default(),
            to_commit: Mutex::default(),
        }
    }

    pub fn is_checkout(&self, at: &Path) -> bool {
        self.disk.link_target(at).is_none() && self.disk.exists(&at.join(".git"))
    }

    /// The repository that tracks this located path, or anything below it. Where git cannot say, it counts as tracked.
    pub fn tracking(&self, at: &Path) -> Option<Repository> {
        let folder = paths::parent(at);
        let repository = Repository::around(&self.disk, folder)?;
        let answer = Arc::clone(locked(&self.tracked).entry(folder.to_owned()).or_default());
        let entries = answer.get_or_init(|| {
            let files = git::tracked_files(self.env, folder)?;
            Some(
                files
                    .iter()
                    .filter_map(|file| file.iter().next())
                    .map(Into::into)
                    .collect(),
            )
        });
        let name = at.file_name()?;
        entries
            .as_ref()
            .is_none_or(|entries| entries.contains(name))
            .then_some(repository)
    }

    /// Of the located path `at`. Git is asked once for all that is at or below `asked`. `None` if it cannot say of
    /// something that is there.
    pub fn standing(&self, at: &Path, asked: &Path) -> Option<Standing> {
        let Some(repository) = Repository::around(&self.disk, paths::parent(at)) else {
            return Some(Standing::Unnoticed);
        };
        let known = locked(&self.to_commit).get(asked).cloned();
        let files = known.unwrap_or_else(|| {
            let inside = paths::slashed(&paths::relative(asked, &repository.top));
            let files = git::files_to_commit(self.env, &repository.top, &inside);
            let located = |(file, is_tracked): (PathBuf, bool)| (repository.top.join(file), is_tracked);
            let files = files.map(|files| Arc::new(files.into_iter().map(located).collect()));
            locked(&self.to_commit).insert(asked.to_owned(), files.clone());
            files
        });
        let Some(files) = files else {
            let may_be_tracked = self.disk.kind(at).is_some() && self.disk.exists(&repository.own.join("index"));
            return (!may_be_tracked).then_some(Standing::Unnoticed);
        };
        let below = files
            .range(at.to_owned()..)
            .take_while(|(file, _)| file.starts_with(at));
        Some(match below.map(|(_, is_tracked)| *is_tracked).max() {
            Some(true) => Standing::Tracked,
            Some(false) => Standing::Untracked,
            None => Standing::Unnoticed,
        })
    }

    /// Whether it is committed, or waits to be. A home that is a repository tracks few files, and means no others to be.
    pub fn is_versioned(&self, at: &Path) -> bool {
        let home = self.disk.real(&self.env.home);
        let waits = |repository: Repository| {
            let is_link = self.disk.link_target(at).is_some();
            !is_link && !home.starts_with(&repository.top) && !repository.ignore_files(&self.disk).ignores(at)
        };
        self.is_checkout(at)
            || Repository::around(&self.disk, paths::parent(at)).is_some_and(waits)
            || self.tracking(at).is_some()
    }
}
