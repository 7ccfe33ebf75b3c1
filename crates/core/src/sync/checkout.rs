//! Our own clone of the repository that a home syncs with. It holds nothing that is not also in the home or on the server,
//! so each sync starts by making it the server's again. A push is never forced.

use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::language::msg;
use crate::base::paths;
use crate::os::environment::Environment;
use crate::os::files;
use crate::os::git::{Failure, Git};
use crate::os::write::{self, LockGuard};
use crate::sources::Progress;
use crate::sources::source::{unfetchable, without_secrets};
use crate::store::{Record, Relocation, records};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(600);
const LATEST: &str = "refs/skillscope/latest";
/// Files leave and enter git as they are, whatever a skill's own attributes say.
const ATTRIBUTES: &str = "* -text -filter -ident -working-tree-encoding\n";
const SETTINGS: [&str; 6] = [
    "core.bare=false",
    "core.symlinks=false",
    "core.fsmonitor=false",
    "core.longpaths=true",
    "core.bigFileThreshold=8m",
    "pack.windowMemory=16m",
];

pub struct Checkout {
    env: Environment,
    url: String,
    /// The one that the user has named.
    wanted_branch: Option<String>,
    folder: PathBuf,
    git: Git,
    _lock: LockGuard,
}

/// What the files are a checkout of. There is none while they may be anything else.
#[derive(Serialize, Deserialize)]
pub(super) struct FetchedHead {
    branch: String,
    /// `None` in an empty repository.
    commit: Option<String>,
    /// When the server last said so, in milliseconds since 1970.
    pub at: u64,
}

impl Record for FetchedHead {
    const VERSION: i64 = 1;
    const HAS_PATHS: bool = false;

    fn relocate(&mut self, _: &Relocation) {}
}

impl Checkout {
    pub(super) fn lock(env: &Environment, url: &str, branch: Option<&str>) -> Result<Self> {
        let name = hash(format!("{} {branch:?}", without_secrets(url)).as_bytes());
        let folder = env.data_folder().join("clones").join(&name[..16]);
        Ok(Self {
            _lock: write::lock_data_folder(&folder)?,
            git: Git::new(env, &folder.join("git"), url),
            env: env.clone(),
            url: url.to_owned(),
            wanted_branch: branch.map(str::to_owned),
            folder,
        })
    }

    pub(super) fn files(&self) -> PathBuf {
        self.folder.join("files")
    }

    fn head_file(&self) -> PathBuf {
        self.folder.join("head.json")
    }

    pub(super) fn fetched(&self) -> Option<FetchedHead> {
        let head = records::load(&self.env, &self.head_file()).ok()?;
        head.filter(|_| files::is_folder(&self.files()))
    }

    fn attempt(&self, arguments: &[&str], progress: &Progress) -> std::result::Result<String, Failure> {
        let started = Instant::now();
        let output = (self.git).run(arguments, || {
            progress.advance(0).is_ok() && started.elapsed() < PATIENCE
        })?;
        Ok(String::from_utf8_lossy(&output).trim().to_owned())
    }

    fn explain(&self, failure: Failure, progress: &Progress) -> Error {
        let cause = match failure {
            Failure::Stopped if progress.advance(0).is_err() => return Error::Cancelled,
            Failure::Stopped => msg!("it took over ten minutes"),
            Failure::NotStarted(error) => msg!("git is not installed, or does not work ({error})", error),
            Failure::Failed(said) => msg!(
                "it is unreachable, private or not there. Git says: {said}",
                said = without_secrets(&said)
            ),
        };
        unfetchable(&self.url, cause)
    }

    fn run(&self, arguments: &[&str], progress: &Progress) -> Result<String> {
        self.attempt(arguments, progress)
            .map_err(|failure| self.explain(failure, progress))
    }

    fn run_on_files(&self, arguments: &[&str], progress: &Progress) -> Result<String> {
        let files = self.files();
        let files = paths::text(&files);
        let settings = SETTINGS.iter().flat_map(|setting| ["-c", *setting]);
        let all = settings
            .chain(["-C", &files, "--work-tree", &files])
            .chain(arguments.iter().copied());
        self.run(&Vec::from_iter(all), progress)
    }

    /// The branch to use, and its commit on the server. Only a clone learns which branch an empty repository starts with.
    fn server_head(&self, progress: &Progress) -> Result<(String, Option<String>)> {
        let listing = self.run(
            &["ls-remote", "--symref", "--", &self.url, "HEAD", "refs/heads/*"],
            progress,
        )?;
        let lines = || listing.lines().filter_map(|line| line.split_once('\t'));
        let heads = BTreeMap::from_iter(lines().filter_map(|(id, name)| Some((name.strip_prefix("refs/heads/")?, id))));
        let default = lines().find_map(|(target, _)| target.strip_prefix("ref: refs/heads/"));
        let known = self
            .wanted_branch
            .as_deref()
            .or(default)
            .or(heads.keys().next().copied());
        let branch = match known {
            Some(branch) => branch.to_owned(),
            None => self.run(&["symbolic-ref", "--short", "HEAD"], progress)?,
        };
        let commit = heads.get(&*branch).map(|id| (*id).to_owned());
        Ok((branch, commit))
    }

    pub(super) fn refresh(&mut self, progress: &Progress) -> Result<()> {
        let git = self.folder.join("git");
        self.git.quieten_ssh();
        if !files::is_file(&git.join("info").join("attributes")) {
            write::erase(&self.head_file()).and_then(|()| write::erase(&git))?;
            let options = [
                "clone",
                "--bare",
                "--quiet",
                "--no-tags",
                "--no-hardlinks",
                "--single-branch",
                "--template=",
            ];
            self.run(
                &[&options[..], &["--", &self.url, &paths::text(&git)]].concat(),
                progress,
            )?;
            write::save(&git.join("info").join("attributes"), ATTRIBUTES.as_bytes())?;
        }
        let (branch, commit) = self.server_head(progress)?;
        if self.fetched().is_none_or(|head| head.commit != commit) {
            write::erase(&self.head_file())?;
            // We hold the lock on the clone, so any of git's own is from a run that was killed.
            for left in ["index.lock", &format!("{LATEST}.lock")] {
                write::erase(&git.join(left))?;
            }
            if commit.is_none() {
                write::erase(&self.files()).and_then(|()| write::erase(&git.join("index")))?;
            }
            write::create_folders(&self.files()).map_err(Error::writing(&self.files()))?;
            if commit.is_some() {
                let mapping = format!("+refs/heads/{branch}:{LATEST}");
                self.run(&["fetch", "--quiet", "--no-tags", "--", &self.url, &mapping], progress)?;
                self.run_on_files(&["read-tree", "--reset", "-u", LATEST], progress)?;
                self.run_on_files(&["clean", "-ffdxq"], progress)?;
                self.run(
                    &[
                        "-c",
                        "gc.auto=2000",
                        "-c",
                        "gc.autoDetach=false",
                        "gc",
                        "--auto",
                        "--quiet",
                    ],
                    progress,
                )?;
                return self.remember(branch, Some(self.run(&["rev-parse", LATEST], progress)?));
            }
        }
        self.remember(branch, commit)
    }

    fn remember(&self, branch: String, commit: Option<String>) -> Result<()> {
        let at = records::now();
        records::save(&self.env, &self.head_file(), &FetchedHead { branch, commit, at })
    }

    /// False if the server's branch has moved on in the meantime.
    pub(super) fn write(&mut self, progress: &Progress, write: impl FnOnce() -> Result<()>) -> Result<bool> {
        let head = self.fetched().ok_or(Error::NotStaged)?;
        write::erase(&self.head_file())?;
        write()?;
        self.run_on_files(&["add", "--all", "--force"], progress)?;
        let tree = self.run(&["write-tree"], progress)?;
        let mut arguments = Vec::new();
        if self.attempt(&["var", "GIT_COMMITTER_IDENT"], progress).is_err() {
            arguments.extend(["-c", "user.name=Skillscope", "-c", "user.email=skillscope@localhost"]);
        }
        arguments.extend(["commit-tree", &tree, "-m", "Sync skills"]);
        arguments.extend(head.commit.iter().flat_map(|parent| ["-p", parent]));
        let commit = self.run(&arguments, progress)?;
        let mapping = format!("{commit}:refs/heads/{}", head.branch);
        let push = [
            "-c",
            SETTINGS[4],
            "-c",
            SETTINGS[5],
            "push",
            "--quiet",
            "--",
            &self.url,
            &mapping,
        ];
        match self.attempt(&push, progress) {
            Ok(_) => {
                self.run(&["update-ref", LATEST, &commit], progress)?;
                self.remember(head.branch, Some(commit)).map(|()| true)
            }
            Err(_) if self.server_head(progress)?.1 != head.commit => Ok(false),
            Err(Failure::Failed(said)) => Err(Error::Refused(msg!(
                "{place} does not take this machine's changes. Git says: {said}",
                place = without_secrets(&self.url),
                said = without_secrets(&said)
            ))),
            Err(failure) => Err(self.explain(failure, progress)),
        }
    }
}
