//! Collects steps into a plan. It sees the disk as the steps so far would leave it.

use super::journal::{self, Journal, Rewrites};
use super::step::{Blobs, Content, Step};
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::OPEN_BYTES;
use crate::base::paths;
use crate::base::stamp::stamp;
use crate::disk::{Disk, Node, built_in};
use crate::os::files;
use crate::os::files::Kind;
use crate::os::place::Place;
use crate::os::write::lock_folder;
use crate::store::Stored;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most that is copied in one go: the limits for an archive.
const TREE_BYTES: u64 = 512 << 20;
const TREE_FILES: usize = 20_000;

/// A change that has been worked out but not made.
#[derive(Clone, Default)]
pub struct Plan {
    /// What history will say of it.
    pub(crate) summary: String,
    pub(crate) notes: Vec<String>,
    pub(crate) steps: Vec<Step>,
    pub(crate) blobs: Blobs,
    /// The real files of the skills that it is about, as they are before it.
    pub(crate) subjects: Vec<PathBuf>,
    /// The skill to show afterwards.
    pub(crate) focus: Option<PathBuf>,
    /// The state that it would leave.
    pub(crate) disk: Disk,
}

#[derive(Clone)]
pub struct Planner<'a> {
    pub place: &'a Place,
    pub disk: Disk,
    pub plan: Plan,
    /// Real files, and the agent's lock that guards each.
    locks: Vec<(PathBuf, PathBuf)>,
    rewrites: Option<Rewrites>,
    /// How many steps the install records have been brought in line with.
    followed: usize,
}

impl<'a> Planner<'a> {
    pub fn new(place: &'a Place, disk: &Disk) -> Self {
        Self {
            place,
            disk: disk.clone(),
            plan: Plan::default(),
            locks: Vec::new(),
            rewrites: None,
            followed: 0,
        }
    }

    pub fn finish(self, summary: Phrase) -> Plan {
        let summary = self.place.word(summary);
        Plan {
            summary,
            disk: self.disk,
            ..self.plan
        }
    }

    /// The moves planned since this was last asked.
    pub fn unfollowed_moves(&mut self) -> Vec<Step> {
        let first = std::mem::replace(&mut self.followed, self.plan.steps.len());
        self.plan.steps[first..]
            .iter()
            .filter(|step| matches!(step, Step::Move { .. }))
            .cloned()
            .collect()
    }

    pub fn note(&mut self, note: Phrase) {
        let note = self.place.word(note);
        if !self.plan.notes.contains(&note) {
            self.plan.notes.push(note);
        }
    }

    /// Writes to `file` will hold the lock that Pi takes for it.
    pub fn guard_with_lock(&mut self, file: &Path) {
        self.locks
            .push((self.disk.real(file), self.disk.locate(&lock_folder(file))));
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.disk.read_up_to(path, 8 * OPEN_BYTES).map_err(Error::reading(path))
    }

    pub fn read_if_present(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.disk.exists(path).then(|| self.read(path)).transpose()
    }

    /// What the file held before a recent change of ours made it `current`.
    pub fn earlier_bytes(&mut self, path: &Path, current: &[u8]) -> Option<Vec<u8>> {
        let journal = Journal::of(self.place);
        let rewrites = self.rewrites.get_or_insert_with(|| journal::rewrites(&journal));
        let (id, earlier) = rewrites.get(&(self.disk.real(path), stamp(current)))?;
        journal.contents(*id, earlier).ok()
    }

    /// The file's contents before and after each of our recent changes to it, the latest first.
    pub fn past_edits(&mut self, path: &Path) -> impl Iterator<Item = [Vec<u8>; 2]> {
        let (journal, real) = (Journal::of(self.place), self.disk.real(path));
        let rewrites = self.rewrites.get_or_insert_with(|| journal::rewrites(&journal));
        let mut edits: Vec<_> = rewrites
            .iter()
            .filter(|((file, _), _)| *file == real)
            .map(|((_, new), (id, old))| (*id, old.clone(), new.clone()))
            .collect();
        edits.sort();
        edits.into_iter().rev().filter_map(move |(id, old, new)| {
            Some([journal.contents(id, &old).ok()?, journal.contents(id, &new).ok()?])
        })
    }

    /// Sets a file's run bit wherever its read bit is set.
    pub fn make_executable(&mut self, real: &Path) -> Result<()> {
        let before = self.content(&self.disk.clone(), real, OPEN_BYTES)?;
        if let Content::File {
            stamp,
            mode: Some(mode),
        } = &before
        {
            let after = Content::File {
                stamp: stamp.clone(),
                mode: Some(mode | (mode & 0o444) >> 2),
            };
            self.put(real, Some(before), Some(after));
        }
        Ok(())
    }

    fn file(&mut self, bytes: impl Into<Arc<[u8]>>, mode: Option<u32>) -> Content {
        let bytes = bytes.into();
        let stamp = stamp(&bytes);
        self.plan.blobs.insert(stamp.clone(), bytes);
        Content::File { stamp, mode }
    }

    fn put(&mut self, at: &Path, before: Option<Content>, after: Option<Content>) {
        self.disk.pretend(
            at,
            after.as_ref().map(|content| match content {
                Content::File { stamp, .. } => Node::File(self.plan.blobs[stamp].clone()),
                Content::Link { target } => Node::Link(target.to_path_buf()),
                Content::Folder { .. } => Node::Folder,
            }),
        );
        let lock = self
            .locks
            .iter()
            .find(|(file, _)| file == at)
            .map(|(_, lock)| Stored::from(lock));
        // Several edits of one file in a row are one write.
        if let Some(Step::Put {
            path,
            after: earlier @ Some(Content::File { .. }),
            ..
        }) = self.plan.steps.last_mut()
            && **path == *at
            && let (Some(Content::File { stamp, .. }), Some(Content::File { stamp: new, mode: None })) =
                (earlier, &after)
        {
            return stamp.clone_from(new);
        }
        self.plan.steps.push(Step::Put {
            path: Stored::from(&at),
            before,
            after,
            lock,
        });
    }

    /// Refuses early, so that a preview does not promise what the disk will refuse.
    fn writable(&self, path: &Path) -> Result<()> {
        // Windows sets the flag on folders for other reasons.
        let about = self
            .disk
            .about(&self.disk.real(path))
            .filter(|about| about.is_file() || cfg!(unix));
        if built_in::holds(path) || about.is_some_and(|about| about.permissions().readonly()) {
            Err(Error::ReadOnly(path.to_owned()))
        } else {
            Ok(())
        }
    }

    /// The real location for something new, with the folders above it planned.
    fn make_room(&mut self, path: &Path) -> Result<PathBuf> {
        if self.disk.kind(path).is_some() {
            return Err(Error::Taken(path.to_owned()));
        }
        self.folder(paths::parent(path))?;
        self.writable(paths::parent(path))?;
        Ok(self.disk.locate(path))
    }

    pub fn folder(&mut self, path: &Path) -> Result<()> {
        match self.disk.resolve(path) {
            (_, Some(Kind::Folder)) => Ok(()),
            (_, Some(_)) => Err(self
                .place
                .refuse(say!("{path} is in the way: it is not a folder.", path = path.display()))),
            (real, None) if real.parent().is_none() => Err(Error::reading(path)(std::io::ErrorKind::NotFound.into())),
            (real, None) => self
                .make_room(&real)
                .map(|at| self.put(&at, None, Some(Content::Folder { mode: None }))),
        }
    }

    pub fn create(&mut self, path: &Path, bytes: Vec<u8>, executable: bool) -> Result<()> {
        let (at, content) = (self.make_room(path)?, self.file(bytes, executable.then_some(0o755)));
        self.put(&at, None, Some(content));
        Ok(())
    }

    /// Writes `after` where `before` was read. A linked file is written at its target.
    pub fn replace(&mut self, path: &Path, before: Option<Vec<u8>>, after: Vec<u8>) -> Result<()> {
        let real = self.disk.real(path);
        let Some(before) = before else {
            return self.create(&real, after, false);
        };
        if before == after {
            return Ok(());
        }
        self.writable(path)?;
        self.writable(paths::parent(&real))?;
        let (before, after) = (self.file(before, None), self.file(after, None));
        self.put(&real, Some(before), Some(after));
        Ok(())
    }

    pub fn link(&mut self, path: &Path, target: &Path) -> Result<()> {
        let at = self.make_room(path)?;
        self.put(
            &at,
            None,
            Some(Content::Link {
                target: Stored::from(&target),
            }),
        );
        Ok(())
    }

    /// Links `path` to `real`: by a relative path if both are in the project or both elsewhere in the home.
    pub fn link_to(&mut self, path: &Path, real: &Path) -> Result<()> {
        if built_in::holds(real) {
            return Err(self
                .place
                .refuse(say!("A built-in skill can be copied, but not linked to.")));
        }
        let (at, home) = (self.disk.locate(path), self.disk.real(&self.place.home));
        let area = |path: &Path| {
            [&self.place.project, &home]
                .iter()
                .position(|top| path.starts_with(top))
        };
        let near = area(&at).is_some() && area(&at) == area(real) && !cfg!(windows);
        self.link(
            path,
            &if near {
                paths::relative(real, paths::parent(&at))
            } else {
                real.to_owned()
            },
        )
    }

    /// Removes a file or a link. Its contents stay in the journal.
    pub fn delete_file(&mut self, path: &Path) -> Result<()> {
        let at = self.disk.locate(path);
        let before = self.content(&self.disk.clone(), &at, TREE_BYTES)?;
        self.put(&at, Some(before), None);
        Ok(())
    }

    pub fn delete_folder_if_empty(&mut self, path: &Path) -> Result<()> {
        let at = self.disk.locate(path);
        if self.disk.kind(&at) == Some(Kind::Folder) && self.disk.list(&at).is_ok_and(|entries| entries.is_empty()) {
            self.delete_file(&at)?;
        }
        Ok(())
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        let from = self.disk.locate(from);
        self.writable(paths::parent(&from))?;
        if self.disk.locate(to).starts_with(&from) {
            return Err(self
                .place
                .refuse(say!("{path} cannot move into itself.", path = from.display())));
        }
        if self.differs_in_case_alone(&from, to) {
            // Where the disk ignores case, the new name counts as taken until the old one is gone.
            let between = from.with_file_name(format!(".{}.renaming", paths::file_name(&from)));
            self.rename(&from, &between)?;
            self.disk.pretend(&self.disk.locate(to), None);
            return self.rename(&between, to);
        }
        let to = self.make_room(to)?;
        self.disk.pretend_moved(&from, &to);
        self.plan.steps.push(Step::Move {
            from: Stored::from(&from),
            to: Stored::from(&to),
        });
        Ok(())
    }

    fn differs_in_case_alone(&self, from: &Path, to: &Path) -> bool {
        let is_listed = || {
            self.disk
                .list(paths::parent(from))
                .is_ok_and(|entries| entries.iter().any(|entry| Some(&*entry.name) == to.file_name()))
        };
        self.disk.locate(to).parent() == from.parent()
            && paths::file_name(from).to_lowercase() == paths::file_name(to).to_lowercase()
            && !is_listed()
    }

    /// Copies a file or a whole folder. The copy is writable, whatever the original was.
    pub fn copy(&mut self, real: &Path, to: &Path) -> Result<()> {
        let tree = self.tree(real)?;
        let to = self.make_room(to)?;
        for (path, mut content) in tree {
            if let Content::File { mode: Some(mode), .. } | Content::Folder { mode: Some(mode) } = &mut content {
                *mode |= 0o200;
            }
            self.put(&paths::moved(&path, real, &to).unwrap_or(path), None, Some(content));
        }
        Ok(())
    }

    /// Everything at and below `real` as it is now, folders before what they hold.
    pub fn tree(&mut self, real: &Path) -> Result<Vec<(PathBuf, Content)>> {
        let (disk, mut room) = (self.disk.fresh(), TREE_BYTES);
        let (mut tree, mut waiting) = (Vec::new(), vec![real.to_owned()]);
        while let Some(path) = waiting.pop() {
            let content = self.content(&disk, &path, room)?;
            match &content {
                Content::File { stamp, .. } => room = room.saturating_sub(self.plan.blobs[stamp].len() as u64),
                Content::Folder { .. } => {
                    let entries = disk
                        .list(&path)
                        .map_err(|error| Error::reading(&path)(error.into_io(std::io::ErrorKind::Other)))?;
                    waiting.extend(entries.iter().rev().map(|entry| path.join(&entry.name)));
                }
                Content::Link { .. } => {}
            }
            tree.push((path, content));
            if tree.len() > TREE_FILES {
                return Err(self.place.refuse(say!(
                    "{path} holds more than 20,000 files, which is too many to copy.",
                    path = real.display()
                )));
            }
        }
        Ok(tree)
    }

    fn content(&mut self, disk: &Disk, at: &Path, limit: u64) -> Result<Content> {
        let mode = disk.about(at).as_ref().and_then(files::mode);
        Ok(match (disk.kind(at), disk.link_target(at)) {
            (_, Some(target)) => Content::Link {
                target: Stored::from(&target),
            },
            (Some(Kind::Folder), _) => Content::Folder { mode },
            _ => self.file(disk.read_up_to(at, limit).map_err(Error::reading(at))?, mode),
        })
    }
}

impl Plan {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// What history will say of it.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// What the user should know before they agree.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The plan without its picture of the disk, for holding on to.
    pub(crate) fn detached(self) -> Plan {
        Plan {
            disk: Default::default(),
            ..self
        }
    }
}
