//! Run CUDA C++ kernels from Rust, on a GPU or on a simulator that explains their bugs.
//!
//! ```no_run
//! use warpbook::prelude::*;
//!
//! # fn main() -> Result<()> {
//! let gpu = Gpu::open()?;
//! let add = gpu.compile(kernels::VECTOR_ADD)?;
//! let n = 1000_usize;
//! let (a, b) = (gpu.upload(&random::<f32>(n, 1))?, gpu.upload(&random::<f32>(n, 2))?);
//! let mut c = gpu.empty::<f32>(n)?;
//! add.launch(n.div_ceil(256), 256, (&a, &b, &mut c, n))?;
//! println!("{:?}", &c.download()?[..4]);
//! # Ok(()) }
//! ```
//!
//! # Safety
//!
//! A launch is an exception to Rust's guarantee. Its arguments are checked against the kernel's
//! signature, but on a real GPU that does not stop the kernel from writing out of bounds.

mod cell;
mod check;
pub mod cpu;
mod cuda;
mod element;
mod gpu;
mod home;
pub mod kernels;
#[cfg(feature = "session")]
mod last_value;
mod measure;
mod monitor;
mod nvrtc;
mod report;
mod sim;

pub use element::{Element, random};
pub use gpu::{
    Analysis, Argument, Arguments, Blas, Buffer, ByValue, Card, Devices, Dimensions, Event, Gpu, Kernel, Limits,
    MathMode, Op, Pinned, Stream, Transfer, Transpose, devices,
};
pub use measure::{Expected, Metric, Output, Timings, Work, peers};
pub use monitor::Usage;
pub use nvrtc::Resources;
pub use report::error::{Error, Result, require};
pub use report::finding::{Finding, FindingKind};
pub use report::profile::Counters;
pub use report::{Picture, Report, Show, Table, show};
pub use {cudarc, half, rayon};

/// Everything that a cell has in scope.
pub mod prelude {
    pub use crate::{
        Analysis, Blas, Buffer, ByValue, Card, Counters, Devices, Error, Event, Expected, Finding, FindingKind, Gpu,
        Kernel, Limits, MathMode, Metric, Op, Picture, Pinned, Resources, Result, Stream, Table, Timings, Transfer,
        Transpose, Usage, Work, cpu, devices, kernels, peers, random, require, show,
    };
    pub use half::f16;
    pub use rayon::prelude::*;
    pub use {cudarc, rayon};
}

/// What the `warpbook` command and its sessions share with the library. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cell::{Signal, print_to_stderr, protocol};
    pub use crate::check::run_check;
    pub use crate::cuda::{driver_version, has_cublas};
    pub use crate::element::mix;
    pub use crate::gpu::lock;
    pub use crate::gpu::raw::{self, RawBuffer, Value};
    pub use crate::home::{Wheels, home};
    #[cfg(feature = "session")]
    pub use crate::last_value::ShowValue;
    pub use crate::measure::Recorded;
    pub use crate::monitor::Monitor;
    pub use crate::nvrtc::{Parameter, Scalar, Source, clean, nvrtc_folders, nvrtc_version, nvrtc_version_for};
    pub use crate::report::{Rich, escape, significant};
}
