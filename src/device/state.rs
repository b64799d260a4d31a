//! What a simulated device keeps between launches, and one run of the simulator on it.

use super::code::{Build, KernelCode};
use super::limits::Limits;
use super::shape::Shape;
use crate::element::Scalar;
use crate::report::error::{Error, Result};
use crate::sim::memory::{Allocation, Label, Memory, NEVER_WRITTEN};
use crate::sim::{self, Argument, Blocks, Mode, Outcome, Schedule, Stop, Variables, Watch, limits};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What the program around a device lends to it.
#[derive(Clone, Copy)]
pub struct Host {
    /// A run stops soon after this is set.
    pub interrupt: &'static AtomicBool,
    /// How many threads a run may use. Asking may start a thread pool, so only a run that can use them asks.
    pub threads: fn() -> usize,
}

/// A kernel, with a shape and arguments that have been checked against it.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub code: &'a dyn KernelCode,
    pub shape: Shape,
    pub arguments: &'a [Argument],
}

impl Call<'_> {
    /// The allocations that it is given.
    pub fn buffers(&self) -> Vec<usize> {
        let mut ids = Vec::new();
        for argument in self.arguments {
            if let Argument::Buffer(id) = argument {
                ids.push(*id);
            }
        }
        ids
    }
}

pub struct Device {
    pub memory: Memory,
    /// The order in which the blocks of every launch start.
    pub schedule: Schedule,
    /// Whether a launch says which bytes it touched. Only a program with streams needs that.
    pub keeps_footprints: bool,
    /// Each source's `__device__` and `__constant__` variables, by the source's text.
    variables: HashMap<Arc<str>, Variables>,
    host: Host,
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
    /// What messages call it.
    pub const NAME: &str = "the simulator";

    pub fn new(host: Host) -> Device {
        Device {
            memory: Memory::default(),
            schedule: Schedule::default(),
            keeps_footprints: false,
            variables: HashMap::new(),
            host,
        }
    }

    /// Adds an allocation that the simulator needs for a copy or a replay, and returns its number.
    /// `make` is called only if `bytes` more fit.
    pub fn allocate(&mut self, bytes: usize, make: impl FnOnce() -> Allocation) -> Result<usize> {
        self.memory.allocate(bytes, make).ok_or_else(|| Error::OverLimit {
            what: format!("{} bytes of device memory", limits::MEMORY_BYTES),
            line: 0,
        })
    }

    /// Like [`allocate`](Self::allocate), for a buffer that the user asked for. It fails as a real card does.
    pub fn new_buffer(&mut self, bytes: usize, make: impl FnOnce() -> Allocation) -> Result<usize> {
        self.memory
            .allocate(bytes, make)
            .ok_or_else(|| Limits::SIMULATOR.out_of_memory(Device::NAME, bytes, self.memory.free_bytes()))
    }

    pub fn allocation(&mut self, id: usize) -> Result<&mut Allocation> {
        self.memory.get_mut(id).ok_or_else(|| Error::other("the buffer is gone"))
    }

    /// A device with only the call's buffers and its source's variables.
    /// They keep their numbers, since they may hold pointers to each other.
    pub fn copy_for(&self, call: Call) -> Device {
        let text = &call.code.listing().text;
        let variables = self.variables.get(text).cloned().unwrap_or_default();
        let mut ids = call.buffers();
        ids.extend(variables.values());
        let memory = self.memory.copy_of(&ids);
        Device {
            memory,
            schedule: self.schedule,
            keeps_footprints: false,
            variables: HashMap::from([(text.clone(), variables)]),
            host: self.host,
        }
    }

    /// Writes the start of a variable, if `bytes` fit. Returns its size, or `None` if the kernel uses no such variable.
    pub fn set_variable(&mut self, code: &dyn KernelCode, name: &str, bytes: &[u8]) -> Result<Option<usize>> {
        // A run of no blocks gives the variables their first values.
        let call = Call { code, shape: Shape::ONE_THREAD, arguments: &[] };
        self.run(call, Build::Debug, Mode::Fast, 0..0)?;
        let id = self.variables.get(&code.listing().text).and_then(|variables| variables.get(name));
        let Some(variable) = id.and_then(|&id| self.memory.get_mut(id)) else { return Ok(None) };
        if bytes.len() <= variable.bytes.len() {
            variable.write(0, bytes, 0);
        }
        Ok(Some(variable.bytes.len()))
    }

    /// Runs some blocks of one build in one mode. A fault in the kernel is an outcome, not an error.
    pub fn run(&mut self, call: Call, build: Build, mode: Mode, blocks: Blocks) -> Result<Outcome> {
        let launch = sim::Launch {
            program: call.code.program(build)?,
            source: &call.code.listing().text,
            grid: call.shape.grid,
            block: call.shape.block,
            dynamic_shared_bytes: call.shape.shared_bytes,
            arguments: call.arguments,
            schedule: self.schedule,
            interrupt: self.host.interrupt,
            host_threads: if mode == Mode::Fast { (self.host.threads)() } else { 1 },
            watch: Watch { keeps_footprint: self.keeps_footprints, ..Watch::default() },
        };
        self.lend_buffers(call);
        let variables = self.variables.entry(call.code.listing().text.clone()).or_default();
        let mut outcome = launch.run(&mut self.memory, variables, mode, blocks);
        self.take_back_buffers(call);
        match outcome.stop.take() {
            None | Some(Stop::Fault) => Ok(outcome),
            Some(stop) => Err(stop.into()),
        }
    }

    /// Names each buffer after its parameter, for findings, and marks those that the kernel cannot write.
    fn lend_buffers(&mut self, call: Call) {
        for (argument, parameter) in call.arguments.iter().zip(call.code.parameters()) {
            if let Argument::Buffer(id) = argument
                && let Some(allocation) = self.memory.get_mut(*id)
            {
                allocation.label = Label {
                    name: parameter.name.clone(),
                    element_bytes: parameter.bytes,
                    aggregate: parameter.scalar.is_none(),
                    ..Label::default()
                };
                allocation.read_only = parameter.is_const;
            }
        }
    }

    fn take_back_buffers(&mut self, call: Call) {
        for id in call.buffers() {
            if let Some(allocation) = self.memory.get_mut(id) {
                allocation.read_only = false;
            }
        }
    }
}

/// For each element, whether some byte of it has never been written.
pub fn unwritten_elements(allocation: &Allocation, scalar: Scalar) -> Vec<bool> {
    let mut unwritten: Vec<_> =
        allocation.unset.chunks(scalar.bytes()).map(|marks| marks.contains(&NEVER_WRITTEN)).collect();
    // An allocation that is wholly set keeps no marks.
    unwritten.resize(allocation.bytes.len() / scalar.bytes(), false);
    unwritten
}
