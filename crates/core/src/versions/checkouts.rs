//! Tells what git did by switching branches from what someone did to a skill.

use super::history::Tracked;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::git;
use crate::projects::git::Repository;
use foldhash::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

struct Checkout {
    top: PathBuf,
    head: String,
}

pub struct Checkouts<'a> {
    env: &'a Environment,
    disk: &'a Disk,
    /// By a folder in it.
    around: HashMap<PathBuf, Option<Rc<Checkout>>>,
    /// By the checkout's top and an earlier head.
    differing: HashMap<(PathBuf, String), Vec<PathBuf>>,
}

impl<'a> Checkouts<'a> {
    pub fn new(env: &'a Environment, disk: &'a Disk) -> Self {
        Self {
            env,
            disk,
            around: HashMap::default(),
            differing: HashMap::default(),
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
            let head = repository.head(self.disk)?;
            Some(Rc::new(Checkout {
                top: repository.top,
                head,
            }))
        });
        self.around.entry(folder.to_owned()).or_insert(checkout).clone()
    }

    pub fn top(&mut self, skill: &Path) -> Option<String> {
        Some(self.around(skill)?.top.to_string_lossy().into_owned())
    }

    /// What each checkout that was asked about has checked out, by its top.
    pub fn heads(&self) -> impl Iterator<Item = (String, String)> {
        let all = self.around.values().flatten();
        all.map(|checkout| (checkout.top.to_string_lossy().into_owned(), checkout.head.clone()))
    }

    pub fn head(&mut self, skill: &Path) -> Option<String> {
        Some(self.around(skill)?.head.clone())
    }

    /// The branch that is checked out, if the skill differs between that and the `earlier` one. So a skill that git does
    /// not track is never put down to a switch.
    pub fn switch_behind(&mut self, skill: &Tracked, earlier: &str) -> Option<String> {
        let checkout = self.around(skill.path()).filter(|checkout| checkout.head != earlier)?;
        let top = &checkout.top;
        let differing = self
            .differing
            .entry((top.clone(), earlier.to_owned()))
            .or_insert_with(|| {
                let files = git::files_changed_since(self.env, top, earlier).unwrap_or_default();
                let mut files = Vec::from_iter(files.iter().map(|file| paths::tidy(&top.join(file))));
                files.sort();
                files
            });
        let next = differing.get(differing.partition_point(|file| **file < *skill.path()))?;
        let branch = checkout.head.strip_prefix("refs/heads/");
        next.starts_with(skill.path())
            .then(|| branch.map_or_else(|| checkout.head.chars().take(8).collect(), str::to_owned))
    }
}
