//! Where Codex stops in a large root. It goes level by level, and each folder in the order of names.

use crate::agents::kit::walk::Found;
use crate::base::paths;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::os::files::Kind;
use foldhash::HashSet;
use std::collections::VecDeque;
use std::path::Path;

/// The root is the first of them.
const FOLDERS: usize = 2_000;
/// The names in all the folders that it reads.
const ENTRIES: usize = 20_000;

pub fn pass_over_the_excess(disk: &Disk, root: &Path, found: &mut [Found]) {
    let depth_of = |found: &Found| found.path.iter().count().saturating_sub(root.iter().count() + 1);
    let Some(deepest) = found.iter().filter(|found| found.skip.is_none()).map(depth_of).max() else {
        return;
    };
    let mut waiting = VecDeque::from([(root.to_owned(), disk.real(root), 0)]);
    let mut seen = HashSet::from_iter([disk.real(root)]);
    let mut read = HashSet::default();
    let mut entries = 0;
    while let Some((folder, real, depth)) = waiting.pop_front()
        && entries < ENTRIES
    {
        let listed = disk.list(&real).unwrap_or_default();
        entries += listed.len();
        let inner = listed.iter().filter(|entry| {
            depth < deepest && entry.kind != Kind::File && !entry.name.as_encoded_bytes().starts_with(b".")
        });
        for entry in inner {
            let (real, kind) = disk.follow(&real, entry.name.as_ref());
            if kind == Some(Kind::Folder) && seen.len() < FOLDERS && seen.insert(real.clone()) {
                waiting.push_back((paths::child(&folder, &entry.name), real, depth + 1));
            }
        }
        read.insert(folder);
    }
    if seen.len() < FOLDERS && entries < ENTRIES {
        return;
    }
    let reason = match waiting.is_empty() && entries < ENTRIES {
        true => Reason::from(Code::TooMany).detail("2,000"),
        false => Reason::from(Code::TooMany).detail(read.len()),
    };
    for found in found
        .iter_mut()
        .filter(|found| !read.contains(paths::parent(&found.path)))
    {
        found.skip.get_or_insert_with(|| reason.clone());
    }
}
