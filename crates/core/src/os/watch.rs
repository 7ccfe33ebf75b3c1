//! Follows the disk: watches whatever the last scan looked at, and scans again when any of it changes.

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A burst of changes is one update, once it has paused this long.
const QUIET: Duration = Duration::from_millis(30);
/// A burst that never pauses still shows this often.
const PATIENCE: Duration = Duration::from_secs(2);

/// How long the watches alone are relied on.
const TRUST: Duration = Duration::from_secs(60);

/// The folders to watch with all that is in them, and the single paths to watch besides.
pub type Sources = (BTreeSet<PathBuf>, BTreeSet<PathBuf>);

pub trait Watched: Send + Sync {
    /// `changed` is all that has changed since the last scan, where that is known.
    fn rescan(&self, changed: Option<&[PathBuf]>);

    /// What the last scan looked at.
    fn sources(&self) -> Sources;

    /// Hears why the disk is not being followed, or that it is.
    fn set_fault(&self, _cause: Option<&str>) {}
}

enum Signal {
    Disk(notify::Result<Event>),
    Scanned,
    Focused,
}

pub struct Watcher {
    signals: Sender<Signal>,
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
    pub fn start(&self, watched: Arc<impl Watched + 'static>) {
        let (signals, inbox) = (
            self.signals.clone(),
            self.inbox.lock().ok().and_then(|mut inbox| inbox.take()),
        );
        let settled = self.settled.clone();
        std::thread::spawn(move || inbox.map(|inbox| keep_current(&*watched, signals, &inbox, &settled)));
    }

    /// All that was read before the first watches were in place is read again, so slow work waits for that.
    pub fn wait_until_settled(&self) {
        if self.inbox.lock().is_ok_and(|unstarted| unstarted.is_none()) {
            self.settled.wait();
        }
    }

    /// A scan that the watcher did not start may have looked at new places.
    pub fn scanned(&self) {
        let _ = self.signals.send(Signal::Scanned);
    }

    /// Without watches, this is when to look again.
    pub fn focused(&self) {
        let _ = self.signals.send(Signal::Focused);
    }
}

fn keep_current(watched: &dyn Watched, signals: Sender<Signal>, inbox: &Receiver<Signal>, settled: &OnceLock<()>) {
    watched.rescan(Some(&[]));
    let since = Instant::now();
    while let Ok(Signal::Focused) = inbox.recv_timeout(PATIENCE.saturating_sub(since.elapsed())) {}
    let config = Config::default()
        .with_follow_symlinks(false)
        .with_event_kinds(EventKindMask::CORE);
    let watcher = RecommendedWatcher::new(move |event| drop(signals.send(Signal::Disk(event))), config);
    let (folders, singles) = Sources::default();
    let mut watch = Watch {
        watcher,
        watched: BTreeMap::new(),
        folders,
        singles,
        changed: Some(Vec::new()),
        fault: None,
    };
    // When the changes that wait for a scan began, and when the last came.
    let mut waiting: Option<(Instant, Instant)> = None;
    let (mut signal, mut read_whole) = (Ok(Signal::Scanned), Instant::now());
    loop {
        let stale = match signal {
            Ok(Signal::Disk(event)) => watch.concerns_us(event),
            Ok(Signal::Scanned) => watch.follow(watched.sources()),
            // Network drives and hard links change without a word, so a return to the window reads everything again.
            Ok(Signal::Focused) if watch.fault.is_some() || read_whole.elapsed() > TRUST => {
                (watch.changed, read_whole) = (None, Instant::now());
                true
            }
            Ok(Signal::Focused) => false,
            Err(RecvTimeoutError::Timeout) => {
                waiting = None;
                watched.rescan(
                    watch
                        .changed
                        .replace(Vec::new())
                        .filter(|_| watch.fault.is_none())
                        .as_deref(),
                );
                watch.follow(watched.sources())
            }
            Err(RecvTimeoutError::Disconnected) => return,
        };
        if stale {
            waiting = Some((waiting.map_or_else(Instant::now, |(first, _)| first), Instant::now()));
        }
        waiting.is_none().then(|| settled.set(()));
        watched.set_fault(watch.fault.as_deref());
        let due = waiting.map(|(first, last)| {
            (last + QUIET)
                .min(first + PATIENCE)
                .saturating_duration_since(Instant::now())
        });
        signal = match due {
            Some(Duration::ZERO) => Err(RecvTimeoutError::Timeout),
            Some(due) => inbox.recv_timeout(due),
            None => inbox.recv().map_err(Into::into),
        };
    }
}

struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// Folders that count with all that is in them.
    folders: BTreeSet<PathBuf>,
    /// Paths that count alone, whether or not they exist.
    singles: BTreeSet<PathBuf>,
    /// What has changed since the last scan; `None` if events were lost.
    changed: Option<Vec<PathBuf>>,
    fault: Option<String>,
}

impl Watch {
    /// Watches what the latest survey looked at. Returns whether any watch is new.
    fn follow(&mut self, sources: Sources) -> bool {
        (self.folders, self.singles) = sources;
        let parents = self
            .singles
            .iter()
            .filter_map(|path| Some((path.parent()?.to_owned(), RecursiveMode::NonRecursive)));
        let wanted: BTreeMap<_, _> = parents
            .chain(
                self.folders
                    .iter()
                    .map(|folder| (folder.clone(), RecursiveMode::Recursive)),
            )
            .collect();
        let watcher = match &mut self.watcher {
            Ok(watcher) => watcher,
            Err(error) => {
                self.fault = Some(error.to_string());
                return false;
            }
        };
        for (path, _) in self.watched.extract_if(.., |path, mode| wanted.get(path) != Some(mode)) {
            let _ = watcher.unwatch(&path);
        }
        let known = self.watched.len();
        self.fault = None;
        // The cheap watches come first, in case the system runs out.
        let mut missing: Vec<_> = wanted
            .into_iter()
            .filter(|(path, _)| !self.watched.contains_key(path))
            .collect();
        missing.sort_by_key(|(_, mode)| *mode == RecursiveMode::Recursive);
        for (path, mode) in missing {
            match watcher.watch(&path, mode) {
                Ok(()) => {
                    // What changed before its watch was in place would be missed without another look.
                    let missed = self.singles.iter().filter(|single| single.parent() == Some(&path));
                    let missed: Vec<_> = if mode == RecursiveMode::Recursive {
                        vec![path.clone()]
                    } else {
                        missed.cloned().collect()
                    };
                    self.changed
                        .iter_mut()
                        .for_each(|changed| changed.extend(missed.iter().cloned()));
                    self.watched.insert(path, mode);
                }
                // A folder that is gone, or that we may pass through but not list, has nothing to report.
                Err(_) if path.read_dir().is_err() => {}
                Err(error) => self.fault = Some(notify::Error::new(error.kind).to_string()),
            }
        }
        self.watched.len() > known
    }

    fn concerns_us(&mut self, event: notify::Result<Event>) -> bool {
        let event = match event {
            Ok(event) => event,
            Err(error) => {
                self.changed = None;
                return self.fault.replace(error.to_string()).is_none();
            }
        };
        let is_inside = |path: &Path| {
            let below = path.ancestors().take_while(|above| !self.folders.contains(*above));
            below.clone().count() < path.ancestors().count() && !below.skip(1).any(|part| part.ends_with(".git"))
        };
        let paths: Vec<_> = event
            .paths
            .iter()
            .filter(|path| self.singles.contains(*path) || is_inside(path))
            .collect();
        // A watch does not outlive its folder, even if another comes to have the same name.
        if let (EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)), Ok(watcher)) =
            (event.kind, &mut self.watcher)
        {
            for (path, _) in self
                .watched
                .extract_if(.., |watched, _| paths.iter().any(|path| watched.starts_with(path)))
            {
                let _ = watcher.unwatch(&path);
            }
        }
        let counts = !paths.is_empty() && !event.kind.is_access();
        self.changed = self.changed.take().filter(|_| !event.need_rescan());
        self.changed
            .iter_mut()
            .filter(|_| counts)
            .for_each(|changed| changed.extend(paths.iter().copied().cloned()));
        counts || event.need_rescan()
    }
}
