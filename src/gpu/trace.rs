//! What the host has asked of the device, in order. Host exercises are judged by it.

use super::Gpu;
use crate::platform::lock;
use serde::Serialize;
use std::collections::VecDeque;

/// Something that the host asked of the device. Stream 0 is the default one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Op {
    #[non_exhaustive]
    Upload { bytes: usize, pinned: bool, stream: usize },
    #[non_exhaustive]
    Download { bytes: usize, pinned: bool, stream: usize },
    #[non_exhaustive]
    Copy { bytes: usize },
    #[non_exhaustive]
    Launch { kernel: String, grid: [u32; 3], block: [u32; 3], stream: usize },
    #[non_exhaustive]
    Gemm { m: usize, n: usize, k: usize },
    #[non_exhaustive]
    Record { event: usize, stream: usize },
    /// For a stream or a transfer on it, for an event, or, with neither, for the whole device.
    #[non_exhaustive]
    Wait { stream: Option<usize>, event: Option<usize> },
    /// A stream waits for an event. The host does not.
    #[non_exhaustive]
    StreamWait { stream: usize, event: usize },
    #[non_exhaustive]
    Elapsed { start: usize, end: usize },
}

const TRACE_LENGTH: usize = 10_000;

/// Making, clearing or freeing a buffer is a *chore*, and so is making a stream. A chore is no [`Op`], as programs
/// rely on what the list leaves out. Chores are only counted, so that a check can tell where they came.
#[derive(Default)]
pub(super) struct Trace {
    entries: VecDeque<Entry>,
    chores: usize,
}

struct Entry {
    op: Op,
    chores_before: usize,
}

impl Gpu {
    /// The last 10,000 copies, launches, events and waits, oldest first.
    pub fn trace(&self) -> Vec<Op> {
        lock(&self.inner.trace).entries.iter().map(|entry| entry.op.clone()).collect()
    }

    pub fn clear_trace(&self) {
        lock(&self.inner.trace).entries.clear();
    }

    pub(super) fn note(&self, op: Op) {
        let mut trace = lock(&self.inner.trace);
        if trace.entries.len() == TRACE_LENGTH {
            trace.entries.pop_front();
        }
        let chores_before = trace.chores;
        trace.entries.push_back(Entry { op, chores_before });
    }

    pub(super) fn note_chore(&self) {
        lock(&self.inner.trace).chores += 1;
    }

    /// `first` and `last` are positions in [`trace`](Self::trace).
    pub(crate) fn chores_between(&self, first: usize, last: usize) -> usize {
        let trace = lock(&self.inner.trace);
        trace.entries[last].chores_before - trace.entries[first].chores_before
    }
}
