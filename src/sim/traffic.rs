//! What one warp's memory request costs: sectors of global memory, or passes over the shared banks.

use super::{Row, address, lanes};
use crate::report::profile::{BANKS, SECTOR_BYTES};

/// An aligned access is at most 32 bytes, so each lane touches one sector.
pub fn sectors(addresses: &Row, mask: u32) -> u64 {
    distinct(lanes(mask).map(|lane| addresses[lane] as i64 / SECTOR_BYTES), |_| ())
}

/// How many passes a shared request takes, and how many it would take with no conflict.
/// The banks serve 128 bytes a pass, so wide accesses go a half or a quarter of a warp at a time.
pub fn bank_passes(addresses: &Row, mask: u32, width: usize) -> (u64, u64) {
    let group = (128 / width).min(32);
    let groups = (0..32).step_by(group).map(|first| mask & (u32::MAX >> (32 - group)) << first);
    groups.filter(|&group| group != 0).fold((0, 0), |(passes, least), group| {
        let mut words = [0; BANKS as usize];
        distinct(lanes(group).map(|lane| address::offset(addresses[lane]) / 4), |word| {
            words[word.rem_euclid(BANKS) as usize] += 1
        });
        (passes + words.into_iter().max().unwrap_or(0), least + 1)
    })
}

fn distinct(values: impl Iterator<Item = i64>, mut each: impl FnMut(i64)) -> u64 {
    let (mut all, mut count) = ([0; 32], 0);
    for (slot, value) in all.iter_mut().zip(values) {
        (*slot, count) = (value, count + 1);
    }
    all[..count].sort_unstable();
    all[..count].chunk_by(|a, b| a == b).inspect(|run| each(run[0])).count() as u64
}
