//! The window's one job of asking which skill a request calls for.

use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::os::environment::Environment;
use crate::triggers::Trial;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Trials(Mutex<Option<Arc<Trial>>>);

impl Trials {
    /// As the settings say. It cancels any other.
    pub fn start(&self, env: &Environment) -> Result<Arc<Trial>> {
        let trial = Arc::new(Trial::new(env, None, None)?);
        if let Some(earlier) = locked(&self.0).replace(trial.clone()) {
            earlier.cancel();
        }
        Ok(trial)
    }

    pub fn cancel(&self) {
        if let Some(trial) = locked(&self.0).take() {
            trial.cancel();
        }
    }

    /// The runs that are done, and all that are known to be needed.
    pub fn progress(&self) -> (usize, usize) {
        locked(&self.0).as_ref().map_or((0, 0), |trial| trial.progress())
    }
}
