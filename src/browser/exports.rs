//! The WebAssembly module's one export, and the four functions that the page lends to it.
//!
//! Text goes out as an address and a length. Text comes in by two steps, so that the page never
//! allocates here: it says how long the text is, and then copies it to where `take` is told.

use crate::ir::{Clang, Invocation, Outcome};
use crate::report::error::{Error, Result};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes as many bytes as the page last said that it has.
    fn take(into: *mut u8);
    // These three only read, so no argument can do harm.
    /// Returns the length of the outcome, which waits for `take`.
    safe fn clang(invocation: *const u8, length: usize) -> usize;
    safe fn reply(json: *const u8, length: usize);
    safe fn panicked(message: *const u8, length: usize);
}

/// `length` is what the page has just said.
fn take_text(length: usize) -> String {
    let mut bytes = vec![0; length];
    // SAFETY: the page writes `length` bytes, and there is room for that many.
    unsafe { take(bytes.as_mut_ptr()) };
    String::from_utf8(bytes).expect("the page sends UTF-8")
}

struct PagesClang;

impl Clang for PagesClang {
    fn run(&self, invocation: &Invocation) -> Result<Outcome> {
        let json = serde_json::to_string(invocation).map_err(Error::other)?;
        let outcome = take_text(clang(json.as_ptr(), json.len()));
        let outcome: Result<Outcome, String> = serde_json::from_str(&outcome).map_err(Error::other)?;
        outcome.map_err(|why| Error::other(format!("the compiler stopped, perhaps for lack of memory: {why}")))
    }
}

#[unsafe(no_mangle)]
extern "C" fn answer(request_length: usize) {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    let json = super::answer(&take_text(request_length), &PagesClang);
    reply(json.as_ptr(), json.len());
}
