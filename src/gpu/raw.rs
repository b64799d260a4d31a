//! A buffer whose element type is known only at run time, on either back end. The typed API sits on it.

use super::{Backend, Gpu, Op};
use crate::cuda;
use crate::device::binding::{self, TypedBuffer};
use crate::device::state::{Device, unwritten_elements};
use crate::element::Scalar;
use crate::platform::lock;
use crate::report::error::{Error, Result};
use crate::report::profile::{Counters, SECTOR_BYTES};
use crate::sim::memory::{Allocation, POISON};
use std::ops::Range;
use std::sync::Mutex;

enum Storage {
    Cuda(cuda::Memory),
    /// The allocation's number in the simulator.
    Simulated(usize),
}

/// Where a slice lies in the simulated buffer that it was first cut from.
#[derive(Clone, Copy)]
pub(super) struct Within {
    pub allocation: usize,
    pub offset: usize,
}

pub struct RawBuffer {
    pub(super) gpu: Gpu,
    storage: Storage,
    pub scalar: Scalar,
    pub bytes: usize,
    /// `None` for a whole buffer, and on a card.
    pub(super) within: Option<Within>,
}

/// One argument of a launch.
pub type Value<'a> = binding::Value<&'a RawBuffer>;

/// An argument that suits its parameter.
pub type Bound<'a> = binding::Bound<&'a RawBuffer>;

/// Where a buffer's bytes are, with the device that can reach them.
pub enum Place<'a> {
    Card { device: &'a cuda::Device, memory: &'a cuda::Memory },
    Simulator(Handle<'a>),
}

pub struct Handle<'a> {
    device: &'a Mutex<Device>,
    id: usize,
}

impl Handle<'_> {
    pub fn with<T>(&self, work: impl FnOnce(&mut Allocation) -> T) -> Result<T> {
        lock(self.device).allocation(self.id).map(work)
    }

    fn replace(&self, contents: Allocation) -> Result<()> {
        self.with(|allocation| *allocation = contents)
    }
}

fn elsewhere() -> Error {
    Error::other("the buffer is not on its own device")
}

impl TypedBuffer for &RawBuffer {
    fn scalar(self) -> Scalar {
        self.scalar
    }
}

impl RawBuffer {
    /// Holding nothing in particular.
    pub fn new(gpu: &Gpu, scalar: Scalar, length: usize) -> Result<RawBuffer> {
        RawBuffer::allocate(gpu, scalar, length, Allocation::unset)
    }

    pub fn holding(gpu: &Gpu, scalar: Scalar, bytes: &[u8]) -> Result<RawBuffer> {
        let buffer = RawBuffer::to_fill(gpu, scalar, bytes.len() / scalar.bytes())?;
        buffer.upload(bytes)?;
        Ok(buffer)
    }

    /// For a caller that fills it at once. The simulator is spared marking every byte as unset.
    pub fn to_fill(gpu: &Gpu, scalar: Scalar, length: usize) -> Result<RawBuffer> {
        RawBuffer::allocate(gpu, scalar, length, |bytes| Allocation::holding(vec![0; bytes]))
    }

    /// An upload in which the simulator keeps the vector, and copies nothing.
    pub fn adopt(&self, bytes: Vec<u8>) -> Result<()> {
        let Place::Simulator(handle) = self.place()? else { return self.upload(&bytes) };
        self.require_length(bytes.len(), "the vector")?;
        handle.replace(Allocation::holding(bytes))
    }

    fn allocate(gpu: &Gpu, scalar: Scalar, length: usize, make: fn(usize) -> Allocation) -> Result<RawBuffer> {
        let bytes = length.saturating_mul(scalar.bytes());
        gpu.note_chore();
        let storage = match &gpu.inner.backend {
            Backend::Cuda { device, card } => {
                let could_fit = bytes <= card.limits.memory_bytes;
                match if could_fit { gpu.explained(device.allocate(bytes))? } else { None } {
                    Some(memory) => Storage::Cuda(memory),
                    None => return Err(card.limits.out_of_memory(&card.name, bytes, device.free_bytes()?)),
                }
            }
            Backend::Simulator(device) => Storage::Simulated(lock(device).new_buffer(bytes, || make(bytes))?),
        };
        Ok(RawBuffer { gpu: gpu.clone(), storage, scalar, bytes, within: None })
    }

    /// On a card it is the same memory. On the simulator it is a copy, which gives a kernel the slice's own bounds.
    pub(super) fn part(&self, range: Range<usize>) -> Result<RawBuffer> {
        let bytes = range.len();
        let mut within = None;
        let storage = match self.place()? {
            Place::Card { memory, .. } => Storage::Cuda(memory.part(range)),
            Place::Simulator(handle) => {
                let whole = self.within.unwrap_or(Within { allocation: handle.id, offset: 0 });
                within = Some(Within { offset: whole.offset + range.start, ..whole });
                let copy = handle.with(|allocation| allocation.part(range))?;
                Storage::Simulated(lock(handle.device).allocate(bytes, || copy)?)
            }
        };
        Ok(RawBuffer { gpu: self.gpu.clone(), storage, scalar: self.scalar, bytes, within })
    }

    /// Takes back what was written to a [`part`](Self::part) that starts at this byte.
    pub(super) fn rejoin(&self, part: &RawBuffer, start: usize) -> Result<()> {
        let Place::Simulator(handle) = self.place()? else { return Ok(()) };
        let written = part.snapshot()?;
        handle.with(|allocation| allocation.overwrite(start, &written))
    }

    pub(super) fn place(&self) -> Result<Place<'_>> {
        Ok(match &self.gpu.inner.backend {
            Backend::Cuda { device, .. } => Place::Card { device, memory: self.real_memory()? },
            Backend::Simulator(device) => Place::Simulator(Handle { device, id: self.simulated_id()? }),
        })
    }

    pub(super) fn real_memory(&self) -> Result<&cuda::Memory> {
        match &self.storage {
            Storage::Cuda(memory) => Ok(memory),
            Storage::Simulated(_) => Err(elsewhere()),
        }
    }

    pub(super) fn simulated_id(&self) -> Result<usize> {
        match self.storage {
            Storage::Simulated(id) => Ok(id),
            Storage::Cuda(_) => Err(elsewhere()),
        }
    }

    pub(super) fn require_length(&self, bytes: usize, other: &str) -> Result<()> {
        if bytes == self.bytes {
            return Ok(());
        }
        let ours = self.bytes / self.scalar.bytes();
        let theirs = bytes / self.scalar.bytes();
        Err(Error::Arguments(format!("the buffer has {ours} elements, but {other} has {theirs}")))
    }

    pub fn upload(&self, bytes: &[u8]) -> Result<()> {
        self.require_length(bytes.len(), "the slice")?;
        self.gpu.before_transfer()?;
        self.gpu.note(Op::Upload { bytes: bytes.len(), pinned: self.gpu.is_pinned(bytes), stream: 0 });
        self.gpu.note_default_work();
        match self.place()? {
            Place::Card { device, memory } => self.gpu.explained(device.upload(memory, bytes)),
            Place::Simulator(handle) => handle.with(|allocation| allocation.set_all(bytes)),
        }
    }

    pub fn download(&self, out: &mut [u8]) -> Result<()> {
        self.require_length(out.len(), "the slice")?;
        self.gpu.before_transfer()?;
        self.gpu.note(Op::Download { bytes: out.len(), pinned: self.gpu.is_pinned(out), stream: 0 });
        self.gpu.note_waited_everywhere();
        match self.place()? {
            Place::Card { device, memory } => self.gpu.explained(device.download(out, memory)),
            Place::Simulator(handle) => handle.with(|allocation| out.copy_from_slice(&allocation.bytes)),
        }
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.bytes];
        self.download(&mut bytes)?;
        Ok(bytes)
    }

    pub fn zero(&self) -> Result<()> {
        self.gpu.note_chore();
        self.gpu.note_default_work();
        self.gpu.before_device_work()?;
        match self.place()? {
            Place::Card { device, memory } => self.gpu.explained(device.fill(memory, 0)),
            Place::Simulator(handle) => handle.replace(Allocation::holding(vec![0; self.bytes])),
        }
    }

    /// Fills it with NaN, and on the simulator makes it unset.
    pub fn poison(&self) -> Result<()> {
        match self.place()? {
            Place::Card { device, memory } => self.gpu.explained(device.fill(memory, POISON)),
            Place::Simulator(handle) => handle.replace(Allocation::unset(self.bytes)),
        }
    }

    /// For each element, whether the simulator has seen nothing write it. A card cannot tell.
    pub fn unwritten(&self) -> Result<Vec<bool>> {
        match self.place()? {
            Place::Card { .. } => Ok(vec![false; self.bytes / self.scalar.bytes()]),
            Place::Simulator(handle) => handle.with(|allocation| unwritten_elements(allocation, self.scalar)),
        }
    }

    pub fn copy_from(&self, other: &RawBuffer) -> Result<()> {
        self.gpu.require_own(&other.gpu, "the other buffer")?;
        self.require_length(other.bytes, "the other")?;
        self.gpu.before_device_work()?;
        self.gpu.note(Op::Copy { bytes: self.bytes });
        self.gpu.note_default_work();
        match self.place()? {
            Place::Card { device, memory } => self.gpu.explained(device.copy(memory, other.real_memory()?)),
            Place::Simulator(handle) => {
                self.gpu.count(|| Ok(cost_of_copying(self.bytes as u64)))?;
                handle.replace(other.snapshot()?)
            }
        }
    }

    /// A copy for the simulator, which does not appear in the trace.
    pub(super) fn snapshot(&self) -> Result<Allocation> {
        match self.place()? {
            Place::Card { device, memory } => {
                let mut bytes = vec![0; self.bytes];
                self.gpu.explained(device.download(&mut bytes, memory))?;
                Ok(Allocation::holding(bytes))
            }
            Place::Simulator(handle) => handle.with(|allocation| allocation.clone()),
        }
    }
}

fn cost_of_copying(bytes: u64) -> Counters {
    let sectors = bytes.div_ceil(SECTOR_BYTES as u64);
    Counters {
        global_load_bytes: bytes,
        global_store_bytes: bytes,
        global_load_sectors: sectors,
        global_store_sectors: sectors,
        ..Counters::default()
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        if self.within.is_none() && !self.real_memory().is_ok_and(|memory| memory.slice().is_none()) {
            self.gpu.note_chore();
        }
        if let Ok(Place::Simulator(handle)) = self.place() {
            self.gpu.forget_work_on(handle.id);
            lock(handle.device).memory.release(handle.id);
        }
    }
}
