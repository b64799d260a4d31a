//! Which runs of the simulator a program's launch gets.
//!
//! Each line that launches a kernel has a budget of checked steps, for all its launches together.
//! Blocks beyond it run optimised, with only their bounds checked. A launch that was checked in full
//! runs once more on a copy of memory, optimised, for its counters and its alignment.

use super::journal::Topic;
use super::module::Code as KernelCode;
use super::protocol::{Code, Launching};
use super::repeat::Done;
use super::state::{Failure, Launched, Outcome, Runtime};
use std::rc::Rc;
use warpbook::internal::HOST;
use warpbook::internal::runtime::{
    self as sim, Argument, Blocks, Direction, Label, Memory, Mode, Profile, Schedule, Shape, Stop, Watch, limits,
};
use warpbook::{Finding, FindingKind};

/// A few seconds' worth.
pub const CHECKED_STEPS: u64 = 100_000_000;
/// A kernel may follow pointers to blocks that it was not given. The copy holds those only up to this.
const MOST_UNNAMED_BYTES: usize = 16 << 20;

/// A launch that fits the device.
pub struct Call {
    pub code: Rc<KernelCode>,
    module: u64,
    pub shape: Shape,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy)]
enum Run {
    Checked {
        steps: u64,
    },
    Fast,
    /// On a copy of memory.
    Counted,
    /// The only run of a library's kernel.
    Library,
}

impl Call {
    /// Every aligned word of the arguments, since a struct may hold pointers too.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.arguments.iter().flat_map(|argument| match argument {
            Argument::Bytes(bytes) => bytes.chunks(size_of::<u64>()).map(word).collect(),
            Argument::Buffer(_) => Vec::new(),
        })
    }
}

fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// The error that a card gives from then on. Other findings do not stop a card.
fn sticky_error(finding: &Finding) -> Option<Code> {
    match finding.kind {
        FindingKind::OutOfBounds => Some(Code::ILLEGAL_ADDRESS),
        FindingKind::Misaligned => Some(Code::MISALIGNED),
        FindingKind::Assertion => Some(Code::ASSERT),
        _ => None,
    }
}

impl Runtime {
    pub fn launch(&mut self, launch: &Launching) -> Outcome {
        let code = self.code_of(launch.kernel)?;
        let shape = self.checked_shape(launch, &code)?;
        let stream = self.stream(launch.stream)?;
        let arguments = self.read_arguments(launch.arguments, &code)?;
        let call = Call { code, module: self.modules.kernels[&launch.kernel].module, shape, arguments };
        let kernel = Launched { name: call.code.name.clone(), program: call.code.debug.clone() };
        if let Some(done) = self.repeats.find(launch.kernel, shape, &call.arguments) {
            self.costs.add(&call.code, shape, self.here(), done.profile.as_ref());
            self.queue(stream, Some(kernel), done.footprint.clone());
            return Ok(());
        }
        self.pull_all()?;
        let lent = self.lend(&call);
        let _shown = self.progress.show(&call.code.name, shape.blocks());
        let outcome = self.simulate(&call, launch.kernel)?;
        for id in lent {
            self.memory.get_mut(id).into_iter().for_each(|allocation| allocation.read_only = false);
        }

        for (usage, bytes) in outcome.footprint.iter() {
            if usage.direction != Direction::Load && self.blocks.on_the_host.contains(&usage.allocation) {
                bytes.ranges().into_iter().try_for_each(|range| self.push(usage.allocation, range))?;
            }
        }
        self.printed += &outcome.printed;
        if self.printed.len() > limits::PRINTF_BYTES {
            self.show_printed()?;
        }
        // A race between streams comes first, since it can leave a value unset.
        self.queue(stream, Some(kernel), outcome.footprint);
        self.sticky = outcome.findings.iter().find_map(sticky_error);
        for finding in outcome.findings {
            let fault = self.explain(finding, &call)?;
            self.report(fault);
        }
        let has_ended = outcome.is_whole && outcome.next_block == shape.blocks();
        if has_ended || self.sticky.is_some() { Ok(()) } else { Err(Failure::Fault) }
    }

    fn read_arguments(&mut self, array: u64, code: &KernelCode) -> Outcome<Vec<Argument>> {
        let sizes = &code.debug.parameter_bytes;
        let pointers = self.process.bytes(array, sizes.len() * size_of::<u64>())?;
        let mut arguments = Vec::new();
        for (pointer, &bytes) in pointers.chunks(size_of::<u64>()).zip(sizes) {
            arguments.push(Argument::Bytes(self.process.bytes(word(pointer), bytes)?));
        }
        Ok(arguments)
    }

    /// Names each block after its parameter, for findings. Returns those that the kernel has only as const.
    fn lend(&mut self, call: &Call) -> Vec<usize> {
        let mut as_const = Vec::new();
        for (argument, parameter) in call.arguments.iter().zip(&call.code.signature.parameters) {
            if let Argument::Bytes(bytes) = argument
                && parameter.is_pointer
                && let Some((pointer, block)) = self.resolve(word(bytes))
                && block.allocated.is_some()
            {
                // Indices count from the start of the block, so the parameter's name is right only there.
                let own_name = block.name.clone().unwrap_or("buffer".into());
                let name = if pointer.offset == 0 { parameter.label.name.clone() } else { own_name };
                if let Some(allocation) = self.memory.get_mut(pointer.allocation) {
                    allocation.label = Label { name, ..parameter.label.clone() };
                }
                as_const.extend(parameter.points_to_const.then_some(pointer.allocation));
            }
        }
        let named = self.blocks_named_by(call);
        let count = |ids: &[usize], id| ids.iter().filter(|&&other| other == id).count();
        let read_only: Vec<usize> =
            as_const.iter().copied().filter(|&id| count(&as_const, id) == count(&named, id)).collect();
        for &id in &read_only {
            self.memory.get_mut(id).into_iter().for_each(|allocation| allocation.read_only = true);
        }
        read_only
    }

    fn blocks_named_by(&self, call: &Call) -> Vec<usize> {
        call.words().filter_map(|word| self.memory.windows.resolve(word)).map(|pointer| pointer.allocation).collect()
    }

    fn simulate(&mut self, call: &Call, kernel: u64) -> Outcome<sim::Outcome> {
        let blocks = call.shape.blocks();
        let line = (kernel, self.here().map(|site| site.line));
        let steps = CHECKED_STEPS.saturating_sub(self.costs.checked_steps.get(&line).copied().unwrap_or(0));
        let mut outcome = sim::Outcome { is_whole: true, ..Default::default() };
        let mut profile = None;
        if call.code.is_a_librarys {
            outcome = self.run(call, Run::Library, 0..blocks, None)?;
            profile = Some(std::mem::take(&mut outcome.profile));
        } else if steps > 0 {
            let mut before = self.copy_for(call);
            outcome = self.run(call, Run::Checked { steps }, 0..blocks, None)?;
            // Copying is work too: about a step for each 256 bytes.
            let copied = (limits::MEMORY_BYTES - before.free_bytes()) as u64;
            *self.costs.checked_steps.entry(line).or_default() += outcome.steps + copied / 256;
            if outcome.findings.is_empty() && outcome.next_block == blocks {
                profile = self.count(call, &mut before, &mut outcome.findings);
            }
        }
        if outcome.findings.is_empty() && outcome.next_block < blocks {
            self.note_fast_run(call, outcome.next_block);
            let mut rest = self.run(call, Run::Fast, outcome.next_block..blocks, None)?;
            rest.printed.insert_str(0, &outcome.printed);
            rest.footprint.include(outcome.footprint);
            outcome = rest;
        }
        self.costs.add(&call.code, call.shape, self.here(), profile.as_ref());
        for (usage, _) in outcome.footprint.iter().filter(|(usage, _)| usage.direction != Direction::Load) {
            self.repeats.forget(usage.allocation);
            self.blocks.all.entry(usage.allocation).and_modify(|block| block.has_a_kernels_output = true);
        }
        if call.code.is_a_librarys && outcome.findings.is_empty() {
            outcome.findings.extend(self.unset_input(&outcome.footprint));
        }
        if outcome.findings.is_empty() && outcome.printed.is_empty() {
            let footprint = outcome.footprint.clone();
            let done = Done { shape: call.shape, arguments: call.arguments.clone(), footprint, profile };
            self.repeats.keep(kernel, done, |id| self.blocks.on_the_host.contains(&id));
        }
        Ok(outcome)
    }

    fn copy_for(&self, call: &Call) -> Memory {
        let mut ids = self.blocks_named_by(call);
        ids.extend(self.modules.all[&call.module].variables.values());
        let others = self.blocks.all.iter().filter(|(id, block)| block.freed.is_none() && !ids.contains(id));
        if others.clone().map(|(_, block)| block.bytes).sum::<usize>() <= MOST_UNNAMED_BYTES {
            ids.extend(others.map(|(&id, _)| id).collect::<Vec<_>>());
        }
        self.memory.copy_of(&ids)
    }

    /// Unoptimised code moves a `float4` one float at a time, which hides a bad alignment. This finds it.
    fn count(&mut self, call: &Call, before: &mut Memory, findings: &mut Vec<Finding>) -> Option<Profile> {
        let counted = self.run(call, Run::Counted, 0..call.shape.blocks(), Some(before)).ok()?;
        findings.extend(counted.findings.into_iter().filter(|finding| finding.kind == FindingKind::Misaligned));
        counted.stop.is_none().then_some(counted.profile)
    }

    fn note_fast_run(&mut self, call: &Call, checked_blocks: u64) {
        if !self.costs.fast_kernels.insert(call.code.name.clone()) {
            return;
        }
        let checked = match checked_blocks {
            0 => "Its earlier launches had every check".into(),
            _ => format!("Every check ran until block {checked_blocks} of {}", call.shape.blocks()),
        };
        let note = format!(
            "{}`{}` does too much work to check in full. {checked}. The rest were fast runs: \
             they were checked for bounds, but not for races between threads, unset values, barriers or warp masks",
            self.place(),
            call.code.name
        );
        self.journal.note(Topic::Simulator, note);
    }

    /// A fault in the kernel is an outcome, not a failure.
    fn run(&mut self, call: &Call, run: Run, blocks: Blocks, copy: Option<&mut Memory>) -> Outcome<sim::Outcome> {
        let code = &*call.code;
        let module = self.modules.all.entry(call.module).or_default();
        let mut watch =
            Watch { keeps_footprint: copy.is_none(), progress: Some(self.progress.block()), ..Watch::default() };
        let (program, mode) = match run {
            Run::Checked { steps } => {
                watch.checked_steps = steps;
                (&*code.debug, Mode::Checked { global_races: true })
            }
            Run::Library => (&*code.debug, Mode::Counted),
            Run::Fast => (module.optimised(code, &self.image.files).unwrap_or(&code.debug), Mode::Fast),
            Run::Counted => (module.optimised(code, &self.image.files).ok_or(Failure::Fault)?, Mode::Counted),
        };
        let launch = sim::Launch {
            program,
            source: &code.source,
            grid: call.shape.grid,
            block: call.shape.block,
            dynamic_shared_bytes: call.shape.shared_bytes,
            arguments: &call.arguments,
            schedule: Schedule::default(),
            interrupt: HOST.interrupt,
            host_threads: crate::cli::host::machine::cpus(),
            watch,
        };
        let outcome = match copy {
            Some(copy) => launch.run(copy, &mut module.variables.clone(), mode, blocks),
            None => launch.run(&mut self.memory, &mut module.variables, mode, blocks),
        };
        let within = |what: &str, line| match program.sources.locate(line) {
            Some(site) => format!("{what}, in `{}` at {site}", code.name),
            None => format!("{what}, in `{}`", code.name),
        };
        match &outcome.stop {
            None | Some(Stop::Fault) => Ok(outcome),
            Some(Stop::Unsupported { what, line }) => {
                Err(Stop::Unsupported { what: within(what, *line), line: 0 }.into())
            }
            Some(Stop::OverLimit { what, line }) => Err(Stop::OverLimit { what: within(what, *line), line: 0 }.into()),
            Some(Stop::Interrupted) => Err(Stop::Interrupted.into()),
        }
    }
}
