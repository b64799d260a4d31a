//! One warp's access to one array, and the tight loops that move its bytes.

use crate::report::profile::Direction;
use crate::sim::address::{self, Object};
use crate::sim::lane::{ALL_LANES, Row, lanes};
use crate::sim::program::{Access, Instruction};

#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub instruction: &'r Instruction,
    pub access: &'r Access,
    pub direction: Direction,
    pub addresses: &'r Row,
    pub object: Object,
    /// Where the array starts in its allocation. Only a local array does not start at 0.
    pub start: usize,
    pub lanes: u32,
}

/// Whether every lane, active or not, is aligned and at most `last_offset` bytes after `start`.
/// It has no branch, so that it becomes vector instructions.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn all_fit(addresses: &Row, start: u64, last_offset: u64, width: u64) -> bool {
    let mut offsets = 0;
    let mut room = 0;
    for address in addresses {
        let offset = address.wrapping_sub(start);
        offsets |= offset;
        room |= last_offset.wrapping_sub(offset);
    }
    // A subtraction that goes below zero sets the top bit.
    (offsets | room) >> 63 == 0 && offsets & (width - 1) == 0
}

impl Request<'_> {
    /// Bytes from the array's start. It may be out of bounds.
    #[inline]
    pub fn offset(&self, lane: usize) -> i64 {
        address::offset(self.addresses[lane])
    }

    /// The position in the allocation, for a lane that is in bounds.
    #[inline]
    pub fn at(&self, lane: usize) -> usize {
        self.start + self.offset(lane) as usize
    }

    #[inline]
    pub fn only(&self, lane: usize) -> Self {
        Request { lanes: 1 << lane, ..*self }
    }

    /// Reads one value for each lane, `skip` bytes after its address.
    #[inline(always)]
    pub fn gather(&self, bytes: &[u8], skip: usize, out: &mut Row) {
        // The compiler makes a copy of the loop for each width.
        match self.access.element_bytes {
            1 => self.gather_width::<1>(bytes, skip, out),
            2 => self.gather_width::<2>(bytes, skip, out),
            4 => self.gather_width::<4>(bytes, skip, out),
            _ => self.gather_width::<8>(bytes, skip, out),
        }
    }

    #[inline(always)]
    fn gather_width<const BYTES: usize>(&self, bytes: &[u8], skip: usize, out: &mut Row) {
        let load = |lane: usize| {
            let at = self.at(lane) + skip;
            let mut word = [0; 8];
            word[..BYTES].copy_from_slice(&bytes[at..at + BYTES]);
            u64::from_le_bytes(word)
        };
        if self.lanes == ALL_LANES {
            // Only a local array can be unaligned in its allocation, and those are read a lane at a time.
            let (elements, _) = bytes[skip..].as_chunks::<BYTES>();
            for (lane, value) in out.iter_mut().enumerate() {
                let mut word = [0; 8];
                word[..BYTES].copy_from_slice(&elements[self.offset(lane) as usize / BYTES]);
                *value = u64::from_le_bytes(word);
            }
        } else {
            for lane in lanes(self.lanes) {
                out[lane] = load(lane);
            }
        }
    }

    /// Calls `store` with each lane, its position in the allocation, and its bytes.
    #[inline(always)]
    pub fn scatter<const BYTES: usize>(&self, skip: usize, values: &Row, mut store: impl FnMut(usize, usize, &[u8])) {
        for lane in lanes(self.lanes) {
            store(lane, self.at(lane) + skip, &values[lane].to_le_bytes()[..BYTES]);
        }
    }
}
