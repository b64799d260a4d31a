//! The pieces of memory that a program has asked for, and the addresses that they get.
//!
//! No address is used twice, so a pointer to freed memory still names what it pointed to. Each block
//! has much empty room on either side, so a pointer that runs off an end names it too.

use super::super::image::Frame;
use super::process::Protection;
use super::protocol::Space;
use crate::cli::setup::nvcc::ADDRESSES;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

/// The first blocks get more room than any `int` index can cross. There are not addresses enough for all to.
const WIDE_BLOCKS: usize = 500;
const WIDE_MARGIN: u64 = 1 << 35;
const NARROW_MARGIN: u64 = 1 << 20;
pub const MOST_BLOCKS: usize = 1_000_000;

/// A call, as far as a label needs it.
pub type Trace = Rc<[Frame]>;

pub struct Block {
    pub space: Space,
    pub address: u64,
    pub bytes: usize,
    /// Of the variable that first held its address, if that is known.
    pub name: Option<String>,
    /// `None` for a `__device__`, `__constant__` or `__managed__` variable.
    pub allocated: Option<Trace>,
    pub freed: Option<Trace>,
    pub last_filled: Option<Filled>,
    pub has_a_kernels_output: bool,
    /// For pinned and managed memory.
    pub mapping: Option<Mapping>,
}

/// A copy or a fill that wrote to a block.
pub struct Filled {
    pub by: Trace,
    pub bytes: usize,
}

pub struct Mapping {
    pub offset_in_shared: u64,
    /// Rounded up to whole pages.
    pub bytes: u64,
    /// By page, for those that a stream may still be using.
    pub guarded: BTreeMap<usize, Protection>,
    /// False once a race has been reported, so that the program can go on.
    pub is_watched: bool,
}

impl Block {
    pub fn new(space: Space, address: u64, bytes: usize) -> Block {
        Block {
            space,
            address,
            bytes,
            name: None,
            allocated: None,
            freed: None,
            last_filled: None,
            has_a_kernels_output: false,
            mapping: None,
        }
    }

    /// For a sentence.
    pub fn title(&self) -> String {
        self.name.as_ref().map_or(self.space.noun().into(), |name| format!("`{name}`"))
    }
}

impl Space {
    pub fn noun(self) -> &'static str {
        match self {
            Space::Device => "device memory",
            Space::Pinned => "pinned memory",
            Space::Managed => "managed memory",
            Space::Registered => "registered memory",
        }
    }

    pub fn freeing_call(self) -> &'static str {
        match self {
            Space::Device | Space::Managed => "cudaFree",
            Space::Pinned => "cudaFreeHost",
            Space::Registered => "cudaHostUnregister",
        }
    }
}

/// A new block's first address, and all those that stand for it.
pub struct Room {
    pub start: u64,
    pub reach: Range<u64>,
}

#[derive(Default)]
pub struct Blocks {
    /// By the number of their allocation in the simulator. Freed ones stay.
    pub all: BTreeMap<usize, Block>,
    /// Those that are alive, and that the host can touch too.
    pub on_the_host: BTreeSet<usize>,
    pub guarded: BTreeSet<usize>,
    pub shared_bytes_used: u64,
    addresses_used: u64,
}

impl Blocks {
    /// `None` when there are no addresses left.
    pub fn find_room(&mut self, bytes: usize) -> Option<Room> {
        let margin = if self.all.len() < WIDE_BLOCKS { WIDE_MARGIN } else { NARROW_MARGIN };
        let first = ADDRESSES.start + self.addresses_used;
        let length = 2 * margin + (bytes as u64).next_multiple_of(NARROW_MARGIN);
        self.addresses_used += length;
        let fits = first + length <= ADDRESSES.end && self.all.len() < MOST_BLOCKS;
        fits.then_some(Room { start: first + margin, reach: first..first + length })
    }
}
