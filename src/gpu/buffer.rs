//! Typed memory on the device, and pinned memory on the host.

use super::raw::{RawBuffer, Storage};
use super::{Gpu, lock};
use crate::cuda;
use crate::element::Element;
use crate::report::error::{Error, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use std::fmt;
use std::marker::PhantomData;

/// An array in the device's global memory.
pub struct Buffer<T: Element> {
    pub(crate) raw: RawBuffer,
    element: PhantomData<T>,
}

impl Gpu {
    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>> {
        Ok(Buffer { raw: RawBuffer::holding(self, T::SCALAR, cast_slice(values))?, element: PhantomData })
    }

    /// A buffer of leftovers. The simulator reports a kernel that uses them.
    pub fn empty<T: Element>(&self, length: usize) -> Result<Buffer<T>> {
        Ok(Buffer { raw: RawBuffer::new(self, T::SCALAR, length)?, element: PhantomData })
    }

    pub fn zeros<T: Element>(&self, length: usize) -> Result<Buffer<T>> {
        let mut buffer = self.empty(length)?;
        buffer.zero()?;
        Ok(buffer)
    }

    /// Zeroed host memory that the GPU can copy from and to directly.
    pub fn pinned<T: Element>(&self, length: usize) -> Result<Pinned<T>> {
        let bytes = length.saturating_mul(size_of::<T>());
        let memory = match self.device() {
            Some(device) => Host::Locked(self.explained(device.allocate_host(bytes))?),
            None if bytes <= self.limits().memory_bytes => Host::Heap(vec![T::zeroed(); length]),
            None => {
                return Err(Error::Device(format!(
                    "out of memory: the simulator pins at most {}",
                    crate::report::bytes(self.limits().memory_bytes)
                )));
            }
        };
        let pinned = Pinned { gpu: self.clone(), memory };
        lock(&self.0.pinned).push(pinned.addresses());
        Ok(pinned)
    }

    pub fn pinned_from<T: Element>(&self, values: &[T]) -> Result<Pinned<T>> {
        let mut pinned = self.pinned(values.len())?;
        pinned.copy_from_slice(values);
        Ok(pinned)
    }

    pub(super) fn is_pinned(&self, bytes: &[u8]) -> bool {
        lock(&self.0.pinned).iter().any(|range| range.contains(&bytes.as_ptr().addr()))
    }
}

impl<T: Element> Buffer<T> {
    pub fn len(&self) -> usize {
        self.raw.bytes / size_of::<T>()
    }

    pub fn is_empty(&self) -> bool {
        self.raw.bytes == 0
    }

    /// Waits for earlier work, then copies the contents to the host.
    pub fn download(&self) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); self.len()];
        self.download_into(&mut values)?;
        Ok(values)
    }

    /// The lengths must be equal, here and in the other copies.
    pub fn download_into(&self, values: &mut [T]) -> Result<()> {
        self.raw.download(cast_slice_mut(values))
    }

    pub fn upload_from(&mut self, values: &[T]) -> Result<()> {
        self.raw.upload(cast_slice(values))
    }

    /// Copies within the device.
    pub fn copy_from(&mut self, other: &Buffer<T>) -> Result<()> {
        self.raw.copy_from(&other.raw)
    }

    pub fn zero(&mut self) -> Result<()> {
        self.raw.zero()
    }

    /// The cudarc allocation underneath, as bytes.
    pub fn cudarc(&self) -> Option<&cudarc::driver::CudaSlice<u8>> {
        if let Storage::Cuda(memory) = &self.raw.storage { Some(&memory.slice) } else { None }
    }
}

impl<T: Element> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer of {} {} on {}", self.len(), T::SCALAR.rust_name(), self.raw.gpu.name())
    }
}

pub(super) enum Host<T> {
    Locked(cuda::HostMemory),
    Heap(Vec<T>),
}

/// Page-locked host memory. It is used like a slice.
pub struct Pinned<T: Element> {
    gpu: Gpu,
    pub(super) memory: Host<T>,
}

impl<T: Element> Pinned<T> {
    fn addresses(&self) -> std::ops::Range<usize> {
        self.as_ptr_range().start.addr()..self.as_ptr_range().end.addr()
    }
}

impl<T: Element> std::ops::Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.memory {
            Host::Locked(memory) => cast_slice(memory.bytes()),
            Host::Heap(values) => values,
        }
    }
}

impl<T: Element> std::ops::DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.memory {
            Host::Locked(memory) => cast_slice_mut(memory.bytes_mut()),
            Host::Heap(values) => values,
        }
    }
}

impl<T: Element> Drop for Pinned<T> {
    fn drop(&mut self) {
        let own = self.addresses();
        lock(&self.gpu.0.pinned).retain(|range| *range != own);
    }
}

impl<T: Element> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pinned memory of {} {}", self.len(), T::SCALAR.rust_name())
    }
}
