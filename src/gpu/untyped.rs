//! Launches whose types are known only at run time, as the command has them.

pub use super::compile::Loaded;
pub use super::raw::{RawBuffer, Value};
pub use crate::device::launch::Simulated;

use super::arguments::Sizes;
use super::{Analysis, Blas, Gpu, Kernel};
use crate::cuda::gemm::{Gemm, Operand, Operands, Transpose};
use crate::device::code::{KernelCode, Parameter};
use crate::device::launch::Checks;
use crate::nvrtc::Source;
use crate::report::error::Result;

/// Returns the compiler's warnings, where [`Gpu::compile_kernel`] would show them.
pub fn compile(gpu: &Gpu, source: &Source, kernel: &str, fast: bool) -> Result<Loaded> {
    gpu.load(source, kernel, if fast { Checks::BoundsOnly } else { Checks::All })
}

pub fn code(kernel: &Kernel) -> &dyn KernelCode {
    &*kernel.code
}

pub fn parameters(kernel: &Kernel) -> &[Parameter] {
    kernel.code.parameters()
}

pub fn launch(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<()> {
    kernel.launch_values(sizes(grid, block), values, None)
}

/// Like `launch`, but shows nothing, and a fault on the simulator is not an error.
pub fn launch_quietly(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<Simulated> {
    kernel.start(kernel.shape(sizes(grid, block))?, values, None)
}

/// The counters alone, from a run on a copy of the buffers.
pub fn count(kernel: &Kernel, grid: [u64; 3], block: [u64; 3], values: &[Value]) -> Result<Analysis> {
    kernel.analyse_bound(kernel.shape(sizes(grid, block))?, &kernel.bind(values)?, Checks::BoundsOnly)
}

fn sizes(grid: [u64; 3], block: [u64; 3]) -> Sizes {
    Sizes { grid: grid.map(i128::from), block: block.map(i128::from) }
}

/// cuBLAS on row-major matrices, for buffers of any origin.
pub fn row_major_sgemm(blas: &Blas, [m, n, k]: [usize; 3], a: &RawBuffer, b: &RawBuffer, c: &RawBuffer) -> Result<()> {
    // Read by columns, each matrix is its own transpose, and the transpose of a·b is bᵀ·aᵀ.
    let operand = |leading| Operand { transpose: Transpose::No, leading };
    let gemm = Gemm { m: n, n: m, k, alpha: 1.0, beta: 0.0, a: operand(n), b: operand(k), ldc: n };
    blas.run(&gemm, Operands { a: b, b: a, c })
}
