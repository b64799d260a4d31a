//! Queues of work that may overlap, and events that mark points in them.

use super::arguments::Sizes;
use super::finding::shown_as_an_error;
use super::order::Queue;
use super::pinned::Host;
use super::raw::Place;
use super::{Arguments, Buffer, Dimensions, Gpu, Kernel, Op, Pinned};
use crate::cuda::{self, Direction};
use crate::device::order::Moment;
use crate::element::Element;
use crate::report::error::{Error, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use std::fmt;

/// A queue. Its work runs in order, and may overlap with that of other streams.
/// The simulator does the work at once, and reports a race if nothing orders two streams' uses of one element.
pub struct Stream {
    gpu: Gpu,
    queue: Queue,
    real: Option<cuda::Stream>,
}

/// A point in a stream.
pub struct Event {
    gpu: Gpu,
    id: usize,
    stream: usize,
    moment: Moment,
    real: Option<cuda::Event>,
}

/// A copy in flight. It owns its pinned memory until it has been waited for.
#[must_use = "call wait() to get the pinned memory back"]
pub struct Transfer<T: Element> {
    done: Event,
    memory: Option<Pinned<T>>,
}

impl Gpu {
    pub fn stream(&self) -> Result<Stream> {
        self.note_chore();
        let real = self.explained(self.real_device().map(cuda::Device::stream).transpose())?;
        Ok(Stream { gpu: self.clone(), queue: self.new_queue(), real })
    }
}

impl Stream {
    /// Its number in the trace.
    pub fn id(&self) -> usize {
        self.queue.number
    }

    pub(super) fn queue(&self) -> Queue {
        self.queue
    }

    pub(super) fn real(&self) -> Option<&cuda::Stream> {
        self.real.as_ref()
    }

    /// Queues a launch, and returns without waiting for it.
    pub fn launch(
        &self,
        kernel: &Kernel,
        grid: impl Dimensions,
        block: impl Dimensions,
        arguments: impl Arguments,
    ) -> Result<()> {
        self.gpu.require_own(&kernel.gpu, "the kernel")?;
        kernel.launch_values(Sizes::of(grid, block), &arguments.values(), Some(self))
    }

    pub fn upload<T: Element>(&self, from: Pinned<T>, to: &mut Buffer<T>) -> Result<Transfer<T>> {
        self.copy(from, to, Direction::ToDevice)
    }

    pub fn download<T: Element>(&self, from: &Buffer<T>, to: Pinned<T>) -> Result<Transfer<T>> {
        self.copy(to, from, Direction::ToHost)
    }

    fn copy<T: Element>(&self, mut pinned: Pinned<T>, buffer: &Buffer<T>, direction: Direction) -> Result<Transfer<T>> {
        let raw = &buffer.raw;
        self.gpu.require_own(&raw.gpu, "the buffer")?;
        raw.require_length(size_of_val(&*pinned), "the pinned memory")?;
        self.gpu.before_transfer()?;
        match (raw.place()?, &mut pinned.memory, &self.real) {
            (Place::Card { device, memory }, Host::Locked(host), Some(stream)) => {
                // SAFETY: the transfer owns the pinned memory, and waits before giving it up or dropping it.
                self.gpu.explained(unsafe { device.start_copy(stream, memory, host, direction) })?;
            }
            (Place::Simulator(handle), Host::Heap(host), None) => handle.with(|allocation| match direction {
                Direction::ToDevice => allocation.set_all(cast_slice(host)),
                Direction::ToHost => cast_slice_mut(host).copy_from_slice(&allocation.bytes),
            })?,
            _ => return Err(Error::Arguments("the pinned memory belongs to another Gpu".into())),
        }
        self.gpu.note(match direction {
            Direction::ToDevice => Op::Upload { bytes: raw.bytes, pinned: true, stream: self.id() },
            Direction::ToHost => Op::Download { bytes: raw.bytes, pinned: true, stream: self.id() },
        });
        if let Some(race) = self.gpu.queue_copy(self.queue, raw, direction) {
            return Err(shown_as_an_error(race));
        }
        // With no event to wait for later, the copy must end before the pinned memory is dropped.
        let done = self.mark().inspect_err(|_| drop(self.finish()))?;
        Ok(Transfer { done, memory: Some(pinned) })
    }

    fn mark(&self) -> Result<Event> {
        let real = self.gpu.real_device().map(|device| device.record(self.real())).transpose();
        let real = self.gpu.explained(real)?;
        Ok(Event {
            real,
            gpu: self.gpu.clone(),
            id: self.gpu.new_id(),
            stream: self.id(),
            moment: self.gpu.mark(self.queue),
        })
    }

    /// Queues an event, which happens when the work before it is done.
    pub fn record(&self) -> Result<Event> {
        self.mark().inspect(|event| self.gpu.note(Op::Record { event: event.id, stream: self.id() }))
    }

    /// Makes the work that is queued here from now on wait for an event of another stream. The host does not wait.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.gpu.require_own(&event.gpu, "the event")?;
        self.gpu.note(Op::StreamWait { stream: self.id(), event: event.id });
        if self.gpu.is_same_handle(&event.gpu) {
            self.gpu.note_stream_waits(self.queue, &event.moment);
        }
        match (self.gpu.real_device(), &self.real, &event.real) {
            (Some(device), Some(stream), Some(event)) => self.gpu.explained(device.queue_wait(stream, event)),
            _ => Ok(()),
        }
    }

    pub fn wait(&self) -> Result<()> {
        self.gpu.note(Op::Wait { stream: Some(self.id()), event: None });
        self.finish()
    }

    fn finish(&self) -> Result<()> {
        self.gpu.note_waited_for(&self.gpu.mark(self.queue));
        let Some(device) = self.gpu.real_device() else { return Ok(()) };
        self.gpu.explained(device.wait(self.real()))
    }
}

impl Event {
    pub fn wait(&self) -> Result<()> {
        self.wait_as(Op::Wait { stream: None, event: Some(self.id) })
    }

    fn wait_as(&self, op: Op) -> Result<()> {
        self.gpu.note(op);
        self.gpu.note_waited_for(&self.moment);
        self.gpu.explained(self.real.as_ref().map_or(Ok(()), cuda::Event::wait))
    }

    /// The GPU's time from this event to `end`, which must have been waited for. The simulator
    /// has no time, so it gives `None`.
    pub fn elapsed_ms(&self, end: &Event) -> Result<Option<f64>> {
        self.gpu.require_own(&end.gpu, "the end event")?;
        self.gpu.note(Op::Elapsed { start: self.id, end: end.id });
        if !end.gpu.has_waited_for(&end.moment) {
            return Err(Error::Arguments(
                "the end event may not have happened yet: call end.wait()? before asking for the time".into(),
            ));
        }
        match (&self.real, &end.real) {
            (Some(start), Some(end)) => self.gpu.explained(start.elapsed_ms(end)).map(Some),
            _ => Ok(None),
        }
    }
}

impl<T: Element> Transfer<T> {
    pub fn wait(mut self) -> Result<Pinned<T>> {
        self.finish()?.ok_or_else(|| Error::other("the transfer was already waited for"))
    }

    fn finish(&mut self) -> Result<Option<Pinned<T>>> {
        let memory = self.memory.take();
        if memory.is_some() {
            self.done.wait_as(Op::Wait { stream: Some(self.done.stream), event: None })?;
        }
        Ok(memory)
    }
}

impl<T: Element> Drop for Transfer<T> {
    fn drop(&mut self) {
        // The next call on the device meets the same error.
        let _ = self.finish();
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream {}", self.id())
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event {} on stream {}", self.id, self.stream)
    }
}

impl<T: Element> fmt::Debug for Transfer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Transfer on stream {}", self.done.stream)
    }
}
