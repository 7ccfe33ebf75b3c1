//! A skill's files held in memory, by their paths inside it.

use crate::base::error::{Error, Result};
use crate::base::language::Language;
use crate::base::language::say;
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::paths;
use crate::disk::Disk;
use crate::edit::Planner;
use crate::os::files::{Kind, is_executable};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    File { bytes: Vec<u8>, executable: bool },
    Link(String),
}

pub type Tree = BTreeMap<String, Item>;

impl Item {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Item::File { bytes, .. } => bytes,
            Item::Link(target) => target.as_bytes(),
        }
    }

    pub fn plan_at(&self, plan: &mut Planner, path: &Path) -> Result<()> {
        match self {
            Item::File { bytes, executable } => plan.create(path, bytes.clone(), *executable),
            Item::Link(target) => plan.link(path, Path::new(target)),
        }
    }
}

/// Reads the real `folder`. With a `source` around it, the result stands alone: a link to a file
/// elsewhere in that source becomes the file, and any other link out of the folder is refused.
pub fn read(folder: &Path, source: Option<&Path>, language: Language) -> Result<Tree> {
    let (disk, mut tree, mut room) = (Disk::default(), Tree::new(), TREE_BYTES);
    let mut waiting = vec![folder.to_owned()];
    while let Some(at) = waiting.pop() {
        let entries = disk
            .list(&at)
            .map_err(|error| Error::reading(&at)(error.into_io(std::io::ErrorKind::Other)))?;
        for entry in entries
            .iter()
            .filter(|entry| !entry.name.eq_ignore_ascii_case(".git") && entry.name != "__pycache__")
        {
            let path = at.join(&entry.name);
            let (name, (real, kind)) = (
                paths::slashed(&paths::relative(&path, folder)),
                disk.follow(&at, entry.name.as_ref()),
            );
            let target = (entry.kind == Kind::Link).then(|| disk.link_target(&path)).flatten();
            let stays_inside = |target: &Path| {
                real.starts_with(folder)
                    && paths::tidy(&Path::new("/top").join(&name).with_file_name(target)).starts_with("/top")
            };
            let item = match (target, kind) {
                (Some(target), _) if source.is_none() || stays_inside(&target) => Item::Link(paths::slashed(&target)),
                (None, Some(Kind::Folder)) => {
                    waiting.push(path);
                    continue;
                }
                (_, Some(Kind::File))
                    if real.starts_with(folder) || source.is_some_and(|source| real.starts_with(source)) =>
                {
                    let bytes = disk.read_in_real(&real, room).map_err(Error::reading(&real))?;
                    room -= bytes.len() as u64;
                    Item::File {
                        bytes,
                        executable: disk.about(&real).as_ref().is_some_and(is_executable),
                    }
                }
                (Some(_), _) => {
                    return Err(Error::Refused(
                        say!(
                            "{name} in {path} is a link that leaves the skill's folder.",
                            name,
                            path = paths::file_name(folder)
                        )
                        .to(language),
                    ));
                }
                (None, _) => continue,
            };
            tree.insert(name, item);
            if tree.len() > TREE_FILES {
                return Err(Error::Refused(
                    say!("{path} holds more than 20,000 files.", path = folder.display()).to(language),
                ));
            }
        }
    }
    Ok(tree)
}
