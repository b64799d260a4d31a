//! The Jupyter kernel, and `warpbook lab`, which starts JupyterLab with it.
//!
//! The kernel has two threads. [`sockets`] never waits for a cell, so it can always hear an interrupt.
//! It hands the [`requests`] to [`shell`], which answers them one at a time with the [`messages`].

mod answers;
mod editing;
mod execute;
mod inputs;
pub mod lab;
mod messages;
mod requests;
mod shell;
mod sockets;
mod spec;

pub use sockets::serve;
pub use spec::{data_folder, register};
