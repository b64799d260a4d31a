//! Judges an answer in a child process: a kernel through the core's judge, and Rust by building and running it.

pub mod judge;
pub mod reference;
pub mod rust;
mod rustc_errors;
pub mod timing;

pub use warpbook::internal::judge::{Published, Verdict};
