//! What was seen when a fault happened, kept until the launch is over. The advice is chosen from
//! it then, because later repeats can change it, and because only a few findings are shown.

use super::place::Place;
use crate::report::profile::Direction;
use crate::sim::address::Object;
use crate::sim::program::Trail;

pub enum Evidence {
    Stray(Stray),
    Clash(Clash),
    /// Threads that others wait for went elsewhere. These are the places where threads wait.
    Absence(Vec<Trail>),
}

/// An access that is out of bounds or misaligned.
pub struct Stray {
    pub trail: Trail,
    /// For a subscript that left its row, the start of that row.
    pub place: Place,
    pub row: Option<Row>,
    pub bytes: usize,
    /// The largest offset of any repeat.
    pub furthest: i64,
    /// Thread 0 of block 0, which is never one to spare.
    pub is_first_thread: bool,
}

/// An inner subscript that is outside its dimension.
#[derive(Clone, Copy)]
pub struct Row {
    pub axis: usize,
    pub subscript: i64,
}

/// How far apart the two threads of a race are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Apart {
    Lanes,
    Warps,
    Blocks,
}

/// The two accesses of a race.
pub struct Clash {
    /// Of the later access. Only the line of the earlier one is known.
    pub trail: Trail,
    pub array: Object,
    pub later: Deed,
    pub earlier: Deed,
    /// The furthest apart of any repeat.
    pub furthest_apart: Apart,
    /// In every repeat, all the live lanes of the warp made the later access.
    pub is_whole_warp: bool,
    /// Several lanes made it at the same address.
    pub lanes_collide: bool,
    /// In some repeat, a lane wrote over what another lane of its warp had read.
    pub overwrites_a_neighbour: bool,
}

#[derive(Clone, Copy)]
pub struct Deed {
    pub line: u32,
    pub direction: Direction,
}
