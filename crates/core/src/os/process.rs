//! Runs another program in a group of its own, so that it has no terminal to prompt on and its children end with it.

use crate::base::mutex::locked;
use process_wrap::std::CommandWrap;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How often a wait looks up to see whether it should stop.
pub const PULSE: Duration = Duration::from_millis(10);
/// How long the pipes may stay open afterwards, as when a child has left the group.
const LINGER: Duration = Duration::from_millis(500);

pub struct Ended {
    /// `None` if it was stopped.
    pub status: Option<ExitStatus>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Keeps the first `limit` bytes of each stream, and stops the program once `go_on` says no.
pub fn run(mut command: Command, limit: usize, mut go_on: impl FnMut() -> bool) -> io::Result<Ended> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = command.spawn()?;
    let pipes = [
        gather(child.stdout().take(), limit),
        gather(child.stderr().take(), limit),
    ];
    let status = loop {
        match child.inner_mut().try_wait() {
            Ok(None) if go_on() => std::thread::sleep(PULSE),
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
