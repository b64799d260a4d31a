//! cuBLAS, loaded by path so that one binary works with CUDA 11 to 13 and with the wheel.

use super::Device;
use super::gemm::{Gemm, MathMode};
use crate::platform::home::Wheels;
use crate::platform::library::{call, system_libraries};
use crate::report::error::{Error, Result};
use cudarc::driver::CudaContext;
use libloading::Library;
use std::ffi::{c_int, c_void};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

struct Handle(*mut c_void);

// SAFETY: a handle may move between threads, and the mutex keeps its uses apart.
unsafe impl Send for Handle {}

pub struct Cublas {
    library: &'static Library,
    handle: Mutex<Handle>,
    context: Arc<CudaContext>,
}

/// The first copy that suits the card and the driver. A module can be newer than either.
fn library(architecture: u32, driver_major: i32) -> Option<&'static Library> {
    static LOADED: OnceLock<(Option<Library>, Library)> = OnceLock::new();
    // SAFETY: NVIDIA's libraries have no harmful initialisers.
    let open = |path: PathBuf| unsafe { Library::new(path) }.ok();
    let load = |path: PathBuf| {
        // cuBLAS needs cublasLt, which the loader may not find beside it.
        let light = open(path.with_file_name(path.file_name()?.to_str()?.replace("cublas", "cublasLt")));
        let (library, mut major) = (open(path)?, 0);
        call!(library, "cublasGetProperty", 0 => c_int, &mut major => *mut c_int).ok()?;
        let oldest_card = [35, 50, 75][(major.clamp(11, 13) - 11) as usize];
        (major <= driver_major && architecture >= oldest_card).then_some((light, library))
    };
    if LOADED.get().is_none() {
        let ours = [Wheels::CUBLAS, Wheels::CUBLAS_11].map(|wheels| wheels.library("cublas", "cublas"));
        let _ = LOADED.set(system_libraries("cublas").into_iter().chain(ours.into_iter().flatten()).find_map(load)?);
    }
    LOADED.get().map(|(_, library)| library)
}

pub fn has_cublas(architecture: u32, driver_major: i32) -> bool {
    library(architecture, driver_major).is_some()
}

fn failed(why: String) -> Error {
    Error::Device(format!("cuBLAS: {why}"))
}

impl Cublas {
    pub fn new(device: &Device, mode: MathMode) -> Result<Cublas> {
        const TF32_TENSOR_OP_MATH: c_int = 3;
        const DEFAULT_MATH: c_int = 0;
        let library = library(device.architecture, device.driver_major).ok_or_else(|| failed("none was found for this card. Run `warpbook setup` on this machine, or set CUDA_HOME to a CUDA toolkit".into()))?;
        device.bind()?;
        let mut handle = std::ptr::null_mut();
        call!(library, "cublasCreate_v2", &mut handle => *mut *mut c_void).map_err(failed)?;
        let cublas = Cublas { library, handle: Mutex::new(Handle(handle)), context: device.context.clone() };
        let mode = if mode == MathMode::Tf32 { TF32_TENSOR_OP_MATH } else { DEFAULT_MATH };
        call!(library, "cublasSetMathMode", handle => *mut c_void, mode => c_int).map_err(failed)?;
        Ok(cublas)
    }

    /// `gemm` must already have been checked against the three buffers.
    pub fn sgemm(&self, gemm: &Gemm, [a, b, c]: [u64; 3]) -> Result<()> {
        self.context.bind_to_thread()?;
        let handle = crate::platform::lock(&self.handle);
        let ([m, n, k], [lda, ldb, ldc]) =
            ([gemm.m, gemm.n, gemm.k].map(|size| size as c_int), gemm.leading.map(|size| size as c_int));
        call!(self.library, "cublasSgemm_v2", handle.0 => *mut c_void, gemm.transpose[0] as c_int => c_int, gemm.transpose[1] as c_int => c_int,
            m => c_int, n => c_int, k => c_int, &gemm.alpha => *const f32, a => u64, lda => c_int, b => u64, ldb => c_int,
            &gemm.beta => *const f32, c => u64, ldc => c_int)
        .map_err(failed)
    }
}

impl Drop for Cublas {
    fn drop(&mut self) {
        if self.context.bind_to_thread().is_ok() {
            let _ = call!(self.library, "cublasDestroy_v2", crate::platform::lock(&self.handle).0 => *mut c_void);
        }
    }
}
