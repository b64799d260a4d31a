//! What the host has asked of the device, in order. Host exercises are judged by it.

use super::Gpu;
use crate::platform::lock;
use serde::Serialize;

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
    #[non_exhaustive]
    Elapsed { start: usize, end: usize },
}

const TRACE_LENGTH: usize = 10_000;

impl Gpu {
    /// The last 10,000 copies, launches, events and waits, oldest first.
    pub fn trace(&self) -> Vec<Op> {
        lock(&self.inner.trace).iter().cloned().collect()
    }

    pub fn clear_trace(&self) {
        lock(&self.inner.trace).clear();
    }

    pub(super) fn note(&self, op: Op) {
        let mut trace = lock(&self.inner.trace);
        if trace.len() == TRACE_LENGTH {
            trace.pop_front();
        }
        trace.push_back(op);
    }
}
