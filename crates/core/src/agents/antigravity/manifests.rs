//! `skills.json`, which names further folders, and what to leave out of them.

use crate::agents::kit::scan::Scan;
use crate::agents::kit::settings::{Dialect, Settings};
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::model::Skill;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    entries: Option<Vec<Item>>,
    inherits: Option<Vec<Item>>,
    exclude: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    path: String,
    exclude: Option<Vec<String>>,
    include_only: Option<Vec<String>>,
}

/// Its lists hold folders' names, as they are spelt.
#[derive(Clone)]
pub struct Filter {
    file: Rc<Settings>,
    exclude: Vec<String>,
    include_only: Vec<String>,
    /// The list at the top of a file may hold paths too, which start here.
    paths_from: Option<PathBuf>,
}

impl Filter {
    /// `folder` is the way from the root to the skill.
    pub fn refuses(&self, folder: &str, skill: &Skill) -> Option<Reason> {
        let name = folder.rsplit('/').next().unwrap_or_default();
        let is_named = |written: &&String| [folder, name].contains(&written.trim_end_matches('/'));
        let is_at = |written: &&String| {
            self.paths_from
                .as_ref()
                .is_some_and(|base| paths::tidy(&base.join(written)) == skill.folder())
        };
        if let Some(written) = self.exclude.iter().find(|written| is_named(written) || is_at(written)) {
            return Some(self.file.reason_at(Code::SwitchedOff, written));
        }
        let is_let_through = self.include_only.is_empty() || self.include_only.iter().any(|name| is_named(&name));
        (!is_let_through).then(|| self.file.reason_at(Code::NotAllowed, "include_only"))
    }

    pub fn is_empty(&self) -> bool {
        self.exclude.is_empty() && self.include_only.is_empty()
    }

    /// Naming a skill that lies deeper makes it count.
    pub fn reaches(&self, folder: &str) -> bool {
        self.include_only
            .iter()
            .any(|written| written.trim_end_matches('/') == folder)
    }
}

pub struct Entry {
    pub path: PathBuf,
    pub filters: Vec<Filter>,
}

/// What one file names, with all that it inherits.
#[derive(Default)]
pub struct Manifest {
    pub entries: Vec<Entry>,
    /// The lists at the top of the files, which hold for every root.
    pub excluded: Vec<Filter>,
    seen: Vec<PathBuf>,
}

impl Manifest {
    /// A relative path starts from the first of `bases` in which it leads to something.
    pub fn read(scan: &mut Scan, file: &Path, bases: &[&Path]) -> Manifest {
        let mut manifest = Manifest::default();
        manifest.add(scan, file, bases, &[]);
        manifest
    }

    fn add(&mut self, scan: &mut Scan, path: &Path, bases: &[&Path], inherited: &[Filter]) {
        let Scan { disk, env, .. } = *scan;
        if self.seen.contains(&disk.real(path)) {
            return;
        }
        self.seen.push(disk.real(path));
        let file = Rc::new(scan.settings(path, Dialect::Commented));
        let written = match Option::<Written>::deserialize(&file.value) {
            Ok(written) => written.unwrap_or_default(),
            Err(error) => {
                let fault = Reason::at(Code::SettingsUnparsable, path).detail(error.to_string());
                return scan.view.problems.push(fault);
            }
        };
        let filter = |exclude: Option<_>, include_only: Option<_>| Filter {
            file: file.clone(),
            exclude: exclude.unwrap_or_default(),
            include_only: include_only.unwrap_or_default(),
            paths_from: None,
        };
        let entry = |item: Item| {
            let mut places = bases.iter().map(|base| paths::tidy(&env.resolve(&item.path, base)));
            let path = places.find(|place| !item.path.is_empty() && disk.exists(place))?;
            let filters = [inherited, &[filter(item.exclude, item.include_only)]].concat();
            Some(Entry { path, filters })
        };
        self.excluded.push(Filter {
            paths_from: bases.first().map(PathBuf::from),
            ..filter(written.exclude, None)
        });
        self.entries
            .extend(written.entries.into_iter().flatten().filter_map(entry));
        for further in written.inherits.into_iter().flatten().filter_map(entry) {
            self.add(scan, &further.path, bases, &further.filters);
        }
    }
}
