//! Judges an answer in a child process: a kernel through the core's judge, and Rust by building and running it.

pub mod case;
mod expression;
pub mod judge;
mod pattern;
mod reference;
pub mod rust;
pub mod timing;
mod verdict;

pub use verdict::Verdict;
