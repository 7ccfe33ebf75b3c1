//! Keeps what sets have written out of commits, in a block of git's exclude file that is ours alone.

use crate::base::error::{Error, Result};
use crate::base::{paths, text};
use crate::edit::Planner;
use crate::projects::git::Repository;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

const START: &str = "# Skillscope keeps your sets out of commits, from here";
const END: &str = "# to here.";

#[derive(Default)]
struct Lines {
    ours: BTreeSet<String>,
    /// Those that 0.1.0 wrote, outside any block.
    old: BTreeSet<String>,
}

/// By exclude file.
#[derive(Default)]
pub(super) struct Excludes {
    files: BTreeMap<PathBuf, Lines>,
    repositories: HashMap<PathBuf, Option<Repository>>,
}

impl Excludes {
    /// The lines of the repository around a located path, and the one that names the path.
    fn lines_for(&mut self, plan: &Planner, at: &Path) -> Option<(&mut Lines, String)> {
        let folder = paths::parent(at);
        let repository = self.repositories.entry(folder.to_owned());
        let repository = repository
            .or_insert_with(|| Repository::around(&plan.disk, folder))
            .as_ref()?;
        Some((
            self.files.entry(repository.exclude_file()).or_default(),
            repository.exclude_line(at),
        ))
    }

    pub fn add(&mut self, plan: &Planner, at: &Path) {
        if let Some((lines, line)) = self.lines_for(plan, at) {
            lines.ours.insert(line);
        }
    }

    /// Has the block of that repository written anew, though nothing may be added to it.
    pub fn review(&mut self, plan: &Planner, at: &Path, has_old_line: bool) {
        if let Some((lines, line)) = self.lines_for(plan, at) {
            lines.old.extend(has_old_line.then_some(line));
        }
    }

    pub fn write(self, plan: &mut Planner) -> Result<()> {
        for (file, lines) in self.files {
            let before = plan.read_if_present(&file)?;
            let old =
                str::from_utf8(before.as_deref().unwrap_or_default()).map_err(|_| Error::Undecodable(file.clone()))?;
            let new = with_block(old, &lines);
            if new.is_empty() && !old.is_empty() {
                plan.delete_file(&file)?;
                plan.delete_folder_if_empty(paths::parent(&file))?;
            } else if new != old {
                plan.replace(&file, before, new.into_bytes())?;
            }
        }
        Ok(())
    }
}

/// A new block goes first, so that the user's lines keep every byte, a missing last line end included.
fn with_block(old: &str, lines: &Lines) -> String {
    let rest = text::without_bom(old);
    let mut kept = Vec::from_iter(text::lines(rest).map(|(_, line)| line));
    let bare = |line: &str| line.trim_end_matches(['\r', '\n']).to_owned();
    let start = kept.iter().position(|line| bare(line) == START).unwrap_or(0);
    if kept.get(start).is_some_and(|line| bare(line) == START) {
        let length = kept[start..].iter().position(|line| bare(line) == END).unwrap_or(0);
        kept.drain(start..=start + length);
    }
    let mut block = String::new();
    if !lines.ours.is_empty() {
        let all = [START]
            .into_iter()
            .chain(lines.ours.iter().map(String::as_str))
            .chain([END]);
        block.extend(all.flat_map(|line| [line, "\n"]));
    }
    kept.insert(start, &block);
    kept.retain(|line| !lines.old.contains(&bare(line)));
    [&old[..old.len() - rest.len()], &kept.concat()].concat()
}
