//! The walk through a root. It also goes where the agent does not, to report what is missed there.

use super::ignores::Ignores;
use crate::base::language::msg;
use crate::base::paths::child;
use crate::base::reason::{Code, Reason};
use crate::disk::Disk;
use crate::os::files::{FolderEntry, Kind};
use rayon::prelude::*;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

const DEPTH_LIMIT: usize = 32;
const FOLDER_LIMIT: usize = 200_000;
/// How far we look into a dot folder or `node_modules` that the agent passes over.
const SKIPPED_FOLDER_DEPTH: usize = 3;
/// How deep the quick test for a folder with nothing to report looks.
const BARE_LEVELS: usize = 5;
/// In bytes. No link's target is longer.
const LINK_LIMIT: u64 = 4_096;

/// One agent's way through a root. The root itself is at depth 0.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The depths of the folders whose `SKILL.md` counts.
    pub depths: RangeInclusive<usize>,
    /// The depths at which any `*.md` file counts.
    pub loose: Option<RangeInclusive<usize>>,
    /// A folder with a `SKILL.md` yields nothing else.
    pub stops_at_skill: bool,
    pub dot_folders: bool,
    pub node_modules: bool,
    pub linked_files: bool,
    pub ignore_files: bool,
    /// It asks the disk for `SKILL.md`, and so gets a `skill.md` where the disk ignores case. Others compare names.
    pub opens_by_name: bool,
}

pub const ANY_DEPTH: RangeInclusive<usize> = 0..=usize::MAX;

impl Walk {
    /// Takes every `SKILL.md` outside dot folders.
    pub const EVERYWHERE: Walk = Walk {
        depths: ANY_DEPTH,
        loose: None,
        stops_at_skill: false,
        dot_folders: false,
        node_modules: true,
        linked_files: true,
        ignore_files: false,
        opens_by_name: false,
    };

    pub fn through(&self, disk: &Disk, root: &Path) -> Vec<Found> {
        disk.once_for_root(root, self, || self.walk(disk, root))
    }

    fn walk(&self, disk: &Disk, root: &Path) -> Vec<Found> {
        let (real, kind) = disk.resolve(root);
        if kind == Some(Kind::Refused) {
            return vec![Found::refused(root.to_owned(), real)];
        }
        if kind != Some(Kind::Folder) {
            let dead = kind.is_none() && disk.kind(root) == Some(Kind::Link);
            return dead
                .then(|| Found::dead_link(disk, root.to_owned(), disk.resolve_parents(root)))
                .into_iter()
                .collect();
        }
        let walker = Walker {
            walk: self,
            disk,
            root,
            folders: AtomicUsize::new(0),
            bare_checks: AtomicUsize::new(0),
        };
        let top = Folder {
            path: root,
            real: &real,
            depth: 0,
            skip: None,
            in_skill: false,
            left: None,
            in_order: false,
            above: None,
        };
        let mut found = Vec::new();
        walker.visit(&top, &mut Ignores::default(), &mut found);
        found
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub path: PathBuf,
    pub real: PathBuf,
    /// Why the agent never reads it.
    pub skip: Option<Reason>,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    SkillFile,
    /// Any other Markdown file. It is a skill only if it looks like one.
    Loose,
    /// Nothing that can be opened.
    Closed,
}

impl Found {
    /// A file that was named outright.
    pub fn file(disk: &Disk, path: &Path) -> Found {
        Found {
            path: path.to_owned(),
            real: disk.real(path),
            skip: None,
            shape: Shape::SkillFile,
        }
    }

    fn closed(path: PathBuf, real: PathBuf, reason: Reason) -> Found {
        Found {
            path,
            real,
            skip: Some(reason),
            shape: Shape::Closed,
        }
    }

    fn refused(path: PathBuf, real: PathBuf) -> Found {
        Found::closed(
            path,
            real,
            Reason::from(Code::Unreadable).detail(msg!("permission is denied")),
        )
    }

    fn dead_link(disk: &Disk, path: PathBuf, at: PathBuf) -> Found {
        let target = disk.link_target(&at).unwrap_or_default();
        Found::closed(path, at, Reason::from(Code::DeadLink).detail(target.display()))
    }
}

struct Walker<'a> {
    walk: &'a Walk,
    disk: &'a Disk,
    root: &'a Path,
    folders: AtomicUsize,
    /// Counted apart, since a folder that is not bare is then walked too.
    bare_checks: AtomicUsize,
}

struct Folder<'a> {
    path: &'a Path,
    real: &'a Path,
    depth: usize,
    skip: Option<Reason>,
    in_skill: bool,
    /// Levels left to look into, where the agent does not come.
    left: Option<usize>,
    /// One folder's ignore rules may reach the next, so they are visited one by one.
    in_order: bool,
    above: Option<&'a Folder<'a>>,
}

/// A folder that some agents pass over.
fn is_set_apart(entry: &FolderEntry) -> bool {
    entry.name.as_encoded_bytes().starts_with(b".") || entry.name == "node_modules"
}

impl Walker<'_> {
    fn visit(&self, folder: &Folder, ignores: &mut Ignores, found: &mut Vec<Found>) {
        let entries = match self.open(folder) {
            Ok(entries) => entries,
            Err(reason) => {
                let matters = folder.skip.is_none() || !folder.in_skill;
                return found.extend(matters.then(|| Found::closed(folder.path.into(), folder.real.into(), reason)));
            }
        };
        let mut skip = folder.skip.clone();
        if self.walk.ignore_files && skip.is_none() {
            skip = ignores.add(self.disk, self.root, folder.path, &entries);
        }
        let own_entry = self.own_entry(folder, &entries);
        let own = own_entry.and_then(|entry| self.skill_file(folder, entry, &skip, ignores));
        let is_skill = entries
            .iter()
            .any(|entry| entry.kind != Kind::Folder && entry.name.eq_ignore_ascii_case("SKILL.md"));
        if let Some(own) = own
            .as_ref()
            .filter(|own| own.skip.is_none() && self.walk.stops_at_skill)
        {
            skip = Some(Reason::at(
                if folder.depth == 0 {
                    Code::FileInRoot
                } else {
                    Code::Nested
                },
                &own.path,
            ));
        }
        let taken = own.as_ref().and(own_entry).map(|entry| &entry.name);
        found.extend(own);
        let here = Folder {
            in_skill: folder.in_skill || (is_skill && folder.depth > 0),
            in_order: folder.in_order || (self.walk.ignore_files && skip.is_none() && Ignores::may_leak(&entries)),
            skip,
            ..*folder
        };
        let wanted = |entry: &&FolderEntry| taken != Some(&entry.name);
        if here.in_order || entries.len() < 16 {
            entries
                .iter()
                .filter(wanted)
                .for_each(|entry| self.enter(&here, entry, ignores, found));
        } else {
            let chunks = entries.par_iter().filter(wanted).fold(Vec::new, |mut found, entry| {
                self.enter(&here, entry, &mut ignores.clone(), &mut found);
                found
            });
            found.extend(chunks.collect::<Vec<_>>().into_iter().flatten());
        }
    }

    /// What the agent takes for the folder's `SKILL.md`.
    fn own_entry<'e>(&self, folder: &Folder, entries: &'e [FolderEntry]) -> Option<&'e FolderEntry> {
        let exact = entries.iter().find(|entry| entry.name == "SKILL.md");
        if exact.is_some() || !self.walk.opens_by_name {
            return exact;
        }
        let miscased = entries
            .iter()
            .find(|entry| entry.name.eq_ignore_ascii_case("SKILL.md"))?;
        let opened = self.disk.resolve_parents(&folder.real.join("SKILL.md"));
        (opened.file_name() == Some(&miscased.name)).then_some(miscased)
    }

    fn open(&self, folder: &Folder) -> Result<std::sync::Arc<[FolderEntry]>, Reason> {
        if folder.depth > DEPTH_LIMIT {
            return Err(Reason::from(Code::PastLimit).detail(msg!("it lies more than 32 folders deep")));
        }
        match self.folders.fetch_add(1, Ordering::Relaxed) {
            FOLDER_LIMIT => {
                Err(Reason::from(Code::PastLimit).detail(msg!("its skills folder holds more than 200,000 folders")))
            }
            count if count > FOLDER_LIMIT => Ok(Default::default()),
            _ => self
                .disk
                .list(folder.real)
                .map_err(|error| Reason::from(Code::Unreadable).detail(error)),
        }
    }

    fn target(&self, folder: &Folder, entry: &FolderEntry) -> (PathBuf, Option<Kind>) {
        match entry.kind {
            Kind::Link => self.disk.follow(folder.real, Path::new(&entry.name)),
            kind => (child(folder.real, &entry.name), Some(kind)),
        }
    }

    fn skill_file(
        &self,
        folder: &Folder,
        entry: &FolderEntry,
        skip: &Option<Reason>,
        ignores: &Ignores,
    ) -> Option<Found> {
        let path = child(folder.path, &entry.name);
        let (real, kind) = self.target(folder, entry);
        match kind {
            Some(Kind::Folder) => return None,
            Some(Kind::File) => {}
            Some(Kind::Refused) => return Some(Found::refused(path, real)),
            Some(_) => return Some(Found::closed(path, real, Code::NotAFile.into())),
            None => return Some(Found::dead_link(self.disk, path, child(folder.real, &entry.name))),
        }
        let depths = &self.walk.depths;
        let skip = skip
            .clone()
            .or_else(|| ignores.matching(self.root, &path, false))
            .or_else(|| match folder.depth {
                depth if depth < *depths.start() => Some(Code::NotInFolder.into()),
                depth if depth > *depths.end() => Some(Reason::from(Code::TooDeep).detail(depths.end())),
                _ => (entry.kind == Kind::Link && !self.walk.linked_files).then(|| Code::LinkedFile.into()),
            });
        Some(Found {
            path,
            real,
            skip,
            shape: Shape::SkillFile,
        })
    }

    /// Whether a folder inside a skill holds only plain files and such folders, and so can give no row. Most do.
    fn is_bare(&self, real: &Path, levels: usize) -> bool {
        let is_plain = |entry: &FolderEntry| match entry.kind {
            Kind::Link => false,
            _ if entry.name.eq_ignore_ascii_case("SKILL.md") => false,
            Kind::Folder => levels > 0 && !is_set_apart(entry) && self.is_bare(&child(real, &entry.name), levels - 1),
            _ => true,
        };
        self.bare_checks.fetch_add(1, Ordering::Relaxed) < FOLDER_LIMIT
            && self.disk.list(real).is_ok_and(|entries| entries.iter().all(is_plain))
    }

    fn enter(&self, folder: &Folder, entry: &FolderEntry, ignores: &mut Ignores, found: &mut Vec<Found>) {
        let takes_loose = self
            .walk
            .loose
            .as_ref()
            .is_some_and(|depths| depths.contains(&folder.depth));
        // Inside a skill, only another SKILL.md or a link matters, unless the agent reads loose or ignore files there.
        if folder.in_skill && (folder.skip.is_some() || (self.walk.loose.is_none() && !self.walk.ignore_files)) {
            let is_bare = || {
                !is_set_apart(entry)
                    && folder.left.is_none()
                    && folder.depth + BARE_LEVELS < DEPTH_LIMIT
                    && self.is_bare(&child(folder.real, &entry.name), BARE_LEVELS - 1)
            };

            match entry.kind {
                Kind::Folder if is_bare() => return,
                Kind::File if !entry.name.eq_ignore_ascii_case("SKILL.md") => return,
                _ => {}
            }
        }
        let name = crate::base::paths::text(entry.name.as_ref());
        let miscased = name.eq_ignore_ascii_case("SKILL.md");
        let is_markdown = name.ends_with(".md") && !name.starts_with('.');
        // A skill's own notes are not worth a row, unless the agent takes them for skills.
        let of_interest = miscased || (is_markdown && (!folder.in_skill || (takes_loose && folder.skip.is_none())));
        if matches!(entry.kind, Kind::File | Kind::Other) && !of_interest {
            return found.extend(self.link_as_text(folder, entry));
        }
        let path = child(folder.path, &entry.name);
        let (real, kind) = self.target(folder, entry);
        let skip = folder
            .skip
            .clone()
            .or_else(|| entry.name.to_str().is_none().then(|| Code::PathNotUtf8.into()));
        match kind {
            Some(Kind::Folder) => self.descend(folder, &name, (path, real), skip, ignores, found),
            Some(Kind::File) if of_interest => {
                let refusal = if miscased { Code::WrongFileName } else { Code::LooseFile };
                let skip = skip.or_else(|| ignores.matching(self.root, &path, false));
                let skip = skip.or_else(|| (!takes_loose || !is_markdown).then(|| refusal.into()));
                found.push(Found {
                    path,
                    real,
                    skip,
                    shape: if miscased { Shape::SkillFile } else { Shape::Loose },
                });
            }
            Some(Kind::Refused) if !folder.in_skill => found.push(Found::refused(path, real)),
            None if !folder.in_skill && folder.left.is_none() && !name.starts_with('.') => {
                found.push(Found::dead_link(self.disk, path, child(folder.real, &entry.name)));
            }
            _ => {}
        }
    }

    /// Where git makes no links, it writes each as a file that holds the target's path.
    fn link_as_text(&self, folder: &Folder, entry: &FolderEntry) -> Option<Found> {
        if folder.depth > 0 || entry.kind != Kind::File || is_set_apart(entry) {
            return None;
        }
        let real = child(folder.real, &entry.name);
        let target = String::from_utf8(self.disk.read_up_to(&real, LINK_LIMIT).ok()?).ok()?;
        let is_path = target.starts_with('.') && !target.contains(char::is_control);
        let leads_to_skill = is_path && self.disk.is_file(&folder.real.join(&target).join("SKILL.md"));
        let reason = Reason::from(Code::LinkAsText).detail(target);
        leads_to_skill.then(|| Found::closed(child(folder.path, &entry.name), real, reason))
    }

    fn descend(
        &self,
        folder: &Folder,
        name: &str,
        (path, real): (PathBuf, PathBuf),
        mut skip: Option<Reason>,
        ignores: &mut Ignores,
        found: &mut Vec<Found>,
    ) {
        if std::iter::successors(Some(folder), |folder| folder.above)
            .any(|above| above.real.as_os_str() == real.as_os_str())
        {
            let at = folder.real.join(name);
            return found
                .extend((!folder.in_skill).then(|| Found::closed(path, at, Reason::at(Code::LinkLoop, &real))));
        }
        let is_dot = name.starts_with('.');
        let is_modules = name == "node_modules";
        if (is_dot && !self.walk.dot_folders) || (is_modules && !self.walk.node_modules) {
            skip = skip.or_else(|| Some(Reason::from(Code::FolderSkipped).detail(name)));
        }
        skip = skip.or_else(|| ignores.matching(self.root, &path, true));
        let depth = folder.depth + 1;
        let mut left = folder.left.map(|left| left - 1);
        let linked_out = || folder.in_skill && !real.starts_with(folder.real);
        if (skip.is_some() || depth > *self.walk.depths.end()) && (is_dot || is_modules || linked_out()) {
            let clutter = name == ".git" || (is_modules && folder.in_skill);
            left = Some(if clutter {
                0
            } else {
                left.unwrap_or(SKIPPED_FOLDER_DEPTH)
            });
        }
        if left == Some(0) {
            return;
        }
        let below = Folder {
            path: &path,
            real: &real,
            depth,
            skip,
            left,
            in_skill: folder.in_skill,
            in_order: folder.in_order,
            above: Some(folder),
        };
        let inherited = ignores.len();
        self.visit(&below, ignores, found);
        if !folder.in_order {
            ignores.truncate(inherited);
        }
    }
}

/// Every skill file below a folder, by no agent's rules. Dependencies and git's own files are left out.
pub fn skill_files(disk: &Disk, folder: &Path) -> Vec<PathBuf> {
    let walk = Walk {
        dot_folders: true,
        node_modules: false,
        ..Walk::EVERYWHERE
    };
    let is_foreign = |path: &Path| {
        path.strip_prefix(folder)
            .is_ok_and(|rest| rest.iter().any(|part| part == "node_modules" || part == ".git"))
    };
    let mut seen = std::collections::HashSet::new();
    let found = walk
        .through(disk, folder)
        .into_iter()
        .filter(|found| found.shape == Shape::SkillFile && !is_foreign(&found.path));
    found
        .filter(|found| seen.insert(found.real.clone()))
        .map(|found| found.path)
        .collect()
}
