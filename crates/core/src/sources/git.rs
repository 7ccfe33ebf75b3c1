//! Fetches with the user's own git, so that their credentials work.
//!
//! Nothing is checked out: the commit leaves git as an archive, so no hook or filter can run.

use super::archive::Unpacker;
use super::progress::Progress;
use crate::base::error::{Error, Result};
use crate::base::language::Phrase;
use crate::base::language::say;
use crate::base::limits::TREE_BYTES;
use crate::os::place::Place;
use crate::os::process;
use crate::os::write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(600);

struct Git<'a> {
    place: &'a Place,
    folder: &'a Path,
    url: &'a str,
    progress: &'a Progress,
}

impl Git<'_> {
    fn fail(&self, cause: Phrase) -> Error {
        let title = super::source::Source::Git {
            url: self.url.into(),
            reference: None,
        }
        .title(self.place);
        Error::Fetch {
            cause: self.place.word(cause).replace(self.url, &title),
            from: title,
        }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        const OF_ANOTHER_REPOSITORY: [&str; 4] = [
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_COMMON_DIR",
        ];
        let mut command = Command::new("git");
        command.env_clear().envs(
            self.place
                .env
                .iter()
                .filter(|(name, _)| !OF_ANOTHER_REPOSITORY.contains(&name.as_str())),
        );
        command
            .env("GIT_DIR", self.folder)
            .env("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh");
        command.envs([
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ASKPASS", ""),
            ("GCM_INTERACTIVE", "never"),
            ("SSH_ASKPASS_REQUIRE", "never"),
        ]);
        command
            .args([
                "-c",
                "http.lowSpeedLimit=1",
                "-c",
                "http.lowSpeedTime=30",
                "-c",
                "fetch.unpackLimit=1",
                "-c",
                "core.autocrlf=false",
            ])
            .args(arguments);
        command.stdin(Stdio::null()).stdout(Stdio::piped());
        command
    }

    /// Runs to the end, to a cancel, or to a limit. Returns the output, which must be short.
    fn run(&self, command: Command) -> Result<String> {
        let (started, mut received) = (Instant::now(), self.received());
        let go_on = || {
            let now = self.received();
            let going = self
                .progress
                .advance(now.saturating_sub(std::mem::replace(&mut received, now)));
            going.is_ok() && started.elapsed() < PATIENCE && now <= TREE_BYTES
        };
        let ended = process::run(command, 1 << 16, go_on)
            .map_err(|error| self.fail(say!("git cannot be started ({error})", error)))?;
        self.progress.advance(0)?;
        let status = ended
            .status
            .ok_or_else(|| self.fail(say!("it is over 512 MiB, or took over ten minutes")))?;
        let [out, errors] = [ended.output, ended.errors].map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        let said = errors
            .lines()
            .find(|line| line.starts_with("fatal:"))
            .or(errors.lines().next())
            .unwrap_or_default()
            .trim_start_matches("fatal: ");
        if status.success() {
            Ok(out)
        } else {
            Err(self.fail(say!(
                "it is unreachable, private or not there. Git says: {said}",
                said = said.trim_end_matches('.')
            )))
        }
    }

    fn received(&self) -> u64 {
        let packs = std::fs::read_dir(self.folder.join("objects/pack"))
            .into_iter()
            .flatten()
            .flatten();
        packs
            .filter_map(|pack| pack.metadata().ok())
            .map(|about| about.len())
            .sum()
    }
}

/// Unpacks `subpath` of the commit, and returns the commit's id. `folder` is scratch space for git.
pub fn fetch(
    place: &Place,
    url: &str,
    reference: Option<&str>,
    subpath: Option<&str>,
    folder: &Path,
    unpacker: &mut Unpacker,
) -> Result<String> {
    let git = Git {
        place,
        folder,
        url,
        progress: unpacker.progress,
    };
    git.run(git.command(&["init", "--bare", "--quiet", "--template="]))?;
    write::save(
        &folder.join("info/attributes"),
        b"* -export-ignore -export-subst -filter -ident -text\n",
    )?;
    let has_own_ssh = place.var("GIT_SSH_COMMAND").or(place.var("GIT_SSH")).is_some()
        || git.run(git.command(&["config", "core.sshCommand"])).is_ok();
    let fetch = |depth: &[&str]| {
        let mut command = git.command(
            &[
                &["fetch", "--quiet", "--no-tags"],
                depth,
                &["--", url, reference.unwrap_or("HEAD")],
            ]
            .concat(),
        );
        command.envs((!has_own_ssh).then_some(("GIT_SSH_COMMAND", "ssh -o BatchMode=yes -o ConnectTimeout=30")));
        git.run(command)
    };
    // A server that only serves files cannot leave out the history.
    fetch(&["--depth=1"]).or_else(|error| {
        if error.to_string().contains("dumb http") {
            fetch(&[])
        } else {
            Err(error)
        }
    })?;
    let commit = git.run(git.command(&["rev-parse", "FETCH_HEAD^{commit}"]))?;
    let mut child = git
        .command(&["archive", "--format=tar", &commit])
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| git.fail(Phrase::of_io(&error)))?;
    let unpacked = child.stdout.take().map_or(Ok(()), |tar| unpacker.tar(tar, "", subpath));
    let whole = child.wait().is_ok_and(|status| status.success());
    unpacked.and_then(|()| {
        whole
            .then_some(commit)
            .ok_or_else(|| git.fail(say!("git could not read the commit")))
    })
}
