//! The interpreter proper.

mod access;
mod barrier;
mod block;
mod call;
mod collective;
mod endless;
pub mod parallel;
mod printf;
mod step;
mod unset;
mod warp;
mod watch;

pub use block::{Block, Pause};

use super::check::{Checks, Log};
use super::memory::{Allocation, Memory};
use super::{Launch, Row};
use crate::report::profile::Profile;
use std::ops::Range;

/// A launch with its arguments and variables given addresses.
pub struct Linked<'a> {
    pub launch: &'a Launch<'a>,
    pub constants: Vec<Row>,
    /// Where each array lies in a block's shared memory.
    pub shared: Vec<Range<usize>>,
}

impl Linked<'_> {
    /// Such as `block (1, 0), thread (3, 2)`.
    pub fn thread_name(&self, block: u64, thread: u32) -> String {
        format!(
            "block {}, thread {}",
            coordinates(block, self.launch.grid),
            coordinates(thread.into(), self.launch.block)
        )
    }
}

pub fn unflatten(index: u64, [x, y, _]: [u32; 3]) -> [u64; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [index % x, index / x % y, index / x / y]
}

fn coordinates(index: u64, size: [u32; 3]) -> String {
    match (unflatten(index, size), size) {
        ([x, ..], [_, 1, 1]) => x.to_string(),
        ([x, y, _], [.., 1]) => format!("({x}, {y})"),
        ([x, y, z], _) => format!("({x}, {y}, {z})"),
    }
}

pub enum Global<'a> {
    Direct(&'a mut Memory),
    /// Reads see memory as it was, and writes are kept aside.
    Deferred(&'a Memory, parallel::Journal),
}

impl Global<'_> {
    #[inline]
    pub fn get(&self, id: usize) -> Option<&Allocation> {
        match self {
            Global::Direct(memory) => memory.get(id),
            Global::Deferred(memory, _) => memory.get(id),
        }
    }
}

/// What all the blocks of a run share.
pub struct Machine<'a> {
    pub linked: &'a Linked<'a>,
    pub global: Global<'a>,
    pub log: Log,
    pub checks: Option<Checks>,
    pub profile: Option<Profile>,
    pub printed: String,
    pub steps: u64,
    /// Goes up whenever a store changes global memory.
    pub global_changes: u64,
}

impl<'a> Machine<'a> {
    pub fn new(linked: &'a Linked<'a>, global: Global<'a>) -> Machine<'a> {
        Machine {
            linked,
            global,
            log: Log::default(),
            checks: None,
            profile: None,
            printed: String::new(),
            steps: 0,
            global_changes: 0,
        }
    }
}
