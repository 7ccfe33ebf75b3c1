//! The watches that the system holds for us, and what they have reported.

use super::Stale;
use super::missed::Missed;
use super::sources::{Mechanism, Sources};
use crate::os::files;
use notify::event::ModifyKind;
use notify::{
    Config, Event, EventHandler, EventKind, EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, WatchPathConfig,
    Watcher as _,
};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Watches {
    system: notify::Result<RecommendedWatcher>,
    held: BTreeMap<PathBuf, RecursiveMode>,
    sources: Sources,
    missed: Missed,
    /// Since the last scan.
    stale: Stale,
    fault: Option<String>,
}

impl Watches {
    pub fn new(missed: Missed, handler: impl EventHandler) -> Self {
        let config = Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);
        Self {
            system: RecommendedWatcher::new(handler, config),
            held: BTreeMap::new(),
            sources: Sources::default(),
            missed,
            stale: Stale::NOTHING,
            fault: None,
        }
    }

    /// Why some changes may go unheard.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn doubt_everything(&mut self) {
        self.stale = Stale::Everything;
    }

    /// What the next scan has to read.
    pub fn take_stale(&mut self) -> Stale {
        if self.fault.is_some() {
            self.doubt_everything();
        }
        self.stale.take()
    }

    /// Watches what the latest scan looked at. Returns whether another scan is needed.
    pub fn follow(&mut self, sources: Sources) -> bool {
        self.sources = sources;
        self.fault = self.system.as_ref().err().map(ToString::to_string);
        if self.fault.is_some() {
            return false;
        }
        let mut wanted = self.sources.watches(Mechanism::HERE);
        self.release(|folder, mode| wanted.get(folder) != Some(&mode));
        wanted.retain(|folder, _| !self.held.contains_key(folder));
        let added = self.acquire(wanted);
        let missed_by = |(folder, mode): (&PathBuf, &RecursiveMode)| self.sources.missed_by(folder, *mode, self.missed);
        let missed: Vec<_> = added.iter().flat_map(missed_by).collect();
        let needs_scan = !missed.is_empty();
        self.stale.add(Stale::Paths(missed));
        self.held.extend(added);
        needs_scan
    }

    /// Takes note of one report from the system. Returns whether a scan is needed.
    pub fn hear(&mut self, event: notify::Result<Event>) -> bool {
        let event = match event {
            Ok(event) => event,
            Err(error) => {
                let is_news = self.fault.is_none();
                self.fault = Some(error.to_string());
                self.doubt_everything();
                return is_news;
            }
        };
        let mut changed = event.paths.clone();
        changed.retain(|path| self.sources.include(path) && is_change(event.kind, path));
        // A watch does not outlive its folder, even if another comes to have the same name.
        if replaces_entry(event.kind) {
            self.release(|folder, _| changed.iter().any(|path| folder.starts_with(path)));
        }
        if event.need_rescan() {
            self.doubt_everything();
            return true;
        }
        let needs_scan = !changed.is_empty();
        self.stale.add(Stale::Paths(changed));
        needs_scan
    }

    fn release(&mut self, is_unwanted: impl Fn(&Path, RecursiveMode) -> bool) {
        let unwanted = self.held.extract_if(.., |folder, mode| is_unwanted(folder, *mode));
        let steps = unwanted.map(|(folder, _)| PathOp::unwatch(folder)).collect();
        for refusal in self.update(steps) {
            // The system drops a watch by itself when its folder goes.
            tracing::debug!(cause = %refusal.cause, "a watch was gone already");
        }
    }

    /// Returns the watches that the system gave.
    fn acquire(&mut self, mut wanted: BTreeMap<PathBuf, RecursiveMode>) -> BTreeMap<PathBuf, RecursiveMode> {
        // The cheap watches come first, in case the system runs out.
        let mut in_order = Vec::from_iter(&wanted);
        in_order.sort_by_key(|(_, mode)| **mode == RecursiveMode::Recursive);
        let step =
            |(folder, mode): (&PathBuf, &RecursiveMode)| PathOp::Watch(folder.clone(), WatchPathConfig::new(*mode));
        let steps = in_order.into_iter().map(step).collect();
        for Refusal { folder, cause } in self.update(steps) {
            // A folder that is gone, or that we may pass through but not list, has nothing to report.
            if folder.as_ref().is_none_or(|folder| folder.read_dir().is_ok()) {
                self.fault = Some(cause);
            }
            match folder {
                Some(folder) => drop(wanted.remove(&folder)),
                None => wanted.clear(),
            }
        }
        wanted
    }

    /// In batches, since macOS restarts its stream for each call. One refusal does not stop the rest.
    fn update(&mut self, mut steps: Vec<PathOp>) -> Vec<Refusal> {
        let mut refusals = Vec::new();
        while !steps.is_empty()
            && let Ok(system) = &mut self.system
            && let Err(error) = system.update_paths(steps)
        {
            refusals.push(Refusal {
                folder: error.origin.map(PathOp::into_path),
                cause: notify::Error::new(error.source.kind).to_string(),
            });
            steps = error.remaining;
        }
        refusals
    }
}

struct Refusal {
    /// `None` if the whole batch failed.
    folder: Option<PathBuf>,
    cause: String,
}

fn is_change(kind: EventKind, path: &Path) -> bool {
    match kind {
        EventKind::Access(_) => false,
        // Windows calls a folder modified whenever an entry in it changes. An entry that matters has its own report.
        EventKind::Modify(ModifyKind::Any) => !files::metadata(path).is_ok_and(|metadata| metadata.is_dir()),
        _ => true,
    }
}

fn replaces_entry(kind: EventKind) -> bool {
    matches!(
        kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{Home, tree};
    use notify::event::{Flag, RemoveKind};
    use std::time::SystemTime;

    const MODIFIED: EventKind = EventKind::Modify(ModifyKind::Any);

    fn sources(home: &Home) -> Sources {
        let singles = [(home.path("shop"), true), (home.path("gone/settings.json"), false)];
        Sources::new(&home.env, ([home.path("skills")].into(), singles.into()))
    }

    fn watching() -> (Home, Watches) {
        let home = tree("//- skills/a = a");
        let mut watches = Watches::new(Missed::since(SystemTime::now()), |_| ());
        assert!(watches.follow(sources(&home)));
        let read_again = vec![home.path("shop"), home.path("skills")];
        assert_eq!(watches.take_stale(), Stale::Paths(read_again));
        (home, watches)
    }

    #[test]
    fn a_missing_folder_is_no_fault_and_the_same_sources_need_no_scan() {
        let (home, mut watches) = watching();
        assert!(!watches.follow(sources(&home)));
        assert_eq!(watches.fault(), None);
    }

    #[cfg(unix)]
    #[test]
    fn new_watches_on_what_has_not_changed_need_no_scan() {
        let home = tree("//- skills/a = a");
        let long_after = SystemTime::now() + std::time::Duration::from_secs(3600);
        assert!(!Watches::new(Missed::since(long_after), |_| ()).follow(sources(&home)));
    }

    #[test]
    fn a_modified_file_counts_and_a_modified_folder_does_not() {
        let (home, mut watches) = watching();
        let mut hear = |path| watches.hear(Ok(Event::new(MODIFIED).add_path(home.path(path))));
        assert!(!hear("shop"));
        assert!(!hear("unrelated.txt"));
        assert!(hear("skills/a/SKILL.md"));
        assert_eq!(watches.take_stale(), Stale::Paths(vec![home.path("skills/a/SKILL.md")]));
    }

    #[test]
    fn a_replaced_folder_is_watched_anew() {
        let (home, mut watches) = watching();
        let removed = Event::new(EventKind::Remove(RemoveKind::Folder)).add_path(home.path("skills"));
        assert!(watches.hear(Ok(removed)));
        assert!(watches.follow(sources(&home)));
    }

    #[test]
    fn lost_events_and_faults_leave_everything_in_doubt() {
        let (_home, mut watches) = watching();
        assert!(watches.hear(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan))));
        assert_eq!(watches.take_stale(), Stale::Everything);
        assert!(watches.hear(Err(notify::Error::generic("full"))));
        assert!(!watches.hear(Err(notify::Error::generic("full"))));
        assert_eq!(watches.fault(), Some("full"));
        assert_eq!(watches.take_stale(), Stale::Everything);
    }
}
