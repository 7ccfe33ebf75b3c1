//! Starts the user's own git, with every prompt turned off.

use super::environment::Environment;
use super::{files, process, proxy};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

/// Enough for the listing of a few million files.
const OUTPUT_LIMIT: usize = 256 << 20;
const OF_ANOTHER_REPOSITORY: [&str; 4] = [
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
];
const VARIABLES: [(&str, &str); 7] = [
    ("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GIT_LITERAL_PATHSPECS", "1"),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("LC_ALL", "C"),
];
const SETTINGS: [&str; 5] = [
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=30",
    "fetch.unpackLimit=1",
    "maintenance.auto=false",
    "gc.auto=0",
];

#[derive(Debug)]
pub enum Failure {
    NotStarted(io::Error),
    Stopped,
    /// With git's own line about it.
    Failed(String),
}

#[derive(Debug)]
pub struct Git {
    folder: PathBuf,
    variables: BTreeMap<String, String>,
}

impl Git {
    /// `url` is the remote, which decides the proxy.
    pub fn new(env: &Environment, folder: &Path, url: &str) -> Self {
        let mut variables = env.variables.clone();
        variables.retain(|name, _| !OF_ANOTHER_REPOSITORY.contains(&name.as_str()));
        variables.extend(VARIABLES.map(|(name, value)| (name.to_owned(), value.to_owned())));
        // Git reads the variables, but not the system's settings.
        if let Ok(url) = url::Url::parse(url)
            && url.scheme().starts_with("http")
            && let Some(proxy) = proxy::for_url(env, &url)
        {
            variables.insert(format!("{}_proxy", url.scheme()), proxy);
        }
        Self {
            folder: folder.to_owned(),
            variables,
        }
    }

    /// For a repository that is about to be made, whatever the user's settings say. It must have the remote's.
    pub fn use_hash(&mut self, name: &str) {
        self.variables.insert("GIT_DEFAULT_HASH".into(), name.into());
    }

    /// Keeps SSH from prompting, unless the user has their own command for it.
    pub fn quieten_ssh(&mut self) {
        let has_own = ["GIT_SSH_COMMAND", "GIT_SSH"]
            .iter()
            .any(|name| self.variables.contains_key(*name))
            || self.run(&["config", "core.sshCommand"], || true).is_ok();
        if !has_own {
            let command = "ssh -o BatchMode=yes -o ConnectTimeout=30";
            self.variables.insert("GIT_SSH_COMMAND".into(), command.into());
        }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.env_clear().envs(&self.variables).env("GIT_DIR", &self.folder);
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.args(arguments);
        command
    }

    /// Runs to the end, or until `go_on` says no. Returns the output.
    pub fn run(&self, arguments: &[&str], go_on: impl FnMut() -> bool) -> Result<Vec<u8>, Failure> {
        let ended = process::run(self.command(arguments), OUTPUT_LIMIT, go_on).map_err(Failure::NotStarted)?;
        if ended.status.ok_or(Failure::Stopped)?.success() {
            return Ok(ended.output);
        }
        let errors = String::from_utf8_lossy(&ended.errors);
        let fatal = errors.lines().find_map(|line| line.strip_prefix("fatal: "));
        let refusal = errors
            .lines()
            .find(|line| line.starts_with("remote: ") || line.starts_with(" ! "));
        let said = fatal.or(refusal).or(errors.lines().next()).unwrap_or_default();
        Err(Failure::Failed(said.trim().trim_end_matches('.').to_owned()))
    }

    /// The size of what has been fetched, or is on its way.
    pub fn received(&self) -> u64 {
        let folder = self.folder.join("objects/pack");
        let packs = files::entries(&folder).unwrap_or_default();
        let sizes = packs
            .iter()
            .filter_map(|pack| files::metadata(&folder.join(&pack.name)).ok());
        sizes.map(|metadata| metadata.len()).sum()
    }

    pub fn objects(&self) -> io::Result<Objects> {
        let mut command = self.command(&["cat-file", "--batch"]);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        // CREATE_NO_WINDOW
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let mut child = command.spawn()?;
        Ok(Objects {
            questions: child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?,
            answers: BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?),
            child,
        })
    }
}

/// One process that reads any number of objects, as they are stored: no filter or hook runs.
#[derive(Debug)]
pub struct Objects {
    child: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

pub struct Object {
    pub id: String,
    pub bytes: Vec<u8>,
}

impl Objects {
    /// `None` if nothing has that name.
    pub fn read(&mut self, name: &str) -> io::Result<Option<Object>> {
        if name.contains(char::is_control) {
            return Ok(None);
        }
        self.questions.write_all(format!("{name}\n").as_bytes())?;
        let mut heading = String::new();
        if self.answers.read_line(&mut heading)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let fields: Vec<_> = heading.split_whitespace().collect();
        let [id, _, size] = fields[..] else {
            return Ok(None);
        };
        let Ok(size) = size.parse() else {
            return Ok(None);
        };
        let mut bytes = vec![0; size];
        self.answers.read_exact(&mut bytes)?;
        self.answers.read_exact(&mut [0])?;
        Ok(Some(Object {
            id: id.to_owned(),
            bytes,
        }))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // This fails if it has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The files that git tracks in or below a folder of one of the user's repositories, from that folder.
pub fn tracked_files(env: &Environment, folder: &Path) -> Option<Vec<PathBuf>> {
    Some(list_files(env, folder, &[])?.into_iter().map(PathBuf::from).collect())
}

/// The files at or below `path` that `git add --all` would commit, each with whether it is tracked already. Paths start
/// at `top`.
pub fn files_to_commit(env: &Environment, top: &Path, path: &str) -> Option<Vec<(PathBuf, bool)>> {
    let only = format!(":(literal){path}");
    let lines = list_files(
        env,
        top,
        &["-t", "--cached", "--others", "--exclude-standard", "--", &only],
    )?;
    let tagged = lines.iter().filter_map(|line| line.split_once(' '));
    Some(tagged.map(|(tag, file)| (file.into(), tag != "?")).collect())
}

/// Since the last commit, at or below the folder, and from it.
pub fn deleted_files(env: &Environment, folder: &Path) -> Vec<String> {
    let arguments = [
        "diff-index",
        "-z",
        "--name-only",
        "--relative",
        "--diff-filter=D",
        "HEAD",
        "--",
    ];
    ask(env, folder, &arguments).unwrap_or_default()
}

/// The ids of all that the files at or below `path` have held on this branch, the earliest first. It is empty if git
/// cannot say, or names contents by another hash than SHA-1.
pub fn contents_in_history(env: &Environment, top: &Path, path: &str) -> Vec<String> {
    let only = format!(":(top,literal){path}");
    let options = [
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "--no-show-signature",
        "--root",
        "--reverse",
        "--topo-order",
        "--full-history",
        "--format=",
        "-z",
    ];
    let entries = ask(env, top, &[&["log"], &options[..], &["HEAD", "--", &only]].concat()).unwrap_or_default();
    let change = crate::base::pattern!(r"^\s*:\d+ \d+ [0-9a-f]{40} ([0-9a-f]{40}) ");
    entries
        .iter()
        .filter_map(|entry| Some(change.captures(entry)?[1].to_owned()))
        .collect()
}

/// Whether what is checked out has this commit in its history.
pub fn has_reached(env: &Environment, top: &Path, commit: &str) -> bool {
    ask(
        env,
        top,
        &["merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"],
    )
    .is_some()
}

/// Of `origin`, or else of the first remote.
pub fn remote_address(env: &Environment, top: &Path) -> Option<String> {
    let entries = ask(
        env,
        top,
        &["config", "--local", "-z", "--get-regexp", r"^remote\..*\.url$"],
    )?;
    let remotes = || entries.iter().filter_map(|entry| entry.split_once('\n'));
    let origin = remotes().find(|(key, _)| *key == "remote.origin.url");
    Some(origin.or(remotes().next())?.1.to_owned())
}

fn list_files(env: &Environment, folder: &Path, options: &[&str]) -> Option<Vec<String>> {
    ask(env, folder, &[&["ls-files", "-z"], options].concat())
}

/// For a command that only reads, and ends each entry with a zero byte.
fn ask(env: &Environment, folder: &Path, arguments: &[&str]) -> Option<Vec<String>> {
    let variables = env.variables.iter().filter(|(name, _)| !name.starts_with("GIT_"));
    // Given a bare name and a PATH of its own, a command would copy this whole process to start.
    let mut command = Command::new(which::which_in("git", env.var("PATH"), &env.home).unwrap_or("git".into()));
    command.env_clear().envs(variables).current_dir(folder);
    // A repository can name a program as its file monitor, which listing would start.
    command.args(["-c", "core.fsmonitor=false"]).args(arguments);
    if let Some(top) = folder.ancestors().find(|above| files::is_present(&above.join(".git"))) {
        // Git would otherwise pass over a damaged repository, and answer for the one around it.
        command.env("GIT_CEILING_DIRECTORIES", top.parent().unwrap_or(top));
    }
    let listing = process::output_of(command, OUTPUT_LIMIT, Duration::from_secs(10))?;
    Some(
        String::from_utf8_lossy(&listing)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect(),
    )
}
