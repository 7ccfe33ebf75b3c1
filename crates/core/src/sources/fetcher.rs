//! What a source holds at one moment, whatever kind of source it is.

use super::address::is_safe_for_git;
use super::archive::{Format, Unpacker};
use super::catalog::{Blob, Catalog, Contents, Entry};
use super::download::{self, Downloader};
use super::found::FoundSkill;
use super::git::Repository;
use super::source::{LATEST_RELEASE, Source, unfetchable};
use super::tree::{self, Item, Links, OWN_FILE, Tree};
use super::well_known::Site;
use super::{Progress, locks};
use crate::agents;
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::limits::OPEN_BYTES;
use crate::base::{paths, pattern};
use crate::disk::{Clutter, Disk};
use crate::os::environment::Environment;
use crate::os::files::{self, Kind};
use crate::os::staging::Staging;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

type Shared<'a> = Rc<RefCell<Repository<'a>>>;

/// Reaches sources, and fetches each only once.
pub struct Fetcher<'a> {
    pub env: &'a Environment,
    pub progress: &'a Progress,
    repositories: BTreeMap<String, Shared<'a>>,
    /// A failure is kept as its sentence.
    fetched_sources: BTreeMap<Source, std::result::Result<Rc<FetchedSource<'a>>, Phrase>>,
}

pub struct FetchedSource<'a> {
    pub title: String,
    pub commit: Option<String>,
    pub notes: Vec<Phrase>,
    store: Store<'a>,
    skills: OnceCell<Vec<FoundSkill>>,
}

enum Store<'a> {
    /// A real folder on this machine, read where it is.
    Folder(PathBuf),
    Unpacked {
        catalog: Catalog,
        _staging: Staging,
    },
    Commit {
        catalog: Catalog,
        repository: Shared<'a>,
    },
}

impl<'a> Fetcher<'a> {
    pub fn new(env: &'a Environment, progress: &'a Progress) -> Self {
        Self {
            env,
            progress,
            repositories: BTreeMap::new(),
            fetched_sources: BTreeMap::new(),
        }
    }

    pub fn repository(&mut self, url: &str) -> Result<Shared<'a>> {
        if !self.repositories.contains_key(url) {
            let repository = Repository::new(self.env, url, self.progress)?;
            self.repositories.insert(url.to_owned(), Rc::new(repository.into()));
        }
        Ok(self.repositories[url].clone())
    }

    /// `None` without git, when a repository has only the archives that its host gives.
    pub fn repository_if_any(&mut self, url: &str) -> Result<Option<Shared<'a>>> {
        match self.repository(url) {
            Err(Error::NoGit { .. }) => Ok(None),
            repository => repository.map(Some),
        }
    }

    /// Where there is no git, the address of GitHub's archive of that ref. Only git can tell which release is the latest.
    fn archive_in_place_of_git(&mut self, url: &str, reference: Option<&str>) -> Option<String> {
        let found = pattern!(r"^(https?://([^/@]+)/[\w.-]+/[\w.-]+?)(?:\.git)?/?$").captures(url)?;
        let is_github = &found[2] == "github.com" || self.env.var("GH_HOST") == Some(&found[2]);
        let is_plain = reference != Some(LATEST_RELEASE) && is_safe_for_git(url, reference);
        (is_github && is_plain && matches!(self.repository_if_any(url), Ok(None)))
            .then(|| format!("{}/archive/{}.tar.gz", &found[1], reference.unwrap_or("HEAD")))
    }

    /// The source as it is now.
    pub fn latest(&mut self, source: &Source) -> Result<Rc<FetchedSource<'a>>> {
        if !self.fetched_sources.contains_key(source) {
            let fetched = self.fetch(source, &[]);
            self.progress.advance(0)?;
            let kept = fetched.map(Rc::new).map_err(|error| error.phrase());
            self.fetched_sources.insert(source.clone(), kept);
        }
        self.fetched_sources[source].clone().map_err(Error::Refused)
    }

    /// Only a repository has earlier states.
    pub fn at(&mut self, source: &Source, commit: Option<&str>) -> Result<Rc<FetchedSource<'a>>> {
        match (source, commit) {
            (Source::Git { url, .. }, Some(commit)) => self.latest(&Source::Git {
                url: url.clone(),
                reference: Some(commit.to_owned()),
            }),
            _ => self.latest(source),
        }
    }

    /// Fetches several commits of one repository at once. What fails here fails again for its skill.
    pub fn prefetch<'s>(&mut self, commits: impl IntoIterator<Item = (&'s Source, &'s str)>) {
        let mut wanted: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (source, commit) in commits {
            if let Source::Git { url, .. } = source {
                wanted.entry(url).or_default().insert(commit);
            }
        }
        for (url, commits) in wanted.into_iter().filter(|(_, commits)| commits.len() > 1) {
            if let Ok(repository) = self.repository(url) {
                repository.borrow_mut().try_to_fetch(&Vec::from_iter(commits));
            }
        }
    }

    /// Fetches anew. With `names`, a site is spared the download of its other skills.
    pub fn fetch(&mut self, source: &Source, names: &[String]) -> Result<FetchedSource<'a>> {
        let disk = Disk::default();
        let title = source.title(self.env);
        let mut commit = None;
        let mut notes = Vec::new();
        let store = match source {
            Source::Local { path } if files::is_folder(path) => Store::Folder(disk.real(path)),
            Source::Local { path } if !files::is_file(path) => {
                return Err(Error::reading(path)(std::io::ErrorKind::NotFound.into()));
            }
            Source::Local { path } if paths::is_skill_md(path) => Store::Folder(disk.real(paths::parent(path))),
            Source::Git { url, reference }
                if let Some(archive) = self.archive_in_place_of_git(url, reference.as_deref()) =>
            {
                let staging = Staging::new(self.env)?;
                let downloader = Downloader {
                    env: self.env,
                    progress: self.progress,
                };
                let file = downloader.file(&download::parse(&archive)?, &staging).map_err(|error| match error {
 Error::Fetch { cause, .. } => unfetchable(url, msg!("{cause}. Without git only a public repository can be fetched. Git is at https://git-scm.com/downloads", cause)),
 other => other,
 })?;
                let mut unpacker = Unpacker::new(&title, &staging, self.progress);
                unpacker.archive(&file, "")?;
                let catalog;
                (catalog, commit) = unpacker.finish_as_commit();
                Store::Unpacked {
                    catalog,
                    _staging: staging,
                }
            }
            Source::Git { url, reference } => {
                let repository = self.repository(url)?;
                let id = repository.borrow_mut().fetch(reference.as_deref())?;
                let catalog = repository.borrow().catalog(&id)?;
                commit = Some(id);
                Store::Commit { catalog, repository }
            }
            _ => {
                let staging = Staging::new(self.env)?;
                let mut unpacker = Unpacker::new(&title, &staging, self.progress);
                notes = self.unpack(source, names, &staging, &mut unpacker)?;
                Store::Unpacked {
                    catalog: unpacker.finish()?,
                    _staging: staging,
                }
            }
        };
        Ok(FetchedSource {
            title,
            commit,
            notes,
            store,
            skills: OnceCell::new(),
        })
    }

    /// Returns what the user should know.
    fn unpack(
        &self,
        source: &Source,
        names: &[String],
        staging: &Staging,
        unpacker: &mut Unpacker,
    ) -> Result<Vec<Phrase>> {
        let downloader = Downloader {
            env: self.env,
            progress: self.progress,
        };
        let file = match source {
            Source::Local { path } => files::canonical(path),
            Source::WellKnown { url } => {
                if let Some(site) = Site::find(&downloader, url)? {
                    return site.fetch(names, staging, unpacker);
                }
                let file = downloader.file(&download::parse(url)?, staging)?;
                if matches!(Format::of(&file)?, Format::WebPage | Format::Unknown) {
                    let cause = msg!("it is a page with no .well-known index of skills, perhaps one to sign in on");
                    return Err(unfetchable(url, cause));
                }
                file
            }
            Source::Download { url } | Source::Git { url, .. } => downloader.file(&download::parse(url)?, staging)?,
        };
        let is_named_markdown = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
        if is_named_markdown || Format::of(&file)? == Format::Markdown {
            unpacker.lone_file(OWN_FILE.into(), &file)?;
        } else {
            unpacker.archive(&file, "")?;
        }
        Ok(Vec::new())
    }
}

impl FetchedSource<'_> {
    /// The real folder, for a source that is one.
    pub fn folder(&self) -> Option<&Path> {
        match &self.store {
            Store::Folder(top) => Some(top),
            _ => None,
        }
    }

    pub fn submodules(&self) -> Vec<&str> {
        match &self.store {
            Store::Commit { catalog, .. } => catalog.submodules(),
            _ => Vec::new(),
        }
    }

    fn read(&self, blob: &Blob) -> Result<Vec<u8>> {
        match (blob, &self.store) {
            (Blob::Staged(file), _) => files::read(file).map_err(Error::reading(file)),
            (Blob::InGit(id), Store::Commit { repository, .. }) => repository.borrow().blob(id),
            (Blob::InGit(_), _) => Err(Error::NotStaged),
        }
    }

    /// Every skill at any depth, in the order of their paths.
    pub fn skills(&self) -> Result<&[FoundSkill]> {
        if let Some(skills) = self.skills.get() {
            return Ok(skills);
        }
        let texts = match &self.store {
            Store::Folder(top) => texts_in_folder(top),
            Store::Unpacked { catalog, .. } | Store::Commit { catalog, .. } => self.texts_in(catalog)?,
        };
        let found = texts
            .into_iter()
            .map(|(subpath, text)| FoundSkill::new(subpath, text, &self.title));
        Ok(self.skills.get_or_init(|| found.collect()))
    }

    fn texts_in(&self, catalog: &Catalog) -> Result<BTreeMap<String, String>> {
        let is_clutter = |path: &str| path.split('/').any(|part| Clutter::of(part.as_ref()).is_some());
        let mut own_files: Vec<_> = catalog
            .0
            .iter()
            .filter(|(path, _)| paths::is_skill_md(path.as_ref()))
            .collect();
        own_files.sort_by_key(|(_, entry)| matches!(entry, Entry::Link(_)));
        let mut texts = BTreeMap::new();
        let mut seen = HashSet::new();
        for (path, _) in own_files {
            let Some(real) = catalog.resolve(path) else {
                continue;
            };
            if let Some(Entry::File { blob, size, .. }) = catalog.0.get(&real)
                && !is_clutter(path)
                && seen.insert(real)
            {
                let bytes = if *size <= OPEN_BYTES {
                    self.read(blob)?
                } else {
                    Vec::new()
                };
                let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                texts.insert(folder.to_owned(), String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        Ok(texts)
    }

    /// As the `skills` installer hashes the folder: with its clutter, and without what its links lead to.
    pub fn has_folder_hash(&self, subpath: &str, hash: &str) -> Result<bool> {
        let mut own = Tree::new();
        match &self.store {
            Store::Folder(top) => {
                let disk = Disk::default();
                let folder = disk.real(&top.join(subpath));
                for walked in disk.walk(&folder, &[Clutter::Git]) {
                    let walked = walked?;
                    if walked.kind == Kind::File {
                        let bytes = files::read(&walked.path).map_err(Error::reading(&walked.path))?;
                        own.insert(
                            paths::slashed(&paths::relative(&walked.path, &folder)),
                            Item::plain(bytes),
                        );
                    }
                }
            }
            Store::Unpacked { catalog, .. } | Store::Commit { catalog, .. } => {
                for (path, entry) in tree::below(&catalog.0, subpath) {
                    if let Entry::File { blob, .. } = entry {
                        own.insert(path.to_owned(), Item::plain(self.read(blob)?));
                    }
                }
            }
        }
        let is_whole = locks::has_folder_hash(&own, hash);
        // Of a skill at a repository's top, it may take the one file alone.
        own.retain(|path, _| path == OWN_FILE);
        Ok(is_whole || (subpath.is_empty() && locks::has_folder_hash(&own, hash)))
    }

    /// The skill in `subpath` as it would be installed here, or `None` if there is none.
    pub fn contents(&self, subpath: &str) -> Result<Option<Contents>> {
        let disk = Disk::default();
        let mut contents = match &self.store {
            Store::Folder(top) => {
                let folder = disk.real(&top.join(subpath));
                let entries = disk.list(&folder).unwrap_or_default();
                if !entries.iter().any(|entry| paths::is_skill_md(entry.name.as_ref())) {
                    return Ok(None);
                }
                Contents {
                    tree: tree::read(&folder, Links::WithinSource(top))?,
                    gaps: Vec::new(),
                }
            }
            Store::Unpacked { catalog, .. } | Store::Commit { catalog, .. } => {
                let folder = catalog.resolve(subpath).unwrap_or_default();
                if !tree::below(&catalog.0, &folder).any(|(rest, _)| rest.eq_ignore_ascii_case(OWN_FILE)) {
                    return Ok(None);
                }
                catalog.contents(&folder, &|blob| self.read(blob))?
            }
        };
        contents.tree = tree::as_installed(contents.tree);
        contents.gaps.extend(tree::portability(&contents.tree)?);
        Ok(Some(contents))
    }
}

fn texts_in_folder(top: &Path) -> BTreeMap<String, String> {
    let disk = Disk::default();
    let mut texts = BTreeMap::new();
    for file in agents::skill_files(&disk, top) {
        let subpath = paths::slashed(&paths::relative(paths::parent(&file), top));
        texts.insert(subpath, disk.read_text(&file).unwrap_or_default());
    }
    texts
}
