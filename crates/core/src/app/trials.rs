//! The window's jobs of asking which skill a request calls for, by the numbers that it gives them.

use crate::base::error::Result;
use crate::base::mutex::locked;
use crate::os::environment::Environment;
use crate::triggers::Trial;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Trials(Mutex<HashMap<u32, Arc<Trial>>>);

impl Trials {
    /// As the settings say. Others go on beside it.
    pub fn run<T>(&self, env: &Environment, job: u32, work: impl FnOnce(&Trial) -> Result<T>) -> Result<T> {
        let trial = Arc::new(Trial::new(env, None, None)?);
        locked(&self.0).insert(job, trial.clone());
        let result = work(&trial);
        locked(&self.0).remove(&job);
        result
    }

    pub fn cancel(&self, job: u32) {
        if let Some(trial) = locked(&self.0).get(&job) {
            trial.cancel();
        }
    }

    pub fn cancel_all(&self) {
        locked(&self.0).values().for_each(|trial| trial.cancel());
    }

    /// The runs that are done, and all that are known to be needed.
    pub fn progress(&self, job: u32) -> (usize, usize) {
        locked(&self.0).get(&job).map_or((0, 0), |trial| trial.progress())
    }
}
