//! Queues of work that may overlap, and events that mark points in them.

use super::buffer::Host;
use super::{Arguments, Buffer, Dimensions, Gpu, Kernel, Op, Pinned, lock};
use crate::cuda;
use crate::element::Element;
use crate::report::error::{Error, Result};
use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::Ordering;

/// A queue. Its work runs in order, and may overlap with that of other streams.
/// The simulator does the work at once, but keeps the same trace.
pub struct Stream {
    gpu: Gpu,
    id: usize,
    real: Option<cuda::Stream>,
}

/// A point in a stream.
pub struct Event {
    gpu: Gpu,
    id: usize,
    stream: usize,
    real: Option<cuda::Event>,
}

/// A copy in flight. It owns its pinned memory until it has been waited for.
#[must_use = "call wait() to get the pinned memory back"]
pub struct Transfer<T: Element> {
    done: Event,
    memory: Option<Pinned<T>>,
}

/// The host has waited for the events numbered below these, on every stream and on each.
#[derive(Default)]
pub struct Waited {
    everywhere: usize,
    streams: HashMap<usize, usize>,
}

impl Gpu {
    pub fn stream(&self) -> Result<Stream> {
        let real = self.explained(self.device().map(cuda::Device::stream).transpose())?;
        Ok(Stream { gpu: self.clone(), id: self.0.next_id.fetch_add(1, Ordering::Relaxed), real })
    }

    pub(super) fn note_waited(&self, stream: Option<usize>, through: usize) {
        let (mut waited, bound) =
            (lock(&self.0.waited), through.saturating_add(1).min(self.0.next_id.load(Ordering::Relaxed)));
        match stream {
            Some(stream) => {
                _ = waited.streams.entry(stream).and_modify(|known| *known = bound.max(*known)).or_insert(bound)
            }
            None => *waited = Waited { everywhere: bound, streams: HashMap::new() },
        }
    }
}

impl Stream {
    /// Its number in the trace.
    pub fn id(&self) -> usize {
        self.id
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
        kernel.launch_values(grid.sizes(), block.sizes(), &arguments.values(), Some(self))
    }

    pub fn upload<T: Element>(&self, from: Pinned<T>, to: &mut Buffer<T>) -> Result<Transfer<T>> {
        self.copy(from, to, true)
    }

    pub fn download<T: Element>(&self, from: &Buffer<T>, to: Pinned<T>) -> Result<Transfer<T>> {
        self.copy(to, from, false)
    }

    fn copy<T: Element>(&self, mut pinned: Pinned<T>, buffer: &Buffer<T>, to_device: bool) -> Result<Transfer<T>> {
        let (raw, bytes, stream) = (&buffer.raw, buffer.raw.bytes, self.id);
        self.gpu.require_own(&raw.gpu, "the buffer")?;
        raw.require_length(size_of_val(&*pinned), "the pinned memory")?;
        self.gpu.before_transfer()?;
        match (&mut pinned.memory, &self.real) {
            // SAFETY: the transfer owns the pinned memory, and waits before giving it up or dropping it.
            (Host::Locked(host), Some(real)) => {
                raw.with(|device, memory| unsafe { device.start_copy(real, memory, host, to_device) }, |_| ())?
            }
            (Host::Heap(host), None) if to_device => {
                raw.with(|_, _| Ok(()), |allocation| allocation.set_all(bytemuck::cast_slice(host)))?
            }
            (Host::Heap(host), None) => {
                raw.with(|_, _| Ok(()), |allocation| bytemuck::cast_slice_mut(host).copy_from_slice(&allocation.bytes))?
            }
            _ => return Err(Error::Arguments("the pinned memory belongs to another Gpu".into())),
        }
        self.gpu.note(if to_device {
            Op::Upload { bytes, pinned: true, stream }
        } else {
            Op::Download { bytes, pinned: true, stream }
        });
        let done = self.mark().inspect_err(|_| drop(self.gpu.finish(Some(self))))?;
        Ok(Transfer { done, memory: Some(pinned) })
    }

    fn mark(&self) -> Result<Event> {
        let real = self.gpu.explained(self.gpu.device().map(|device| device.record(self.real())).transpose())?;
        Ok(Event {
            gpu: self.gpu.clone(),
            id: self.gpu.0.next_id.fetch_add(1, Ordering::Relaxed),
            stream: self.id,
            real,
        })
    }

    /// Queues an event, which happens when the work before it is done.
    pub fn record(&self) -> Result<Event> {
        self.mark().inspect(|event| self.gpu.note(Op::Record { event: event.id, stream: self.id }))
    }

    pub fn wait(&self) -> Result<()> {
        self.gpu.note(Op::Wait { stream: Some(self.id), event: None });
        self.gpu.finish(Some(self))
    }
}

impl Event {
    pub fn wait(&self) -> Result<()> {
        self.wait_as(Op::Wait { stream: None, event: Some(self.id) })
    }

    fn wait_as(&self, op: Op) -> Result<()> {
        self.gpu.note(op);
        self.gpu.note_waited(Some(self.stream), self.id);
        self.gpu.explained(self.real.as_ref().map_or(Ok(()), cuda::Event::wait))
    }

    /// The GPU's time from this event to `end`, which must have been waited for. The simulator
    /// has no time, so it gives `None`.
    pub fn elapsed_ms(&self, end: &Event) -> Result<Option<f64>> {
        self.gpu.require_own(&end.gpu, "the end event")?;
        self.gpu.note(Op::Elapsed { start: self.id, end: end.id });
        let waited = lock(&end.gpu.0.waited);
        if end.id >= waited.everywhere.max(waited.streams.get(&end.stream).copied().unwrap_or(0)) {
            return Err(Error::Arguments(
                "the end event may not have happened yet: call end.wait()? before asking for the time".into(),
            ));
        }
        drop(waited);
        self.gpu
            .explained(self.real.as_ref().zip(end.real.as_ref()).map(|(start, end)| start.elapsed_ms(end)).transpose())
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
        write!(f, "Stream {}", self.id)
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
