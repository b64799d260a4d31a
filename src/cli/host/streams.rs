//! This process's own stdout, which device `printf` and other C code write to as well.
//!
//! The calls into libc are for what rustix leaves out: C's buffers, and signal handlers.

use anyhow::Result;
use std::fs::File;
use std::os::fd::AsFd;

/// The real stdout, kept for a reply that nothing else may mix with.
pub struct TakenStdout {
    pub file: File,
}

impl TakenStdout {
    /// Sends whatever is printed from now on to stderr.
    pub fn take() -> Result<TakenStdout> {
        let file = std::io::stdout().as_fd().try_clone_to_owned()?.into();
        rustix::stdio::dup2_stdout(std::io::stderr())?;
        Ok(TakenStdout { file })
    }

    pub fn restore(self) -> Result<()> {
        flush_c_streams();
        Ok(rustix::stdio::dup2_stdout(self.file)?)
    }
}

/// C's stdout is block-buffered on a pipe.
pub fn flush_c_streams() {
    // SAFETY: a null argument means every open C stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Ends quietly, as other commands do, when `head` closes our stdout.
pub fn end_with_reader() {
    // SAFETY: this restores the default action.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}
