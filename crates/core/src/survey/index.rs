//! Finds skills by path without a search through every view.

use crate::model::{Skill, View};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

/// Hashes of paths, each with a view and a skill in it, sorted. A hit still has to be compared.
pub struct Index(Vec<(u64, u32, u32)>);

impl Index {
    pub fn of<'a, P: Iterator<Item = &'a PathBuf>>(views: &'a [View], paths: impl Fn(&'a Skill) -> P) -> Self {
        let mut entries = Vec::new();
        for (view, skills) in (0..).zip(views.iter().map(|view| &view.skills)) {
            for (index, skill) in (0..).zip(skills) {
                entries.extend(paths(skill).map(|path| (Self::hash(path), view, index)));
            }
        }
        entries.sort_unstable();
        Self(entries)
    }

    /// A path that is not UTF-8 is known to the window by other text, so those all share one hash.
    fn hash(path: &Path) -> u64 {
        path.to_str()
            .filter(|text| !text.starts_with('"'))
            .map_or(0, |text| foldhash::fast::FixedState::default().hash_one(text))
    }

    pub fn find<'a>(&'a self, views: &'a [View], path: &Path) -> impl Iterator<Item = (&'a View, &'a Skill)> + use<'a> {
        let hash = Self::hash(path);
        let hits = self.0[self.0.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(move |entry| entry.0 == hash);
        hits.map(|&(_, view, index)| (&views[view as usize], &views[view as usize].skills[index as usize]))
    }
}
