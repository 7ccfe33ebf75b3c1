//! Lets a test make the disk fail, or the process die, at each write in turn.
#![cfg(test)]

use std::cell::Cell;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One write fails, as in a read-only folder.
    Once,
    /// Every write fails from here on, as on a disk that stays full.
    Lasting,
    /// The process ends on the spot, with no cleaning up.
    Kill,
}

/// The exit code of a process that `Kill` has ended.
pub const KILLED: i32 = 99;

thread_local! {
    /// How many writes pass before the fault.
    static ARMED: Cell<Option<(usize, Fault)>> = const { Cell::new(None) };
    static STRUCK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with a fault after this many writes. Returns also whether it came to that.
pub fn after<T>(writes: usize, fault: Fault, work: impl FnOnce() -> T) -> (T, bool) {
    ARMED.set(Some((writes, fault)));
    STRUCK.set(false);
    let result = work();
    ARMED.set(None);
    (result, STRUCK.get())
}

pub(super) fn strike() -> io::Result<()> {
    let Some((left, fault)) = ARMED.get() else {
        return Ok(());
    };
    if left > 0 {
        ARMED.set(Some((left - 1, fault)));
        return Ok(());
    }
    STRUCK.set(true);
    match fault {
        Fault::Kill => std::process::exit(KILLED),
        Fault::Lasting => Err(io::ErrorKind::StorageFull.into()),
        Fault::Once => {
            ARMED.set(None);
            Err(io::ErrorKind::ReadOnlyFilesystem.into())
        }
    }
}
