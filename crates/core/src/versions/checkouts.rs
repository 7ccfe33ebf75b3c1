//! Tells what git did by switching branches from what someone did to a skill.

use super::history::{Head, History, Tracked};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::git::{Git, Objects};
use crate::projects::git::Repository;
use crate::store::listing::{self, FileState, Shape};
use foldhash::HashMap;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

struct Checkout {
    repository: Repository,
    head: Head,
    /// Git is started only once a branch has been switched.
    objects: OnceCell<Option<RefCell<Objects>>>,
}

pub struct Checkouts<'a> {
    env: &'a Environment,
    disk: &'a Disk,
    history: &'a History<'a>,
    /// As the last snapshot saw them.
    earlier: &'a BTreeMap<String, Head>,
    /// By a folder in it.
    around: HashMap<PathBuf, Option<Rc<Checkout>>>,
    by_top: HashMap<PathBuf, Rc<Checkout>>,
}

/// The hash of each file whatever its line ends, by its whole path.
type Hashes = BTreeMap<PathBuf, String>;

impl Checkout {
    fn top(&self) -> String {
        self.repository.top.to_string_lossy().into_owned()
    }

    /// The hash of a file as a commit has it.
    fn committed(&self, env: &Environment, revision: &str, file: &Path) -> Option<String> {
        let start = || Git::new(env, &self.repository.own, "").objects().ok().map(RefCell::new);
        let inside = paths::slashed(file.strip_prefix(&self.repository.top).ok()?);
        let mut objects = self.objects.get_or_init(start).as_ref()?.borrow_mut();
        let object = objects.read(&format!("{revision}:{inside}")).ok()??;
        Some(FileState::of_bytes(&object.bytes).plain_hash())
    }
}

impl<'a> Checkouts<'a> {
    pub fn new(
        env: &'a Environment,
        disk: &'a Disk,
        history: &'a History<'a>,
        earlier: &'a BTreeMap<String, Head>,
    ) -> Self {
        Self {
            env,
            disk,
            history,
            earlier,
            around: HashMap::default(),
            by_top: HashMap::default(),
        }
    }

    fn around(&mut self, skill: &Path) -> Option<Rc<Checkout>> {
        let folder = if self.disk.holds(skill, ".git") {
            skill
        } else {
            paths::parent(skill)
        };
        if let Some(known) = self.around.get(folder) {
            return known.clone();
        }
        let checkout = Repository::around(self.disk, folder).and_then(|repository| {
            let name = repository.head(self.disk)?;
            let checkout = self.by_top.entry(repository.top.clone()).or_insert_with(|| {
                let commit = repository.commit_of(self.disk, &name);
                Rc::new(Checkout {
                    repository,
                    head: Head { name, commit },
                    objects: OnceCell::new(),
                })
            });
            Some(Rc::clone(checkout))
        });
        self.around.entry(folder.to_owned()).or_insert(checkout).clone()
    }

    /// What each checkout that was asked about has checked out, by its top.
    pub fn heads(&self) -> impl Iterator<Item = (String, Head)> {
        self.by_top
            .values()
            .map(|checkout| (checkout.top(), checkout.head.clone()))
    }

    pub fn head(&mut self, skill: &Path) -> Option<String> {
        Some(self.around(skill)?.head.name.clone())
    }

    /// The branch that is checked out, if switching to it explains each file that differs from `known`: git had the old
    /// file on the old branch, and has the new one on this. So an edit that was never committed is not put down to it.
    pub fn switch_behind(&mut self, known: Option<&Tracked>, skill: &Tracked) -> Option<String> {
        let checkout = self.around(skill.path())?;
        let last = self.earlier.get(&checkout.top());
        let left = known.map_or(last.map(|last| &last.name), |known| known.signs.head.as_ref());
        let left = left.filter(|left| **left != checkout.head.name)?;
        let then = last
            .filter(|last| last.name == *left)
            .and_then(|last| last.commit.as_ref());
        let committed = |revision: &str, file: &Path| checkout.committed(self.env, revision, file);

        let mut old = known.map_or(Some(Hashes::new()), |known| self.recorded(known))?;
        if known.is_some_and(|known| known.state.is_gone) {
            // What git does not track stayed behind when the skill went.
            old.retain(|file, _| committed("HEAD", file).is_none());
        }
        let new = if skill.state.is_gone {
            hashes(skill, &listing::read(self.disk, skill.path()))
        } else {
            self.recorded(skill)?
        };
        let is_gits = |file: &PathBuf| {
            let at_the_time = committed(then.unwrap_or(left), file);
            let was_committed_since = || committed(left, file).is_some_and(|since| Some(since) != at_the_time);
            new.get(file) == committed("HEAD", file).as_ref()
                && (old.get(file) == at_the_time.as_ref() || was_committed_since())
        };
        let mut differing = BTreeSet::from_iter(old.keys().chain(new.keys()));
        differing.retain(|file| old.get(*file) != new.get(*file));
        let name = &checkout.head.name;
        let shown = name
            .strip_prefix("refs/heads/")
            .map_or_else(|| name.chars().take(8).collect(), str::to_owned);
        (!differing.is_empty() && differing.into_iter().all(is_gits)).then_some(shown)
    }

    fn recorded(&self, skill: &Tracked) -> Option<Hashes> {
        Some(hashes(skill, &self.history.listing_of(&skill.state).ok()??))
    }
}

fn hashes(skill: &Tracked, files: &listing::Listing) -> Hashes {
    let files = files.iter().filter(|(_, file)| file.shape != Shape::EmptyFolder);
    files
        .map(|(name, file)| (skill.entry_at(skill.path(), name), file.plain_hash()))
        .collect()
}
