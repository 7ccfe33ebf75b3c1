//! The files of a skill: which there are, how to reach one safely, and how two copies differ.

use super::{Handle, Survey, Target};
use crate::base::diff::{self, DiffRow};
use crate::base::error::{Error, Result};
use crate::base::paths;
use crate::disk::Disk;
use crate::os::files::Kind;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use ts_rs::TS;

const FILE_COUNT_LIMIT: usize = 20_000;
/// Larger files are not compared, and count as differing.
const COMPARE_LIMIT: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    Changed,
    OnlyLeft,
    OnlyRight,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileDifference {
    pub file: String,
    pub difference: Difference,
    /// `None` for what is not text.
    pub rows: Option<Vec<DiffRow>>,
}

impl Survey {
    /// A skill's files by their paths within it, and whether that is all of them. Links are not followed.
    pub(crate) fn files_of(&self, disk: &Disk, real: &Path) -> (BTreeMap<String, PathBuf>, bool) {
        let extent = self.extent(real);
        if extent == real {
            return (BTreeMap::from([(paths::file_name(real), extent)]), true);
        }
        let (mut files, mut waiting, mut complete) = (BTreeMap::new(), vec![extent.clone()], true);
        while let Some(folder) = waiting.pop() {
            let entries = disk.list(&folder).inspect_err(|_| complete = false).unwrap_or_default();
            for entry in entries.iter().filter(|entry| entry.name != ".git") {
                let path = folder.join(&entry.name);
                match entry.kind {
                    Kind::Folder => waiting.push(path),
                    _ => {
                        complete &= files
                            .insert(paths::slashed(&paths::relative(&path, &extent)), path)
                            .is_none()
                    }
                }
            }
            if files.len() > FILE_COUNT_LIMIT {
                return (files, false);
            }
        }
        (files, complete)
    }

    /// Where the entry named `file` is in the skill. It may be a link, but the way to it does not leave the folder.
    pub(crate) fn entry_of(&self, target: &Target, file: &str) -> Result<PathBuf> {
        let extent = self.extent(&target.real);
        let at = paths::inside(file).map(|file| self.disk.locate(&paths::parent(&target.real).join(file)));
        at.filter(|at| at.starts_with(&extent))
            .ok_or_else(|| Error::OutsideSkill(file.to_owned()))
    }

    /// The real file whose contents `file` names. A link out of the folder is not followed.
    pub(crate) fn contents_of(&self, target: &Target, file: &str) -> Result<PathBuf> {
        let real = self.disk.real(&self.entry_of(target, file)?);
        if real.starts_with(self.extent(&target.real)) {
            Ok(real)
        } else {
            Err(Error::OutsideSkill(file.to_owned()))
        }
    }

    /// The files in which two skills differ, line ends aside, as left and right contents.
    fn differences<'a>(
        &self,
        disk: &'a Disk,
        left: &Path,
        right: &Path,
    ) -> impl Iterator<Item = (String, [Option<Vec<u8>>; 2])> + use<'a> {
        let sides = [left, right].map(|real| {
            let (mut files, _) = self.files_of(disk, real);
            // The skill's own file is compared with the other's, whatever they are named.
            files
                .remove(&paths::file_name(real))
                .map(|own| files.insert("SKILL.md".into(), own));
            files
        });
        let names: BTreeSet<_> = sides
            .iter()
            .flat_map(BTreeMap::keys)
            .map(|name| (name != "SKILL.md", name.clone()))
            .collect();
        names.into_iter().filter_map(move |(_, name)| {
            let read = |path: &PathBuf| match disk.link_target(path) {
                Some(target) => Ok(format!("A link to {}\n", target.display()).into_bytes()),
                None => disk.read_up_to(path, COMPARE_LIMIT),
            };
            let [left, right] = sides.each_ref().map(|files| files.get(&name).map(read));
            let is_same =
                matches!((&left, &right), (Some(Ok(left)), Some(Ok(right))) if same_but_for_line_ends(left, right));
            (!is_same).then(|| {
                (
                    name,
                    [left, right].map(|side| side.map(|bytes| bytes.unwrap_or_else(|_| vec![0]))),
                )
            })
        })
    }

    pub(crate) fn are_identical(&self, disk: &Disk, left: &Path, right: &Path) -> bool {
        let [left_whole, right_whole] = [left, right].map(|real| self.extent(real) != real);
        let is_complete = |real| self.files_of(disk, real).1;
        left_whole == right_whole
            && self.differences(disk, left, right).next().is_none()
            && is_complete(left)
            && is_complete(right)
    }

    /// Compares two skills, folder against folder. Empty if they are identical.
    pub fn compare(&self, left: &Handle, right: &Handle) -> Result<Vec<FileDifference>> {
        const SHOWN: usize = 200;
        let (left, right, disk) = (self.target(left)?, self.target(right)?, self.disk.fresh());
        let told = |(file, [left, right]): (String, [Option<Vec<u8>>; 2])| {
            let difference = match (&left, &right) {
                (Some(_), Some(_)) => Difference::Changed,
                (Some(_), None) => Difference::OnlyLeft,
                (None, _) => Difference::OnlyRight,
            };
            FileDifference {
                file,
                difference,
                rows: diff::of_bytes(&left.unwrap_or_default(), &right.unwrap_or_default()),
            }
        };
        Ok(self
            .differences(&disk, &left.real, &right.real)
            .take(SHOWN)
            .map(told)
            .collect())
    }
}

fn same_but_for_line_ends(left: &[u8], right: &[u8]) -> bool {
    let text = |bytes| {
        str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0'))
            .map(crate::base::text::with_lf)
    };
    left == right || text(left).zip(text(right)).is_some_and(|(left, right)| left == right)
}
