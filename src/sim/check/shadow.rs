//! Remembers who last touched each word of an array, to find races.
//!
//! An array is divided into *cells*. Each has a record of its last store, two of loads and two of
//! atomics. A new access is compared with those that it could conflict with, and then joins them.

use super::crowd::Crowds;
use super::record::{Raw, Record, Touch};
use super::view::View;
use crate::report::profile::Direction;
use crate::sim::program::Strength;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// Threads that stored the same value are remembered up to this many.
const MOST_AGREEING: usize = 1024;

/// Any number of threads may read a word at once, but two records are enough: the latest, and a
/// *witness*, which is the one furthest from it. A later writer cannot be ordered after both by a
/// barrier or a whole warp's `__syncwarp` and still miss the rest. For a partial one, see `crowd`.
type Pair = [Raw; 2];

#[inline(always)]
fn remember([latest, witness]: &mut Pair, record: Record, view: &View) {
    let leaving = Record::from_raw(*latest);
    let kept = Record::from_raw(*witness);
    if leaving.is_unordered(view) && (is_better_witness(leaving, kept, view) || !kept.is_unordered(view)) {
        *witness = *latest;
    }
    *latest = record.to_raw();
}

/// The further thread is harder to be ordered after, and the weaker access conflicts with more.
#[inline]
fn is_better_witness(candidate: Record, kept: Record, view: &View) -> bool {
    match view.distance(candidate.thread).cmp(&view.distance(kept.thread)) {
        Ordering::Greater => true,
        Ordering::Equal => candidate.strength() <= kept.strength(),
        Ordering::Less => false,
    }
}

#[inline(always)]
fn first_conflict(pair: &Pair, touch: Touch, view: &View) -> Option<Record> {
    // Most outputs are never read, and a witness comes only after a latest.
    if pair[0] == Raw::default() {
        return None;
    }
    pair.iter().map(|&raw| Record::from_raw(raw)).find(|other| other.conflicts(touch, view))
}

pub struct Shadow {
    array_bytes: usize,
    /// Cells are `1 << cell_shift` bytes: a word, until something narrower is accessed.
    cell_shift: u32,
    stores: Vec<Raw>,
    loads: Vec<Pair>,
    /// Empty until the first atomic.
    atomics: Vec<Pair>,
    /// By cell, other stores of the value that it holds. Following any one of them is enough.
    agreeing: FxHashMap<usize, Vec<Record>>,
    /// Present if the kernel has a `__syncwarp` that may leave lanes out.
    crowds: Option<Crowds>,
}

impl Shadow {
    pub fn new(array_bytes: usize, has_partial_sync: bool) -> Shadow {
        let cells = array_bytes.div_ceil(4);
        Shadow {
            array_bytes,
            cell_shift: 2,
            stores: vec![Raw::default(); cells],
            loads: vec![Pair::default(); cells],
            atomics: Vec::new(),
            agreeing: FxHashMap::default(),
            crowds: has_partial_sync.then(Crowds::default),
        }
    }

    /// Records an access, and returns an earlier one that races with it.
    #[inline]
    pub fn touch(&mut self, at: usize, bytes: usize, touch: Touch, view: &View) -> Option<Record> {
        while bytes < 1 << self.cell_shift {
            self.halve_cells();
        }
        let mut race = None;
        for cell in at >> self.cell_shift..(at + bytes) >> self.cell_shift {
            let race_in_cell = match touch.direction {
                Direction::Load => self.read_cell(cell, touch, view),
                Direction::Store | Direction::Atomic => self.write_cell(cell, touch, view),
            };
            race = race.or(race_in_cell);
        }
        race
    }

    #[inline]
    fn read_cell(&mut self, cell: usize, touch: Touch, view: &View) -> Option<Record> {
        let store = Record::from_raw(self.stores[cell]);
        let race = if store.conflicts(touch, view) && !self.follows_an_agreeing_store(cell, view) {
            Some(store)
        } else {
            self.conflicting_atomic(cell, touch, view)
        };
        if let Some(crowds) = &mut self.crowds {
            crowds.keep(cell, self.loads[cell], view);
        }
        remember(&mut self.loads[cell], Record::new(touch, view), view);
        race
    }

    #[inline]
    fn write_cell(&mut self, cell: usize, touch: Touch, view: &View) -> Option<Record> {
        let record = Record::new(touch, view);
        let store = Record::from_raw(self.stores[cell]);
        let with_store = store.conflicts(touch, view).then_some(store);
        if with_store.is_some() && touch.unchanged {
            let agreeing = self.agreeing.entry(cell).or_default();
            if agreeing.len() < MOST_AGREEING {
                agreeing.push(record);
            }
            return None;
        }
        let with_load = first_conflict(&self.loads[cell], touch, view)
            .or_else(|| self.crowds.as_mut()?.take_conflict(cell, touch, view));
        let race = with_load.or(with_store).or_else(|| self.conflicting_atomic(cell, touch, view));

        if touch.direction == Direction::Atomic || touch.strength >= Strength::Atomic {
            if self.atomics.is_empty() {
                self.atomics = vec![Pair::default(); self.stores.len()];
            }
            remember(&mut self.atomics[cell], record, view);
            return race;
        }
        self.stores[cell] = record.to_raw();
        if touch.unchanged || self.agreeing.is_empty() {
            return race;
        }
        // A store of a new value also conflicts with those who agreed on the old one.
        let agreed = self.agreeing.remove(&cell).unwrap_or_default();
        race.or_else(|| agreed.into_iter().find(|other| other.conflicts(touch, view)))
    }

    #[inline]
    fn conflicting_atomic(&self, cell: usize, touch: Touch, view: &View) -> Option<Record> {
        first_conflict(self.atomics.get(cell)?, touch, view)
    }

    /// When the list is full, the store that this thread follows may be one that was left out.
    fn follows_an_agreeing_store(&self, cell: usize, view: &View) -> bool {
        let Some(stores) = self.agreeing.get(&cell) else { return false };
        stores.len() == MOST_AGREEING || stores.iter().rev().any(|store| !store.is_unordered(view))
    }

    #[cold]
    fn halve_cells(&mut self) {
        self.cell_shift -= 1;
        // The crowds are by cell. Forgetting them can only hide a race.
        self.crowds = self.crowds.take().map(|_| Crowds::default());
        let cells = self.array_bytes.div_ceil(1 << self.cell_shift);
        self.stores = each_twice(&self.stores, cells);
        self.loads = each_twice(&self.loads, cells);
        if !self.atomics.is_empty() {
            self.atomics = each_twice(&self.atomics, cells);
        }
        for (cell, stores) in std::mem::take(&mut self.agreeing) {
            self.agreeing.insert(2 * cell, stores.clone());
            self.agreeing.insert(2 * cell + 1, stores);
        }
    }
}

/// Empty cells are not copied, so that their pages stay untouched.
fn each_twice<T: Copy + Default + PartialEq>(cells: &[T], new_length: usize) -> Vec<T> {
    let mut halves = vec![T::default(); new_length];
    for (cell, both) in cells.iter().zip(halves.chunks_mut(2)) {
        if *cell != T::default() {
            both.fill(*cell);
        }
    }
    halves
}
