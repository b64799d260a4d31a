//! Happens-before through flags and locks, which can order the threads of any two blocks.
//!
//! An atomic or volatile store after a fence is a *release*. It appends what the fence covered to a
//! log that is kept for its address, the *channel*. An atomic or volatile load is an *acquire*, and
//! its thread remembers how much of the log it has seen. So each costs little, however many threads
//! use one lock, and the logs are searched only for an access that would otherwise be a race.

use super::order::{BlockOrder, Fenced, Prefix, Seen, Who};
use crate::report::profile::Direction;
use crate::sim::program::Scope;
use rustc_hash::FxHashMap;

/// A word of memory through which threads signal to each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flag {
    pub address: u64,
    /// For shared memory, where every block has its own word at that address.
    pub block: Option<u64>,
}

/// A value that only grows, as it stood after each release.
#[derive(Default)]
struct History(Vec<Change>);

struct Change {
    release: u32,
    value: u32,
}

impl History {
    fn raise(&mut self, release: u32, value: u32) {
        if self.0.last().is_none_or(|last| last.value < value) {
            self.0.push(Change { release, value });
        }
    }

    /// The value in force after this many releases.
    fn after(&self, releases: u32) -> u32 {
        let changes = self.0.partition_point(|change| change.release < releases);
        self.0[..changes].last().map_or(0, |change| change.value)
    }
}

/// Whose accesses a release covers, and for which threads.
#[derive(PartialEq, Eq, Hash)]
struct Subject {
    who: Who,
    /// A release with block scope is filed under its block's first thread, so only that block finds it.
    audience: Option<u32>,
}

#[derive(Default)]
struct Channel {
    releases: u32,
    /// The time before which accesses are covered.
    covers: FxHashMap<Subject, History>,
    /// How many releases of each other channel the releasing threads had seen.
    upstream: FxHashMap<usize, History>,
}

impl Channel {
    fn covered_before(&self, who: Who, reader: &BlockOrder, releases: u32) -> u32 {
        let time_for = |audience| self.covers.get(&Subject { who, audience }).map_or(0, |times| times.after(releases));
        time_for(None).max(time_for(Some(reader.first_thread)))
    }
}

#[derive(Default)]
pub struct Channels {
    numbers: FxHashMap<Flag, usize>,
    all: Vec<Channel>,
}

impl Channels {
    /// An atomic or volatile access. If it released anything, returns a time that the release covers.
    ///
    /// Seeing the flag is enough to acquire. Much published code has no second fence, and works.
    pub fn exchange(&mut self, order: &mut BlockOrder, thread: u32, flag: Flag, direction: Direction) -> Option<u32> {
        if direction != Direction::Store
            && let Some(&channel) = self.numbers.get(&flag)
        {
            order.thread_mut(thread).seen.add(Prefix { channel, releases: self.all[channel].releases });
        }
        if direction == Direction::Load {
            return None;
        }
        let past = order.threads.get(thread as usize)?;
        let fenced = past.fenced.as_ref()?;
        if let Some(wider) = &past.wider {
            self.release(flag, wider, order.first_thread);
        }
        self.release(flag, fenced, order.first_thread);
        let own = fenced.covers.last()?;
        Some(own.before.saturating_sub(1))
    }

    fn release(&mut self, flag: Flag, fenced: &Fenced, first_thread_of_block: u32) {
        let number = *self.numbers.entry(flag).or_insert(self.all.len());
        if number == self.all.len() {
            self.all.push(Channel::default());
        }
        let channel = &mut self.all[number];
        let audience = (fenced.scope == Scope::Block).then_some(first_thread_of_block);
        for cover in &fenced.covers {
            let times = channel.covers.entry(Subject { who: cover.who, audience }).or_default();
            times.raise(channel.releases, cover.before);
        }
        for seen in fenced.seen.iter() {
            if seen.channel != number {
                channel.upstream.entry(seen.channel).or_default().raise(channel.releases, seen.releases);
            }
        }
        channel.releases += 1;
    }

    /// Whether the releases in `seen`, or any that came before them, cover an access by `thread` at `time`.
    #[cold]
    pub(super) fn cover(&self, reader: &BlockOrder, seen: &Seen, thread: u32, time: u32) -> bool {
        let names = [Who::Thread(thread), Who::Block(thread - thread % reader.thread_count)];
        let mut queue: Vec<Prefix> = seen.iter().collect();
        let mut next = 0;
        let mut releases_searched = FxHashMap::default();
        while let Some(&prefix) = queue.get(next) {
            next += 1;
            if releases_searched.get(&prefix.channel).is_some_and(|&searched| searched >= prefix.releases) {
                continue;
            }
            releases_searched.insert(prefix.channel, prefix.releases);
            let channel = &self.all[prefix.channel];
            if names.iter().any(|&who| time < channel.covered_before(who, reader, prefix.releases)) {
                return true;
            }
            for (&other, history) in &channel.upstream {
                queue.push(Prefix { channel: other, releases: history.after(prefix.releases) });
            }
        }
        false
    }
}
