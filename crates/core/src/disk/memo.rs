//! Answers by path, worked out once however many threads ask.

use crate::base::mutex::locked;
use foldhash::HashMap;
use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

const SHARDS: usize = 32;

type Shard<T> = HashMap<Arc<OsStr>, Arc<OnceLock<T>>>;

pub struct Memo<T>([Mutex<Shard<T>>; SHARDS]);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl<T: Clone> Memo<T> {
    fn shard(&self, path: &Path) -> MutexGuard<'_, Shard<T>> {
        locked(&self.0[foldhash::fast::FixedState::default().hash_one(path.as_os_str()) as usize % SHARDS])
    }

    pub fn known(&self, path: &Path) -> Option<T> {
        self.shard(path).get(path.as_os_str())?.get().cloned()
    }

    pub fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        self.known(path).unwrap_or_else(|| {
            let cell = self.shard(path).entry(path.as_os_str().into()).or_default().clone();
            cell.get_or_init(make).clone()
        })
    }

    pub fn all(&self) -> Vec<(Arc<OsStr>, T)> {
        let finished = |shard| {
            locked::<Shard<T>>(shard)
                .iter()
                .filter_map(|(path, cell)| Some((path.clone(), cell.get()?.clone())))
                .collect::<Vec<_>>()
        };
        self.0.iter().flat_map(finished).collect()
    }

    pub fn without(&self, is_stale: impl Fn(&OsStr) -> bool) -> Self {
        Self(self.0.each_ref().map(|shard| {
            let mut shard = locked(shard).clone();
            shard.retain(|path, cell| cell.get().is_some() && !is_stale(path));
            Mutex::new(shard)
        }))
    }
}
