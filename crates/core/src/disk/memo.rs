//! Answers by path. Threads that ask at the same moment may each work one out, and all get the first.

use crate::base::mutex::locked;
use foldhash::HashMap;
use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

const SHARDS: usize = 64;

/// One memo shares it with the next, until either changes it. `None` while it is empty.
type Shard<T> = Option<Arc<HashMap<Arc<OsStr>, T>>>;

pub struct Memo<T>([Mutex<Shard<T>>; SHARDS]);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl<T> Clone for Memo<T> {
    fn clone(&self) -> Self {
        Self(self.0.each_ref().map(|shard| Mutex::new(locked(shard).clone())))
    }
}

impl<T: Clone> Memo<T> {
    fn shard(&self, path: &Path) -> MutexGuard<'_, Shard<T>> {
        locked(&self.0[foldhash::fast::FixedState::default().hash_one(path.as_os_str()) as usize % SHARDS])
    }

    pub fn known(&self, path: &Path) -> Option<T> {
        self.shard(path).as_ref()?.get(path.as_os_str()).cloned()
    }

    pub fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        self.known(path).unwrap_or_else(|| {
            let made = make();
            let mut shard = self.shard(path);
            let answers = Arc::make_mut(shard.get_or_insert_default());
            answers.entry(path.as_os_str().into()).or_insert(made).clone()
        })
    }

    pub fn set(&self, path: &Path, answer: T) {
        Arc::make_mut(self.shard(path).get_or_insert_default()).insert(path.as_os_str().into(), answer);
    }

    pub fn all(&self) -> Vec<(Arc<OsStr>, T)> {
        let mut all = Vec::new();
        for answers in self.0.iter().filter_map(|shard| locked(shard).clone()) {
            all.extend(answers.iter().map(|(path, answer)| (path.clone(), answer.clone())));
        }
        all
    }

    pub fn without(&self, is_stale: impl Fn(&OsStr) -> bool) -> Self {
        Self(self.0.each_ref().map(|shard| {
            let mut shard = locked(shard).clone();
            if let Some(answers) = &mut shard
                && answers.keys().any(|path| is_stale(path))
            {
                Arc::make_mut(answers).retain(|path, _| !is_stale(path));
            }
            Mutex::new(shard)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_answer_stands_and_neither_of_two_memos_changes_the_other() {
        let [a, b, c] = ["a", "b", "c"].map(Path::new);
        let old = Memo::default();
        assert_eq!(old.get(a, || old.get(a, || 1) + 1), 1);
        old.get(b, || 2);

        let new = old.without(|path| path == "a");
        assert_eq!([a, b].map(|path| new.get(path, || 3)), [3, 2]);
        old.get(c, || 4);
        assert_eq!([a, c].map(|path| old.known(path)), [Some(1), Some(4)]);
        assert_eq!(new.known(c), None);
    }
}
