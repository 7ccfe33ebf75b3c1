//! Turns the files of one skill into those of a version.

use super::builder::PlanBuilder;
use crate::base::error::{Error, Result};
use crate::base::language::msg;
use crate::base::paths;
use crate::os::files::Kind;
use crate::sources::tree::Item;
use crate::store::listing::{self, FILE_BYTES, FileState, Listing, OWN_FILE, Shape};
use crate::versions::edits;
use crate::versions::history::{self, History, Tracked};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Rewrite<'a> {
    pub history: &'a History<'a>,
    pub skill: &'a Tracked,
    pub path: &'a Path,
    /// The modes for folders that it makes.
    pub closed_folders: BTreeMap<String, u32>,
    /// The present files will be a version.
    pub is_recorded: bool,
}

impl Rewrite<'_> {
    pub fn plan(&self, builder: &mut PlanBuilder, present: &Listing, wanted: &Listing) -> Result<()> {
        let mut new = self.differing_items(builder, present, wanted)?;
        for name in self.going(present, wanted, &new) {
            let (at, file) = (self.entry(name), &present[name]);
            if file.shape != Shape::EmptyFolder && (!self.is_recorded || file.shape == Shape::Unread) {
                builder.trash(&at, &paths::file_name(&at))?;
            } else if let Some(other) = wanted
                .get(name)
                .filter(|other| other.shape.is_file() && file.shape.is_file())
                && builder.plan.writable(&at).is_ok()
                && let Some(Item::File { bytes, mode }) = new.remove(name)
            {
                if (file.executable, file.private, file.mode) == (other.executable, other.private, other.mode) {
                    let before = (builder.plan.disk.read_up_to(&at, FILE_BYTES)).map_err(Error::reading(&at))?;
                    builder.plan.replace(&at, Some(before), bytes)?;
                } else {
                    builder
                        .plan
                        .rewrite(&at, bytes, other.mode.or(mode.bits()).unwrap_or(0o644))?;
                }
            } else {
                if file.shape != Shape::EmptyFolder {
                    builder.plan.delete_file(&at)?;
                }
                let is_spare =
                    |folder: &&Path| folder.starts_with(self.path) && *folder != self.path && !new.contains_key(name);
                for folder in at.ancestors().take_while(is_spare) {
                    builder.plan.delete_folder_if_empty(folder)?;
                }
            }
        }
        for (name, item) in new {
            let at = self.make_room(builder, name)?;
            match (item, wanted[name].mode) {
                (Item::File { bytes, .. }, mode @ Some(_)) => builder.plan.create_with_mode(&at, bytes, mode)?,
                (item, _) => item.plan_at(&mut builder.plan, &at)?,
            }
        }
        for (name, _) in wanted.iter().filter(|(_, file)| file.shape == Shape::EmptyFolder) {
            if builder.plan.disk.kind(&self.entry(name)) != Some(Kind::Folder) {
                let at = self.make_room(builder, name)?;
                let mode = self.closed_folders.get(name).map(|mode| mode | 0o700);
                builder.plan.folder_with_mode(&at, mode)?;
            }
        }
        builder.expected.edited.insert(self.path.to_owned());
        Ok(())
    }

    fn entry(&self, name: &str) -> PathBuf {
        self.skill.entry_at(self.path, name)
    }

    /// The contents to write. It warns of those that the store lacks.
    fn differing_items<'l>(
        &self,
        builder: &mut PlanBuilder,
        present: &Listing,
        wanted: &'l Listing,
    ) -> Result<BTreeMap<&'l String, Item>> {
        let mut new = BTreeMap::new();
        let mut not_kept = Vec::new();
        for (name, file) in wanted.iter().filter(|(name, file)| present.get(*name) != Some(file)) {
            match edits::item(self.history.store, file)? {
                Some(item) => drop(new.insert(name, item)),
                None if file.shape == Shape::EmptyFolder => {}
                None if name == OWN_FILE => return Err(history::nothing_kept()),
                None => not_kept.push(name.as_str()),
            }
        }
        if !not_kept.is_empty() {
            builder.plan.warn(msg!(
                "These files of {name} were not kept, and stay as they are: {files}.",
                name = self.skill.name,
                files = not_kept.join(", ")
            ));
        }
        Ok(new)
    }

    /// The present files that are replaced or removed.
    fn going<'l>(&self, present: &'l Listing, wanted: &Listing, new: &BTreeMap<&String, Item>) -> BTreeSet<&'l String> {
        // Of what the version could not tell, nothing is known to be new.
        let untold = Vec::from_iter(wanted.iter().filter(|(_, file)| file.shape == Shape::Unread));
        let goes = |(name, file): &(&String, &FileState)| {
            if wanted.contains_key(*name) || *name == listing::THE_REST {
                return new.contains_key(name);
            }
            let is_untold = untold.iter().any(|(top, _)| listing::is_within(name, top));
            let is_in_the_way = || wanted.keys().any(|other| listing::is_within(other, name));
            (self.is_recorded && file.shape != Shape::Unread && !is_untold)
                || (file.shape != Shape::EmptyFolder && is_in_the_way())
        };
        present.iter().filter(goes).map(|(name, _)| name).collect()
    }

    /// Frees the place of a file, and makes the folders for it that others could not enter. Returns the place.
    fn make_room(&self, builder: &mut PlanBuilder, name: &str) -> Result<PathBuf> {
        let at = self.entry(name);
        if !at.starts_with(self.path) || builder.plan.disk.resolve_parents(&at) != at {
            return Err(Error::OutsideSkill(name.to_owned()));
        }
        // A folder that has taken a file's place may still hold what no version keeps.
        if builder.plan.disk.kind(&at).is_some() {
            builder.trash(&at, &paths::file_name(&at))?;
        }
        let closed = self.closed_folders.iter();
        let mut closed =
            Vec::from_iter(closed.filter(|(folder, _)| *folder != name && listing::is_within(name, folder)));
        closed.sort_by_key(|(folder, _)| *folder != listing::THE_REST);
        for (folder, mode) in closed {
            builder.plan.folder_with_mode(&self.entry(folder), Some(mode | 0o700))?;
        }
        Ok(at)
    }
}
