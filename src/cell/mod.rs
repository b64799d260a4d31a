//! The session's entry points: what its runner calls around each cell, and what cells get in place of `eprint!`.

#[cfg(feature = "session")]
pub mod last_value;

use crate::platform::session::{self, Signal};
use crate::platform::{cell_kernels, interrupt};
use std::io::Write;
use std::panic::PanicHookInfo;

/// The file into which evcxr writes a cell's code.
const GENERATED_FILE: &str = "src/lib.rs";

/// Sends what a cell prints with `eprint!`.
///
/// evcxr reports a `?` error with `eprintln!` too, from a method of its own error type. `caller` is
/// a closure written at the place of the call, so the name of its type tells the two apart.
pub fn print_to_stderr(text: String, caller: impl Fn()) {
    let is_failure = std::any::type_name_of_val(&caller).contains("EvcxrUserCodeError");
    let signal = if is_failure { Signal::Failure(text) } else { Signal::Stderr(text) };
    session::send(&signal);
}

/// Run once by each new cell runner.
#[unsafe(no_mangle)]
extern "C" fn warpbook_begin_session() {
    session::open();
    interrupt::catch();
    std::panic::set_hook(Box::new(send_panic));
}

fn send_panic(panic: &PanicHookInfo) {
    let message = panic.payload_as_str().unwrap_or("the cell panicked").into();
    let line = panic.location().filter(|place| place.file() == GENERATED_FILE).map(|place| place.line());
    session::send(&Signal::Panic { message, line });
}

/// The runner calls this before and after each cell. Waiting for the GPU here puts a fault in
/// the cell that caused it.
#[unsafe(no_mangle)]
extern "C" fn warpbook_between_cells() {
    crate::gpu::wait_for_all();
    interrupt::clear();
    cell_kernels::forget();
    let _ = std::io::stdout().flush();
}
