//! Typed memory on the device.

use super::Gpu;
use super::raw::RawBuffer;
use crate::element::Element;
use crate::report::error::Result;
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
}

impl<T: Element> Buffer<T> {
    pub(super) fn of(raw: RawBuffer) -> Buffer<T> {
        Buffer { raw, element: PhantomData }
    }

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

    /// The cudarc allocation underneath, as bytes. A slice has none.
    pub fn cudarc(&self) -> Option<&cudarc::driver::CudaSlice<u8>> {
        self.raw.real_memory().ok()?.slice()
    }
}

impl<T: Element> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer of {} {} on {}", self.len(), T::SCALAR.rust_name(), self.raw.gpu.name())
    }
}
