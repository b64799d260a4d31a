//! Compiling and launching kernels.

use super::analysis::Replay;
use super::raw::{RawBuffer, Simulated, Storage, Value};
use super::{Arguments, Backend, Dimensions, Gpu, Op, Shape, Stream, lock};
use crate::cuda;
use crate::device::binding::{self, bind};
use crate::device::code::Resources;
use crate::device::code::{Build, KernelCode, Parameter, fixed_shared_bytes};
use crate::device::launch::Checks;
use crate::device::state::Call;
use crate::element::Element;
use crate::nvrtc::{Compiled, SIMULATED_ARCHITECTURE, Source, Target};
use crate::platform::session::{self, Signal, protocol};
use crate::report::Show;
use crate::report::error::{Error, Result};
use crate::report::listing::Listing;
use crate::sim::{Argument, Program};
use cudarc::driver::{CudaFunction, CudaModule};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// One kernel of one source. Each form is built when it is first needed.
pub(super) struct Code {
    pub source: Source,
    listing: Listing,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub function: Option<cuda::Function>,
    debug: OnceLock<Program>,
    optimised: OnceLock<Program>,
    resources: OnceLock<Resources>,
}

#[derive(Default)]
pub struct Cache {
    kernels: HashMap<(Arc<str>, String), Arc<Code>>,
    /// Kernels of one source share a module where they can, and so its `__device__` variables.
    modules: HashMap<Arc<str>, Arc<CudaModule>>,
    /// What the host has put in each source's variables on a real GPU, for `analyse`.
    pub(super) variables: HashMap<Arc<str>, HashMap<String, Vec<u8>>>,
}

/// A compiled kernel. Clones are cheap.
#[derive(Clone)]
pub struct Kernel {
    pub(super) gpu: Gpu,
    pub(super) code: Arc<Code>,
    shared_bytes: usize,
    pub(super) fast: bool,
}

pub(super) type Bound<'a> = binding::Bound<&'a RawBuffer>;

pub(super) fn simulated_arguments(bound: &[Bound]) -> Vec<Argument> {
    let argument = |bound: &Bound| match bound {
        Bound::Bytes(bytes) => Argument::Bytes(bytes.clone()),
        Bound::Buffer(buffer) => Argument::Buffer(buffer.simulated_id().unwrap_or(0)),
    };
    bound.iter().map(argument).collect()
}

impl KernelCode for Code {
    fn name(&self) -> &str {
        &self.name
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn program(&self, build: Build) -> Result<&Program> {
        let target = if build == Build::Debug { Target::Debug } else { Target::Optimised };
        match self.slot(target).get() {
            Some(program) => Ok(program),
            None => self.decode(target, &self.source.compile(&self.name, target)?),
        }
    }

    fn has_wide_types(&self) -> bool {
        self.source.has_wide_types()
    }
}

impl Code {
    fn slot(&self, target: Target) -> &OnceLock<Program> {
        if target == Target::Debug { &self.debug } else { &self.optimised }
    }

    fn decode(&self, target: Target, compiled: &Compiled) -> Result<&Program> {
        let program = Program::load(
            &String::from_utf8_lossy(&compiled.image),
            &compiled.entry,
            self.source.compiled_name(),
            &compiled.hints,
        )?;
        Ok(self.slot(target).get_or_init(|| program))
    }
}

impl Gpu {
    /// Compiles CUDA C++ that defines exactly one kernel.
    pub fn compile(&self, source: &str) -> Result<Kernel> {
        let source = Source::new("kernel.cu", source, None)?;
        match source.kernel_names()[..] {
            [name] => self.load_and_warn(&source, name),
            [] => source
                .check()
                .and(Err(Error::Arguments("the source has no kernel: a kernel starts with __global__ void".into()))),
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

    /// A kernel from a CUDA cell, as that cell last ran.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let folder = std::env::var_os(protocol::KERNELS_VARIABLE)
            .ok_or_else(|| Error::other("there are no CUDA cells here: use gpu.compile(source)"))?;
        let file = format!("{}.cu", name.split('<').next().unwrap_or(name).trim());
        let Ok(text) = std::fs::read_to_string(std::path::Path::new(&folder).join(&file)) else {
            let files = crate::platform::library::files_starting_with(folder.as_ref(), "");
            let known: Vec<_> = files.iter().filter_map(|file| file.file_stem()?.to_str()).collect();
            let hint =
                if known.is_empty() { String::new() } else { format!(" So far there are: {}", known.join(", ")) };
            return Err(Error::Arguments(format!("no CUDA cell has defined `{name}`: run that cell first.{hint}")));
        };
        // The cell has already shown the warnings.
        Ok(self.load(&Source::new(&file, &text, None)?, name, false)?.0)
    }

    fn load_and_warn(&self, source: &Source, name: &str) -> Result<Kernel> {
        let (kernel, warnings) = self.load(source, name, false)?;
        source
            .host_code_note()
            .into_iter()
            .chain(Some(warnings).filter(|text| !text.is_empty()))
            .for_each(session::notice);
        Ok(kernel)
    }

    pub(super) fn load(&self, source: &Source, name: &str, fast: bool) -> Result<(Kernel, String)> {
        let kernel = |code| Kernel { gpu: self.clone(), code, shared_bytes: 0, fast };
        let key = (source.text.clone(), name.to_owned());
        if let Some(code) = lock(&self.0.modules).kernels.get(&key) {
            return Ok((kernel(code.clone()), String::new()));
        }
        let target = match self.device() {
            Some(device) => {
                Target::Cubin { architecture: device.architecture, driver_major: Some(device.driver_major) }
            }
            None if fast => Target::Optimised,
            None => Target::Debug,
        };
        let compiled = source.compile(name, target)?;
        let (debug, optimised, resources) = Default::default();
        let mut code = Code {
            source: source.clone(),
            listing: source.listing(),
            name: name.into(),
            parameters: compiled.parameters.clone(),
            function: None,
            debug,
            optimised,
            resources,
        };
        let mut cache = lock(&self.0.modules);
        if let Some(device) = self.device() {
            let shared = cache
                .modules
                .get(&source.text)
                .and_then(|module| cuda::Function::new(module.clone(), &compiled.entry).ok());
            code.function = Some(match shared {
                Some(function) => function,
                None => {
                    let module = self.explained(device.load(compiled.image))?;
                    cache.modules.entry(source.text.clone()).or_insert(module.clone());
                    cuda::Function::new(module, &compiled.entry)?
                }
            });
            code.resources = compiled.resources.into();
        } else {
            code.decode(target, &compiled)?;
        }
        Ok((kernel(cache.kernels.entry(key).or_insert(Arc::new(code)).clone()), compiled.warnings))
    }
}

impl Kernel {
    /// Checks the arguments and the shape, runs the kernel, and waits for it.
    pub fn launch(&self, grid: impl Dimensions, block: impl Dimensions, arguments: impl Arguments) -> Result<()> {
        self.launch_values(grid.sizes(), block.sizes(), &arguments.values(), None)
    }

    /// The same kernel, launched with this much `extern __shared__` memory a block.
    pub fn with_shared(&self, bytes: usize) -> Kernel {
        Kernel { shared_bytes: bytes, ..self.clone() }
    }

    /// The same kernel, which the simulator runs with no check but for bounds.
    pub fn fast(&self) -> Kernel {
        Kernel { fast: true, ..self.clone() }
    }

    /// Writes the start of a `__constant__` or `__device__` variable of the kernel's source.
    pub fn set_variable<T: Element>(&self, name: &str, values: &[T]) -> Result<()> {
        let bytes = bytemuck::cast_slice(values);
        let size = match (&self.gpu.0.backend, &self.code.function) {
            (Backend::Cuda(device, _), Some(function)) => {
                lock(&self.gpu.0.modules)
                    .variables
                    .entry(self.code.source.text.clone())
                    .or_default()
                    .insert(name.into(), bytes.into());
                self.gpu.explained(device.set_variable(function, name, bytes))?
            }
            (Backend::Simulator(device), _) => lock(device).set_variable(&*self.code, name, bytes)?,
            _ => None,
        };
        match size {
            Some(size) if size >= bytes.len() => Ok(()),
            Some(size) => {
                Err(Error::Arguments(format!("`{name}` is {size} bytes, but the values are {}", bytes.len())))
            }
            None => Err(Error::Arguments(format!(
                "{} uses no __constant__ or __device__ variable called `{name}`",
                self.code.name
            ))),
        }
    }

    /// For this card, or on the simulator for compute capability 8.0.
    pub fn resources(&self) -> Result<Resources> {
        if let Some(resources) = self.code.resources.get() {
            return Ok(*resources);
        }
        let compiled = self
            .code
            .source
            .compile(&self.code.name, Target::Cubin { architecture: SIMULATED_ARCHITECTURE, driver_major: None })?;
        Ok(*self.code.resources.get_or_init(|| compiled.resources))
    }

    /// The share of an SM's warps that blocks of this size could fill, from 0 to 1.
    pub fn occupancy(&self, block: impl Dimensions) -> Result<f64> {
        let shape = self.shape([1; 3], block.sizes())?;
        Ok(self.gpu.limits().occupancy(self.resources()?, shape.threads_per_block(), self.shared_bytes))
    }

    /// The cudarc function underneath.
    pub fn cudarc(&self) -> Option<CudaFunction> {
        Some(self.code.function.as_ref()?.function.clone())
    }

    pub(super) fn shape(&self, grid: [i128; 3], block: [i128; 3]) -> Result<Shape> {
        let limits = self.gpu.limits();
        let shape = Shape::checked(grid, block, self.shared_bytes, &limits)?;
        let fixed = match (&self.code.function, self.code.debug.get().or(self.code.optimised.get())) {
            (None, Some(program)) => fixed_shared_bytes(program),
            _ => self.resources()?.shared_bytes,
        };
        let name = &self.code.name;
        shape.check_shared(name, fixed, &limits)?;
        let threads = shape.threads_per_block();
        match &self.code.function {
            Some(function) if threads > function.most_threads => Err(Error::Arguments(format!(
                "a block of {threads} threads is over the limit of {} for {name}, set by its registers or __launch_bounds__",
                function.most_threads
            ))),
            _ => Ok(shape),
        }
    }

    pub(super) fn bind<'a>(&self, values: &[Value<'a>]) -> Result<Vec<Bound<'a>>> {
        let bound = bind(&*self.code, values)?;
        for (argument, parameter) in bound.iter().zip(&self.code.parameters) {
            if let Bound::Buffer(buffer) = argument {
                self.gpu.require_own(&buffer.gpu, &format!("the buffer for `{}`", parameter.name))?;
            }
        }
        Ok(bound)
    }

    pub(super) fn launch_values(
        &self,
        grid: [i128; 3],
        block: [i128; 3],
        values: &[Value],
        stream: Option<&Stream>,
    ) -> Result<()> {
        let simulated = self.start(&self.shape(grid, block)?, values, stream)?;
        print!("{}", simulated.printed);
        simulated.notes.into_iter().for_each(session::notice);
        let Some(report) = simulated.report else { return Ok(()) };
        report.outputs().into_iter().for_each(|rich| session::send(&Signal::Explanation(rich)));
        Err(Error::Fault(Box::new(report)))
    }

    pub(super) fn start(&self, shape: &Shape, values: &[Value], stream: Option<&Stream>) -> Result<Simulated> {
        let (gpu, bound) = (&self.gpu, self.bind(values)?);
        gpu.note(Op::Launch {
            kernel: self.code.name.clone(),
            grid: shape.grid,
            block: shape.block,
            stream: stream.map_or(0, Stream::id),
        });
        if stream.is_none() {
            gpu.note_waited(None, usize::MAX);
        }
        match (&gpu.0.backend, &self.code.function) {
            (Backend::Cuda(device, _), Some(function)) => {
                let as_bytes = |argument: &Bound| match argument {
                    Bound::Bytes(bytes) => bytes.clone(),
                    Bound::Buffer(buffer) => {
                        if let Storage::Cuda(memory) = &buffer.storage { memory.address } else { 0 }
                            .to_le_bytes()
                            .into()
                    }
                };
                let mut arguments: Vec<_> = bound.iter().map(as_bytes).collect();
                Replay::remember(gpu, &self.code, shape, &bound);
                let timing = gpu.before_device_work()?;
                gpu.explained(device.launch(function, shape, &mut arguments, stream.and_then(Stream::real)))?;
                if stream.is_none() && !timing {
                    gpu.finish(None)?;
                }
                Ok(Simulated::default())
            }
            (Backend::Simulator(device), _) => {
                gpu.count(|| Ok(self.analyse_values(shape, values, false)?.counters))?;
                let call = Call { code: &*self.code, shape: *shape, arguments: &simulated_arguments(&bound) };
                lock(device).launch(call, if self.fast { Checks::BoundsOnly } else { Checks::All })
            }
            _ => Err(Error::other("the kernel was not compiled for this device")),
        }
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parameters: Vec<_> = self.code.parameters.iter().map(|parameter| parameter.declaration.as_str()).collect();
        write!(f, "Kernel {}({})", self.code.name, parameters.join(", "))
    }
}
