//! Runs work that cannot be stopped, and that may crash, in a forked copy of this process.
//!
//! A library cannot count on a program of ours to start, so it forks. The copy has only the calling
//! thread. The work must therefore take no lock that another thread may hold, but for malloc's.
//! The copy watches its own use of the processor and of memory, which needs no access to `/proc`.

use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of the processor's time, so that a busy machine changes nothing.
    pub seconds: u64,
    /// Beyond what this process already has.
    pub memory_mib: u64,
}

#[derive(Debug, PartialEq)]
pub enum Stopped {
    OutOfTime,
    OutOfMemory,
    Interrupted,
    Crashed,
}

/// Work that waits, as on a pipe, uses no processor time. It gets this much longer on the clock.
const MOST_WAIT: Duration = Duration::from_secs(80);
const WATCH_EVERY_MS: i32 = 10;
const REPLY_FD: i32 = 3;
const EXIT_OUT_OF_TIME: i32 = 71;
const EXIT_OUT_OF_MEMORY: i32 = 72;
/// Follows a whole reply.
const END: &[u8] = b"\0end of the reply\0";

// Set only in the copy, for its signal handler.
static MOST_SECONDS: AtomicU64 = AtomicU64::new(0);
static MOST_KIB: AtomicU64 = AtomicU64::new(0);

/// Where no process can be started, as under `ulimit -u`, the work is done here, with no limits.
pub fn run(limits: Limits, interrupt: &AtomicBool, work: impl FnOnce() -> Vec<u8>) -> Result<Vec<u8>, Stopped> {
    let Ok((reader, writer)) = std::io::pipe() else { return Ok(work()) };
    // SAFETY: the copy keeps to the rule above, and leaves by `_exit`.
    let child = unsafe { libc::fork() };
    match child {
        ..0 => return Ok(work()),
        0 => be_the_copy(limits, writer, work),
        1.. => drop(writer),
    }
    let reply = read_reply(reader, Duration::from_secs(limits.seconds).saturating_add(MOST_WAIT), interrupt);
    let mut status = 0;
    // SAFETY: `child` is ours, and has not been waited for. `status` is a live integer.
    unsafe {
        if reply.is_err() {
            libc::kill(child, libc::SIGKILL);
        }
        while libc::waitpid(child, &mut status, 0) < 0 && was_interrupted() {}
    }
    if let Some(whole) = reply?.strip_suffix(END) {
        return Ok(whole.into());
    }
    Err(match libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)) {
        Some(EXIT_OUT_OF_TIME) => Stopped::OutOfTime,
        Some(EXIT_OUT_OF_MEMORY) => Stopped::OutOfMemory,
        _ => Stopped::Crashed,
    })
}

fn was_interrupted() -> bool {
    std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
}

fn read_reply(mut reader: PipeReader, patience: Duration, interrupt: &AtomicBool) -> Result<Vec<u8>, Stopped> {
    let start = Instant::now();
    let mut reply = Vec::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        if interrupt.load(Ordering::Relaxed) {
            return Err(Stopped::Interrupted);
        }
        if start.elapsed() > patience {
            return Err(Stopped::OutOfTime);
        }
        let mut wanted = libc::pollfd { fd: reader.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: it is given one live `pollfd`.
        if unsafe { libc::poll(&mut wanted, 1, WATCH_EVERY_MS) } > 0 {
            match reader.read(&mut chunk) {
                Ok(0) => return Ok(reply),
                Ok(count) => reply.extend_from_slice(&chunk[..count]),
                Err(_) => return Err(Stopped::Crashed),
            }
        }
    }
}

fn be_the_copy(limits: Limits, writer: PipeWriter, work: impl FnOnce() -> Vec<u8>) -> ! {
    let no_core_file = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: these calls change only this process, which never returns to the owners of the closed files.
    let mut writer = unsafe {
        libc::dup2(writer.as_raw_fd(), REPLY_FD);
        libc::setrlimit(libc::RLIMIT_CORE, &no_core_file);
        #[cfg(target_os = "linux")]
        {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            // Our copies would keep other threads' pipes and locks alive. Before Linux 5.9, they do for a while.
            libc::syscall(libc::SYS_close_range, REPLY_FD + 1, u32::MAX, 0);
        }
        PipeWriter::from_raw_fd(REPLY_FD)
    };
    watch_ourselves(limits);
    if let Ok(reply) = catch_unwind(AssertUnwindSafe(work)) {
        // A reply without its end counts as a crash.
        let _ = writer.write_all(&reply).and_then(|()| writer.write_all(END));
    }
    // SAFETY: unlike `exit`, this runs none of the parent's handlers.
    unsafe { libc::_exit(0) }
}

fn watch_ourselves(limits: Limits) {
    extern "C" fn on_tick(_: libc::c_int) {
        let used = Usage::now();
        if used.most_kib > MOST_KIB.load(Ordering::Relaxed) {
            // SAFETY: a signal handler may call it.
            unsafe { libc::_exit(EXIT_OUT_OF_MEMORY) }
        } else if used.seconds >= MOST_SECONDS.load(Ordering::Relaxed) {
            // SAFETY: as above.
            unsafe { libc::_exit(EXIT_OUT_OF_TIME) }
        }
    }
    MOST_SECONDS.store(limits.seconds, Ordering::Relaxed);
    MOST_KIB.store(Usage::now().most_kib + (limits.memory_mib << 10), Ordering::Relaxed);
    let period = libc::timeval { tv_sec: 0, tv_usec: (WATCH_EVERY_MS * 1000).into() };
    let timer = libc::itimerval { it_interval: period, it_value: period };
    // SAFETY: the handler makes only system calls, and `timer` is live.
    unsafe {
        libc::signal(libc::SIGPROF, on_tick as *const () as libc::sighandler_t);
        libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut());
    }
}

struct Usage {
    seconds: u64,
    most_kib: u64,
}

impl Usage {
    fn now() -> Usage {
        // SAFETY: `rusage` holds only numbers, and the call fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage
        };
        Usage { seconds: (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) as u64, most_kib: usage.ru_maxrss as u64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    fn stopped(seconds: u64, interrupt: bool, work: impl FnOnce() -> Vec<u8>) -> Stopped {
        run(Limits { seconds, memory_mib: 16 }, &AtomicBool::new(interrupt), work).unwrap_err()
    }

    fn spin() -> Vec<u8> {
        while black_box(true) {}
        Vec::new()
    }

    #[test]
    fn a_long_reply_arrives_whole() {
        let reply = run(Limits { seconds: 60, memory_mib: 64 }, &AtomicBool::new(false), || vec![7; 1 << 20]);
        assert!(reply.unwrap() == vec![7; 1 << 20]);
    }

    #[test]
    fn each_way_of_stopping_is_told_apart() {
        assert_eq!(stopped(0, false, spin), Stopped::OutOfTime);
        assert_eq!(stopped(60, true, spin), Stopped::Interrupted);
        assert_eq!(stopped(60, false, || [black_box(vec![1; 64 << 20]), spin()].concat()), Stopped::OutOfMemory);
        assert_eq!(stopped(60, false, || std::process::abort()), Stopped::Crashed);
    }
}
