//! The PTX of a whole program: parsed once, and then asked for one kernel after another.
//!
//! With separate compilation it comes from several files, which call each other's functions.

use super::Program;
use super::lower::{LearnersFiles, Lowering};
use crate::report::listing::Listing;
use crate::report::sources::Sources;
use crate::sim::ptx::debug::{Described, KernelParameter};
use crate::sim::ptx::{self, Statement};
use crate::sim::{Hints, Stop};

/// The compiler numbers these from 0 in every file.
const NUMBERED_NAMES: [&str; 3] = ["__local_depot", "$str", "__unnamed_"];

#[derive(Default)]
pub struct Binary<'a> {
    module: ptx::Module<'a>,
    described: Described<'a>,
}

/// What a launch needs to know of a kernel.
pub struct Signature {
    /// Empty if there is no debug information.
    pub parameters: Vec<KernelParameter>,
    /// From `__launch_bounds__`.
    pub most_threads: Option<u64>,
}

impl<'a> Binary<'a> {
    /// Renames what would clash with the PTX of another file. Each file needs its own `number`.
    pub fn set_apart(text: &str, number: usize) -> String {
        NUMBERED_NAMES.iter().fold(text.into(), |text: String, name| text.replace(name, &format!("{name}${number}$")))
    }

    pub fn add(&mut self, text: &'a str) -> Result<(), Stop> {
        let mut more = ptx::parse(text).map_err(|what| Stop::Unsupported { what, line: 0 })?;
        let files_before = self.module.files.iter().map(|file| file.number).max().unwrap_or(0);
        renumber_files(&mut more, files_before);
        self.described.include(more.sections.describe());
        self.module.debug |= more.debug;
        self.module.files.append(&mut more.files);
        self.module.functions.append(&mut more.functions);
        self.module.variables.append(&mut more.variables);
        // The last declaration of a name counts, and an `extern` one must not hide the definition.
        self.module.variables.sort_by_key(|variable| (!variable.init.is_empty(), variable.bytes));
        Ok(())
    }

    /// Every file that it was compiled from, headers too.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.module.files.iter().map(|file| file.path)
    }

    pub fn signature(&self, entry: &str) -> Option<Signature> {
        let kernel = self.module.functions.iter().find(|function| function.name == entry)?;
        let parameters = self.described.parameters.get(entry).cloned().unwrap_or_default();
        Some(Signature { parameters, most_threads: kernel.most_threads })
    }

    /// `listing_of` gives the text of a path that is the learner's own. Such files are added to `sources`.
    pub fn program(
        &self,
        entry: &str,
        sources: &mut Sources,
        listing_of: impl Fn(&str) -> Option<Listing>,
    ) -> Result<Program, Stop> {
        let mut files = LearnersFiles::default();
        for file in &self.module.files {
            if let Some(listing) = listing_of(file.path) {
                files.insert(file.number, sources.include(&listing));
            }
        }
        let program = Program::lower(&self.module, &self.described.placed, entry, &files, &Hints::default())?;
        Ok(Program { sources: sources.clone(), ..program })
    }

    /// A program with no code, which holds these variables and what their first values point to.
    pub fn variables(&self, symbols: &[&'a str]) -> Result<Program, Stop> {
        let hints = Hints::default();
        let mut lowering = Lowering::new(&self.module, &self.described.placed, &hints);
        for symbol in symbols {
            lowering.symbol_address(symbol);
        }
        lowering.resolve_initialisers().map_err(|what| Stop::Unsupported { what, line: 0 })?;
        Ok(lowering.program)
    }
}

fn renumber_files(module: &mut ptx::Module, files_before: u32) {
    for file in &mut module.files {
        file.number += files_before;
    }
    for statement in module.functions.iter_mut().flat_map(|function| &mut function.body) {
        if let Statement::Location(location) = statement {
            for position in [Some(&mut location.at), location.inlined_at.as_mut()].into_iter().flatten() {
                position.file += files_before;
            }
        }
    }
}
