//! Puts off the race check for loads from a shared array that nothing has written since the last barrier.
//!
//! Such a load cannot race with anything before it. It matters only if a store follows before the
//! next barrier, which in a right kernel is rare. So it is noted here, and reaches the array's shadow
//! only when that store comes. This is most of the work of checking a tiled kernel.
//!
//! It needs the order of a block's threads to stay the same between barriers. So it is not used in
//! a kernel with `__syncwarp` or a fence.

use super::channel::Channels;
use super::order::BlockOrder;
use super::record::Touch;
use super::shadow::Shadow;
use super::view::View;
use crate::report::profile::Direction;
use crate::sim::lane::{lanes, thread_of};
use crate::sim::memory::Allocation;
use crate::sim::program::Strength;

/// Beyond this, loads go to the shadow at once.
const MOST_LOADS: usize = 1 << 14;

/// One warp's plain load.
pub struct Load {
    pub warp: u32,
    pub lanes: u32,
    pub line: u32,
    pub bytes: usize,
    pub positions: [u32; 32],
}

/// What has happened to one shared array since the last barrier.
#[derive(Default)]
pub struct Quiet {
    loads: Vec<Load>,
    is_written: bool,
    /// Every byte had a value at that barrier.
    was_all_set: bool,
}

impl Quiet {
    #[inline]
    pub fn can_put_off_a_load(&self) -> bool {
        !self.is_written && self.loads.len() < MOST_LOADS
    }

    #[inline]
    pub fn put_off(&mut self, load: Load) {
        self.loads.push(load);
    }

    #[inline]
    pub fn is_all_set(&self) -> bool {
        self.was_all_set && !self.is_written
    }

    /// Call it before any access that goes to the shadow.
    #[inline]
    pub fn catch_up(&mut self, next: Direction, shadow: &mut Shadow, order: &BlockOrder, channels: &Channels) {
        self.is_written |= next != Direction::Load;
        for load in self.loads.drain(..) {
            let touch =
                Touch { direction: Direction::Load, strength: Strength::Plain, line: load.line, unchanged: false };
            for lane in lanes(load.lanes) {
                let view = View::new(order, channels, thread_of(load.warp, lane));
                shadow.touch(load.positions[lane] as usize, load.bytes, touch, &view);
            }
        }
    }

    pub fn pass_barrier(&mut self, array: &Allocation) {
        self.loads.clear();
        if std::mem::take(&mut self.is_written) {
            // A fold has no branch, and so becomes vector instructions.
            self.was_all_set = array.unset.iter().fold(0, |all, mark| all | mark) == 0;
        }
    }

    pub fn start_block(&mut self) {
        self.loads.clear();
        self.is_written = false;
        self.was_all_set = false;
    }
}
