//! A PTX interpreter that runs a warp at a time. It knows no particular kernel, does no I/O and
//! holds no `unsafe`. docs/simulator.md says what it models.
#![deny(unsafe_code)]

mod address;
mod alu;
mod check;
mod exec;
mod launch;
pub mod limits;
pub mod memory;
mod program;
mod ptx;
#[cfg(test)]
mod tests;
mod traffic;

pub use launch::{Argument, Blocks, Launch, Mode, Outcome, Variables};
pub use program::Program;

use crate::report::finding::FindingKind;

/// A variable named with this and then a shared variable's name points to that variable's type.
pub const SHAPE_PREFIX: &str = "__warpbook_shape_";

/// One value for each lane of a warp.
type Row = [u64; 32];

/// The lanes of a mask, lowest first.
#[inline]
fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 31);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The mask of the lanes that pass a test.
#[inline]
fn lanes_where(test: impl Fn(usize) -> bool) -> u32 {
    (0..32).fold(0, |mask, lane| mask | u32::from(test(lane)) << lane)
}

/// Why a launch stopped early.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The kernel is wrong, and the findings say how.
    Fault,
    /// Our gap, never graded as a mistake.
    Unsupported {
        what: String,
        line: u32,
    },
    OverLimit {
        what: String,
        line: u32,
    },
    Interrupted,
}

/// What the source and the compiler's warnings show, and the PTX does not.
#[derive(Default)]
pub struct Hints {
    pub suspects: Vec<Suspect>,
    pub subscripts: Vec<Subscript>,
    pub traps_mean_grid_barrier: bool,
}

/// `array[index]`, with a constant index. PTX has only its offset in the frame.
pub struct Subscript {
    pub line: u32,
    pub array: String,
    pub index: usize,
}

/// A place where the compiler warned of a certain fault. It becomes a finding if a thread gets there.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub kind: FindingKind,
    pub line: u32,
    pub column: u32,
    pub message: String,
}
