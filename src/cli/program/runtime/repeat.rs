//! Spares the simulator a launch that would only do again what the last one did.
//!
//! Tutorials time a kernel by launching it hundreds of times on the same data. If it writes nothing
//! that it reads, and none of its memory has been written since, the result is already there.

use rustc_hash::FxHashMap;
use std::rc::Rc;
use warpbook::internal::runtime::{Argument, Direction, Footprint, Profile, Shape};

/// What a launch with no finding and no output did.
pub struct Done {
    pub shape: Shape,
    pub arguments: Vec<Argument>,
    pub footprint: Footprint,
    pub profile: Option<Profile>,
}

#[derive(Default)]
pub struct Repeats {
    /// The last launch of each kernel, while it still holds.
    last: FxHashMap<u64, Rc<Done>>,
}

impl Done {
    fn touches(&self, allocation: usize, is_wanted: impl Fn(Direction) -> bool) -> bool {
        self.footprint.iter().any(|(usage, _)| usage.allocation == allocation && is_wanted(usage.direction))
    }
}

impl Repeats {
    pub fn find(&self, kernel: u64, shape: Shape, arguments: &[Argument]) -> Option<Rc<Done>> {
        self.last.get(&kernel).filter(|done| done.shape == shape && done.arguments == arguments).cloned()
    }

    /// `is_on_the_host` tells the blocks that the host could change unseen.
    pub fn keep(&mut self, kernel: u64, done: Done, is_on_the_host: impl Fn(usize) -> bool) {
        let is_repeatable = done.footprint.iter().all(|(usage, _)| {
            let is_also_read = || done.touches(usage.allocation, |direction| direction != Direction::Store);
            !is_on_the_host(usage.allocation) && (usage.direction == Direction::Load || !is_also_read())
        });
        if is_repeatable {
            self.last.insert(kernel, Rc::new(done));
        }
    }

    /// Call it whenever an allocation is written or freed.
    pub fn forget(&mut self, allocation: usize) {
        self.last.retain(|_, done| !done.touches(allocation, |_| true));
    }
}
