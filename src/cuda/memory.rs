//! Memory on the card, page-locked memory on the host, and copies between them.

use super::Device;
use super::stream::{Stream, raw};
use crate::report::error::Result;
use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaSlice, DevicePtr, DriverError, result};
use std::ops::Range;
use std::sync::Arc;

/// An allocation, or a part of one.
pub struct Memory {
    whole: Arc<CudaSlice<u8>>,
    pub address: u64,
    bytes: usize,
    is_a_part: bool,
}

impl Memory {
    pub fn part(&self, range: Range<usize>) -> Memory {
        assert!(range.start <= range.end && range.end <= self.bytes);
        Memory {
            whole: self.whole.clone(),
            address: self.address + range.start as u64,
            bytes: range.len(),
            is_a_part: true,
        }
    }

    /// `None` for a part, which cudarc does not know of.
    pub fn slice(&self) -> Option<&CudaSlice<u8>> {
        (!self.is_a_part).then_some(&self.whole)
    }
}

/// Page-locked host memory.
pub struct HostMemory {
    start: *mut u8,
    bytes: usize,
    context: Arc<CudaContext>,
}

// SAFETY: it owns its bytes, as a `Box` does.
unsafe impl Send for HostMemory {}
unsafe impl Sync for HostMemory {}

#[derive(Clone, Copy)]
pub enum Direction {
    ToDevice,
    ToHost,
}

impl Device {
    pub fn free_bytes(&self) -> Result<usize> {
        Ok(self.context.mem_get_info().map(|(free, _total)| free)?)
    }

    /// `None` when the card has no room.
    pub fn allocate(&self, bytes: usize) -> Result<Option<Memory>> {
        let stream = self.context.default_stream();
        // SAFETY: any bytes are valid elements.
        match unsafe { stream.alloc::<u8>(bytes.max(1)) } {
            Ok(slice) => {
                let (address, in_use) = slice.device_ptr(&stream);
                drop(in_use);
                Ok(Some(Memory { whole: Arc::new(slice), address, bytes, is_a_part: false }))
            }
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => Ok(None),
            Err(other) => Err(other.into()),
        }
    }

    pub fn allocate_host(&self, bytes: usize) -> Result<HostMemory> {
        self.bind()?;
        // SAFETY: the memory is zeroed before anyone can read it. Flags 0 keep it quick to read.
        unsafe {
            let start = result::malloc_host(bytes.max(1), 0)?.cast::<u8>();
            start.write_bytes(0, bytes);
            Ok(HostMemory { start, bytes, context: self.context.clone() })
        }
    }

    pub fn upload(&self, to: &Memory, from: &[u8]) -> Result<()> {
        assert!(from.len() <= to.bytes);
        self.bind()?;
        // SAFETY: the length was checked, and the call is done with `from` when it returns.
        Ok(unsafe { result::memcpy_htod_sync(to.address, from) }?)
    }

    pub fn download(&self, to: &mut [u8], from: &Memory) -> Result<()> {
        assert!(to.len() <= from.bytes);
        self.bind()?;
        // SAFETY: as for `upload`.
        Ok(unsafe { result::memcpy_dtoh_sync(to, from.address) }?)
    }

    /// # Safety
    /// `host` must be left alone, and alive, until the stream has finished the copy.
    pub unsafe fn start_copy(
        &self,
        stream: &Stream,
        device: &Memory,
        host: &mut HostMemory,
        direction: Direction,
    ) -> Result<()> {
        assert!(host.bytes <= device.bytes);
        self.bind()?;
        // SAFETY: the length was checked, and the caller vouches for the lifetime.
        Ok(unsafe {
            match direction {
                Direction::ToDevice => result::memcpy_htod_async(device.address, host.bytes(), stream.raw),
                Direction::ToHost => result::memcpy_dtoh_async(host.bytes_mut(), device.address, stream.raw),
            }
        }?)
    }

    pub fn copy(&self, to: &Memory, from: &Memory) -> Result<()> {
        self.bind()?;
        // SAFETY: the length is within both.
        Ok(unsafe { result::memcpy_dtod_async(to.address, from.address, to.bytes.min(from.bytes), raw(None)) }?)
    }

    pub fn fill(&self, memory: &Memory, byte: u8) -> Result<()> {
        self.bind()?;
        // SAFETY: the length is the allocation's own.
        Ok(unsafe { result::memset_d8_async(memory.address, byte, memory.bytes, raw(None)) }?)
    }
}

impl HostMemory {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: this owns that many initialised bytes.
        unsafe { std::slice::from_raw_parts(self.start, self.bytes) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.bytes) }
    }
}

// A failure here can only repeat one that has been reported.
impl Drop for HostMemory {
    fn drop(&mut self) {
        // SAFETY: it came from `malloc_host`, and no copy is in flight.
        let _ = self.context.bind_to_thread().and_then(|()| unsafe { result::free_host(self.start.cast()) });
    }
}
