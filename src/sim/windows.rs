//! Real addresses, for a whole program.
//!
//! A program keeps pointers in its own memory and in the device's, and its host code follows some of
//! them. So they must be addresses that a process can have, which the simulator's own are not.
//! Registers and memory hold the real ones, and each is translated at the moment of an access.

use super::address::{Object, WINDOW_BITS};
use super::lane::Row;
use std::collections::BTreeMap;
use std::ops::Range;

/// A process has no address from here up.
const END_OF_REAL: u64 = 1 << 48;
/// The simulator's addresses for these allocations could be mistaken for real ones.
pub const RESERVED_IDS: usize = (END_OF_REAL >> WINDOW_BITS) as usize;

/// The real addresses that stand for one allocation.
#[derive(Clone, Debug)]
pub struct Window {
    /// Wider than the allocation, so that an address still names it after running off an end.
    pub reach: Range<u64>,
    /// Of its first byte.
    pub start: u64,
    pub allocation: usize,
}

/// A position in an allocation. It may be out of bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub allocation: usize,
    pub offset: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Windows {
    by_first_address: BTreeMap<u64, Window>,
}

impl Windows {
    pub fn open(&mut self, window: Window) {
        self.by_first_address.insert(window.reach.start, window);
    }

    pub fn close(&mut self, address: u64) {
        self.by_first_address.retain(|_, window| !window.reach.contains(&address));
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.by_first_address.is_empty()
    }

    fn around(&self, address: u64) -> Option<&Window> {
        let (_, window) = self.by_first_address.range(..=address).next_back()?;
        window.reach.contains(&address).then_some(window)
    }

    /// Takes an address in either form. `None` if it names no allocation, as ordinary host memory does not.
    pub fn resolve(&self, address: u64) -> Option<Pointer> {
        let simulated = self.translate(address);
        match Object::of(simulated) {
            Object::Global(allocation) if allocation >= RESERVED_IDS => {
                Some(Pointer { allocation, offset: super::address::offset(simulated) })
            }
            _ => None,
        }
    }

    /// An address that is in no window stays as it is.
    pub(super) fn translate(&self, address: u64) -> u64 {
        self.around(address).map_or(address, |window| address.wrapping_add(window.shift()))
    }

    /// The lanes of one access nearly always share a window, so it is looked up once.
    pub(super) fn translate_row(&self, addresses: &mut Row) {
        let mut window = None;
        for address in addresses.iter_mut().filter(|address| **address < END_OF_REAL) {
            if !window.is_some_and(|window: &Window| window.reach.contains(address)) {
                window = self.around(*address);
            }
            *address = address.wrapping_add(window.map_or(0, Window::shift));
        }
    }
}

impl Window {
    #[inline]
    fn shift(&self) -> u64 {
        Object::Global(self.allocation).address().wrapping_sub(self.start)
    }
}
