//! Refreshes kept copies and takes snapshots, in the background, while the window is open.

use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::os::environment::Environment;
use crate::os::log;
use crate::versions::{self, history};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// An agent that rewrites a skill pauses between its files, and all of that is to be one version.
const QUIET: Duration = Duration::from_secs(2);
/// A disk that never rests is still recorded this often.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Recorder {
    /// `None` until it is started.
    pokes: Mutex<Option<Sender<()>>>,
    /// Grows whenever the history has changed.
    revision: AtomicU32,
    fault: Mutex<Option<String>>,
    /// Of the history as the window was last told of it. A hook or a command may have recorded since.
    fingerprint: Mutex<String>,
}

impl Recorder {
    /// Takes a first snapshot at once. `env` gives `None` once the window has closed. A second call does nothing.
    pub fn start(
        self: &Arc<Self>,
        env: impl Fn() -> Option<Environment> + Send + 'static,
        announce: impl Fn() + Send + 'static,
    ) {
        let mut pokes = locked(&self.pokes);
        if pokes.is_some() {
            return;
        }
        let (sender, inbox) = std::sync::mpsc::channel();
        *pokes = Some(sender);
        let recorder = Arc::downgrade(self);
        std::thread::spawn(move || {
            while let Some((env, recorder)) = env().zip(recorder.upgrade()) {
                if recorder.record(&env) {
                    announce();
                }
                drop(recorder);
                if !wait_for_a_burst(&inbox) {
                    return;
                }
            }
        });
    }

    /// Something on the disk has changed.
    pub fn poke(&self) {
        if locked(&self.pokes)
            .as_ref()
            .is_some_and(|pokes| pokes.send(()).is_err())
        {
            tracing::debug!("the recorder has stopped");
        }
    }

    /// Returns whether the window has anything new to show.
    pub fn record(&self, env: &Environment) -> bool {
        let recorded = crate::copies::refresh(env).and(versions::snapshot(env));
        let fault = recorded.as_ref().err().map(|error| {
            tracing::warn!(cause = log::failure(error), "a snapshot failed");
            env.message(error)
        });
        let earlier = std::mem::replace(&mut *locked(&self.fault), fault.clone());
        let fingerprint = history::if_any(env, |history| history.fingerprint()).unwrap_or_default();
        let is_another = std::mem::replace(&mut *locked(&self.fingerprint), fingerprint.clone()) != fingerprint;
        let is_news = recorded.unwrap_or(false) || is_another || earlier != fault;
        self.revision.fetch_add(is_news.into(), Ordering::Relaxed);
        is_news
    }

    /// For what writes to the history in another way.
    pub fn after<T>(&self, done: Result<T>) -> Result<T> {
        self.revision.fetch_add(1, Ordering::Relaxed);
        done
    }

    pub fn revision(&self) -> u32 {
        self.revision.load(Ordering::Relaxed)
    }

    pub fn fault(&self) -> Option<String> {
        locked(&self.fault).clone()
    }
}

/// Returns false if no more can come.
fn wait_for_a_burst(inbox: &Receiver<()>) -> bool {
    if inbox.recv().is_err() {
        return false;
    }
    let began = Instant::now();
    while began.elapsed() < PATIENCE && inbox.recv_timeout(QUIET).is_ok() {}
    true
}
