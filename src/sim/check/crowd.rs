//! Every lane of a warp that has read a word, for kernels whose `__syncwarp` may leave lanes out.
//!
//! A shadow keeps two readers of each word. After a `__syncwarp` of some lanes, a writer can come
//! after both of them and still miss a third. So when three lanes of a warp read a word with
//! nothing to order them, all are kept here. Other kernels pay nothing for this.

use super::record::{Raw, Record, Touch};
use super::view::{Distance, View};
use rustc_hash::FxHashMap;

/// About 25 MiB. When there are more, the old ones are forgotten: their blocks are likely to be over.
const MOST_CROWDS: usize = 1 << 16;

#[derive(Default)]
pub struct Crowds {
    /// By cell, the last read of each lane.
    readers: FxHashMap<usize, Box<[Raw; 32]>>,
}

impl Crowds {
    /// Called with a cell's two readers, before a third takes the place of one.
    pub(super) fn keep(&mut self, cell: usize, pair: [Raw; 2], view: &View) {
        let pair = pair.map(Record::from_raw);
        let is_a_neighbour =
            |reader: &Record| view.distance(reader.thread) == Distance::Warp && reader.is_unordered(view);
        if !pair.iter().all(is_a_neighbour) {
            return;
        }
        if self.readers.len() == MOST_CROWDS {
            self.readers.clear();
        }
        let crowd = self.readers.entry(cell).or_insert_with(|| Box::new([Raw::default(); 32]));
        // The latest comes last, in case both are of one thread.
        for reader in pair.into_iter().rev() {
            crowd[reader.thread as usize % 32] = reader.to_raw();
        }
    }

    /// A reader that races with this write. Later writes must come after this one, so the crowd can go.
    pub(super) fn take_conflict(&mut self, cell: usize, touch: Touch, view: &View) -> Option<Record> {
        let crowd = self.readers.remove(&cell)?;
        crowd.iter().map(|&raw| Record::from_raw(raw)).find(|reader| reader.conflicts(touch, view))
    }
}
