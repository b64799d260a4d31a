//! One access to memory in twelve bytes, and the rule for when a later one conflicts with it.

use super::view::{Distance, View};
use crate::report::profile::Direction;
use crate::sim::program::Strength;

/// An access that a thread is making.
#[derive(Clone, Copy)]
pub struct Touch {
    pub direction: Direction,
    pub strength: Strength,
    pub line: u32,
    /// A store of the value that is already there.
    pub unchanged: bool,
}

/// A [`Record`] as it is kept. All zero means none. A `Vec` of plain zeroed arrays gets untouched
/// pages from the allocator, so only the words that a kernel uses cost memory.
pub(super) type Raw = [u32; 3];

/// An access that a thread has made.
#[derive(Clone, Copy)]
pub struct Record {
    /// Numbered across the whole launch.
    pub thread: u32,
    time: u32,
    /// From the top: the line, two bits of strength, and two bits of direction that are never both zero.
    details: u32,
}

impl Record {
    #[inline]
    pub(super) fn new(touch: Touch, view: &View) -> Record {
        let direction = match touch.direction {
            Direction::Load => 1,
            Direction::Store => 2,
            Direction::Atomic => 3,
        };
        let details = touch.line << 4 | (touch.strength as u32) << 2 | direction;
        Record { thread: view.thread, time: view.now, details }
    }

    #[inline]
    pub(super) fn from_raw([thread, time, details]: Raw) -> Record {
        Record { thread, time, details }
    }

    #[inline]
    pub(super) fn to_raw(self) -> Raw {
        [self.thread, self.time, self.details]
    }

    pub fn line(self) -> u32 {
        self.details >> 4
    }

    pub fn direction(self) -> Direction {
        match self.details & 3 {
            2 => Direction::Store,
            3 => Direction::Atomic,
            _ => Direction::Load,
        }
    }

    #[inline]
    pub(super) fn strength(self) -> Strength {
        match self.details >> 2 & 3 {
            0 => Strength::Plain,
            1 => Strength::Volatile,
            2 => Strength::Atomic,
            _ => Strength::BlockAtomic,
        }
    }

    /// Whether there was an access, and nothing orders it before the present.
    #[inline]
    pub(super) fn is_unordered(self, view: &View) -> bool {
        self.details != 0 && !view.follows(self.thread, self.time)
    }

    /// The caller has made sure that one of the two accesses writes.
    #[inline]
    pub(super) fn conflicts(self, touch: Touch, view: &View) -> bool {
        !self.may_meet(touch, view) && self.is_unordered(view)
    }

    /// Atomics are made to meet each other, and to meet volatile accesses.
    #[inline]
    fn may_meet(self, touch: Touch, view: &View) -> bool {
        if touch.strength == Strength::Plain || self.strength() == Strength::Plain {
            return false;
        }
        match touch.strength.max(self.strength()) {
            Strength::Atomic => true,
            Strength::BlockAtomic => view.distance(self.thread) != Distance::Grid,
            Strength::Plain | Strength::Volatile => false,
        }
    }
}

// A record keeps a strength as its number.
const _: () = assert!(
    Strength::Plain as u32 == 0
        && Strength::Volatile as u32 == 1
        && Strength::Atomic as u32 == 2
        && Strength::BlockAtomic as u32 == 3
);
