//! A skill's files held in memory, by their paths inside it.

use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::{TREE_BYTES, TREE_FILES};
use crate::base::{paths, text};
use crate::disk::private::{PrivacyRule, Private};
use crate::disk::{Clutter, Disk};
use crate::edit::Planner;
use crate::os::files::{self, Kind};
use crate::os::platform;
use crate::review::{self, Content, Review};
use crate::store::listing::FileState;
pub use crate::store::listing::OWN_FILE;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// What never counts as part of a skill that travels.
pub const LEFT_OUT: [Clutter; 3] = [Clutter::Litter, Clutter::Cache, Clutter::Git];
/// As many links as Linux follows in one path.
const HOPS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    File { bytes: Vec<u8>, mode: Mode },
    Link(String),
}

/// What of a file's permissions travels with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mode {
    pub executable: bool,
    /// Only its owner may read it.
    pub private: bool,
}

pub type Tree = BTreeMap<String, Item>;

impl Mode {
    pub fn of(bits: Option<u32>) -> Self {
        let bits = bits.unwrap_or(0o644);
        Self {
            executable: bits & 0o100 != 0,
            private: bits & 0o444 == 0o400,
        }
    }

    /// `None` leaves them to the user's umask.
    pub fn bits(self) -> Option<u32> {
        match (self.private, self.executable) {
            (true, true) => Some(0o700),
            (true, false) => Some(0o600),
            (false, true) => Some(0o755),
            (false, false) => None,
        }
    }
}

impl Item {
    pub fn plain(bytes: Vec<u8>) -> Self {
        Item::File {
            bytes,
            mode: Mode::default(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Item::File { bytes, .. } => bytes,
            Item::Link(target) => target.as_bytes(),
        }
    }

    pub fn mode(&self) -> Mode {
        match self {
            Item::File { mode, .. } => *mode,
            Item::Link(_) => Mode::default(),
        }
    }

    pub fn target(&self) -> Option<String> {
        match self {
            Item::File { .. } => None,
            Item::Link(target) => Some(target.clone()),
        }
    }

    pub fn state(&self) -> FileState {
        let state = match self {
            Item::File { bytes, .. } => FileState::of_bytes(bytes),
            Item::Link(target) => FileState::link(target.clone()),
        };
        FileState {
            executable: Some(self.mode().executable),
            ..state
        }
    }

    pub fn plan_at(&self, plan: &mut Planner, path: &Path) -> Result<()> {
        match self {
            Item::File { bytes, mode } => plan.create_with_mode(path, bytes.clone(), mode.bits()),
            Item::Link(target) => plan.link(path, Path::new(target)),
        }
    }
}

pub fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() || rest.is_empty() {
        format!("{folder}{rest}")
    } else {
        format!("{folder}/{rest}")
    }
}

/// Whether `path` is `folder` or lies below it. The empty folder is the top.
pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// All that is below `folder`, by the rest of its path.
pub fn below<'a, T>(all: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
    let prefix = if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    };
    let from_there = all.range(prefix.clone()..);
    from_there.map_while(move |(path, value)| Some((path.strip_prefix(&prefix)?, value)))
}

/// Where `path` leads through links, unless that is above the top or in a circle.
pub fn resolve(path: &str, target_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut waiting: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
    let mut reached: Vec<String> = Vec::new();
    let mut hops = 0;
    while let Some(part) = waiting.pop() {
        match &*part {
            "" | "." => continue,
            ".." => {
                reached.pop()?;
                continue;
            }
            _ => reached.push(part),
        }
        if let Some(target) = target_of(&reached.join("/")) {
            hops += 1;
            if hops > HOPS || target.starts_with('/') || target.contains(['\\', ':']) {
                return None;
            }
            reached.pop();
            waiting.extend(target.rsplit('/').map(str::to_owned));
        }
    }
    Some(reached.join("/"))
}

/// With each link replaced by the files that it leads to. One that leads to none goes.
pub fn without_links<T: Clone>(
    all: &BTreeMap<String, T>,
    target_of: impl Fn(&T) -> Option<String>,
) -> BTreeMap<String, T> {
    let mut flat = BTreeMap::new();
    for path in all.keys() {
        let Some(real) = resolve(path, |path| target_of(all.get(path)?)) else {
            continue;
        };
        if let Some(value) = all.get(&real) {
            flat.insert(path.clone(), value.clone());
        } else if !is_within(path, &real) {
            for (rest, _) in below(all, &real).take(TREE_FILES.saturating_sub(flat.len())) {
                let inner = resolve(&join(&real, rest), |path| target_of(all.get(path)?));
                if let Some(value) = inner.and_then(|inner| all.get(&inner)) {
                    flat.insert(join(path, rest), value.clone());
                }
            }
        }
    }
    flat
}

/// What the `new` files can do that the `old` could not.
pub fn what_is_new(old: &Tree, new: &Tree) -> Review {
    review::between(old, new, |_, item| match item {
        Item::File { bytes, .. } => Content::Bytes(bytes.into()),
        Item::Link(target) => Content::Link(target.clone()),
    })
}

pub fn has_same_modes(one: &Tree, other: &Tree) -> bool {
    one.values().map(Item::mode).eq(other.values().map(Item::mode))
}

/// A source's tree in the form that this system and its agents need.
pub fn as_installed(mut tree: Tree) -> Tree {
    // Agents on Linux find the file under no other spelling.
    let spelling = tree.keys().find(|path| path.eq_ignore_ascii_case(OWN_FILE)).cloned();
    if let Some(own) = spelling.and_then(|spelling| tree.remove(&spelling)) {
        tree.insert(OWN_FILE.into(), own);
    }
    // Windows lets only a developer make links.
    if platform::IS_WINDOWS {
        without_links(&tree, Item::target)
    } else {
        tree
    }
}

/// What keeps the tree off some systems. It is an error on those, and a warning elsewhere.
pub fn portability(tree: &Tree) -> Result<Vec<Phrase>> {
    let mut warnings = Vec::new();
    let mut spellings = HashMap::new();
    for path in tree.keys() {
        let mut faults = Vec::new();
        if !path.split('/').all(paths::is_name_on_windows) {
            faults.push((msg!("Windows allows no file named {path}.", path), platform::IS_WINDOWS));
        }
        if let Some(other) = spellings.insert(text::folded(path), path) {
            let fault = msg!("{path} and {other} are one file on macOS and Windows.", path, other);
            faults.push((fault, platform::IS_WINDOWS || platform::IS_MACOS));
        }
        for (fault, holds_here) in faults {
            if holds_here {
                return Err(Error::Refused(fault));
            }
            warnings.push(fault);
        }
    }
    Ok(warnings)
}

pub fn misnamed(path: &str) -> Phrase {
    msg!(
        "The name of {path} is not UTF-8, so it would not arrive as it is. Rename it first.",
        path
    )
}

/// What becomes of the links in a folder.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    Kept,
    /// The result stands alone: a link to elsewhere in this source becomes what it leads to, and any other link out
    /// of the folder is refused.
    WithinSource(&'a Path),
    /// The result is for another machine: every link becomes what it leads to.
    Followed,
}

/// Reads the real `folder`.
pub fn read(folder: &Path, links: Links) -> Result<Tree> {
    read_on(&Disk::default(), folder, links)
}

/// The same on a disk that may be a planned one.
pub fn read_on(disk: &Disk, folder: &Path, links: Links) -> Result<Tree> {
    read_sparing(disk, folder, links, &LEFT_OUT, &mut |_| false)
}

/// What may leave this machine, with every link followed, and what may not. `is_shared` overrules that for a path.
pub fn read_to_share(disk: &Disk, folder: &Path, is_shared: impl Fn(&str) -> bool) -> Result<(Tree, Vec<Private>)> {
    let mut rule = PrivacyRule::new(disk, folder);
    let mut private = Vec::new();
    let mut stays = |name: &Path| {
        rule.judge(name)
            .filter(|_| !is_shared(&paths::slashed(name)))
            .map(|found| private.push(found))
            .is_some()
    };
    let tree = read_sparing(
        disk,
        folder,
        Links::Followed,
        &[Clutter::Litter, Clutter::Git],
        &mut stays,
    )?;
    Ok((tree, private))
}

fn read_sparing(
    disk: &Disk,
    folder: &Path,
    links: Links,
    clutter: &[Clutter],
    is_spared: &mut dyn FnMut(&Path) -> bool,
) -> Result<Tree> {
    let mut reader = Reader {
        disk,
        links,
        clutter,
        is_spared,
        tree: Tree::new(),
        room: TREE_BYTES,
        above: Vec::new(),
    };
    reader.folder(folder, Path::new(""))?;
    Ok(reader.tree)
}

struct Reader<'a> {
    disk: &'a Disk,
    links: Links<'a>,
    clutter: &'a [Clutter],
    /// Asked of each path in the tree.
    is_spared: &'a mut dyn FnMut(&Path) -> bool,
    tree: Tree,
    room: u64,
    /// The real folders being read: the skill's own, and those that links have led to.
    above: Vec<PathBuf>,
}

impl Reader<'_> {
    /// `prefix` is the folder's path in the tree.
    fn folder(&mut self, folder: &Path, prefix: &Path) -> Result<()> {
        self.above.push(folder.to_owned());
        let mut walk = self.disk.walk(folder, self.clutter);
        while let Some(walked) = walk.next() {
            let walked = walked?;
            let name = prefix.join(paths::relative(&walked.path, folder));
            if (self.is_spared)(&name) {
                walk.skip_folder();
                continue;
            }
            if name.to_str().is_none() {
                return Err(Error::Refused(misnamed(&paths::text(&walked.path))));
            }
            match walked.kind {
                Kind::File => self.file(&walked.path, &name)?,
                Kind::Link => self.link(&walked.path, &name)?,
                _ => {}
            }
            if self.tree.len() > TREE_FILES {
                return Err(Error::Refused(msg!(
                    "{path} holds more than 20,000 files.",
                    path = folder.display()
                )));
            }
        }
        self.above.pop();
        Ok(())
    }

    fn file(&mut self, real: &Path, name: &Path) -> Result<()> {
        let bytes = self.disk.read_in_real(real, self.room).map_err(Error::reading(real))?;
        self.room -= bytes.len() as u64;
        let mode = Mode::of(self.disk.metadata(real).as_ref().and_then(files::mode));
        self.tree.insert(paths::slashed(name), Item::File { bytes, mode });
        Ok(())
    }

    fn link(&mut self, at: &Path, name: &Path) -> Result<()> {
        let top = &self.above[0];
        let target = self.disk.link_target(at).unwrap_or_default();
        let (real, kind) = self.disk.resolve(at);
        let as_written = paths::tidy(&Path::new("/top").join(name).with_file_name(&target));
        let stays_inside = self.above.len() == 1 && real.starts_with(top) && as_written.starts_with("/top");
        let (is_kept, may_follow) = match self.links {
            Links::Kept => (true, false),
            Links::WithinSource(source) => (stays_inside, real.starts_with(source)),
            Links::Followed => (false, true),
        };
        if is_kept {
            self.tree
                .insert(paths::slashed(name), Item::Link(paths::slashed(&target)));
            return Ok(());
        }
        let is_loop = at.starts_with(&real) || self.above.iter().any(|folder| folder.starts_with(&real));
        match kind {
            Some(Kind::File) if may_follow => self.file(&real, name),
            Some(Kind::Folder) if may_follow && !is_loop => self.folder(&real, name),
            _ if may_follow => Err(Error::Refused(msg!(
                "{name} in {path} is a link to nothing, or to a folder above it.",
                name = paths::slashed(name),
                path = paths::file_name(top)
            ))),
            _ => Err(Error::Refused(msg!(
                "{name} in {path} is a link that leaves the skill's folder.",
                name = paths::slashed(name),
                path = paths::file_name(top)
            ))),
        }
    }
}
