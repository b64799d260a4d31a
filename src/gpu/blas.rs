//! Matrix multiplication by cuBLAS, or on the simulator by a CPU library with the same rules.

use super::raw::{RawBuffer, Storage};
use super::{Buffer, Gpu, Op};
use crate::cuda;
use crate::cuda::gemm::{Gemm, MathMode, Transpose};
use crate::platform::session;
use crate::report::error::Result;
use crate::report::profile::Counters;

pub struct Blas {
    gpu: Gpu,
    mode: MathMode,
    real: Option<cuda::Cublas>,
}

impl Gpu {
    pub fn blas(&self, mode: MathMode) -> Result<Blas> {
        let real = self.device().map(|device| cuda::Cublas::new(device, mode)).transpose()?;
        if real.is_none() {
            session::notice(
                "on the simulator, cuBLAS calls run on a CPU matrix library with the same column-major rules",
            );
        }
        Ok(Blas { gpu: self.clone(), mode, real })
    }
}

impl Blas {
    /// `c = alpha * op(a) * op(b) + beta * c`, where `op(a)` is m by k, `op(b)` is k by n, and all
    /// are column-major. The arguments are those of `cublasSgemm`, in its order. It waits.
    #[expect(clippy::too_many_arguments, reason = "learners should meet the call as it is in C")]
    pub fn sgemm(
        &self,
        transpose_a: Transpose,
        transpose_b: Transpose,
        m: usize,
        n: usize,
        k: usize,
        alpha: f32,
        a: &Buffer<f32>,
        lda: usize,
        b: &Buffer<f32>,
        ldb: usize,
        beta: f32,
        c: &mut Buffer<f32>,
        ldc: usize,
    ) -> Result<()> {
        self.run(
            &Gemm { transpose: [transpose_a, transpose_b], m, n, k, alpha, beta, leading: [lda, ldb, ldc] },
            [&a.raw, &b.raw, &c.raw],
        )
    }

    pub(super) fn run(&self, gemm: &Gemm, buffers: [&RawBuffer; 3]) -> Result<()> {
        buffers.iter().try_for_each(|buffer| self.gpu.require_own(&buffer.gpu, "a matrix"))?;
        gemm.check(buffers.map(|buffer| buffer.bytes / 4))?;
        self.gpu.note(Op::Gemm { m: gemm.m, n: gemm.n, k: gemm.k });
        let Some(cublas) = &self.real else { return self.simulate(gemm, buffers) };
        let timing = self.gpu.before_device_work()?;
        cublas.sgemm(
            gemm,
            buffers.map(|buffer| if let Storage::Cuda(memory) = &buffer.storage { memory.address } else { 0 }),
        )?;
        if timing { Ok(()) } else { self.gpu.finish(None) }
    }

    fn simulate(&self, gemm: &Gemm, buffers: [&RawBuffer; 3]) -> Result<()> {
        self.gpu.count(|| Ok(Counters { flops: (2 * gemm.m * gemm.n * gemm.k) as u64, ..Counters::default() }))?;
        let read = |buffer: &RawBuffer, round: bool| -> Result<Vec<f32>> {
            let value = |&bytes: &[u8; 4]| {
                f32::from_bits(if round {
                    u32::from_le_bytes(bytes).saturating_add(1 << 12) & !0x1fff
                } else {
                    u32::from_le_bytes(bytes)
                })
            };
            Ok(buffer.snapshot()?.bytes.as_chunks().0.iter().map(value).collect())
        };
        let round = self.mode == MathMode::Tf32;
        let (a, b, mut c) = (read(buffers[0], round)?, read(buffers[1], round)?, read(buffers[2], false)?);
        let strides = |index: usize| {
            if gemm.transpose[index] == Transpose::No {
                (1, gemm.leading[index] as isize)
            } else {
                (gemm.leading[index] as isize, 1)
            }
        };
        let ((a_row, a_column), (b_row, b_column), ldc) = (strides(0), strides(1), gemm.leading[2]);
        // SAFETY: `check` has shown that each matrix lies within its vector.
        unsafe {
            matrixmultiply::sgemm(
                gemm.m,
                gemm.k,
                gemm.n,
                gemm.alpha,
                a.as_ptr(),
                a_row,
                a_column,
                b.as_ptr(),
                b_row,
                b_column,
                gemm.beta,
                c.as_mut_ptr(),
                1,
                ldc as isize,
            );
        }
        let columns = (0..gemm.n).map(|column| column * ldc).filter(|_| gemm.m > 0);
        buffers[2].with(
            |_, _| Ok(()),
            |out| {
                columns.for_each(|start| _ = out.write(start * 4, bytemuck::cast_slice(&c[start..start + gemm.m]), 0))
            },
        )
    }
}

impl std::fmt::Debug for Blas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blas in {:?} mode on {}", self.mode, self.gpu.name())
    }
}
