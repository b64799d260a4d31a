//! One kernel that clang has compiled, as a device and the judge need it.

use super::clang::{Clang, Invocation, SOURCE_FILE};
use super::llvm::debug::Field;
use super::llvm::{self, Module, Value};
use super::log::Log;
use super::lower::{lower, symbol};
use super::{optimise, suspects};
use crate::device::code::{Build, KernelCode, Parameter};
use crate::judge::Answer;
use crate::report::error::{Error, Result};
use crate::report::listing::Listing;
use crate::sim::{Hints, Program, Suspect};
use crate::source::{Unit, Wanted};
use std::cell::OnceCell;

/// The variables that hold the addresses of the kernel, and of the template whose name gives its signature.
pub const ENTRY: &str = "__warpbook_entry";
pub const PROBE: &str = "__warpbook_probe";

pub struct Kernel<'c> {
    name: String,
    listing: Listing,
    parameters: Vec<Parameter>,
    fields: Vec<Vec<Field>>,
    warnings: String,
    has_wide_types: bool,
    debug: Program,
    /// It takes another run of clang, so it waits until it is asked for.
    optimised: OnceCell<Program>,
    clang: &'c dyn Clang,
    optimising: Invocation,
    /// The kernel's mangled name.
    entry: String,
}

impl<'c> Kernel<'c> {
    pub(super) fn new(
        unit: &Unit,
        name: &str,
        wanted: &Wanted,
        ir: String,
        log: &Log,
        clang: &'c dyn Clang,
    ) -> Result<Self> {
        let module = parse(&ir)?;
        let named_by = |variable| match module.global(variable)?.initial {
            Some(Value::Global(function)) => module.function(function).filter(|function| function.is_kernel),
            _ => None,
        };
        let entry = named_by(ENTRY).ok_or_else(|| wanted.not_found())?;
        let probe = named_by(PROBE).ok_or_else(|| wanted.not_found())?;
        let listing = unit.listing();
        Ok(Kernel {
            name: name.into(),
            warnings: log.render(&listing.name),
            listing,
            parameters: wanted.parameters(probe.name),
            fields: entry.debug.map(|debug| module.metadata.parameter_fields(debug)).unwrap_or_default(),
            has_wide_types: unit.has_wide_types(),
            debug: load(&module, entry.name, Build::Debug, suspects::find(log, &module))?,
            optimised: OnceCell::new(),
            clang,
            optimising: Invocation::optimising(optimise::input(&ir, &module, entry.name)),
            entry: entry.name.into(),
        })
    }

    /// The numbers in a parameter that is a struct, in order. Empty for any other parameter.
    pub fn fields(&self, parameter: usize) -> &[Field] {
        self.fields.get(parameter).map_or(&[], Vec::as_slice)
    }

    fn optimise(&self) -> Result<Program> {
        let outcome = self.clang.run(&self.optimising)?;
        let Some(ir) = outcome.output else {
            let reason = outcome.log.lines().next().unwrap_or("it gave no reason");
            return Err(unsupported(format!("this kernel in a browser, where clang cannot optimise it ({reason})")));
        };
        load(&parse(&ir)?, &self.entry, Build::Optimised, Vec::new())
    }
}

fn unsupported(what: String) -> Error {
    Error::Unsupported { what, line: 0 }
}

fn parse(ir: &str) -> Result<Module<'_>> {
    llvm::parse(ir).map_err(unsupported)
}

fn load(module: &Module, entry: &str, build: Build, suspects: Vec<Suspect>) -> Result<Program> {
    let lowered = lower(module, SOURCE_FILE, build);
    let hints = Hints { suspects, labels: lowered.labels, ..Hints::default() };
    Ok(Program::load(&lowered.ptx, &symbol(entry), SOURCE_FILE, &hints)?)
}

impl KernelCode for Kernel<'_> {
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
        match (build, self.optimised.get()) {
            (Build::Debug, _) => Ok(&self.debug),
            (Build::Optimised, Some(program)) => Ok(program),
            (Build::Optimised, None) => self.optimise().map(|program| self.optimised.get_or_init(|| program)),
        }
    }

    fn has_wide_types(&self) -> bool {
        self.has_wide_types
    }
}

impl Answer for Kernel<'_> {
    fn code(&self) -> &dyn KernelCode {
        self
    }

    fn warnings(&self) -> &str {
        &self.warnings
    }
}
