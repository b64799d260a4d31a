//! One kernel of one source, in each form that NVRTC can give it.
//!
//! Compiling is slow, and most launches need one form only. So each is built when it is first needed.

use crate::cuda;
use crate::device::code::{Build, KernelCode, Parameter, Resources, fixed_shared_bytes};
use crate::nvrtc::{Compiled, SIMULATED_ARCHITECTURE, Source, Target};
use crate::report::error::{Error, Result};
use crate::report::listing::Listing;
use crate::sim::Program;
use std::sync::OnceLock;

pub struct Code {
    source: Source,
    listing: Listing,
    name: String,
    parameters: Vec<Parameter>,
    /// The form that a real card has loaded.
    pub function: Option<cuda::Function>,
    debug: OnceLock<Program>,
    optimised: OnceLock<Program>,
    resources: OnceLock<Resources>,
}

pub fn target_for(build: Build) -> Target {
    match build {
        Build::Debug => Target::Debug,
        Build::Optimised => Target::Optimised,
    }
}

impl Code {
    fn new(source: &Source, name: &str, compiled: &Compiled) -> Code {
        Code {
            source: source.clone(),
            listing: source.listing(),
            name: name.into(),
            parameters: compiled.parameters.clone(),
            function: None,
            debug: OnceLock::new(),
            optimised: OnceLock::new(),
            resources: OnceLock::new(),
        }
    }

    pub fn for_a_card(source: &Source, name: &str, compiled: &Compiled, function: cuda::Function) -> Code {
        Code { resources: function.resources.into(), function: Some(function), ..Code::new(source, name, compiled) }
    }

    pub fn for_the_simulator(source: &Source, name: &str, compiled: &Compiled, build: Build) -> Result<Code> {
        let code = Code::new(source, name, compiled);
        code.decode(build, compiled)?;
        Ok(code)
    }

    fn slot(&self, build: Build) -> &OnceLock<Program> {
        match build {
            Build::Debug => &self.debug,
            Build::Optimised => &self.optimised,
        }
    }

    fn decode(&self, build: Build, compiled: &Compiled) -> Result<&Program> {
        let ptx = String::from_utf8_lossy(&compiled.image);
        let program = Program::load(&ptx, &compiled.entry, self.source.compiled_name(), &compiled.hints)?;
        Ok(self.slot(build).get_or_init(|| program))
    }

    pub fn resources(&self) -> Result<Resources> {
        if let Some(resources) = self.resources.get() {
            return Ok(*resources);
        }
        let target = Target::Cubin { architecture: SIMULATED_ARCHITECTURE, driver_major: None };
        let Some(resources) = self.source.compile(&self.name, target)?.resources else {
            return Err(Error::Device(format!("the compiler did not say how many registers {} uses", self.name)));
        };
        Ok(*self.resources.get_or_init(|| resources))
    }

    /// The size of its `__shared__` arrays. The simulator reads it from a build that it has, to spare a compile.
    pub fn fixed_shared_bytes(&self) -> Result<usize> {
        match self.debug.get().or(self.optimised.get()) {
            Some(program) if self.function.is_none() => Ok(fixed_shared_bytes(program)),
            _ => Ok(self.resources()?.shared_bytes),
        }
    }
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
        match self.slot(build).get() {
            Some(program) => Ok(program),
            None => self.decode(build, &self.source.compile(&self.name, target_for(build))?),
        }
    }

    fn has_wide_types(&self) -> bool {
        self.source.has_wide_types()
    }
}
