//! Moves the bytes of a copy, a fill or a library routine, once they have been checked.
//!
//! Each of those is some rows of equal width. Which bytes are unset travels with them.

use super::block::Filled;
use super::state::{Outcome, Runtime};
use std::ops::Range;
use warpbook::internal::runtime::{ByteSet, Direction, Footprint, Usage};

#[derive(Clone, Copy)]
pub struct Rows {
    /// From the start of one row to the start of the next.
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

impl Rows {
    /// Rows with no gaps between them become one.
    pub fn new(pitch: usize, width: usize, height: usize) -> Rows {
        let whole = width.saturating_mul(height);
        if pitch == width { Rows { pitch: whole, width: whole, height: 1 } } else { Rows { pitch, width, height } }
    }

    pub fn bytes(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// From the first byte to the last, with the gaps.
    pub fn span(self) -> usize {
        self.pitch.saturating_mul(self.height.saturating_sub(1)).saturating_add(self.width)
    }

    fn ranges(self, start: usize) -> impl Iterator<Item = Range<usize>> {
        (0..self.height).map(move |row| start + row * self.pitch).map(move |first| first..first + self.width)
    }
}

/// Rows that lie within a live block.
#[derive(Clone, Copy)]
pub struct Region {
    pub id: usize,
    pub offset: usize,
    pub rows: Rows,
}

impl Region {
    fn span(self) -> Range<usize> {
        self.offset..self.offset + self.rows.span()
    }

    pub fn add_to(self, footprint: &mut Footprint, direction: Direction) {
        footprint.add(Usage { allocation: self.id, direction, line: 0 }, ByteSet::of(self.rows.ranges(self.offset)));
    }
}

/// Rows, with no gaps between them.
#[derive(Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    /// A mark for each byte, or empty if all are set.
    pub unset: Vec<u8>,
}

impl Contents {
    pub fn set(bytes: Vec<u8>) -> Contents {
        Contents { bytes, unset: Vec::new() }
    }
}

impl Runtime {
    pub fn gather(&mut self, from: Region) -> Outcome<Contents> {
        self.pull(from.id, from.span())?;
        let mut contents = Contents::default();
        let Some(allocation) = self.memory.get(from.id) else { return Ok(contents) };
        for range in from.rows.ranges(from.offset) {
            contents.bytes.extend_from_slice(&allocation.bytes[range.clone()]);
            contents.unset.extend_from_slice(allocation.unset.get(range).unwrap_or_default());
        }
        if contents.unset.iter().all(|&mark| mark == 0) {
            contents.unset = Vec::new();
        }
        Ok(contents)
    }

    pub fn scatter(&mut self, to: Region, contents: &Contents) -> Outcome {
        self.repeats.forget(to.id);
        let Some(allocation) = self.memory.get_mut(to.id) else { return Ok(()) };
        if contents.bytes.len() == allocation.bytes.len() {
            allocation.unset = Vec::new();
        }
        if !contents.unset.is_empty() {
            allocation.unset.resize(allocation.bytes.len(), 0);
        }
        for (row, range) in to.rows.ranges(to.offset).enumerate() {
            let packed = row * to.rows.width..(row + 1) * to.rows.width;
            allocation.write(range.start, &contents.bytes[packed.clone()], 0);
            if let Some(marks) = contents.unset.get(packed) {
                allocation.unset[range].copy_from_slice(marks);
            }
        }
        if let Some(block) = self.blocks.all.get_mut(&to.id) {
            block.last_filled = Some(Filled { by: self.caller.frames.as_slice().into(), bytes: contents.bytes.len() });
        }
        to.rows.ranges(to.offset).try_for_each(|range| Ok(self.push(to.id, range)?))
    }

    /// From ordinary host memory. `None` if the program does not have it all.
    pub fn gather_from_host(&mut self, address: u64, rows: Rows) -> Outcome<Option<Contents>> {
        let mut bytes = vec![0; rows.bytes()];
        for (row, range) in bytes.chunks_mut(rows.width).zip(rows.ranges(0)) {
            if !self.process.read(address.wrapping_add(range.start as u64), row)? {
                return Ok(None);
            }
        }
        Ok(Some(Contents::set(bytes)))
    }

    /// Returns whether the program has it all.
    pub fn scatter_to_host(&mut self, address: u64, rows: Rows, bytes: &[u8]) -> Outcome<bool> {
        for (row, range) in bytes.chunks(rows.width).zip(rows.ranges(0)) {
            if !self.process.write(address.wrapping_add(range.start as u64), row)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
