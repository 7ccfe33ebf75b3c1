//! Runs another program in a group of its own, so that it has no terminal to prompt on and its children end with it.

use crate::base::mutex::locked;
use process_wrap::std::CommandWrap;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How often a wait looks up to see whether it should stop.
pub const PULSE: Duration = Duration::from_millis(10);
/// How long the pipes may stay open afterwards, as when a child has left the group.
const LINGER: Duration = Duration::from_millis(500);

/// A program to run, with no shell in between.
pub struct Launch {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    /// Its whole environment. Of two with one name, the later wins.
    pub variables: Vec<(OsString, OsString)>,
}

impl Launch {
    pub fn command(self) -> Command {
        let mut command = Command::new(self.program);
        command.args(self.arguments).current_dir(self.folder);
        command.env_clear().envs(self.variables);
        command
    }
}

pub struct Ended {
    /// `None` if it was stopped.
    pub status: Option<ExitStatus>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// For a program that only reads local files, asks nothing and starts no other. Waiting for it takes no `PULSE`.
/// `None` if it fails, prints more than `limit` bytes or outlasts `patience`.
pub fn output_of(mut command: Command, limit: usize, patience: Duration) -> Option<Vec<u8>> {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, windows::CREATE_NO_WINDOW);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut pipe = child.stdout.take()?.take(limit as u64 + 1);
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).is_ok() && sender.send(bytes).is_ok()
    });
    let output = receiver
        .recv_timeout(patience)
        .ok()
        .filter(|bytes| bytes.len() <= limit);
    if output.is_none() {
        // This fails if it has ended.
        let _ = child.kill();
    }
    let has_succeeded = child.wait().is_ok_and(|status| status.success());
    output.filter(|_| has_succeeded)
}

/// Keeps the first `limit` bytes of each stream, and stops the program once `go_on` says no.
pub fn run(command: Command, limit: usize, mut go_on: impl FnMut() -> bool) -> io::Result<Ended> {
    run_and_listen(command, None, limit, |_| go_on())
}

/// As `run`, with a text on its standard input. `go_on` is shown the output so far.
pub fn run_and_listen(
    mut command: Command,
    input: Option<String>,
    limit: usize,
    mut go_on: impl FnMut(&[u8]) -> bool,
) -> io::Result<Ended> {
    command
        .stdin(if input.is_some() { Stdio::piped() } else { Stdio::null() })
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject).wrap(windows::Unseen::new()?);
    let mut child = command.spawn()?;
    if let (Some(mut pipe), Some(input)) = (child.stdin().take(), input) {
        // A program that ends without reading it says why in its own output.
        std::thread::spawn(move || pipe.write_all(input.as_bytes()).is_ok());
    }
    let pipes = [
        gather(child.stdout().take(), limit),
        gather(child.stderr().take(), limit),
    ];
    let (_, output) = &pipes[0];
    let status = loop {
        match child.inner_mut().try_wait() {
            Ok(None) if go_on(&locked(output)) => std::thread::sleep(PULSE),
            other => break other,
        }
    };
    // This fails if nothing is left to end.
    let _ = child.start_kill().and_then(|()| child.inner_mut().wait());
    let since = Instant::now();
    while since.elapsed() < LINGER && pipes.iter().any(|(reader, _)| !reader.is_finished()) {
        std::thread::sleep(PULSE / 10);
    }
    let [output, errors] = pipes.map(|(_, kept)| locked(&kept).clone());
    Ok(Ended {
        status: status?,
        output,
        errors,
    })
}

fn gather(mut pipe: Option<impl Read + Send + 'static>, limit: usize) -> (JoinHandle<()>, Arc<Mutex<Vec<u8>>>) {
    let kept = Arc::<Mutex<Vec<u8>>>::default();
    let shared = kept.clone();
    let reader = std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Some(Ok(length @ 1..)) = pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            let mut kept = locked(&shared);
            let room = limit - kept.len();
            kept.extend(&buffer[..length.min(room)]);
        }
    });
    (reader, kept)
}

/// A program's output as UTF-8. On Windows, many write in the console's old code page.
pub fn as_utf_8(output: Vec<u8>) -> Vec<u8> {
    // A limit may have cut the last character short.
    #[cfg(windows)]
    if str::from_utf8(&output).is_err_and(|error| error.error_len().is_some())
        && let Ok(wide) = winsafe::MultiByteToWideChar(winsafe::co::CP::OEMCP, Default::default(), &output)
    {
        return String::from_utf16_lossy(&wide).trim_end_matches('\0').into();
    }
    output
}

#[cfg(windows)]
mod windows {
    use process_wrap::std::{CommandWrap, CommandWrapper};
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use win32job::{ExtendedLimitInfo, Job};

    const CREATE_SUSPENDED: u32 = 0x4;
    pub const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    /// Opens no console, and ends the program with this process, even if that is killed.
    ///
    /// It must come after `JobObject`, which overwrites the flags, and later resumes the program. That one overwrites
    /// process-wrap's own `CreationFlags` too.
    #[derive(Debug)]
    pub struct Unseen(Job);

    impl Unseen {
        pub fn new() -> io::Result<Self> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
            job.map(Self).map_err(io::Error::other)
        }
    }

    impl CommandWrapper for Unseen {
        fn pre_spawn(&mut self, command: &mut Command, _: &CommandWrap) -> io::Result<()> {
            command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW);
            Ok(())
        }

        fn post_spawn(&mut self, _: &mut Command, child: &mut Child, _: &CommandWrap) -> io::Result<()> {
            if let Err(error) = self.0.assign_process(child.as_raw_handle() as isize) {
                child.kill()?;
                return Err(io::Error::other(error));
            }
            Ok(())
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_quick_program_has_no_output_if_it_fails_says_too_much_or_hangs() {
        let output = |script: &str, patience| {
            let mut command = Command::new("sh");
            command.args(["-c", script]);
            output_of(command, 3, Duration::from_millis(patience))
        };
        assert_eq!(output("printf abc", 60_000).as_deref(), Some(&b"abc"[..]));
        assert_eq!(output("printf abc; exit 1", 60_000), None);
        assert_eq!(output("printf abcd", 60_000), None);
        assert_eq!(output("exec sleep 600", 10), None);
    }
}
