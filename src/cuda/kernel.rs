//! Compiled code on the card, and launching it.

use super::Device;
use super::stream::{Stream, raw};
use crate::device::code::Resources;
use crate::device::shape::Shape;
use crate::report::error::Result;
use cudarc::driver::{CudaFunction, CudaModule, result, sys};
use std::ffi::c_void;
use std::sync::Arc;

/// Above this much dynamic shared memory, a kernel may have to opt in. Cards before Volta cannot.
const OPT_IN_ABOVE_BYTES: usize = 32 << 10;

/// The kernels and variables of one source.
#[derive(Clone)]
pub struct Module {
    inner: Arc<CudaModule>,
}

pub struct Function {
    pub function: CudaFunction,
    module: Module,
    pub most_threads: u32,
    pub resources: Resources,
}

impl Module {
    pub fn function(&self, entry: &str) -> Result<Function> {
        let function = self.inner.load_function(entry)?;
        let resources = Resources {
            registers: function.num_regs()? as u32,
            shared_bytes: function.shared_size_bytes()? as usize,
            local_bytes: function.local_size_bytes()? as usize,
        };
        Ok(Function {
            most_threads: function.max_threads_per_block()? as u32,
            resources,
            function,
            module: self.clone(),
        })
    }
}

impl Device {
    pub fn load(&self, cubin: Vec<u8>) -> Result<Module> {
        Ok(Module { inner: self.context.load_module(cudarc::nvrtc::Ptx::from_binary(cubin))? })
    }

    /// The arguments must already have been checked against the kernel's signature.
    pub fn launch(
        &self,
        function: &Function,
        shape: &Shape,
        arguments: &mut [Vec<u8>],
        stream: Option<&Stream>,
    ) -> Result<()> {
        self.bind()?;
        let shared = shape.shared_bytes;
        if shared > OPT_IN_ABOVE_BYTES && self.architecture >= 70 {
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
        let Ok(mut variable) = function.module.inner.get_global(name, &stream) else { return Ok(None) };
        if bytes.len() <= variable.len() {
            stream.memcpy_htod(bytes, &mut variable.slice_mut(..bytes.len()))?;
        }
        Ok(Some(variable.len()))
    }
}
