//! Tells a server when the tools, prompts or skills that the Library offers have changed on disk.

use super::{Library, Tool};
use crate::base::mutex::locked;
use crate::os::environment::Environment;
use crate::os::watch::{Sources, Stale, Watched, Watcher};
use std::sync::{Arc, Mutex};

#[derive(PartialEq)]
struct Offered {
    tools: Vec<Tool>,
    prompts: Vec<(String, String)>,
    skills: Vec<(String, String)>,
}

#[derive(Default)]
struct LastLook {
    offered: Option<Offered>,
    sources: Sources,
}

struct Follower<F> {
    env: Environment,
    last: Mutex<LastLook>,
    on_change: F,
}

impl Library {
    /// Calls `on_change` from another thread, for as long as the process lives.
    pub fn follow(env: &Environment, on_change: impl Fn() + Send + Sync + 'static) {
        let watcher = Watcher::default();
        watcher.start(Arc::new(Follower {
            env: env.clone(),
            last: Mutex::default(),
            on_change,
        }));
        watcher.scanned();
    }
}

impl<F: Fn() + Send + Sync> Watched for Follower<F> {
    fn rescan(&self, _stale: Stale) {
        let library = match Library::open(&self.env) {
            Ok(library) => library,
            // The client hears this error with its next request. The old watches stay, and notice the repair.
            Err(error) => {
                tracing::debug!(cause = crate::os::log::failure(&error), "the Library cannot be opened");
                return;
            }
        };
        let sources = Sources::new(&self.env, library.survey().disk.seen());
        let offered = Offered {
            tools: library.tools(),
            prompts: library.prompts(),
            skills: library
                .to_serve()
                .into_iter()
                .map(|(name, description)| (name.to_owned(), description))
                .collect(),
        };
        let mut last = locked(&self.last);
        let has_changed = last.offered.as_ref().is_some_and(|old| *old != offered);
        *last = LastLook {
            offered: Some(offered),
            sources,
        };
        if has_changed {
            (self.on_change)();
        }
    }

    fn sources(&self) -> Sources {
        locked(&self.last).sources.clone()
    }
}
