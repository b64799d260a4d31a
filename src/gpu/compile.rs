//! From source text to a [`Kernel`]. A device compiles the same text only once.

use super::code::{Code, target_for};
use super::{Gpu, Kernel};
use crate::cuda;
use crate::device::code::Build;
use crate::device::launch::Checks;
use crate::nvrtc::{Compiled, Source, Target};
use crate::platform::{cell_kernels, lock, session};
use crate::report::error::{Error, Result};
use std::collections::HashMap;
use std::sync::Arc;

/// What a device keeps of each source, by its text.
pub type Cache = HashMap<Arc<str>, Kept>;

#[derive(Default)]
pub struct Kept {
    kernels: HashMap<String, Arc<Code>>,
    /// On a real card, kernels share a module where they can, and so its `__device__` variables.
    module: Option<cuda::Module>,
    /// What the host has put in those variables, for `analyse`.
    pub variables: HashMap<String, Vec<u8>>,
}

pub struct Loaded {
    pub kernel: Kernel,
    /// The compiler's, the first time only.
    pub warnings: String,
}

impl Gpu {
    /// Compiles CUDA C++ that defines exactly one kernel.
    pub fn compile(&self, source: &str) -> Result<Kernel> {
        let source = Source::new("kernel.cu", source, None)?;
        match source.kernel_names()[..] {
            [name] => self.load_and_warn(&source, name),
            [] => {
                // A syntax error may be what hides the kernel.
                source.check()?;
                Err(Error::Arguments("the source has no kernel: a kernel starts with __global__ void".into()))
            }
            ref names => Err(Error::Arguments(format!(
                "the source has several kernels ({}): choose one with compile_kernel",
                names.join(", ")
            ))),
        }
    }

    /// Compiles one kernel of several, or a template's instance such as `"transpose<32>"`.
    pub fn compile_kernel(&self, source: &str, name: &str) -> Result<Kernel> {
        self.load_and_warn(&Source::new("kernel.cu", source, None)?, name)
    }

    /// A kernel from a CUDA cell. It follows that cell: each use takes the code as the cell last ran.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Ok(Kernel { follows_its_cell: true, ..Kernel::new(self, self.code_in_cell(name)?, Checks::All) })
    }

    pub(super) fn code_in_cell(&self, name: &str) -> Result<Arc<Code>> {
        let template = name.split('<').next().unwrap_or(name).trim();
        let text = cell_kernels::source_of(template)?;
        // Every launch comes here, so the text is not parsed again.
        if let Some(code) = self.compiled_before(&text, name) {
            return Ok(code);
        }
        let source = Source::new(&format!("{template}.cu"), &text, None)?;
        // The cell has already shown the warnings.
        Ok(self.load(&source, name, Checks::All)?.kernel.code)
    }

    fn compiled_before(&self, text: &str, name: &str) -> Option<Arc<Code>> {
        lock(&self.inner.compiled).get(text)?.kernels.get(name).cloned()
    }

    fn load_and_warn(&self, source: &Source, name: &str) -> Result<Kernel> {
        let Loaded { kernel, warnings } = self.load(source, name, Checks::All)?;
        if let Some(note) = source.host_code_note() {
            session::notice(note);
        }
        if !warnings.is_empty() {
            session::notice(warnings);
        }
        Ok(kernel)
    }

    pub(super) fn load(&self, source: &Source, name: &str, checks: Checks) -> Result<Loaded> {
        let loaded = |code, warnings| Loaded { kernel: Kernel::new(self, code, checks), warnings };
        if let Some(code) = self.compiled_before(&source.text, name) {
            return Ok(loaded(code, String::new()));
        }
        let build = match checks {
            Checks::All => Build::Debug,
            Checks::BoundsOnly => Build::Optimised,
        };
        let target = match self.real_device() {
            Some(device) => {
                Target::Cubin { architecture: device.architecture, driver_major: Some(device.driver_major) }
            }
            None => target_for(build),
        };
        let compiled = source.compile(name, target)?;
        let mut cache = lock(&self.inner.compiled);
        let kept = cache.entry(source.text.clone()).or_default();
        let code = match self.real_device() {
            Some(device) => {
                Code::for_a_card(source, name, &compiled, self.explained(kept.function(device, &compiled))?)
            }
            None => Code::for_the_simulator(source, name, &compiled, build)?,
        };
        let code = kept.kernels.entry(name.into()).or_insert(Arc::new(code));
        Ok(loaded(code.clone(), compiled.warnings))
    }
}

impl Kept {
    /// From the source's first module, unless that lacks it, as it does another instance of a template.
    fn function(&mut self, device: &cuda::Device, compiled: &Compiled) -> Result<cuda::Function> {
        if let Some(module) = &self.module
            && let Ok(function) = module.function(&compiled.entry)
        {
            return Ok(function);
        }
        let module = device.load(compiled.image.clone())?;
        self.module.get_or_insert(module.clone());
        module.function(&compiled.entry)
    }
}
