//! Happens-before within a block: what each thread is known to come after.
//!
//! Each block has a clock that ticks at every barrier, `__syncwarp` and fence, and an access is
//! stamped with its thread and that time. Barriers and `__syncwarp` order accesses within a
//! block. A fence orders nothing by itself. It packs up what the thread comes after, for the
//! thread's next atomic to publish in a channel (see `channel`).

use crate::sim::lane::{ALL_LANES, has_lane, lanes, thread_of};
use crate::sim::program::Scope;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The first so many releases of a channel.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub channel: usize,
    pub releases: u32,
}

/// For each channel, how many of its releases have been seen. Threads share one map until they differ.
#[derive(Clone, Default)]
pub(super) struct Seen(Option<Rc<FxHashMap<usize, u32>>>);

impl Seen {
    pub fn iter(&self) -> impl Iterator<Item = Prefix> {
        self.0.iter().flat_map(|map| map.iter()).map(|(&channel, &releases)| Prefix { channel, releases })
    }

    pub fn add(&mut self, prefix: Prefix) {
        let known = self.0.as_ref().and_then(|map| map.get(&prefix.channel));
        if known.is_none_or(|&known| known < prefix.releases) {
            Rc::make_mut(self.0.get_or_insert_default()).insert(prefix.channel, prefix.releases);
        }
    }

    fn absorb(&mut self, other: &Seen) {
        for prefix in other.iter() {
            self.add(prefix);
        }
    }
}

/// Threads are numbered across the whole launch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Who {
    /// A block, by its first thread.
    Block(u32),
    Thread(u32),
}

/// The accesses that a thread or block made before some time.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub who: Who,
    pub before: u32,
}

/// What a thread's next atomic will publish: all that was ordered before its last fence.
pub(super) struct Fenced {
    pub scope: Scope,
    /// The last one holds the thread's own accesses.
    pub covers: Vec<Cover>,
    pub seen: Seen,
}

#[derive(Clone, Default)]
pub(super) struct ThreadOrder {
    pub seen: Seen,
    pub fenced: Option<Rc<Fenced>>,
    /// An earlier fence that reaches further than the last one, and so still counts.
    pub wider: Option<Rc<Fenced>>,
}

impl ThreadOrder {
    fn pass(&mut self, fence: Rc<Fenced>) {
        let scope = fence.scope;
        let earlier = [self.fenced.replace(fence), self.wider.take()];
        self.wider = earlier.into_iter().flatten().find(|earlier| earlier.scope > scope);
    }
}

#[derive(Clone, Default)]
struct WarpOrder {
    /// The time of the last `__syncwarp` of all 32 lanes.
    all: u32,
    /// After a partial one, the time up to which each lane knows each other lane.
    pairs: Option<Box<[[u32; 32]; 32]>>,
}

/// How lanes of a warp come together.
#[derive(Clone, Copy, PartialEq)]
pub enum Meeting {
    /// `__syncwarp`, which orders their accesses.
    Sync,
    /// A shuffle or a vote, which can only pass on the news that a flag was seen.
    Exchange,
}

#[derive(Default)]
pub struct BlockOrder {
    /// The number of the block's thread 0 in the whole launch.
    pub(super) first_thread: u32,
    pub(super) thread_count: u32,
    pub(super) now: u32,
    /// The time of the last barrier.
    pub(super) last_barrier: u32,
    warps: Vec<WarpOrder>,
    /// Empty until a thread fences or acquires, so most kernels pay nothing for it.
    pub(super) threads: Vec<ThreadOrder>,
    /// Since the last barrier.
    widest_fence: Option<Scope>,
}

impl BlockOrder {
    pub fn new(block: u64, thread_count: u32) -> BlockOrder {
        let warps = vec![WarpOrder::default(); thread_count.div_ceil(32) as usize];
        BlockOrder { first_thread: block as u32 * thread_count, thread_count, warps, ..BlockOrder::default() }
    }

    pub(super) fn thread_mut(&mut self, thread: u32) -> &mut ThreadOrder {
        self.threads.resize_with(self.warps.len() * 32, ThreadOrder::default);
        &mut self.threads[thread as usize]
    }

    /// The time before which `thread` comes after the accesses of another lane of its warp.
    #[inline]
    pub(super) fn synced_with_lane(&self, thread: u32, other_lane: usize) -> u32 {
        let warp = &self.warps[thread as usize / 32];
        match &warp.pairs {
            Some(pairs) => warp.all.max(pairs[thread as usize % 32][other_lane]),
            None => warp.all,
        }
    }

    pub fn barrier(&mut self) {
        self.now += 1;
        self.last_barrier = self.now;
        let mut seen = Seen::default();
        for thread in &self.threads {
            seen.absorb(&thread.seen);
        }
        for thread in &mut self.threads {
            thread.seen = seen.clone();
        }
        // Threads may fence, meet here, and leave one of them to raise the flag.
        if let Some(scope) = self.widest_fence.take() {
            let covers = vec![Cover { who: Who::Block(self.first_thread), before: self.now }];
            let fenced = Rc::new(Fenced { scope, covers, seen });
            for thread in &mut self.threads {
                thread.pass(fenced.clone());
            }
        }
    }

    /// The lanes of `group` meet at a collective, each with the lanes in its entry of `members`.
    pub fn meet(&mut self, warp: u32, group: u32, members: &[u32; 32], meeting: Meeting) {
        let mut pending = group;
        while let Some(leader) = lanes(pending).next() {
            let together = members[leader];
            pending &= !together;
            if meeting == Meeting::Sync {
                self.sync_lanes(warp, together);
            }
            if self.threads.is_empty() {
                continue;
            }
            self.share_seen(warp, together);
            if meeting == Meeting::Sync && self.widest_fence.is_some() {
                self.share_fence(warp, together);
            }
        }
    }

    fn sync_lanes(&mut self, warp: u32, together: u32) {
        self.now += 1;
        let order = &mut self.warps[warp as usize];
        if together == ALL_LANES {
            *order = WarpOrder { all: self.now, pairs: None };
            return;
        }
        let pairs = order.pairs.get_or_insert_with(|| Box::new([[0; 32]; 32]));
        // Of a lane that is not here, each learns the most that any of them knew.
        let best_known = |other: usize| lanes(together).map(|lane| pairs[lane][other]).max().unwrap_or(0);
        let known = std::array::from_fn(|other| if has_lane(together, other) { self.now } else { best_known(other) });
        for lane in lanes(together) {
            pairs[lane] = known;
        }
    }

    fn share_seen(&mut self, warp: u32, together: u32) {
        let mut seen = Seen::default();
        for lane in lanes(together) {
            seen.absorb(&self.thread_mut(thread_of(warp, lane)).seen);
        }
        for lane in lanes(together) {
            self.thread_mut(thread_of(warp, lane)).seen = seen.clone();
        }
    }

    /// As at a barrier, one lane may raise the flag for the others that fenced.
    fn share_fence(&mut self, warp: u32, together: u32) {
        let mut widest = None;
        for lane in lanes(together) {
            if let Some(fenced) = &self.thread_mut(thread_of(warp, lane)).fenced {
                widest = widest.max(Some(fenced.scope));
            }
        }
        if let Some(scope) = widest {
            self.fence(warp, together, scope);
        }
    }

    pub fn fence(&mut self, warp: u32, mask: u32, scope: Scope) {
        self.now += 1;
        self.widest_fence = self.widest_fence.max(Some(scope));
        for lane in lanes(mask) {
            let covers = self.covers_of(warp, lane);
            let thread = self.thread_mut(thread_of(warp, lane));
            thread.pass(Rc::new(Fenced { scope, covers, seen: thread.seen.clone() }));
        }
    }

    /// The accesses of this block that a lane comes after.
    fn covers_of(&self, warp: u32, lane: usize) -> Vec<Cover> {
        let who = |lane: usize| Who::Thread(self.first_thread + thread_of(warp, lane));
        let mut covers = Vec::new();
        for other in 0..32 {
            let synced = self.synced_with_lane(thread_of(warp, lane), other);
            if synced > self.last_barrier {
                covers.push(Cover { who: who(other), before: synced });
            }
        }
        covers.push(Cover { who: Who::Block(self.first_thread), before: self.last_barrier });
        covers.push(Cover { who: who(lane), before: self.now });
        covers
    }
}
