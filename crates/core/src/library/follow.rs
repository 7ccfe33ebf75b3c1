//! Tells a server when the tools or prompts that the Library offers have changed on disk.

use super::{Library, Tool};
use crate::base::mutex::locked;
use crate::os::place::Place;
use crate::os::watch::{Sources, Watched, Watcher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

type Offered = (Vec<Tool>, Vec<(String, String)>);

struct Follower<F> {
    place: Place,
    last: Mutex<(Option<Offered>, Sources)>,
    on_change: F,
}

impl Library {
    /// Calls `on_change` from another thread, for as long as the process lives.
    pub fn follow(place: &Place, on_change: impl Fn() + Send + Sync + 'static) {
        let watcher = Watcher::default();
        watcher.start(Arc::new(Follower {
            place: place.clone(),
            last: Mutex::default(),
            on_change,
        }));
        watcher.scanned();
    }
}

impl<F: Fn() + Send + Sync> Watched for Follower<F> {
    fn rescan(&self, _changed: Option<&[PathBuf]>) {
        let Ok(library) = Library::open(&self.place) else {
            return;
        };
        let (offered, sources) = &mut *locked(&self.last);
        *sources = library.survey().disk.seen();
        if offered
            .replace((library.tools(), library.prompts()))
            .is_some_and(|old| Some(&old) != offered.as_ref())
        {
            (self.on_change)();
        }
    }

    fn sources(&self) -> Sources {
        locked(&self.last).1.clone()
    }
}
