//! When a block is probed for an endless loop, and what happens if one is found.
//!
//! A probe is slow, so it runs for a sixteenth of the time, in ever longer windows. A loop that
//! repeats is a fault only if nobody else can end it: neither lanes of its own warp, nor another block.

use super::block::{Block, Pause};
use super::machine::Machine;
use super::path::State;
use super::probe::{Loop, Probe};
use crate::sim::Stop;
use crate::sim::alu::Role;
use crate::sim::check::explain::{self, Stuck};
use crate::sim::lane::{first_lane, thread_of};
use crate::sim::program::{Flow, Instruction, Op};

const LONGEST_PROBE_STEPS: u64 = 1 << 21;
const MOST_STEPS_BETWEEN_PROBES: u64 = 1 << 25;
/// A block that was woken is probed again soon, since it may have to wait again.
const STEPS_AFTER_WAKING: u64 = 1 << 12;

impl Block {
    /// Called after each round. `None` means that the block goes on.
    pub fn watch_for_repeats(&mut self, machine: &mut Machine) -> Result<Option<Pause>, Stop> {
        let steps = self.common.steps;
        if self.common.probe.as_ref().is_some_and(|probe| steps > probe.last_step) {
            self.common.probe = None;
        }
        let Some(probe) = &mut self.common.probe else {
            if steps >= self.next_probe_step {
                self.common.probe = Some(Probe::new(&self.warps, steps + (steps / 16).min(LONGEST_PROBE_STEPS)));
                self.next_probe_step = steps + steps.min(MOST_STEPS_BETWEEN_PROBES);
            }
            return Ok(None);
        };
        if !probe.is_repeating(&self.warps) {
            return Ok(None);
        }
        // Lanes that wait for the looping ones may be what the loop is waiting for.
        let mut freed_lanes = false;
        for warp in &mut self.warps {
            freed_lanes |= warp.stop_waiting();
        }
        if freed_lanes {
            self.common.probe = None;
            self.next_probe_step = steps + steps / 8;
            return Ok(None);
        }
        if !probe.waits_for_another_block() {
            return Err(self.report_endless(machine));
        }
        // The probe is over, but is kept so that the loop can be named if the block is never woken.
        probe.last_step = 0;
        self.next_probe_step = steps + STEPS_AFTER_WAKING;
        Ok(Some(Pause::Waiting))
    }

    /// The first of the learner's lines with a branch of the loop, or else the line that called it.
    pub fn loop_line(&self, machine: &Machine) -> u32 {
        let body = self.loop_body(machine);
        // The body of a `do` may end with a plain jump to its `while`, which is the line to name.
        let ends_with_its_test = body.last().is_some_and(|last| last.guard.is_some());
        let branches = body.iter().filter(|instruction| matches!(instruction.op, Op::Branch { .. }));
        let branches = branches.filter(|branch| branch.guard.is_some() || !ends_with_its_test);
        let lines = branches.map(|branch| branch.line).filter(|&line| line != 0);
        lines.min().unwrap_or(self.outermost_loop().caller_line)
    }

    fn outermost_loop(&self) -> Loop {
        self.common.probe.as_ref().and_then(|probe| probe.outermost_loop).unwrap_or_default()
    }

    fn loop_body<'a>(&self, machine: &Machine<'a>) -> &'a [Instruction] {
        let outermost = self.outermost_loop();
        &machine.program().code[outermost.first as usize..=outermost.last as usize]
    }

    fn why_endless(&self, machine: &Machine) -> Stuck {
        let mut ops = self.loop_body(machine).iter().map(|instruction| &instruction.op);
        let has_polled = self.warps.iter().flat_map(|warp| &warp.paths).any(|path| path.polls > 0);
        let counts = |op: &Op| matches!(op, Op::Compute(alu, _) if alu.role == Role::Add);
        if ops.clone().any(|op| matches!(op, Op::Compute(_, Flow::Foregone))) {
            Stuck::AlwaysTrue
        } else if has_polled && !ops.any(counts) {
            Stuck::Waiting
        } else {
            Stuck::Unchanged
        }
    }

    pub fn report_endless(&self, machine: &mut Machine) -> Stop {
        // A thread that is going round says more than one that waits for it.
        let looping = self.first_thread(|state| state == State::Yielded);
        let thread = looping.or_else(|| self.first_thread(|_| true)).unwrap_or(0);
        let spot = machine.spot(self.common.index, thread, self.loop_line(machine));
        let finding = explain::endless(&spot, self.why_endless(machine));
        machine.log.add(finding, 1);
        Stop::Fault
    }

    fn first_thread(&self, is_wanted: impl Fn(State) -> bool) -> Option<u32> {
        self.warps.iter().find_map(|warp| {
            let paths = warp.paths.iter().filter(|path| is_wanted(path.state));
            paths.map(|path| thread_of(warp.index, first_lane(path.lanes))).min()
        })
    }
}
