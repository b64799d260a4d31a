//! What a caller asks of the simulator, and what it gets back. [`Launch::run`] does the work.

use super::footprint::Footprint;
use super::program::Program;
use super::{Stop, limits};
use crate::report::finding::Finding;
use crate::report::profile::Profile;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// The value of one of the kernel's parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Bytes(Vec<u8>),
    /// An allocation of the [`Memory`](super::memory::Memory).
    Buffer(usize),
}

/// The allocations of a source file's `__device__` and `__constant__` variables, by symbol.
pub type Variables = HashMap<String, usize>;

/// What a run does besides computing.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mode {
    /// Every check. Stops starting blocks at [`Watch::checked_steps`].
    Checked { global_races: bool },
    /// Fills the profile.
    Counted,
    /// Bounds only. Blocks run in parallel where that cannot change the result.
    Fast,
}

/// The order in which blocks start, and in which the warps of a block take their turns.
/// A GPU promises none, so a right kernel gives its result in each.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub enum Schedule {
    #[default]
    FirstToLast,
    LastToFirst,
}

/// Which blocks to run, by their positions in the [`Schedule`].
pub type Blocks = Range<u64>;

pub struct Launch<'a> {
    pub program: &'a Program,
    /// The learner's text, which the program's lines count in.
    pub source: &'a str,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: usize,
    pub arguments: &'a [Argument],
    pub schedule: Schedule,
    /// Another thread sets this to stop the launch.
    pub interrupt: &'a AtomicBool,
    /// How many of this machine's threads a fast run may use.
    pub host_threads: usize,
    pub watch: Watch<'a>,
}

/// How closely a launch is followed.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub checked_steps: u64,
    /// Whether to fill [`Outcome::footprint`].
    pub keeps_footprint: bool,
    /// Is set to the position of each block as it starts, for another thread to show.
    pub progress: Option<&'a AtomicU64>,
}

impl Default for Watch<'_> {
    fn default() -> Self {
        Watch { checked_steps: limits::CHECKED_STEPS, keeps_footprint: false, progress: None }
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub printed: String,
    pub profile: Profile,
    pub stop: Option<Stop>,
    /// The position in the schedule of the first block that was not started.
    pub next_block: u64,
    /// Every block that was started also ended.
    pub is_whole: bool,
    pub steps: u64,
    pub footprint: Footprint,
}

impl Launch<'_> {
    pub fn threads_per_block(&self) -> u32 {
        self.block.iter().product()
    }

    /// The linear index of the block at this position in the schedule.
    pub(super) fn block_at(&self, position: u64) -> u64 {
        match self.schedule {
            Schedule::FirstToLast => position,
            Schedule::LastToFirst => self.grid.into_iter().map(u64::from).product::<u64>() - 1 - position,
        }
    }

    /// Such as `block (1, 0), thread (3, 2)`.
    pub(super) fn thread_name(&self, block: u64, thread: u32) -> String {
        format!("block {}, thread {}", position_name(block, self.grid), position_name(thread.into(), self.block))
    }
}

/// The x, y and z of a linear index, in a grid or block of this size.
pub(super) fn coordinates(index: u64, size: [u32; 3]) -> [u64; 3] {
    let [width, height, _] = size.map(u64::from);
    [index % width, index / width % height, index / width / height]
}

/// Leaves out the axes that the launch does not use.
fn position_name(index: u64, size: [u32; 3]) -> String {
    let [x, y, z] = coordinates(index, size);
    match size {
        [_, 1, 1] => x.to_string(),
        [_, _, 1] => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    }
}
