//! Values that nothing set, and where they came from.
//!
//! Copying such a value is no fault, so it is reported only where it is used, which may be far from
//! its origin. Origins are numbered so that one byte, a [`Mark`], can travel with the value through
//! registers and memory.

use super::log::Key;
use super::place::Place;
use crate::report::finding::FindingKind;
use crate::sim::lane::has_lane;
use crate::sim::memory;

/// The number of an [`Origin`], as it is kept beside a register or a byte of memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub u8);

impl Mark {
    /// In memory, the byte is set. In an unset register, the value has no origin yet.
    pub const NONE: Mark = Mark(0);
    pub const NEVER_WRITTEN: Mark = Mark(memory::NEVER_WRITTEN);
    const FIRST_ORIGIN: Mark = Mark(memory::NEVER_WRITTEN + 1);
}

/// The lanes of a register that hold a value nothing set, and where that value came from.
#[derive(Clone, Copy, Default)]
pub struct Unset {
    pub lanes: u32,
    pub origin: Mark,
}

impl Unset {
    /// Every lane is set.
    pub const NONE: Unset = Unset { lanes: 0, origin: Mark::NONE };

    /// Only the lanes that are in `mask`.
    #[inline]
    pub fn within(self, mask: u32) -> Unset {
        Unset { lanes: self.lanes & mask, ..self }
    }

    /// Takes in more lanes. There is room for only one origin, so the newest is kept.
    #[inline]
    pub fn include(&mut self, more: Unset) {
        if more.lanes != 0 {
            self.lanes |= more.lanes;
            self.origin = more.origin;
        }
    }

    /// What a store from this lane leaves beside each byte.
    #[inline]
    pub fn mark_of(self, lane: usize) -> Mark {
        if has_lane(self.lanes, lane) { self.origin } else { Mark::NONE }
    }
}

/// Something that a thread must not do with an unset value.
#[derive(Clone, Copy)]
pub enum Use {
    Branch,
    Address,
    CallTarget,
    Vote,
    AtomicOperand,
    AtomicTarget,
    GlobalStore,
    Print,
}

/// Where an unset value came from.
pub enum Origin {
    /// A variable, first used on this line.
    Variable { line: u32 },
    /// The latest such load, with each unset lane's offset.
    Memory { line: u32, place: Place, offsets: Box<[Option<i64>; 32]> },
    /// A shuffle from a lane that took no part.
    Shuffle { line: u32 },
}

impl Origin {
    /// All the uses of values from one origin are one finding.
    pub fn key(&self) -> Key {
        match self {
            Origin::Variable { line } => Key::on_line(FindingKind::Uninitialised, *line),
            Origin::Memory { line, place, .. } => {
                Key::on_line(FindingKind::Uninitialised, *line).in_array(place.object)
            }
            Origin::Shuffle { line } => Key::on_line(FindingKind::BadWarpMask, *line),
        }
    }
}

#[derive(Default)]
pub struct Origins(Vec<Origin>);

impl Origins {
    const LAST_INDEX: usize = (u8::MAX - Mark::FIRST_ORIGIN.0) as usize;

    /// Replaces an origin with the same key. When the marks run out, the last is used again.
    pub fn add(&mut self, origin: Origin) -> Mark {
        let known = self.0.iter().position(|known| known.key() == origin.key());
        let index = known.unwrap_or(self.0.len().min(Self::LAST_INDEX));
        match self.0.get_mut(index) {
            Some(old) => *old = origin,
            None => self.0.push(origin),
        }
        Mark(Mark::FIRST_ORIGIN.0 + index as u8)
    }

    pub fn get(&self, mark: Mark) -> Option<&Origin> {
        let index = mark.0.checked_sub(Mark::FIRST_ORIGIN.0)?;
        self.0.get(usize::from(index))
    }
}
