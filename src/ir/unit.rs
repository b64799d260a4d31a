//! A source, and the runs of clang that give one of its kernels as IR.

use super::clang::{Clang, Invocation, SOURCE_FILE};
use super::kernel::{ENTRY, Kernel, PROBE};
use super::log::{Log, Message};
use super::{explain, headers};
use crate::report::error::Result;
use crate::source::{self, Cut, Place, Wanted};

/// A whole program may take a few tries, each with less of its host code.
const MOST_ATTEMPTS: usize = 6;
/// What clang calls the lines that we add after the source.
const ADDED_FILE: &str = "wanted.cu";

/// A file of CUDA C++.
pub struct Unit(source::Unit);

/// One run of clang's front end.
struct Attempt<'u> {
    cut: Cut<'u>,
    ir: Option<String>,
    log: Log,
}

impl Unit {
    /// `name` is the file name that messages show.
    pub fn new(name: &str, text: &str) -> Result<Unit> {
        source::Unit::alone(name, text).map(Unit)
    }

    /// The kernels that it defines. Templates have no arguments here.
    pub fn kernel_names(&self) -> Vec<&str> {
        self.0.kernels().iter().map(|kernel| kernel.name.as_str()).collect()
    }

    pub fn host_code_note(&self) -> Option<String> {
        self.0.host_code_note()
    }

    /// `name` is that of a kernel, or of a template's instance such as `transpose<32>`.
    pub fn compile<'c>(&self, name: &str, clang: &'c dyn Clang) -> Result<Kernel<'c>> {
        let wanted = Wanted::new(&self.0, name);
        let cut = Cut::first(&self.0, Some(&wanted.expression));
        // To take their addresses makes clang compile the templates, and tells us their mangled names.
        let added = format!(
            "\n\n#line 1 \"{ADDED_FILE}\"\n__device__ void* {ENTRY} = (void*){};\n__device__ void* {PROBE} = (void*)&{};\n",
            wanted.among_overloads(),
            wanted.probe()
        );
        let mut attempt = self.attempts(cut, &added, clang)?;
        if let Some(ir) = attempt.ir {
            return Kernel::new(&self.0, name, &wanted, ir, &attempt.log, clang);
        }
        // Either there is no such kernel, or the source has left a bracket open, and our lines are inside it.
        if attempt.log.errors().any(|error| error.main.file == ADDED_FILE) {
            attempt = self.attempt(attempt.cut, "\n", clang)?;
            if attempt.ir.is_some() {
                return Err(wanted.not_found());
            }
        }
        Err(explain::failure(&self.0, &attempt.cut, &attempt.log))
    }

    /// The attempt that compiled, or else the one whose errors are the learner's own.
    fn attempts<'u>(&self, cut: Cut<'u>, added: &str, clang: &dyn Clang) -> Result<Attempt<'u>> {
        let first = self.attempt(cut, added, clang)?;
        let mut last = None;
        for _ in 1..MOST_ATTEMPTS {
            let latest: &Attempt = last.as_ref().unwrap_or(&first);
            let Some(smaller) = latest.cut.without(&latest.error_places()) else { break };
            last = Some(self.attempt(smaller, added, clang)?);
        }
        // A new error may come from what we left out. Then that was needed, and its own error is the true one.
        let known = first.error_places();
        Ok(last.filter(|last| last.error_places().iter().all(|place| known.contains(place))).unwrap_or(first))
    }

    fn attempt<'u>(&self, cut: Cut<'u>, added: &str, clang: &dyn Clang) -> Result<Attempt<'u>> {
        let invocation = Invocation::compiling(headers::header(&self.0, &cut), headers::source(&self.0, &cut) + added);
        let outcome = clang.run(&invocation)?;
        Ok(Attempt { cut, ir: outcome.output, log: Log::read(&outcome.log) })
    }
}

impl Attempt<'_> {
    fn error_places(&self) -> Vec<Place> {
        let place =
            |error: &Message| (error.main.file == SOURCE_FILE).then_some(Place { file: 0, line: error.main.line });
        self.log.errors().filter_map(place).collect()
    }
}
