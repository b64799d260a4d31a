//! Buffers and launches whose types are known only at run time. The typed API sits on these.

use super::Analysis;
use super::{Backend, Gpu, Kernel, Op, Shape, lock};
use crate::device::binding::{self, TypedBuffer};
use crate::device::code::{KernelCode, Parameter};
pub use crate::device::launch::Simulated;
use crate::element::Scalar;
use crate::nvrtc::Source;
use crate::report::error::{Error, Result};
use crate::report::profile::Counters;
use crate::sim::memory::{Allocation, NEVER_WRITTEN, POISON};
use crate::{cuda, report};

pub(super) enum Storage {
    Cuda(cuda::Memory),
    Simulated(usize),
}

pub struct RawBuffer {
    pub(super) gpu: Gpu,
    pub(super) storage: Storage,
    pub scalar: Scalar,
    pub bytes: usize,
}

/// One argument of a launch.
pub type Value<'a> = binding::Value<&'a RawBuffer>;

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
        if self.simulated_id().is_none() {
            return self.upload(&bytes);
        }
        self.require_length(bytes.len(), "the vector")?;
        self.with(|_, _| Ok(()), |allocation| *allocation = Allocation::holding(bytes))
    }

    fn allocate(gpu: &Gpu, scalar: Scalar, length: usize, make: fn(usize) -> Allocation) -> Result<RawBuffer> {
        let bytes = length.saturating_mul(scalar.bytes());
        let (storage, free) = match &gpu.0.backend {
            Backend::Cuda(device, card) => {
                let memory =
                    if bytes > card.limits.memory_bytes { None } else { gpu.explained(device.allocate(bytes))? };
                let free = if memory.is_none() { device.free_bytes()? } else { 0 };
                (memory.map(Storage::Cuda), free)
            }
            Backend::Simulator(device) => {
                let memory = &mut lock(device).memory;
                (memory.allocate(bytes, || make(bytes)).map(Storage::Simulated), memory.free_bytes())
            }
        };
        let (wanted, total) = (report::bytes(bytes), report::bytes(gpu.limits().memory_bytes));
        let full = || {
            Error::Device(format!(
                "out of memory: the buffer needs {wanted}, and {} has {} free of {total}",
                gpu.name(),
                report::bytes(free)
            ))
        };
        Ok(RawBuffer { gpu: gpu.clone(), storage: storage.ok_or_else(full)?, scalar, bytes })
    }

    pub(super) fn simulated_id(&self) -> Option<usize> {
        if let Storage::Simulated(id) = self.storage { Some(id) } else { None }
    }

    /// Runs whichever of the two applies.
    pub(super) fn with<T>(
        &self,
        real: impl FnOnce(&cuda::Device, &cuda::Memory) -> Result<T>,
        simulated: impl FnOnce(&mut Allocation) -> T,
    ) -> Result<T> {
        match (&self.gpu.0.backend, &self.storage) {
            (Backend::Cuda(device, _), Storage::Cuda(memory)) => self.gpu.explained(real(device, memory)),
            (Backend::Simulator(device), Storage::Simulated(id)) => lock(device).allocation(*id).map(simulated),
            _ => Err(Error::other("the buffer is not on its own device")),
        }
    }

    pub(super) fn require_length(&self, bytes: usize, other: &str) -> Result<()> {
        let (have, given) = (self.bytes / self.scalar.bytes(), bytes / self.scalar.bytes());
        if bytes == self.bytes {
            Ok(())
        } else {
            Err(Error::Arguments(format!("the buffer has {have} elements, but {other} has {given}")))
        }
    }

    pub fn upload(&self, bytes: &[u8]) -> Result<()> {
        self.require_length(bytes.len(), "the slice")?;
        self.gpu.before_transfer()?;
        self.gpu.note(Op::Upload { bytes: bytes.len(), pinned: self.gpu.is_pinned(bytes), stream: 0 });
        self.with(|device, memory| device.upload(memory, bytes), |allocation| allocation.set_all(bytes))
    }

    pub fn download(&self, out: &mut [u8]) -> Result<()> {
        self.require_length(out.len(), "the slice")?;
        self.gpu.before_transfer()?;
        self.gpu.note(Op::Download { bytes: out.len(), pinned: self.gpu.is_pinned(out), stream: 0 });
        self.gpu.note_waited(None, usize::MAX);
        match &self.storage {
            Storage::Cuda(_) => self.with(|device, memory| device.download(out, memory), |_| ()),
            Storage::Simulated(_) => self.with(|_, _| Ok(()), |allocation| out.copy_from_slice(&allocation.bytes)),
        }
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.bytes];
        self.download(&mut bytes)?;
        Ok(bytes)
    }

    pub fn zero(&self) -> Result<()> {
        self.gpu.before_device_work()?;
        self.with(
            |device, memory| device.fill(memory, 0),
            |allocation| *allocation = Allocation::holding(vec![0; self.bytes]),
        )
    }

    /// Fills it with NaN, and on the simulator makes it unset.
    pub fn poison(&self) -> Result<()> {
        self.with(
            |device, memory| device.fill(memory, POISON),
            |allocation| *allocation = Allocation::unset(self.bytes),
        )
    }

    /// For each element, whether the simulator has seen nothing write it.
    pub fn unwritten(&self) -> Result<Vec<bool>> {
        let marks = |allocation: &mut Allocation| {
            allocation.unset.chunks(self.scalar.bytes()).map(|marks| marks.contains(&NEVER_WRITTEN)).collect()
        };
        let mut unwritten: Vec<bool> = self.with(|_, _| Ok(Vec::new()), marks)?;
        unwritten.resize(self.bytes / self.scalar.bytes(), false);
        Ok(unwritten)
    }

    pub fn copy_from(&self, other: &RawBuffer) -> Result<()> {
        self.gpu.require_own(&other.gpu, "the other buffer")?;
        self.require_length(other.bytes, "the other")?;
        self.gpu.before_device_work()?;
        self.gpu.note(Op::Copy { bytes: self.bytes });
        if let Storage::Cuda(from) = &other.storage {
            return self.with(|device, memory| device.copy(memory, from), |_| ());
        }
        let (bytes, sectors) = (self.bytes as u64, self.bytes.div_ceil(32) as u64);
        self.gpu.count(|| {
            Ok(Counters {
                global_load_bytes: bytes,
                global_store_bytes: bytes,
                global_load_sectors: sectors,
                global_store_sectors: sectors,
                ..Counters::default()
            })
        })?;
        let copy = other.snapshot()?;
        self.with(|_, _| Ok(()), |allocation| *allocation = copy)
    }

    /// A copy for the simulator, which does not appear in the trace.
    pub(super) fn snapshot(&self) -> Result<Allocation> {
        let download = |device: &cuda::Device, memory: &cuda::Memory| {
            let mut bytes = vec![0; self.bytes];
            device.download(&mut bytes, memory).map(|()| Allocation::holding(bytes))
        };
        self.with(download, |allocation| allocation.clone())
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        if let (Backend::Simulator(device), Storage::Simulated(id)) = (&self.gpu.0.backend, &self.storage) {
            lock(device).memory.release(*id);
        }
    }
}

/// Returns the compiler's warnings, where [`Gpu::compile_kernel`] would show them.
pub fn compile(gpu: &Gpu, source: &Source, kernel: &str, fast: bool) -> Result<(Kernel, String)> {
    gpu.load(source, kernel, fast)
}

pub fn code(kernel: &Kernel) -> &dyn KernelCode {
    &*kernel.code
}

pub fn parameters(kernel: &Kernel) -> &[Parameter] {
    &kernel.code.parameters
}

pub fn launch(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<()> {
    kernel.launch_values(grid.map(i128::from), block.map(i128::from), values, None)
}

/// Like `launch`, but shows nothing, and a fault on the simulator is not an error.
pub fn launch_quietly(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<Simulated> {
    kernel.start(&shape(kernel, grid, block)?, values, None)
}

/// The counters alone, from a run on a copy of the buffers.
pub fn count(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<Analysis> {
    kernel.analyse_values(&shape(kernel, grid, block)?, values, false)
}

fn shape(kernel: &Kernel, grid: [u64; 3], block: [u64; 3]) -> Result<Shape> {
    kernel.shape(grid.map(i128::from), block.map(i128::from))
}

/// cuBLAS on row-major matrices, for buffers of any origin.
pub fn row_major_sgemm(
    blas: &super::Blas,
    [m, n, k]: [usize; 3],
    a: &RawBuffer,
    b: &RawBuffer,
    c: &RawBuffer,
) -> Result<()> {
    let gemm = cuda::gemm::Gemm {
        transpose: [cuda::gemm::Transpose::No; 2],
        m: n,
        n: m,
        k,
        alpha: 1.0,
        beta: 0.0,
        leading: [n, k, n],
    };
    blas.run(&gemm, [b, a, c])
}
