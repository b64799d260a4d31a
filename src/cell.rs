//! The library's side of a session: how outputs and failures leave a running cell.
//!
//! In a session the library is one shared object, so its statics last from cell to cell.

use crate::report::Rich;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

pub mod protocol {
    /// Starts a [`Signal`](super::Signal), which runs as JSON to the end of the line.
    pub const MARKER: &str = "\u{1e}warpbook ";
    /// Names the folder in which CUDA cells leave `KERNEL.cu`.
    pub const KERNELS_VARIABLE: &str = "WARPBOOK_KERNELS";
    /// Names a JSON file of [`Recorded`](crate::measure::Recorded) results.
    pub const RECORDED_VARIABLE: &str = "WARPBOOK_RECORDED";
}

/// Sent among a cell's printed text, so that the order is kept.
#[derive(Debug, Serialize, Deserialize)]
pub enum Signal {
    Display(Rich),
    Stderr(String),
    Notice(String),
    /// The text of an error that `?` passed out of the cell.
    Failure(String),
    /// The line is one of the generated file.
    Panic {
        message: String,
        line: Option<u32>,
    },
    /// How to show an error with this text, should the cell fail with it.
    Explanation(Rich),
    /// This process can no longer use the GPU.
    GpuLost(String),
}

static IN_SESSION: AtomicBool = AtomicBool::new(false);
/// Asks the simulator to stop, which unlike killing the cell keeps its variables.
pub static INTERRUPT: AtomicBool = AtomicBool::new(false);

/// Returns false, having done nothing, outside a session.
pub fn send(signal: &Signal) -> bool {
    let in_session = IN_SESSION.load(Ordering::Relaxed);
    if let (true, Ok(json)) = (in_session, serde_json::to_string(signal)) {
        let _ = std::io::stdout().write_all(format!("{}{json}\n", protocol::MARKER).as_bytes());
    }
    in_session
}

pub fn notice(text: impl ToString) {
    if !send(&Signal::Notice(text.to_string())) {
        eprintln!("note: {}", text.to_string());
    }
}

/// evcxr reports a `?` error with `eprintln!` too, from a method of its own error type.
pub fn print_to_stderr(text: String, caller: impl Fn()) {
    let is_failure = std::any::type_name_of_val(&caller).contains("EvcxrUserCodeError");
    send(&if is_failure { Signal::Failure(text) } else { Signal::Stderr(text) });
}

/// Stands in for `eprint!` in cells, whose two streams share a pipe to keep their order.
#[doc(hidden)]
#[macro_export]
macro_rules! cell_eprint {
    ($($argument:tt)*) => { $crate::internal::print_to_stderr(format!($($argument)*), || ()) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! cell_eprintln {
    () => { $crate::internal::print_to_stderr("\n".into(), || ()) };
    ($($argument:tt)*) => { $crate::internal::print_to_stderr(format!($($argument)*) + "\n", || ()) };
}

/// Run once by each new cell runner.
#[unsafe(no_mangle)]
extern "C" fn warpbook_begin_session() {
    extern "C" fn on_interrupt(_: libc::c_int) {
        INTERRUPT.store(true, Ordering::Relaxed);
    }
    IN_SESSION.store(true, Ordering::Relaxed);
    // SAFETY: the handler only stores to an atomic.
    unsafe { libc::signal(libc::SIGINT, on_interrupt as *const () as libc::sighandler_t) };
    std::panic::set_hook(Box::new(|panic| {
        let line = panic.location().filter(|place| place.file() == "src/lib.rs").map(|place| place.line());
        send(&Signal::Panic { message: panic.payload_as_str().unwrap_or("the cell panicked").into(), line });
    }));
}

/// The runner calls this before and after each cell. Waiting for the GPU here puts a fault in
/// the cell that caused it.
#[unsafe(no_mangle)]
extern "C" fn warpbook_between_cells() {
    crate::gpu::wait_for_all();
    INTERRUPT.store(false, Ordering::Relaxed);
    let _ = std::io::stdout().flush();
}
