//! Which bytes of global memory a run touched. Races between streams are decided from this.

use super::byte_set::ByteSet;
use crate::report::profile::Direction;
use rustc_hash::FxHashMap;

/// One way of using an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Usage {
    pub allocation: usize,
    pub direction: Direction,
    /// Of the kernel. Zero for library code, and for a copy.
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Footprint {
    bytes: FxHashMap<Usage, ByteSet>,
}

impl Footprint {
    #[inline]
    pub(super) fn of(&mut self, usage: Usage) -> &mut ByteSet {
        self.bytes.entry(usage).or_default()
    }

    pub fn add(&mut self, usage: Usage, bytes: ByteSet) {
        match self.bytes.get_mut(&usage) {
            Some(known) => known.include(bytes),
            None => drop(self.bytes.insert(usage, bytes)),
        }
    }

    pub fn include(&mut self, other: Footprint) {
        for (usage, bytes) in other.bytes {
            self.add(usage, bytes);
        }
    }

    pub(super) fn forget(&mut self, allocation: usize) {
        self.bytes.retain(|usage, _| usage.allocation != allocation);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Usage, &ByteSet)> {
        self.bytes.iter()
    }

    /// In a fixed order.
    pub fn into_sorted(self) -> Vec<(Usage, ByteSet)> {
        let mut all: Vec<_> = self.bytes.into_iter().collect();
        all.sort_unstable_by_key(|(usage, _)| *usage);
        all
    }
}
