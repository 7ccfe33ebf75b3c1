//! Collects steps into a plan. It sees the disk as the steps so far would leave it.

use super::blob::{Blob, Blobs};
use super::journal::{Journal, PastEdit};
use super::plan::{Note, NoteSeverity, Plan};
use super::rehearsal;
use super::step::{Content, Step};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::{Phrase, msg};
use crate::base::limits::{OPEN_BYTES, TREE_BYTES, TREE_FILES};
use crate::base::{paths, text};
use crate::disk::{Clutter, Disk, PlannedEntry, built_in};
use crate::os::environment::Environment;
use crate::os::files::{self, Kind};
use crate::os::{folder_lock, links, platform};
use crate::store::{Record, StoredPath, records};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Planner<'a> {
    pub env: &'a Environment,
    pub disk: Disk,
    /// The file for a project's settings, for an agent that has a choice of several.
    pub project_settings: Option<PathBuf>,
    pub(super) plan: Plan,
    noted: HashSet<String>,
    /// The step that rewrites each file, as long as the file has stayed where it is.
    edited: BTreeMap<PathBuf, usize>,
    /// Real files, and the agent's lock that guards each.
    pub(super) locks: HashMap<PathBuf, PathBuf>,
    past_edits: Option<Arc<HashMap<PathBuf, Vec<PastEdit>>>>,
    /// What is being copied in place of a link to it, the outermost first.
    pub(super) standing_in: Vec<PathBuf>,
}

impl<'a> Planner<'a> {
    pub fn new(env: &'a Environment, disk: &Disk) -> Self {
        Self {
            env,
            disk: disk.clone(),
            project_settings: None,
            plan: Plan::default(),
            locks: HashMap::new(),
            noted: HashSet::new(),
            edited: BTreeMap::new(),
            past_edits: None,
            standing_in: Vec::new(),
        }
    }

    /// Goes on from steps that were worked out elsewhere. `disk` is as they would leave it.
    pub(super) fn after(env: &'a Environment, disk: &Disk, steps: Vec<Step>) -> Self {
        let mut planner = Self::new(env, disk);
        planner.plan.steps = steps;
        planner
    }

    pub fn finish(mut self, summary: Phrase) -> Plan {
        self.plan
            .steps
            .retain(|step| !matches!(step, Step::Put { before, after, .. } if before == after));
        self.plan.notes.sort_by_key(|note| note.severity);
        let now = Disk::default();
        self.plan
            .relied_on
            .par_iter_mut()
            .for_each(|(path, digest)| *digest = rehearsal::digest_of(&now, path));
        Plan {
            summary,
            disk: self.disk,
            ..self.plan
        }
    }

    pub(super) fn into_blobs(self) -> Blobs {
        self.plan.blobs
    }

    pub fn steps(&self) -> &[Step] {
        &self.plan.steps
    }

    pub fn remember(&mut self, project: &Path) {
        self.plan.projects.push(project.to_owned());
    }

    pub fn mark_as_upkeep(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.plan.upkeep.extend(paths);
    }

    pub fn focus_on(&mut self, skill: Option<PathBuf>) {
        self.plan.focus = skill;
    }

    /// Refuses the plan if what is at this located path changes before the plan is applied.
    pub fn rely_on(&mut self, path: &Path) {
        self.plan.relied_on.push((path.to_owned(), String::new()));
    }

    pub fn note(&mut self, phrase: Phrase) {
        self.add_note(NoteSeverity::Info, phrase);
    }

    pub fn warn(&mut self, phrase: Phrase) {
        self.add_note(NoteSeverity::Warning, phrase);
    }

    fn add_note(&mut self, severity: NoteSeverity, phrase: Phrase) {
        if self.noted.insert(phrase.english()) {
            self.plan.notes.push(Note { severity, phrase });
        }
    }

    /// Writes to `file` will hold the lock that its agent takes for it.
    pub fn guard_with_lock(&mut self, file: &Path) {
        self.locks
            .insert(self.disk.real(file), self.disk.resolve_parents(&folder_lock::of(file)));
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        if let Some(bytes) = self.disk.known_settings(path) {
            return Ok(bytes.to_vec());
        }
        self.disk.read_up_to(path, 8 * OPEN_BYTES).map_err(Error::reading(path))
    }

    pub fn read_if_present(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.disk.exists(path).then(|| self.read(path)).transpose()
    }

    /// Our recent edits of a file, the latest first. They only improve a plan, so a journal that fails us gives none.
    fn edits_of(&mut self, path: &Path) -> Vec<PastEdit> {
        let all = self
            .past_edits
            .get_or_insert_with(|| Journal::of(self.env).recent_edits().unwrap_or_default().into());
        all.get(&self.disk.real(path)).cloned().unwrap_or_default()
    }

    /// What the file held before a recent change of ours made it `current`.
    pub fn earlier_bytes(&mut self, path: &Path, current: &[u8]) -> Option<Vec<u8>> {
        let current = hash(current);
        let edit = self.edits_of(path).into_iter().find(|edit| edit.after == current)?;
        Journal::of(self.env).contents(edit.change, &edit.before).ok()
    }

    /// The file's contents before and after each of our recent changes to it, the latest first.
    pub fn past_edits(&mut self, path: &Path) -> impl Iterator<Item = [Vec<u8>; 2]> {
        let journal = Journal::of(self.env);
        self.edits_of(path).into_iter().filter_map(move |edit| {
            Some([
                journal.contents(edit.change, &edit.before).ok()?,
                journal.contents(edit.change, &edit.after).ok()?,
            ])
        })
    }

    /// Sets a file's run bit wherever its read bit is set.
    pub fn make_executable(&mut self, real: &Path) -> Result<()> {
        let before = self.content(real, OPEN_BYTES)?;
        if let Content::File { hash, mode: Some(mode) } = &before {
            let after = Content::File {
                hash: hash.clone(),
                mode: Some(mode | (mode & 0o444) >> 2),
            };
            self.note_hard_links(real);
            self.put(real, Some(before), Some(after));
        }
        Ok(())
    }

    pub(super) fn note_hard_links(&mut self, real: &Path) {
        if self.disk.has_other_names(real) {
            self.note(msg!(
                "{path} is a hard link. It becomes a file of its own, and the others, as in a package store or a backup, keep the old contents.",
                path = self.env.show(real)
            ));
        }
    }

    fn file(&mut self, bytes: Vec<u8>, mode: Option<u32>) -> Content {
        let hash = hash(&bytes);
        self.plan.blobs.insert(hash.clone(), bytes.into());
        Content::File { hash, mode }
    }

    pub(super) fn put(&mut self, at: &Path, before: Option<Content>, after: Option<Content>) {
        self.disk.pretend(
            at,
            after.as_ref().map(|content| match content {
                Content::File { hash, .. } => match &self.plan.blobs[hash] {
                    Blob::Bytes(bytes) => PlannedEntry::File(bytes.clone()),
                    Blob::File(source) => PlannedEntry::Real(source.clone()),
                },
                Content::Link { target } => PlannedEntry::Link(target.to_path_buf()),
                Content::Folder { .. } => PlannedEntry::Folder,
            }),
        );
        let lock = self.locks.get(at).map(StoredPath::from);
        // Several edits of one file are one write.
        let earlier_step = self.edited.get(at).copied().or(self.plan.steps.len().checked_sub(1));
        if let Some(Step::Put {
            path,
            after: Some(Content::File { hash, .. }),
            ..
        }) = earlier_step.map(|index| &mut self.plan.steps[index])
            && **path == *at
            && let Some(Content::File { hash: new, mode: None }) = &after
        {
            return hash.clone_from(new);
        }
        if matches!(
            (&before, &after),
            (Some(Content::File { .. }), Some(Content::File { .. }))
        ) {
            self.edited.insert(at.to_owned(), self.plan.steps.len());
        } else {
            self.edited.remove(at);
        }
        self.plan.steps.push(Step::Put {
            path: StoredPath::from(&at),
            before,
            after,
            lock,
        });
    }

    /// Refuses early, so that a preview does not promise what the disk will refuse.
    pub fn writable(&self, path: &Path) -> Result<()> {
        // Windows sets the flag on folders for other reasons.
        let metadata = self
            .disk
            .metadata(&self.disk.real(path))
            .filter(|metadata| metadata.is_file() || !platform::IS_WINDOWS);
        if built_in::holds(path) || metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
            Err(Error::ReadOnly(path.to_owned()))
        } else {
            Ok(())
        }
    }

    /// The real location for something new, with the folders above it planned.
    pub(super) fn make_room(&mut self, path: &Path) -> Result<PathBuf> {
        let name = paths::file_name(path);
        if platform::IS_WINDOWS && !paths::is_name_on_windows(&name) {
            return Err(Error::Refused(msg!(
                "Windows allows no file or folder named {name}.",
                name
            )));
        }
        if self.disk.kind(path).is_some() {
            return Err(Error::Taken(path.to_owned()));
        }
        self.folder(paths::parent(path))?;
        self.writable(paths::parent(path))?;
        Ok(self.disk.resolve_parents(path))
    }

    pub fn folder(&mut self, path: &Path) -> Result<()> {
        self.folder_with_mode(path, None)
    }

    /// A folder that is there already keeps its mode.
    pub fn folder_with_mode(&mut self, path: &Path, mode: Option<u32>) -> Result<()> {
        match self.disk.resolve(path) {
            (_, Some(Kind::Folder)) => Ok(()),
            (_, Some(_)) => Err(Error::Refused(msg!(
                "{path} is in the way: it is not a folder.",
                path = self.env.show(path)
            ))),
            (real, None) if real.parent().is_none() => Err(Error::reading(path)(std::io::ErrorKind::NotFound.into())),
            (real, None) => self
                .make_room(&real)
                .map(|at| self.put(&at, None, Some(Content::Folder { mode }))),
        }
    }

    pub fn create(&mut self, path: &Path, bytes: Vec<u8>, executable: bool) -> Result<()> {
        self.create_with_mode(path, bytes, executable.then_some(0o755))
    }

    pub fn create_with_mode(&mut self, path: &Path, bytes: Vec<u8>, mode: Option<u32>) -> Result<()> {
        let at = self.make_room(path)?;
        let content = self.file(bytes, mode);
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
        self.note_hard_links(&real);
        let before = self.file(before, None);
        let after = self.file(after, None);
        self.put(&real, Some(before), Some(after));
        Ok(())
    }

    /// Gives a file other contents and permissions in one step.
    pub fn rewrite(&mut self, real: &Path, bytes: Vec<u8>, mode: u32) -> Result<()> {
        self.writable(paths::parent(real))?;
        self.note_hard_links(real);
        let before = self.content(real, TREE_BYTES)?;
        let after = self.file(bytes, Some(mode));
        self.put(real, Some(before), Some(after));
        Ok(())
    }

    /// Writes one of our own records as part of the plan, so that undo takes it back too.
    pub fn save(&mut self, file: &Path, record: &impl Record) -> Result<()> {
        let files = record.originals().into_iter().flat_map(|files| files.values());
        let texts = files.filter_map(|file| file.text.clone());
        self.plan.originals.extend(texts.map(|text| Blob::Bytes(text.into())));
        let before = self.read_if_present(file)?;
        self.replace(file, before, records::encode(self.env, record))
    }

    /// Removes a file or a link. Its contents stay in the journal.
    pub fn delete_file(&mut self, path: &Path) -> Result<()> {
        let at = self.disk.resolve_parents(path);
        let before = self.content(&at, TREE_BYTES)?;
        self.put(&at, Some(before), None);
        Ok(())
    }

    pub fn delete_folder_if_empty(&mut self, path: &Path) -> Result<()> {
        let at = self.disk.resolve_parents(path);
        if self.disk.kind(&at) == Some(Kind::Folder)
            && self
                .disk
                .list(&at)
                .is_ok_and(|entries| entries.iter().all(|entry| Clutter::is_litter(&entry.name)))
        {
            self.delete_file(&at)?;
        }
        Ok(())
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        let from = self.disk.resolve_parents(from);
        self.writable(paths::parent(&from))?;
        if self.differs_in_case_alone(&from, to) {
            // Where the disk ignores case, the new name counts as taken until the old one is gone.
            let between = from.with_file_name(format!(".{}.renaming", paths::file_name(&from)));
            self.rename(&from, &between)?;
            return self.rename(&between, to);
        }
        if self.disk.kind(&from) == Some(Kind::Folder) && self.disk.is_within(paths::parent(to), &from) {
            return Err(Error::Refused(msg!(
                "{path} cannot move into itself.",
                path = self.env.show(&from)
            )));
        }
        let to = self.make_room(to)?;
        let moved: Vec<_> = self
            .edited
            .range(from.clone()..)
            .map(|(path, _)| path.clone())
            .take_while(|path| path.starts_with(&from))
            .collect();
        for path in moved {
            self.edited.remove(&path);
        }
        self.rely_on(&from);
        self.disk.pretend_moved(&from, &to);
        self.plan.steps.push(Step::Move {
            from: StoredPath::from(&from),
            to: StoredPath::from(&to),
            digest: None,
        });
        Ok(())
    }

    fn differs_in_case_alone(&self, from: &Path, to: &Path) -> bool {
        let old = paths::file_name(from);
        let new = paths::file_name(to);
        let at = self.disk.resolve_parents(to);
        let is_free = at == from || self.disk.kind(&at).is_none();
        old != new && text::folded(&old) == text::folded(&new) && at.parent() == from.parent() && is_free
    }

    /// Copies a file or a whole folder. The copy is writable, whatever the original was.
    pub fn copy(&mut self, real: &Path, to: &Path) -> Result<()> {
        self.copy_without(real, to, &[])
    }

    pub fn copy_without(&mut self, real: &Path, to: &Path, spared: &[PathBuf]) -> Result<()> {
        let tree = self.tree(real)?;
        let to = self.make_room(to)?;
        let mut links = Vec::new();
        for (path, mut content) in tree {
            if paths::relative(&path, real).iter().any(Clutter::is_litter)
                || spared.iter().any(|top| path.starts_with(top))
            {
                continue;
            }
            if let Content::File { mode: Some(mode), .. } | Content::Folder { mode: Some(mode) } = &mut content {
                *mode |= 0o200;
            }
            let at = paths::moved(&path, real, &to).unwrap_or_else(|| path.clone());
            match content {
                Content::Link { target } if !links::means(&at, real).symbolic => links.push((path, at, target)),
                content => self.put(&at, None, Some(content)),
            }
        }
        // What stands in for a link needs its target to be there.
        for (original, at, target) in links {
            let aim = paths::tidy(&paths::parent(&original).join(&*target));
            self.link(&at, &paths::moved(&aim, real, &to).unwrap_or(aim))?;
        }
        Ok(())
    }

    /// Everything at and below `real` as it is now, folders before what they hold.
    pub fn tree(&mut self, real: &Path) -> Result<Vec<(PathBuf, Content)>> {
        let disk = self.disk.fresh();
        let mut paths = vec![real.to_owned()];
        if disk.kind(real) == Some(Kind::Folder) {
            for walked in disk.walk(real, &[]).take(TREE_FILES + 1) {
                paths.push(walked?.path);
            }
        }
        if paths.len() > TREE_FILES + 1 {
            let path = self.env.show(real);
            return Err(Error::Refused(msg!(
                "{path} holds more than 20,000 files, which is too many to copy.",
                path
            )));
        }
        let mut room = TREE_BYTES;
        let mut tree = Vec::new();
        for path in paths {
            let content = self.content_on(&disk, &path, room)?;
            if let Some(Blob::Bytes(bytes)) = content.hash().map(|hash| &self.plan.blobs[hash]) {
                room = room.saturating_sub(bytes.len() as u64);
            }
            tree.push((path, content));
        }
        Ok(tree)
    }

    fn content(&mut self, at: &Path, limit: u64) -> Result<Content> {
        self.content_on(&self.disk.clone(), at, limit)
    }

    fn content_on(&mut self, disk: &Disk, at: &Path, limit: u64) -> Result<Content> {
        let mode = disk.metadata(at).as_ref().and_then(files::mode);
        Ok(match (disk.kind(at), disk.link_target(at)) {
            (_, Some(target)) => Content::Link {
                target: StoredPath::from(&target),
            },
            (Some(Kind::Folder), _) => Content::Folder { mode },
            _ => self.file(disk.read_up_to(at, limit).map_err(Error::reading(at))?, mode),
        })
    }
}
