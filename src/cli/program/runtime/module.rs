//! The device code that a program registers as it starts: its PTX, its kernels and its variables.

use super::super::image::Files;
use crate::cli::host::process;
use crate::cli::host::scratch::Scratch;
use crate::cli::setup::nvcc;
use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use warpbook::Resources;
use warpbook::internal::SIMULATED_ARCHITECTURE;
use warpbook::internal::runtime::{
    Binary, Program, Signature, Sources, Stop, Variables, assembler_figures, is_a_librarys,
};

const MOST_ASSEMBLER_SECONDS: u64 = 120;
const LONGEST_NAME: usize = 60;

/// The PTX of each file in one build. It lasts as long as the process, so that what is parsed can point into it.
#[derive(Default)]
struct Build {
    texts: Vec<&'static str>,
    parsed: OnceCell<Result<Binary<'static>, Stop>>,
}

impl Build {
    fn add(&mut self, text: &str) {
        self.texts.push(Binary::set_apart(text, self.texts.len()).leak());
    }

    fn binary(&self) -> Result<&Binary<'static>, Stop> {
        let parse = || {
            let mut binary = Binary::default();
            self.texts.iter().try_for_each(|text| binary.add(text)).map(|()| binary)
        };
        self.parsed.get_or_init(parse).as_ref().map_err(Stop::clone)
    }
}

pub struct Declared {
    /// The host's variable that stands for it. For a managed one, that is a pointer to it.
    pub shadow: u64,
    pub symbol: &'static str,
    pub is_managed: bool,
}

/// One source file, or several that were compiled separately and linked.
#[derive(Default)]
pub struct Module {
    debug: Build,
    optimised: Build,
    sources: Sources,
    pub declared: Vec<Declared>,
    pub variables: Variables,
}

impl Module {
    /// ../stand_in/fatbinary.sh puts the two builds of a file in this order.
    pub fn add(&mut self, builds: &[&str]) {
        self.debug.add(builds.first().unwrap_or(&""));
        self.optimised.add(builds.get(1).unwrap_or(&""));
    }

    pub fn program_of_variables(&self) -> Result<Program, Stop> {
        let symbols: Vec<&str> = self.declared.iter().map(|variable| variable.symbol).collect();
        self.debug.binary()?.variables(&symbols)
    }

    pub fn load(&mut self, symbol: &str, files: &Files) -> Result<Code, Stop> {
        let binary = self.debug.binary()?;
        let what = || format!("`{}`, from a file that `warpbook nvcc` did not build", short_name(symbol));
        let signature = binary.signature(symbol).ok_or_else(|| Stop::Unsupported { what: what(), line: 0 })?;
        let is_a_librarys = is_a_librarys(symbol);
        let binary = if is_a_librarys { self.optimised.binary()? } else { binary };
        let program = binary.program(symbol, &mut self.sources, |path| files.learners(Path::new(path)))?;
        Ok(Code {
            name: short_name(symbol).into(),
            symbol: symbol.into(),
            source: program.sources.joined(),
            debug: Rc::new(program),
            signature,
            is_a_librarys,
            optimised: OnceCell::new(),
            resources: OnceCell::new(),
            allowed_shared_bytes: Cell::new(None),
        })
    }

    /// `None` if that build lacks the kernel. The unoptimised one then has to do.
    pub fn optimised<'c>(&mut self, code: &'c Code, files: &Files) -> Option<&'c Program> {
        let load = || {
            self.optimised
                .binary()
                .ok()?
                .program(&code.symbol, &mut self.sources, |path| files.learners(Path::new(path)))
                .ok()
        };
        code.optimised.get_or_init(load).as_ref()
    }

    /// What NVIDIA's assembler makes of the kernel. `None` if it does not say.
    pub fn resources(&self, code: &Code) -> Option<Resources> {
        let assemble = || {
            let text = self.optimised.texts.iter().find(|text| text.contains(&format!(".entry {}(", code.symbol)))?;
            let scratch = Scratch::new().ok()?;
            std::fs::write(scratch.path().join("k.ptx"), text).ok()?;
            let mut ptxas = Command::new(nvcc::toolkit().join("bin/ptxas"));
            ptxas.current_dir(scratch.path()).args(["k.ptx", "--verbose", "--entry", &code.symbol]);
            ptxas.arg(format!("--gpu-name=sm_{SIMULATED_ARCHITECTURE}"));
            ptxas.args((self.optimised.texts.len() > 1).then_some("--compile-only"));
            let done = process::run_limited(&mut ptxas, b"", MOST_ASSEMBLER_SECONDS, &process::NEVER).ok()?;
            assembler_figures(&done.stderr, &code.symbol)
        };
        *code.resources.get_or_init(assemble)
    }
}

/// A kernel that has been used.
pub struct Code {
    pub name: Rc<str>,
    symbol: String,
    /// All the learner's files, with the line numbers that the programs use.
    pub source: String,
    pub debug: Rc<Program>,
    pub signature: Signature,
    /// CUB and Thrust race and use unset values on purpose. So they are not checked, and `debug` is optimised too.
    pub is_a_librarys: bool,
    optimised: OnceCell<Option<Program>>,
    resources: OnceCell<Option<Resources>>,
    /// Of dynamic shared memory, if the program has raised the limit.
    pub allowed_shared_bytes: Cell<Option<usize>>,
}

pub struct Kernel {
    pub module: u64,
    pub symbol: String,
    pub code: Option<Rc<Code>>,
}

#[derive(Default)]
pub struct Modules {
    /// Each is by the address that the program knows it by.
    pub all: HashMap<u64, Module>,
    pub kernels: HashMap<u64, Kernel>,
    pub shadows: BTreeMap<u64, Shadow>,
}

/// What the host has in place of a device's variable.
pub struct Shadow {
    pub allocation: usize,
    pub bytes: usize,
}

impl Modules {
    /// The allocation of the variable whose shadow holds this address.
    pub fn variable_around(&self, address: u64) -> Option<usize> {
        let (start, shadow) = self.shadows.range(..=address).next_back()?;
        (address - start < shadow.bytes as u64).then_some(shadow.allocation)
    }
}

/// With no parameters, and with no template arguments either if they are long.
fn short_name(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let demangled =
        cpp_demangle::Symbol::new(symbol).ok().and_then(|symbol| symbol.demangle_with_options(&options).ok());
    let name = demangled.unwrap_or(symbol.into());
    match name.split_once('<') {
        Some((path, _)) if name.len() > LONGEST_NAME => path.rsplit("::").next().unwrap_or(path).into(),
        _ => name,
    }
}
