//! The simulator as a back end: its memory, and which of its runs a launch gets.

use super::Shape;
use super::arguments::Bound;
use super::kernel::Code;
use super::raw::Simulated;
use crate::nvrtc::Target;
use crate::sim::memory::{Allocation, Label, Memory};
use crate::sim::{Argument, Blocks, Launch, Mode, Outcome, Stop, Variables, limits};
use crate::{Error, FindingKind, Report, Result, cell};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Device {
    pub memory: Memory,
    /// By source text.
    pub variables: HashMap<Arc<str>, Variables>,
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        match stop {
            Stop::Unsupported { what, line } => Error::Unsupported { what, line },
            Stop::OverLimit { what, line } => Error::OverLimit { what, line },
            Stop::Interrupted => Error::Interrupted,
            Stop::Fault => Error::other("the kernel is wrong"),
        }
    }
}

impl Device {
    pub fn launch(&mut self, code: &Code, shape: &Shape, bound: &[Bound], fast: bool) -> Result<Simulated> {
        let argument = |bound: &Bound| match bound {
            Bound::Bytes(bytes) => Argument::Bytes(bytes.clone()),
            Bound::Buffer(buffer) => Argument::Buffer(buffer.simulated_id().unwrap_or(0)),
        };
        self.run_all(code, shape, &bound.iter().map(argument).collect::<Vec<_>>(), fast)
    }

    /// With every check, for as much of the launch as they can cover.
    pub fn run_all(&mut self, code: &Code, shape: &Shape, arguments: &[Argument], fast: bool) -> Result<Simulated> {
        let mut result = Simulated::default();
        let blocks = shape.blocks();
        let mut outcome = Outcome::default();
        if !fast {
            let global_races = self.name_buffers(code, arguments) <= limits::RACE_CHECKED_BYTES;
            if !global_races {
                result.notes.push(format!(
                    "races in global memory were not checked: {} writes to over {} MiB of buffers",
                    code.name,
                    limits::RACE_CHECKED_BYTES >> 20
                ));
            }
            let buffers = arguments
                .iter()
                .filter_map(|argument| if let Argument::Buffer(id) = argument { Some(*id) } else { None });
            let before = (global_races && code.source.has_wide_types()).then(|| self.copy(code, buffers));
            outcome = self.run(code, Target::Debug, Mode::Checked { global_races }, shape, arguments, 0..blocks)?;
            result.printed = std::mem::take(&mut outcome.printed);
            // Unoptimised code moves a float2 one float at a time, which hides a bad alignment.
            if let Some(mut before) = before.filter(|_| outcome.findings.is_empty()) {
                let optimised = before
                    .run(code, Target::Optimised, Mode::Fast, shape, arguments, 0..outcome.next_block)
                    .unwrap_or_default();
                outcome
                    .findings
                    .extend(optimised.findings.into_iter().filter(|finding| finding.kind == FindingKind::Misaligned));
            }
        }
        if outcome.findings.is_empty() && outcome.next_block < blocks {
            if !fast {
                result.notes.push(format!(
                    "{} is too big a launch to check in full. Its first {} blocks of {blocks} had every check; the rest were checked for bounds, but not for races, unset values, barriers or warp masks",
                    code.name, outcome.next_block
                ));
            }
            outcome = self.run(code, Target::Optimised, Mode::Fast, shape, arguments, outcome.next_block..blocks)?;
            result.printed += &outcome.printed;
        }
        result.report = Report::new(&code.source, outcome.findings);
        Ok(result)
    }

    pub fn run(
        &mut self,
        code: &Code,
        target: Target,
        mode: Mode,
        shape: &Shape,
        arguments: &[Argument],
        blocks: Blocks,
    ) -> Result<Outcome> {
        self.name_buffers(code, arguments);
        let program = code.program(target)?;
        let launch = Launch {
            program,
            grid: shape.grid,
            block: shape.block,
            dynamic_shared_bytes: shape.shared_bytes,
            arguments,
            interrupt: &cell::INTERRUPT,
            host_threads: if mode == Mode::Fast { rayon::current_num_threads() } else { 1 },
        };
        let mut outcome =
            launch.run(&mut self.memory, self.variables.entry(code.source.text.clone()).or_default(), mode, blocks);
        for argument in arguments {
            if let Argument::Buffer(id) = argument
                && let Some(allocation) = self.memory.get_mut(*id)
            {
                allocation.read_only = false;
            }
        }
        match outcome.stop.take() {
            None | Some(Stop::Fault) => Ok(outcome),
            Some(stop) => Err(stop.into()),
        }
    }

    /// A device with only these buffers and the source's variables. Numbers are kept, as they may point to each other.
    pub fn copy(&self, code: &Code, buffers: impl Iterator<Item = usize>) -> Device {
        let variables = self.variables.get(&code.source.text).cloned().unwrap_or_default();
        let memory = self.memory.copy_of(&buffers.chain(variables.values().copied()).collect::<Vec<_>>());
        Device { memory, variables: HashMap::from([(code.source.text.clone(), variables)]) }
    }

    /// Names each buffer after its parameter. Returns the size of those that the kernel may write.
    fn name_buffers(&mut self, code: &Code, arguments: &[Argument]) -> usize {
        let mut writable = 0;
        for (argument, parameter) in arguments.iter().zip(&code.parameters) {
            if let Argument::Buffer(id) = argument
                && let Some(allocation) = self.memory.get_mut(*id)
            {
                let aggregate = parameter.scalar.is_none();
                allocation.label = Label {
                    name: parameter.name.clone(),
                    element_bytes: parameter.bytes,
                    aggregate,
                    ..Label::default()
                };
                allocation.read_only = parameter.is_const;
                writable += if parameter.is_const { 0 } else { allocation.bytes.len() };
            }
        }
        writable
    }

    /// Returns the variable's size, having written it only if `bytes` fit.
    pub fn set_variable(&mut self, code: &Code, name: &str, bytes: &[u8]) -> Result<Option<usize>> {
        // A launch of no blocks gives the variables their first values.
        self.run(code, Target::Debug, Mode::Fast, &Shape { grid: [1; 3], block: [1; 3], shared_bytes: 0 }, &[], 0..0)?;
        let id = self.variables.get(&code.source.text).and_then(|variables| variables.get(name));
        let Some(variable) = id.and_then(|&id| self.memory.get_mut(id)) else { return Ok(None) };
        if bytes.len() <= variable.bytes.len() {
            variable.write(0, bytes, 0);
        }
        Ok(Some(variable.bytes.len()))
    }

    /// Puts a copy of an allocation on this device.
    pub fn adopt(&mut self, bytes: usize, make: impl FnOnce() -> Allocation) -> Result<usize> {
        self.memory
            .allocate(bytes, make)
            .ok_or(Error::OverLimit { what: format!("{} bytes of device memory", limits::MEMORY_BYTES), line: 0 })
    }
}
