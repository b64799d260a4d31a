//! What a batch of blocks read from global memory, and the writes that it has kept aside.

use crate::sim::check::Mark;
use crate::sim::memory::Memory;

const MOST_BYTES: usize = 64 << 20;

/// Writes that follow each other in one buffer.
struct Run {
    buffer: usize,
    at: usize,
    length: usize,
}

#[derive(Default)]
pub struct Journal {
    buffers_read: Vec<usize>,
    buffers_written: Vec<usize>,
    runs: Vec<Run>,
    /// The contents of all the runs, in order.
    bytes: Vec<u8>,
}

impl Journal {
    pub fn note_read(&mut self, buffer: usize) {
        insert(&mut self.buffers_read, buffer);
    }

    #[inline]
    pub fn write(&mut self, buffer: usize, at: usize, bytes: &[u8]) {
        match self.runs.last_mut() {
            Some(run) if run.buffer == buffer && run.at + run.length == at => run.length += bytes.len(),
            _ => {
                insert(&mut self.buffers_written, buffer);
                self.runs.push(Run { buffer, at, length: bytes.len() });
            }
        }
        self.bytes.extend_from_slice(bytes);
    }

    /// Whether this batch has already ruled itself out.
    pub fn is_spoilt(&self) -> bool {
        self.bytes.len() > MOST_BYTES || self.depends_on(self)
    }

    /// Whether it read a buffer that `other` wrote.
    pub fn depends_on(&self, other: &Journal) -> bool {
        self.buffers_read.iter().any(|buffer| other.buffers_written.contains(buffer))
    }

    pub fn apply(self, memory: &mut Memory) {
        let mut start = 0;
        for run in self.runs {
            if let Some(allocation) = memory.get_mut(run.buffer) {
                allocation.write(run.at, &self.bytes[start..start + run.length], Mark::NONE.0);
            }
            start += run.length;
        }
    }
}

/// A kernel has few buffers, so a list is the quickest set.
fn insert(set: &mut Vec<usize>, buffer: usize) {
    if !set.contains(&buffer) {
        set.push(buffer);
    }
}
