use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes the lock even if another thread panicked while it held it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
