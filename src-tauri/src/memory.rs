//! The allocator, and giving back what it keeps after a scan.

use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// A scan makes many small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const REST: Duration = Duration::from_millis(500);

static WORKED: LazyLock<Sender<()>> = LazyLock::new(|| {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let (sender, inbox) = channel();

    std::thread::spawn(move || {
        while inbox.recv().is_ok() {
            while inbox.recv_timeout(REST).is_ok() {}
            rayon::broadcast(|_| mimalloc::collect(true));
        }
    });
    sender
});

/// A thread returns freed memory to the system only when it next allocates, which an idle one never does.
pub fn give_back_at_rest() {
    if WORKED.send(()).is_err() {
        tracing::debug!("freed memory is no longer given back");
    }
}
