//! Remembers who last touched each word of an array, to find races.

use super::order::View;
use crate::report::profile::Direction;
use crate::sim::program::Strength;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Touch {
    pub direction: Direction,
    pub strength: Strength,
    pub line: u32,
    /// A store of the value that is already there.
    pub unchanged: bool,
}

/// Thread, time, and the line with flags. All zero means none. Plain arrays let the allocator
/// hand out untouched pages, so only the words that a kernel uses cost memory.
type Raw = [u32; 3];

#[derive(Clone, Copy)]
pub struct Record(Raw);

impl Record {
    #[inline]
    fn new(touch: Touch, view: &View) -> Record {
        Record([view.thread, view.now, touch.line << 4 | (touch.strength as u32) << 2 | (touch.direction as u32 + 1)])
    }

    pub fn thread(self) -> u32 {
        self.0[0]
    }

    pub fn line(self) -> u32 {
        self.0[2] >> 4
    }

    pub fn direction(self) -> Direction {
        [Direction::Load, Direction::Load, Direction::Store, Direction::Atomic][self.0[2] as usize & 3]
    }

    #[inline]
    fn strength(self) -> u32 {
        self.0[2] >> 2 & 3
    }

    #[inline]
    fn is_unordered(self, view: &View) -> bool {
        self.0[2] != 0 && !view.follows(self.0[0], self.0[1])
    }

    /// Atomics are made to meet each other, and to meet volatile accesses.
    #[inline]
    fn conflicts(self, touch: Touch, view: &View) -> bool {
        let (a, b) = (self.strength(), touch.strength as u32);
        let is_in_scope = || {
            a.max(b) == Strength::Atomic as u32
                || (a.max(b) == Strength::BlockAtomic as u32 && view.distance(self.thread()) < 3)
        };
        !(a.min(b) != Strength::Plain as u32 && is_in_scope()) && self.is_unordered(view)
    }
}

/// Any number of threads may read a word at once, but two records are enough: the latest, and
/// the one furthest from it. A later writer cannot be ordered after both by a barrier or
/// `__syncwarp` and still miss the rest.
#[inline]
fn remember([latest, witness]: &mut [Raw; 2], record: Record, view: &View) {
    let (old, kept) = (Record(*latest), Record(*witness));
    let outranks = || (view.distance(old.thread()), kept.strength()) >= (view.distance(kept.thread()), old.strength());
    if old.is_unordered(view) && (outranks() || !kept.is_unordered(view)) {
        *witness = *latest;
    }
    *latest = record.0;
}

/// Threads that stored the same value are remembered up to this many.
const MOST_AGREEING: usize = 1024;

pub struct Shadow {
    bytes: usize,
    /// Cells are `1 << shift` bytes: a word, until something narrower is accessed.
    shift: u32,
    stores: Vec<Raw>,
    loads: Vec<[Raw; 2]>,
    /// Empty until the first atomic.
    atomics: Vec<[Raw; 2]>,
    /// Earlier stores of the value that a cell holds. Following any one of them is enough.
    agreeing: FxHashMap<usize, Vec<Record>>,
}

impl Shadow {
    pub fn new(bytes: usize) -> Shadow {
        let cells = bytes.div_ceil(4);
        Shadow {
            bytes,
            shift: 2,
            stores: vec![[0; 3]; cells],
            loads: vec![[[0; 3]; 2]; cells],
            atomics: Vec::new(),
            agreeing: FxHashMap::default(),
        }
    }

    #[cold]
    fn halve_cells(&mut self) {
        fn doubled<T: Copy + Default + PartialEq>(cells: &[T], mut out: Vec<T>) -> Vec<T> {
            for (cell, pair) in cells.iter().zip(out.chunks_mut(2)).filter(|(cell, _)| **cell != T::default()) {
                pair.fill(*cell);
            }
            out
        }
        self.shift -= 1;
        let cells = self.bytes.div_ceil(1 << self.shift);
        self.stores = doubled(&self.stores, vec![[0; 3]; cells]);
        self.loads = doubled(&self.loads, vec![[[0; 3]; 2]; cells]);
        self.atomics = doubled(&self.atomics, vec![[[0; 3]; 2]; cells.min(self.atomics.len() * 2)]);
        self.agreeing =
            self.agreeing.drain().flat_map(|(cell, all)| [(2 * cell, all.clone()), (2 * cell + 1, all)]).collect();
    }

    /// Records an access, and returns an earlier one that races with it.
    #[inline]
    pub fn touch(&mut self, at: usize, width: usize, touch: Touch, view: &View) -> Option<Record> {
        while width < 1 << self.shift {
            self.halve_cells();
        }
        let mut race = None;
        for cell in at >> self.shift..(at + width) >> self.shift {
            race = race.or(self.touch_cell(cell, touch, view));
        }
        race
    }

    #[inline]
    fn touch_cell(&mut self, cell: usize, touch: Touch, view: &View) -> Option<Record> {
        let (record, store) = (Record::new(touch, view), Record(self.stores[cell]));
        let first_conflict =
            |records: &[Raw; 2]| records.iter().map(|&raw| Record(raw)).find(|other| other.conflicts(touch, view));
        let mut race = Some(store).filter(|store| store.conflicts(touch, view));
        if race.is_some() && touch.direction == Direction::Store && touch.unchanged {
            let agreeing = self.agreeing.entry(cell).or_default();
            agreeing.extend((agreeing.len() < MOST_AGREEING).then_some(record));
            return None;
        }
        if race.is_some() && touch.direction == Direction::Load {
            let excused = |all: &Vec<Record>| {
                all.len() == MOST_AGREEING || all.iter().rev().any(|other| !other.is_unordered(view))
            };
            race = race.filter(|_| !self.agreeing.get(&cell).is_some_and(excused));
        }
        if let Some(atomics) = self.atomics.get(cell) {
            race = race.or_else(|| first_conflict(atomics));
        }
        if touch.direction == Direction::Load {
            remember(&mut self.loads[cell], record, view);
            return race;
        }
        race = first_conflict(&self.loads[cell]).or(race);
        if touch.direction == Direction::Atomic || touch.strength >= Strength::Atomic {
            if self.atomics.is_empty() {
                self.atomics = vec![[[0; 3]; 2]; self.stores.len()];
            }
            remember(&mut self.atomics[cell], record, view);
        } else {
            // A store of a new value also conflicts with those who agreed on the old one.
            let agreed = if self.agreeing.is_empty() || touch.unchanged { None } else { self.agreeing.remove(&cell) };
            race = race.or_else(|| agreed?.into_iter().find(|other| other.conflicts(touch, view)));
            self.stores[cell] = record.0;
        }
        race
    }
}
