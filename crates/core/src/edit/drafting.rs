//! Work that is tried on a planner of its own, and is then dropped or taken over.

use super::planner::Planner;
use super::step::{Content, Step};
use crate::os::files;
use std::collections::HashMap;
use std::path::Path;

fn are_alike(one: Option<&Content>, other: Option<&Content>) -> bool {
    match (one, other) {
        (Some(Content::File { hash, mode }), Some(Content::File { hash: other, mode: new })) => {
            hash == other && mode.zip(*new).is_none_or(|(mode, new)| mode & 0o100 == new & 0o100)
        }
        (Some(Content::Folder { .. }), Some(Content::Folder { .. })) => true,
        _ => one == other,
    }
}

impl Planner<'_> {
    /// Adds what the draft changes in the end, so that what it removes and makes again needs no step. The draft must
    /// have moved nothing, and this plan must not have touched its paths since it began.
    pub fn take_over(&mut self, draft: Planner) {
        let mut ends: HashMap<&Path, (usize, Option<&Content>, Option<&Content>)> = HashMap::new();
        for (index, step) in draft.plan.steps.iter().enumerate() {
            if let Step::Put {
                path, before, after, ..
            } = step
            {
                let first = ends.get(&**path).map_or(before.as_ref(), |(_, first, _)| *first);
                ends.insert(path, (index, first, after.as_ref()));
            }
        }
        let mut ends = Vec::from_iter(ends);
        ends.sort_by_key(|(_, (index, ..))| *index);
        self.locks.extend(draft.locks.clone());
        for (path, (_, before, after)) in ends {
            // Another draft may have made the same folder.
            let is_made = matches!((before, after), (None, Some(Content::Folder { .. }))) && self.disk.is_folder(path);
            if are_alike(before, after) || is_made {
                continue;
            }
            for hash in [before, after].into_iter().flatten().filter_map(Content::hash) {
                self.plan.blobs.insert(hash.to_owned(), draft.plan.blobs[hash].clone());
            }
            let is_file = |side: Option<&Content>| side.is_none_or(|content| content.hash().is_some());
            if before.is_none() || after.is_none() || (is_file(before) && is_file(after)) {
                self.put(path, before.cloned(), after.cloned());
            } else {
                self.put(path, before.cloned(), None);
                self.put(path, None, after.cloned());
            }
        }
    }

    /// The same, for steps that only keep derived files in step.
    pub fn take_over_as_upkeep(&mut self, draft: Planner) {
        self.mark_as_upkeep(draft.steps().iter().flat_map(Step::paths).map(Path::to_owned));
        self.take_over(draft);
    }

    /// The permission bits that the real file will have, if it has any.
    pub fn mode_of(&self, real: &Path) -> Option<u32> {
        let planned = |step: &Step| match step {
            Step::Put {
                path,
                after: Some(Content::File { mode, .. }),
                ..
            } if **path == *real => *mode,
            _ => None,
        };
        match self.disk.metadata(real) {
            Some(metadata) => files::mode(&metadata),
            None => self.steps().iter().rev().find_map(planned),
        }
    }

    /// The real files that the steps write.
    pub fn written_files(&self) -> impl Iterator<Item = &Path> {
        self.steps().iter().filter_map(|step| match step {
            Step::Put {
                path,
                after: Some(Content::File { .. }),
                ..
            } => Some(&**path),
            _ => None,
        })
    }

    /// The real folders that the steps make, the outer ones first.
    pub fn made_folders(&self) -> impl Iterator<Item = &Path> {
        self.steps().iter().filter_map(|step| match step {
            Step::Put {
                path,
                after: Some(Content::Folder { .. }),
                ..
            } => Some(&**path),
            _ => None,
        })
    }
}
