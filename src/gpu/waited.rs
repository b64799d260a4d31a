//! Which events the host has waited for.
//!
//! Asking for the time of an event that may not have happened is a mistake, even when it happens to
//! work. The simulator does all work at once, so only this record can tell.

use super::Gpu;
use crate::platform::lock;
use std::collections::HashMap;
use std::sync::atomic::Ordering;

/// Events are numbered in the order they are queued, so one bound stands for all that came before it.
#[derive(Default)]
pub struct Waited {
    /// Every event below this has happened.
    everywhere: usize,
    /// So has every event of a stream below that stream's bound.
    by_stream: HashMap<usize, usize>,
}

impl Gpu {
    fn next_id(&self) -> usize {
        self.inner.next_id.load(Ordering::Relaxed)
    }

    pub(super) fn note_waited_everywhere(&self) {
        *lock(&self.inner.waited) = Waited { everywhere: self.next_id(), by_stream: HashMap::new() };
    }

    pub(super) fn note_waited_for_stream(&self, stream: usize) {
        self.note_waited_for_event(stream, self.next_id() - 1);
    }

    pub(super) fn note_waited_for_event(&self, stream: usize, event: usize) {
        let mut waited = lock(&self.inner.waited);
        let bound = waited.by_stream.entry(stream).or_default();
        *bound = (*bound).max(event + 1);
    }

    pub(super) fn has_waited_for(&self, stream: usize, event: usize) -> bool {
        let waited = lock(&self.inner.waited);
        event < waited.everywhere || waited.by_stream.get(&stream).is_some_and(|&bound| event < bound)
    }
}
