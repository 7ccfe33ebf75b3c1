//! Follows the disk: watches whatever the last scan looked at, and scans again when any of it changes.

mod missed;
mod sources;
mod watches;

pub use sources::Sources;

use crate::base::mutex::locked;
use missed::Missed;
use notify::Event;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant, SystemTime};
use watches::Watches;

/// A burst of changes is one update, once it has paused this long.
const QUIET: Duration = Duration::from_millis(30);
/// At its first pause of this length it is read, so that the wait for `QUIET` is not lost time.
const LULL: Duration = Duration::from_millis(3);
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

    /// Hears of changes that may not be over, and should not be shown yet. `rescan` follows, and does not repeat them.
    fn read_ahead(&self, _stale: Stale) {}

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

/// The handle on a watching thread, to be made before anything is read. The thread outlives it, unless it is stopped.
pub struct Watcher {
    signals: Sender<Signal>,
    /// Until the thread starts and takes it.
    inbox: Mutex<Option<Receiver<Signal>>>,
    resolved: Arc<OnceLock<()>>,
    missed: Missed,
}

impl Default for Watcher {
    fn default() -> Self {
        let (signals, inbox) = std::sync::mpsc::channel();
        Self {
            signals,
            inbox: Mutex::new(Some(inbox)),
            resolved: Arc::default(),
            missed: Missed::since(SystemTime::now()),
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
        let resolved = self.resolved.clone();
        let missed = self.missed;
        std::thread::spawn(move || {
            watched.start();
            if wait_for_first_use(&inbox) {
                let watches = Watches::new(missed, move |event| send(&signals, Signal::Disk(event)));
                keep_current(&*watched, watches, &inbox, &resolved);
            }
        });
    }

    /// Ends the thread, and lets go of the folders.
    pub fn stop(&self) {
        send(&self.signals, Signal::Stop);
    }

    /// Whether the first watches are in place, and what changed before them has been read again.
    pub fn is_idle(&self) -> bool {
        self.resolved.get().is_some()
    }

    #[cfg(test)]
    pub fn wait_until_idle(&self) {
        self.resolved.wait();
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

/// Changes that wait for a scan.
#[derive(Clone, Copy)]
struct Burst {
    began: Instant,
    latest: Instant,
    is_read_ahead: bool,
}

impl Burst {
    fn extended(burst: Option<Burst>, now: Instant) -> Burst {
        Burst {
            began: burst.map_or(now, |burst| burst.began),
            latest: now,
            is_read_ahead: burst.is_some_and(|burst| burst.is_read_ahead),
        }
    }

    /// `None` if it is time to act. Reports that came in during a scan count as part of the burst.
    fn next_signal(self, inbox: &Receiver<Signal>) -> Option<Signal> {
        let pause = if self.is_read_ahead { QUIET } else { LULL };
        let is_patient = self.began.elapsed() < PATIENCE;
        is_patient.then(|| signal_before(inbox, self.latest + pause))?
    }
}

fn keep_current(watched: &dyn Watched, mut watches: Watches, inbox: &Receiver<Signal>, resolved: &OnceLock<()>) {
    let mut last_whole_read = Instant::now();
    let mut burst: Option<Burst> = None;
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
            None => match burst.as_mut().filter(|burst| !burst.is_read_ahead) {
                Some(burst) => {
                    burst.is_read_ahead = true;
                    // With a fault, every scan reads everything.
                    if watches.fault().is_none() {
                        watched.read_ahead(watches.take_stale());
                    }
                    false
                }
                None => {
                    burst = None;
                    watched.rescan(watches.take_stale());
                    watches.follow(sources())
                }
            },
        };
        if needs_scan {
            burst = Some(Burst::extended(burst, Instant::now()));
        }
        watched.set_fault(watches.fault());
        if burst.is_none() {
            resolved.get_or_init(|| ());
        }
        signal = match burst {
            Some(burst) => burst.next_signal(inbox),
            None => Some(inbox.recv().unwrap_or(Signal::Stop)),
        };
    }
}

/// Setting up watches on a large home would delay what is shown first. Returns `false` if told to stop.
fn wait_for_first_use(inbox: &Receiver<Signal>) -> bool {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match signal_before(inbox, deadline) {
            Some(Signal::Focused) => {}
            Some(Signal::Stop) => return false,
            _ => return true,
        }
    }
}

/// A signal that is already waiting counts even after the deadline.
fn signal_before(inbox: &Receiver<Signal>, deadline: Instant) -> Option<Signal> {
    match inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        Ok(signal) => Some(signal),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => Some(Signal::Stop),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_goes_on_while_reports_wait_and_ends_with_a_pause_or_with_patience() {
        let (signals, inbox) = std::sync::mpsc::channel();
        let goes_on = |burst: Burst| burst.next_signal(&inbox).is_some();
        let now = Instant::now();
        let paused = Burst {
            latest: now - QUIET,
            ..Burst::extended(None, now + Duration::from_secs(3600))
        };
        assert!(!goes_on(paused));

        send(&signals, Signal::Focused);
        let endless = Burst::extended(Some(Burst::extended(None, now - PATIENCE)), now);
        assert!(!goes_on(endless));
        assert!(goes_on(paused));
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

        fn read_ahead(&self, stale: Stale) {
            self.rescan(stale);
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
        let sources = Sources::new(&home.env, seen);
        let watcher = Watcher::default();
        watcher.start(Arc::new(Reporter { sources, scans }));
        watcher.scanned();
        watcher.wait_until_idle();

        home.write("skills/a/SKILL.md", "new");
        let next = || heard.recv_timeout(Duration::from_secs(20));
        let written = home.path("skills/a/SKILL.md");
        while !matches!(next().expect("a report"), Stale::Paths(paths) if paths.contains(&written)) {}

        watcher.stop();
        while next().is_ok() {}
        assert_eq!(next(), Err(RecvTimeoutError::Disconnected));
    }
}
