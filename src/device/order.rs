//! What is known to come before what, among the host and the streams of one device.
//!
//! The simulator does each piece of work when it is queued, so a race never shows in the values.
//! It is decided here instead. Each stream counts its pieces of work, and a [`Moment`] says how
//! many of each stream's are over. Two pieces race if they touch one byte, one of them writes it,
//! and the later one's moment does not cover the earlier one.

use crate::report::profile::Direction;
use crate::sim::{ByteSet, Footprint, Usage};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A loop queues the same work again and again. A repeat replaces an entry that is at most this far back.
const MOST_SEARCHED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(usize);

impl StreamId {
    /// It waits for every blocking stream, and they wait for it.
    pub const DEFAULT: StreamId = StreamId(0);
}

/// For each stream, how many of its pieces of work are over.
#[derive(Clone, Debug, Default)]
pub struct Moment(Vec<u64>);

impl Moment {
    fn count(&self, stream: StreamId) -> u64 {
        self.0.get(stream.0).copied().unwrap_or(0)
    }

    fn include(&mut self, other: &Moment) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours = (*ours).max(*theirs);
        }
    }
}

struct Queue {
    /// When all that is queued here will be over.
    end: Moment,
    is_blocking: bool,
}

/// Bytes that a piece of work touches, which the host has not yet waited for.
pub struct Pending<W> {
    pub work: W,
    pub usage: Usage,
    pub bytes: ByteSet,
    /// Its number in its stream, from 1.
    position: u64,
}

/// An access that nothing orders after an earlier one.
pub struct Race<W> {
    pub earlier_work: W,
    pub earlier: Usage,
    pub later: Usage,
    /// The first byte that both touch.
    pub offset: usize,
}

/// `W` is what the caller wants to know about a piece of work, when it turns out to race.
pub struct Order<W> {
    queues: Vec<Queue>,
    host: Moment,
    /// By allocation, and oldest first.
    pending: FxHashMap<usize, BTreeMap<StreamId, Vec<Pending<W>>>>,
}

impl<W> Default for Order<W> {
    fn default() -> Self {
        let default_stream = Queue { end: Moment::default(), is_blocking: true };
        Order { queues: vec![default_stream], host: Moment::default(), pending: FxHashMap::default() }
    }
}

impl<W: Clone> Order<W> {
    pub fn add_stream(&mut self, is_blocking: bool) -> StreamId {
        self.queues.push(Queue { end: Moment::default(), is_blocking });
        StreamId(self.queues.len() - 1)
    }

    /// What work that is queued here now would come after. An event holds this.
    pub fn mark(&mut self, stream: StreamId) -> Moment {
        let mut moment = self.queues[stream.0].end.clone();
        moment.include(&self.host);
        if self.queues[stream.0].is_blocking {
            let awaited = if stream == StreamId::DEFAULT { &self.queues[..] } else { &self.queues[..1] };
            for queue in awaited.iter().filter(|queue| queue.is_blocking) {
                moment.include(&queue.end);
            }
        }
        self.queues[stream.0].end = moment.clone();
        moment
    }

    pub fn stream_waits(&mut self, stream: StreamId, moment: &Moment) {
        self.queues[stream.0].end.include(moment);
    }

    pub fn host_waits(&mut self, moment: &Moment) {
        self.host.include(moment);
        self.pending.retain(|_, streams| {
            streams.retain(|&stream, entries| {
                entries.drain(..entries.partition_point(|entry| entry.position <= self.host.count(stream)));
                !entries.is_empty()
            });
            !streams.is_empty()
        });
    }

    /// When everything that is queued anywhere will be over.
    pub fn end_of_all(&self) -> Moment {
        Moment(self.queues.iter().enumerate().map(|(index, queue)| queue.end.count(StreamId(index))).collect())
    }

    pub fn host_has_waited_for(&self, moment: &Moment) -> bool {
        moment.0.iter().enumerate().all(|(index, &count)| count <= self.host.count(StreamId(index)))
    }

    /// Adds a piece of work to a stream. Returns its first race, if it has any.
    pub fn queue(&mut self, stream: StreamId, work: W, footprint: Footprint) -> Option<Race<W>> {
        let start = self.mark(stream);
        let position = start.count(stream) + 1;
        let end = &mut self.queues[stream.0].end.0;
        end.resize(end.len().max(stream.0 + 1), 0);
        end[stream.0] = position;

        let touches = footprint.into_sorted();
        let race = touches.iter().find_map(|(usage, bytes)| self.race_at(&start, *usage, bytes));
        for (usage, bytes) in touches {
            let entries = self.pending.entry(usage.allocation).or_default().entry(stream).or_default();
            let is_the_same = |entry: &Pending<W>| entry.usage == usage && entry.bytes == bytes;
            if let Some(back) = entries.iter().rev().take(MOST_SEARCHED).position(is_the_same) {
                entries.remove(entries.len() - 1 - back);
            }
            entries.push(Pending { work: work.clone(), usage, bytes, position });
        }
        race
    }

    pub fn host_touches(&self, usage: Usage, bytes: &ByteSet) -> Option<Race<W>> {
        self.race_at(&self.host, usage, bytes)
    }

    fn race_at(&self, moment: &Moment, later: Usage, bytes: &ByteSet) -> Option<Race<W>> {
        for (&stream, entries) in self.pending.get(&later.allocation)? {
            for entry in entries.iter().rev().take_while(|entry| entry.position > moment.count(stream)) {
                let may_meet = entry.usage.direction == later.direction && later.direction != Direction::Store;
                if !may_meet && let Some(offset) = entry.bytes.first_in_common(bytes) {
                    return Some(Race { earlier_work: entry.work.clone(), earlier: entry.usage, later, offset });
                }
            }
        }
        None
    }

    pub fn pending_in(&self, allocation: usize) -> impl Iterator<Item = &Pending<W>> {
        self.pending.get(&allocation).into_iter().flat_map(BTreeMap::values).flatten()
    }

    /// For an allocation whose number may be used again.
    pub fn forget(&mut self, allocation: usize) {
        self.pending.remove(&allocation);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(direction: Direction) -> Usage {
        Usage { allocation: 1, direction, line: 0 }
    }

    /// The name of the work that it races with.
    fn queue(order: &mut Order<char>, stream: StreamId, name: char, direction: Direction) -> Option<char> {
        let mut footprint = Footprint::default();
        footprint.add(usage(direction), ByteSet::of(Some(8..16)));
        order.queue(stream, name, footprint).map(|race| race.earlier_work)
    }

    #[test]
    fn two_streams_race_unless_both_read_or_both_are_atomic() {
        use Direction::*;
        for (first, second, races) in [
            (Store, Load, true),
            (Load, Store, true),
            (Store, Store, true),
            (Atomic, Load, true),
            (Load, Load, false),
            (Atomic, Atomic, false),
        ] {
            let mut order = Order::default();
            let [one, other] = [true; 2].map(|is_blocking| order.add_stream(is_blocking));
            assert_eq!(queue(&mut order, one, 'a', first), None);
            assert_eq!(queue(&mut order, other, 'b', second), races.then_some('a'), "{first:?} then {second:?}");
        }
    }

    #[test]
    fn an_event_orders_only_the_work_before_it() {
        let mut order = Order::default();
        let [one, other] = [true; 2].map(|is_blocking| order.add_stream(is_blocking));
        queue(&mut order, one, 'a', Direction::Store);
        let event = order.mark(one);
        queue(&mut order, one, 'b', Direction::Load);
        order.stream_waits(other, &event);
        assert_eq!(queue(&mut order, other, 'c', Direction::Load), None);
        assert_eq!(queue(&mut order, other, 'd', Direction::Store), Some('b'));
    }

    #[test]
    fn the_default_stream_is_ordered_only_with_blocking_streams() {
        for is_blocking in [true, false] {
            let mut order = Order::default();
            let stream = order.add_stream(is_blocking);
            queue(&mut order, stream, 'a', Direction::Store);
            assert_eq!(queue(&mut order, StreamId::DEFAULT, 'b', Direction::Store).is_none(), is_blocking);
            assert_eq!(queue(&mut order, stream, 'c', Direction::Store).is_none(), is_blocking);
        }
    }

    #[test]
    fn the_host_races_until_it_waits() {
        let mut order = Order::default();
        queue(&mut order, StreamId::DEFAULT, 'a', Direction::Store);
        let read = |order: &Order<char>, at| order.host_touches(usage(Direction::Load), &ByteSet::of(Some(at..at + 1)));
        assert!(read(&order, 16).is_none());
        assert_eq!(read(&order, 15).map(|race| race.offset), Some(15));
        order.host_waits(&order.end_of_all());
        assert!(read(&order, 15).is_none());
    }
}
