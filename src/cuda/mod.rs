//! The back end for a real GPU. Nothing else touches cudarc's driver.
//!
//! Every stream here is a blocking one, so work on the default stream, where buffers are
//! allocated, copied and freed, waits for all the others.

mod blas;
mod card;
pub mod gemm;
pub mod nvml;

pub use blas::{Cublas, has_cublas};
pub use card::{card, count, driver_version};

use crate::report::error::{Error, Result};
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{CudaContext, CudaEvent, CudaFunction, CudaModule, CudaSlice, DevicePtr, DriverError, result};
use std::ffi::c_void;
use std::sync::Arc;

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Error {
        use CUresult::*;
        let text = error.error_string().map_or(format!("{:?}", error.0), |text| text.to_string_lossy().into());
        match error.0 {
            CUDA_ERROR_ILLEGAL_ADDRESS
            | CUDA_ERROR_MISALIGNED_ADDRESS
            | CUDA_ERROR_INVALID_ADDRESS_SPACE
            | CUDA_ERROR_INVALID_PC
            | CUDA_ERROR_ILLEGAL_INSTRUCTION
            | CUDA_ERROR_HARDWARE_STACK_ERROR
            | CUDA_ERROR_ASSERT
            | CUDA_ERROR_LAUNCH_TIMEOUT
            | CUDA_ERROR_LAUNCH_FAILED => Error::Crashed(text),
            _ => Error::Device(format!("the CUDA driver says: {text}")),
        }
    }
}

pub struct Device {
    pub context: Arc<CudaContext>,
    pub architecture: u32,
    pub driver_major: i32,
}

pub struct Memory {
    pub slice: CudaSlice<u8>,
    pub address: u64,
}

/// Page-locked host memory.
pub struct HostMemory {
    start: *mut u8,
    bytes: usize,
    context: Arc<CudaContext>,
}

pub struct Stream {
    raw: sys::CUstream,
    context: Arc<CudaContext>,
}

// SAFETY: `HostMemory` owns its bytes as a `Box` does, and the driver's handles are thread-safe.
unsafe impl Send for HostMemory {}
unsafe impl Sync for HostMemory {}
unsafe impl Send for Stream {}
unsafe impl Sync for Stream {}

pub struct Event(CudaEvent);

pub struct Function {
    pub function: CudaFunction,
    module: Arc<CudaModule>,
    pub most_threads: u32,
}

fn raw(stream: Option<&Stream>) -> sys::CUstream {
    stream.map_or(result::stream::null(), |stream| stream.raw)
}

impl Device {
    pub fn open(index: usize) -> Result<Device> {
        let visible = count()?;
        if index >= visible {
            return Err(Error::Device(format!("there is no GPU {index}: {visible} visible, numbered from 0")));
        }
        let context = CudaContext::new(index)?;
        // SAFETY: blocking streams order every use of a buffer before its release.
        unsafe { context.disable_event_tracking() };
        let (major, minor) = context.compute_capability()?;
        Ok(Device { context, architecture: (major * 10 + minor) as u32, driver_major: card::driver_version()?.0 })
    }

    fn bind(&self) -> Result<()> {
        Ok(self.context.bind_to_thread()?)
    }

    pub fn free_bytes(&self) -> Result<usize> {
        Ok(self.context.mem_get_info()?.0)
    }

    /// `None` when the card has no room.
    pub fn allocate(&self, bytes: usize) -> Result<Option<Memory>> {
        let stream = self.context.default_stream();
        // SAFETY: any bytes are valid elements.
        match unsafe { stream.alloc::<u8>(bytes.max(1)) } {
            Ok(slice) => {
                let address = slice.device_ptr(&stream).0;
                Ok(Some(Memory { slice, address }))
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
        assert!(from.len() <= to.slice.len());
        self.bind()?;
        // SAFETY: the length was checked, and the call is done with `from` when it returns.
        Ok(unsafe { result::memcpy_htod_sync(to.address, from) }?)
    }

    pub fn download(&self, to: &mut [u8], from: &Memory) -> Result<()> {
        assert!(to.len() <= from.slice.len());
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
        to_device: bool,
    ) -> Result<()> {
        assert!(host.bytes <= device.slice.len());
        self.bind()?;
        // SAFETY: the length was checked, and the caller vouches for the lifetime.
        Ok(unsafe {
            if to_device {
                result::memcpy_htod_async(device.address, host.bytes(), stream.raw)
            } else {
                result::memcpy_dtoh_async(host.bytes_mut(), device.address, stream.raw)
            }
        }?)
    }

    pub fn copy(&self, to: &Memory, from: &Memory) -> Result<()> {
        self.bind()?;
        // SAFETY: the length is within both.
        Ok(unsafe {
            result::memcpy_dtod_async(to.address, from.address, to.slice.len().min(from.slice.len()), raw(None))
        }?)
    }

    pub fn fill(&self, memory: &Memory, byte: u8) -> Result<()> {
        self.bind()?;
        // SAFETY: the length is the allocation's own.
        Ok(unsafe { result::memset_d8_async(memory.address, byte, memory.slice.len(), raw(None)) }?)
    }

    pub fn stream(&self) -> Result<Stream> {
        self.bind()?;
        Ok(Stream { raw: result::stream::create(result::stream::StreamKind::Default)?, context: self.context.clone() })
    }

    pub fn record(&self, stream: Option<&Stream>) -> Result<Event> {
        let event = self.context.new_event(Some(sys::CUevent_flags::CU_EVENT_DEFAULT))?;
        // SAFETY: both handles are alive.
        unsafe { result::event::record(event.cu_event(), raw(stream)) }?;
        Ok(Event(event))
    }

    /// Waits for one stream, or for everything.
    pub fn wait(&self, stream: Option<&Stream>) -> Result<()> {
        self.bind()?;
        // SAFETY: the handle is alive.
        let waited =
            stream.map_or_else(result::ctx::synchronize, |stream| unsafe { result::stream::synchronize(stream.raw) });
        // Device printf goes through C's stdout, which is block-buffered on a pipe.
        let _ = std::io::Write::flush(&mut std::io::stdout());
        // SAFETY: a null argument means every open C stream.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        Ok(waited?)
    }

    pub fn load(&self, cubin: Vec<u8>) -> Result<Arc<CudaModule>> {
        Ok(self.context.load_module(cudarc::nvrtc::Ptx::from_binary(cubin))?)
    }

    /// The arguments must already have been checked against the kernel's signature.
    pub fn launch(
        &self,
        function: &Function,
        shape: &crate::device::shape::Shape,
        arguments: &mut [Vec<u8>],
        stream: Option<&Stream>,
    ) -> Result<()> {
        self.bind()?;
        let shared = shape.shared_bytes;
        if shared > 32 << 10 && self.architecture >= 70 {
            function.function.set_attribute(
                sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                shared as i32,
            )?;
        }
        let mut pointers: Vec<*mut c_void> = arguments.iter_mut().map(|bytes| bytes.as_mut_ptr().cast()).collect();
        // SAFETY: each argument has its parameter's size. What the kernel then does is the crate's one documented exception.
        Ok(unsafe {
            result::launch_kernel(
                function.function.cu_function(),
                shape.grid.into(),
                shape.block.into(),
                shared as u32,
                raw(stream),
                &mut pointers,
            )
        }?)
    }

    /// Returns the variable's size, having written it only if `bytes` fit.
    pub fn set_variable(&self, function: &Function, name: &str, bytes: &[u8]) -> Result<Option<usize>> {
        let stream = self.context.default_stream();
        let Ok(mut variable) = function.module.get_global(name, &stream) else { return Ok(None) };
        if bytes.len() <= variable.len() {
            stream.memcpy_htod(bytes, &mut variable.slice_mut(..bytes.len()))?;
        }
        Ok(Some(variable.len()))
    }
}

impl Function {
    pub fn new(module: Arc<CudaModule>, entry: &str) -> Result<Function> {
        let function = module.load_function(entry)?;
        Ok(Function { most_threads: function.max_threads_per_block()? as u32, function, module })
    }
}

impl Event {
    pub fn wait(&self) -> Result<()> {
        Ok(self.0.synchronize()?)
    }

    /// Waits for both.
    pub fn elapsed_ms(&self, end: &Event) -> Result<f64> {
        Ok(self.0.elapsed_ms(&end.0)?.into())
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

// A failure in these can only repeat one that has been reported.
impl Drop for HostMemory {
    fn drop(&mut self) {
        // SAFETY: it came from `malloc_host`, and no copy is in flight.
        let _ = self.context.bind_to_thread().and_then(|()| unsafe { result::free_host(self.start.cast()) });
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the driver finishes queued work before it destroys a stream.
        let _ = self.context.bind_to_thread().and_then(|()| unsafe { result::stream::destroy(self.raw) });
    }
}
