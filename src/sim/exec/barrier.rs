//! `__syncthreads` and its relatives.
//!
//! A barrier opens when no path of the block can run, wherever each is waiting. A checked run first
//! asks whether they all wait at the same barrier in the same round, and whether any thread went round it.

use super::block::Block;
use super::machine::Machine;
use super::path::{Path, Site, State, common_length};
use super::warp::Warp;
use crate::report::finding::Finding;
use crate::sim::Stop;
use crate::sim::check::{Evidence, Unset, explain};
use crate::sim::lane::{ALL_LANES, first_lane, thread_of, true_lanes};
use crate::sim::program::{Op, Program, Reduce, reaches};

/// The predicates given to `__syncthreads_count`, `_and` or `_or`.
#[derive(Clone, Copy, Default)]
struct Votes {
    cast: u32,
    yes: u32,
}

impl Votes {
    fn result(self, reduce: Reduce) -> u64 {
        match reduce {
            Reduce::Count => self.yes.into(),
            Reduce::All => (self.yes == self.cast).into(),
            Reduce::Any => (self.yes > 0).into(),
        }
    }
}

/// A path that has come to a barrier.
struct Arrival<'b> {
    /// The first of its threads.
    thread: u32,
    path: &'b Path,
}

impl Block {
    /// Called when no path can run: all that are left wait at a barrier, or for each other.
    pub fn pass_barrier(&mut self, machine: &mut Machine) -> Result<(), Stop> {
        if let Some(warp) = self.warps.iter().find(|warp| warp.has(State::AtCollective)) {
            warp.report_stuck_collective(machine, self.common.index);
            return Err(Stop::Fault);
        }
        if machine.checks.is_some() {
            let fault = self.different_barriers(machine).or_else(|| self.skipped_barrier(machine));
            if let Some(finding) = fault.or_else(|| self.different_rounds(machine)) {
                let mut trails: Vec<_> = self.arrivals().map(|arrival| arrival.path.trail()).collect();
                trails.dedup();
                machine.log.add_with(finding, 1, Some(Evidence::Absence(trails)));
            }
            self.common.order.barrier();
            for (quiet, array) in self.common.quiet.iter_mut().zip(&self.common.shared) {
                quiet.pass_barrier(array);
            }
        }
        self.count_barrier(machine);
        let votes = self.count_votes(machine);
        for warp in &mut self.warps {
            warp.leave_barrier(machine, votes);
        }
        Ok(())
    }

    fn count_votes(&self, machine: &Machine) -> Votes {
        let mut votes = Votes::default();
        for warp in &self.warps {
            for path in &warp.paths {
                let instruction = machine.instruction_of(path);
                if let Op::Barrier { reduce: Some(_), .. } = instruction.op {
                    let predicate = warp.read(&machine.linked.constants, path.frame(), instruction.inputs[0]);
                    votes.cast += path.lanes.count_ones();
                    votes.yes += (path.lanes & true_lanes(predicate)).count_ones();
                }
            }
        }
        votes
    }

    fn arrivals(&self) -> impl Iterator<Item = Arrival<'_>> {
        self.warps.iter().flat_map(|warp| {
            warp.paths.iter().map(|path| Arrival { thread: thread_of(warp.index, first_lane(path.lanes)), path })
        })
    }

    fn different_barriers(&self, machine: &Machine) -> Option<Finding> {
        // Cooperative groups use a form of barrier that threads may reach from different places.
        let is_aligned = |path: &Path| matches!(machine.instruction_of(path).op, Op::Barrier { aligned: true, .. });
        let clash = |a: &Path, b: &Path| !a.same_site(b) && (is_aligned(a) || is_aligned(b));
        let mut arrivals = self.arrivals();
        let first = arrivals.next()?;
        let other = arrivals.find(|other| clash(first.path, other.path))?;

        let shared_frames = common_length(&first.path.frames, &other.path.frames);
        let where_it_parted = |arrival: &Arrival| {
            let line = match arrival.path.frames.get(shared_frames) {
                Some(own_call) => own_call.line,
                None => machine.line_of(arrival.path),
            };
            machine.spot(self.common.index, arrival.thread, line)
        };
        Some(explain::different_barriers(
            &where_it_parted(&first),
            &where_it_parted(&other),
            machine.line_of(first.path),
        ))
    }

    fn skipped_barrier(&self, machine: &Machine) -> Option<Finding> {
        let first = self.arrivals().next()?;
        let absentee = self.warps.iter().find_map(|warp| warp.went_around(machine.program(), first.path, ALL_LANES))?;
        let waiting = machine.spot(self.common.index, first.thread, machine.line_of(first.path));
        let absent = machine.spot(self.common.index, absentee.thread, absentee.line);
        Some(explain::skipped_barrier(&waiting, &absent))
    }
}

/// A thread that others waited for in vain, and the line at which it worked instead.
pub struct Absentee {
    pub thread: u32,
    pub line: u32,
}

impl Warp {
    fn leave_barrier(&mut self, machine: &Machine, votes: Votes) {
        self.exits.clear();
        for index in 0..self.paths.len() {
            let path = &mut self.paths[index];
            let instruction = machine.instruction_of(path);
            path.resume();
            path.last_access = None;
            path.polls = 0;
            if let Op::Barrier { reduce: Some(reduce), .. } = instruction.op {
                let row = path.frame().row(instruction.outputs[0]);
                let mask = path.lanes;
                self.write(row, &[votes.result(reduce); 32], mask, Unset::NONE);
            }
        }
    }

    /// A lane of `among` that went round the place where `waiting` stands, worked on memory in
    /// the code after it, and exited. A thread that just returns early is no fault.
    pub fn went_around(&self, program: &Program, waiting: &Path, among: u32) -> Option<Absentee> {
        for exit in &self.exits {
            if exit.lanes & among != 0
                && let Some(line) = line_beyond(program, waiting.site(), exit.last_access)
            {
                return Some(Absentee { thread: thread_of(self.index, first_lane(exit.lanes & among)), line });
            }
        }
        None
    }
}

/// The learner's line at `access`, if that comes after `waiting` and does not lead back to it.
fn line_beyond(program: &Program, waiting: Site, access: Site) -> Option<u32> {
    // They are compared in the function in which they part.
    let depth = common_length(&waiting, &access);
    let here = *waiting.get(depth)?;
    let there = access[depth];
    let line = program.code[there as usize].line;
    let is_beyond = line != 0 && reaches(&program.code, here, there) && !reaches(&program.code, there, here);
    is_beyond.then_some(line)
}
