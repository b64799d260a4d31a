//! The one question behind every race: is an earlier access ordered before this thread's present?

use super::channel::Channels;
use super::order::BlockOrder;

/// The smallest group that holds two threads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    Thread,
    Warp,
    Block,
    Grid,
}

/// One thread's present.
pub struct View<'v> {
    order: &'v BlockOrder,
    channels: &'v Channels,
    thread_in_block: u32,
    /// Numbered across the whole launch, as are the threads that it is asked about.
    pub(super) thread: u32,
    /// The time with which its access is stamped.
    pub now: u32,
}

impl<'v> View<'v> {
    #[inline]
    pub fn new(order: &'v BlockOrder, channels: &'v Channels, thread_in_block: u32) -> View<'v> {
        View { order, channels, thread_in_block, thread: order.first_thread + thread_in_block, now: order.now }
    }

    #[inline]
    pub(super) fn distance(&self, thread: u32) -> Distance {
        let other = thread.wrapping_sub(self.order.first_thread);
        if other >= self.order.thread_count {
            Distance::Grid
        } else if other == self.thread_in_block {
            Distance::Thread
        } else if other / 32 == self.thread_in_block / 32 {
            Distance::Warp
        } else {
            Distance::Block
        }
    }

    /// Whether this thread comes after what `thread` did at `time`.
    #[inline]
    pub(super) fn follows(&self, thread: u32, time: u32) -> bool {
        self.follows_within_block(thread, time) || self.follows_through_flags(thread, time)
    }

    #[inline]
    fn follows_within_block(&self, thread: u32, time: u32) -> bool {
        match self.distance(thread) {
            Distance::Thread => true,
            Distance::Warp => {
                let lane = (thread - self.order.first_thread) as usize % 32;
                time < self.order.last_barrier || time < self.order.synced_with_lane(self.thread_in_block, lane)
            }
            Distance::Block => time < self.order.last_barrier,
            Distance::Grid => false,
        }
    }

    #[inline]
    fn follows_through_flags(&self, thread: u32, time: u32) -> bool {
        match self.order.threads.get(self.thread_in_block as usize) {
            Some(own) => self.channels.cover(self.order, &own.seen, thread, time),
            None => false,
        }
    }
}
