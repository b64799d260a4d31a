//! What the host has waited for, and the races between streams that follow from what it has not.
//!
//! The simulator does all work at once, so only this record can tell. It is kept on a card too, because
//! asking for the time of an event that may not have happened is a mistake even when it works.

use super::code::Code;
use super::raw::{Bound, RawBuffer, Within};
use super::{Backend, Gpu};
use crate::cuda;
use crate::device::code::KernelCode;
use crate::device::order::{Moment, Order, Race, StreamId};
use crate::platform::lock;
use crate::report::Report;
use crate::report::finding::{Finding, FindingKind};
use crate::report::listing::Listing;
use crate::report::profile::Direction;
use crate::report::sources::Sources;
use crate::sim::{ByteSet, Footprint, Usage};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Queue {
    /// As the trace has it.
    pub number: usize,
    id: StreamId,
}

/// A launch or a copy in a stream.
#[derive(Clone)]
pub struct Work {
    stream: usize,
    /// `None` for a copy.
    kernel: Option<Arc<Code>>,
}

pub type Known = Order<Option<Work>>;

impl Gpu {
    pub(super) fn new_queue(&self) -> Queue {
        if let Backend::Simulator(device) = &self.inner.backend {
            lock(device).keeps_footprints = true;
        }
        Queue { number: self.new_id(), id: lock(&self.inner.order).add_stream(true) }
    }

    pub(super) fn is_same_handle(&self, other: &Gpu) -> bool {
        Arc::ptr_eq(&self.inner, &other.inner)
    }

    /// An event is a piece of work of its own, so it has not happened until the host has waited for it.
    pub(super) fn mark(&self, queue: Queue) -> Moment {
        let mut order = lock(&self.inner.order);
        order.queue(queue.id, None, Footprint::default());
        order.mark(queue.id)
    }

    /// Work outside any stream comes after all that is queued, and before all that follows.
    pub(super) fn note_default_work(&self) {
        lock(&self.inner.order).queue(StreamId::DEFAULT, None, Footprint::default());
    }

    pub(super) fn note_stream_waits(&self, queue: Queue, moment: &Moment) {
        lock(&self.inner.order).stream_waits(queue.id, moment);
    }

    pub(super) fn note_waited_for(&self, moment: &Moment) {
        lock(&self.inner.order).host_waits(moment);
    }

    pub(super) fn note_waited_everywhere(&self) {
        let end = lock(&self.inner.order).end_of_all();
        self.note_waited_for(&end);
    }

    pub(super) fn has_waited_for(&self, moment: &Moment) -> bool {
        lock(&self.inner.order).host_has_waited_for(moment)
    }

    pub(super) fn forget_work_on(&self, allocation: usize) {
        lock(&self.inner.order).forget(allocation);
    }

    /// Returns its race, if it has one. On a card it never has, since nothing says what kernels touch there.
    pub(super) fn queue_copy(&self, queue: Queue, buffer: &RawBuffer, way: cuda::Direction) -> Option<Report> {
        let Within { allocation, offset } =
            buffer.within.unwrap_or(Within { allocation: buffer.simulated_id().ok()?, offset: 0 });
        let direction = match way {
            cuda::Direction::ToDevice => Direction::Store,
            cuda::Direction::ToHost => Direction::Load,
        };
        let mut footprint = Footprint::default();
        footprint.add(Usage { allocation, direction, line: 0 }, ByteSet::of(Some(offset..offset + buffer.bytes)));
        self.queue_work(queue, None, footprint, &[buffer])
    }

    pub(super) fn queue_launch(
        &self,
        queue: Queue,
        code: &Arc<Code>,
        bound: &[Bound],
        touched: Footprint,
    ) -> Option<Report> {
        let buffers: Vec<&RawBuffer> = bound
            .iter()
            .filter_map(|bound| if let Bound::Buffer(buffer) = bound { Some(*buffer) } else { None })
            .collect();
        // What a kernel does to a slice, it does to the buffer that the slice is part of.
        let mut footprint = Footprint::default();
        for (usage, bytes) in touched.into_sorted() {
            let slice = buffers.iter().find(|buffer| buffer.simulated_id().ok() == Some(usage.allocation));
            match slice.and_then(|slice| slice.within) {
                None => footprint.add(usage, bytes),
                Some(Within { allocation, offset }) => {
                    let moved = bytes.ranges().into_iter().map(|range| range.start + offset..range.end + offset);
                    footprint.add(Usage { allocation, ..usage }, ByteSet::of(moved));
                }
            }
        }
        self.queue_work(queue, Some(code.clone()), footprint, &buffers)
    }

    fn queue_work(
        &self,
        queue: Queue,
        kernel: Option<Arc<Code>>,
        footprint: Footprint,
        buffers: &[&RawBuffer],
    ) -> Option<Report> {
        let work = Work { stream: queue.number, kernel };
        let race = lock(&self.inner.order).queue(queue.id, Some(work.clone()), footprint)?;
        let whole = |buffer: &RawBuffer| buffer.within.map(|within| within.allocation).or(buffer.simulated_id().ok());
        let element = match buffers.iter().find(|buffer| whole(buffer) == Some(race.later.allocation)) {
            Some(buffer) => format!("element {} of the buffer", race.offset / buffer.scalar.bytes()),
            None => format!("byte {} of a variable", race.offset),
        };
        explain(&race, &work, &element)
    }
}

fn explain(race: &Race<Option<Work>>, later: &Work, element: &str) -> Option<Report> {
    let earlier = race.earlier_work.as_ref()?;
    let message = format!(
        "nothing orders this {} and another stream's {}",
        race.later.direction.noun(),
        race.earlier.direction.noun()
    );
    let help = "put both in one stream. Or take `let done = first.record()?` after the first, and call \
                `second.wait_for(&done)?` before the second";
    let mut finding = Finding::new(FindingKind::Race, message, help);
    let mut sources = Sources::default();
    let text_of = |work: &Work| work.kernel.as_ref().map(|code| code.listing().text.clone());
    // Every cell has the same file name, so the two may need telling apart.
    let are_apart = text_of(earlier).zip(text_of(later)).is_some_and(|(one, other)| one != other);
    for (work, usage) in [(earlier, race.earlier), (later, race.later)] {
        let deed = format!("in stream {}, {} {element}", work.stream, usage.direction.verb());
        finding = match &work.kernel {
            Some(code) if usage.line > 0 => {
                let Listing { name, text } = code.listing().clone();
                let name = if are_apart { format!("{name} ({})", code.name()) } else { name };
                finding.at(sources.include(&Listing { name, text }) + usage.line, format!("`{}`, {deed}", code.name()))
            }
            Some(code) => finding.at(0, format!("`{}`, {deed}", code.name())),
            None => finding.at(0, format!("a copy, {deed}")),
        };
    }
    Report::across(sources, vec![finding])
}
