//! Lets records follow a home that was moved or copied: each says where the home was when it was written.

use super::{Stored, records};
use crate::base::error::Result;
use crate::base::paths;
use crate::disk::Disk;
use crate::os::place::Place;
use crate::os::{files, write};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The real home and data folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    home: Stored,
    data: Stored,
}

/// From the anchors that a record was written under to today's.
pub struct Rebase {
    then: Anchors,
    now: Anchors,
}

impl Anchors {
    pub fn of(place: &Place) -> Self {
        let disk = Disk::default();
        Self {
            home: Stored::from(&disk.real(&place.home)),
            data: Stored::from(&disk.real(&place.data_folder())),
        }
    }

    /// Records of version 1 name no anchors. These are the ones that we took down for them, or else infer.
    pub fn of_version_1(place: &Place) -> Self {
        let noted = files::read(&note_file(place))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok());
        noted.unwrap_or_else(|| Self::of(place).inferred())
    }

    /// Takes them down while the journal can still tell.
    pub fn note_those_of_version_1(place: &Place) -> Result<()> {
        if files::is_present(&note_file(place)) {
            return Ok(());
        }
        write::save(&note_file(place), &records::to_json(&Self::of_version_1(place)))
    }

    fn inferred(&self) -> Self {
        let Ok(data_in_home) = self.data.strip_prefix(&*self.home) else {
            return self.clone();
        };
        let with_home = |home: &Path| Self {
            home: Stored::from(&home),
            data: Stored::from(&home.join(data_in_home)),
        };
        let mut vanished = None;
        for path in changed_by_version_1(&self.data) {
            if path.starts_with(&*self.home) {
                return self.clone();
            }
            for above in path.ancestors().skip(1) {
                let data = above.join(data_in_home);
                if path.starts_with(&data) || files::is_folder(&data.join(super::JOURNAL_FOLDER)) {
                    return with_home(above);
                }
                let rest = paths::relative(&path, above);
                let is_agents_folder = rest.to_string_lossy().starts_with('.');
                if is_agents_folder && !files::is_present(above) && files::is_present(&self.home.join(rest)) {
                    vanished = Some(with_home(above));
                }
            }
        }
        vanished.unwrap_or_else(|| self.clone())
    }
}

fn note_file(place: &Place) -> PathBuf {
    place.data_folder().join("first-home.json")
}

/// The paths in the steps of the journal's entries of version 1.
pub fn changed_by_version_1(data: &Path) -> impl Iterator<Item = PathBuf> {
    let journal = data.join(super::JOURNAL_FOLDER);
    let mut folders: Vec<_> = files::entries(&journal)
        .unwrap_or_default()
        .into_iter()
        .map(|entry| entry.name)
        .collect();
    folders.sort();
    let read = move |folder| {
        serde_json::from_slice::<Value>(&files::read(&journal.join(folder).join("change.json")).ok()?).ok()
    };
    let paths_in = |entry: Value| {
        let steps = entry["steps"].as_array().into_iter().flatten();
        let paths = steps.flat_map(|step| ["path", "from", "to"].map(|key| step[key].as_str()));
        paths.flatten().map(PathBuf::from).collect::<Vec<_>>()
    };
    folders
        .into_iter()
        .filter_map(read)
        .take_while(|entry| entry["version"] == 1)
        .flat_map(paths_in)
}

impl Rebase {
    /// `None` if nothing has moved. Two homes that share one data folder keep each its own paths.
    pub fn between(then: Anchors, now: Anchors) -> Option<Self> {
        let has_moved = then.data != now.data || (then.home != now.home && !files::is_folder(&then.home));
        has_moved.then_some(Self { then, now })
    }

    pub fn path(&self, path: &Path) -> PathBuf {
        paths::moved(path, &self.then.data, &self.now.data)
            .or_else(|| paths::moved(path, &self.then.home, &self.now.home))
            .unwrap_or_else(|| path.to_owned())
    }

    pub fn stored(&self, path: &mut Stored) {
        *path = Stored::from(&self.path(path));
    }
}
