//! How outputs and failures leave a running cell.
//!
//! A session reads the cell's standard output. A [`Signal`] travels there among the printed text,
//! so that the order is kept. In a session the library is one shared object, so its statics last
//! from cell to cell.

use crate::report::Rich;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

/// The names on which a session and its cells agree.
pub mod protocol {
    /// Starts a [`Signal`](super::Signal), which runs as JSON to the end of the line.
    pub const MARKER: &str = "\u{1e}warpbook ";
    /// Names a JSON file of the kernels that CUDA cells define.
    pub const KERNELS_VARIABLE: &str = "WARPBOOK_KERNELS";
    /// Names a JSON file of the book's recorded results.
    pub const RECORDED_VARIABLE: &str = "WARPBOOK_RECORDED";
}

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

static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// Declares that a session reads this process's output.
pub fn open() {
    IS_OPEN.store(true, Ordering::Relaxed);
}

pub fn is_open() -> bool {
    IS_OPEN.load(Ordering::Relaxed)
}

/// Does nothing outside a session.
pub fn send(signal: &Signal) {
    if is_open()
        && let Ok(json) = serde_json::to_string(signal)
    {
        // If the session has gone, there is nobody to tell.
        let _ = std::io::stdout().write_all(format!("{}{json}\n", protocol::MARKER).as_bytes());
    }
}

/// Tells the user something that is neither a result nor an error.
pub fn notice(text: impl Into<String>) {
    let text = text.into();
    if is_open() {
        send(&Signal::Notice(text));
    } else {
        eprintln!("note: {text}");
    }
}
