//! Turns Ctrl-C into a request that the simulator stop. Unlike killing the process, that keeps a session's variables.

use std::sync::atomic::{AtomicBool, Ordering};

pub static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From here on, SIGINT sets [`REQUESTED`] and does not end the process.
pub fn catch() {
    extern "C" fn on_interrupt(_: libc::c_int) {
        REQUESTED.store(true, Ordering::Relaxed);
    }
    // SAFETY: the handler only stores to an atomic.
    unsafe { libc::signal(libc::SIGINT, on_interrupt as *const () as libc::sighandler_t) };
}

pub fn clear() {
    REQUESTED.store(false, Ordering::Relaxed);
}
