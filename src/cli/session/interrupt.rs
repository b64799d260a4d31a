//! Stops a cell, as gently as it can.
//!
//! A build is killed, and the runner keeps its variables. Running code first gets SIGINT, on which
//! the simulator stops by itself. Code that ignores that is killed, with the runner.

use rustix::process::{Pid, Signal, getpid, kill_process};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long running code has to stop by itself.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(20);

pub struct Watch<'a> {
    pub runner: Pid,
    pub interrupted: &'a AtomicBool,
    /// Whether the cell's own code is running, as opposed to being built.
    pub is_running: &'a AtomicBool,
}

impl Watch<'_> {
    /// Returns when the sender of `finished` is dropped.
    pub fn until(&self, finished: &Receiver<()>) {
        let mut first_asked = None;
        while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if !self.interrupted.load(Ordering::Relaxed) {
                continue;
            }
            if !self.is_running.load(Ordering::Relaxed) {
                kill_our_group(Some(self.runner));
            } else if first_asked.get_or_insert_with(Instant::now).elapsed() < GRACE {
                let _ = kill_process(self.runner, Signal::INT);
            } else {
                // What comes next in our group is the new runner.
                return kill_our_group(None);
            }
        }
    }
}

/// Kills the rest of the worker's process group: cargo, rustc, and whatever a cell started.
pub fn kill_our_group(except: Option<Pid>) {
    let ours = getpid();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?)) else { continue };
        // SAFETY: it takes no pointers. rustix's version must not meet a kernel thread, whose group is 0.
        let group = unsafe { libc::getpgid(pid.as_raw_pid()) };
        if pid != ours && Some(pid) != except && group == ours.as_raw_pid() {
            // It fails only when the process has just ended.
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}
