//! Runs a launch: binds its arguments, then takes the blocks in order.

use super::address::Object;
use super::check::{Checks, Log};
use super::exec::{Block, Global, Linked, Machine, Pause, parallel};
use super::memory::{Allocation, Memory};
use super::program::{Constant, Program, Variable};
use super::{Stop, limits};
use crate::report::finding::Finding;
use crate::report::profile::Profile;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

#[derive(Clone, Debug)]
pub enum Argument {
    Bytes(Vec<u8>),
    /// An allocation of the [`Memory`].
    Buffer(usize),
}

/// The allocations of a source file's `__device__` and `__constant__` variables, by symbol.
pub type Variables = HashMap<String, usize>;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mode {
    /// Every check. Stops starting blocks at [`limits::CHECKED_STEPS`].
    Checked {
        global_races: bool,
    },
    Counted,
    /// Bounds only. Blocks run in parallel where that cannot change the result.
    Fast,
}

/// Which blocks to run, by linear index.
pub type Blocks = Range<u64>;

pub struct Launch<'a> {
    pub program: &'a Program,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: usize,
    pub arguments: &'a [Argument],
    pub interrupt: &'a AtomicBool,
    /// How many of this machine's threads a fast run may use.
    pub host_threads: usize,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub printed: String,
    pub profile: Profile,
    pub stop: Option<Stop>,
    /// The first block that was not started.
    pub next_block: u64,
}

impl Launch<'_> {
    pub fn threads_per_block(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn run(&self, memory: &mut Memory, variables: &mut Variables, mode: Mode, blocks: Blocks) -> Outcome {
        let mut temporary = Vec::new();
        let outcome = match self.link(blocks.end - blocks.start, memory, variables, &mut temporary) {
            Ok(linked) => run_blocks(&linked, memory, mode, blocks),
            Err(stop) => Outcome { stop: Some(stop), ..Outcome::default() },
        };
        temporary.into_iter().for_each(|id| memory.release(id));
        outcome
    }

    fn link(
        &self,
        blocks: u64,
        memory: &mut Memory,
        variables: &mut Variables,
        temporary: &mut Vec<usize>,
    ) -> Result<Linked<'_>, Stop> {
        let over = |what: String| Stop::OverLimit { what, line: 0 };
        if blocks.saturating_mul(self.threads_per_block().into()) > limits::THREADS {
            return Err(over(format!("{} threads a launch", limits::THREADS)));
        }
        let (mut shared, mut shared_bytes) = (vec![0..0; self.program.shared.len()], 0usize);
        // Dynamic shared memory comes after the fixed arrays.
        for dynamic in [false, true] {
            for (array, place) in
                self.program.shared.iter().zip(&mut shared).filter(|(array, _)| array.bytes.is_none() == dynamic)
            {
                let start = shared_bytes.next_multiple_of(array.align.clamp(1, 4096));
                shared_bytes = start + array.bytes.unwrap_or(self.dynamic_shared_bytes);
                *place = start..shared_bytes;
            }
        }
        if shared_bytes > limits::SHARED_BYTES {
            return Err(over(format!("{} bytes of shared memory a block", limits::SHARED_BYTES)));
        }
        let (mut ids, mut fresh) = (Vec::new(), Vec::new());
        for variable in &self.program.variables {
            let id = match variables.get(&variable.symbol) {
                Some(&id) => id,
                None => {
                    let id = memory.allocate(variable.bytes, || Allocation::holding(vec![0; variable.bytes]));
                    let id = id.ok_or_else(|| over(format!("{} bytes of device memory", limits::MEMORY_BYTES)))?;
                    // The compiler's own strings and tables are numbered anew in each build.
                    if variable.parameter.is_some()
                        || variable.symbol.starts_with(['$', '.'])
                        || variable.symbol.starts_with("__")
                    {
                        temporary.push(id);
                    } else {
                        variables.insert(variable.symbol.clone(), id);
                    }
                    fresh.push(ids.len());
                    id
                }
            };
            if let Some(allocation) = memory.get_mut(id) {
                (allocation.label, allocation.constant) = (variable.label.clone(), variable.constant);
            }
            ids.push(id);
        }
        for index in fresh {
            if let Some(allocation) = memory.get_mut(ids[index]) {
                self.initialise(&self.program.variables[index], &ids, &mut allocation.bytes);
            }
        }
        let constants = self.program.constants.iter().map(|&constant| [self.value(constant, &ids); 32]).collect();
        Ok(Linked { launch: self, constants, shared })
    }

    fn initialise(&self, variable: &Variable, ids: &[usize], bytes: &mut [u8]) {
        if let Some(index) = variable.parameter {
            for (offset, chunk) in (0..).step_by(8).zip(bytes.chunks_mut(8)) {
                chunk.copy_from_slice(
                    &self.value(Constant::Parameter { index, offset }, ids).to_le_bytes()[..chunk.len()],
                );
            }
        }
        for (&(constant, shift), chunk) in
            variable.init.iter().zip(bytes.chunks_mut(variable.element_bytes.clamp(1, 8)))
        {
            chunk.copy_from_slice(&(self.value(constant, ids) >> shift).to_le_bytes()[..chunk.len()]);
        }
    }

    fn value(&self, constant: Constant, ids: &[usize]) -> u64 {
        match constant {
            Constant::Bits(bits) => bits,
            Constant::Variable { index, offset } => Object::Global(ids[index]).address().wrapping_add(offset as u64),
            Constant::Parameter { index, offset } => match self.arguments.get(index) {
                Some(Argument::Buffer(id)) => Object::Global(*id).address() >> (8 * offset.min(7)),
                Some(Argument::Bytes(bytes)) => {
                    bytes.iter().skip(offset).take(8).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
                }
                None => 0,
            },
        }
    }
}

fn run_blocks(linked: &Linked, memory: &mut Memory, mode: Mode, mut blocks: Blocks) -> Outcome {
    let steps = if mode == Mode::Fast { parallel::run(linked, memory, &mut blocks) } else { 0 };
    let mut machine = Machine::new(linked, Global::Direct(memory));
    machine.steps = steps;
    match mode {
        Mode::Checked { global_races } => machine.checks = Some(Checks::new(global_races)),
        Mode::Counted => machine.profile = Some(Profile::default()),
        Mode::Fast => {}
    }
    let stop = schedule(&mut machine, &mut blocks).err();
    let findings = std::mem::take::<Log>(&mut machine.log).root_causes(blocks.is_empty() && stop.is_none());
    let stop = if findings.is_empty() || stop == Some(Stop::Interrupted) { stop } else { Some(Stop::Fault) };
    Outcome {
        findings,
        printed: machine.printed,
        profile: machine.profile.unwrap_or_default(),
        stop,
        next_block: blocks.start,
    }
}

/// One block at a time, but a block that waits for another is parked while later ones run.
fn schedule(machine: &mut Machine, blocks: &mut Blocks) -> Result<(), Stop> {
    let most_parked = (limits::RESIDENT_THREADS / u64::from(machine.linked.launch.threads_per_block())) as usize;
    let mut parked: VecDeque<(Block, u64)> = VecDeque::new();
    let mut spare = None;
    loop {
        let out_of_checks = machine.checks.is_some() && machine.steps > limits::CHECKED_STEPS && parked.is_empty();
        let can_start = !blocks.is_empty() && parked.len() < most_parked && !out_of_checks;
        let woken = parked.iter().position(|(_, seen)| *seen != machine.global_changes).filter(|_| !can_start);
        let mut block = if let Some((block, _)) = woken.and_then(|at| parked.remove(at)) {
            block
        } else if can_start {
            blocks.start += 1;
            Block::start(machine, blocks.start - 1, spare.take())?
        } else if !blocks.is_empty() && !parked.is_empty() {
            let line = parked.front().map_or(0, |(block, _)| block.loop_line(machine));
            return Err(Stop::OverLimit {
                what: format!("{} threads that wait for another block", limits::RESIDENT_THREADS),
                line,
            });
        } else {
            return parked.pop_front().map_or(Ok(()), |(block, _)| Err(block.report_endless(machine)));
        };
        match block.run(machine)? {
            Pause::Finished => spare = Some(block),
            Pause::Polling => parked.push_back((block, u64::MAX)),
            Pause::Waiting => parked.push_back((block, machine.global_changes)),
        }
    }
}
