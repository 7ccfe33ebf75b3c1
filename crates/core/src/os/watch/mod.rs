//! Follows the disk: watches whatever the last scan looked at, and scans again when any of it changes.

mod sources;
mod watches;

pub use sources::Sources;

use crate::base::mutex::locked;
use notify::Event;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use watches::Watches;

/// A burst of changes is one update, once it has paused this long.
const QUIET: Duration = Duration::from_millis(30);
/// Learning what to watch takes every agent's view, so the window first gets this long to show the scan.
const HEAD_START: Duration = Duration::from_millis(50);
/// A burst that never pauses still shows this often.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long the watches alone are relied on.
const TRUST: Duration = Duration::from_secs(60);
/// Past this many changed paths, reading everything again is simpler than remembering them.
const PATH_LIMIT: usize = 50_000;

/// What may have changed since it was last read.
#[derive(Clone, Debug, PartialEq)]
pub enum Stale {
    /// These real paths, and what is below them.
    Paths(Vec<PathBuf>),
    Everything,
}

impl Stale {
    pub const NOTHING: Stale = Stale::Paths(Vec::new());

    pub fn add(&mut self, more: Stale) {
        match (&mut *self, more) {
            (Stale::Paths(known), Stale::Paths(more)) if known.len() + more.len() <= PATH_LIMIT => known.extend(more),
            _ => *self = Stale::Everything,
        }
    }

    /// Hands it over, and starts again from nothing.
    pub fn take(&mut self) -> Stale {
        std::mem::replace(self, Stale::NOTHING)
    }
}

/// Something that reads the disk, and is to be kept current.
pub trait Watched: Send + Sync {
    /// Makes the first scan.
    fn start(&self) {
        self.rescan(Stale::NOTHING);
    }

    /// Hears what has changed since the last call.
    fn rescan(&self, stale: Stale);

    /// What the last scan looked at.
    fn sources(&self) -> Sources;

    /// Hears why the disk is not being followed, or that it is.
    fn set_fault(&self, _cause: Option<&str>) {}
}

enum Signal {
    Disk(notify::Result<Event>),
    Scanned,
    Focused,
    Stop,
}

/// The handle on a watching thread. The thread outlives it, unless it is stopped.
pub struct Watcher {
    signals: Sender<Signal>,
    /// Until the thread starts and takes it.
    inbox: Mutex<Option<Receiver<Signal>>>,
    settled: Arc<OnceLock<()>>,
}

impl Default for Watcher {
    fn default() -> Self {
        let (signals, inbox) = std::sync::mpsc::channel();
        Self {
            signals,
            inbox: Mutex::new(Some(inbox)),
            settled: Arc::default(),
        }
    }
}

impl Watcher {
    /// Makes the first scan on a thread of its own, and keeps `watched` current from the first `scanned` on.
    /// A second call does nothing.
    pub fn start(&self, watched: Arc<impl Watched + 'static>) {
        let Some(inbox) = locked(&self.inbox).take() else {
            return;
        };
        let signals = self.signals.clone();
        let settled = Settled(self.settled.clone());
        std::thread::spawn(move || keep_current(&*watched, signals, &inbox, &settled));
    }

    /// Ends the thread, and lets go of the folders.
    pub fn stop(&self) {
        send(&self.signals, Signal::Stop);
    }

    /// Whether the first watches are in place, and all that was read before them has been read again.
    pub fn is_settled(&self) -> bool {
        self.settled.get().is_some()
    }

    /// For slow work, which would otherwise be done twice.
    pub fn wait_until_settled(&self) {
        let is_started = locked(&self.inbox).is_none();
        if is_started {
            self.settled.wait();
        }
    }

    /// A scan that the watcher did not start may have looked at new places.
    pub fn scanned(&self) {
        send(&self.signals, Signal::Scanned);
    }

    /// Without watches, this is when to look again.
    pub fn focused(&self) {
        send(&self.signals, Signal::Focused);
    }
}

fn send(signals: &Sender<Signal>, signal: Signal) {
    if signals.send(signal).is_err() {
        tracing::debug!("the watcher has stopped");
    }
}

/// Lets those go who wait for the first watches, at the latest when the thread ends.
struct Settled(Arc<OnceLock<()>>);

impl Settled {
    fn announce(&self) {
        self.0.get_or_init(|| ());
    }
}

impl Drop for Settled {
    fn drop(&mut self) {
        self.announce();
    }
}

/// Changes that wait for a scan.
#[derive(Clone, Copy)]
struct Burst {
    began: Instant,
    latest: Instant,
}

impl Burst {
    fn extended(burst: Option<Burst>, now: Instant) -> Burst {
        Burst {
            began: burst.map_or(now, |burst| burst.began),
            latest: now,
        }
    }

    fn due(self) -> Instant {
        (self.latest + QUIET).min(self.began + PATIENCE)
    }
}

fn keep_current(watched: &dyn Watched, signals: Sender<Signal>, inbox: &Receiver<Signal>, settled: &Settled) {
    watched.start();
    if !wait_for_first_use(inbox) {
        return;
    }
    let mut watches = Watches::new(move |event| send(&signals, Signal::Disk(event)));
    let mut last_whole_read = Instant::now();
    let mut burst = None;
    let mut signal = Some(Signal::Scanned);
    let sources = || {
        std::thread::sleep(HEAD_START);
        watched.sources()
    };
    loop {
        let needs_scan = match signal {
            Some(Signal::Stop) => return,
            Some(Signal::Disk(event)) => watches.hear(event),
            Some(Signal::Scanned) => watches.follow(sources()),
            // Network drives and hard links change without a word, so a return to the window reads everything again.
            Some(Signal::Focused) if watches.fault().is_some() || last_whole_read.elapsed() > TRUST => {
                last_whole_read = Instant::now();
                watches.doubt_everything();
                true
            }
            Some(Signal::Focused) => false,
            None => {
                burst = None;
                watched.rescan(watches.take_stale());
                watches.follow(sources())
            }
        };
        if needs_scan {
            burst = Some(Burst::extended(burst, Instant::now()));
        }
        watched.set_fault(watches.fault());
        if burst.is_none() {
            settled.announce();
        }
        signal = next_signal(inbox, burst.map(Burst::due));
    }
}

/// Setting up watches on a large home would delay the first rows. Returns `false` if told to stop.
fn wait_for_first_use(inbox: &Receiver<Signal>) -> bool {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match next_signal(inbox, Some(deadline)) {
            Some(Signal::Focused) => {}
            Some(Signal::Stop) => return false,
            _ => return true,
        }
    }
}

/// `None` once the deadline has come, even if signals wait.
fn next_signal(inbox: &Receiver<Signal>, deadline: Option<Instant>) -> Option<Signal> {
    let Some(deadline) = deadline else {
        return Some(inbox.recv().unwrap_or(Signal::Stop));
    };
    let left = deadline.checked_duration_since(Instant::now())?;
    match inbox.recv_timeout(left) {
        Ok(signal) => Some(signal),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => Some(Signal::Stop),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_due_after_a_pause_and_at_the_latest_when_patience_ends() {
        let start = Instant::now();
        let burst = Burst::extended(None, start);
        assert_eq!(burst.due(), start + QUIET);
        let burst = Burst::extended(Some(burst), start + QUIET / 2);
        assert_eq!(burst.due(), start + QUIET / 2 + QUIET);
        let burst = Burst::extended(Some(burst), start + PATIENCE);
        assert_eq!(burst.due(), start + PATIENCE);
    }

    #[test]
    fn stale_paths_add_up_and_everything_absorbs_them() {
        let one = |path: &str| Stale::Paths(vec![path.into()]);
        let mut stale = one("a");
        stale.add(one("b"));
        assert_eq!(stale, Stale::Paths(vec!["a".into(), "b".into()]));
        stale.add(Stale::Everything);
        stale.add(one("c"));
        assert_eq!(stale.take(), Stale::Everything);
        assert_eq!(stale, Stale::NOTHING);
    }

    struct Reporter {
        sources: Sources,
        scans: Sender<Stale>,
    }

    impl Watched for Reporter {
        fn rescan(&self, stale: Stale) {
            self.scans.send(stale).unwrap();
        }

        fn sources(&self) -> Sources {
            self.sources.clone()
        }
    }

    #[test]
    fn a_written_file_is_reported_until_the_watcher_is_stopped() {
        let home = crate::tests::tree("//- skills/a = a");
        let (scans, heard) = std::sync::mpsc::channel();
        let seen = ([home.path("skills")].into(), [].into());
        let sources = Sources::new(&home.place, seen);
        let watcher = Watcher::default();
        watcher.start(Arc::new(Reporter { sources, scans }));
        watcher.scanned();
        watcher.wait_until_settled();

        home.write("skills/a/SKILL.md", "new");
        let next = || heard.recv_timeout(Duration::from_secs(20));
        let written = home.path("skills/a/SKILL.md");
        while !matches!(next().expect("a report"), Stale::Paths(paths) if paths.contains(&written)) {}

        watcher.stop();
        while next().is_ok() {}
        assert_eq!(next(), Err(RecvTimeoutError::Disconnected));
    }
}
