//! Follows the disk: watches whatever the last scan looked at, and scans again when any of it changes.

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use skillscope_core::screen::Session;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// A burst of changes is one update, once it has paused this long.
const QUIET: Duration = Duration::from_millis(30);
/// A burst that never pauses still shows this often.
const PATIENCE: Duration = Duration::from_secs(2);

pub enum Signal {
    Disk(notify::Result<Event>),
    Scanned,
    Focused,
}

struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    watched: BTreeMap<PathBuf, RecursiveMode>,
    /// Folders that count with all that is in them.
    folders: BTreeSet<PathBuf>,
    /// Paths that count alone, whether or not they exist.
    singles: BTreeSet<PathBuf>,
    fault: Option<String>,
}

/// Makes the first scan, and then keeps the session current. `announce` tells the window of a fault.
pub fn start(
    session: Arc<Session>,
    signals: Sender<Signal>,
    inbox: Receiver<Signal>,
    announce: impl Fn() + Send + 'static,
) {
    std::thread::spawn(move || {
        session.survey();
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(move |event| drop(signals.send(Signal::Disk(event))), config);
        let mut watch = Watch {
            watcher,
            watched: BTreeMap::new(),
            folders: BTreeSet::new(),
            singles: BTreeSet::new(),
            fault: None,
        };
        // When the changes that wait for a scan began, and when the last came.
        let mut waiting: Option<(Instant, Instant)> = None;
        loop {
            let due = waiting
                .map(|(first, last)| (last + QUIET).min(first + PATIENCE).saturating_duration_since(Instant::now()));
            let signal = match due {
                Some(Duration::ZERO) => Err(RecvTimeoutError::Timeout),
                Some(due) => inbox.recv_timeout(due),
                None => inbox.recv().map_err(Into::into),
            };
            let stale = match signal {
                Ok(Signal::Disk(event)) => watch.concerns_us(event),
                // What changed before its watch was in place would be missed without another scan.
                Ok(Signal::Scanned) => watch.follow(&session),
                Ok(Signal::Focused) => watch.fault.is_some(),
                Err(RecvTimeoutError::Timeout) => {
                    waiting = None;
                    session.rescan();
                    false
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
            if stale {
                waiting = Some((waiting.map_or_else(Instant::now, |(first, _)| first), Instant::now()));
            }
            if session.set_unwatched(watch.fault.clone()) {
                announce();
            }
        }
    });
}

impl Watch {
    /// Watches what the latest survey looked at. Returns whether any watch is new.
    fn follow(&mut self, session: &Session) -> bool {
        (self.folders, self.singles) = session.sources();
        let parents =
            self.singles.iter().filter_map(|path| Some((path.parent()?.to_owned(), RecursiveMode::NonRecursive)));
        let wanted: BTreeMap<_, _> =
            parents.chain(self.folders.iter().map(|folder| (folder.clone(), RecursiveMode::Recursive))).collect();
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
        let mut missing: Vec<_> = wanted.into_iter().filter(|(path, _)| !self.watched.contains_key(path)).collect();
        missing.sort_by_key(|(_, mode)| *mode == RecursiveMode::Recursive);
        for (path, mode) in missing {
            match watcher.watch(&path, mode) {
                Ok(()) => drop(self.watched.insert(path, mode)),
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
            Err(error) => return self.fault.replace(error.to_string()).is_none(),
        };
        let is_inside = |path: &Path| {
            let below = path.ancestors().take_while(|above| !self.folders.contains(*above));
            below.clone().count() < path.ancestors().count() && !below.skip(1).any(|part| part.ends_with(".git"))
        };
        let paths: Vec<_> = event.paths.iter().filter(|path| self.singles.contains(*path) || is_inside(path)).collect();
        // A watch does not outlive its folder, even if another comes to have the same name.
        if let (EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)), Ok(watcher)) =
            (event.kind, &mut self.watcher)
        {
            for (path, _) in
                self.watched.extract_if(.., |watched, _| paths.iter().any(|path| watched.starts_with(path)))
            {
                let _ = watcher.unwatch(&path);
            }
        }
        event.need_rescan() || (!paths.is_empty() && !event.kind.is_access())
    }
}
