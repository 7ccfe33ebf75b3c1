//! A source, fetched and laid out for reading, with one offer for each name in it.

use super::Progress;
use super::address::{self, Wanted};
use super::fetcher::{FetchedSource, Fetcher};
use super::found::{self, FoundSkill};
use super::source::{Source, unfetchable};
use super::tree::{self, Item, Links, OWN_FILE, Tree};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::TREE_BYTES;
use crate::base::{paths, text};
use crate::disk::Disk;
use crate::os::environment::Environment;
use crate::os::staging::Staging;
use crate::os::write;
use crate::survey::{Handle, Survey};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// How many names a note lists.
const LISTED: usize = 12;

/// One skill of a source.
#[derive(Clone, Debug, Serialize, ts_rs::TS)]
pub struct Offer {
    /// As it calls itself.
    pub name: String,
    /// On one line, with secrets masked.
    pub description: String,
    /// The name that its folder gets, which is safe whatever the skill calls itself.
    pub folder: String,
    /// Where it is in the source.
    pub subpath: String,
    /// The real file.
    #[serde(skip)]
    pub file: PathBuf,
    /// The source's other builds of it, the most general first.
    #[serde(skip)]
    others: Vec<Offer>,
    /// Its files that only their owner may read, which the staged copies do not show.
    #[serde(skip)]
    private: Vec<String>,
}

/// The staging folder goes when this does.
#[derive(Debug)]
pub struct Staged {
    _staging: Staging,
    pub source: Source,
    /// The real folder of a source that is one.
    pub local_folder: Option<PathBuf>,
    /// For a repository, the commit that was fetched.
    pub commit: Option<String>,
    /// In the order of their paths.
    pub offers: Vec<Offer>,
    /// What the user should know before they install.
    pub notes: Vec<String>,
}

impl Staged {
    /// A relative path in `source` starts at `here`. With `names`, it fetches those skills alone, which may be internal
    /// or lie inside another.
    pub fn fetch(
        env: &Environment,
        source: &str,
        names: &[String],
        here: &Path,
        progress: &Progress,
    ) -> Result<Staged> {
        let mut wanted = address::parse(source, env, here)?;
        if !names.is_empty() {
            wanted.names = names.to_vec();
        }
        let mut fetcher = Fetcher::new(env, progress);
        settle_reference(&mut wanted, &mut fetcher)?;
        let uncommitted = settle_repository(&mut wanted, &mut fetcher);
        let snapshot = fetcher.fetch(&wanted.source, &wanted.names)?;
        let mut stager = Stager {
            snapshot: &snapshot,
            staging: Staging::new(env)?,
            room: 4 * TREE_BYTES,
            notes: snapshot.notes.iter().cloned().chain(uncommitted).collect(),
        };
        let chosen = choose(&snapshot, &wanted, &mut stager.notes)?;
        let offers = stager.offers(chosen, progress)?;
        Ok(Staged {
            notes: stager.notes.into_iter().map(|note| env.translate(note)).collect(),
            _staging: stager.staging,
            source: wanted.source,
            local_folder: snapshot.folder().map(Path::to_owned),
            commit: snapshot.commit.clone(),
            offers,
        })
    }

    pub fn tree(&self, offer: &Offer) -> Result<Tree> {
        let folder = paths::parent(&offer.file);
        let links = self.local_folder.as_deref().map_or(Links::Kept, Links::WithinSource);
        let mut tree = tree::as_installed(tree::read(folder, links)?);
        for path in &offer.private {
            if let Some(Item::File { mode, .. }) = tree.get_mut(path) {
                mode.private = true;
            }
        }
        Ok(tree)
    }
}

impl Offer {
    /// Whether this is its name, its folder or its path, in any case.
    pub fn is_named(&self, name: &str) -> bool {
        let last = self.subpath.rsplit('/').next().unwrap_or_default();
        let known = [&self.name, &self.folder, &self.subpath, last];
        known.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The build that an install into this root takes: the one made for its agent, or else the most general.
    pub fn build_for(&self, survey: &Survey, root: &Handle) -> Result<&Offer> {
        let root = survey.root(root)?;
        let mut builds = std::iter::once(self).chain(&self.others);
        Ok(builds.find(|build| found::suits(&build.subpath, &root)).unwrap_or(self))
    }
}

/// Moves the parts of a page's path that belong to the branch over to it.
pub(super) fn settle_reference(wanted: &mut Wanted, fetcher: &mut Fetcher) -> Result<()> {
    if let Source::Git {
        url,
        reference: Some(reference),
    } = &mut wanted.source
        && wanted.reference_may_go_on
        && !wanted.subpath.is_empty()
    {
        let whole = tree::join(reference, &wanted.subpath);
        if let Some(repository) = fetcher.repository_if_any(url)?
            && let Some(name) = repository.borrow_mut().reference_at_start_of(&whole)?
        {
            wanted.subpath = whole[name.len()..].trim_start_matches('/').to_owned();
            *reference = name;
        }
    }
    Ok(())
}

/// A folder that is a git repository is a git source, unless that would leave out changes to its skills. Returns why not.
pub(super) fn settle_repository(wanted: &mut Wanted, fetcher: &mut Fetcher) -> Option<Phrase> {
    let disk = crate::disk::Disk::default();
    let Source::Local { path } = &wanted.source else {
        return None;
    };
    let top = Some(disk.real(path)).filter(|top| disk.exists(&top.join(".git")))?;
    let repository = Source::Git {
        url: paths::text(&top).into_owned(),
        reference: None,
    };
    let (folder, committed) = (fetcher.latest(&wanted.source).ok()?, fetcher.latest(&repository).ok()?);
    let is_committed = |found: &&FoundSkill| {
        let Ok(Some(theirs)) = committed.contents(&found.subpath) else {
            return false;
        };
        let is_shared = |path: &str| theirs.tree.contains_key(path) || tree::below(&theirs.tree, path).next().is_some();
        let own = tree::read_to_share(&disk, &disk.real(&top.join(&found.subpath)), is_shared);
        own.is_ok_and(|(own, _)| {
            super::record::digest_of(&tree::as_installed(own)) == super::record::digest_of(&theirs.tree)
        })
    };
    let Some(changed) = folder.skills().ok()?.iter().find(|found| !is_committed(found)) else {
        wanted.source = repository;
        return None;
    };
    Some(msg!(
        "{path} has changes that are not committed, so the repository is read as a plain folder.",
        path = fetcher.env.show_from_home(&top.join(&changed.subpath))
    ))
}

/// The skills that are wanted, with every build of each.
pub(super) fn choose<'a>(
    snapshot: &'a FetchedSource,
    wanted: &Wanted,
    notes: &mut Vec<Phrase>,
) -> Result<Vec<&'a FoundSkill>> {
    let fail = |cause| unfetchable(&snapshot.title, cause);
    let all = snapshot.skills()?;
    let mut candidates: Vec<_> = all
        .iter()
        .filter(|found| tree::is_within(&found.subpath, &wanted.subpath))
        .collect();
    if candidates.is_empty() {
        // The address of any file of a skill means the skill.
        let is_file = wanted.subpath.rsplit('/').next().is_some_and(|last| last.contains('.'));
        let holds = |found: &&FoundSkill| {
            (is_file || !found.subpath.is_empty()) && tree::is_within(&wanted.subpath, &found.subpath)
        };
        candidates.extend(all.iter().rfind(holds));
    }
    if candidates.is_empty() {
        let mut submodules = snapshot.submodules();
        submodules.retain(|path| tree::is_within(path, &wanted.subpath) || tree::is_within(&wanted.subpath, path));
        return Err(fail(if !submodules.is_empty() {
            msg!(
                "it holds no SKILL.md outside its submodules ({names}), so install from their own addresses",
                names = listed(submodules)
            )
        } else if wanted.subpath.is_empty() {
            msg!("it holds no SKILL.md")
        } else {
            msg!("it holds no skill {wanted}", wanted = wanted.subpath)
        }));
    }
    let is_inside_another = |found: &FoundSkill| {
        let holds =
            |outer: &&FoundSkill| outer.subpath != found.subpath && tree::is_within(&found.subpath, &outer.subpath);
        candidates.iter().any(holds)
    };
    let is_aside = |found: &FoundSkill| {
        found.subpath != wanted.subpath && (found.is_internal || found.is_fixture(&wanted.subpath))
    };
    if wanted.names.is_empty() {
        let (aside, offered): (Vec<&FoundSkill>, Vec<_>) = candidates
            .iter()
            .partition(|found| is_aside(found) || is_inside_another(found));
        let is_new = |found: &&&FoundSkill| offered.iter().all(|other| other.name != found.name);
        let names = listed(aside.iter().filter(is_new).map(|found| &*found.name).collect());
        if offered.is_empty() {
            return Err(fail(msg!(
                "it holds only fixtures and internal skills ({names}), which must be asked for by name",
                names
            )));
        }
        if !names.is_empty() {
            notes.push(msg!("Fixtures, internal skills and skills inside another are offered only when asked for by name or path: {names}.", names));
        }
        return Ok(offered);
    }
    let mut chosen = Vec::new();
    for name in &wanted.names {
        let mut builds: Vec<&FoundSkill> = candidates
            .iter()
            .copied()
            .filter(|found| found.is_named(name))
            .collect();
        if builds.iter().any(|found| !is_aside(found)) {
            builds.retain(|found| !is_aside(found));
        }
        if builds.is_empty() {
            let names = listed(candidates.iter().map(|found| &*found.name).collect());
            return Err(fail(msg!("it holds no skill {name}, only {names}", name, names)));
        }
        chosen.extend(builds);
    }
    chosen.sort_by_key(|found| &found.subpath);
    chosen.dedup_by_key(|found| &found.subpath);
    Ok(chosen)
}

fn listed(mut names: Vec<&str>) -> String {
    names.sort_unstable();
    names.dedup();
    if names.len() > LISTED {
        names.truncate(LISTED);
        names.push("…");
    }
    names.join(", ")
}

struct Stager<'a> {
    snapshot: &'a FetchedSource<'a>,
    staging: Staging,
    /// How much more may be laid out.
    room: u64,
    notes: Vec<Phrase>,
}

impl Stager<'_> {
    /// A skill that cannot be read is left out with a note, unless it is the only one.
    fn offers(&mut self, mut chosen: Vec<&FoundSkill>, progress: &Progress) -> Result<Vec<Offer>> {
        chosen.sort_by_key(|found| found.rank());
        let mut by_name: BTreeMap<String, Offer> = BTreeMap::new();
        let mut failure = None;
        for found in chosen {
            progress.advance(0)?;
            match (self.lay_out(found), by_name.get_mut(&text::folded(&found.name))) {
                (Ok(build), Some(offer)) => offer.others.push(build),
                (Ok(offer), None) => drop(by_name.insert(text::folded(&found.name), offer)),
                (Err(error), _) => {
                    let note = msg!(
                        "{path} is left out. {cause}",
                        path = found.subpath,
                        cause = error.phrase()
                    );
                    self.notes.push(note);
                    failure = Some(error);
                }
            }
        }
        if let Some(error) = failure.filter(|_| by_name.is_empty()) {
            return Err(error);
        }
        let mut offers: Vec<_> = by_name.into_values().collect();
        offers.sort_by(|a, b| a.subpath.cmp(&b.subpath));
        for offer in offers.iter().filter(|offer| !offer.others.is_empty()) {
            self.notes.push(msg!(
                "{name} is at {path}, and also at {others}. An install takes the build made for its folder, or else the first; give a path to take another.",
                name = offer.name,
                path = tree::join(&offer.subpath, OWN_FILE),
                others = listed(offer.others.iter().map(|other| &*other.subpath).collect())
            ));
        }
        Ok(offers)
    }

    fn lay_out(&mut self, found: &FoundSkill) -> Result<Offer> {
        let contents = self.snapshot.contents(&found.subpath)?.ok_or(Error::NotStaged)?;
        self.notes.extend(contents.gaps);
        let file = match self.snapshot.folder() {
            Some(top) => own_file(&top.join(&found.subpath)),
            None => {
                // Checks then see it under the name that it will have.
                let folder = self.staging.new_path().join(&found.folder);
                self.write(&contents.tree, &folder)?;
                folder.join(OWN_FILE)
            }
        };
        let private = contents.tree.iter().filter(|(_, item)| item.mode().private);
        Ok(Offer {
            name: found.name.clone(),
            description: found.description.clone(),
            folder: found.folder.clone(),
            subpath: found.subpath.clone(),
            file,
            others: Vec::new(),
            private: private.map(|(path, _)| path.clone()).collect(),
        })
    }

    /// Links come last, so that nothing is written through one.
    fn write(&mut self, tree: &Tree, folder: &Path) -> Result<()> {
        for (path, item) in tree {
            let too_much = || {
                Error::Refused(msg!(
                    "The source's skills are over 2 GiB together. Ask for some by name."
                ))
            };
            self.room = self.room.checked_sub(item.bytes().len() as u64).ok_or_else(too_much)?;
            if let Item::File { bytes, mode } = item {
                let path = folder.join(path);
                write::unpack(&path, &bytes[..], mode.executable).map_err(Error::writing(&path))?;
            }
        }
        for (path, item) in tree {
            let path = folder.join(path);
            if let Item::Link(target) = item {
                if Disk::default().resolve_parents(&path) != path {
                    return Err(Error::OutsideSkill(paths::file_name(&path)));
                }
                write::link(&path, Path::new(target))?;
            }
        }
        Ok(())
    }
}

fn own_file(folder: &Path) -> PathBuf {
    let disk = Disk::default();
    let real = disk.real(folder);
    let entries = disk.list(&real).unwrap_or_default();
    let own = entries.iter().find(|entry| paths::is_skill_md(entry.name.as_ref()));
    real.join(own.map_or(OWN_FILE.as_ref(), |entry| entry.name.as_os_str()))
}
