//! Happens-before: whether an earlier access is ordered before a thread's present.
//!
//! Each block has a clock that ticks at every barrier, `__syncwarp` and fence, and an access is
//! stamped with its thread and that time. Barriers and `__syncwarp` order accesses within a
//! block. Fences with atomics order them anywhere: a release appends to a log kept for that
//! address, its *channel*, and an acquire remembers how much of the log it has seen.

use crate::report::profile::Direction;
use crate::sim::lanes;
use crate::sim::program::Scope;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// For each channel, how many of its releases have been seen.
#[derive(Clone, Default)]
struct Seen(Option<Rc<FxHashMap<usize, u32>>>);

impl Seen {
    fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().flat_map(|seen| seen.iter().map(|(&channel, &count)| (channel, count)))
    }

    fn raise(&mut self, channel: usize, count: u32) {
        if self.0.as_ref().and_then(|seen| seen.get(&channel)).is_none_or(|&known| known < count) {
            Rc::make_mut(self.0.get_or_insert_default()).insert(channel, count);
        }
    }

    fn absorb(&mut self, other: &Seen) {
        other.iter().for_each(|(channel, count)| self.raise(channel, count));
    }
}

/// What a thread's next atomic will publish: all that was ordered before its last fence.
struct Fenced {
    scope: Scope,
    /// The accesses of these threads before these times.
    covers: Vec<(Who, u32)>,
    seen: Seen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Who {
    /// A block, by its first thread.
    Block(u32),
    Thread(u32),
}

#[derive(Clone, Default)]
struct Thread {
    seen: Seen,
    fenced: Option<Rc<Fenced>>,
}

#[derive(Clone, Default)]
struct WarpOrder {
    /// The last `__syncwarp` of all 32 lanes.
    all: u32,
    /// After a partial one, the time up to which each lane knows each other lane.
    pairs: Option<Box<[[u32; 32]; 32]>>,
}

#[derive(Default)]
pub struct BlockOrder {
    first_thread: u32,
    size: u32,
    now: u32,
    barrier: u32,
    warps: Vec<WarpOrder>,
    /// Empty until a thread fences or acquires.
    threads: Vec<Thread>,
    /// The widest fence since the last barrier.
    fence: Option<Scope>,
}

impl BlockOrder {
    pub fn new(index: u64, size: u32) -> BlockOrder {
        let warps = vec![WarpOrder::default(); size.div_ceil(32) as usize];
        BlockOrder { first_thread: index as u32 * size, size, warps, ..BlockOrder::default() }
    }

    fn thread(&mut self, thread: u32) -> &mut Thread {
        self.threads.resize_with(self.warps.len() * 32, Thread::default);
        &mut self.threads[thread as usize]
    }

    pub fn barrier(&mut self) {
        self.now += 1;
        self.barrier = self.now;
        let mut seen = Seen::default();
        self.threads.iter().for_each(|thread| seen.absorb(&thread.seen));
        // Threads may fence, meet here, and leave one of them to raise the flag.
        let covers = vec![(Who::Block(self.first_thread), self.now)];
        let fenced = self.fence.take().map(|scope| Rc::new(Fenced { scope, covers, seen: seen.clone() }));
        for thread in &mut self.threads {
            *thread = Thread { seen: seen.clone(), fenced: fenced.clone().or(thread.fenced.take()) };
        }
    }

    /// Lanes meet at a collective. Only `__syncwarp` orders their own accesses, but any of them
    /// can pass on the news that a flag was seen.
    pub fn meet(&mut self, warp: u32, group: u32, members: &[u32; 32], orders_memory: bool) {
        let mut pending = group;
        while let Some(leader) = lanes(pending).next() {
            let together = members[leader];
            pending &= !together;
            if orders_memory {
                self.sync_lanes(warp, together);
            }
            if self.threads.is_empty() {
                continue;
            }
            let (mut seen, mut scope) = (Seen::default(), None);
            for lane in lanes(together) {
                let thread = self.thread(warp * 32 + lane as u32);
                seen.absorb(&thread.seen);
                scope = scope.max(thread.fenced.as_ref().map(|fenced| fenced.scope));
            }
            lanes(together).for_each(|lane| self.thread(warp * 32 + lane as u32).seen = seen.clone());
            if let (Some(scope), true) = (scope.filter(|_| self.fence.is_some()), orders_memory) {
                self.fence(warp, together, scope);
            }
        }
    }

    fn sync_lanes(&mut self, warp: u32, together: u32) {
        self.now += 1;
        let order = &mut self.warps[warp as usize];
        if together == u32::MAX {
            *order = WarpOrder { all: self.now, pairs: None };
            return;
        }
        let pairs = order.pairs.get_or_insert_with(|| Box::new([[0; 32]; 32]));
        let best = |other: usize| lanes(together).map(|lane| pairs[lane][other]).max().unwrap_or(0);
        let known: [u32; 32] =
            std::array::from_fn(|other| if together >> other & 1 == 1 { self.now } else { best(other) });
        lanes(together).for_each(|lane| pairs[lane] = known);
    }

    #[inline]
    fn lane_knows(&self, thread: u32, other_lane: usize) -> u32 {
        let warp = &self.warps[thread as usize / 32];
        warp.pairs.as_ref().map_or(warp.all, |pairs| warp.all.max(pairs[thread as usize % 32][other_lane]))
    }

    pub fn fence(&mut self, warp: u32, mask: u32, scope: Scope) {
        self.now += 1;
        self.fence = self.fence.max(Some(scope));
        for thread in lanes(mask).map(|lane| warp * 32 + lane as u32) {
            let peers = (0..32).map(|lane| {
                (Who::Thread(self.first_thread + warp * 32 + lane), self.lane_knows(thread, lane as usize))
            });
            let mut covers: Vec<_> = peers.filter(|&(_, time)| time > self.barrier).collect();
            covers.extend([
                (Who::Block(self.first_thread), self.barrier),
                (Who::Thread(self.first_thread + thread), self.now),
            ]);
            let thread = self.thread(thread);
            thread.fenced = Some(Rc::new(Fenced { scope, covers, seen: thread.seen.clone() }));
        }
    }

    #[inline]
    pub fn view<'v>(&'v self, thread: u32, channels: &'v Channels) -> View<'v> {
        View { order: self, channels, within_block: thread, thread: self.first_thread + thread, now: self.now }
    }
}

type Covers = Vec<(u32, u32)>;

#[derive(Default)]
struct Channel {
    releases: u32,
    /// For each release, its number and the time that it covers. A release with block scope is
    /// filed under its block, so that only that block finds it.
    covers: FxHashMap<(Who, Option<u32>), Covers>,
    /// What the releasing threads had seen of other channels.
    upstream: FxHashMap<usize, Vec<(u32, u32)>>,
}

/// The value in force after `count` releases.
fn as_of(history: &[(u32, u32)], count: u32) -> u32 {
    history[..history.partition_point(|&(release, _)| release < count)].last().map_or(0, |&(_, value)| value)
}

fn extend(history: &mut Vec<(u32, u32)>, release: u32, value: u32) {
    if history.last().is_none_or(|&(_, last)| last < value) {
        history.push((release, value));
    }
}

#[derive(Default)]
pub struct Channels {
    /// By address and, for shared memory, block.
    numbers: FxHashMap<(u64, Option<u64>), usize>,
    all: Vec<Channel>,
}

impl Channels {
    /// An atomic or volatile access. If it released anything, returns a time that the release covers.
    ///
    /// Seeing the flag is enough to acquire. Much published code has no second fence, and works.
    pub fn exchange(
        &mut self,
        order: &mut BlockOrder,
        thread: u32,
        address: (u64, Option<u64>),
        direction: Direction,
    ) -> Option<u32> {
        let fenced = order
            .threads
            .get(thread as usize)
            .and_then(|thread| thread.fenced.clone())
            .filter(|_| direction != Direction::Load);
        if let Some(&number) = self.numbers.get(&address).filter(|_| direction != Direction::Store) {
            order.thread(thread).seen.raise(number, self.all[number].releases);
        }
        let fenced = fenced?;
        let number = *self.numbers.entry(address).or_insert(self.all.len());
        self.all.resize_with(self.all.len().max(number + 1), Channel::default);
        let channel = &mut self.all[number];
        let audience = (fenced.scope == Scope::Block).then_some(order.first_thread);
        for &(who, time) in &fenced.covers {
            extend(channel.covers.entry((who, audience)).or_default(), channel.releases, time);
        }
        for (other, count) in fenced.seen.iter().filter(|&(other, _)| other != number) {
            extend(channel.upstream.entry(other).or_default(), channel.releases, count);
        }
        channel.releases += 1;
        fenced.covers.last().map(|&(_, time)| time.saturating_sub(1))
    }
}

/// One thread's present. Threads are numbered across the whole launch.
pub struct View<'v> {
    order: &'v BlockOrder,
    channels: &'v Channels,
    within_block: u32,
    pub thread: u32,
    pub now: u32,
}

impl View<'_> {
    /// 0 for this thread, 1 within its warp, 2 within its block, and 3 beyond.
    #[inline]
    pub fn distance(&self, thread: u32) -> u8 {
        let other = thread.wrapping_sub(self.order.first_thread);
        if other >= self.order.size {
            3
        } else {
            u8::from(other != self.within_block) + u8::from(other / 32 != self.within_block / 32)
        }
    }

    #[inline]
    pub fn follows(&self, thread: u32, time: u32) -> bool {
        let direct = match self.distance(thread) {
            0 => true,
            3 => false,
            _ if time < self.order.barrier => true,
            1 => time < self.order.lane_knows(self.within_block, (thread - self.order.first_thread) as usize % 32),
            _ => false,
        };
        direct || (!self.order.threads.is_empty() && self.acquired(thread, time))
    }

    #[cold]
    fn acquired(&self, thread: u32, time: u32) -> bool {
        let mut pending: Vec<_> = self.order.threads[self.within_block as usize].seen.iter().collect();
        let mut visited = FxHashMap::default();
        let names = [Who::Thread(thread), Who::Block(thread - thread % self.order.size)];
        let keys = names.map(|who| [(who, None), (who, Some(self.order.first_thread))]);
        let mut next = 0;
        while let Some(&(number, count)) = pending.get(next) {
            next += 1;
            if visited.get(&number).is_some_and(|&before| before >= count) {
                continue;
            }
            visited.insert(number, count);
            let channel = &self.channels.all[number];
            if keys
                .as_flattened()
                .iter()
                .filter_map(|key| channel.covers.get(key))
                .any(|history| time < as_of(history, count))
            {
                return true;
            }
            pending.extend(channel.upstream.iter().map(|(&other, history)| (other, as_of(history, count))));
        }
        false
    }
}
