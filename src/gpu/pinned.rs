//! Host memory that a GPU can copy from and to directly. On the simulator it is an ordinary vector.

use super::Gpu;
use crate::cuda;
use crate::element::Element;
use crate::platform::lock;
use crate::report::error::{Error, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use std::fmt;

pub(super) enum Host<T> {
    Locked(cuda::HostMemory),
    Heap(Vec<T>),
}

/// Page-locked host memory. It is used like a slice.
pub struct Pinned<T: Element> {
    gpu: Gpu,
    pub(super) memory: Host<T>,
}

impl Gpu {
    /// Zeroed host memory that the GPU can copy from and to directly.
    pub fn pinned<T: Element>(&self, length: usize) -> Result<Pinned<T>> {
        let bytes = length.saturating_mul(size_of::<T>());
        self.note_chore();
        let memory = match self.real_device() {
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
        lock(&self.inner.pinned).push(pinned.addresses());
        Ok(pinned)
    }

    pub fn pinned_from<T: Element>(&self, values: &[T]) -> Result<Pinned<T>> {
        let mut pinned = self.pinned(values.len())?;
        pinned.copy_from_slice(values);
        Ok(pinned)
    }

    pub(super) fn is_pinned(&self, bytes: &[u8]) -> bool {
        lock(&self.inner.pinned).iter().any(|range| range.contains(&bytes.as_ptr().addr()))
    }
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
        lock(&self.gpu.inner.pinned).retain(|range| *range != own);
    }
}

impl<T: Element> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pinned memory of {} {}", self.len(), T::SCALAR.rust_name())
    }
}
