//! A remote repository, fetched with the user's own git so that their credentials work.
//!
//! Nothing is checked out: files leave git as they are stored, so no hook or filter can run.

use super::address::is_safe_for_git;
use super::catalog::{Blob, Catalog, Entry};
use super::progress::Progress;
use super::source::{LATEST_RELEASE, unfetchable, without_secrets};
use super::tree::{self, Mode};
use crate::base::error::{Error, Result};
use crate::base::language::{Phrase, msg};
use crate::base::mutex::locked;
use crate::base::{invisible, paths, pattern, secrets, text};
use crate::os::environment::Environment;
use crate::os::git::{Failure, Git, Object, Objects};
use crate::os::staging::Staging;
use serde::Serialize;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use ts_rs::TS;

const PATIENCE: Duration = Duration::from_secs(600);
/// Keeps an endless server from filling the disk. A skill's own limits count only its files.
const FETCH_LIMIT: u64 = 8 << 30;
/// How many of a skill's versions are searched.
const VERSIONS: &str = "--max-count=300";
const LINK_LIMIT: u64 = 4096;

/// One commit, as an update shows it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Commit {
    pub id: String,
    /// In milliseconds since 1970.
    #[ts(type = "number")]
    pub at: u64,
    pub subject: String,
}

pub struct Repository<'a> {
    env: &'a Environment,
    progress: &'a Progress,
    url: String,
    /// The address that is being used, which may be SSH's.
    remote: String,
    hash: &'static str,
    has_answered: bool,
    has_history: bool,
    /// The commits whose recent history is here.
    deepened: HashSet<String>,
    git: Git,
    objects: Mutex<Objects>,
    /// Last, so that the process which reads it has ended before it goes.
    _staging: Staging,
}

impl<'a> Repository<'a> {
    /// Fetches nothing yet.
    pub fn new(env: &'a Environment, url: &str, progress: &'a Progress) -> Result<Self> {
        Self::with_hash(env, url, progress, "sha1")
    }

    fn with_hash(env: &'a Environment, url: &str, progress: &'a Progress, hash: &'static str) -> Result<Self> {
        let staging = Staging::new(env)?;
        let mut git = Git::new(env, staging.path(), url);
        git.use_hash(hash);
        // On a Mac without the developer tools, `git` is a stub that starts and fails.
        let unusable = |error: String| Error::NoGit {
            from: without_secrets(url),
            error,
        };
        match git.run(&["init", "--bare", "--quiet", "--template="], || true) {
            Ok(_) => {}
            Err(Failure::Stopped) => return Err(Error::Cancelled),
            Err(Failure::NotStarted(error)) => return Err(unusable(error.to_string())),
            Err(Failure::Failed(said)) => return Err(unusable(said)),
        }
        git.quieten_ssh();
        let objects = git.objects().map_err(|error| unusable(error.to_string()))?;
        Ok(Self {
            env,
            progress,
            url: url.to_owned(),
            remote: url.to_owned(),
            hash,
            has_answered: false,
            has_history: false,
            deepened: HashSet::new(),
            git,
            objects: Mutex::new(objects),
            _staging: staging,
        })
    }

    fn fail(&self, cause: Phrase) -> Error {
        unfetchable(&self.url, cause)
    }

    fn explain(&self, failure: Failure) -> Error {
        match failure {
            Failure::Stopped if self.progress.advance(0).is_err() => Error::Cancelled,
            Failure::Stopped => self.fail(msg!("it is over 8 GiB, or took over ten minutes")),
            Failure::NotStarted(error) => self.fail(msg!("git is not installed, or does not work ({error})", error)),
            Failure::Failed(said) => self.fail(msg!(
                "it is unreachable, private or not there. Git says: {said}",
                said = without_secrets(&said)
            )),
        }
    }

    fn run(&self, arguments: &[&str]) -> std::result::Result<Vec<u8>, Failure> {
        let started = Instant::now();
        let mut counted = self.git.received();
        self.git.run(arguments, || {
            let received = self.git.received();
            let is_wanted = self.progress.advance(received.saturating_sub(counted)).is_ok();
            counted = received;
            is_wanted && started.elapsed() < PATIENCE && received <= FETCH_LIMIT
        })
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.run(arguments).map_err(|failure| self.explain(failure))
    }

    /// The remote's branches and tags, as in `heads/main`. Where HTTPS is refused, the user's SSH keys may be taken.
    fn listed_references(&mut self) -> Result<Vec<String>> {
        let list = |remote: &str| self.run(&["ls-remote", "--heads", "--tags", "--", remote]);
        let listing = match (list(&self.remote), over_ssh(&self.remote)) {
            (Ok(listing), _) => listing,
            (Err(refusal @ Failure::Failed(_)), Some(ssh)) if !self.has_answered => {
                let listing = list(&ssh).map_err(|failure| match failure {
                    Failure::Stopped => self.explain(failure),
                    _ => self.explain(refusal),
                })?;
                self.remote = ssh;
                listing
            }
            (Err(failure), _) => return Err(self.explain(failure)),
        };
        let listing = String::from_utf8_lossy(&listing);
        // Git cannot fetch from a repository that has another hash, so nothing is here yet to lose.
        if self.hash == "sha1" && listing.find('\t') == Some(64) {
            let remote = self.remote.clone();
            *self = Self {
                remote,
                ..Self::with_hash(self.env, &self.url, self.progress, "sha256")?
            };
        }
        self.has_answered = true;
        let names = pattern!(r"(?m)\trefs/((?:heads|tags)/[^\s^]+)$").captures_iter(&listing);
        Ok(names.map(|found| found[1].to_owned()).collect())
    }

    /// Their names alone.
    fn references(&mut self) -> Result<Vec<String>> {
        let all = self.listed_references()?;
        Ok(all
            .iter()
            .filter_map(|name| Some(name.split_once('/')?.1.to_owned()))
            .collect())
    }

    /// The default branch stands in where there is no release.
    fn latest_release(&mut self) -> Result<String> {
        let all = self.listed_references()?;
        if all
            .iter()
            .any(|name| name.split_once('/').is_some_and(|(_, name)| name == LATEST_RELEASE))
        {
            return Ok(LATEST_RELEASE.into());
        }
        let numbered = all.iter().filter_map(|name| {
            let version = pattern!(r"^tags/(?:[\w-]+-)?v?(\d+(?:\.\d+)*)$").captures(name)?;
            let numbers: Option<Vec<u64>> = version[1].split('.').map(|number| number.parse().ok()).collect();
            Some((numbers?, name))
        });
        Ok(numbered.max().map_or("HEAD".into(), |(_, name)| format!("refs/{name}")))
    }

    /// The branch or tag that `path` starts with, which may have slashes.
    pub fn reference_at_start_of(&mut self, path: &str) -> Result<Option<String>> {
        let names = self.references()?.into_iter();
        let fitting = names.filter(|name| tree::is_within(path, name) && is_safe_for_git("", Some(name)));
        Ok(fitting.max_by_key(String::len))
    }

    /// Returns the id of the commit that a branch, tag or id names, or else the default branch's.
    pub fn fetch(&mut self, reference: Option<&str>) -> Result<String> {
        if !is_safe_for_git(&self.url, reference) {
            return Err(self.fail(msg!("its address or ref is not one that git can be given")));
        }
        let release = (reference == Some(LATEST_RELEASE))
            .then(|| self.latest_release())
            .transpose()?;
        let name = release.as_deref().or(reference).unwrap_or("HEAD");
        let is_id = pattern!(r"^[0-9a-f]{7,64}$").is_match(name);
        if is_id && let Some(commit) = self.commit(name)? {
            return Ok(commit);
        }
        let depth = if self.has_history { "--no-tags" } else { "--depth=1" };
        match self.run(&["fetch", "--quiet", "--no-tags", depth, "--", &self.remote, name]) {
            Ok(_) => self.has_answered = true,
            // Not every server can leave out the history, or hand over a commit by its id.
            Err(Failure::Failed(_)) => {
                let is_named = self.references()?.iter().any(|known| known == name);
                if is_id && !is_named {
                    self.fetch_history()?;
                    let missing = || self.fail(msg!("it has no commit {name}", name));
                    return self.commit(name)?.ok_or_else(missing);
                }
                let fetch = |depth| self.run(&["fetch", "--quiet", "--no-tags", depth, "--", &self.remote, name]);
                let fetched = fetch(depth).or_else(|_| fetch("--no-tags"));
                fetched.map_err(|failure| self.explain(failure))?;
            }
            Err(failure) => return Err(self.explain(failure)),
        }
        let unreadable = || self.fail(msg!("git could not read the commit"));
        self.commit("FETCH_HEAD")?.ok_or_else(unreadable)
    }

    /// Asks for several commits in one go. Not every server can do that, and `fetch` then gets each its own way.
    pub fn try_to_fetch(&mut self, commits: &[&str]) {
        let fetch = ["fetch", "--quiet", "--no-tags", "--depth=1", "--", &self.remote];
        self.has_answered |= self.run(&[&fetch[..], commits].concat()).is_ok();
    }

    /// Every branch and tag, with all its commits.
    pub fn fetch_history(&mut self) -> Result<()> {
        if self.has_history {
            return Ok(());
        }
        if !self.has_answered {
            self.references()?;
        }
        let is_shallow = self
            .output(&["rev-parse", "--is-shallow-repository"])?
            .starts_with(b"true");
        let depth = if is_shallow { "--unshallow" } else { "--no-tags" };
        let everything = ["+refs/heads/*:refs/all/heads/*", "+refs/tags/*:refs/all/tags/*"];
        self.output(
            &[
                &["fetch", "--quiet", "--no-tags", depth, "--", &self.remote],
                &everything[..],
            ]
            .concat(),
        )?;
        self.has_history = true;
        Ok(())
    }

    /// The commits that changed `folder`, the latest first. The history must have been fetched.
    pub fn versions(&self, tip: &str, folder: &str) -> Result<Vec<String>> {
        let folder = if folder.is_empty() { "." } else { folder };
        let listing = self.output(&["rev-list", VERSIONS, tip, "--", folder])?;
        Ok(String::from_utf8_lossy(&listing).lines().map(str::to_owned).collect())
    }

    /// The commits after `old` and up to `tip` that changed `folder`, the latest first. `None` if `old` is not among those
    /// that lead to `tip`.
    pub fn commits_since(&mut self, old: &str, tip: &str, folder: &str) -> Result<Option<Vec<Commit>>> {
        let leads_there = |this: &Self| this.run(&["merge-base", "--is-ancestor", old, tip]).is_ok();
        if !pattern!(r"^[0-9a-f]{40,64}$").is_match(old) {
            return Ok(None);
        }
        // Most updates are recent, and need not the whole history. A server may refuse that.
        if !self.has_history && self.deepened.insert(tip.to_owned()) {
            self.run(&["fetch", "--quiet", "--no-tags", "--depth=100", "--", &self.remote, tip])
                .ok();
        }
        if !leads_there(self) {
            self.fetch_history()?;
            if !leads_there(self) {
                return Ok(None);
            }
        }
        let folder = if folder.is_empty() { "." } else { folder };
        let range = format!("{old}..{tip}");
        let listing = self.output(&["rev-list", VERSIONS, "--format=%H %ct %s", &range, "--", folder])?;
        let listing = String::from_utf8_lossy(&listing);
        let commits = pattern!(r"(?m)^([0-9a-f]+) (\d{1,11}) (.*)$")
            .captures_iter(&listing)
            .map(|found| Commit {
                id: found[1].to_owned(),
                at: 1000 * found[2].parse().unwrap_or(0),
                subject: text::cut(&invisible::spelt_out(&secrets::mask(&found[3])), 200, "…"),
            });
        Ok(Some(commits.collect()))
    }

    fn object(&self, name: &str) -> Result<Option<Object>> {
        self.progress.advance(0)?;
        let read = locked(&self.objects).read(name);
        read.map_err(|_| self.fail(msg!("git could not read the commit")))
    }

    fn commit(&self, name: &str) -> Result<Option<String>> {
        Ok(self.object(&format!("{name}^{{commit}}"))?.map(|commit| commit.id))
    }

    pub fn tree_id(&self, commit: &str, folder: &str) -> Result<Option<String>> {
        Ok(self.object(&format!("{commit}:{folder}"))?.map(|tree| tree.id))
    }

    pub fn blob(&self, id: &str) -> Result<Vec<u8>> {
        let unreadable = || self.fail(msg!("git could not read the commit"));
        Ok(self.object(id)?.ok_or_else(unreadable)?.bytes)
    }

    pub fn catalog(&self, commit: &str) -> Result<Catalog> {
        let listing = self.output(&["ls-tree", "-r", "-l", "-z", "--full-tree", commit])?;
        let mut catalog = Catalog::default();
        for row in listing.split(|byte| *byte == 0) {
            let text = String::from_utf8_lossy(row);
            let Some((metadata, path)) = text.split_once('\t') else {
                continue;
            };
            let [mode, _, id, size] = metadata.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            // Git stores whatever names it is given, `..` among them.
            if paths::inside(path).is_none() {
                return Err(self.fail(msg!("its entry {name} would land outside its folder", name = path)));
            }
            let size = size.parse().unwrap_or(0);
            let entry = match mode {
                _ if str::from_utf8(row).is_err() => Entry::Misnamed,
                "160000" => Entry::Submodule,
                "120000" if size <= LINK_LIMIT => Entry::Link(String::from_utf8_lossy(&self.blob(id)?).into_owned()),
                _ => Entry::File {
                    blob: Blob::InGit(id.to_owned()),
                    size,
                    mode: Mode::of(u32::from_str_radix(mode, 8).ok()),
                },
            };
            catalog.0.insert(path.to_owned(), entry);
        }
        Ok(catalog)
    }
}

/// The same repository by SSH. An address with its own credentials or port is taken at its word.
fn over_ssh(url: &str) -> Option<String> {
    let found = pattern!(r"^https://(\w[\w.-]*)/(.+?)(?:\.git)?/?$").captures(url)?;
    Some(format!("git@{}:{}.git", &found[1], &found[2]))
}
