//! Whether a launch fits the simulated device, and what a program may ask about that beforehand.

use super::super::fault::Fault;
use super::journal::Standing;
use super::module::Code as KernelCode;
use super::protocol::{Code, Launching};
use super::state::{Failure, Outcome, Runtime};
use warpbook::internal::runtime::{Shape, Stop, fixed_shared_bytes};
use warpbook::{FindingKind, Limits, Resources};

const LIMITS: Limits = Limits::SIMULATOR;
/// A thread has at most 255 registers, so a block of this size always has enough.
const ALWAYS_ENOUGH_REGISTERS: u32 = 256;

struct Refusal {
    code: Code,
    why: String,
    help: &'static str,
}

impl Refusal {
    fn invalid(why: String, help: &'static str) -> Option<Refusal> {
        Some(Refusal { code: Code::INVALID_VALUE, why, help })
    }
}

fn refusal_of_shape(shape: &Shape) -> Option<Refusal> {
    const SMALLER_BLOCKS: &str =
        "use smaller blocks, and more of them. The number of blocks comes first in <<<blocks, threads>>>";
    let threads: u128 = shape.block.into_iter().map(u128::from).product();
    if threads > LIMITS.max_threads_per_block.into() {
        return Refusal::invalid(
            format!("a block has {threads} threads, and the limit is {}", LIMITS.max_threads_per_block),
            SMALLER_BLOCKS,
        );
    }
    for (what, sizes, largest) in
        [("block", shape.block, LIMITS.max_block_dim), ("grid", shape.grid, LIMITS.max_grid_dim)]
    {
        for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
            let why = format!("the {what}'s {letter} size is {}, but must be from 1 to {}", sizes[axis], largest[axis]);
            if sizes[axis] == 0 {
                return Refusal::invalid(
                    why,
                    "n / threads rounds down. Use (n + threads - 1) / threads, and do not launch when n is 0",
                );
            } else if sizes[axis] > largest[axis] {
                return Refusal::invalid(
                    why,
                    "put the longest side along x, or let each thread loop over several elements",
                );
            }
        }
    }
    None
}

fn most_dynamic_bytes(code: &KernelCode) -> usize {
    code.allowed_shared_bytes
        .get()
        .unwrap_or(LIMITS.shared_bytes_per_block.saturating_sub(fixed_shared_bytes(&code.debug)))
}

/// In whole warps.
fn most_threads(resources: Resources) -> u32 {
    let mut sizes = (1..=LIMITS.max_threads_per_block / LIMITS.warp_size).rev().map(|warps| warps * LIMITS.warp_size);
    sizes.find(|&threads| LIMITS.blocks_per_sm(resources, threads, 0) > 0).unwrap_or(0)
}

impl Runtime {
    fn resources(&self, kernel: u64, code: &KernelCode) -> Option<Resources> {
        self.modules.all.get(&self.modules.kernels.get(&kernel)?.module)?.resources(code)
    }

    fn required_resources(&self, kernel: u64, code: &KernelCode) -> Outcome<Resources> {
        let what = || format!("{} for `{}`, which NVIDIA's assembler refused", self.caller.name, code.name);
        self.resources(kernel, code).ok_or_else(|| Stop::Unsupported { what: what(), line: 0 }.into())
    }

    pub fn checked_shape(&mut self, launch: &Launching, code: &KernelCode) -> Outcome<Shape> {
        let shape = Shape {
            grid: [launch.grid_x, launch.grid_y, launch.grid_z],
            block: [launch.block_x, launch.block_y, launch.block_z],
            shared_bytes: launch.shared_bytes,
        };
        // A real build stops at this, in a step that ours leaves out.
        let without_dynamic = Shape { shared_bytes: 0, ..shape };
        without_dynamic.check_shared(&code.name, fixed_shared_bytes(&code.debug), &LIMITS).map_err(Failure::Error)?;
        let Some(refusal) = refusal_of_shape(&shape).or_else(|| self.refusal_of_kernel(launch.kernel, code, &shape))
        else {
            return Ok(shape);
        };
        let fault =
            Fault::new(FindingKind::FailedLaunch, format!("this launch is refused: {}", refusal.why), refusal.help)
                .at(self.here(), format!("`{}` never runs", code.name))
                .note("only cudaGetLastError reports a refused launch. cudaDeviceSynchronize does not");
        if launch.has_result.0 {
            return Err(self.refuse(refusal.code, fault));
        }
        self.journal.add(fault, Standing::Refused);
        Err(Failure::Code(refusal.code))
    }

    fn refusal_of_kernel(&self, kernel: u64, code: &KernelCode, shape: &Shape) -> Option<Refusal> {
        let threads = shape.threads_per_block();
        if shape.shared_bytes > most_dynamic_bytes(code) {
            let why = format!(
                "it asks for {} bytes of dynamic shared memory, and the limit is {}",
                shape.shared_bytes,
                most_dynamic_bytes(code)
            );
            return Refusal::invalid(
                why,
                "use a smaller tile, or raise the limit with cudaFuncSetAttribute and \
                 cudaFuncAttributeMaxDynamicSharedMemorySize",
            );
        }
        if let Some(bound) = code.signature.most_threads.filter(|&bound| u64::from(threads) > bound) {
            let why = format!("a block has {threads} threads, and the kernel's __launch_bounds__ allows {bound}");
            return Refusal::invalid(why, "use smaller blocks, or raise the bound");
        }
        let resources = (threads > ALWAYS_ENOUGH_REGISTERS).then(|| self.resources(kernel, code))??;
        (threads > most_threads(resources)).then(|| Refusal {
            code: Code::OUT_OF_RESOURCES,
            why: format!(
                "each thread needs {} registers, so a block can have only {} threads, not {threads}",
                resources.registers,
                most_threads(resources)
            ),
            help: "use smaller blocks, or give the kernel __launch_bounds__, so that the compiler uses fewer registers",
        })
    }

    /// In the order that `cudaFuncGetAttributes` reads them.
    pub fn describe_kernel(&mut self, kernel: u64) -> Outcome<Vec<u64>> {
        let code = self.code_of(kernel)?;
        let resources = self.required_resources(kernel, &code)?;
        let threads = code.signature.most_threads.unwrap_or(u64::MAX).min(most_threads(resources).into());
        let Resources { registers, shared_bytes, local_bytes, .. } = resources;
        Ok(vec![registers.into(), shared_bytes as u64, local_bytes as u64, threads, most_dynamic_bytes(&code) as u64])
    }

    pub fn allow_shared(&mut self, kernel: u64, bytes: usize) -> Outcome {
        let code = self.code_of(kernel)?;
        if bytes.saturating_add(fixed_shared_bytes(&code.debug)) > LIMITS.shared_bytes_per_block_opt_in {
            return Err(Failure::Code(Code::INVALID_VALUE));
        }
        code.allowed_shared_bytes.set(Some(bytes));
        Ok(())
    }

    pub fn blocks_per_sm(&mut self, kernel: u64, threads: u32, shared_bytes: usize) -> Outcome<u64> {
        let code = self.code_of(kernel)?;
        let resources = self.required_resources(kernel, &code)?;
        let can_launch = threads <= LIMITS.max_threads_per_block && shared_bytes <= most_dynamic_bytes(&code);
        Ok(if can_launch { LIMITS.blocks_per_sm(resources, threads, shared_bytes).into() } else { 0 })
    }
}
