//! A warp is 32 threads that run together, and each is one of its *lanes*.
//!
//! A set of lanes is a `u32` *mask*, in which bit `n` stands for lane `n`.

/// One value for each lane of a warp.
pub type Row = [u64; 32];

/// A row that starts a cache line, so that no vector instruction has to read two.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Aligned(pub Row);

pub const ALL_LANES: u32 = u32::MAX;

/// The lanes of a mask, lowest first.
#[inline]
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        // The `& 31` lets the compiler index a row with no bounds check.
        let lane = mask.trailing_zeros() as usize & 31;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The mask of the lanes that pass a test.
#[inline]
pub fn lanes_where(test: impl Fn(usize) -> bool) -> u32 {
    (0..32).fold(0, |mask, lane| mask | u32::from(test(lane)) << lane)
}

/// The lanes in which a predicate is true.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn true_lanes(predicate: &Row) -> u32 {
    let mut mask = 0;
    for (lane, value) in predicate.iter().enumerate() {
        mask |= (value & 1) << lane;
    }
    mask as u32
}

/// Processors of the oldest kind that we build for have no instruction to count bits.
#[inline]
pub fn count_lanes(mask: u32) -> u64 {
    if mask == ALL_LANES { 32 } else { mask.count_ones().into() }
}

/// The lowest lane of a mask, or 0 if it is empty.
#[inline]
pub fn first_lane(mask: u32) -> usize {
    lanes(mask).next().unwrap_or(0)
}

/// The mask of the lowest `count` lanes, for a count from 1 to 32.
#[inline]
pub fn lowest_lanes(count: u32) -> u32 {
    ALL_LANES >> (32 - count)
}

#[inline]
pub fn has_lane(mask: u32, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

/// A thread's number within its block.
#[inline]
pub fn thread_of(warp: u32, lane: usize) -> u32 {
    warp * 32 + lane as u32
}
